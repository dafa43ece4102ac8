//! Comparing what a chart declares with what its `charts/` holds.

use std::fmt;
use std::path::{Path, PathBuf};

use chartwright::internal::TEMPORARY_PREFIX;
use chartwright::{Chart, Dependency, Loader};

use super::parent::ParentChart;
use crate::{Result, files, redact, versions};

/// A chart's dependencies as `helm dependency list` shows them.
#[derive(Clone, Default)]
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
        Self::with_loader(chart, &Loader::new())
    }

    /// The same, under the limits and the link policy of `loader`.
    pub fn with_loader(chart: impl AsRef<Path>, loader: &Loader) -> Result<Self> {
        let chart = chart.as_ref();
        let mut list = Self::default();
        let (declared, present) = if chart.is_file() {
            let loaded = loader.load(chart)?;
            let inner = |subchart: Chart| Present::new(subchart.path().into(), &subchart);
            (loaded.metadata().dependencies.clone(), loaded.subcharts().map(inner).collect())
        } else {
            let parent = ParentChart::open(chart, loader)?;
            let present = list.load_all(&parent)?;
            (parent.dependencies.unwrap_or_default(), present)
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

    fn load_all(&mut self, parent: &ParentChart<'_>) -> Result<Vec<Present>> {
        let mut present = Vec::new();
        for path in files::list(&parent.charts())? {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if name.starts_with(TEMPORARY_PREFIX) {
                continue;
            }
            if path.is_dir() || path.extension().is_some_and(|extension| extension == "tgz") {
                parent.check_path(&path)?;
                match parent.load_subchart(&path) {
                    Ok(chart) => present.push(Present::new(path, &chart)),
                    Err(_) => self.damaged.push(path),
                }
            }
        }
        Ok(present)
    }
}

/// Shows repositories without their credentials.
impl fmt::Debug for DependencyList {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut declared = self.declared.clone();
        for (dependency, _) in &mut declared {
            dependency.repository = redact(&dependency.repository);
        }
        formatter
            .debug_struct("DependencyList")
            .field("declared", &declared)
            .field("undeclared", &self.undeclared)
            .field("damaged", &self.damaged)
            .finish()
    }
}

fn state_of(dependency: &Dependency, present: &[Present]) -> DependencyState {
    let same_name = present.iter().filter(|chart| chart.name == dependency.name);
    let (archives, folders): (Vec<_>, Vec<_>) = same_name.partition(|chart| chart.is_archive);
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
