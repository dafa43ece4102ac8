//! Sorts the changes of many releases by the releases that share them, so that each is shown once.

use std::collections::{BTreeMap, HashMap};

use serde_json::json;

use super::Diff;
use crate::diff::change::{Action, Change, ChangedDefault, FieldChange};
use crate::report::Report;

/// The changes that exactly these releases have.
#[derive(Clone, Debug)]
pub(super) struct Section {
    /// Indexes into what was folded.
    pub releases: Vec<usize>,
    pub diff: Diff,
}

/// The smallest thing that releases can share.
#[derive(Clone)]
enum Part {
    /// An object that comes or goes with all its fields, one field of an object, or its restart.
    Object(Change),
    Default(ChangedDefault),
}

struct Shared {
    /// As the first release has it, without what differs in the others.
    part: Part,
    releases: Vec<usize>,
}

/// The sections of the most releases come first.
pub(super) fn fold<'d>(diffs: impl Iterator<Item = (usize, &'d Diff)>) -> Vec<Section> {
    let (mut all, mut known) = (Vec::<(usize, Shared)>::new(), HashMap::new());
    for (release, diff) in diffs {
        // The second of two like changes in one release goes with the second in another.
        let mut counts = HashMap::<String, usize>::new();
        for (object, part) in parts(diff) {
            let signature = part.signature();
            let count = *counts.entry(signature.clone()).and_modify(|it| *it += 1).or_default();
            let at = *known.entry((signature, count)).or_insert(all.len());
            match all.get_mut(at) {
                Some((_, shared)) => shared.add(release, &part),
                None => all.push((object, Shared { part, releases: vec![release] })),
            }
        }
    }
    let mut sections = BTreeMap::<_, (Option<usize>, Diff)>::new();
    for (object, Shared { part, releases }) in all {
        let empty = || (None, Diff::of_report(Report::default()));
        let (last, diff) = sections.entry(releases).or_insert_with(empty);
        let is_same_object = last.replace(object) == Some(object);
        match (part, diff.changes.last_mut().filter(|_| is_same_object)) {
            (Part::Default(default), _) => diff.defaults.push(default),
            (Part::Object(part), Some(change)) if change.object == part.object => {
                change.fields.extend(part.fields);
                change.restart = change.restart.or(part.restart);
            }
            (Part::Object(change), _) => diff.changes.push(change),
        }
    }
    let sections = sections.into_iter().map(|(releases, (_, diff))| Section { releases, diff });
    let mut sections = Vec::from_iter(sections);
    sections.sort_by_key(|it| std::cmp::Reverse(it.releases.len()));
    sections
}

/// Each with the number of its object.
fn parts(diff: &Diff) -> Vec<(usize, Part)> {
    let mut parts = Vec::new();
    for (number, change) in diff.changes.iter().enumerate() {
        if !matches!(change.action, Action::Update | Action::Replace) || change.fields.is_empty() {
            parts.push((number, Part::Object(change.clone())));
            continue;
        }
        let bare = Change { fields: Vec::new(), restart: None, ..change.clone() };
        let of_field = |it: &FieldChange| Change { fields: vec![it.clone()], ..bare.clone() };
        let restart = change.restart.map(|it| Change { restart: Some(it), ..bare.clone() });
        let all = change.fields.iter().map(of_field).chain(restart);
        parts.extend(all.map(|it| (number, Part::Object(it))));
    }
    parts.extend(diff.defaults.iter().map(|it| (usize::MAX, Part::Default(it.clone()))));
    parts
}

impl Part {
    /// All that must be equal. Names of objects and of list items, and causes, may differ.
    fn signature(&self) -> String {
        let field = |it: &FieldChange| {
            let lines = it.lines.iter().map(|it| (it.old.is_some(), it.new.is_some(), &it.text));
            let flags = [it.old_is_default, it.new_is_default, it.is_regenerated];
            json!([any_item(&it.path), it.old, it.new, flags, Vec::from_iter(lines)])
        };
        match self {
            Part::Default(it) => json!([it.key, it.old, it.new]),
            Part::Object(it) => {
                let fields = Vec::from_iter(it.fields.iter().map(field));
                // With no content to compare, only the name tells what it is.
                let is_bare = fields.is_empty() && it.restart.is_none();
                let object = if is_bare { &it.object } else { kind(it) };
                json!([object, it.action, it.is_hook, it.restart, fields])
            }
        }
        .to_string()
    }
}

impl Shared {
    fn add(&mut self, release: usize, other: &Part) {
        self.releases.push(release);
        let (Part::Object(kept), Part::Object(other)) = (&mut self.part, other) else { return };
        if (&kept.object, &kept.namespace) != (&other.object, &other.namespace) {
            (kept.object, kept.namespace) = (format!("{}/*", kind(kept)), None);
        }
        kept.cause.take_if(|it| Some(&*it) != other.cause.as_ref());
        for (kept, other) in kept.fields.iter_mut().zip(&other.fields) {
            if kept.path != other.path {
                kept.path = any_item(&kept.path);
            }
            kept.cause.take_if(|it| Some(&*it) != other.cause.as_ref());
            for (kept, other) in kept.lines.iter_mut().zip(&other.lines) {
                kept.cause.take_if(|it| Some(&*it) != other.cause.as_ref());
            }
        }
    }
}

fn kind(change: &Change) -> &str {
    change.object.split('/').next().unwrap_or_default()
}

/// Containers are mostly named after their chart: `containers[*].image`.
fn any_item(path: &str) -> String {
    let parts = path.split_once("containers[").and_then(|(before, rest)| {
        Some(format!("{before}containers[*]{}", rest.split_once(']')?.1))
    });
    parts.unwrap_or_else(|| path.to_owned())
}
