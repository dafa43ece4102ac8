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
        let (value, length) = string(&text[word.len()..], prefix.contains('r'))?;
        return Ok((
            Token::Literal(if prefix.contains('b') { CelValue::Opaque } else { value }),
            word.len() + length,
        ));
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
        Ok(whole) => i64::try_from(whole)
            .ok()
            .filter(|_| digits == written)
            .map_or(CelValue::Opaque, CelValue::Int),
        Err(_) => {
            CelValue::Double(written.parse().map_err(|_| format!("`{written}` is not a number"))?)
        }
    };
    Ok((Token::Literal(value), written.len()))
}

fn string(text: &str, is_raw: bool) -> Result<(CelValue, usize), String> {
    let quote =
        ["\"\"\"", "'''"].into_iter().find(|quote| text.starts_with(quote)).unwrap_or(&text[..1]);
    let (mut decoded, mut is_exact) = (String::new(), true);
    let mut characters = text.char_indices().skip(quote.len());
    while let Some((at, character)) = characters.next() {
        match character {
            _ if text[at..].starts_with(quote) => {
                return Ok((
                    if is_exact { CelValue::text(&decoded) } else { CelValue::Opaque },
                    at + quote.len(),
                ));
            }
            '\n' if quote.len() == 1 => break,
            '\\' if !is_raw => match characters.next().map(|(_, escaped)| escaped) {
                Some(itself @ ('\\' | '\'' | '"' | '?' | '`')) => decoded.push(itself),
                Some('n') => decoded.push('\n'),
                Some('t') => decoded.push('\t'),
                Some('a' | 'b' | 'f' | 'r' | 'v' | 'x' | 'X' | 'u' | 'U' | '0'..='3') => {
                    is_exact = false
                }
                _ => return Err("a string has an unknown escape; a backslash is `\\\\`".to_owned()),
            },
            _ => decoded.push(character),
        }
    }
    Err("a string is not closed".to_owned())
}
