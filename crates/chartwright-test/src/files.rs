//! Finding, reading and safely writing files.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::error::{Error, Result};

pub(crate) fn read(file: &Path) -> Result<Vec<u8>> {
    fs::read(file).map_err(|cause| Error::io("read", file, &cause))
}

/// The content of a file that need not exist yet.
pub(crate) fn read_if_present(file: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(file) {
        Ok(content) => Ok(Some(content)),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(Error::io("read", file, &cause)),
    }
}

/// Replaces `file` in one step, so that an interruption leaves the old content or the new.
pub(crate) fn write(file: &Path, content: &[u8]) -> Result<()> {
    chartwright::write_file(file, content).map_err(Error::new)
}

/// The files that `pattern` matches from `folder`, in name order.
pub(crate) fn matching(folder: &Path, pattern: &str) -> Result<Vec<PathBuf>> {
    let literal_folder = glob::Pattern::escape(&folder.to_string_lossy());
    let whole = Path::new(&literal_folder).join(pattern);
    let paths = glob::glob(&whole.to_string_lossy())
        .map_err(|cause| Error::new(format!("`{pattern}` is not a valid glob: {}", cause.msg)))?;
    let mut files = Vec::new();
    for path in paths {
        let path = path.map_err(|cause| Error::io("read", cause.path(), cause.error()))?;
        if path.is_file() {
            files.push(path);
        }
    }
    Ok(files)
}
