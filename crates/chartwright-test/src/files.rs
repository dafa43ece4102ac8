//! Reading and writing the files of a run, under the loader's link policy.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use chartwright::Loader;
use chartwright::internal::{ChartFolder, Overlay, real_path};

use crate::error::{Error, Result};

/// Reads and writes for one chart's suites, and remembers what was read.
pub(crate) struct Files {
    loader: Loader,
    chart: ChartFolder,
    overlay: Overlay,
    read: Mutex<BTreeSet<PathBuf>>,
}

impl Files {
    pub fn new(loader: &Loader, chart_folder: &Path) -> Result<Self> {
        let chart = ChartFolder::new(loader, chart_folder)?;
        Ok(Self {
            loader: loader.clone(),
            chart,
            overlay: Overlay::default(),
            read: Mutex::default(),
        })
    }

    /// Reads these texts in the place of their files.
    pub fn with_overlay(self, overlay: Overlay) -> Self {
        Self { overlay, ..self }
    }

    pub fn chart(&self) -> &ChartFolder {
        &self.chart
    }

    pub fn read(&self, file: &Path) -> Result<Vec<u8>> {
        self.note_read(file);
        match self.overlay.get(file) {
            Some(text) => Ok(self.chart.check_links(file).map(|()| text.to_vec())?),
            None => Ok(self.chart.read(file)?),
        }
    }

    /// Counts `file` among the inputs of the run.
    pub fn note_read(&self, file: &Path) {
        self.read.lock().unwrap_or_else(PoisonError::into_inner).insert(file.to_owned());
    }

    /// Replaces `file` in one step, so that an interruption leaves the old content or the new.
    pub fn write(&self, file: &Path, content: &[u8]) -> Result<()> {
        self.chart.check_links(file)?;
        chartwright::internal::write_file(file, content).map_err(Error::new)
    }

    pub fn into_read(self) -> Vec<PathBuf> {
        self.read.into_inner().unwrap_or_else(PoisonError::into_inner).into_iter().collect()
    }

    /// The values file that `suite` means by `name`.
    ///
    /// It must be where a link of the chart may lead, or a stranger's suite could print any file.
    pub fn values_named(&self, suite: &Path, name: &Path) -> Result<PathBuf> {
        let (folder, file) = beside(suite, name);
        // A suite can be outside the chart only because the user asked for it there.
        if self.chart.check_path(folder).is_err() {
            let own_folder = ChartFolder::new(&self.loader, &Path::new(".").join(folder))?;
            if own_folder.check_path(&file).is_ok() {
                return Ok(file);
            }
        }
        self.chart.check_path(&file)?;
        Ok(file)
    }

    /// The CRD or cluster file that `suite` means by `name`.
    ///
    /// Templates never see such a file, so it may also be in the working folder, if it is not hidden.
    pub fn cluster_file_named(&self, suite: &Path, name: &Path) -> Result<PathBuf> {
        self.values_named(suite, name).or_else(|refusal| {
            let (_, file) = beside(suite, name);
            let is_allowed = !self.chart.is_confined() && is_visible_in_working_folder(&file);
            if is_allowed { Ok(file) } else { Err(refusal) }
        })
    }
}

/// The folder of `suite`, and the path that `name` has from there.
fn beside<'s>(suite: &'s Path, name: &Path) -> (&'s Path, PathBuf) {
    let folder = suite.parent().unwrap_or(Path::new(""));
    (folder, folder.join(name).components().collect())
}

fn is_visible_in_working_folder(file: &Path) -> bool {
    let is_hidden = |name: &std::ffi::OsStr| name.as_encoded_bytes().starts_with(b".");
    let file = real_path(file);
    file.strip_prefix(real_path(Path::new("."))).is_ok_and(|inside| !inside.iter().any(is_hidden))
}
