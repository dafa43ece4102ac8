//! The chart's side of it: what it declares, its lock, and its `charts/`.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use chartwright::{Chart, Dependency, Loader};

use super::lock::Lock;
use crate::files::{self, Staged};
use crate::{Archive, Error, Result};

pub(super) struct ChartFolder<'a> {
    path: &'a Path,
    /// Nothing if the chart has no list, not even an empty one.
    pub dependencies: Option<Vec<Dependency>>,
    pub is_v1: bool,
}

impl<'a> ChartFolder<'a> {
    /// Reads the metadata alone, so that a damaged `charts/` can be repaired.
    pub(super) fn open(path: &'a Path) -> Result<Self> {
        if !path.join("Chart.yaml").is_file() {
            let message =
                format!("{} is not a chart's folder: it has no Chart.yaml", path.display());
            return Err(Error::invalid(message));
        }
        let mut sources = Vec::new();
        for name in ["Chart.yaml", "requirements.yaml"] {
            sources.extend(files::read_optional(&path.join(name))?.map(|bytes| (name, bytes)));
        }
        let chart = Loader::new().label(path.display().to_string()).load_files(sources)?;
        let metadata = chart.metadata();
        Ok(Self {
            path,
            dependencies: metadata.lists_dependencies().then(|| metadata.dependencies.clone()),
            is_v1: metadata.api_version == "v1",
        })
    }

    /// The names of the lock and of the file that lists the dependencies.
    pub(super) fn file_names(&self) -> (&'static str, &'static str) {
        if self.is_v1 {
            ("requirements.lock", "requirements.yaml")
        } else {
            ("Chart.lock", "Chart.yaml")
        }
    }

    pub(super) fn read_lock(&self) -> Result<Option<Lock>> {
        for name in [self.file_names().0, "requirements.lock", "Chart.lock"] {
            let path = self.path.join(name);
            if let Some(bytes) = files::read_optional(&path)? {
                return Lock::parse(&bytes, &path).map(Some);
            }
        }
        Ok(None)
    }

    /// Writes everything beside its place first, so that a full disk changes nothing.
    pub(super) fn install(&self, archives: &[Archive], lock: Option<&Lock>) -> Result<()> {
        let charts = self.path.join("charts");
        let wanted = by_file_name(archives)?;
        let outdated = self.outdated(&charts, &wanted)?;
        let mut staged = Vec::new();
        for (name, bytes) in wanted {
            staged.push(Staged::new(&charts.join(name), bytes)?);
        }
        if let Some(lock) = lock {
            let path = self.path.join(self.file_names().0);
            staged.push(Staged::new(&path, lock.to_yaml()?.as_bytes())?);
        }
        staged.into_iter().try_for_each(Staged::commit)?;
        outdated.iter().try_for_each(|path| {
            fs::remove_file(path).map_err(|error| Error::io("delete", path, &error))
        })
    }

    /// The packaged charts that nothing asks for any more. Folders and other files are not ours.
    fn outdated(&self, charts: &Path, wanted: &HashMap<&str, &[u8]>) -> Result<Vec<PathBuf>> {
        let is_vendored = |name: &str| {
            let mut declared = self.dependencies.iter().flatten();
            declared.any(|dependency| dependency.name == name && dependency.repository.is_empty())
        };
        let mut paths = files::list(charts)?;
        paths.retain(|path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            // A hidden file may be one that another process is about to install.
            !name.starts_with('.')
                && !wanted.contains_key(&*name)
                && path.is_file()
                && Chart::load(path).is_ok_and(|chart| !is_vendored(chart.name()))
        });
        Ok(paths)
    }
}

fn by_file_name(archives: &[Archive]) -> Result<HashMap<&str, &[u8]>> {
    let mut files = HashMap::new();
    for archive in archives {
        let earlier = files.insert(archive.file_name(), archive.bytes());
        if earlier.is_some_and(|bytes| bytes != archive.bytes()) {
            let name = archive.file_name();
            return Err(Error::invalid(format!(
                "two different dependencies would both be charts/{name}"
            )));
        }
    }
    Ok(files)
}
