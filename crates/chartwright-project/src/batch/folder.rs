//! The releases that are found from a folder, as a fleet.

use std::collections::{HashMap, HashSet};

use super::{Defaults, Destination, Entry, Fleet, FleetError};
use crate::{Installer, Project, ReleaseSpec, Settings};

impl Fleet {
    /// The releases that a project declares or, if it declares none, those of its charts.
    ///
    /// With several clusters or environments, each gets a folder of its own in the output folder.
    pub fn of_project(
        project: &Project,
        settings: &Settings,
        defaults: &Defaults,
    ) -> Result<Self, FleetError> {
        let found = &project.found;
        let has_declared =
            found.releases.iter().any(|it| it.declared_at.is_some()) || !found.manifests.is_empty();
        let specs = found.releases.iter().filter(|it| it.declared_at.is_some() || !has_declared);
        let group = |spec: &ReleaseSpec| {
            spec.cluster.clone().or(spec.environment.clone()).unwrap_or_default()
        };
        let has_groups = HashSet::<_>::from_iter(specs.clone().map(group)).len() > 1;
        let (mut entries, mut outputs) = (Vec::new(), HashMap::new());
        for declared in specs {
            let mut spec = declared.clone();
            let target = settings.environment_of(&spec).map_or(&settings.target, |it| &it.target);
            spec.namespace = spec.namespace.or(defaults.namespace.clone());
            spec.kube_version = spec.kube_version.or(target.kube_versions.last().cloned());
            // An Application's own list replaces the cluster's.
            if spec.installer != Installer::ArgoCd || spec.api_versions.is_empty() {
                spec.api_versions =
                    spec.api_versions.iter().chain(&target.api_versions).cloned().collect();
            }
            let folder = if has_groups { group(&spec) } else { "".into() };
            let destination =
                Destination::by_default(defaults, folder.trim_start_matches(['.', '/']), &spec)
                    .map_err(FleetError)?;
            if let Some(path) = destination.path()
                && let Some(other) = outputs.insert(path.to_owned(), declared)
            {
                return Err(FleetError(format!(
                    "the releases {other} and {spec} both write to {}",
                    path.display()
                )));
            }
            let line = spec.declared_at.as_ref().map_or(0, |place| place.line);
            entries.push(Entry { spec, line, destination });
        }
        let path = settings.root.join(Settings::FILE);
        Ok(Self { path, entries, other_shards: Vec::new() })
    }
}
