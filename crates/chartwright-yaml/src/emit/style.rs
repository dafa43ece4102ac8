//! Choosing how a text is written: plain, in quotes, or as a block.

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::timestamp::is_timestamp;
use crate::{Dialect, Scalar, Style};

const MAX_INLINE_KEY: usize = 128;
const BASE64_LINE: usize = 70;
pub(super) const BINARY_TAG: &str = "!!binary";

/// A text and the style that suits it.
pub(super) struct Text<'t> {
    pub content: Cow<'t, str>,
    pub style: Style,
    /// Whether `content` is the base64 form of bytes that are not UTF-8.
    pub is_binary: bool,
    has_break: bool,
}

impl<'t> Text<'t> {
    #[inline]
    pub fn analyse(bytes: &'t [u8], dialect: Dialect) -> Self {
        let Ok(text) = str::from_utf8(bytes) else {
            return Self::binary(bytes);
        };
        let traits = Traits::of(text);
        let style = traits.style(text, dialect);
        Self { content: text.into(), style, is_binary: false, has_break: traits.has_break }
    }

    fn binary(bytes: &[u8]) -> Self {
        let mut content = BASE64_STANDARD.encode(bytes);
        let has_break = content.len() >= BASE64_LINE;
        if has_break {
            let lines = content.as_bytes().chunks(BASE64_LINE).map(String::from_utf8_lossy);
            content = lines.map(|line| line + "\n").collect();
        }
        let style = if has_break { Style::Literal } else { Style::Plain };
        Self { content: content.into(), style, is_binary: true, has_break }
    }

    /// Whether it can be a key without a `?` before it.
    pub fn fits_before_colon(&self) -> bool {
        !self.has_break && self.content.len() <= MAX_INLINE_KEY
    }
}

/// What in a text rules out one style or another.
#[derive(Default)]
struct Traits {
    has_break: bool,
    has_newline: bool,
    has_tab: bool,
    /// A character that can only be written as an escape, or a space that would be lost at a line's end.
    needs_escapes: bool,
    has_space_after_break: bool,
    /// `: ` or ` #`, which would end a plain scalar.
    has_separator: bool,
}

impl Traits {
    #[inline]
    fn of(text: &str) -> Self {
        let mut traits = Self::default();
        let bytes = text.as_bytes();
        let is_notable = |byte: u8| !(b' '..=b'~').contains(&byte) || byte == b':' || byte == b'#';
        for (at, &byte) in bytes.iter().enumerate().filter(|&(_, &byte)| is_notable(byte)) {
            let follows_space = at > 0 && bytes[at - 1] == b' ';
            match byte {
                b':' => traits.has_separator |= matches!(bytes.get(at + 1), None | Some(b' ')),
                b'#' => traits.has_separator |= follows_space,
                b'\t' => traits.has_tab = true,
                0x80..0xC0 => {}
                _ => traits.note_unusual(&text[at..], follows_space),
            }
        }
        traits
    }

    fn note_unusual(&mut self, rest: &str, follows_space: bool) {
        let mut characters = rest.chars();
        let Some(character) = characters.next() else {
            return;
        };
        self.needs_escapes |= !is_printable(character);
        if is_break(character) {
            self.has_break = true;
            self.has_newline |= character == '\n';
            self.needs_escapes |= follows_space;
            self.has_space_after_break |= characters.next() == Some(' ');
        }
    }

    #[inline]
    fn style(&self, text: &str, dialect: Dialect) -> Style {
        if self.has_newline {
            let has_bad_tab = self.has_tab && dialect == Dialect::V2;
            let is_lossy = self.needs_escapes || has_bad_tab || text.ends_with(' ');
            return if is_lossy { Style::DoubleQuoted } else { Style::Literal };
        }
        if self.needs_escapes
            || self.has_tab
            || self.has_space_after_break
            || looks_typed(text, dialect)
        {
            Style::DoubleQuoted
        } else if self.has_break
            || self.has_separator
            || starts_like_syntax(text)
            || text.ends_with(' ')
        {
            Style::SingleQuoted
        } else {
            Style::Plain
        }
    }
}

/// `wanted` if it can hold `text` in that place, or else single quotes, or else double quotes.
pub(crate) fn nearest_style(text: &str, wanted: Style, in_flow: bool, is_key: bool) -> Style {
    let traits = Traits::of(text);
    let fits_single_quotes =
        !(traits.needs_escapes || traits.has_tab || traits.has_space_after_break);
    let needs_quotes = traits.has_break
        || traits.has_separator
        || starts_like_syntax(text)
        || text.ends_with(' ')
        || (text.is_empty() && (in_flow || is_key))
        || (in_flow && text.contains([',', '?', ':', '[', ']', '{', '}']));
    let fits_block =
        !(traits.needs_escapes || text.is_empty() || text.ends_with(' ') || in_flow || is_key);
    match wanted {
        Style::Plain if fits_single_quotes && !needs_quotes => wanted,
        Style::Plain | Style::SingleQuoted if fits_single_quotes => Style::SingleQuoted,
        Style::Literal | Style::Folded if fits_block => wanted,
        _ => Style::DoubleQuoted,
    }
}

pub(crate) fn is_break(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// go-yaml escapes everything beyond the basic plane, emoji included.
pub(super) fn is_printable(character: char) -> bool {
    matches!(character, '\n' | ' '..='~' | '\u{A0}'..='\u{FEFE}' | '\u{FF00}'..='\u{FFFD}')
}

fn starts_like_syntax(text: &str) -> bool {
    match text.as_bytes() {
        [b'-', b'-', b'-', ..] | [b'.', b'.', b'.', ..] => true,
        [b'-' | b'?', rest @ ..] => matches!(rest.first(), None | Some(b' ')),
        [first, ..] => !first.is_ascii_alphanumeric() && b" #,[]{}&*!|>'\"%@`".contains(first),
        [] => false,
    }
}

/// Whether some reader of YAML 1.1 would take the text, unquoted, for something other than text.
#[inline]
fn looks_typed(text: &str, dialect: Dialect) -> bool {
    let is_text = |dialect| matches!(Scalar::resolve(text, dialect), Scalar::String(_));
    !is_text(Dialect::V2)
        || (text.starts_with(|first: char| first.is_ascii_digit() || first == '+' || first == '-')
            && (is_timestamp(text)
                || is_base_sixty(text)
                || (dialect == Dialect::V3 && !is_text(dialect))))
}

/// Whether the text is a number such as `22:22` or `1:30:00.5`.
fn is_base_sixty(text: &str) -> bool {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let Some((first, rest)) = unsigned.split_once(':') else {
        return false;
    };
    let (places, fraction) = rest.split_once('.').unwrap_or((rest, ""));
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_');
    let is_place =
        |part: &str| matches!(part.as_bytes(), [b'0'..=b'9'] | [b'0'..=b'5', b'0'..=b'9']);
    first.starts_with(|digit: char| digit.is_ascii_digit())
        && is_digits(first)
        && is_digits(fraction)
        && places.split(':').all(is_place)
}
