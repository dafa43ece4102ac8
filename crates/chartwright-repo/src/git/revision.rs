//! Finds the commit that a revision names among a repository's references.

use std::collections::BTreeMap;

use chartwright::internal::semver::Version;

use super::address::{is_hash, is_reference};
use super::command::Git;
use crate::{Result, versions};

const TAGS: &str = "refs/tags/";

/// A way to name a commit.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Revision {
    /// A branch.
    Branch(String),
    /// A tag.
    Tag(String),
    /// The newest tag that a version constraint allows.
    Constraint(String),
    /// A commit's hash, or the start of one.
    Commit(String),
    /// `HEAD`, a full reference, or whichever of the above has this name.
    Any(String),
}

/// What to fetch.
pub(super) struct Target {
    /// The reference, unless the commit was named by its hash.
    pub reference: Option<String>,
    pub commit: String,
}

impl Revision {
    pub(super) fn name(&self) -> &str {
        let (Self::Branch(name)
        | Self::Tag(name)
        | Self::Constraint(name)
        | Self::Commit(name)
        | Self::Any(name)) = self;
        name
    }

    /// Whether it will always name what it does now. A tag such as `stable` moves.
    pub(super) fn is_pinned_to(&self, target: &Target) -> bool {
        let name = self.name().trim_start_matches(TAGS);
        target.reference.as_ref().is_none_or(|reference| {
            let is_that_tag = reference.strip_prefix(TAGS) == Some(name);
            is_that_tag && name.contains(|c: char| c.is_ascii_digit())
                || matches!(self, Self::Constraint(_)) && versions::is_exact(name)
        })
    }

    pub(super) fn resolve(&self, git: &Git<'_>) -> Result<Option<Target>> {
        let name = self.name();
        let by_hash =
            is_hash(name).then(|| Target { reference: None, commit: name.to_lowercase() });
        let listing = match self {
            Self::Commit(_) => return Ok(by_hash),
            Self::Any(_) if by_hash.is_some() && name.len() >= 40 => return Ok(by_hash),
            Self::Any(_) if is_reference(name) => {
                git.ask(&["ls-remote"], &[name, &format!("{name}^{{}}")])?
            }
            _ => git.ask(&["ls-remote", "--heads", "--tags"], &[])?,
        };
        let commits = commits_in(&listing);
        let listed = |reference: String| {
            let commit = (*commits.get(reference.as_str())?).to_owned();
            Some(Target { reference: Some(reference), commit })
        };
        let (branch, tag) = (format!("refs/heads/{name}"), format!("{TAGS}{name}"));
        let newest = || -> Result<Option<Target>> {
            let tags = commits.keys().filter_map(|reference| reference.strip_prefix(TAGS));
            let tags = Vec::from_iter(tags.filter(|tag| Version::parse(tag).is_ok()));
            let chosen = versions::choose(&tags, |tag| tag, Some(name))?;
            Ok(chosen.and_then(|tag| listed(format!("{TAGS}{tag}"))))
        };
        Ok(match self {
            Self::Branch(_) => listed(branch),
            Self::Tag(_) => listed(tag),
            Self::Constraint(_) => newest()?,
            _ => {
                let named = [name.to_owned(), branch, tag].into_iter().find_map(listed);
                named.or(by_hash).or_else(|| newest().ok().flatten())
            }
        })
    }
}

/// An annotated tag is listed twice, the second time with the commit that it points to.
fn commits_in(listing: &str) -> BTreeMap<&str, &str> {
    let mut commits = BTreeMap::new();
    for (commit, reference) in listing.lines().filter_map(|line| line.split_once('\t')) {
        let reference = reference.trim_end_matches("^{}");
        if is_hash(commit) && is_reference(reference) {
            commits.insert(reference, commit);
        }
    }
    commits
}
