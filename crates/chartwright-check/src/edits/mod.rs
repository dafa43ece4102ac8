//! Edits to the text of a YAML file or a template, worked out from that text alone.

pub(crate) mod actions;
pub(crate) mod syntax;
pub(crate) mod yaml;

use std::borrow::Cow;
use std::ops::Range;

use chartwright::Origin;
use chartwright::internal::SourceEdit;
use chartwright_yaml::utf8_form;

use crate::diagnostic::BYTE_ORDER_MARK;

/// Some bytes of a text, and what takes their place.
pub(crate) type Change = (Range<usize>, String);

pub(crate) fn insert(at: usize, new: impl Into<String>) -> Change {
    (at..at, new.into())
}

pub(crate) fn remove(bytes: Range<usize>) -> Change {
    (bytes, String::new())
}

/// The changes as edits to the source with this number.
pub(crate) fn in_source(source: u32, changes: Vec<Change>) -> Vec<SourceEdit> {
    let edit = |(bytes, new)| SourceEdit::new(Origin::new(source, 0), bytes, new);
    changes.into_iter().map(edit).collect()
}

/// A file's text as edits count it: in UTF-8, and after any byte order mark.
pub(crate) fn decode(file: &[u8]) -> Cow<'_, [u8]> {
    utf8_form(file.strip_prefix(BYTE_ORDER_MARK).unwrap_or(file))
}

/// The text after changes that are in order.
pub(crate) fn applied(text: &[u8], changes: &[Change]) -> Option<Vec<u8>> {
    let (mut changed, mut copied) = (Vec::with_capacity(text.len()), 0);
    for (bytes, new) in changes {
        changed.extend_from_slice(text.get(copied..bytes.start)?);
        changed.extend_from_slice(new.as_bytes());
        copied = bytes.end;
    }
    changed.extend_from_slice(text.get(copied..)?);
    Some(changed)
}

/// The line around an offset, without its line end.
pub(crate) fn line_at(text: &[u8], offset: usize) -> Range<usize> {
    let (before, after) = text.split_at(offset.min(text.len()));
    let start = memchr::memrchr(b'\n', before).map_or(0, |at| at + 1);
    start..before.len() + memchr::memchr2(b'\n', b'\r', after).unwrap_or(after.len())
}
