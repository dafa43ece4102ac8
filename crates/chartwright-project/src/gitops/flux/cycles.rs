//! Kustomizations that apply each other, and objects that wait for each other.

use std::collections::{HashMap, HashSet};

use super::index::{Declared, Index};
use super::sources::path_in_source;
use crate::Problem;

/// `ancestors` starts with the Kustomization that applies `again`, which has been met before.
///
/// A Kustomization may apply itself, as `flux-system` does, and two may share a folder.
pub(super) fn applied_by_descendant(again: &Declared, ancestors: &[&Declared]) -> Option<Problem> {
    let start = ancestors.iter().position(|it| it.key() == again.key())?;
    let folder = |it: &Declared| path_in_source(it.get("spec.path")).ok();
    let cycle = &ancestors[..=start];
    cycle.iter().find(|it| folder(it) != folder(again))?;
    let names = chain(cycle.iter().rev().copied().chain([again]));
    let message = format!("these Kustomizations apply each other in a cycle: {names}");
    Some(cycle[0].get("spec.path").problem(message))
}

/// One error for each cycle of `dependsOn` among the objects of a kind.
pub(super) fn of_dependencies(index: &Index, kind: &str) -> Vec<Problem> {
    let (mut problems, mut seen) = (Vec::new(), HashSet::new());
    for first in index.of_kind(kind) {
        if !seen.insert(first.key()) {
            continue;
        }
        let mut path = vec![(first, first.get("spec.dependsOn").items())];
        let mut depths = HashMap::from([(first.key(), 0)]);
        while let Some((object, references)) = path.last_mut() {
            let Some(reference) = references.next() else {
                depths.remove(&object.key());
                path.pop();
                continue;
            };
            let key = object.key_at(reference, kind);
            let Some(next) = index.get(&key) else { continue };
            if let Some(&start) = depths.get(&key) {
                let names = chain(path[start..].iter().map(|it| it.0).chain([next]));
                let message = format!(
                    "these {kind}s wait for each other in a cycle, so none is applied: {names}"
                );
                problems.push(reference.problem(message));
            } else if seen.insert(key.clone()) {
                depths.insert(key, path.len());
                path.push((next, next.get("spec.dependsOn").items()));
            }
        }
    }
    problems
}

fn chain<'d>(objects: impl Iterator<Item = &'d Declared>) -> String {
    Vec::from_iter(objects.map(|it| it.name())).join(" → ")
}
