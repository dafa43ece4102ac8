//! Lets a repository's old findings pass, and keeps their list up to date.

mod key;
mod tally;

use std::collections::{HashMap, HashSet};

use chartwright::internal::{Overlay, ValuesInternals};
use chartwright_kube::phrases::{counted, quoted};
use chartwright_project::baseline::{Baseline, Entry, Key};
use chartwright_project::{Inputs, Problem, Project, ReleaseSpec, Selection, Unknown};

use self::tally::{Tally, Verdict};
use super::Repository;
use crate::code::Code;
use crate::diagnostic::{Diagnostic, Location, Related};
use crate::finding::Finding;
use crate::report::Report;

/// The owners of which a check has seen every finding.
struct Seen {
    /// For each owner that the project has, whether it is one.
    owners: HashMap<String, bool>,
    /// Whether an owner that the project lacks is gone.
    is_everything: bool,
}

impl Seen {
    fn all_of(&self, key: &Key) -> bool {
        self.owners.get(&key.owner).copied().unwrap_or(self.is_everything)
    }
}

impl Repository {
    /// Also reports the findings that are in the baseline.
    pub fn ignore_baseline(&mut self) {
        self.baseline = Ok(Baseline::default());
    }

    /// Checks as [`check`](Self::check) does, and writes the errors and warnings to the baseline.
    /// The entries of what was not checked stay. The report is what a check gives from now on.
    pub fn write_baseline(
        &self,
        project: &Project,
        selection: &Selection,
        inputs: &impl Inputs,
    ) -> Result<Report, Problem> {
        let old = self.baseline.as_ref().map_err(Problem::clone)?;
        let report = self.check_selected(project, selection, inputs);
        let (tally, seen) = self.tally(&report, old, project, selection);
        let mut entries = tally.entries(false);
        for (key, known) in &old.entries {
            let (count, explored) = self.unseen(key, known, &seen);
            if count > 0 || explored > 0 {
                let entry = entries.entry(key.clone()).or_default();
                (entry.count, entry.explored) =
                    (entry.count.max(count), entry.explored.max(explored));
                entry.names.extend(known.names.iter().cloned());
            }
            // Names with random text would else change the file each time.
            let is_same =
                |it: &&mut Entry| (it.count, it.explored) == (known.count, known.explored);
            if let Some(entry) = entries.get_mut(key).filter(is_same) {
                entry.names.clone_from(&known.names);
            }
        }
        let baseline = Baseline { entries };
        baseline.write(&self.settings)?;
        let verdict = tally.against(&baseline.entries);
        Ok(without_known(report, verdict).finished())
    }

    /// The report without its old findings, and with a note on each entry that is stale.
    pub(super) fn under_baseline(&self, report: Report, of: &Project, part: &Selection) -> Report {
        let baseline = match &self.baseline {
            Ok(baseline) if baseline.entries.is_empty() => return report,
            Ok(baseline) => baseline,
            Err(problem) => return with_problem(report, problem),
        };
        let (tally, seen) = self.tally(&report, baseline, of, part);
        let found = tally.entries(true);
        let stale = baseline.entries.iter().filter_map(|(key, known)| {
            let (count, explored) = self.unseen(key, known, &seen);
            let now = found.get(key).map_or((0, 0), |it| (it.count, it.explored));
            let left = known.count.min(now.0.max(count)) + known.explored.min(now.1.max(explored));
            (left < known.count.saturating_add(known.explored)).then(|| stale(key, known, left))
        });
        let stale = Report { diagnostics: stale.collect(), ..Report::default() };
        let verdict = tally.against(&baseline.entries);
        let mut report = without_known(report, verdict);
        report.diagnostics.extend(self.checker(None).policy.apply(stale).diagnostics);
        report.finished()
    }

    /// The same for one release, unless flags give it values that the baseline does not know.
    pub(super) fn one_under_baseline(&self, report: Report, release: &ReleaseSpec) -> Report {
        match &self.baseline {
            Ok(baseline) if baseline.entries.is_empty() || !self.values.as_map().is_empty() => {
                report
            }
            Ok(baseline) => {
                let tally = Tally::of(&report.diagnostics, |_| Some(release), &self.settings);
                let verdict = tally.against(&baseline.entries);
                without_known(report, verdict).finished()
            }
            Err(problem) => with_problem(report, problem),
        }
    }

    fn tally<'r>(
        &self,
        report: &'r Report,
        baseline: &Baseline,
        project: &'r Project,
        selection: &Selection,
    ) -> (Tally<'r>, Seen) {
        let (found, described) = (&project.found, self.describe(project));
        let ids = || described.iter().map(|it| &*it.id).zip(&found.releases);
        let releases = HashMap::<_, _>::from_iter(ids());
        let tally = Tally::of(&report.diagnostics, |id| releases.get(id).copied(), &self.settings);

        // A failure hides other findings, unless it did so already when the baseline was written.
        let (known_in, mut failed) = (tally.against(&baseline.entries).known_in, HashSet::new());
        for (at, failure) in report.diagnostics.iter().enumerate().filter(|(_, it)| it.is_failure) {
            let is_old = |id: &&String| known_in.get(&at).is_some_and(|it| it.contains(id));
            failed
                .extend(failure.releases.iter().flatten().filter(|id| !is_old(id)).map(|it| &**it));
        }
        let selected = HashSet::<_>::from_iter(&selection.releases);
        let is_whole = self.settings.below_root(&project.folder).is_none_or(|it| it == *"");
        let mut owners = HashMap::new();
        for (at, (id, release)) in ids().enumerate() {
            let is_seen = selected.contains(&at) && !failed.contains(id);
            *owners.entry(key::owner(Some(release), &self.settings)).or_insert(true) &= is_seen;
        }
        let is_old = |at: &usize| known_in.contains_key(at);
        let problems = report
            .diagnostics
            .iter()
            .enumerate()
            .filter(|(_, it)| it.is_failure && it.releases.as_ref().is_none_or(Vec::is_empty));
        let is_everything = is_whole
            && *selection == project.everything()
            && problems.map(|(at, _)| at).all(|at| is_old(&at))
            && !found.gaps.iter().any(|it| it.unknown == Unknown::Releases);
        (tally, Seen { owners, is_everything })
    }

    /// The counts of an entry that this check could not have found.
    fn unseen(&self, key: &Key, known: &Entry, seen: &Seen) -> (usize, usize) {
        let is_off = self.checker(None).policy.allowed.iter().any(|it| it.name() == key.code);
        match (seen.all_of(key) && !is_off, self.exploration.is_some()) {
            (false, _) => (known.count, known.explored),
            (true, false) => (0, known.explored),
            (true, true) => (0, 0),
        }
    }
}

fn without_known(mut report: Report, Verdict { known_in, alike }: Verdict) -> Report {
    for (new, old) in alike {
        let note = "the baseline has one like it, which may be this one or the one here".to_owned();
        let location = report.diagnostics[old].location.clone();
        report.diagnostics[new].related.extend(location.map(|location| Related { location, note }));
    }
    let before = report.diagnostics.len();
    let findings = std::mem::take(&mut report.diagnostics).into_iter().enumerate();
    let new = findings.filter_map(|(at, mut finding)| {
        let Some(known_in) = known_in.get(&at) else { return Some(finding) };
        let (releases, known_in) = (finding.releases.as_mut()?, HashSet::<_>::from_iter(known_in));
        releases.retain(|id| !known_in.contains(id));
        (!releases.is_empty()).then_some(finding)
    });
    report.diagnostics = new.collect();
    report.in_baseline = Some(before - report.diagnostics.len());
    report
}

fn with_problem(mut report: Report, problem: &Problem) -> Report {
    report.diagnostics.insert(0, Diagnostic::of_problem(problem, &Overlay::default()));
    report.finished()
}

fn stale(key: &Key, known: &Entry, left: usize) -> Diagnostic {
    let (code, all) = (quoted(&key.code), known.count.saturating_add(known.explored));
    let left = if left == 0 { "none".to_owned() } else { format!("only {left}") };
    let message = format!(
        "the baseline has {} of {code} for {}, and {left} is left",
        counted(all, "finding"),
        key.owner
    );
    let help = "run `render check --write-baseline`, so that the fault cannot come back unseen";
    // Quoting the line would read the whole file again for each entry.
    let location = known.place.as_ref().map(Location::unquoted);
    let finding = Finding::general(Code::StaleBaseline, message).help(help);
    Diagnostic { location, releases: Some(Vec::new()), ..Diagnostic::unplaced(&finding) }
}
