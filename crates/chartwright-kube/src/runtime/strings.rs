//! A string as the application gets it, with the way back to where each byte is written.

use std::borrow::Cow;

use crate::decode::base64_bytes;
use crate::field::Field;
use crate::finding::Span;

/// The text of a string field, without YAML's quoting and without a Secret's base64.
pub struct Decoded<'a> {
    field: Field<'a>,
    text: Cow<'a, str>,
    is_base64: bool,
}

impl<'a> Decoded<'a> {
    /// There is none for what is no string, and none for binary data.
    pub fn of(field: Field<'a>) -> Option<Decoded<'a>> {
        let written = field.str()?;
        let is_base64 = field.parent().is_some_and(|section| {
            let kind = match section.key() {
                "data" => "Secret",
                "binaryData" => "ConfigMap",
                _ => return false,
            };
            field.object_kind() == kind && section.ancestors().count() == 1
        });
        let text = match is_base64 {
            true => Cow::Owned(String::from_utf8(base64_bytes(written)?).ok()?),
            false => Cow::Borrowed(written),
        };
        Some(Decoded { field, text, is_base64 })
    }

    /// The text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether the manifest has it in base64.
    pub fn is_base64(&self) -> bool {
        self.is_base64
    }

    /// All of the string in the manifest from the character at `offset` on.
    pub fn span_from(&self, offset: usize) -> Span {
        Span { end: self.field.span().end, ..self.span_at(offset) }
    }

    /// The character of the manifest that stands for the one at `offset`, or for the next that is
    /// not blank. In base64 it is the one in which that byte starts.
    pub fn span_at(&self, offset: usize) -> Span {
        let before = match self.is_base64 {
            true => offset * 4 / 3,
            false => {
                let before = &self.text[..self.text.floor_char_boundary(offset)];
                before.chars().filter(|it| !it.is_whitespace()).count()
            }
        };
        let source = self.field.source();
        match visible_offsets(source).take(before + 1).last() {
            Some(at) => self.field.part(at..source.ceil_char_boundary(at + 1)),
            None => self.field.span(),
        }
    }
}

/// Where each character of a YAML scalar that is not blank is written. Indentation and folding
/// change only blanks, so these are the same in the source and in the value.
fn visible_offsets(source: &str) -> impl Iterator<Item = usize> {
    let style = source.chars().next().unwrap_or_default();
    let content = match style {
        '|' | '>' => source.find('\n').unwrap_or(source.len())..source.len(),
        '"' | '\'' => 1..source.len().saturating_sub(1),
        _ => 0..source.len(),
    };
    let start = content.start;
    let mut characters = source.get(content).unwrap_or_default().char_indices();
    std::iter::from_fn(move || {
        loop {
            let (at, mut character) = characters.next()?;
            if (style, character) == ('\'', '\'') {
                characters.next();
            } else if (style, character) == ('"', '\\') {
                character = unescaped(&mut characters.by_ref().map(|it| it.1))?;
            }
            if !character.is_whitespace() {
                return Some(start + at);
            }
        }
    })
}

/// Reads what follows a backslash. Only whether the result is blank is exact.
fn unescaped(rest: &mut impl Iterator<Item = char>) -> Option<char> {
    let digits = match rest.next()? {
        'x' => 2,
        'u' => 4,
        'U' => 8,
        'n' | 't' | 'r' | 'v' | 'f' | 'N' | '_' | 'L' | 'P' => return Some(' '),
        other => return Some(other),
    };
    let code = rest.take(digits).try_fold(0, |code, it| Some(code << 4 | it.to_digit(16)?))?;
    Some(char::from_u32(code).unwrap_or_default())
}

#[test]
fn a_byte_is_found_in_every_style_of_string() {
    for (written, found) in [
        ("| # c\n    a b\n\n      é X y", "X y"),
        (">-\n    a\n    X", "X"),
        ("a\n    b X", "X"),
        ("'it''s X'", "X'"),
        (r#""a\n\"\u00e9\x20\\ X""#, "X\""),
    ] {
        let text = format!("kind: ConfigMap\ndata:\n  a: {written}");
        let content = crate::Content::read(0, &text).unwrap();
        let decoded = Decoded::of(content.objects()[0].root.at("data.a")).unwrap();
        let span = decoded.span_at(decoded.text().find('X').unwrap());
        assert_eq!(&text[span.start..], found);
    }
}
