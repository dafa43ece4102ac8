//! Puts releases into the environments of the settings.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::LocalChart;
use crate::paths::tidy;
use crate::settings::{CHART, EnvironmentValues, NAME};
use crate::{Environment, Found, Place, Problem, ReleaseSpec, Settings, ValuesLayer};

impl Environment {
    /// The release with this environment's values, which come before its own.
    pub fn release(&self, spec: &ReleaseSpec, settings: &Settings) -> Result<ReleaseSpec, Problem> {
        let (mut values, mut absent) = (Vec::new(), Vec::new());
        for layer in &self.values {
            match layer {
                EnvironmentValues::Shared(layer) => values.push(layer.clone()),
                EnvironmentValues::PerRelease(pattern, place) => {
                    let path = path_for(pattern, spec, settings);
                    settings.bounds.check(&path).map_err(|it| Problem::at(place.clone(), it))?;
                    if path.symlink_metadata().is_ok() {
                        values.push(Arc::new(ValuesLayer::File(path)));
                    } else {
                        // Creating or removing the file changes the release.
                        absent.push(path);
                    }
                }
            }
        }
        values.extend(spec.values.iter().cloned());
        Ok(ReleaseSpec {
            values,
            namespace: spec.namespace.clone().or_else(|| self.namespace.clone()),
            cluster: Some(self.name.clone()),
            environment: Some(self.name.clone()),
            declared_in: spec.declared_in.iter().cloned().chain(absent).collect(),
            ..spec.clone()
        })
    }
}

fn path_for(pattern: &str, spec: &ReleaseSpec, settings: &Settings) -> PathBuf {
    let path = pattern.replace(NAME, &spec.name);
    tidy(&match path.strip_prefix(CHART) {
        Some(below) => spec.chart.path.join(below.trim_start_matches('/')),
        None => settings.root.join(path),
    })
}

/// Adds a release of each chart that an environment holds. Without `charts` that is every chart,
/// unless releases that are declared, in the settings or in `found`, are in it.
pub(crate) fn add_charts(charts: &[LocalChart], settings: &Settings, found: &mut Found) {
    let declared = settings.releases.iter().chain(&found.releases);
    let in_use: HashSet<_> =
        declared.filter_map(|it| Some(settings.environment_of(it)?.name.clone())).collect();
    for chart in charts.iter().filter(|it| !it.is_library) {
        let Some(name) = &chart.name else { continue };
        let plain =
            ReleaseSpec { name: name.clone(), chart: chart.source.clone(), ..Default::default() };
        let holds_it = |environment: &&Environment| match &environment.charts {
            Some((patterns, _)) => chart.is_matched_by(patterns),
            None => !in_use.contains(&environment.name),
        };
        for environment in settings.environments.iter().filter(holds_it) {
            found.add(environment.release(&plain, settings));
        }
    }
}

/// A misspelt pattern would leave an environment without releases, in silence.
pub(crate) fn unmatched_charts(settings: &Settings, charts: &[LocalChart]) -> Vec<Problem> {
    let all = settings.environments.iter().filter_map(|it| it.charts.as_ref());
    all.filter(|(it, _)| !it.is_empty() && !charts.iter().any(|chart| chart.is_matched_by(it)))
        .map(|(_, place)| Problem::at(place.clone(), "these patterns match no chart that is found"))
        .collect()
}

/// A misspelt path with a placeholder would leave every release without its values, in silence.
pub(crate) fn unmatched_values(settings: &Settings, releases: &[ReleaseSpec]) -> Vec<Problem> {
    let mut problems = Vec::new();
    for environment in &settings.environments {
        let is_in_it = |spec: &&ReleaseSpec| spec.environment.as_ref() == Some(&environment.name);
        for layer in &environment.values {
            let EnvironmentValues::PerRelease(pattern, place) = layer else { continue };
            let paths = releases.iter().filter(is_in_it).map(|it| path_for(pattern, it, settings));
            let mut paths = paths.peekable();
            if let Some(first) = paths.peek().cloned()
                && !paths.any(|path| path.exists())
            {
                problems.push(no_file(place, &environment.name, &first));
            }
        }
    }
    problems
}

fn no_file(place: &Place, environment: &str, example: &Path) -> Problem {
    let message = format!("no release in the environment `{environment}` has such a file");
    let help = format!("for one of them it would be {}", example.display());
    Problem { help: Some(help), ..Problem::at(place.clone(), message) }
}
