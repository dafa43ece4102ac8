//! Finding, reading and safely writing files.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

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
pub fn write_file(file: &Path, content: impl AsRef<[u8]>) -> Result<(), Error> {
    let content = content.as_ref();
    let replace = || -> io::Result<()> {
        // A device or pipe, such as /dev/stdout, must not be replaced.
        if file.exists() && !file.is_file() {
            return fs::write(file, content);
        }
        let file = file.canonicalize().unwrap_or_else(|_| file.to_owned());
        let folder = file.parent().unwrap_or(Path::new(""));
        fs::create_dir_all(folder)?;
        let mut replacement =
            tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        replacement.write_all(content)?;
        replacement.as_file().sync_data()?;
        replacement.persist(file)?;
        Ok(())
    };
    replace().map_err(|cause| Error::io("write", file, &cause))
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
