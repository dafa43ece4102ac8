//! Files that PowerShell or Notepad saved as UTF-16.

use std::borrow::Cow;

/// The text that a [`Document`](crate::Document)'s offsets point into: `text` itself, unless it is
/// sound UTF-16 after a byte order mark.
pub fn utf8_form(text: &[u8]) -> Cow<'_, [u8]> {
    let unit = match text {
        [0xFF, 0xFE, ..] => u16::from_le_bytes,
        [0xFE, 0xFF, ..] => u16::from_be_bytes,
        _ => return text.into(),
    };
    let (pairs, odd_byte) = text[2..].as_chunks();
    match String::from_utf16(&Vec::from_iter(pairs.iter().copied().map(unit))) {
        Ok(decoded) if odd_byte.is_empty() => decoded.into_bytes().into(),
        _ => text.into(),
    }
}
