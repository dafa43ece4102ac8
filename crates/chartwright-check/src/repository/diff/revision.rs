//! The repository at one revision: the base, or the work tree.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use chartwright::internal::real_path;
use chartwright_project::gitops::Object;
use chartwright_project::{Inputs, Place, Project, ReleaseSpec, Unknown};

use super::release::{Loaded, Prepared};
use crate::parallel::Charts;
use crate::report::CheckedRelease;
use crate::repository::{Repository, failed};

pub(super) struct Revision<'a> {
    pub repository: &'a Repository,
    pub project: &'a Project,
    pub inputs: &'a dyn Inputs,
    /// Its releases as reports name them.
    pub described: Vec<CheckedRelease>,
    /// The cluster and the place of each HelmRelease that Flux prunes.
    pruned: HashSet<(Option<Arc<str>>, Place)>,
    /// The real path of its top folder.
    root: &'a Path,
}

impl<'a> Revision<'a> {
    pub fn new(
        repository: &'a Repository,
        project: &'a Project,
        root: &'a Path,
        inputs: &'a dyn Inputs,
    ) -> Self {
        let (described, pruned) = (repository.describe(project), pruned_declarations(project));
        Revision { repository, project, inputs, described, pruned, root }
    }

    pub fn releases(&self) -> &'a [ReleaseSpec] {
        &self.project.found.releases
    }

    /// Whether the release is in the environment that was asked for, if one was.
    pub fn is_in(&self, spec: &ReleaseSpec, environment: Option<&str>) -> bool {
        let own = self.repository.settings.environment_of(spec);
        environment.is_none_or(|name| own.is_some_and(|it| *it.name == *name))
    }

    /// A spelling of the path that is the same at both revisions.
    pub fn relative(&self, path: &Path) -> PathBuf {
        if path.as_os_str().is_empty() {
            return PathBuf::new();
        }
        let real = real_path(path);
        real.strip_prefix(self.root).map(|it| Path::new(".").join(it)).unwrap_or(real)
    }

    /// How many of its declarations may hold releases that were not found.
    pub fn unread_parts(&self) -> usize {
        let found = &self.project.found;
        found.problems.len()
            + found.gaps.iter().filter(|it| it.unknown == Unknown::Releases).count()
    }

    pub fn charts(&self, indexes: impl Iterator<Item = usize>) -> Charts<'a> {
        let specs = Vec::from_iter(indexes.map(|at| &self.releases()[at]));
        self.inputs.prefetch(&Vec::from_iter(specs.iter().map(|it| &*it.chart)));
        Charts::of(specs.into_iter())
    }

    pub fn prepare(&self, at: usize, charts: &Charts<'_>) -> Prepared<'a> {
        let spec = &self.releases()[at];
        let chart = charts.take(&spec.chart, self.inputs);
        let loaded = match chart.and_then(|it| self.repository.prepare(spec, &it, self.inputs)) {
            Ok((checker, release)) => Ok(Loaded { checker, release }),
            Err(failure) => Err(Box::new(failed(spec, &failure, self.inputs))),
        };
        let is_pruned = (spec.declared_at.clone())
            .is_some_and(|place| self.pruned.contains(&(spec.cluster.clone(), place)));
        Prepared { spec, is_pruned, loaded }
    }
}

fn pruned_declarations(project: &Project) -> HashSet<(Option<Arc<str>>, Place)> {
    let mut places = HashSet::new();
    for set in project.found.manifests.iter().filter(|it| it.apply.prune) {
        let is_kept = |object: &&Object| {
            let marks = ["metadata.annotations", "metadata.labels"].map(|it| object.get(it));
            marks
                .iter()
                .any(|it| it.key("kustomize.toolkit.fluxcd.io/prune").text() == Some("disabled"))
        };
        let releases = set.objects.iter().filter(|it| it.kind() == "HelmRelease" && !is_kept(it));
        places.extend(releases.filter_map(|it| Some((set.cluster.clone(), it.place()?))));
    }
    places
}
