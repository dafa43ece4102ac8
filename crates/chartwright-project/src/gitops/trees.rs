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

/// Every number as a float, as Helm has the values that it reads from YAML or JSON.
pub(crate) fn with_floats(mut tree: Tree) -> Tree {
    each_node(&mut tree, |node| {
        if let TreeData::Int(number) = node.data {
            node.data = TreeData::Float(number as f64);
        }
    });
    tree
}
