//! Base 64 and base 32.
//!
//! Decoding never fails: for bad input the result is Go's message, which names an offset.

use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::{GeneralPurpose, NO_PAD, STANDARD};
use data_encoding::{BASE32, BASE32_NOPAD, Encoding};

use crate::{Context, Function, Result, Str, function};

pub(super) static FUNCTIONS: &[Function] = &[
    function!("b32dec", decode_base32),
    function!("b32enc", encode_base32),
    function!("b64dec", decode_base64),
    function!("b64enc", encode_base64),
];

// Go ignores the bits that are left over in the last digit.
static BASE64_DIGITS: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));
static BASE32_DIGITS: LazyLock<Encoding> = LazyLock::new(|| {
    let mut lenient = BASE32_NOPAD.specification();
    lenient.check_trailing_bits = false;
    lenient.encoding().unwrap_or(BASE32_NOPAD)
});

fn encode_base64(cx: Context<'_>, text: Str<'_>) -> Result<String> {
    cx.check_room(text.len() / 3 * 4)?;
    Ok(STANDARD.encode(text))
}

fn encode_base32(cx: Context<'_>, text: Str<'_>) -> Result<String> {
    cx.check_room(text.len() / 5 * 8)?;
    Ok(BASE32.encode(text))
}

fn decode_base64(cx: Context<'_>, text: Str<'_>) -> Result<Vec<u8>> {
    cx.spend(text.len() / 4)?;
    let decoded = base64_digits(text).and_then(|digits| BASE64_DIGITS.decode(digits).or(Err(0)));
    Ok(decoded.unwrap_or_else(|offset| complaint("base64", offset)))
}

fn decode_base32(cx: Context<'_>, text: Str<'_>) -> Result<Vec<u8>> {
    cx.spend(text.len() / 4)?;
    let text = without_line_breaks(text);
    let decoded = base32_digits(&text).and_then(|digits| BASE32_DIGITS.decode(digits).or(Err(0)));
    Ok(decoded.unwrap_or_else(|offset| complaint("base32", offset)))
}

fn complaint(encoding: &str, offset: usize) -> Vec<u8> {
    format!("illegal {encoding} data at input byte {offset}").into_bytes()
}

fn is_line_break(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

fn without_line_breaks(text: &[u8]) -> Vec<u8> {
    text.iter().copied().filter(|&byte| !is_line_break(byte)).collect()
}

/// The digits without padding and line breaks, or the offset that Go blames.
fn base64_digits(text: &[u8]) -> Result<Vec<u8>, usize> {
    let belongs = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/');
    let end = text.iter().position(|&byte| !belongs(byte) && !is_line_break(byte));
    let digits = without_line_breaks(&text[..end.unwrap_or(text.len())]);
    let in_last_group = digits.len() % 4;
    let Some(end) = end else {
        return if in_last_group == 0 { Ok(digits) } else { Err(text.len() - in_last_group) };
    };
    if text[end] != b'=' || in_last_group < 2 {
        return Err(end);
    }
    let mut after = (end + 1..text.len()).filter(|&at| !is_line_break(text[at]));
    if in_last_group == 2 {
        let second_pad = after.next().ok_or(text.len())?;
        if text[second_pad] != b'=' {
            return Err(second_pad - 1);
        }
    }
    after.next().map_or(Ok(digits), Err)
}

/// The digits without padding, or the offset that Go blames. A few bytes after the padding pass.
fn base32_digits(text: &[u8]) -> Result<&[u8], usize> {
    let end = text.iter().take_while(|byte| matches!(byte, b'A'..=b'Z' | b'2'..=b'7')).count();
    let (digits, tail) = text.split_at(end);
    let in_last_group = end % 8;
    match tail {
        [] if in_last_group == 0 => return Ok(digits),
        [] => return Err(end - in_last_group),
        [b'=', ..] if in_last_group >= 2 && tail.len() <= 8 => {}
        _ => return Err(end),
    }
    let padding = tail.get(..8 - in_last_group).ok_or(text.len())?;
    match padding.iter().position(|&byte| byte != b'=') {
        Some(stray) => Err(end + stray - 1),
        None if matches!(in_last_group, 3 | 6) => Err(end),
        None => Ok(digits),
    }
}
