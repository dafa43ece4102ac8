//! Cuts a rendered file into documents as Helm does: as text, with no regard for YAML.

use std::ops::Range;

use chartwright_template::internal::RenderingDifferences;
use memchr::memmem;

use crate::HelmVersion;

const MARKER: &[u8] = b"---";

/// The documents of `text`.
///
/// Before Helm 4.2.4 a marker takes all whitespace on both sides with it, so the second of two in
/// a row is no longer at the start of a line, and stays.
pub(crate) fn documents(text: &[u8], helm: HelmVersion) -> Vec<Range<usize>> {
    let keeps_end = helm.keeps_trailing_whitespace();
    let mut start = text.len() - trim_start(text).len();
    let end = if keeps_end { text.len() } else { start + trim_end(&text[start..]).len() };
    let keeps_lines = helm.keeps_whitespace_before_separator();
    let after_marker = |marker: usize| match keeps_lines {
        true => marker + MARKER.len(),
        false => end - text[marker + MARKER.len()..end].trim_ascii_start().len(),
    };
    if text[start..end].starts_with(MARKER) {
        start = after_marker(start);
    }
    let mut pieces = Vec::new();
    while let Some(found) = memmem::find(&text[start..end], b"\n---") {
        let piece = &text[start..=start + found];
        pieces.push(start..start + if keeps_lines { piece } else { piece.trim_ascii_end() }.len());
        start = after_marker(start + found + 1);
    }
    pieces.push(start..end);

    let trim = |piece: Range<usize>| {
        let content = trim_start(&text[piece.clone()]);
        let start = piece.end - content.len();
        match keeps_end {
            true => (!content.is_empty()).then_some(start..piece.end),
            false => (!piece.is_empty()).then(|| start..start + trim_end(content).len()),
        }
    };
    pieces.into_iter().filter_map(trim).collect()
}

/// Trims Unicode's whitespace.
pub(super) fn trim_start(mut text: &[u8]) -> &[u8] {
    while let (Some(c), length) = bstr::decode_utf8(text)
        && c.is_whitespace()
    {
        text = &text[length..];
    }
    text
}

pub(super) fn trim_end(mut text: &[u8]) -> &[u8] {
    while let (Some(c), length) = bstr::decode_last_utf8(text)
        && c.is_whitespace()
    {
        text = &text[..text.len() - length];
    }
    text
}
