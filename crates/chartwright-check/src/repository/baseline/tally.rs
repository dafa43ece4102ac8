//! The findings of a report, by the entry of the baseline that they belong to.

use std::collections::{BTreeMap, HashMap, HashSet};

use chartwright_project::baseline::{Entry, Key};
use chartwright_project::{ReleaseSpec, Settings};

use super::key;
use crate::code::Severity;
use crate::diagnostic::Diagnostic;

/// The id of a release. It is empty for a finding that has none.
pub(super) type ReleaseId = String;

pub(super) struct Tally<'r> {
    findings: &'r [Diagnostic],
    /// For each key and release, the indexes of its findings.
    groups: BTreeMap<Key, BTreeMap<ReleaseId, Vec<usize>>>,
}

/// What the baseline says of a report's findings, by their indexes.
#[derive(Default)]
pub(super) struct Verdict {
    /// The releases in which a finding is an old one.
    pub known_in: HashMap<usize, HashSet<ReleaseId>>,
    /// For a new finding, an old one that cannot be told from it.
    pub alike: HashMap<usize, usize>,
}

impl<'r> Tally<'r> {
    pub fn of(
        findings: &'r [Diagnostic],
        release: impl Fn(&str) -> Option<&'r ReleaseSpec>,
        settings: &Settings,
    ) -> Tally<'r> {
        let mut groups = BTreeMap::<_, BTreeMap<_, Vec<_>>>::new();
        // What is wrong with the base of a diff is no finding of today's files.
        for (at, finding) in findings.iter().enumerate().filter(|(_, it)| !it.is_of_old_side) {
            let ids = finding.releases.as_deref().filter(|it| !it.is_empty());
            for id in ids.unwrap_or(&[String::new()]) {
                let group = groups.entry(key::of(finding, release(id), settings)).or_default();
                group.entry(id.clone()).or_default().push(at);
            }
        }
        Tally { findings, groups }
    }

    /// The entries that would let all errors and warnings pass. With `notes`, those too.
    pub fn entries(&self, notes: bool) -> BTreeMap<Key, Entry> {
        let mut entries = BTreeMap::<_, Entry>::new();
        for (key, releases) in &self.groups {
            for indexes in releases.values() {
                let found = indexes.iter().map(|&at| &self.findings[at]);
                let found =
                    Vec::from_iter(found.filter(|it| notes || it.severity != Severity::Note));
                if found.is_empty() {
                    continue;
                }
                let entry = entries.entry(key.clone()).or_default();
                let explored = found.iter().filter(|it| is_explored(it)).count();
                entry.count = entry.count.max(found.len() - explored);
                entry.explored = entry.explored.max(explored);
                let names = found.iter().map(|it| key::object(it).1).filter(|it| !it.is_empty());
                entry.names.extend(names.map(str::to_owned));
            }
        }
        entries
    }

    pub fn against(&self, entries: &BTreeMap<Key, Entry>) -> Verdict {
        let mut verdict = Verdict::default();
        for (key, releases) in &self.groups {
            let Some(entry) = entries.get(key) else { continue };
            for (id, indexes) in releases {
                let is_named = |at: usize| entry.names.contains(key::object(&self.findings[at]).1);
                let mut indexes = indexes.clone();
                indexes.sort_by_key(|&at| {
                    let finding = &self.findings[at];
                    (is_explored(finding), finding.severity, !is_named(at))
                });
                let (mut passed, mut last) = (0, None);
                for at in indexes {
                    let extra = if is_explored(&self.findings[at]) { entry.explored } else { 0 };
                    if passed < entry.count.saturating_add(extra) {
                        verdict.known_in.entry(at).or_default().insert(id.clone());
                        (passed, last) = (passed + 1, Some(at));
                    } else if let Some(old) = last.filter(|&old| is_named(old) == is_named(at)) {
                        verdict.alike.insert(at, old);
                    }
                }
            }
        }
        verdict
    }
}

/// Whether it takes other values than the release's to bring it about.
fn is_explored(finding: &Diagnostic) -> bool {
    finding.is_latent() || finding.reproduce.as_ref().is_some_and(|flags| !flags.is_empty())
}
