//! The files of a source, for the patterns of generators, folders and value files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use globset::{GlobBuilder, GlobMatcher};
use ignore::WalkBuilder;

use crate::Problem;
use crate::gitops::Field;
use crate::paths::openable;
use crate::sources::Tree;

/// Each source is walked once.
#[derive(Default)]
pub(super) struct Listings(Mutex<HashMap<PathBuf, Arc<[String]>>>);

impl Listings {
    /// The paths of all files from the root, with slashes and in order.
    pub fn of(&self, tree: &Tree) -> Arc<[String]> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(tree.path.clone()).or_insert_with(|| walk(tree)).clone()
    }
}

/// What git ignores never reaches Argo CD. A checkout has only what was committed.
fn walk(tree: &Tree) -> Arc<[String]> {
    let root = openable(&tree.path);
    let mut walk = WalkBuilder::new(root);
    walk.standard_filters(false).git_ignore(tree.is_own).require_git(false);
    let entries = walk.filter_entry(|entry| entry.file_name() != ".git").build().flatten();
    let files = entries.filter(|entry| entry.file_type().is_some_and(|kind| !kind.is_dir()));
    let mut paths = Vec::from_iter(files.map(|file| from_root(root, file.path())));
    paths.sort();
    paths.into()
}

/// A path below `root` as a listing has it.
pub(super) fn from_root(root: &Path, path: &Path) -> String {
    let [root, path] = [root, path].map(|it| it.strip_prefix(".").unwrap_or(it));
    let names = path.strip_prefix(root).unwrap_or(path).iter().map(|name| name.to_string_lossy());
    Vec::from_iter(names).join("/")
}

/// With `stops_at_slash`, `*` stays within one name.
pub(super) fn glob(
    pattern: &str,
    stops_at_slash: bool,
    by: Field<'_>,
) -> Result<GlobMatcher, Problem> {
    let glob =
        GlobBuilder::new(pattern).literal_separator(stops_at_slash).backslash_escape(true).build();
    let glob =
        glob.map_err(|error| by.problem(format!("{pattern:?} is no pattern: {}", error.kind())))?;
    Ok(glob.compile_matcher())
}
