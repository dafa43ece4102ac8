//! Edits to the bytes of a file, whatever its encoding.

use crate::diagnostic::{BYTE_ORDER_MARK, Edit};
use crate::edits::decode;

/// The file after the edits, unless they overlap or were meant for another text.
pub(super) fn edit(file: &[u8], edits: &[&Edit]) -> Option<Vec<u8>> {
    let (text, mut edits) = (decode(file), edits.to_vec());
    edits.sort_by_key(|edit| edit.bytes.start);
    let (mut edited, mut copied, mut line) = (Vec::with_capacity(text.len()), 0, 1);
    for edit in edits {
        let kept = text.get(copied..edit.bytes.start)?;
        line += memchr::memchr_iter(b'\n', kept).count();
        if line != edit.location.line || text.get(edit.bytes.clone())?.contains(&b'\n') {
            return None;
        }
        edited.extend_from_slice(kept);
        edited.extend_from_slice(edit.replacement.as_bytes());
        copied = edit.bytes.end;
    }
    edited.extend_from_slice(&text[copied..]);
    encode_like(file, edited)
}

fn encode_like(file: &[u8], text: Vec<u8>) -> Option<Vec<u8>> {
    let unit = match file {
        [0xFF, 0xFE, ..] => u16::to_le_bytes,
        [0xFE, 0xFF, ..] => u16::to_be_bytes,
        _ if file.starts_with(BYTE_ORDER_MARK) => return Some([BYTE_ORDER_MARK, &text].concat()),
        _ => return Some(text),
    };
    let units = str::from_utf8(&text).ok()?.encode_utf16().flat_map(unit);
    Some(file[..2].iter().copied().chain(units).collect())
}
