//! The files of a source, and paths that must stay among them.

use std::fmt;
use std::path::{Component, Path, PathBuf};

use chartwright::internal::real_path;

/// A folder that holds a source's files.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Tree {
    /// The folder, as the user would open it from the working folder.
    pub path: PathBuf,
    /// Whether it is the repository that is being read, as it is now.
    pub is_own: bool,
    /// A tag or a commit of that repository that the clone lacks. The files at hand stand for it.
    pub missing_revision: Option<String>,
}

/// The error for a path that ends outside its source, or in git's own folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LeavesRepository(String);

impl Tree {
    pub(crate) fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), is_own: false, missing_revision: None }
    }

    /// Where `written` leads from the folder `base` of this tree, or from its root if it starts
    /// with a slash. It need not exist. Symbolic links may not lead out either.
    pub fn join(&self, base: &Path, written: &str) -> Result<PathBuf, LeavesRepository> {
        let leaves = || LeavesRepository(written.to_owned());
        let root = self.path.strip_prefix(".").unwrap_or(&self.path);
        let base = base.strip_prefix(".").unwrap_or(base);
        let mut inside = base.strip_prefix(root).unwrap_or(Path::new("")).to_owned();
        for part in Path::new(written).components() {
            match part {
                Component::CurDir => {}
                Component::RootDir => inside.clear(),
                Component::Normal(name) => inside.push(name),
                Component::ParentDir if inside.pop() => {}
                Component::ParentDir | Component::Prefix(_) => return Err(leaves()),
            }
        }
        let path = PathBuf::from_iter(root.iter().chain(&inside));
        let real = real_path(&path);
        let real_inside = real.strip_prefix(real_path(root)).map_err(|_| leaves())?;
        if real_inside.iter().any(|name| name.eq_ignore_ascii_case(".git")) {
            return Err(leaves());
        }
        Ok(if path.as_os_str().is_empty() { ".".into() } else { path })
    }
}

impl fmt::Display for LeavesRepository {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the path {:?} leaves the repository", self.0)
    }
}

impl std::error::Error for LeavesRepository {}
