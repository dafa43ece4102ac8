//! Which release of the base is which of today.

use std::collections::{HashMap, HashSet, VecDeque};
use std::hash::Hash;
use std::path::{Path, PathBuf};

use chartwright::internal::real_path;
use chartwright_project::ReleaseSpec;

/// Indexes into the old and the new releases.
#[derive(Clone, Copy)]
pub(super) enum Pair {
    Both(usize, usize),
    Added(usize),
    Removed(usize),
}

/// The releases of one revision, and the real path of its work tree.
pub(super) type Side<'a> = (&'a [ReleaseSpec], &'a Path);

/// In the order of the new releases. The removed ones come last.
pub(super) fn pair((old, old_root): Side<'_>, (new, new_root): Side<'_>) -> Vec<Pair> {
    let mut matches = vec![None; new.len()];
    let keys = |all: &[ReleaseSpec], root| Vec::from_iter(all.iter().map(|it| identity(it, root)));
    match_by(&keys(old, old_root), &keys(new, new_root), &mut matches);

    // A cluster's folder that has been renamed holds the same releases.
    let keys = |own: &[ReleaseSpec], other: &[ReleaseSpec]| {
        let places = HashSet::<_>::from_iter(other.iter().map(place));
        let is_moved = |it: &ReleaseSpec| it.declared_at.is_some() && !places.contains(&place(it));
        Vec::from_iter(own.iter().map(|it| is_moved(it).then(|| it.to_string())))
    };
    match_by(&keys(old, new), &keys(new, old), &mut matches);

    let kept = HashSet::<_>::from_iter(matches.iter().flatten());
    let removed = (0..old.len()).filter(|at| !kept.contains(at)).map(Pair::Removed);
    let pairs = matches.iter().enumerate();
    let pairs = pairs.map(|(new, old)| old.map_or(Pair::Added(new), |old| Pair::Both(old, new)));
    pairs.chain(removed).collect()
}

/// Gives each new release that has no match yet the first free old one with its key.
fn match_by<K: Eq + Hash>(old: &[Option<K>], new: &[Option<K>], matches: &mut [Option<usize>]) {
    let taken = HashSet::<_>::from_iter(matches.iter().flatten().copied());
    let mut free = HashMap::<_, VecDeque<_>>::new();
    for (at, key) in old.iter().enumerate().filter(|(at, key)| key.is_some() && !taken.contains(at))
    {
        free.entry(key).or_default().push_back(at);
    }
    for (key, found) in new.iter().zip(matches).filter(|(_, found)| found.is_none()) {
        *found = free.get_mut(key).and_then(VecDeque::pop_front);
    }
}

fn place(release: &ReleaseSpec) -> Option<&str> {
    release.cluster.as_deref().or(release.environment.as_deref())
}

/// A declared release stays the same one when its chart or its values move. One that a chart's
/// folder implies has nothing but its paths.
fn identity(release: &ReleaseSpec, root: &Path) -> Option<(String, Vec<PathBuf>)> {
    let name = format!("{release} in {}", place(release).unwrap_or_default());
    if release.declared_at.is_some() {
        return Some((name, Vec::new()));
    }
    let chart = real_path(&release.chart.path);
    let tests = release.values_files().filter(|_| release.environment.is_none());
    let mut paths = Vec::from_iter(tests.filter_map(Path::file_name).map(PathBuf::from));
    paths.push(chart.strip_prefix(root).unwrap_or(&chart).to_owned());
    Some((name, paths))
}
