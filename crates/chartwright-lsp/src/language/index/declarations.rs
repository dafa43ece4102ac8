//! Where values stand in a file that declares releases: a HelmRelease with its patches, ConfigMaps
//! and Secrets, an Application, the settings, or a batch file.

use std::ops::Range;

use chartwright_yaml::{KeyPath, Kind, Node, PathStep};

use super::documents::DEEPEST;
use crate::language::syntax::outline::{ANY, EntryKind, Outline};

/// Whether a map at this path of a document is a release's values.
fn holds_values(path: &[PathStep]) -> bool {
    matches!(
        Vec::from_iter(path.iter().filter_map(PathStep::key))[..],
        [.., "spec", "values"]
            | [.., "helm", "values" | "valuesObject"]
            | ["data" | "stringData", "values.yaml"]
            | ["releases" | "defaults", "values"]
            | ["environments", _, "values"]
    )
}

/// The part of a path in a document that lies within a release's values.
pub fn within_values(path: &[PathStep]) -> Option<&[PathStep]> {
    let below = &path[(0..=path.len()).find(|&length| holds_values(&path[..length]))?..];
    // The settings take a list of maps too.
    Some(below.strip_prefix(&[ANY]).unwrap_or(below))
}

/// Takes the `|` from the blocks that hold some of `offsets`, or values around the cursor. What was
/// YAML in a string is then part of its document, at the same offsets.
pub fn open_blocks(text: &str, offsets: &[usize], cursor: Option<usize>) -> String {
    let (outline, mut opened) = (Outline::new(text), text.to_owned());
    for (position, entry) in outline.entries.iter().enumerate() {
        if entry.kind != EntryKind::Key || !outline.value(entry).starts_with('|') {
            continue;
        }
        let next = outline.entries.get(position + 1).map_or(text.len(), |it| it.range.start);
        let block = entry.value.end..text[..next].trim_end().len();
        let path = || outline.parent_path(entry).with_keys([outline.name(entry)]);
        if has_any(offsets, &block) || cursor.is_some_and(|it| block.contains(&it) && holds_values(&path())) {
            opened.replace_range(entry.value.clone(), &" ".repeat(entry.value.len()));
        }
    }
    opened
}

/// The maps of a document that hold values at some of `offsets`, or at the cursor.
pub fn values_maps<'d>(root: Node<'d>, offsets: &[usize], cursor: Option<usize>) -> Vec<Node<'d>> {
    let is_taken = |map: Node<'_>| map.entries().any(|it| offsets.binary_search(&it.key.offset()).is_ok());
    let (mut found, mut pending) = (Vec::new(), vec![(root, KeyPath::default())]);
    while let Some((node, path)) = pending.pop() {
        let span = node.span();
        let is_wanted = has_any(offsets, &span) || cursor.is_some_and(|it| span.contains(&it));
        if !is_wanted || path.len() > DEEPEST || node.is_alias() {
            continue;
        }
        // A generator's file, or another key of a ConfigMap, is known only by what is taken from it.
        let is_file = matches!(Vec::from_iter(path.keys())[..], [] | ["data" | "stringData", _]);
        if node.kind() == Kind::Map && (holds_values(&path) || is_file && is_taken(node)) {
            found.push(node);
            continue;
        }
        pending.extend(node.items().map(|it| (it, path.join(&[ANY]))));
        pending.extend(node.entries().map(|it| (it.value, path.with_keys([&*it.name()]))));
    }
    found
}

/// `offsets` are in order.
fn has_any(offsets: &[usize], range: &Range<usize>) -> bool {
    offsets.get(offsets.partition_point(|it| *it < range.start)).is_some_and(|it| *it < range.end)
}
