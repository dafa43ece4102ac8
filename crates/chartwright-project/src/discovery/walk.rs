//! The files of a repository that count.

use std::path::{Path, PathBuf};

use ignore::{DirEntry, WalkBuilder};

use crate::paths::{is_work_tree, openable, tidy};
use crate::{Problem, Settings};

/// The folders of a chart that hold no chart with a release of its own.
const PARTS_OF_A_CHART: [&str; 3] = ["charts", "templates", "crds"];

/// The files below `folder`, in the order of their paths, and the folders that cannot be read.
///
/// Left out is what `.gitignore` or the settings leave out, and a chart's `charts/`, `templates/`
/// and `crds/`. A symbolic link is listed and not followed: read it with [`Settings::read_file`].
pub fn files(folder: &Path, settings: &Settings) -> (Vec<PathBuf>, Vec<Problem>) {
    let in_git = is_work_tree(&settings.repository);
    let excluded = settings.exclude.clone().filter(|it| !it.has_exceptions());
    let is_searched = move |entry: &DirEntry| {
        let (name, path) = (entry.file_name(), entry.path());
        let is_part = || {
            PARTS_OF_A_CHART.iter().any(|part| name == *part)
                && path.with_file_name("Chart.yaml").is_file()
        };
        let is_excluded = || excluded.as_ref().is_some_and(|it| it.matches_as(path, true));
        name != ".git" && !(is_folder(entry) && (is_part() || is_excluded()))
    };
    // The user's own ignore files are not read, so that every machine finds the same.
    let walk = WalkBuilder::new(openable(folder))
        .standard_filters(false)
        .git_ignore(true)
        .require_git(in_git)
        .parents(in_git)
        .sort_by_file_name(Ord::cmp)
        .filter_entry(is_searched)
        .build();
    let (mut files, mut problems) = (Vec::new(), Vec::new());
    for entry in walk {
        match entry {
            Ok(entry) if is_folder(&entry) => {}
            Ok(entry) => files.extend(Some(tidy(entry.path())).filter(|it| settings.includes(it))),
            Err(error) if error.is_io() => {
                problems.push(Problem::general(format!("cannot search {error}")));
            }
            // Git, too, passes over a pattern that it cannot read.
            Err(_) => {}
        }
    }
    (files, problems)
}

fn is_folder(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|it| it.is_dir())
}
