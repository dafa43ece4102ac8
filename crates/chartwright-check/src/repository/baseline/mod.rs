//! Lets a repository's old findings pass, and keeps their list up to date.

mod key;
mod seen;
mod tally;

use std::collections::HashMap;

use chartwright::internal::{Overlay, ValuesInternals};
use chartwright_kube::phrases::{counted, quoted};
use chartwright_project::baseline::{Baseline, Entry, Key};
use chartwright_project::{Inputs, Problem, Project, ReleaseSpec, Selection};

use self::seen::Seen;
use self::tally::{Tally, Verdict};
use super::Repository;
use crate::code::{Code, Severity};
use crate::diagnostic::{Diagnostic, Location, Related};
use crate::finding::Finding;
use crate::report::Report;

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
        inputs: &dyn Inputs,
    ) -> Result<Report, Problem> {
        let old = self.baseline.as_ref().map_err(Problem::clone)?;
        let report = self.check_selected(project, selection, inputs);
        let tally = self.tally(&report, project);
        let seen = Seen::of(self, project, selection, &report, &tally.against(&old.entries));
        let mut entries = tally.entries(false);
        for (key, known) in &old.entries {
            let (count, explored) = seen.unseen(key, known);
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
        self.with_baseline(report, |report, baseline| {
            let tally = self.tally(&report, of);
            let (found, verdict) = (tally.entries(true), tally.against(&baseline.entries));
            let seen = Seen::of(self, of, part, &report, &verdict);
            let stale = baseline.entries.iter().filter_map(|(key, known)| {
                let (count, explored) = seen.unseen(key, known);
                let now = found.get(key).map_or((0, 0), |it| (it.count, it.explored));
                let left = (known.count.min(now.0.max(count)))
                    .saturating_add(known.explored.min(now.1.max(explored)));
                (left < known.count.saturating_add(known.explored)).then(|| stale(key, known, left))
            });
            let stale = Report { diagnostics: stale.collect(), ..Report::default() };
            let mut report = without_known(report, verdict);
            report.diagnostics.extend(self.checker(None).policy.apply(stale).diagnostics);
            report
        })
    }

    /// The same for a report that has only some findings of its releases, so that nothing is stale.
    pub(super) fn without_old_findings(&self, report: Report, of: &Project) -> Report {
        self.with_baseline(report, |report, baseline| {
            let verdict = self.tally(&report, of).against(&baseline.entries);
            without_known(report, verdict)
        })
    }

    /// The same for one release, unless flags give it values that the baseline does not know.
    pub(super) fn one_under_baseline(&self, report: Report, release: &ReleaseSpec) -> Report {
        self.with_baseline(report, |report, baseline| {
            if !self.values.as_map().is_empty() {
                return report;
            }
            let tally = Tally::of(&report.diagnostics, |_| Some(release), &self.settings);
            let verdict = tally.against(&baseline.entries);
            without_known(report, verdict)
        })
    }

    /// A baseline that cannot be read is an error, and lets nothing pass.
    fn with_baseline(
        &self,
        mut report: Report,
        apply: impl FnOnce(Report, &Baseline) -> Report,
    ) -> Report {
        match &self.baseline {
            Ok(baseline) if baseline.entries.is_empty() => {}
            Ok(baseline) => report = apply(report, baseline),
            Err(problem) => {
                report.diagnostics.insert(0, Diagnostic::of_problem(problem, &Overlay::default()));
            }
        }
        report.finished()
    }

    fn tally<'r>(&self, report: &'r Report, project: &'r Project) -> Tally<'r> {
        let ids = self.describe(project).into_iter().map(|it| it.id);
        let releases = HashMap::<_, _>::from_iter(ids.zip(&project.found.releases));
        Tally::of(&report.diagnostics, |id| releases.get(id).copied(), &self.settings)
    }
}

fn without_known(mut report: Report, Verdict { known_in, alike }: Verdict) -> Report {
    for (new, old) in alike {
        let note = "the baseline has one like it, which may be this one or the one here".to_owned();
        let location = report.diagnostics[old].location.clone();
        report.diagnostics[new].related.extend(location.map(|location| Related { location, note }));
    }
    let mut old = 0;
    for (at, mut finding) in std::mem::take(&mut report.diagnostics).into_iter().enumerate() {
        if let Some(known_in) = known_in.get(&at) {
            let releases = finding.releases.iter().flatten();
            let new_in = Vec::from_iter(releases.filter(|id| !known_in.contains(*id)).cloned());
            if !new_in.is_empty() {
                finding.releases = Some(new_in);
            } else {
                old += 1;
                if !finding.is_failure {
                    continue;
                }
                // Silence would say that there is nothing to find.
                (finding.severity, finding.fix) = (Severity::Note, None);
                finding
                    .notes
                    .push("it is in the baseline, and what it stops is not checked".into());
            }
        }
        report.diagnostics.push(finding);
    }
    report.in_baseline = Some(old);
    report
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
