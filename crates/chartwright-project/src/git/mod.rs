//! What git knows of a repository: the revision that a change started from, and what differs from it.
//!
//! Nothing here writes to the work tree, the index or git's own folder.

mod checkout;
mod command;
mod ignored;

use std::path::{Path, PathBuf};

use chartwright::internal::real_path;

pub use self::checkout::Checkout;
use self::command::{Git, path_of, problem};
use crate::changes::is_manifest;
use crate::{Changes, Problem};

const FETCH_HISTORY: &str = "fetch the history: `git fetch --unshallow`, `fetch-depth: 0` in \
    GitHub Actions, or `GIT_DEPTH: 0` in GitLab";

/// The commit that a work tree is compared with.
#[derive(Clone, Debug)]
pub struct Base {
    /// The real path of the work tree.
    root: PathBuf,
    commit: String,
    /// The revision that was asked for, if it has commits that the base lacks.
    behind: Option<String>,
}

impl Base {
    /// The last commit that `revision` shares with `HEAD`, in the repository around `folder`. That
    /// is where a pull request starts. As in `git diff`, `REVISION..` is the revision itself.
    pub fn find(folder: &Path, revision: &str) -> Result<Base, Problem> {
        let top = Git::in_folder(&real_path(folder)).args(["rev-parse", "--show-toplevel"]);
        let root = real_path(&path_of(top.output()?.trim_ascii_end()));
        let git = || Git::in_folder(&root);
        let or_shallow = |help: &'static str| {
            let answer = git().args(["rev-parse", "--is-shallow-repository"]).line();
            if answer.is_ok_and(|it| it == "true") { (true, FETCH_HISTORY) } else { (false, help) }
        };

        let (name, is_exact) = match (revision.strip_suffix("..."), revision.strip_suffix("..")) {
            (Some(name), _) => (name, false),
            (_, Some(name)) => (name, true),
            _ => (revision, false),
        };
        let Some(tip) = commit_of(&root, name) else {
            let remote = format!("origin/{name}");
            let (is_shallow, help) = or_shallow("name a branch, a tag or a commit, or fetch it");
            let place = if is_shallow { "shallow clone" } else { "repository" };
            let help = match commit_of(&root, &remote) {
                Some(_) => format!("did you mean `{remote}`?"),
                None => help.to_owned(),
            };
            return Err(problem(format!("this {place} has no revision `{name}`"), Some(&help)));
        };
        if is_exact {
            return Ok(Base { root, commit: tip, behind: None });
        }
        let Ok(commit) = git().args(["merge-base", &tip, "HEAD"]).line() else {
            let (is_shallow, help) = or_shallow("add `..` to compare with the revision itself");
            let place = if is_shallow { " in this shallow clone" } else { "" };
            return Err(problem(format!("`{name}` and `HEAD` share no commit{place}"), Some(help)));
        };
        Ok(Base { behind: (commit != tip).then(|| name.to_owned()), root, commit })
    }

    /// The real path of the work tree.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The start of the commit's name.
    pub fn short_name(&self) -> &str {
        self.commit.get(..8).unwrap_or(&self.commit)
    }

    /// The revision that was asked for, if it has gone on since this commit.
    pub fn is_behind(&self) -> Option<&str> {
        self.behind.as_deref()
    }

    /// Every file that was added, changed or deleted since, whether that is committed, staged or
    /// neither. A renamed file is here under both names, and a submodule as its folder.
    pub fn changes(&self) -> Result<Changes, Problem> {
        const SAME_FORM: [&str; 3] = ["-z", "--no-renames", "--ignore-submodules=none"];
        let git = |command| Git::in_folder(&self.root).args([command]).args(SAME_FORM);
        let committed = git("diff-tree").args(["-r", "--name-only", &self.commit, "HEAD"]);
        // `git diff` would write the index again.
        let pending = git("status").args(["--porcelain", "--untracked-files=all"]);
        let (committed, pending) = (committed.output()?, pending.output()?);
        let pending = pending.split(|&it| it == 0).filter_map(|it| it.get("XY ".len()..));
        let names = committed.split(|&it| it == 0).chain(pending).filter(|it| !it.is_empty());
        let names = Vec::from_iter(names);
        let mut changes = Changes::of_files(names.iter().map(|it| self.root.join(path_of(it))));
        let manifests = names.iter().filter(|it| is_manifest(&path_of(it)) && !it.contains(&b'\n'));
        changes.note_kinds_in(&self.texts(manifests.copied())?);
        Ok(changes)
    }

    /// The texts that these files have in the commit, one after the other, among lines of git's.
    fn texts<'n>(&self, names: impl Iterator<Item = &'n [u8]>) -> Result<Vec<u8>, Problem> {
        let request = |name| [self.commit.as_bytes(), b":", name, b"\n"].concat();
        let requests = Vec::from_iter(names.flat_map(request));
        Git::in_folder(&self.root).args(["cat-file", "--batch"]).input(&requests)?.output()
    }

    /// Writes the files of the commit to a temporary folder.
    pub fn check_out(&self) -> Result<Checkout, Problem> {
        Checkout::new(&self.root, &self.commit)
    }
}

/// Only names that git gave back reach its other commands, so no revision is read as an option.
fn commit_of(root: &Path, revision: &str) -> Option<String> {
    let resolve = |name: &str| {
        let found = Git::in_folder(root).args(["rev-parse", "--verify", "--quiet", name]).line();
        found.ok().filter(|it| it.bytes().all(|it| it.is_ascii_hexdigit()))
    };
    let object = resolve(Some(revision).filter(|it| !it.starts_with('-'))?)?;
    resolve(&format!("{object}^{{commit}}"))
}
