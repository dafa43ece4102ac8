//! Reads what a chart's folder declares and locks, under the loader's link policy.

use std::path::{Path, PathBuf};

use chartwright::internal::{ChartFolder, MetadataInternals};
use chartwright::{Chart, Dependency, Loader};

use super::lock::Lock;
use super::source;
use crate::http::address::redact;
use crate::{Error, ErrorKind, Repository, Result};

/// The chart whose dependencies are listed or fetched.
pub(super) struct ParentChart<'a> {
    pub path: &'a Path,
    folder: ChartFolder,
    /// Nothing if the chart has no list, not even an empty one.
    pub dependencies: Option<Vec<Dependency>>,
    pub is_v1: bool,
}

impl<'a> ParentChart<'a> {
    /// Reads the metadata alone, so that a damaged `charts/` can be repaired.
    pub(super) fn open(path: &'a Path, loader: &Loader) -> Result<Self> {
        if !path.join("Chart.yaml").is_file() {
            let message =
                format!("{} is not a chart's folder: it has no Chart.yaml", path.display());
            return Err(Error::invalid(message));
        }
        let folder = ChartFolder::new(loader, path)?;
        for name in ["charts", "Chart.lock", "requirements.lock"] {
            folder.check_links(&path.join(name))?;
        }
        let mut sources = Vec::new();
        for name in ["Chart.yaml", "requirements.yaml"] {
            sources.extend(read_optional(&folder, &path.join(name))?.map(|bytes| (name, bytes)));
        }
        let chart = loader.clone().label(path.display().to_string()).load_files(sources)?;
        let metadata = chart.metadata();
        Ok(Self {
            path,
            folder,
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
            if let Some(bytes) = read_optional(&self.folder, &path)? {
                return Lock::parse(&bytes, &path).map(Some);
            }
        }
        Ok(None)
    }

    /// Fails if the dependencies have changed since `lock` was written.
    pub(super) fn require_current(&self, lock: &Lock, known: &[Repository]) -> Result<()> {
        let declared: &[Dependency] = self.dependencies.as_deref().unwrap_or_default();
        // Helm writes a named repository's URL with the credentials that are in it.
        let is_current = (self.is_v1 && lock.is_helm_2_lock_of(declared))
            || lock.is_lock_of(&source::with_urls(declared, known, redact)?)
            || lock.is_lock_of(&source::with_urls(declared, known, str::to_owned)?);
        if !is_current {
            let (lock, list) = self.file_names();
            let message = format!(
                "the lock file ({lock}) is out of sync with the dependencies file ({list}); run `render dependency update`"
            );
            return Err(Error::new(ErrorKind::StaleLock, message));
        }
        Ok(())
    }

    pub(super) fn charts(&self) -> PathBuf {
        self.path.join("charts")
    }

    /// Fails if `path` leads where a link of the chart may not.
    pub(super) fn check_path(&self, path: &Path) -> Result<()> {
        Ok(self.folder.check_path(path)?)
    }

    /// Loads a folder or an archive in `charts/`.
    pub(super) fn load_subchart(&self, path: &Path) -> Result<Chart> {
        self.check_path(path)?;
        Ok(self.folder.subchart_loader().label(path.display().to_string()).load(path)?)
    }

    /// Loads what a `file://` repository names.
    pub(super) fn load_local_dependency(&self, path: &Path) -> Result<Chart> {
        Ok(self.folder.dependency_loader(path)?.label(path.display().to_string()).load(path)?)
    }
}

fn read_optional(folder: &ChartFolder, path: &Path) -> Result<Option<Vec<u8>>> {
    Ok(path.exists().then(|| folder.read(path)).transpose()?)
}
