//! Sorts the changes of many releases by the releases that share them, so that each is shown once.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use chartwright_kube::phrases::counted;
use serde_json::json;

use super::Diff;
use crate::diff::change::{Action, Change, ChangedDefault, FieldChange};
use crate::report::Report;

/// A heading names no more kinds than this.
const MOST_KINDS: usize = 3;

/// The changes that exactly these releases have.
pub(super) struct Section {
    /// Indexes into what was folded.
    pub releases: Vec<usize>,
    /// An object of it may stand for many, as `Service/*` does.
    pub diff: Diff,
    /// How many objects have a version label or a checksum among these changes.
    pub with_folded_fields: usize,
}

/// An object, by its release and its position among the changes of that.
type Position = (usize, usize);

/// One object's share of a change that others may have too.
#[derive(Clone, Copy)]
struct Occurrence<'d> {
    position: Position,
    change: &'d Change,
    /// The index of the field. There is none for an object that comes or goes whole.
    field: Option<usize>,
}

/// The same change, wherever it is made.
type Group<'d> = Vec<Occurrence<'d>>;

/// The sections of the most releases come first.
pub(super) fn fold(diffs: &[&Diff]) -> Vec<Section> {
    let mut sections = BTreeMap::<Vec<usize>, (Vec<Group<'_>>, Vec<ChangedDefault>)>::new();
    let occurrences =
        diffs.iter().enumerate().flat_map(|(release, diff)| occurrences(release, diff));
    for group in grouped(occurrences, Occurrence::signature) {
        let releases = BTreeSet::from_iter(group.iter().map(|it| it.position.0));
        let (groups, _) = sections.entry(Vec::from_iter(releases.iter().copied())).or_default();
        match releases.len() {
            // What one release has alone is shown object by object, as in its own diff.
            1 => groups.extend(group.into_iter().map(|it| vec![it])),
            _ => groups.push(group),
        }
    }
    let defaults = diffs
        .iter()
        .enumerate()
        .flat_map(|(at, diff)| diff.defaults.iter().map(move |it| (at, it)));
    for group in grouped(defaults, |(_, it)| json!([it.key, it.old, it.new]).to_string()) {
        let (_, defaults) = sections.entry(group.iter().map(|it| it.0).collect()).or_default();
        defaults.push(group[0].1.clone());
    }
    let sections = sections
        .into_iter()
        .map(|(releases, (groups, defaults))| section(releases, groups, defaults));
    let mut sections = Vec::from_iter(sections);
    sections.sort_by_key(|it| std::cmp::Reverse(it.releases.len()));
    sections
}

fn occurrences(release: usize, diff: &Diff) -> impl Iterator<Item = Occurrence<'_>> {
    diff.changes.iter().enumerate().flat_map(move |(at, change)| {
        let is_whole =
            !matches!(change.action, Action::Update | Action::Replace) || change.fields.is_empty();
        let fields =
            if is_whole { vec![None] } else { (0..change.fields.len()).map(Some).collect() };
        fields.into_iter().map(move |field| Occurrence { position: (release, at), change, field })
    })
}

/// The items that have the same key, in the order of the first of each. No group is empty.
fn grouped<T, K: Eq + std::hash::Hash>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let (mut groups, mut known) = (Vec::<Vec<T>>::new(), HashMap::new());
    for item in items {
        let at = *known.entry(key(&item)).or_insert(groups.len());
        match groups.get_mut(at) {
            Some(group) => group.push(item),
            None => groups.push(vec![item]),
        }
    }
    groups
}

fn section(
    releases: Vec<usize>,
    mut groups: Vec<Group<'_>>,
    defaults: Vec<ChangedDefault>,
) -> Section {
    groups.sort_by_key(|group| (group[0].position, group[0].field));
    let all = || groups.iter().flatten();
    let folded = all().filter(|it| it.fields().iter().any(|it| it.folded.is_some()));
    let with_folded_fields = BTreeSet::from_iter(folded.map(|it| it.position)).len();

    // Changes to the very same objects stand under one heading.
    let objects = |group: &&Group<'_>| BTreeSet::from_iter(group.iter().map(|it| it.position));
    let mut changes =
        Vec::from_iter(grouped(groups.iter(), objects).into_iter().map(|alike| Change {
            fields: alike.iter().flat_map(|group| common_fields(group)).collect(),
            ..common_heading(alike[0])
        }));
    let restarting = all().filter(|it| it.restarts()).copied();
    let is_alone = releases.len() == 1;
    for group in grouped(restarting, |it| (it.change.restart, is_alone.then_some(it.position))) {
        let (action, restart) = (Action::Update, group[0].change.restart);
        changes.push(Change { action, restart, cause: None, ..common_heading(&group) });
    }
    let diff = Diff { changes, defaults, ..Diff::of_report(Report::default()) };
    Section { releases, diff, with_folded_fields }
}

impl<'d> Occurrence<'d> {
    fn fields(&self) -> &'d [FieldChange] {
        self.field.map_or(&self.change.fields[..], |at| &self.change.fields[at..=at])
    }

    /// Whether it is a reason for the restart of its object's pods.
    fn restarts(&self) -> bool {
        let is_of_pods = FieldChange::is_in_pod_template;
        self.change.restart.is_some()
            && (self.fields().iter().any(is_of_pods) || !self.change.fields.iter().any(is_of_pods))
    }

    /// All that must be equal. Objects, the names of containers, and causes may differ.
    fn signature(&self) -> String {
        let field = |it: &FieldChange| {
            let lines = it.lines.iter().map(|it| (it.old.is_some(), it.new.is_some(), &it.text));
            let flags = [it.old_is_default, it.new_is_default, it.is_regenerated];
            let path = it.folded.clone().unwrap_or_else(|| any_container(&it.path));
            json!([path, it.old, it.new, flags, Vec::from_iter(lines)])
        };
        let object = match self.field {
            Some(_) => "",
            // With no content to compare, only the name tells what it is.
            None if self.change.fields.is_empty() => &self.change.object,
            None => kind(self.change),
        };
        let fields = Vec::from_iter(self.fields().iter().map(field));
        json!([object, self.change.action, self.change.is_hook, fields]).to_string()
    }
}

/// A change with no fields, whose object stands for all of the group's.
fn common_heading(group: &[Occurrence<'_>]) -> Change {
    let (first, changes) = (group[0].change, || group.iter().map(|it| it.change));
    let is_one =
        changes().all(|it| (&it.object, &it.namespace) == (&first.object, &first.namespace));
    let kinds = BTreeSet::from_iter(changes().map(kind));
    let object = match kinds.len() {
        _ if is_one => first.object.clone(),
        ..=MOST_KINDS => Vec::from_iter(kinds.iter().map(|kind| format!("{kind}/*"))).join(", "),
        kinds => {
            let objects = BTreeSet::from_iter(group.iter().map(|it| it.position)).len();
            format!("{} of {kinds} kinds", counted(objects, "object"))
        }
    };
    Change {
        action: first.action,
        object,
        namespace: first.namespace.clone().filter(|_| is_one),
        is_hook: first.is_hook,
        restart: None,
        cause: first.cause.clone().filter(|_| changes().all(|it| it.cause == first.cause)),
        fields: Vec::new(),
    }
}

/// The fields of the first, without what differs in the others.
fn common_fields(group: &[Occurrence<'_>]) -> Vec<FieldChange> {
    let mut fields = group[0].fields().to_vec();
    for other in group {
        for (kept, other) in fields.iter_mut().zip(other.fields()) {
            if kept.path != other.path {
                kept.path = any_container(&kept.path);
            }
            kept.cause.take_if(|it| Some(&*it) != other.cause.as_ref());
            for (kept, other) in kept.lines.iter_mut().zip(&other.lines) {
                kept.cause.take_if(|it| Some(&*it) != other.cause.as_ref());
            }
        }
    }
    fields
}

fn kind(change: &Change) -> &str {
    change.object.split('/').next().unwrap_or_default()
}

/// Containers are mostly named after their chart: `containers[*].image`.
fn any_container(path: &str) -> String {
    let parts = path.split_once("containers[").and_then(|(before, rest)| {
        Some(format!("{before}containers[*]{}", rest.split_once(']')?.1))
    });
    parts.unwrap_or_else(|| path.to_owned())
}
