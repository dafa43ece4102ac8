//! Ways through a tree of values, and back to the text that it was read from.

use chartwright::internal::{SourceEdit, TreeData, TreeInternals, TreeMap};
use chartwright::{Origin, Sources, Tree};

use crate::diagnostic::{Diagnostic, Excerpt, Fix, Location};
use crate::finding::Finding;

/// A finding at a key among values. What follows the key may be a secret, and is left out.
pub(crate) fn at_key(finding: &Finding, origin: Origin, sources: &Sources) -> Diagnostic {
    let mut location = sources.locate(origin).map(Location::masked);
    if let Some(Excerpt { text, underline }) = location.as_mut().and_then(|it| it.excerpt.as_mut())
    {
        underline.end = underline.start.max(text.rfind(':').unwrap_or(0));
    }
    Diagnostic { location, ..Diagnostic::unplaced(finding) }
}

/// The edit that writes the key at `origin` otherwise.
pub(super) fn replace_key(
    origin: Origin,
    key: &str,
    new: &str,
    sources: &Sources,
    is_safe: bool,
) -> Option<Fix> {
    written_at(origin, sources).strip_prefix(key.as_bytes())?.strip_prefix(b":")?;
    Fix::in_sources(&[SourceEdit::new(origin, 0..key.len(), new)], sources, is_safe)
}

/// Calls `visit` with the path and the value of each entry of a map, and of the maps in it.
pub(crate) fn each_entry<'t>(map: &'t TreeMap, mut visit: impl FnMut(&[&'t str], &'t Tree)) {
    let (mut path, mut open) = (Vec::new(), vec![map.iter()]);
    while let Some(entries) = open.last_mut() {
        let Some((key, value)) = entries.next() else {
            open.pop();
            continue;
        };
        path.truncate(open.len() - 1);
        path.push(key.as_str());
        visit(&path, value);
        open.extend(value.as_map().map(TreeMap::iter));
    }
}

/// A source's line from an origin on.
pub(super) fn written_at(origin: Origin, sources: &Sources) -> &[u8] {
    let text = sources.get(origin.source).and_then(|it| it.text().get(origin.offset as usize..));
    text.and_then(|text| text.split(|&byte| byte == b'\n').next()).unwrap_or_default()
}

/// A key that only gives an anchor a place is read through its aliases.
pub(super) fn holds_anchor(value: &Tree, sources: &Sources) -> bool {
    let is_anchored = |origin| written_at(origin, sources).windows(3).any(|it| it == b": &");
    let mut inner = value.as_map().into_iter().flat_map(descendants);
    is_anchored(value.origin) || inner.any(|(_, entry)| is_anchored(entry.origin))
}

/// Every value in a map, at any depth, with its key. That of a list's item is empty.
pub(crate) fn descendants(map: &TreeMap) -> impl Iterator<Item = (&str, &Tree)> {
    fn entries(map: &TreeMap) -> impl Iterator<Item = (&str, &Tree)> {
        map.iter().map(|(key, value)| (key.as_str(), value))
    }
    let mut pending: Vec<_> = entries(map).collect();
    std::iter::from_fn(move || {
        let (key, value) = pending.pop()?;
        match &value.data {
            TreeData::List(items) => pending.extend(items.iter().map(|item| ("", item))),
            TreeData::Map(map) => pending.extend(entries(map)),
            _ => {}
        }
        Some((key, value))
    })
}

/// Whether a condition takes a value for true.
pub(super) fn is_set(value: &Tree) -> bool {
    match &value.data {
        TreeData::Null | TreeData::Bool(false) | TreeData::Int(0) | TreeData::Float(0.0) => false,
        TreeData::String(text) => !text.is_empty(),
        TreeData::List(items) => !items.is_empty(),
        TreeData::Map(map) => !map.is_empty(),
        _ => true,
    }
}

/// Whether two paths end in the same key, and one has one more key before that.
pub(super) fn is_one_level_apart(one: &[&str], other: &[&str]) -> bool {
    let (short, long) = if one.len() < other.len() { (one, other) } else { (other, one) };
    let shared = short.iter().zip(long).take_while(|(one, other)| one == other).count();
    short.len() + 1 == long.len() && shared < short.len() && short[shared..] == long[shared + 1..]
}

/// As `replicas` and `replicaCount` do.
pub(super) fn shares_stem(key: &str, other: &str) -> bool {
    let stem = key.trim_end_matches('s');
    stem.len().min(other.len()) > 3 && (other.starts_with(stem) || key.starts_with(other))
}
