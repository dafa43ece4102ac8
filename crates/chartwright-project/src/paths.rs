//! Paths as the user would open them from the working folder, and the bounds on those that a
//! repository's files name.

use std::env;
use std::path::{Component, Path, PathBuf};

use chartwright::internal::real_path;

const GIT: &str = ".git";

/// The folder that a repository's files may not lead out of.
#[derive(Clone, Debug)]
pub struct Bounds {
    /// The real path of the repository.
    repository: PathBuf,
    /// The real path of the part of it whose hidden files may be named.
    project: PathBuf,
}

impl Bounds {
    pub(crate) fn new(repository: &Path, project: &Path) -> Self {
        Self { repository: real_path(openable(repository)), project: real_path(openable(project)) }
    }

    /// Fails, with the reason, if `path` ends outside the repository or in git's own folder, by its
    /// spelling or through a symbolic link. It need not exist.
    pub fn check(&self, path: &Path) -> Result<(), String> {
        let (real, shown) = (real_path(openable(path)), path.display());
        let Ok(inside) = real.strip_prefix(&self.repository) else {
            return Err(format!("{shown} leads out of the repository"));
        };
        // The repository may be a home folder, with the project somewhere below it.
        let is_refused = |name: &&std::ffi::OsStr| match real.starts_with(&self.project) {
            true => name.eq_ignore_ascii_case(GIT),
            false => name.as_encoded_bytes().starts_with(b"."),
        };
        if let Some(name) = inside.iter().find(is_refused) {
            return Err(format!("{shown} leads into the hidden `{}`", name.display()));
        }
        Ok(())
    }
}

/// Whether this is the top of a git work tree.
pub(crate) fn is_work_tree(folder: &Path) -> bool {
    folder.join(GIT).exists()
}

/// `.` for the empty path, which stands for the working folder and which the system refuses.
pub fn openable(path: &Path) -> &Path {
    if path.as_os_str().is_empty() { Path::new(".") } else { path }
}

/// The shortest spelling of a path, without `.` and without a `..` that goes back. The working
/// folder is the empty path, so that joining a name to it gives that name.
pub fn tidy(path: &Path) -> PathBuf {
    let mut short = without_detours(path);
    if short.starts_with("..")
        && let Ok(here) = env::current_dir()
    {
        // It may leave the working folder only to come back.
        let absolute = without_detours(&here.join(&short));
        let shared = here.iter().zip(&absolute).take_while(|(one, other)| one == other).count();
        let up = here.iter().skip(shared).map(|_| "..".as_ref());
        short = up.chain(absolute.iter().skip(shared)).collect();
    }
    short
}

fn without_detours(path: &Path) -> PathBuf {
    let mut short = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            // `..` after a link is the folder above the link's target.
            Component::ParentDir if short.file_name().is_some() && !short.is_symlink() => {
                short.pop();
            }
            part => short.push(part),
        }
    }
    short
}

/// `path` from the root of the file system, with its links unresolved.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    without_detours(&std::path::absolute(openable(path)).unwrap_or_else(|_| path.to_owned()))
}
