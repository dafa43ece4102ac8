//! The edits that were proved, and the way to write them.

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use chartwright::internal::write_all;

use super::patch;
use crate::diagnostic::Diagnostic;
use crate::edits::decode;
use crate::report::Report;

/// The new texts of some files. Nothing is written until [`write`](Self::write) is called.
#[derive(Clone, Debug)]
#[must_use]
pub struct Fixes {
    pub(super) files: Vec<FixedFile>,
    pub(super) fixed: Vec<Diagnostic>,
    pub(super) before: Report,
    pub(super) after: Report,
}

/// A file before and after its edits.
#[derive(Clone)]
pub struct FixedFile {
    pub(super) path: PathBuf,
    pub(super) real_path: PathBuf,
    pub(super) old: Vec<u8>,
    pub(super) new: Vec<u8>,
}

/// Why no file was written.
#[derive(Debug)]
#[non_exhaustive]
pub enum WriteError {
    /// This file is no longer the one that was checked.
    Changed(PathBuf),
    /// The system refused.
    Io(chartwright::Error),
}

impl Fixes {
    /// The files that change.
    pub fn files(&self) -> &[FixedFile] {
        &self.files
    }

    /// The findings that were fixed, in the order of their edits.
    pub fn fixed(&self) -> &[Diagnostic] {
        &self.fixed
    }

    /// The check of the files as they were.
    pub fn before(&self) -> &Report {
        &self.before
    }

    /// The check of the edited files. A finding whose edit was refused has a note that says why.
    pub fn after(&self) -> &Report {
        &self.after
    }

    /// The edits as a unified diff, for `git apply` or `patch -p1`. Secrets are masked, so a
    /// diff that changes the line of one does not apply.
    pub fn to_diff(&self) -> String {
        self.files.iter().map(patch::of).collect()
    }

    /// Writes all the files or none. Each keeps its permissions, and a link to it stays a link.
    pub fn write(&self) -> Result<(), WriteError> {
        let mut owners = Vec::new();
        for file in &self.files {
            if fs::read(&file.real_path).ok().as_ref() != Some(&file.old) {
                return Err(WriteError::Changed(file.path.clone()));
            }
            owners.extend(fs::metadata(&file.real_path).ok().map(|it| (&file.real_path, it)));
        }
        let texts = Vec::from_iter(self.files.iter().map(|it| (&*it.real_path, &*it.new)));
        write_all(&texts, &[]).map_err(WriteError::Io)?;
        owners.iter().for_each(|(path, metadata)| restore_owner(path, metadata));
        Ok(())
    }
}

/// A container often runs as root on a user's files. No one else may give a file away, or needs to.
#[cfg(unix)]
fn restore_owner(path: &Path, old: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, chown};
    let _ = chown(path, Some(old.uid()), Some(old.gid()));
}

#[cfg(not(unix))]
fn restore_owner(_: &Path, _: &fs::Metadata) {}

impl FixedFile {
    /// The path, as findings name it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The text before the edits, without a byte order mark.
    pub fn old_text(&self) -> String {
        String::from_utf8_lossy(&decode(&self.old)).into_owned()
    }

    /// The text after them.
    pub fn new_text(&self) -> String {
        String::from_utf8_lossy(&decode(&self.new)).into_owned()
    }
}

/// Leaves the texts out, since they may hold secrets.
impl fmt::Debug for FixedFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "FixedFile({:?})", self.path)
    }
}

impl fmt::Display for WriteError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            WriteError::Changed(path) => {
                write!(f, "{} changed while it was checked, so nothing was fixed", path.display())
            }
            WriteError::Io(error) => write!(f, "{}, so nothing was fixed", error.message()),
        }
    }
}

impl std::error::Error for WriteError {}
