//! Revisions of git repositories, which the `git` program fetches into the cache.

mod address;
mod command;
mod revision;

use std::path::{Path, PathBuf};

use chartwright::internal::real_path;

use self::command::Git;
pub use self::revision::Revision;
use self::revision::Target;
use crate::cache::Folders;
use crate::{Client, Error, ErrorKind, Result, files, redact};

/// Follows the commit in the note of a revision that cannot move.
const PINNED: &str = " pinned";

impl Client {
    /// A folder in the cache with the files of a git repository, without its submodules.
    ///
    /// A commit, or a tag with a digit in it, that was ever fetched needs no request. `url` may be
    /// a stranger's: only https, http, ssh and git's own protocol are used, and nothing prompts.
    pub fn fetch_git(&self, url: &str, revision: &Revision) -> Result<PathBuf> {
        address::check_url(url)?;
        let (key, folders) = (format!("git {url} {revision:?}"), Folders::of(url, &self.settings));
        let note = self.recall(&key, true).unwrap_or_default();
        let commit = note.strip_suffix(PINNED).or(self.settings.offline.then_some(&note));
        if let Some(folder) = commit.and_then(|commit| folders.get(commit)) {
            return Ok(folder);
        }
        if self.settings.offline {
            return Err(Error::offline(format_args!("{} at {}", redact(url), revision.name())));
        }
        let (folder, target) = self.check_out(url, address::NETWORK_PROTOCOLS, revision)?;
        let mark = if revision.is_pinned_to(&target) { PINNED } else { "" };
        self.remember(&key, &format!("{}{mark}", target.commit));
        Ok(folder)
    }

    /// A folder in the cache with the files of a revision of the clone at `root`. No server is
    /// asked, and the clone is not changed.
    pub fn export_revision(&self, root: &Path, revision: &Revision) -> Result<PathBuf> {
        Ok(self.check_out(&real_path(root).to_string_lossy(), "file", revision)?.0)
    }

    fn check_out(
        &self,
        url: &str,
        protocols: &str,
        revision: &Revision,
    ) -> Result<(PathBuf, Target)> {
        let folders = Folders::of(url, &self.settings);
        let scratch = folders.scratch()?;
        let git = Git::init(scratch.path(), url, protocols, self.settings.timeout)?;
        let name = revision.name();
        let missing = || Error::not_found(format!("{} has no revision {name:?}", redact(url)));
        let mut target = revision.resolve(&git)?.ok_or_else(missing)?;
        if let Some(folder) = folders.get(&target.commit) {
            return Ok((folder, target));
        }
        target.commit = fetch(&git, &target)?.ok_or_else(missing)?;
        let staged = scratch.path().join("files");
        files::create_folder(&staged)?;
        let work_tree = format!("--work-tree={}", staged.display());
        git.run(&[&work_tree, "read-tree", "--reset", "-u", &target.commit])?;
        Ok((folders.keep(&target.commit, &staged)?, target))
    }
}

/// The full hash of the commit that arrived.
fn fetch(git: &Git<'_>, target: &Target) -> Result<Option<String>> {
    let wanted = target.reference.as_deref().unwrap_or(&target.commit);
    let command = ["fetch", "--quiet", "--no-tags"];
    match git.ask(&[&command[..], &["--depth=1"]].concat(), &[wanted]) {
        // A plain web server cannot leave out the history, and not every server takes a hash.
        Err(error) if error.kind() == ErrorKind::Network => match target.reference {
            Some(_) => git.ask(&command, &[wanted])?,
            None => git.ask(&command, &["refs/heads/*:refs/heads/*", "refs/tags/*:refs/tags/*"])?,
        },
        fetched => fetched?,
    };
    let name = if target.reference.is_some() { "FETCH_HEAD" } else { &target.commit };
    let commit = git.run(&["rev-parse", "--verify", &format!("{name}^{{commit}}")]);
    Ok(commit.ok().map(|commit| commit.trim().to_owned()))
}
