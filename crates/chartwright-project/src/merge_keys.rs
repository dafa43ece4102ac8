//! As Helm reads YAML, `<<` overrides the keys that stand before it, which nobody means.

use std::collections::HashSet;
use std::iter;

use chartwright_yaml::Node;
use chartwright_yaml::fields::{FieldError, Result};

/// Refuses a `<<`, in any map below `root`, that would replace the value of a key of that map.
pub(crate) fn refuse_overriding(root: Node<'_>) -> Result<()> {
    let mut pending = vec![root];
    while let Some(node) = pending.pop() {
        check_map(node)?;
        let children = node.items().chain(node.raw_entries().map(|entry| entry.value));
        // An alias is checked where its anchor is.
        pending.extend(children.filter(|child| !child.is_alias()));
    }
    Ok(())
}

fn check_map(map: Node<'_>) -> Result<()> {
    let mut own = HashSet::new();
    for entry in map.raw_entries() {
        if !entry.is_merge() {
            own.insert(entry.name());
            continue;
        }
        let merged = iter::once(entry.value).chain(entry.value.items()).flat_map(Node::entries);
        if let Some(name) = merged.map(|it| it.name()).find(|name| own.contains(name)) {
            let message =
                format!("`<<` would replace the value of `{name}`; put it before that key");
            return Err(FieldError::new(entry.key, message));
        }
    }
    Ok(())
}
