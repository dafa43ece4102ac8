//! Reads a values file.

use std::borrow::Cow;
use std::ops::Range;

use chartwright_template::internal::RenderingDifferences;
use chartwright_yaml::internal::TreeInternals;
use chartwright_yaml::{Document, ReadOptions, TreeData, TreeMap, TreeOptions};

use super::overlay;
use crate::yaml_fault::Fault;
use crate::{ErrorKind, HelmVersion, Result, Source};

pub(crate) fn read(
    source: &Source,
    number: u32,
    helm: HelmVersion,
    options: ReadOptions,
) -> Result<TreeMap> {
    let text = source.text();
    let refuse =
        |fault: Fault, start| fault.into_error(ErrorKind::Values, source.path(), text, start);
    let origins = TreeOptions::new().source(number);
    // Helm 4 cuts UTF-16 into lines as if it were bytes, and so refuses most of it. Helm 3 reads it.
    if !helm.merges_values_documents() || is_utf16(text) {
        return read_one(text, options, origins).map_err(|fault| refuse(fault, 0));
    }
    let mut merged = TreeMap::default();
    for range in documents(text).map_err(|fault| refuse(fault, 0))? {
        let mut document = Cow::from(&text[range.clone()]);
        if !document.ends_with(b"\n") {
            document.to_mut().push(b'\n');
        }
        let map = read_one(&document, options, origins.base_offset(range.start as u32));
        overlay(&mut merged, map.map_err(|fault| refuse(fault, range.start))?);
    }
    Ok(merged)
}

fn is_utf16(text: &[u8]) -> bool {
    matches!(text, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..])
}

fn read_one(text: &[u8], options: ReadOptions, origins: TreeOptions) -> Result<TreeMap, Fault> {
    let document = Document::parse_with(text, options)?;
    let tree = document.root().to_tree(origins)?;
    match tree.data {
        TreeData::Map(map) => Ok(*map),
        TreeData::Null => Ok(TreeMap::default()),
        // The file may be one that was meant for `--set-file`.
        _ => Err(Fault::new(
            document.root(),
            format!("values must be a map, not {}", tree.describe()),
        )
        .hiding_value()),
    }
}

/// Cuts at each line that starts with `---`, with no regard for YAML.
fn documents(text: &[u8]) -> Result<Vec<Range<usize>>, Fault> {
    let mut ranges = Vec::new();
    let mut start = 0;
    let later_markers = memchr::memmem::find_iter(text, b"\n---").map(|at| at + 1);
    for marker in text.starts_with(b"---").then_some(0).into_iter().chain(later_markers) {
        let end = memchr::memchr(b'\n', &text[marker..]).map_or(text.len(), |at| marker + at + 1);
        if !matches!(text[marker + 3..end].trim_ascii(), [] | [b'#', ..]) {
            return Err(Fault::at(marker, "only a comment may follow `---` on its line"));
        }
        if marker > start {
            ranges.push(start..marker);
            start = end;
        }
    }
    ranges.push(start..text.len());
    Ok(ranges)
}
