//! The files of a commit, in a temporary folder.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use chartwright::internal::{TEMPORARY_PREFIX, real_path};
use tempfile::TempDir;

use super::command::{Git, path_of, problem};
use crate::Problem;

/// The files of a commit, as a checkout would write them. They are removed when this is dropped.
#[derive(Debug)]
pub struct Checkout {
    root: PathBuf,
    pub(super) work_tree: PathBuf,
    _folder: TempDir,
}

impl Checkout {
    pub(super) fn new(work_tree: &Path, commit: &str) -> Result<Checkout, Problem> {
        let folder = TempDir::with_prefix(&TEMPORARY_PREFIX[1..]).map_err(unwritable)?;
        let scratch = real_path(folder.path());
        // What is named after the repository's folder keeps its name.
        let root = scratch.join("tree").join(work_tree.file_name().unwrap_or("root".as_ref()));
        fs::create_dir_all(&root).map_err(unwritable)?;
        write_commit(work_tree, commit, &root, &scratch.join("index"))?;

        // This marks how far links may lead, and tells which repository it is.
        let git_folder = Git::in_folder(work_tree).args(["rev-parse", "--absolute-git-dir"]);
        let marker = [b"gitdir: ", &git_folder.output()?[..]].concat();
        fs::write(root.join(".git"), marker).map_err(unwritable)?;
        Ok(Checkout { root, work_tree: work_tree.to_owned(), _folder: folder })
    }

    /// The real path of the folder that stands for the work tree.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The work tree's path for one in that folder.
    pub fn in_work_tree(&self, path: &Path) -> Option<PathBuf> {
        Some(self.work_tree.join(path.strip_prefix(&self.root).ok()?))
    }
}

fn write_commit(work_tree: &Path, commit: &str, to: &Path, index: &Path) -> Result<(), Problem> {
    const SUBMODULE: &[u8] = b"160000 ";
    let git = || Git::in_folder(work_tree).index(index).args(["-c", "core.sparseCheckout=false"]);
    let prefix = OsString::from_iter(["--prefix=".as_ref(), to.as_os_str(), "/".as_ref()]);
    git().args(["read-tree", "--no-recurse-submodules", commit]).output()?;
    git().args(["checkout-index", "--all"]).args([prefix]).output()?;
    let entries = git().args(["ls-files", "--stage", "-z"]).output()?;
    fs::remove_file(index).map_err(unwritable)?;

    for entry in entries.split(|&it| it == 0).filter_map(|it| it.strip_prefix(SUBMODULE)) {
        // The rest is `COMMIT STAGE<tab>PATH`.
        let mut parts = entry.splitn(3, |it| b" \t".contains(it));
        let (Some(commit), Some(path)) = (parts.next(), parts.nth(1).map(path_of)) else {
            continue;
        };
        let module = work_tree.join(&path);
        if module.join(".git").exists() {
            let written =
                write_commit(&module, &String::from_utf8_lossy(commit), &to.join(&path), index);
            written.map_err(|it| {
                let message = format!("in the submodule {}, {}", path.display(), it.message);
                problem(message, Some("fetch the submodule's history"))
            })?;
        }
    }
    Ok(())
}

fn unwritable(error: io::Error) -> Problem {
    problem(format!("cannot write the base revision to a temporary folder: {error}"), None)
}
