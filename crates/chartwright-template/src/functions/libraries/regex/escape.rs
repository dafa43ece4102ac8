//! What a backslash introduces in a pattern.

use regex_syntax::hir::{ClassUnicode, Look};

use super::class;
use super::parser::Parse;

pub(super) const INVALID: &str = "invalid escape sequence";

pub(super) enum Escape {
    /// A code point. It may be a surrogate, which matches nothing.
    Code(u32),
    Class(ClassUnicode),
    Look(Look),
}

/// Reads what follows a backslash.
pub(super) fn read(rest: &mut &str, ignore_case: bool) -> Parse<Escape> {
    let letter = take_char(rest).ok_or("trailing backslash at end of expression")?;
    let is_octal = |c: char| c.is_digit(8);
    Ok(match letter {
        'A' => Escape::Look(Look::Start),
        'z' => Escape::Look(Look::End),
        'b' => Escape::Look(Look::WordAscii),
        'B' => Escape::Look(Look::WordAsciiNegate),
        'd' | 's' | 'w' | 'D' | 'S' | 'W' => Escape::Class(class::perl(letter, ignore_case)),
        'p' | 'P' => Escape::Class(class::read_unicode(rest, letter == 'P', ignore_case)?),
        'a' => Escape::Code(0x07),
        't' => Escape::Code(0x09),
        'n' => Escape::Code(0x0a),
        'v' => Escape::Code(0x0b),
        'f' => Escape::Code(0x0c),
        'r' => Escape::Code(0x0d),
        'x' => Escape::Code(read_hex(rest).ok_or(INVALID)?),
        '0' => Escape::Code(read_octal(letter, rest)),
        '1'..='7' if rest.starts_with(is_octal) => Escape::Code(read_octal(letter, rest)),
        '1'..='9' => return Err("invalid escape sequence (backreferences are not supported)"),
        _ if letter.is_ascii() && !letter.is_ascii_alphabetic() => Escape::Code(letter.into()),
        _ => return Err(INVALID),
    })
}

fn read_octal(first: char, rest: &mut &str) -> u32 {
    let mut code = u32::from(first) - u32::from('0');
    for digit in rest.chars().take(2).map_while(|c| c.to_digit(8)) {
        code = code * 8 + digit;
        *rest = &rest[1..];
    }
    code
}

fn read_hex(rest: &mut &str) -> Option<u32> {
    let (digits, after) = match rest.strip_prefix('{') {
        Some(braced) => braced.split_once('}')?,
        None => rest.split_at_checked(2)?,
    };
    *rest = after;
    let code = u32::from_str_radix(digits, 16).ok()?;
    (!digits.starts_with('+') && code <= char::MAX.into()).then_some(code)
}

pub(super) fn take_char(rest: &mut &str) -> Option<char> {
    let first = rest.chars().next()?;
    *rest = &rest[first.len_utf8()..];
    Some(first)
}

pub(super) fn eat(rest: &mut &str, prefix: &str) -> bool {
    let after = rest.strip_prefix(prefix);
    *rest = after.unwrap_or(rest);
    after.is_some()
}
