//! String, character and number literals, in Go's syntax.

use super::cursor::Cursor;
use super::{Parser, syntax_error};
use crate::format::{parse_float, parse_int, parse_uint, unicode};
use crate::syntax::{Constant, Literal, Span, Text};
use crate::{Error, Result, scan};

/// What one character or escape of a quoted literal stands for.
enum Unit {
    Byte(u8),
    Character(char),
}

impl Parser<'_> {
    pub(super) fn parse_string_literal(&mut self) -> Result<Literal> {
        Ok(match self.parse_string()? {
            Text::Verbatim(_) => Literal::Verbatim,
            Text::Unescaped(span) => self.keep(Constant::Unescaped(span)),
        })
    }

    fn keep(&mut self, constant: Constant) -> Literal {
        self.template.constants.push(constant);
        Literal::Constant(self.template.constants.len() as u32 - 1)
    }

    #[inline]
    pub(super) fn parse_string(&mut self) -> Result<Text> {
        let start = self.cursor.at;
        if self.cursor.eat(b"`") {
            return self.parse_raw_string(start);
        }
        self.cursor.at += 1;
        let Cursor { text, at } = self.cursor;
        let plain = Span::new(at, scan::find(text, at, text.len(), [b'"', b'\\', b'\n']));
        if text.get(plain.range().end) == Some(&b'"') && plain.of(text).is_ascii() {
            self.cursor.at = plain.range().end + 1;
            return Ok(Text::Verbatim(plain));
        }
        self.parse_escaped_string(start)
    }

    #[inline(never)]
    fn parse_escaped_string(&mut self, start: usize) -> Result<Text> {
        let first = self.template.unescaped.len();
        while !self.cursor.eat(b"\"") {
            match self.parse_unit(b'"', start)? {
                Unit::Byte(byte) => self.template.unescaped.push(byte),
                Unit::Character(c) => {
                    self.template.unescaped.extend(c.encode_utf8(&mut [0; 4]).bytes())
                }
            }
        }
        Ok(Text::Unescaped(Span::new(first, self.template.unescaped.len())))
    }

    #[inline(never)]
    fn parse_raw_string(&mut self, start: usize) -> Result<Text> {
        let length = memchr::memchr(b'`', self.cursor.rest()).ok_or_else(|| unclosed(start))?;
        let span = Span::new(self.cursor.at, self.cursor.at + length);
        self.cursor.at += length + 1;
        let content = span.of(self.cursor.text);
        if !content.contains(&b'\r') {
            return Ok(Text::Verbatim(span));
        }
        let first = self.template.unescaped.len();
        self.template.unescaped.extend(content.iter().filter(|&&byte| byte != b'\r'));
        Ok(Text::Unescaped(Span::new(first, self.template.unescaped.len())))
    }

    pub(super) fn parse_character(&mut self) -> Result<Literal> {
        let start = self.cursor.at;
        self.cursor.at += 1;
        let is_empty = self.cursor.peek() == Some(b'\'');
        let code = match self.parse_unit(b'\'', start)? {
            Unit::Byte(byte) => u32::from(byte),
            Unit::Character(c) => u32::from(c),
        };
        if is_empty || !self.cursor.eat(b"'") {
            let error =
                syntax_error("single quotes hold exactly one character", start, self.cursor.at);
            return Err(error.with_help("write a string in double quotes"));
        }
        Ok(self.keep(Constant::Int(code.into())))
    }

    fn parse_unit(&mut self, quote: u8, literal_start: usize) -> Result<Unit> {
        let start = self.cursor.at;
        let rest = self.cursor.rest();
        let (unit, length) = match rest {
            [] | [b'\n', ..] => return Err(unclosed(literal_start)),
            [b'\\', escaped @ ..] => escape(escaped, quote).ok_or_else(|| {
                syntax_error("unknown escape", start, (start + 2).min(self.cursor.text.len()))
                    .with_help("double the backslash, or write the string in backquotes")
            })?,
            _ => {
                let c = unicode::chars(rest).next().unwrap_or(char::REPLACEMENT_CHARACTER);
                let is_valid = rest.starts_with(c.encode_utf8(&mut [0; 4]).as_bytes());
                (Unit::Character(c), if is_valid { c.len_utf8() } else { 1 })
            }
        };
        self.cursor.at += length;
        Ok(unit)
    }

    pub(super) fn parse_number(&mut self) -> Result<Literal> {
        let start = self.cursor.at;
        let first = scan_number(&mut self.cursor);
        let second =
            matches!(self.cursor.peek(), Some(b'+' | b'-')).then(|| scan_number(&mut self.cursor));
        let number = match (second, first.strip_suffix(b"i")) {
            (None, None) => real_number(first),
            (None, Some(imaginary)) => complex_number(b"0", Some(imaginary)),
            (Some(second), _) => complex_number(first, second.strip_suffix(b"i")),
        };
        number.map(|number| self.keep(number)).ok_or_else(|| self.bad_number(start))
    }

    fn bad_number(&self, start: usize) -> Error {
        let written = String::from_utf8_lossy(&self.cursor.text[start..self.cursor.at]);
        let error = syntax_error(format!("`{written}` is not a number"), start, self.cursor.at);
        if written.starts_with('-') && start == self.action_start + 2 {
            error.with_help("a trim marker needs a space after it: `{{- `")
        } else {
            error.with_help("if it is text, put it in double quotes")
        }
    }
}

fn unclosed(start: usize) -> Error {
    syntax_error("this quote is never closed", start, start + 1)
}

/// Reads what follows a backslash. The length includes the backslash.
fn escape(rest: &[u8], quote: u8) -> Option<(Unit, usize)> {
    let number = |digits: Option<&[u8]>, radix: u32| {
        digits?
            .iter()
            .try_fold(0, |number, &digit| Some(number * radix + char::from(digit).to_digit(radix)?))
    };
    let byte = match *rest.first()? {
        b'x' => return Some((Unit::Byte(number(rest.get(1..3), 16)? as u8), 4)),
        b'u' => {
            return Some((Unit::Character(char::from_u32(number(rest.get(1..5), 16)?)?), 6));
        }
        b'U' => {
            return Some((Unit::Character(char::from_u32(number(rest.get(1..9), 16)?)?), 10));
        }
        b'0'..=b'7' => return Some((Unit::Byte(number(rest.get(..3), 8)?.try_into().ok()?), 4)),
        b'a' => 0x07,
        b'b' => 0x08,
        b'f' => 0x0c,
        b'n' => b'\n',
        b'r' => b'\r',
        b't' => b'\t',
        b'v' => 0x0b,
        other if other == b'\\' || other == quote => other,
        _ => return None,
    };
    Some((Unit::Byte(byte), 2))
}

/// Takes what looks like one number, with any letters that are stuck to it.
fn scan_number<'t>(cursor: &mut Cursor<'t>) -> &'t [u8] {
    let start = cursor.at;
    cursor.eat_one_of(b"+-");
    let is_hex = matches!(cursor.rest(), [b'0', b'x' | b'X', ..]);
    let exponent = if is_hex { b'p' } else { b'e' };
    loop {
        let ends_in_exponent =
            cursor.word().last().is_some_and(|last| last.to_ascii_lowercase() == exponent);
        let goes_on = cursor.eat(b".") || (ends_in_exponent && cursor.eat_one_of(b"+-"));
        if !goes_on {
            return &cursor.text[start..cursor.at];
        }
    }
}

fn complex_number(real: &[u8], imaginary: Option<&[u8]>) -> Option<Constant> {
    Some(Constant::Complex(parse_float(real)?, parse_float(imaginary?)?))
}

/// The spelling decides the type: `1.0` and `1e3` are floats.
fn real_number(text: &[u8]) -> Option<Constant> {
    let has_any = |set: &[u8]| text.iter().any(|byte| set.contains(byte));
    // Go recognises a hexadecimal integer only without a sign, so `-0x1e` is a float.
    let is_hex_integer = matches!(text, [b'0', b'x' | b'X', ..]) && !has_any(b"pP");
    let is_float = has_any(b".eEpP") && !is_hex_integer;
    match parse_int(text) {
        Some(number) if is_float => Some(Constant::Float(number as f64)),
        Some(number) => Some(Constant::Int(number)),
        None if parse_uint(text).is_some() => Some(Constant::Overflow),
        None => parse_float(text).filter(|_| is_float).map(Constant::Float),
    }
}
