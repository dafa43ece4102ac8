//! Where values stand in a file that declares releases: a HelmRelease, an Application, the
//! settings, or a batch file.

use chartwright_yaml::{KeyPath, Kind, Node, PathStep};

use super::documents::DEEPEST;
use crate::language::syntax::outline::{ANY, EntryKind, Outline};

/// Whether a map at this path of a document is a release's values.
fn holds_values(path: &[PathStep]) -> bool {
    matches!(
        Vec::from_iter(path.iter().filter_map(PathStep::key))[..],
        [.., "spec", "values"]
            | [.., "helm", "values" | "valuesObject"]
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

/// Takes the `|` from each `values: |`. What was YAML in a string is then part of its document, at
/// the same offsets.
pub fn open_blocks(text: &str) -> String {
    let (outline, mut opened) = (Outline::new(text), text.to_owned());
    let keys = outline.entries.iter().filter(|it| it.kind == EntryKind::Key);
    for key in keys.filter(|it| outline.value(it).starts_with('|')) {
        if holds_values(&outline.parent_path(key).with_keys([outline.name(key)])) {
            opened.replace_range(key.value.clone(), &" ".repeat(key.value.len()));
        }
    }
    opened
}

/// The maps of values in a document that have one of `offsets` in them. Those are in order.
pub fn values_maps<'d>(root: Node<'d>, offsets: &[usize]) -> Vec<Node<'d>> {
    let (mut found, mut pending) = (Vec::new(), vec![(root, KeyPath::default())]);
    while let Some((node, path)) = pending.pop() {
        let span = node.span();
        let first = offsets.get(offsets.partition_point(|it| *it < span.start));
        if first.is_none_or(|it| *it >= span.end) || path.len() > DEEPEST {
            continue;
        }
        if node.kind() == Kind::Map && holds_values(&path) {
            found.push(node);
        } else if !node.is_alias() {
            pending.extend(node.items().map(|it| (it, path.join(&[ANY]))));
            pending.extend(node.entries().map(|it| (it.value, path.with_keys([&*it.name()]))));
        }
    }
    found
}
