//! Which release of the base is which of today.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::Hash;
use std::path::{Path, PathBuf};

use chartwright_project::ReleaseSpec;

use super::revision::Revision;

/// Indexes into the old and the new releases.
#[derive(Clone, Copy)]
pub(super) enum Pair {
    Both(usize, usize),
    Added(usize),
    Removed(usize),
}

impl Pair {
    pub fn old(self) -> Option<usize> {
        if let Pair::Both(at, _) | Pair::Removed(at) = self { Some(at) } else { None }
    }

    pub fn current(self) -> Option<usize> {
        if let Pair::Both(_, at) | Pair::Added(at) = self { Some(at) } else { None }
    }
}

/// In the order of the new releases. The removed ones come last.
pub(super) fn of_releases(old: &Revision<'_>, new: &Revision<'_>) -> Vec<Pair> {
    let mut matches = Matches::new(old.releases().len(), new.releases().len());
    matches.add(identities(old), identities(new));
    matches.add(in_moved_clusters(old, new), in_moved_clusters(new, old));
    matches.add(by_application(old), by_application(new));
    matches.add(by_chart_name(old), by_chart_name(new));
    matches.into_pairs()
}

/// For each new item, the old one that it is.
struct Matches {
    of_new: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl Matches {
    fn new(old: usize, new: usize) -> Matches {
        Matches { of_new: vec![None; new], is_taken: vec![false; old] }
    }

    /// Gives each new item that has no match yet the first free old one with its key.
    fn add<K: Eq + Hash>(&mut self, old: Vec<Option<K>>, new: Vec<Option<K>>) {
        let mut free = HashMap::<_, VecDeque<_>>::new();
        for (at, key) in old.into_iter().enumerate().filter(|(at, _)| !self.is_taken[*at]) {
            key.into_iter().for_each(|key| free.entry(key).or_default().push_back(at));
        }
        for (key, found) in new.iter().zip(&mut self.of_new).filter(|(_, found)| found.is_none()) {
            *found = key.as_ref().and_then(|key| free.get_mut(key)?.pop_front());
            found.iter().for_each(|&at| self.is_taken[at] = true);
        }
    }

    fn into_pairs(self) -> Vec<Pair> {
        let pair = |(new, old): (usize, Option<usize>)| {
            old.map_or(Pair::Added(new), |old| Pair::Both(old, new))
        };
        let removed = (0..self.is_taken.len()).filter(|&at| !self.is_taken[at]).map(Pair::Removed);
        self.of_new.into_iter().enumerate().map(pair).chain(removed).collect()
    }
}

/// A declared release stays the same one when its chart or its values move. One that a chart's
/// folder implies goes by that folder.
fn identities(revision: &Revision<'_>) -> Vec<Option<(String, Option<PathBuf>)>> {
    let identity = |it: &ReleaseSpec| {
        let folder = it.declared_at.is_none().then(|| revision.relative(&it.chart.path));
        Some((name(it), folder))
    };
    revision.releases().iter().map(identity).collect()
}

/// Argo CD knows no releases: one that is renamed or moved in its Application is one more sync.
fn by_application(revision: &Revision<'_>) -> Vec<Option<(String, String)>> {
    let key = |it: &ReleaseSpec| Some((it.application.clone()?, place(it)?.to_owned()));
    revision.releases().iter().map(key).collect()
}

/// A cluster's folder that has been renamed holds the same releases.
fn in_moved_clusters(own: &Revision<'_>, other: &Revision<'_>) -> Vec<Option<String>> {
    let places = HashSet::<_>::from_iter(other.releases().iter().map(place));
    let is_moved = |it: &ReleaseSpec| it.declared_at.is_some() && !places.contains(&place(it));
    own.releases().iter().map(|it| is_moved(it).then(|| it.to_string())).collect()
}

/// So does a chart's folder.
fn by_chart_name(revision: &Revision<'_>) -> Vec<Option<(String, String)>> {
    let charts = revision.project.charts.iter();
    let names = HashMap::<_, _>::from_iter(charts.map(|it| (&it.source.path, &it.name)));
    let key = |it: &ReleaseSpec| {
        let chart = names.get(&it.chart.path).filter(|_| it.declared_at.is_none())?;
        Some((name(it), (*chart).clone()?))
    };
    revision.releases().iter().map(key).collect()
}

/// With its cluster, or with its file of test values.
fn name(release: &ReleaseSpec) -> String {
    let tests = release.values_files().filter(|_| !release.is_installed()).last();
    let tests = tests.and_then(Path::file_name).unwrap_or_default().display();
    format!("{release} in {} with {tests}", place(release).unwrap_or_default())
}

fn place(release: &ReleaseSpec) -> Option<&str> {
    release.cluster.as_deref().or(release.environment.as_deref())
}
