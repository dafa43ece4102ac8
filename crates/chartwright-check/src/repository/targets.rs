//! A checker for each cluster that the settings describe.

use std::collections::HashMap;
use std::sync::Arc;

use chartwright::internal::Overlay;
use chartwright_kube::placement::Cluster;
use chartwright_project::{Environment, NamedFile, Place, Problem, Settings, Target};

use super::known_crds;
use crate::policy::Levels;
use crate::{Checker, PodSecurity};

#[derive(Clone)]
pub(super) struct Targets {
    general: Checker,
    environments: HashMap<Arc<str>, Checker>,
}

impl Targets {
    /// What `given` says already stays.
    pub fn new(settings: &Settings, mut given: Checker) -> Result<Targets, Problem> {
        given.policy.levels = Levels::new(&settings.levels)?;
        given.policy.deny_warnings |= settings.deny_warnings;
        let of = |it: &Environment| Ok((it.name.clone(), checker(&given, &it.target, settings)?));
        Ok(Targets {
            general: checker(&given, &settings.target, settings)?,
            environments: settings.environments.iter().map(of).collect::<Result<_, _>>()?,
        })
    }

    pub fn checker(&self, environment: Option<&Environment>) -> &Checker {
        environment.and_then(|it| self.environments.get(&it.name)).unwrap_or(&self.general)
    }
}

fn checker(given: &Checker, target: &Target, settings: &Settings) -> Result<Checker, Problem> {
    let mut checker = given.clone().api_versions(&target.api_versions);
    if let Some(file) = target.cluster.as_ref().filter(|_| given.options.cluster.is_none()) {
        checker = checker.cluster(cluster(file, settings)?);
    }
    if let Some((level, place)) = &target.pod_security {
        let level = level.parse::<PodSecurity>();
        let level = level.map_err(|error| Problem::at(place.clone(), error.to_string()))?;
        checker.options.pod_security.get_or_insert(level);
    }
    known_crds::add(checker, target, settings)
}

fn cluster(file: &NamedFile, settings: &Settings) -> Result<Cluster, Problem> {
    if let Some(preset) = Cluster::preset(&file.written) {
        return Ok(preset);
    }
    let text = settings.read_file(&file.path, &Overlay::default()).map_err(|reason| Problem {
        help: Some(format!("`cluster` takes {} or a file", Cluster::PRESETS.join(", "))),
        ..Problem::at(file.place.clone(), reason)
    })?;
    let cluster = Cluster::from_yaml(text).map(|it| it.named(&file.path.to_string_lossy()));
    cluster.map_err(|error| {
        Problem::at(Place { file: file.path.clone(), line: error.line, column: 1 }, error.message)
    })
}
