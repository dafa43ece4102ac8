//! The charts of a repository, and the releases that their folders imply.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use chartwright::Metadata;
use chartwright::internal::Overlay;

use crate::paths::openable;
use crate::settings::Patterns;
use crate::{ChartSource, Found, Problem, ReleaseSpec, Settings, ValuesLayer};

/// What Helm calls a release that is only rendered. So the findings are those of `check CHART`.
const RELEASE_NAME: &str = "release-name";

/// A chart's folder that is not inside another chart's `charts/`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LocalChart {
    /// Its folder.
    pub source: Arc<ChartSource>,
    /// The name in `Chart.yaml`, if that can be read.
    pub name: Option<String>,
    /// Whether it is a library chart, which has no release.
    pub is_library: bool,
    /// Its `ci/*-values.yaml`.
    pub test_values: Vec<PathBuf>,
}

/// The charts that have their `Chart.yaml` among `files`.
pub(crate) fn charts(files: &[PathBuf], settings: &Settings, overlay: &Overlay) -> Vec<LocalChart> {
    let mut test_values = HashMap::<_, Vec<_>>::new();
    for file in files {
        if let Some(folder) = chart_tested_by(file) {
            test_values.entry(folder).or_default().push(file.clone());
        }
    }
    let chart = |file: &PathBuf| {
        let folder = file.parent().filter(|_| file.ends_with("Chart.yaml"))?;
        // If it cannot be read, its release will say why.
        let text = settings.read_file(file, overlay).ok();
        let metadata = text.and_then(|text| Metadata::from_yaml(text).ok());
        Some(LocalChart {
            source: ChartSource::folder(openable(folder)).into(),
            is_library: metadata.as_ref().is_some_and(Metadata::is_library),
            name: metadata.map(|it| it.name),
            test_values: test_values.remove(folder).unwrap_or_default(),
        })
    };
    files.iter().filter_map(chart).collect()
}

fn chart_tested_by(file: &Path) -> Option<&Path> {
    let is_values = file.file_name()?.as_encoded_bytes().ends_with(b"-values.yaml");
    file.parent().filter(|folder| is_values && folder.ends_with("ci"))?.parent()
}

impl LocalChart {
    pub(crate) fn is_matched_by(&self, patterns: &Patterns) -> bool {
        patterns.matches(&self.source.path.join("Chart.yaml"))
    }

    /// Adds a release with the chart's defaults, and one with each file of test values.
    pub(crate) fn add_releases(&self, settings: &Settings, found: &mut Found) {
        let chart = self.source.clone();
        let plain = ReleaseSpec { name: RELEASE_NAME.into(), chart, ..ReleaseSpec::default() };
        found.releases.push(plain.clone());
        for path in &self.test_values {
            match settings.bounds.check(path) {
                Ok(()) => {
                    let values = vec![ValuesLayer::File(path.clone()).into()];
                    found.releases.push(ReleaseSpec { values, ..plain.clone() });
                }
                Err(reason) => found.problems.push(Problem::general(reason)),
            }
        }
    }
}
