//! Strings and characters as Go's source code spells them.

use super::unicode::{decode, is_print};

pub(super) const LOWER_HEX: &[u8; 16] = b"0123456789abcdef";
pub(super) const UPPER_HEX: &[u8; 16] = b"0123456789ABCDEF";

/// Which characters may stand unescaped between quotes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Repertoire {
    Printable,
    Ascii,
}

/// Appends `text` in double quotes, escaping what is not printable.
pub fn push_quoted(out: &mut Vec<u8>, text: &[u8]) {
    push_delimited(out, text, b'"', Repertoire::Printable);
}

/// `text` in double quotes, for a message.
pub fn quoted(text: &[u8]) -> String {
    let mut out = Vec::with_capacity(text.len() + 2);
    push_quoted(&mut out, text);
    String::from_utf8_lossy(&out).into_owned()
}

pub(super) fn push_delimited(out: &mut Vec<u8>, text: &[u8], quote: u8, repertoire: Repertoire) {
    let is_special = |&byte: &u8| !(b' '..=b'~').contains(&byte) || byte == quote || byte == b'\\';
    out.reserve(text.len() + 2);
    out.push(quote);
    let mut rest = text;
    while let Some(plain) = rest.iter().position(is_special) {
        out.extend_from_slice(&rest[..plain]);
        rest = &rest[plain..];
        let (character, length) = decode(rest);
        match character {
            Some(wide) if length > 1 && repertoire == Repertoire::Printable && is_print(wide) => {
                out.extend_from_slice(&rest[..length]);
            }
            Some(character) => push_escape(out, character),
            None => push_hex_escape(out, b'x', rest[0].into(), 2),
        }
        rest = &rest[length..];
    }
    out.extend_from_slice(rest);
    out.push(quote);
}

/// Whether `text` can stand between backquotes, on one line.
pub(super) fn fits_backquotes(text: &[u8]) -> bool {
    let fits = |c: char| c == '\t' || !(c.is_ascii_control() || c == '`' || c == '\u{FEFF}');
    std::str::from_utf8(text).is_ok_and(|text| text.chars().all(fits))
}

fn push_escape(out: &mut Vec<u8>, character: char) {
    let letter = match character {
        '\x07' => b'a',
        '\x08' => b'b',
        '\x0C' => b'f',
        '\n' => b'n',
        '\r' => b'r',
        '\t' => b't',
        '\x0B' => b'v',
        '"' | '\'' | '\\' => character as u8,
        ..='\x7F' => return push_hex_escape(out, b'x', character.into(), 2),
        '\u{80}'..='\u{FFFF}' => return push_hex_escape(out, b'u', character.into(), 4),
        _ => return push_hex_escape(out, b'U', character.into(), 8),
    };
    out.extend([b'\\', letter]);
}

fn push_hex_escape(out: &mut Vec<u8>, letter: u8, code: u32, digits: u32) {
    out.extend([b'\\', letter]);
    out.extend((0..digits).rev().map(|place| LOWER_HEX[(code >> (4 * place)) as usize & 15]));
}
