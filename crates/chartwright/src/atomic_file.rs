//! Writes a file so that a failure leaves the old one whole.

use std::ffi::OsStr;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::{Error, Result};

/// Starts the name of every temporary file and folder, so that one which a killed process left in
/// a chart is neither loaded nor packed.
pub const TEMPORARY_PREFIX: &str = ".chartwright-tmp-";

pub(crate) fn is_temporary(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(TEMPORARY_PREFIX.as_bytes())
}

/// Writes a file that a chart named. A link in its place is replaced, not followed.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    replace(path, bytes).map_err(|cause| Error::io("write", path.display(), &cause))
}

/// Writes a file that the user named, which may be a link or a device such as `/dev/stdout`.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    // `/dev/stdout` may well lead to a plain file, which others are writing too.
    let is_stream =
        path.exists() && !path.is_file() || path.starts_with("/dev") && path.is_symlink();
    let written = if is_stream {
        fs::File::options().append(true).open(path).and_then(|mut file| file.write_all(bytes))
    } else {
        replace(path.canonicalize().as_deref().unwrap_or(path), bytes)
    };
    written.map_err(|cause| Error::io("write", path.display(), &cause))
}

/// Creates the file's folder if need be.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    // Created by hand, because a temporary file would be readable by its owner alone.
    let mut file = tempfile::Builder::new()
        .prefix(TEMPORARY_PREFIX)
        .make_in(folder, |path| fs::File::create_new(path))?;
    // A file of Secrets that its owner has closed to others stays closed.
    if let Some(old) = fs::symlink_metadata(path).ok().filter(fs::Metadata::is_file) {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}
