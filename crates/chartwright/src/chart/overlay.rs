//! Texts that stand in for files on disk: an editor's unsaved text, or a fix that is being tried.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, fs, io};

use crate::real_path::real_path;

/// Texts by the real paths of their files. A clone is cheap.
#[derive(Clone, Default)]
pub struct Overlay(Arc<BTreeMap<PathBuf, Arc<[u8]>>>);

impl Overlay {
    /// Puts `text` in the place of the file at `path`, which need not exist.
    pub fn insert(&mut self, path: &Path, text: impl Into<Arc<[u8]>>) {
        Arc::make_mut(&mut self.0).insert(real_path(path), text.into());
    }

    /// Lets the file on disk count again.
    pub fn remove(&mut self, path: &Path) {
        Arc::make_mut(&mut self.0).remove(&real_path(path));
    }

    /// The text that stands in for the file at `path`.
    pub fn get(&self, path: &Path) -> Option<&[u8]> {
        if self.is_empty() { None } else { self.of_real_path(&real_path(path)) }
    }

    /// That text, or else the file's.
    pub fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.get(path).map_or_else(|| fs::read(path), |text| Ok(text.to_vec()))
    }

    /// Whether every file is as it is on disk.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn of_real_path(&self, path: &Path) -> Option<&[u8]> {
        self.0.get(path).map(|text| &**text)
    }

    /// The paths in `folder` that have a text here and no file on disk.
    pub(super) fn new_files<'o>(&'o self, folder: &'o Path) -> impl Iterator<Item = &'o Path> {
        let paths = self.0.keys().map(PathBuf::as_path);
        paths.filter(move |path| path.starts_with(folder) && !path.exists())
    }
}

/// Leaves the texts out, since they may be secrets.
impl fmt::Debug for Overlay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.0.keys()).finish()
    }
}
