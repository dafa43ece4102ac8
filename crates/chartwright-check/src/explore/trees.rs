//! Small questions about values, and ways to write them.

use chartwright::Tree;
use chartwright::internal::{TreeData, TreeInternals, TreeMap};
use chartwright_yaml::{Dialect, PathStep};

/// Whether `if` takes a value for false.
pub(super) fn is_blank(tree: &Tree) -> bool {
    match &tree.data {
        TreeData::Null => true,
        TreeData::Bool(truth) => !truth,
        TreeData::Int(_) | TreeData::Float(_) => tree.as_f64() == Some(0.0),
        TreeData::String(text) => text.is_empty(),
        TreeData::List(items) => items.is_empty(),
        TreeData::Map(map) => map.is_empty(),
    }
}

/// A value of the same type as a blank text, list or map, with something in it.
pub(super) fn filled_like(blank: &Tree) -> Option<Tree> {
    match blank.data {
        TreeData::String(_) => Some("1".into()),
        TreeData::List(_) => Some(vec!["1".into()].into()),
        TreeData::Map(_) => Some(map_of([("example", "1".into())])),
        _ => None,
    }
}

pub(super) fn is_collection(tree: &Tree) -> bool {
    matches!(tree.data, TreeData::List(_) | TreeData::Map(_))
}

/// Whether a value prints as one word.
pub(super) fn is_word(tree: &Tree) -> bool {
    !is_collection(tree) && !tree.as_str().is_some_and(|text| text.contains(char::is_whitespace))
}

pub(super) fn map_of<K: Into<String>>(entries: impl IntoIterator<Item = (K, Tree)>) -> Tree {
    let entries = entries.into_iter().map(|(key, value)| (key.into(), value));
    entries.collect::<TreeMap>().into()
}

pub(super) fn json(tree: &Tree) -> String {
    serde_json::to_string(tree).unwrap_or_default()
}

/// The value as YAML text, which a chart prints as it is.
pub(super) fn block(tree: &Tree) -> Tree {
    tree.to_yaml(Dialect::V2).trim_end().into()
}

/// Puts `value` into `tree`, with maps and lists in place of whatever is in the way. A null
/// removes an entry.
pub(super) fn put(tree: &mut Tree, steps: &[PathStep], value: Tree) {
    match (steps, &mut tree.data) {
        ([], _) => *tree = value,
        ([PathStep::Key(key)], TreeData::Map(map)) if value.is_null() => {
            drop(map.shift_remove(key))
        }
        ([PathStep::Key(key), rest @ ..], TreeData::Map(map)) => {
            put(map.entry(key.clone()).or_default(), rest, value);
        }
        ([PathStep::Index(index), rest @ ..], TreeData::List(items)) => {
            items.resize(items.len().max(index + 1), Tree::default());
            put(&mut items[*index], rest, value);
        }
        ([step, ..], _) => {
            *tree = if matches!(step, PathStep::Key(_)) {
                Tree::empty_map()
            } else {
                Vec::new().into()
            };
            put(tree, steps, value);
        }
    }
}

/// A list or map with a second entry that is like its first, or a number that is greater by one.
pub(super) fn repeated(tree: &Tree) -> Tree {
    match &tree.data {
        TreeData::List(items) => {
            Vec::from_iter(items.iter().cloned().chain(items.first().map(renamed))).into()
        }
        TreeData::Map(map) => {
            let second = map.first().map(|(key, value)| (format!("{key}-2"), renamed(value)));
            map_of(map.clone().into_iter().chain(second))
        }
        _ => tree.as_i64().map_or(tree.clone(), |count| count.saturating_add(1).into()),
    }
}

/// An entry under another name, since two of one name are seldom allowed.
fn renamed(entry: &Tree) -> Tree {
    // An address, or a word such as `ReadWriteOnce`, takes no suffix.
    let is_name = |text: &str| text.starts_with(char::is_lowercase) && !text.contains('/');
    let other = |name: &Tree| match name.as_str().filter(|it| is_word(name) && is_name(it)) {
        Some(name) => format!("{name}-2").into(),
        None => name.clone(),
    };
    let mut entry = other(entry);
    if let Some(name) = entry.get_mut("name") {
        *name = other(name);
    }
    entry
}
