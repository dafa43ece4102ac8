//! Reads files that may be absent, and replaces files atomically.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use chartwright::internal::TEMPORARY_PREFIX;
use tempfile::{Builder, NamedTempFile};

use crate::{Error, Result};

/// The file's bytes without a byte order mark, or nothing if there is no such file.
pub(crate) fn read_optional(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Ok(mut bytes) => {
            if bytes.starts_with("\u{feff}".as_bytes()) {
                bytes.drain(..3);
            }
            Ok(Some(bytes))
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(Error::io("read", path, error)),
    }
}

/// A folder's entries in order; none if there is no such folder.
pub(crate) fn list(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).and_then(|entries| {
        let paths = entries.map(|entry| Ok(entry?.path()));
        paths.collect::<io::Result<Vec<_>>>()
    });
    match entries {
        Ok(mut paths) => {
            paths.sort();
            Ok(paths)
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        Err(error) => Err(Error::io("list", folder, error)),
    }
}

pub(crate) fn create_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).map_err(|error| Error::io("create", folder, error))
}

pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    Staged::new(path, bytes)?.commit()
}

/// A temporary file in the folder of its target, which it replaces on commit.
pub(crate) struct Staged {
    file: NamedTempFile,
    target: PathBuf,
}

impl Staged {
    pub(crate) fn new(target: &Path, bytes: &[u8]) -> Result<Self> {
        Self::with_mode(target, bytes, 0o644)
    }

    fn with_mode(target: &Path, bytes: &[u8], mode: u32) -> Result<Self> {
        let failed = |error| Error::io("write", target, error);
        if target.is_dir() {
            return Err(failed(io::ErrorKind::IsADirectory.into()));
        }
        let folder = folder_of(target);
        create_folder(folder)?;
        let mut file =
            builder(mode).prefix(TEMPORARY_PREFIX).tempfile_in(folder).map_err(failed)?;
        file.write_all(bytes).map_err(failed)?;
        let target = target.to_owned();
        Ok(Self { file, target })
    }

    pub(crate) fn commit(self) -> Result<()> {
        let persisted = self.file.persist(&self.target);
        persisted.map_err(|failure| Error::io("write", &self.target, failure.error))?;
        Ok(())
    }
}

/// A file of settings and secrets, which no other process changes while this is held.
pub(crate) struct LockedSettings {
    path: PathBuf,
    _lock: File,
}

impl LockedSettings {
    /// Waits for the lock file that Helm also takes: `repositories.lock` for `repositories.yaml`.
    pub(crate) fn acquire(path: &Path) -> Result<Self> {
        create_folder(folder_of(path))?;
        let lock_path = path.with_extension("lock");
        let failed = |error| Error::io("lock", &lock_path, error);
        let mut options = File::options();
        let lock = options.create(true).append(true).open(&lock_path);
        let lock = lock.map_err(failed)?;
        lock.lock().map_err(failed)?;
        Ok(Self {
            // People link their settings into a repository of dotfiles.
            path: fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()),
            _lock: lock,
        })
    }

    /// Replaces the file with one that only its owner can read.
    pub(crate) fn write(self, bytes: &[u8]) -> Result<()> {
        Staged::with_mode(&self.path, bytes, 0o600)?.commit()
    }
}

fn folder_of(file: &Path) -> &Path {
    let parent = file.parent().filter(|path| !path.as_os_str().is_empty());
    parent.unwrap_or(Path::new("."))
}

#[cfg(unix)]
fn builder(mode: u32) -> Builder<'static, 'static> {
    use std::os::unix::fs::PermissionsExt;
    let mut builder = Builder::new();
    builder.permissions(fs::Permissions::from_mode(mode));
    builder
}

#[cfg(not(unix))]
fn builder(_mode: u32) -> Builder<'static, 'static> {
    Builder::new()
}
