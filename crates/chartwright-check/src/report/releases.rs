//! The releases in the report of a repository.

use std::collections::HashMap;

use chartwright_project::{ReleaseSpec, ValuesLayer};
use chartwright_yaml::secrets::mask_url;
use serde::Serialize;

/// A release of a repository.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CheckedRelease {
    /// What findings call it. No other release of the repository has the same.
    pub id: String,
    /// Its name.
    pub name: String,
    /// Its namespace.
    pub namespace: String,
    /// Its chart's folder, or the reference to a remote chart.
    pub chart: String,
    /// Its values files, in their order.
    pub values: Vec<String>,
    /// Its environment, or the cluster that it is declared for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub environment: Option<String>,
}

impl CheckedRelease {
    /// One for each of a repository's releases. `namespace` is for those that name none.
    pub(crate) fn all(specs: &[ReleaseSpec], namespace: &str) -> Vec<CheckedRelease> {
        let mut releases = Vec::from_iter(specs.iter().map(|it| Self::of(it, namespace)));
        type Detail = fn(&ReleaseSpec) -> Option<String>;
        let details: [Detail; 2] = [
            |spec| {
                spec.cluster
                    .as_ref()
                    .filter(|_| spec.environment.is_none())
                    .map(|it| format!("in {it}"))
            },
            |spec| Some(format!("({})", spec.declared_at.as_ref()?)),
        ];
        for detail in details {
            let counts = count_ids(&releases);
            for (release, spec) in releases.iter_mut().zip(specs) {
                if let Some(detail) = detail(spec).filter(|_| counts[&release.id] > 1) {
                    release.id = format!("{} {detail}", release.id);
                }
            }
        }
        let mut seen = HashMap::<String, usize>::new();
        for release in &mut releases {
            let number = *seen.entry(release.id.clone()).and_modify(|it| *it += 1).or_insert(1);
            if number > 1 {
                release.id = format!("{} #{number}", release.id);
            }
        }
        releases
    }

    /// The same without a temporary folder in its paths.
    pub(crate) fn without_folder(&self, folder: &str) -> CheckedRelease {
        let mut release = self.clone();
        for text in release.values.iter_mut().chain([&mut release.id, &mut release.chart]) {
            *text = text.replace(folder, "");
        }
        release
    }

    fn of(spec: &ReleaseSpec, namespace: &str) -> CheckedRelease {
        let (source, reference) = (&spec.chart, &spec.chart.reference);
        let is_local =
            source.repository.is_none() && !reference.contains("://") && source.path.exists();
        let chart = if is_local { source.path.display().to_string() } else { mask_url(reference) };
        let values = spec.values.iter().filter_map(|layer| match &**layer {
            ValuesLayer::File(path) => Some(path.display().to_string()),
            ValuesLayer::Url(url) => Some(mask_url(url)),
            _ => None,
        });
        let test_values =
            spec.values_files().filter_map(|it| it.strip_prefix(&source.path).ok().or(Some(it)));
        let id = match (&spec.declared_at, &spec.environment, test_values.last()) {
            (Some(_), Some(environment), _) => format!("{spec} in {environment}"),
            (Some(_), None, _) => spec.to_string(),
            (None, Some(environment), _) => format!("{chart} in {environment}"),
            (None, None, Some(file)) => format!("{chart} with {}", file.display()),
            (None, None, None) => chart.clone(),
        };
        CheckedRelease {
            id,
            name: spec.name.clone(),
            namespace: spec.namespace.as_deref().unwrap_or(namespace).to_owned(),
            chart,
            values: values.collect(),
            environment: spec.environment.as_deref().or(spec.cluster.as_deref()).map(str::to_owned),
        }
    }
}

fn count_ids(releases: &[CheckedRelease]) -> HashMap<String, usize> {
    let mut counts = HashMap::new();
    releases.iter().for_each(|it| *counts.entry(it.id.clone()).or_default() += 1);
    counts
}
