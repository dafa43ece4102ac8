//! Argo CD's Applications and ApplicationSets, read as its controllers read them.
//!
//! `entries` finds those that somebody applies by hand. Each expands to releases, manifests and
//! further Applications, which form a `graph`. Last, `clusters` says where each of them lands.

mod application;
mod clusters;
mod duplicates;
mod entries;
mod graph;
mod helm;
mod listing;
mod manifests;
mod rendered;
mod set;
mod value_files;
mod values;
mod variables;
mod written;

use std::path::PathBuf;
use std::sync::Arc;

use chartwright_yaml::internal::TreeInternals;
use chartwright_yaml::{Tree, TreeData};

use self::graph::Graph;
use self::listing::Listings;
use self::written::Provenance;
use super::trees::at;
use super::{Object, Reader};
use crate::{Found, Gap, Problem};

const GROUP: &str = "argoproj.io";
/// With it, an Application takes its objects along when it is deleted.
const FINALIZER: &str = "resources-finalizer.argocd.argoproj.io";
/// Charts and generators can give new Applications without end.
const MOST_APPLICATIONS: usize = 20_000;

struct Argo<'r> {
    reader: &'r Reader<'r>,
    listings: Listings,
}

/// An Application or an ApplicationSet.
#[derive(Clone)]
struct Declared {
    object: Object,
    provenance: Arc<Provenance>,
    /// The files that it depends on, beside those that its fields are written in.
    read: Arc<[PathBuf]>,
}

/// What one of them stands for.
#[derive(Default)]
struct Expansion {
    found: Found,
    children: Vec<Declared>,
    /// The folders of this repository that it applies or renders.
    folders: Vec<PathBuf>,
}

/// Why something was not read.
enum Stop {
    Problem(Problem),
    Gap(Gap),
}

/// What the Applications in the reader's folder lead to.
pub(super) fn find(reader: &Reader<'_>) -> Found {
    let mentions =
        |word| reader.declaring.iter().any(|it| String::from_utf8_lossy(&it.text).contains(word));
    if !mentions(GROUP) && !mentions("repoURL") {
        return Found::default();
    }
    let argo = Argo { reader, listings: Listings::default() };
    let (mut found, mut graph) = (Found::default(), Graph::default());
    let candidates = argo.candidates();
    graph.expand(argo.entries(&candidates, &mut found), &argo);
    graph.expand(argo.root_charts(&candidates, &graph), &argo);
    found.extend(clusters::assign(&graph, reader.settings));
    found
}

impl Declared {
    /// The Applications and ApplicationSets among `objects`.
    fn among<'o>(
        objects: impl IntoIterator<Item = &'o Object>,
        read: &Arc<[PathBuf]>,
    ) -> Vec<Declared> {
        let declared = objects.into_iter().filter(|it| is_declaration(it.group(), it.kind()));
        let declare = |object: &Object| Declared {
            object: object.clone(),
            provenance: Arc::default(),
            read: read.clone(),
        };
        declared.map(declare).collect()
    }

    fn is_set(&self) -> bool {
        self.object.kind() == "ApplicationSet"
    }

    /// Every file that a change to it can come from.
    fn files(&self) -> Vec<PathBuf> {
        let mut files = self.read.to_vec();
        let trees = self.provenance.values.values().chain([&self.object.tree]);
        let supplied = self.provenance.supplied.values().flatten().copied();
        let mut origins = Vec::from_iter(trees.flat_map(origins_in).chain(supplied));
        origins.sort_unstable();
        origins.dedup_by_key(|origin| origin.source);
        files.extend(origins.iter().filter_map(|&it| Some(self.object.files.of(it)?.path.clone())));
        files.sort();
        files.dedup();
        files
    }
}

fn origins_in(tree: &Tree) -> impl Iterator<Item = chartwright_yaml::Origin> {
    let mut pending = vec![tree];
    std::iter::from_fn(move || {
        let node = pending.pop()?;
        pending.extend(node.as_list().into_iter().flatten().chain(node.entries().map(|it| it.1)));
        Some(node.origin)
    })
}

fn is_declaration(group: &str, kind: &str) -> bool {
    group == GROUP && matches!(kind, "Application" | "ApplicationSet")
}

impl Expansion {
    fn extend(&mut self, other: Expansion) {
        self.found.extend(other.found);
        self.children.extend(other.children);
        self.folders.extend(other.folders);
    }

    /// The result, or nothing once the reason is noted.
    fn attempt<T>(&mut self, result: Result<T, impl Into<Stop>>) -> Option<T> {
        match result.map_err(Into::into) {
            Ok(value) => return Some(value),
            Err(Stop::Problem(problem)) => self.found.problems.push(problem),
            Err(Stop::Gap(gap)) => self.found.gaps.push(gap),
        }
        None
    }
}

impl From<Problem> for Stop {
    fn from(problem: Problem) -> Self {
        Self::Problem(problem)
    }
}

impl From<Gap> for Stop {
    fn from(gap: Gap) -> Self {
        Self::Gap(gap)
    }
}

/// A JSON merge patch: maps merge, a null removes its key, and anything else replaces.
fn merge_patch(target: &mut Tree, patch: Tree) {
    let TreeData::Map(entries) = patch.data else { return *target = patch };
    if !target.is_map() {
        *target = at(patch.origin, Tree::empty_map());
    }
    let Some(map) = target.as_map_mut() else { return };
    for (key, value) in *entries {
        match value.is_null() {
            true => drop(map.shift_remove(&key)),
            false => merge_patch(map.entry(key).or_default(), value),
        }
    }
}
