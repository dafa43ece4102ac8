//! Writes files so that a failure leaves the old ones whole.

use std::ffi::OsStr;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::real_path::real_path;
use crate::{Error, Result};

/// Starts the name of every temporary file and folder, so that one which a killed process left in
/// a chart is neither loaded nor packed.
pub const TEMPORARY_PREFIX: &str = ".chartwright-tmp-";

pub(crate) fn is_temporary(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(TEMPORARY_PREFIX.as_bytes())
}

/// Writes a file that a chart named. A link in its place is replaced, not followed.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    replace(path, bytes).map_err(|cause| Error::io("write", path.display(), cause))
}

/// Writes a file that the user named, which may be a link or a device such as `/dev/stdout`.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let written = if is_stream(path) {
        fs::File::options().append(true).open(path).and_then(|mut file| file.write_all(bytes))
    } else {
        replace(&real_path(path), bytes)
    };
    written.map_err(|cause| Error::io("write", path.display(), cause))
}

/// Whether writing to `path` adds to it and replaces nothing.
pub(crate) fn is_stream(path: &Path) -> bool {
    // `/dev/stdout` may well lead to a plain file, which others are writing too.
    path.exists() && !path.is_file() && !path.is_dir()
        || path.starts_with("/dev") && path.is_symlink()
}

/// Writes the files of `written` and removes those of `removed`: all of them or, on a failure, none.
///
/// Everything is on disk under temporary names before the first file is replaced, so a full disk
/// changes nothing. If a rename or a removal fails after that, the earlier ones are undone.
pub fn write_all(written: &[(&Path, &[u8])], removed: &[PathBuf]) -> Result<()> {
    let mut undo = Undo::default();
    let result = undo.apply(written, removed);
    if result.is_err() {
        undo.run();
    }
    result
}

/// What was there before [`write_all`] began.
#[derive(Default)]
struct Undo<'a> {
    /// Each after its parent.
    new_folders: Vec<&'a Path>,
    changed: Vec<(&'a Path, Option<OldFile>)>,
}

struct OldFile {
    bytes: Vec<u8>,
    permissions: fs::Permissions,
}

impl<'a> Undo<'a> {
    fn apply(&mut self, written: &[(&'a Path, &[u8])], removed: &'a [PathBuf]) -> Result<()> {
        let mut staged = Vec::new();
        for &(path, bytes) in written {
            let missing = path.ancestors().skip(1).take_while(|folder| !folder.exists());
            self.new_folders.extend(Vec::from_iter(missing).into_iter().rev());
            let file = stage(path, bytes, old_permissions(path));
            staged.push((path, file.map_err(|cause| Error::io("write", path.display(), cause))?));
        }
        for (path, file) in staged {
            self.change(path, "write", || Ok(file.persist(path)?))?;
        }
        removed.iter().try_for_each(|path| self.change(path, "remove", || fs::remove_file(path)))
    }

    fn change(
        &mut self,
        path: &'a Path,
        action: &str,
        change: impl FnOnce() -> io::Result<()>,
    ) -> Result<()> {
        let failed = |cause| Error::io(action, path.display(), cause);
        let keep = |permissions| Ok(OldFile { bytes: fs::read(path)?, permissions });
        let old = old_permissions(path).map(keep).transpose().map_err(failed)?;
        change().map_err(failed)?;
        self.changed.push((path, old));
        Ok(())
    }

    /// Goes on after a failure of its own, since the first failure is the one to report.
    fn run(self) {
        for (path, old) in self.changed.into_iter().rev() {
            let _ = match old {
                Some(old) => stage(path, &old.bytes, Some(old.permissions))
                    .and_then(|file| Ok(file.persist(path)?)),
                None => fs::remove_file(path),
            };
        }
        for folder in self.new_folders.iter().rev() {
            let _ = fs::remove_dir(folder);
        }
    }
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    Ok(stage(path, bytes, old_permissions(path))?.persist(path)?)
}

/// A file of Secrets that its owner has closed to others must stay closed.
fn old_permissions(path: &Path) -> Option<fs::Permissions> {
    Some(fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file)?.permissions())
}

/// Writes a temporary file beside `path`, and creates the folder if need be.
fn stage(path: &Path, bytes: &[u8], permissions: Option<fs::Permissions>) -> io::Result<TempPath> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    // Created by hand, because a temporary file would be readable by its owner alone.
    let mut file = tempfile::Builder::new()
        .prefix(TEMPORARY_PREFIX)
        .make_in(folder, |path| fs::File::create_new(path))?;
    if let Some(permissions) = permissions {
        file.as_file().set_permissions(permissions)?;
    }
    file.as_file_mut().write_all(bytes)?;
    Ok(file.into_temp_path())
}
