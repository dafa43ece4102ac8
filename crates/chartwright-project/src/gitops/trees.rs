//! Changes to trees that keep their origins.

use chartwright_yaml::internal::TreeInternals;
use chartwright_yaml::{Origin, Tree, TreeData};

/// Calls `change` for a tree and all that is in it, a parent before its children.
pub(crate) fn each_node(tree: &mut Tree, mut change: impl FnMut(&mut Tree)) {
    let mut pending = vec![tree];
    while let Some(tree) = pending.pop() {
        change(tree);
        match &mut tree.data {
            TreeData::List(items) => pending.extend(items.iter_mut().rev()),
            TreeData::Map(map) => pending.extend(map.values_mut().rev()),
            _ => {}
        }
    }
}

/// Lays `upper` over `lower`: two maps merge, and otherwise the upper value wins, a null too.
pub(crate) fn merge(lower: &mut Tree, upper: Tree) {
    match (lower.as_map_mut(), upper.data) {
        (Some(map), TreeData::Map(entries)) => {
            entries.into_iter().for_each(|(key, value)| merge(map.entry(key).or_default(), value));
        }
        (_, data) => *lower = Tree { data, ..upper },
    }
}

/// `value` inside a map for each of `keys`. The maps get its origin.
pub(crate) fn nested<'k>(keys: impl DoubleEndedIterator<Item = &'k str>, value: Tree) -> Tree {
    keys.rfold(value, |inner, key| at(inner.origin, Tree::from_iter([(key, inner)])))
}

/// A value that was written at `origin`.
pub(crate) fn at(origin: Origin, value: impl Into<Tree>) -> Tree {
    Tree { origin, ..value.into() }
}

pub(crate) fn is_collection(tree: &Tree) -> bool {
    tree.is_map() || tree.as_list().is_some()
}

/// Every number as a float, as Helm has the values that it reads from YAML or JSON.
pub(crate) fn with_floats(mut tree: Tree) -> Tree {
    each_node(&mut tree, |node| {
        if let TreeData::Int(number) = node.data {
            node.data = TreeData::Float(number as f64);
        }
    });
    tree
}

/// Calls `visit` for each key and each string in a tree, with the node that has it.
pub(crate) fn each_text<'t>(tree: &'t Tree, mut visit: impl FnMut(&str, &'t Tree)) {
    let mut pending = vec![("", tree)];
    while let Some((key, tree)) = pending.pop() {
        [key].into_iter().chain(tree.as_str()).for_each(|text| visit(text, tree));
        let first = pending.len();
        pending.extend(tree.as_list().into_iter().flatten().map(|item| ("", item)));
        pending.extend(tree.entries());
        pending[first..].reverse();
    }
}

/// The first node whose key or string holds `part`.
pub(crate) fn find_text<'t>(tree: &'t Tree, part: &str) -> Option<&'t Tree> {
    let mut found = None;
    each_text(tree, |text, node| found = found.or_else(|| text.contains(part).then_some(node)));
    found
}

/// Gives a tree the origins of the one that it was made from. What is new or different gets the
/// origin `changed`, or without one that of what stood in its place.
pub(crate) fn copy_origins(tree: &mut Tree, before: &Tree, changed: Option<Origin>) {
    let mut pending = vec![(before.origin, tree, Some(before))];
    while let Some((parent, node, before)) = pending.pop() {
        let kept = before.filter(|it| {
            changed.is_none() || is_collection(it) && is_collection(node) || *it == node
        });
        let origin = kept.map_or(changed.unwrap_or(parent), |it| it.origin);
        node.origin = origin;
        match &mut node.data {
            TreeData::List(items) => {
                let old = kept.and_then(Tree::as_list).unwrap_or_default();
                pending
                    .extend(items.iter_mut().enumerate().map(|(at, it)| (origin, it, old.get(at))));
            }
            TreeData::Map(map) => {
                // A key that had a variable in it is paired with one that is gone.
                let old = kept.into_iter().flat_map(Tree::entries);
                let gone = Vec::from_iter(old.filter(|(key, _)| !map.contains_key(*key)));
                let mut gone = gone.into_iter().map(|it| it.1);
                pending.extend(map.iter_mut().map(|(key, it)| {
                    (origin, it, kept.and_then(|old| old.get(key)).or_else(|| gone.next()))
                }));
            }
            _ => {}
        }
    }
}
