//! From bytes to text that holds only the characters YAML allows.

use super::Result;
use crate::document::Source;
use crate::{Error, ErrorKind, Position};

/// Offsets are stored in 32 bits, with room for text that grows when it is decoded.
const MAX_BYTES: usize = 1 << 30;
/// go-yaml decodes this many bytes at a time, so it misses faults well past where it stops reading.
const BLOCK: usize = 512;
const LOOKAHEAD: usize = 4;

const CONTROL: &str = "control characters are not allowed";

/// The text up to the first unreadable character.
pub(super) struct Input<'s> {
    pub text: Source<'s>,
    /// Go's words for that character, if there is one.
    fault: Option<&'static str>,
}

impl<'s> Input<'s> {
    pub fn decode(bytes: &'s [u8]) -> Result<Self> {
        if bytes.len() > MAX_BYTES {
            let (message, go_message) =
                ("the text is larger than 1 GiB", "yaml: input is too large");
            let start = Position::of(bytes, 0);
            return Err(Error::new(ErrorKind::Encoding, start, message, go_message.into()));
        }
        Ok(match bytes {
            [0xFF, 0xFE, rest @ ..] => Self::from_utf16(rest, u16::from_le_bytes),
            [0xFE, 0xFF, rest @ ..] => Self::from_utf16(rest, u16::from_be_bytes),
            _ => Self::from_utf8(bytes),
        })
    }

    fn from_utf8(bytes: &'s [u8]) -> Self {
        let valid = str::from_utf8(bytes)
            .unwrap_or_else(|_| bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid()));
        let (text, fault) = match first_forbidden(valid) {
            Some(at) => (&valid[..at], Some(CONTROL)),
            None => (valid, utf8_fault(&bytes[valid.len()..])),
        };
        Self { text: Source::Borrowed(text), fault }
    }

    fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Self {
        let (pairs, odd_byte) = bytes.as_chunks();
        let mut fault = (!odd_byte.is_empty()).then_some("incomplete UTF-16 character");
        let mut text = String::new();
        for decoded in char::decode_utf16(pairs.iter().copied().map(unit)) {
            match decoded {
                Ok(character) if is_allowed(character) => text.push(character),
                _ => {
                    fault =
                        Some(if decoded.is_ok() { CONTROL } else { "invalid low surrogate area" });
                    break;
                }
            }
        }
        Self { text: Source::Transcoded(text.into()), fault }
    }

    /// Fails if go-yaml would have met the unreadable character by the time it came to `offset`.
    pub fn check_read_up_to(&self, offset: usize) -> Result<()> {
        let end = self.text.len();
        let met_from = |fault: &str| match self.text {
            // A character that the end of the input cuts short waits for the block after it.
            _ if fault.starts_with("incomplete") => end,
            Source::Borrowed(_) => end - end % BLOCK,
            Source::Transcoded(_) => end - end % (BLOCK / 2),
        };
        let Some(fault) = self.fault.filter(|fault| offset + LOOKAHEAD > met_from(fault)) else {
            return Ok(());
        };
        let (message, help) = match fault {
            CONTROL => (
                "YAML does not allow this control character",
                "remove it, or write it as an escape such as \"\\e\" in double quotes",
            ),
            _ => ("the text is not valid Unicode here", "save the file as UTF-8"),
        };
        let position = Position::of(self.text.as_bytes(), end);
        Err(Error::new(ErrorKind::Encoding, position, message, format!("yaml: {fault}"))
            .with_help(Some(help)))
    }
}

fn is_allowed(character: char) -> bool {
    matches!(character, '\t' | '\n' | '\r' | ' '..='~' | '\u{85}' | '\u{A0}'..='\u{FFFD}' | '\u{10000}'..)
}

fn first_forbidden(text: &str) -> Option<usize> {
    const STRIDE: usize = 64;
    // With a fixed length and no branch, this becomes vector instructions under any profile.
    let is_plain_ascii = |chunk: &[u8; STRIDE]| {
        let is_plain = |byte: u8| (byte.wrapping_sub(b' ') <= b'~' - b' ') | (byte == b'\n');
        chunk.iter().fold(true, |all, &byte| all & is_plain(byte))
    };
    let (chunks, rest) = text.as_bytes().as_chunks();
    let mut last = [b' '; STRIDE];
    last[..rest.len()].copy_from_slice(rest);
    let chunks = chunks.iter().chain([&last]).enumerate();
    chunks.filter(|(_, chunk)| !is_plain_ascii(chunk)).find_map(|(number, _)| {
        let start = text.floor_char_boundary(number * STRIDE);
        let end = text.ceil_char_boundary((number + 1) * STRIDE);
        Some(start + text[start..end].find(|character| !is_allowed(character))?)
    })
}

/// Go's words for the invalid sequence that `rest` starts with.
fn utf8_fault(rest: &[u8]) -> Option<&'static str> {
    let width = rest.first()?.leading_ones() as usize;
    Some(match rest.get(..width) {
        _ if !(2..=4).contains(&width) => "invalid leading UTF-8 octet",
        None => "incomplete UTF-8 octet sequence",
        Some([_, tail @ ..]) if tail.iter().any(|byte| byte & 0xC0 != 0x80) => {
            "invalid trailing UTF-8 octet"
        }
        Some([0xC0 | 0xC1 | 0xE0 | 0xF0, ..]) => "invalid length of a UTF-8 sequence",
        Some(_) => "invalid Unicode character",
    })
}
