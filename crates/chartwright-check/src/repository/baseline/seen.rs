//! Which entries of the baseline a check could have found. Only those can be stale.

use std::collections::{HashMap, HashSet};

use chartwright_project::baseline::{Entry, Key};
use chartwright_project::{Project, Selection, Unknown};

use super::key;
use super::tally::Verdict;
use crate::code::Code;
use crate::report::Report;
use crate::repository::Repository;

pub(super) struct Seen<'r> {
    /// For each owner that the project has, whether all its findings were seen.
    owners: HashMap<String, bool>,
    /// Whether every release was found, so that any other owner is gone.
    is_complete: bool,
    /// The codes that were switched off by a flag.
    allowed: &'r [Code],
    has_explored: bool,
}

impl<'r> Seen<'r> {
    /// `verdict` is what the baseline says of the `report` of that check.
    pub fn of(
        repository: &'r Repository,
        project: &Project,
        selection: &Selection,
        report: &Report,
        verdict: &Verdict,
    ) -> Seen<'r> {
        let (settings, found) = (&repository.settings, &project.found);
        // A failure hides other findings, unless it did so already when the baseline was written.
        let (mut failed, mut has_new_problem) = (HashSet::new(), false);
        for (at, failure) in report.diagnostics.iter().enumerate().filter(|(_, it)| it.is_failure) {
            let known_in = verdict.known_in.get(&at);
            let releases = failure.releases.as_deref().unwrap_or_default();
            failed.extend(releases.iter().filter(|id| known_in.is_none_or(|it| !it.contains(*id))));
            has_new_problem |= releases.is_empty() && known_in.is_none();
        }
        let is_complete = !has_new_problem
            && settings.below_root(&project.folder).is_none_or(|it| it == *"")
            && !found.gaps.iter().any(|it| it.unknown == Unknown::Releases);

        let is_all = is_complete && *selection == project.everything();
        let mut owners = HashMap::from([(key::owner(None, settings), is_all)]);
        let selected = HashSet::<_>::from_iter(&selection.releases);
        for (at, (release, spec)) in
            repository.describe(project).iter().zip(&found.releases).enumerate()
        {
            let is_seen = selected.contains(&at) && !failed.contains(&release.id);
            *owners.entry(key::owner(Some(spec), settings)).or_insert(true) &= is_seen;
        }
        let allowed = &repository.checker(None).policy.allowed;
        Seen { owners, is_complete, allowed, has_explored: repository.exploration.is_some() }
    }

    /// The part of an entry that the check could not have found: its `count` and its `explored`.
    pub fn unseen(&self, key: &Key, known: &Entry) -> (usize, usize) {
        let is_off = self.allowed.iter().any(|it| it.name() == key.code);
        match self.owners.get(&key.owner) {
            None if self.is_complete => (0, 0),
            Some(true) if !is_off && self.has_explored => (0, 0),
            Some(true) if !is_off => (0, known.explored),
            _ => (known.count, known.explored),
        }
    }
}
