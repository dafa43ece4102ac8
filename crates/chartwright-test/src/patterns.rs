//! Finding the files that a glob names, through allowed links only.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use chartwright::internal::{ChartFolder, real_path};

use crate::error::{Error, Result};

/// One part of a pattern, between slashes.
enum Part<'p> {
    Name(&'p OsStr),
    Wildcard(glob::Pattern),
    /// `**`.
    AnyFolders,
}

/// The files that `pattern` matches from `folder`, in the order of their paths.
pub(crate) fn matching(folder: &Path, pattern: &str, chart: &ChartFolder) -> Result<Vec<PathBuf>> {
    let parts = parts(pattern)?;
    let mut files = BTreeSet::new();
    // Links may form a circle, so each folder is listed once for each part.
    let mut listed = HashSet::new();
    let mut pending = vec![(folder.to_owned(), 0)];
    while let Some((path, index)) = pending.pop() {
        let wildcard = match parts.get(index) {
            None => {
                files.extend(path.is_file().then_some(path));
                continue;
            }
            Some(Part::Name(name)) => {
                pending.push((path.join(name), index + 1));
                continue;
            }
            Some(Part::Wildcard(wildcard)) => Some(wildcard),
            Some(Part::AnyFolders) => None,
        };
        let opened = Path::new(".").join(&path);
        if !opened.is_dir() || !listed.insert((real_path(&opened), index)) {
            continue;
        }
        chart.check_links(&path)?;
        // The last is pushed first, so that a folder with two names is found by the first.
        for name in names_in(&opened)?.into_iter().rev() {
            match wildcard {
                Some(it) if it.matches_path(&name) => pending.push((path.join(name), index + 1)),
                Some(_) => {}
                None => pending.push((path.join(name), index)),
            }
        }
        pending.extend(wildcard.is_none().then_some((path, index + 1)));
    }
    Ok(files.into_iter().collect())
}

fn parts(pattern: &str) -> Result<Vec<Part<'_>>> {
    let invalid = |why| Error::new(format!("`{pattern}` is not a valid glob: {why}"));
    let mut parts = Vec::new();
    for name in Path::new(pattern) {
        parts.push(match name.to_str().unwrap_or_default() {
            "**" => Part::AnyFolders,
            text if text.contains(['*', '?', '[']) => {
                Part::Wildcard(glob::Pattern::new(text).map_err(|cause| invalid(cause.msg))?)
            }
            _ => Part::Name(name),
        });
    }
    Ok(parts)
}

fn names_in(folder: &Path) -> Result<BTreeSet<PathBuf>> {
    let entries = fs::read_dir(folder);
    let names = entries.and_then(|all| all.map(|entry| Ok(entry?.file_name().into())).collect());
    names.map_err(|cause| Error::io("read", folder, &cause))
}
