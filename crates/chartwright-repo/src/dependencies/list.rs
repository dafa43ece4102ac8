//! Comparing what a chart declares with what its `charts/` holds.

use std::fmt;
use std::path::{Path, PathBuf};

use chartwright::{Chart, Dependency};

use super::folder::ChartFolder;
use crate::{Result, files, versions};

/// A chart's dependencies as `helm dependency list` shows them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DependencyList {
    /// What the chart declares.
    pub declared: Vec<(Dependency, DependencyState)>,
    /// Charts in `charts/` that it does not declare.
    pub undeclared: Vec<PathBuf>,
    /// Archives and folders in `charts/` that cannot be loaded.
    pub damaged: Vec<PathBuf>,
}

/// Whether a dependency is there. It is displayed in Helm's words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DependencyState {
    /// An archive of an allowed version is there.
    Packaged,
    /// A folder of an allowed version is there.
    Unpacked,
    /// It is there, but at a version that is not allowed.
    WrongVersion,
    /// Its `version` is no constraint.
    InvalidVersion,
    /// Several archives of it are there.
    TooManyMatches,
    /// It is not there.
    Missing,
}

struct Present {
    path: PathBuf,
    name: String,
    version: String,
    is_archive: bool,
}

impl Present {
    fn new(path: PathBuf, chart: &Chart) -> Self {
        Self {
            name: chart.metadata().name.clone(),
            version: chart.metadata().version.clone(),
            is_archive: path.is_file(),
            path,
        }
    }
}

impl DependencyList {
    /// Examines a chart's folder or archive.
    pub fn of(chart: impl AsRef<Path>) -> Result<Self> {
        let chart = chart.as_ref();
        let mut list = Self::default();
        let (declared, present) = if chart.is_file() {
            let loaded = Chart::load(chart)?;
            let inner = |subchart: Chart| Present::new(subchart.path().into(), &subchart);
            (loaded.metadata().dependencies.clone(), loaded.subcharts().map(inner).collect())
        } else {
            (
                ChartFolder::open(chart)?.dependencies.unwrap_or_default(),
                list.load_all(&chart.join("charts"))?,
            )
        };
        let is_undeclared =
            |chart: &&Present| declared.iter().all(|dependency| dependency.name != chart.name);
        list.undeclared =
            present.iter().filter(is_undeclared).map(|chart| chart.path.clone()).collect();
        for dependency in declared {
            let state = state_of(&dependency, &present);
            list.declared.push((dependency, state));
        }
        Ok(list)
    }

    fn load_all(&mut self, charts: &Path) -> Result<Vec<Present>> {
        let mut present = Vec::new();
        for path in files::list(charts)? {
            if path.is_dir() || path.extension().is_some_and(|extension| extension == "tgz") {
                match Chart::load(&path) {
                    Ok(chart) => present.push(Present::new(path, &chart)),
                    Err(_) => self.damaged.push(path),
                }
            }
        }
        Ok(present)
    }
}

fn state_of(dependency: &Dependency, present: &[Present]) -> DependencyState {
    let namesakes = present.iter().filter(|chart| chart.name == dependency.name);
    let (archives, folders): (Vec<_>, Vec<_>) = namesakes.partition(|chart| chart.is_archive);
    let (chart, state) = match (archives.as_slice(), folders.last()) {
        ([archive], _) => (archive, DependencyState::Packaged),
        ([], Some(folder)) => (folder, DependencyState::Unpacked),
        ([], None) => return DependencyState::Missing,
        _ => return DependencyState::TooManyMatches,
    };
    match versions::allows(&dependency.version, &chart.version) {
        Ok(true) => state,
        Ok(false) => DependencyState::WrongVersion,
        Err(_) => DependencyState::InvalidVersion,
    }
}

impl fmt::Display for DependencyState {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::Packaged => "ok",
            Self::Unpacked => "unpacked",
            Self::WrongVersion => "wrong version",
            Self::InvalidVersion => "invalid version",
            Self::TooManyMatches => "too many matches",
            Self::Missing => "missing",
        })
    }
}
