//! Lends a checkout the inputs that git ignores. Nothing says that they were ever different.

use std::fs;
use std::path::{Path, PathBuf};

use chartwright::internal::real_path;
use chartwright::{Dependency, Loader};

use super::Checkout;
use crate::{Changes, ReleaseSpec};

impl Checkout {
    /// Copies from the work tree what a release of this checkout lacks and no change has added:
    /// values files, and the archives in `charts/` if the same are asked for.
    pub fn lend_ignored_files(&self, release: &ReleaseSpec, changes: &Changes) {
        let archives = self.archives(&release.chart.path, changes).unwrap_or_default();
        for path in release.values_files().chain(archives.iter().map(PathBuf::as_path)) {
            // If this fails, loading the release says what is missing.
            self.lend(&real_path(path), changes);
        }
    }

    fn lend(&self, path: &Path, changes: &Changes) -> Option<u64> {
        let original = real_path(&self.in_work_tree(path)?);
        let is_ignored = !path.exists() && original.is_file() && !changes.touch(&original);
        (is_ignored && original.starts_with(&self.work_tree)).then_some(())?;
        fs::create_dir_all(path.parent()?).ok()?;
        fs::copy(original, path).ok()
    }

    fn archives(&self, chart: &Path, changes: &Changes) -> Option<Vec<PathBuf>> {
        let today = self.in_work_tree(chart)?;
        let names = today.join("charts").read_dir().ok()?.flatten().map(|it| it.file_name());
        let mut lacking = Vec::from_iter(names.map(|name| chart.join("charts").join(name)));
        lacking.retain(|it| it.extension().is_some_and(|it| it == "tgz") && !it.exists());
        let locks = ["Chart.lock", "requirements.lock", "requirements.yaml"];
        if lacking.is_empty() || locks.iter().any(|it| changes.touch(&today.join(it))) {
            return None;
        }
        let (old, new) = (dependencies(chart)?, dependencies(&today)?);
        let is_same = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let is_its = |it: &&Dependency| name.starts_with(&format!("{}-", it.name));
            let wanted = old.iter().filter(is_its).max_by_key(|it| it.name.len());
            // An archive of a `file://` dependency was made from today's files.
            wanted.is_some_and(|it| {
                new.iter().any(|new| source(new) == source(it))
                    && !it.repository.starts_with("file://")
            })
        };
        Some(lacking.into_iter().filter(is_same).collect())
    }
}

fn source(dependency: &Dependency) -> [&str; 3] {
    [&dependency.name, &dependency.version, &dependency.repository]
}

fn dependencies(chart: &Path) -> Option<Vec<Dependency>> {
    let read = |name| {
        let path = Some(chart.join(name)).filter(|it| it.is_file())?;
        Some((name, fs::read(path).ok()?))
    };
    let files = ["Chart.yaml", "requirements.yaml"].into_iter().filter_map(read);
    Some(Loader::new().load_files(files).ok()?.metadata().dependencies.clone())
}
