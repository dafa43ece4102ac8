//! The unpacked revisions of one git repository or artifact.

use std::fs;
use std::path::{Path, PathBuf};

use chartwright::internal::{TEMPORARY_PREFIX, real_path};
use tempfile::TempDir;

use crate::digest::Digest;
use crate::{Error, Result, Settings, files, redact};

pub(crate) struct Folders(PathBuf);

impl Folders {
    /// Findings show these paths, so the folder starts with the source's name.
    pub(crate) fn of(url: &str, settings: &Settings) -> Self {
        let shown = redact(url);
        let name = shown.trim_end_matches('/').trim_end_matches(".git").rsplit(['/', ':']).next();
        let is_plain = |it: &char| it.is_ascii_alphanumeric() || *it == '-';
        let name: String = name.unwrap_or_default().chars().filter(is_plain).take(40).collect();
        let folder = format!("{name}-{}", &Digest::of(url.as_bytes()).hex()[..16]);
        Self(real_path(&settings.content_cache).join("sources").join(folder))
    }

    /// The revision with this hash, if it is there.
    pub(crate) fn get(&self, hash: &str) -> Option<PathBuf> {
        let is_hash = !hash.is_empty() && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
        Some(self.0.join(hash)).filter(|folder| is_hash && folder.is_dir())
    }

    /// A folder to work in, from which [`keep`](Self::keep) can move files without copying.
    pub(crate) fn scratch(&self) -> Result<TempDir> {
        files::create_folder(&self.0)?;
        let made = tempfile::Builder::new().prefix(TEMPORARY_PREFIX).tempdir_in(&self.0);
        made.map_err(|error| Error::io("write in", &self.0, error))
    }

    /// Moves the files of a revision into place, all at once.
    pub(crate) fn keep(&self, hash: &str, staged: &Path) -> Result<PathBuf> {
        remove_links_that_leave(staged)?;
        // Marks it as a work tree, which a chart's links and `file://` dependencies may not leave.
        files::create_folder(&staged.join(".git"))?;
        let target = self.0.join(hash);
        match fs::rename(staged, &target) {
            // Another run may have been faster.
            Err(error) if !target.is_dir() => Err(Error::io("write", &target, error)),
            _ => Ok(target),
        }
    }
}

fn remove_links_that_leave(root: &Path) -> Result<()> {
    let mut pending = vec![root.to_owned()];
    while let Some(folder) = pending.pop() {
        for path in files::list(&folder)? {
            if !path.is_symlink() {
                pending.extend(path.is_dir().then_some(path));
            } else if !fs::canonicalize(&path).is_ok_and(|real| real.starts_with(root)) {
                fs::remove_file(&path).map_err(|error| Error::io("remove", &path, error))?;
            }
        }
    }
    Ok(())
}
