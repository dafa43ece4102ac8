//! Reading text that is being typed, which mostly does not parse.

pub mod actions;
pub mod mend;
pub mod outline;
pub mod variables;

use std::ops::Range;

/// The line that holds `offset`, without its line end.
pub fn line_at(text: &str, offset: usize) -> Range<usize> {
    let offset = text.floor_char_boundary(offset);
    let start = text[..offset].rfind('\n').map_or(0, |at| at + 1);
    let end = text[offset..].find('\n').map_or(text.len(), |at| offset + at);
    start..start + text[start..end].trim_end_matches('\r').len()
}

/// Whether a cursor is in a range or at one of its ends.
pub fn touches(range: &Range<usize>, cursor: usize) -> bool {
    range.start <= cursor && cursor <= range.end
}

/// Whether a template can write this key after a dot.
pub fn is_field_name(key: &str) -> bool {
    !key.is_empty()
        && !key.starts_with(|it: char| it.is_ascii_digit())
        && key.chars().all(|it| it == '_' || it.is_alphanumeric())
}

/// The plain YAML key or scalar around a cursor, which may be empty.
pub fn word_at(text: &str, cursor: usize) -> Range<usize> {
    let is_part = |it: char| it.is_alphanumeric() || "_-./".contains(it);
    let (before, after) = text.split_at(text.floor_char_boundary(cursor));
    before.trim_end_matches(is_part).len()..text.len() - after.trim_start_matches(is_part).len()
}
