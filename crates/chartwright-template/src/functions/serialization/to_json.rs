//! `toJson` and its pretty and raw forms.

use super::json_model::{Encoder, Entry, encode};
use super::or_empty;
use crate::format::{push_float_as, unicode};
use crate::{Context, Function, Result, Value, function};

pub(super) static FUNCTIONS: &[Function] = &[
    function!("toJson", |cx, value| or_empty(write(cx, value, Form::Compact))),
    function!("mustToJson", |cx, value| write(cx, value, Form::Compact)),
    function!("toPrettyJson", |cx, value| or_empty(write(cx, value, Form::Pretty))),
    function!("mustToPrettyJson", |cx, value| write(cx, value, Form::Pretty)),
    function!("toRawJson", |cx, value| write(cx, value, Form::Raw)),
    function!("mustToRawJson", |cx, value| write(cx, value, Form::Raw)),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Compact,
    Pretty,
    /// Compact, with `<`, `>` and `&` left as they are.
    Raw,
}

fn write<'a>(cx: Context<'a>, value: Value<'a>, form: Form) -> Result<&'a [u8]> {
    cx.build_string(|out| encode(cx, value, &mut Json { out, form, depth: 0, is_first: true }))
}

struct Json<'o> {
    out: &'o mut Vec<u8>,
    form: Form,
    depth: usize,
    /// Whether the innermost list or map has no member yet.
    is_first: bool,
}

impl Json<'_> {
    fn open(&mut self, bracket: u8) {
        self.out.push(bracket);
        self.depth += 1;
        self.is_first = true;
    }

    fn close(&mut self, bracket: u8) {
        self.depth -= 1;
        if !std::mem::take(&mut self.is_first) {
            self.new_line();
        }
        self.out.push(bracket);
    }

    fn new_line(&mut self) {
        if self.form == Form::Pretty {
            self.out.push(b'\n');
            self.out.resize(self.out.len() + 2 * self.depth, b' ');
        }
    }
}

impl Encoder for Json<'_> {
    fn null(&mut self) {
        self.out.extend(b"null");
    }

    fn bool(&mut self, truth: bool) {
        self.out.extend(if truth { "true" } else { "false" }.as_bytes());
    }

    fn int(&mut self, number: i128) {
        self.out.extend(itoa::Buffer::new().format(number).as_bytes());
    }

    fn float(&mut self, number: f64) {
        if number == 0.0 || (1e-6..1e21).contains(&number.abs()) {
            return push_float_as(self.out, number, b'f', None);
        }
        push_float_as(self.out, number, b'e', None);
        // JSON does not pad the exponent.
        if let [.., b'e', b'-', b'0', _] = self.out[..] {
            self.out.remove(self.out.len() - 2);
        }
    }

    fn string(&mut self, text: &[u8]) -> Result<()> {
        push_string(self.out, text, self.form);
        Ok(())
    }

    fn begin_list(&mut self) {
        self.open(b'[');
    }

    fn item(&mut self) {
        if !std::mem::take(&mut self.is_first) {
            self.out.push(b',');
        }
        self.new_line();
    }

    fn end_list(&mut self) {
        self.close(b']');
    }

    fn begin_map(&mut self, entries: &mut [Entry<'_>], is_struct: bool) {
        if !is_struct {
            entries.sort_unstable_by_key(|(key, _)| *key);
        }
        self.open(b'{');
    }

    fn key(&mut self, key: &[u8]) -> Result<()> {
        self.item();
        push_string(self.out, key, self.form);
        self.out.extend(if self.form == Form::Pretty { ": " } else { ":" }.as_bytes());
        Ok(())
    }

    fn end_map(&mut self) {
        self.close(b'}');
    }

    fn size_with(&self, text: &[u8]) -> usize {
        self.out.len() + text.len()
    }
}

pub(super) fn push_string(out: &mut Vec<u8>, mut text: &[u8], form: Form) {
    let needs_care =
        |byte: &u8| matches!(byte, 0..0x20 | 0x80.. | b'"' | b'\\' | b'<' | b'>' | b'&');
    out.push(b'"');
    while let Some(at) = text.iter().position(needs_care) {
        out.extend(&text[..at]);
        let (character, length) = unicode::decode(&text[at..]);
        match character {
            Some('<' | '>' | '&') if form == Form::Raw => out.push(text[at]),
            Some(character @ ('\0'..'\u{80}' | '\u{2028}' | '\u{2029}')) => {
                push_escape(out, character)
            }
            Some(_) => out.extend(&text[at..at + length]),
            None => push_escape(out, char::REPLACEMENT_CHARACTER),
        }
        text = &text[at + length..];
    }
    out.extend(text);
    out.push(b'"');
}

/// The escape for a character of the basic plane, which JSON and TOML spell alike.
pub(super) fn push_escape(out: &mut Vec<u8>, character: char) {
    out.push(b'\\');
    match character {
        '"' | '\\' => out.push(character as u8),
        '\x08' => out.push(b'b'),
        '\x0C' => out.push(b'f'),
        '\n' => out.push(b'n'),
        '\r' => out.push(b'r'),
        '\t' => out.push(b't'),
        _ => {
            out.push(b'u');
            out.extend(
                [12, 8, 4, 0].map(|shift| b"0123456789abcdef"[(character as usize >> shift) & 15]),
            );
        }
    }
}
