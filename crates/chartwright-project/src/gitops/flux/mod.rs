//! Flux: from a cluster's folder through its Kustomizations to each HelmRelease.

mod alone;
mod chart;
mod cluster;
mod copies;
mod cycles;
mod data;
mod entries;
mod envsubst;
mod folder;
mod index;
mod placeholders;
mod release;
mod sources;
mod spelling;
mod values;
mod variables;

use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use self::index::Elsewhere;
use super::{File, Object, Reader};
use crate::paths::absolute;
use crate::{Found, Gap, Place, Problem};

const HELM: &str = "helm.toolkit.fluxcd.io";
const KUSTOMIZE: &str = "kustomize.toolkit.fluxcd.io";
const SOURCE: &str = "source.toolkit.fluxcd.io";
const EXTENSIONS: &str = "source.extensions.fluxcd.io";
const OPERATOR: &str = "fluxcd.controlplane.io";
/// Of Flux's namespace, and of the source and the Kustomization that a cluster is set up with.
const BOOTSTRAP_NAME: &str = "flux-system";

/// Why a Kustomization or a HelmRelease gives nothing.
enum Unread {
    Problem(Problem),
    Gap(Gap),
}

/// The releases and manifests of the clusters in the reader's folder. If it has none, they are
/// those that any cluster takes from that folder.
pub(super) fn find(reader: &Reader<'_>) -> Found {
    let documents = reader.declaring.iter().filter_map(|file| file.documents().ok());
    let documents = documents.flat_map(|trees| trees.to_vec());
    let objects = documents.map(|tree| Object { tree, files: reader.files.clone() });
    let objects = Vec::from_iter(
        objects.filter(|it| [HELM, KUSTOMIZE, SOURCE, OPERATOR].contains(&it.group())),
    );
    let elsewhere = Elsewhere::of(&objects);
    if !reader.inputs.may_run_programs() {
        return alone::read(reader, &objects, &elsewhere);
    }
    let read = |folders: &[entries::ClusterFolder]| {
        let clusters = folders.par_iter().map(|folder| cluster::read(reader, folder, &elsewhere));
        Vec::from_par_iter(clusters).into_iter().fold(Found::default(), |mut all, found| {
            all.extend(found);
            all
        })
    };
    let search = entries::Search::new(reader, &objects);
    let (inside, outside): (Vec<_>, Vec<_>) =
        search.clusters().into_iter().partition(|it| it.folder.starts_with(&search.start));
    if !inside.is_empty() {
        return read(&inside);
    }
    let own = search.tops_below_start();
    let is_declaring = |file: &Arc<File>| {
        absolute(&file.path).starts_with(absolute(reader.start))
            && String::from_utf8_lossy(&file.text).contains("fluxcd.")
    };
    if own.is_empty() && !reader.declaring.iter().any(is_declaring) {
        return Found::default();
    }
    let found = taken_from(reader, read(&outside));
    if is_empty(&found) { read(&own) } else { found }
}

fn is_empty(found: &Found) -> bool {
    found.releases.is_empty() && found.manifests.is_empty() && found.problems.is_empty()
}

/// Keeps what the files of the reader's folder have a part in.
fn taken_from(reader: &Reader<'_>, mut found: Found) -> Found {
    let start = absolute(reader.start);
    let is_inside = |path: &PathBuf| absolute(path).starts_with(&start);
    let is_placed_inside =
        |place: &Option<Place>| place.as_ref().is_none_or(|it| is_inside(&it.file));
    found.releases.retain(|release| release.declared_in.iter().any(is_inside));
    found.manifests.retain(|set| set.files.iter().any(is_inside));
    found.gaps.retain(|gap| is_placed_inside(&gap.place));
    // A fault elsewhere may be the reason why nothing of this folder was reached.
    if !found.releases.is_empty() || !found.manifests.is_empty() {
        found.problems.retain(|problem| is_placed_inside(&problem.place));
    }
    found
}

impl Unread {
    fn add_to(self, found: &mut Found) {
        match self {
            Self::Problem(problem) => found.problems.push(problem),
            Self::Gap(gap) => found.gaps.push(gap),
        }
    }
}

impl From<Problem> for Unread {
    fn from(problem: Problem) -> Self {
        Self::Problem(problem)
    }
}

impl From<Gap> for Unread {
    fn from(gap: Gap) -> Self {
        Self::Gap(gap)
    }
}
