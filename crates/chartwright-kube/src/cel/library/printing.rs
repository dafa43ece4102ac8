//! `format` and `strings.quote`.

use super::conversions::spelling;
use crate::cel::CelValue::{self, Bool, Bytes, Double, Int, List, Map, Null, Text, Type, Uint};
use crate::cel::error::{EvalError, EvalResult};
use crate::cel::eval::Evaluator;
use crate::cel::value::Sourced;

const MOST_DECIMALS: usize = 100;

pub(super) fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        match "\x07\x08\x0c\n\r\t\x0b\\\"".find(character) {
            Some(at) => quoted.extend(['\\', char::from(b"abfnrtv\\\""[at])]),
            None => quoted.push(character),
        }
    }
    quoted + "\""
}

pub(super) fn format(
    evaluator: &mut Evaluator<'_>,
    layout: &str,
    values: &[Sourced],
) -> EvalResult<CelValue> {
    let (mut printed, mut values, mut rest) = (String::new(), values.iter(), layout);
    while let Some((before, clause)) = rest.split_once('%') {
        printed.push_str(before);
        let (precision, clause) = match clause.strip_prefix('.') {
            Some(clause) => clause.split_at(clause.bytes().take_while(u8::is_ascii_digit).count()),
            None => ("6", clause),
        };
        let verb = clause.chars().next().ok_or_else(|| EvalError::new("a format ends in `%`"))?;
        rest = &clause[verb.len_utf8()..];
        if verb == '%' {
            printed.push('%');
            continue;
        }
        let value = values.next().ok_or_else(|| EvalError::new("a format has too few values"))?;
        let precision = precision.parse().ok().filter(|it| *it <= MOST_DECIMALS);
        let text = precision.and_then(|precision| clause_text(verb, precision, &value.value));
        let text = text.ok_or_else(|| EvalError::Unknown("it uses a rare format".to_owned()))?;
        evaluator.charge(text.len() / 16)?;
        printed.push_str(&text);
    }
    Ok(CelValue::text(&(printed + rest)))
}

fn clause_text(verb: char, precision: usize, value: &CelValue) -> Option<String> {
    let whole = |sign: &str, number: u64| match verb {
        'd' => Some(format!("{sign}{number}")),
        'b' => Some(format!("{sign}{number:b}")),
        'o' => Some(format!("{sign}{number:o}")),
        'x' => Some(format!("{sign}{number:x}")),
        'X' => Some(format!("{sign}{number:X}")),
        _ => None,
    };
    let hex = |bytes: &[u8]| String::from_iter(bytes.iter().map(|byte| format!("{byte:02x}")));
    match (verb, value) {
        ('s', Null) => Some("null".to_owned()),
        ('s', Type(name)) => Some((*name).to_owned()),
        ('s', Bytes(bytes)) => String::from_utf8(bytes.to_vec()).ok(),
        ('s', List(_) | Map(_)) => literal(value),
        ('s', _) => spelling(value),
        // Larger numbers get the separators of a locale.
        ('f', Double(number)) if number.abs() < 999.0 => Some(format!("{number:.precision$}")),
        ('x', Text(text)) => Some(hex(text.as_bytes())),
        ('X', Text(text)) => Some(hex(text.as_bytes()).to_uppercase()),
        ('x', Bytes(bytes)) => Some(hex(bytes)),
        ('X', Bytes(bytes)) => Some(hex(bytes).to_uppercase()),
        ('b', Bool(value)) => whole("", u64::from(*value)),
        (_, Int(number)) => whole(if *number < 0 { "-" } else { "" }, number.unsigned_abs()),
        (_, Uint(number)) => whole("", *number),
        _ => None,
    }
}

/// How a value is printed inside a list or a map.
fn literal(value: &CelValue) -> Option<String> {
    Some(match value {
        Null => "null".to_owned(),
        Text(text) => chartwright_template::format::quoted(text.as_bytes()),
        Double(number) => format!("{number:.6}"),
        Bool(_) | Int(_) | Uint(_) => spelling(value)?,
        List(items) => {
            let items = items.iter().map(|it| literal(&it.value));
            format!("[{}]", items.collect::<Option<Vec<_>>>()?.join(", "))
        }
        Map(entries) => {
            let entries = entries.iter().map(|(key, it)| {
                Some(format!("{}:{}", literal(&key.value())?, literal(&it.value)?))
            });
            format!("{{{}}}", entries.collect::<Option<Vec<_>>>()?.join(", "))
        }
        _ => return None,
    })
}
