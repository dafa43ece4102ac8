//! The values that the templates of the two sides see differently.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use chartwright::internal::{TreeData, TreeInternals};
use chartwright::{MergedValues, Origin, SourceKind, Tree};
use chartwright_yaml::{KeyPath, PathStep, guarded_at, value_at};

use super::change::{Cause, CauseKind};
use super::sides::Side;
use crate::diagnostic::Location;

/// The positions of the sides in a pair.
pub(super) const OLD: usize = 0;
pub(super) const NEW: usize = 1;

pub(super) struct ChangedValues {
    merged: [MergedValues; 2],
    /// The scalars and empty collections that differ, or that only one side has.
    paths: BTreeSet<KeyPath>,
    by_origin: [HashMap<Origin, KeyPath>; 2],
}

impl ChangedValues {
    /// There are none if the old values are not known.
    pub fn between(old: &Side, new: &Side) -> Option<ChangedValues> {
        let merged = |side: &Side| side.settings.as_ref()?.merged_values().ok();
        let merged = [merged(old)?, merged(new)?];
        let mut paths = Vec::new();
        walk(&KeyPath::default(), merged.each_ref().map(|it| Some(&it.values)), &mut paths);
        paths.retain(|path| !is_empty_default(&merged, path));
        // A global stands in every subchart too, and its shortest path is the one to name.
        paths.sort_by_key(|path| std::cmp::Reverse(path.len()));
        let by_origin = merged.each_ref().map(|side| {
            let origin =
                |path: &KeyPath| Some((value_at(&side.values, path)?.origin, path.clone()));
            paths.iter().filter_map(origin).collect()
        });
        Some(ChangedValues { paths: paths.into_iter().collect(), by_origin, merged })
    }

    pub fn is_empty(&self) -> bool {
        self.paths.is_empty()
    }

    pub fn get(&self, side: usize, path: &KeyPath) -> Option<&Tree> {
        value_at(&self.merged[side].values, path)
    }

    /// The changed value whose key is at an origin of one side.
    pub fn at(&self, side: usize, origin: Origin) -> Option<&KeyPath> {
        self.by_origin[side].get(&origin)
    }

    /// The first changed value at or below a path.
    pub fn within(&self, path: &KeyPath) -> Option<&KeyPath> {
        self.paths.range(path..).next().filter(|it| it.is_within(path))
    }

    /// The changed value that may turn a condition which reads `path`. A map or a list that has
    /// entries on both sides turns none.
    pub fn turning(&self, path: &KeyPath) -> Option<&KeyPath> {
        let has_entries = |side| self.get(side, path).is_some_and(|it| !children(it).is_empty());
        self.within(path).filter(|_| !(has_entries(OLD) && has_entries(NEW)))
    }

    /// Whose value it is that has changed.
    pub fn kind(&self, path: &KeyPath) -> CauseKind {
        match [OLD, NEW].map(|side| is_given(&self.merged[side], path)) {
            [_, true] => CauseKind::Value,
            [true, false] => CauseKind::RemovedValue,
            [false, false] => CauseKind::Default,
        }
    }

    pub fn cause(&self, path: &KeyPath) -> Cause {
        let kind = self.kind(path);
        let is_in_new = kind != CauseKind::RemovedValue && self.get(NEW, path).is_some();
        let side = &self.merged[if is_in_new { NEW } else { OLD }];
        let place = value_at(&side.values, path).and_then(|Tree { origin, .. }| {
            Some(side.sources.get(origin.source)?.locate(origin.offset as usize, usize::MAX))
        });
        Cause { kind, key: Some(path.to_string()), location: place.map(Location::from_source) }
    }
}

fn is_given(merged: &MergedValues, path: &KeyPath) -> bool {
    let source = value_at(&merged.values, path).and_then(|it| merged.sources.get(it.origin.source));
    source.is_some_and(|it| it.kind() != SourceKind::Chart)
}

/// To a template, a default of `false`, `""` or `{}` is the same as none.
fn is_empty_default(merged: &[MergedValues; 2], path: &KeyPath) -> bool {
    let is_empty = |tree: &Tree| match &tree.data {
        TreeData::Bool(truth) => !truth,
        TreeData::String(text) => text.is_empty(),
        TreeData::Int(_) | TreeData::Float(_) => false,
        _ => children(tree).is_empty(),
    };
    let sides = merged.each_ref().map(|side| value_at(&side.values, path));
    sides.iter().any(Option::is_none)
        && sides.iter().flatten().all(|it| is_empty(it))
        && !merged.iter().any(|side| is_given(side, path))
}

fn walk(path: &KeyPath, pair: [Option<&Tree>; 2], changed: &mut Vec<KeyPath>) {
    let [old, new] = pair.map(|it| it.filter(|it| !it.is_null()));
    let is_same_number =
        || old.and_then(Tree::as_f64).is_some_and(|it| Some(it) == new.and_then(Tree::as_f64));
    if old == new || is_same_number() {
        return;
    }
    let mut below = BTreeMap::<_, [Option<&Tree>; 2]>::new();
    for (side, tree) in [old, new].into_iter().enumerate() {
        for (step, child) in tree.map(children).unwrap_or_default() {
            below.entry(step).or_default()[side] = Some(child);
        }
    }
    let is_scalar = |it: Option<&Tree>| it.is_some_and(|it| !it.is_map() && it.as_list().is_none());
    if below.is_empty() || is_scalar(old) || is_scalar(new) {
        changed.push(path.clone());
    }
    for (step, pair) in below {
        guarded_at(path.len(), || walk(&path.join(&[step]), pair, changed));
    }
}

fn children(tree: &Tree) -> Vec<(PathStep, &Tree)> {
    match &tree.data {
        TreeData::List(items) => (0..).map(PathStep::Index).zip(items).collect(),
        _ => tree
            .as_map()
            .into_iter()
            .flatten()
            .map(|(key, it)| (PathStep::Key(key.clone()), it))
            .collect(),
    }
}
