//! `fromToml`.

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::reading::reserve_for;
use super::to_toml::{LOCAL_ZONES, WITH_OFFSET};
use crate::functions::libraries::parse_time;
use crate::internal::RenderingDifferences;
use crate::{Context, Error, Function, List, Map, Result, Str, Value, function, types};

/// Starting the parser, and wording its error.
const SETUP_STEPS: usize = 16;

pub(crate) static FUNCTIONS: &[Function] = &[function!("fromToml", from_toml)];

/// Gives a failure as data, under the key `Error`.
fn from_toml<'a>(cx: Context<'a>, text: Str<'a>) -> Result<Map<'a>> {
    reserve_for(cx, text)?;
    cx.spend(SETUP_STEPS)?;
    match read(cx, text) {
        Err(error) if !error.ends_the_render() => {
            Ok(Map::from_entries(cx, [("Error", cx.copy(error.message()).into())]))
        }
        result => result,
    }
}

fn read<'a>(cx: Context<'a>, bytes: Str<'a>) -> Result<Map<'a>> {
    let text = str::from_utf8(bytes)
        .map_err(|error| fault(bytes, error.valid_up_to(), "invalid UTF-8"))?;
    let table = DeTable::parse(text)
        .map_err(|error| fault(text, error.span().map_or(0, |span| span.start), error.message()))?;
    if let Some(offset) = (!cx.helm().reads_toml_1_1()).then(|| first_newer_syntax(text)).flatten()
    {
        return Err(fault(text, offset, "this needs TOML 1.1"));
    }
    Converter { cx, text }.table(table.get_ref())
}

fn fault(text: impl AsRef<[u8]>, offset: usize, message: &str) -> Error {
    let line = chartwright_yaml::Position::of(text.as_ref(), offset).line;
    Error::new(format!("toml: line {line}: {message}"))
}

/// Finds `\e` and `\x` in strings, and line breaks and last commas in inline tables.
fn first_newer_syntax(text: &str) -> Option<usize> {
    let mut brackets = Vec::new();
    let mut previous = TokenKind::Newline;
    for token in Source::new(text).lex().filter(|token| token.kind() != TokenKind::Whitespace) {
        let (kind, span) = (token.kind(), token.span());
        let is_newer = match kind {
            TokenKind::LeftCurlyBracket | TokenKind::LeftSquareBracket => {
                brackets.push(kind);
                false
            }
            TokenKind::RightCurlyBracket | TokenKind::RightSquareBracket => {
                brackets.pop() == Some(TokenKind::LeftCurlyBracket) && previous == TokenKind::Comma
            }
            TokenKind::Newline => brackets.last() == Some(&TokenKind::LeftCurlyBracket),
            TokenKind::BasicString | TokenKind::MlBasicString => {
                let mut pieces = text[span.start()..span.end()].split(r"\\");
                pieces.any(|piece| piece.contains(r"\e") || piece.contains(r"\x"))
            }
            _ => false,
        };
        if is_newer {
            return Some(span.start());
        }
        previous = kind;
    }
    None
}

struct Converter<'a> {
    cx: Context<'a>,
    text: &'a str,
}

impl<'a> Converter<'a> {
    fn table(&self, table: &DeTable<'_>) -> Result<Map<'a>> {
        self.cx.descend(|| {
            let map = Map::with_capacity(self.cx, table.len());
            for (key, value) in table {
                map.insert(self.cx.copy(key.get_ref().as_bytes()), self.value(value)?);
            }
            Ok(map)
        })
    }

    fn value(&self, value: &Spanned<DeValue<'_>>) -> Result<Value<'a>> {
        let converted = match value.get_ref() {
            DeValue::String(text) => Some(self.cx.copy(text.as_bytes()).into()),
            DeValue::Boolean(truth) => Some((*truth).into()),
            DeValue::Integer(digits) => {
                i64::from_str_radix(digits.as_str(), digits.radix()).ok().map(Value::from)
            }
            DeValue::Float(digits) => {
                let is_in_range =
                    |number: &f64| !number.is_infinite() || digits.as_str().ends_with("inf");
                digits.as_str().parse().ok().filter(is_in_range).map(Value::from)
            }
            moment @ DeValue::Datetime(_) => self.time(moment),
            DeValue::Array(items) => Some(self.array(items)?.into()),
            DeValue::Table(table) => Some(self.table(table)?.into()),
        };
        converted.ok_or_else(|| fault(self.text, value.span().start, "the value is out of range"))
    }

    fn array(&self, items: &[Spanned<DeValue<'_>>]) -> Result<List<'a>> {
        let has_headers = items.first().is_some_and(|first| {
            first.get_ref().is_table()
                && self.text.as_bytes().get(first.span().start) == Some(&b'[')
        });
        let values = self
            .cx
            .descend(|| items.iter().map(|item| self.value(item)).collect::<Result<Vec<_>>>())?;
        List::typed(self.cx, if has_headers { &types::MAP_LIST } else { &types::LIST }, values)
    }

    fn time(&self, value: &DeValue<'_>) -> Option<Value<'a>> {
        let mut moment = *value.as_datetime()?;
        if let Some(time) = moment.time.as_mut().filter(|time| time.second.is_none()) {
            time.second = Some(self.cx.helm().reads_toml_1_1().then_some(0)?);
        }
        let [date_and_time, date, time] = LOCAL_ZONES.map(|(zone, layout)| (Some(zone), layout));
        let (zone, layout) = match (moment.date, moment.time, moment.offset) {
            (_, _, Some(_)) => (None, WITH_OFFSET),
            (_, None, _) => date,
            (None, _, _) => time,
            _ => date_and_time,
        };
        parse_time(self.cx, layout, &moment.to_string(), zone)
    }
}
