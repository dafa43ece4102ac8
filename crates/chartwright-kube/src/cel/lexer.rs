//! CEL's tokens.

use super::CelValue;

/// The longer ones first.
const SYMBOLS: [&str; 26] = [
    "&&", "||", "==", "!=", "<=", ">=", ".?", "[?", "<", ">", "+", "-", "*", "/", "%", "!", "?",
    ":", ".", ",", "(", ")", "[", "]", "{", "}",
];

#[derive(Clone, Debug)]
pub(super) enum Token<'s> {
    Literal(CelValue),
    Name(&'s str),
    Symbol(&'static str),
}

pub(super) fn tokens(source: &str) -> Result<Vec<Token<'_>>, String> {
    let mut tokens = Vec::new();
    let mut rest = source.trim_start();
    while !rest.is_empty() {
        if rest.starts_with("//") {
            rest = rest.split_once('\n').map_or("", |(_, after)| after);
        } else {
            let (token, length) = token(rest)?;
            tokens.push(token);
            rest = &rest[length..];
        }
        rest = rest.trim_start();
    }
    Ok(tokens)
}

/// The token that starts `text`, and its length.
fn token(text: &str) -> Result<(Token<'_>, usize), String> {
    if text.strip_prefix('.').unwrap_or(text).starts_with(|first: char| first.is_ascii_digit()) {
        return number(text);
    }
    let word = &text
        [..text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count()];
    let prefix = word.to_ascii_lowercase();
    if matches!(prefix.as_str(), "" | "r" | "b" | "br" | "rb")
        && text[word.len()..].starts_with(['"', '\''])
    {
        let (value, length) = string(&text[word.len()..], &prefix)?;
        return Ok((Token::Literal(value), word.len() + length));
    }
    let token = match word {
        "" => {
            let symbol = SYMBOLS.into_iter().find(|symbol| text.starts_with(symbol));
            let stray =
                || format!("`{}` is not an operator", text.chars().next().unwrap_or_default());
            return symbol.map(|symbol| (Token::Symbol(symbol), symbol.len())).ok_or_else(stray);
        }
        "true" | "false" => Token::Literal(CelValue::Bool(word == "true")),
        "null" => Token::Literal(CelValue::Null),
        "in" => Token::Symbol("in"),
        _ => Token::Name(word),
    };
    Ok((token, word.len()))
}

fn number(text: &str) -> Result<(Token<'_>, usize), String> {
    let bytes = text.as_bytes();
    let continues = |at: usize| match bytes[at] {
        b'.' => bytes.get(at + 1).is_some_and(u8::is_ascii_digit),
        b'+' | b'-' => matches!(bytes[at - 1], b'e' | b'E') && !text.starts_with("0x"),
        byte => byte.is_ascii_alphanumeric(),
    };
    let written = &text[..(0..bytes.len()).take_while(|&at| continues(at)).count()];
    let digits = written.trim_end_matches(['u', 'U']);
    let whole =
        digits.strip_prefix("0x").map_or(digits.parse(), |hex| u64::from_str_radix(hex, 16));
    let value = match whole {
        Ok(whole) if digits != written => CelValue::Uint(whole),
        Ok(whole) => {
            i64::try_from(whole).map_or(CelValue::Opaque("a number of 64 bits"), CelValue::Int)
        }
        Err(_) => {
            CelValue::Double(written.parse().map_err(|_| format!("`{written}` is not a number"))?)
        }
    };
    Ok((Token::Literal(value), written.len()))
}

/// `prefix` has an `r` for a raw string, and a `b` for bytes.
fn string(text: &str, prefix: &str) -> Result<(CelValue, usize), String> {
    let quote =
        ["\"\"\"", "'''"].into_iter().find(|quote| text.starts_with(quote)).unwrap_or(&text[..1]);
    let (is_raw, is_bytes) = (prefix.contains('r'), prefix.contains('b'));
    let (mut decoded, mut rest) = (Vec::new(), &text[quote.len()..]);
    while !rest.starts_with(quote) {
        let next = rest.chars().next().filter(|it| *it != '\n' || quote.len() > 1);
        let mut character = next.ok_or("a string is not closed")?;
        rest = &rest[character.len_utf8()..];
        if character == '\\' && !is_raw {
            let unknown = "a string has an unknown escape; a backslash is `\\\\`";
            (character, rest) = escape(rest).ok_or(unknown)?;
            if is_bytes && let Ok(byte) = u8::try_from(character) {
                decoded.push(byte);
                continue;
            }
        }
        decoded.extend(character.encode_utf8(&mut [0; 4]).bytes());
    }
    let value = match is_bytes {
        true => CelValue::Bytes(decoded.into()),
        false => CelValue::text(&String::from_utf8_lossy(&decoded)),
    };
    Ok((value, text.len() - rest.len() + quote.len()))
}

/// What the text after a backslash stands for, and what follows that.
fn escape(text: &str) -> Option<(char, &str)> {
    let number = |start: usize, end: usize, radix: u32| {
        let digits = text.get(start..end).filter(|it| !it.starts_with('+'))?;
        Some((char::from_u32(u32::from_str_radix(digits, radix).ok()?)?, &text[end..]))
    };
    let character = match text.chars().next()? {
        itself @ ('\\' | '\'' | '"' | '?' | '`') => itself,
        'a' => '\x07',
        'b' => '\x08',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\x0b',
        'x' | 'X' => return number(1, 3, 16),
        'u' => return number(1, 5, 16),
        'U' => return number(1, 9, 16),
        '0'..='3' => return number(0, 3, 8),
        _ => return None,
    };
    Some((character, &text[1..]))
}
