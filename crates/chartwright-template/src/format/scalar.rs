//! What one `printf` directive makes of a string, a boolean or a number.
//!
//! The methods that return `bool` write nothing and answer `false` for a verb that does not suit
//! the value.

use std::iter::repeat_n;

use super::float::{push_float, push_float_as};
use super::quote::{LOWER_HEX, Repertoire, UPPER_HEX, fits_backquotes, push_delimited};
use super::unicode::{char_spans, chars, is_print, push_char};

/// A directive such as `%-8.2f`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Spec {
    pub verb: char,
    pub width: usize,
    pub precision: Option<usize>,
    /// The flag `-`.
    pub left: bool,
    /// The flag `0`.
    pub zero: bool,
    /// The flag `+`, with any verb but `v`.
    pub plus: bool,
    /// The flag ` `.
    pub space: bool,
    /// The flag `#`, with any verb but `v`.
    pub alternate: bool,
    /// `%+v`.
    pub field_names: bool,
    /// `%#v`.
    pub go_syntax: bool,
}

impl Spec {
    /// `%v`.
    pub const PLAIN: Self = Self {
        verb: 'v',
        width: 0,
        precision: None,
        left: false,
        zero: false,
        plus: false,
        space: false,
        alternate: false,
        field_names: false,
        go_syntax: false,
    };

    pub fn with_verb(self, verb: char) -> Self {
        Self { verb, ..self }
    }

    /// Appends `text`, widened.
    pub fn push_padded(&self, out: &mut Vec<u8>, text: &[u8]) {
        let start = out.len();
        out.extend_from_slice(text);
        self.pad(out, start, self.zero);
    }

    pub fn push_bool(&self, out: &mut Vec<u8>, value: bool) -> bool {
        let suits = matches!(self.verb, 'v' | 't');
        if suits {
            self.push_padded(out, if value { b"true" } else { b"false" });
        }
        suits
    }

    pub fn push_text(&self, out: &mut Vec<u8>, text: &[u8]) -> bool {
        let start = out.len();
        match self.verb {
            'v' if self.go_syntax => self.push_quoted(out, self.truncated(text)),
            'v' | 's' => out.extend_from_slice(self.truncated(text)),
            'q' => self.push_quoted(out, self.truncated(text)),
            'x' => self.push_hex_bytes(out, text, LOWER_HEX),
            'X' => self.push_hex_bytes(out, text, UPPER_HEX),
            _ => return false,
        }
        self.pad(out, start, self.zero);
        true
    }

    pub fn push_signed(&self, out: &mut Vec<u8>, number: i64) -> bool {
        self.push_integer(out, number.into())
    }

    pub fn push_unsigned(&self, out: &mut Vec<u8>, number: u64) -> bool {
        let hexadecimal = Self { verb: 'x', alternate: true, ..*self };
        let spec = if self.verb == 'v' && self.go_syntax { &hexadecimal } else { self };
        spec.push_integer(out, number.into())
    }

    pub fn push_float(&self, out: &mut Vec<u8>, number: f64) -> bool {
        if *self == Self::PLAIN {
            push_float(out, number);
            return true;
        }
        let Some(digits) = self.float_digits(number.abs()) else {
            return false;
        };
        let start = out.len();
        let sign = match self.sign(number.is_sign_negative() && !number.is_nan()) {
            None if number.is_infinite() => Some(b'+'),
            sign => sign,
        };
        out.extend(sign);
        if self.zero && !self.left && number.is_finite() {
            out.extend(repeat_n(b'0', self.width.saturating_sub(out.len() - start + digits.len())));
        }
        out.extend(digits);
        self.pad(out, start, false);
        true
    }

    pub fn push_complex(&self, out: &mut Vec<u8>, real: f64, imaginary: f64) -> bool {
        out.push(b'(');
        if !self.push_float(out, real) {
            out.pop();
            return false;
        }
        Self { plus: true, ..*self }.push_float(out, imaginary);
        out.extend_from_slice(b"i)");
        true
    }

    /// Widens what was appended since `start`, counting characters.
    fn pad(&self, out: &mut Vec<u8>, start: usize, with_zeros: bool) {
        if self.width == 0 {
            return;
        }
        let missing = self.width - chars(&out[start..]).take(self.width).count();
        if self.left {
            out.extend(repeat_n(b' ', missing));
        } else {
            out.splice(start..start, repeat_n(if with_zeros { b'0' } else { b' ' }, missing));
        }
    }

    fn truncated<'t>(&self, text: &'t [u8]) -> &'t [u8] {
        let first_cut = self.precision.and_then(|count| char_spans(text).nth(count));
        first_cut.map_or(text, |(span, _)| &text[..span.start])
    }

    fn repertoire(&self) -> Repertoire {
        if self.plus { Repertoire::Ascii } else { Repertoire::Printable }
    }

    fn push_quoted(&self, out: &mut Vec<u8>, text: &[u8]) {
        if self.alternate && fits_backquotes(text) {
            out.push(b'`');
            out.extend_from_slice(text);
            out.push(b'`');
        } else {
            push_delimited(out, text, b'"', self.repertoire());
        }
    }

    fn push_hex_bytes(&self, out: &mut Vec<u8>, text: &[u8], digits: &[u8; 16]) {
        for (index, &byte) in text.iter().take(self.precision.unwrap_or(usize::MAX)).enumerate() {
            if self.space && index > 0 {
                out.push(b' ');
            }
            if self.alternate && (self.space || index == 0) {
                out.extend([b'0', self.verb as u8]);
            }
            out.extend([digits[usize::from(byte >> 4)], digits[usize::from(byte & 15)]]);
        }
    }

    fn sign(&self, negative: bool) -> Option<u8> {
        match (negative, self.plus, self.space) {
            (true, ..) => Some(b'-'),
            (_, true, _) => Some(b'+'),
            (.., true) => Some(b' '),
            _ => None,
        }
    }

    fn push_integer(&self, out: &mut Vec<u8>, number: i128) -> bool {
        let start = out.len();
        let magnitude = number.unsigned_abs() as u64;
        let character = u32::try_from(number).ok().and_then(char::from_u32);
        let mut push_digits = |digits: &str| self.push_digits(out, number < 0, digits);
        match self.verb {
            'v' | 'd' => push_digits(itoa::Buffer::new().format(magnitude)),
            'b' => push_digits(&format!("{magnitude:b}")),
            'o' | 'O' => push_digits(&format!("{magnitude:o}")),
            'x' => push_digits(&format!("{magnitude:x}")),
            'X' => push_digits(&format!("{magnitude:X}")),
            'c' => push_char(out, character.unwrap_or(char::REPLACEMENT_CHARACTER)),
            'q' => {
                let text = character.unwrap_or(char::REPLACEMENT_CHARACTER).to_string();
                push_delimited(out, text.as_bytes(), b'\'', self.repertoire());
            }
            'U' => self.push_code_point(out, number as u64, character),
            _ => return false,
        }
        self.pad(out, start, self.zero && matches!(self.verb, 'c' | 'q'));
        true
    }

    fn push_digits(&self, out: &mut Vec<u8>, negative: bool, digits: &str) {
        if digits == "0" && self.precision == Some(0) {
            return;
        }
        let sign = self.sign(negative);
        let fewest = match self.precision {
            Some(count) => count,
            None if self.zero && !self.left => self.width.saturating_sub(sign.is_some().into()),
            None => 0,
        };
        let zeros = fewest.saturating_sub(digits.len());
        out.extend(sign);
        if self.verb == 'O' {
            out.extend_from_slice(b"0o");
        }
        match self.verb {
            'b' | 'x' | 'X' if self.alternate => out.extend([b'0', self.verb as u8]),
            'o' | 'O' if self.alternate && zeros == 0 && digits != "0" => out.push(b'0'),
            _ => {}
        }
        out.extend(repeat_n(b'0', zeros));
        out.extend_from_slice(digits.as_bytes());
    }

    fn push_code_point(&self, out: &mut Vec<u8>, code: u64, character: Option<char>) {
        let digits = format!("{code:04X}");
        out.extend_from_slice(b"U+");
        out.extend(repeat_n(b'0', self.precision.unwrap_or(0).saturating_sub(digits.len())));
        out.extend_from_slice(digits.as_bytes());
        if let Some(character) = character.filter(|&c| self.alternate && is_print(c)) {
            out.extend_from_slice(format!(" '{character}'").as_bytes());
        }
    }

    /// A float without its sign and padding.
    fn float_digits(&self, magnitude: f64) -> Option<Vec<u8>> {
        let (notation, usual_precision) = match self.verb {
            'v' | 'g' | 'G' => (b'g', None),
            'e' | 'E' => (b'e', Some(6)),
            'f' | 'F' => (b'f', Some(6)),
            'x' | 'X' => (b'x', None),
            'b' => (b'b', None),
            _ => return None,
        };
        if !magnitude.is_finite() {
            return Some(if magnitude.is_nan() { b"NaN" } else { b"Inf" }.to_vec());
        }
        let mut digits = Vec::new();
        push_float_as(&mut digits, magnitude, notation, self.precision.or(usual_precision));
        if self.alternate && notation != b'b' {
            self.keep_point_and_zeros(&mut digits, if notation == b'x' { b'p' } else { b'e' });
        }
        if self.verb.is_ascii_uppercase() {
            digits.make_ascii_uppercase();
        }
        Some(digits)
    }

    /// With `#`, a float always has a point, and `%g` and `%x` fill up their precision.
    fn keep_point_and_zeros(&self, digits: &mut Vec<u8>, exponent_mark: u8) {
        let mantissa_end = digits.iter().position(|&byte| byte == exponent_mark);
        let exponent = digits.split_off(mantissa_end.unwrap_or(digits.len()));
        let significant = match digits.as_slice() {
            b"0" => 1,
            digits => digits.iter().filter(|&&b| b != b'.').skip_while(|&&b| b == b'0').count(),
        };
        if !digits.contains(&b'.') {
            digits.push(b'.');
        }
        if matches!(self.verb, 'v' | 'g' | 'G' | 'x') {
            digits.extend(repeat_n(b'0', self.precision.unwrap_or(6).saturating_sub(significant)));
        }
        digits.extend(exponent);
    }
}
