//! Checks the selected releases on all cores, and makes one report of theirs.

use std::collections::{HashMap, HashSet};

use chartwright_project::{Gap, Inputs, Project, ReleaseSpec, Selection};

use super::merge::Merged;
use super::shared_values::drop_those_read_elsewhere;
use super::survey::Loaded;
use super::{Repository, failed};
use crate::code::{Code, Severity};
use crate::diagnostic::Diagnostic;
use crate::parallel::{self, Charts};
use crate::policy::heed_comments_on_disk;
use crate::report::{CheckedRelease, Reach, Report};

impl Repository {
    /// Checks the selected releases. One that is broken does not stop the others, and a finding
    /// that several have comes once, with [their names](Diagnostic::releases).
    pub fn check(&self, project: &Project, selection: &Selection, inputs: &dyn Inputs) -> Report {
        self.under_baseline(self.check_selected(project, selection, inputs), project, selection)
    }

    /// The same, with the findings that are in the baseline.
    pub(super) fn check_selected(
        &self,
        project: &Project,
        selection: &Selection,
        inputs: &dyn Inputs,
    ) -> Report {
        let (repository, loaded) = self.surveyed(project, selection, inputs);
        repository.check_surveyed(project, selection, loaded, inputs)
    }

    fn check_surveyed(
        &self,
        project: &Project,
        selection: &Selection,
        loaded: Loaded<'_>,
        inputs: &dyn Inputs,
    ) -> Report {
        let all = &project.found.releases;
        let described = self.describe(project);
        let selected =
            Vec::from_iter(selection.releases.iter().copied().filter(|&at| at < all.len()));
        inputs.prefetch(&Vec::from_iter(selected.iter().map(|&at| &*all[at].chart)));
        let charts = Charts::of(selected.iter().map(|&at| &all[at])).with_loaded(loaded);
        // For each chart, its first release that is selected.
        let explored: HashMap<_, _> =
            selected.iter().rev().map(|&at| (&all[at].chart, at)).collect();
        let given_values: HashSet<_> =
            all.iter().filter(|it| !it.is_defaults()).map(|it| &it.chart).collect();

        let work = |at: usize| {
            let spec = &all[at];
            let prepared = charts.take_with_memo(&spec.chart, inputs).and_then(|memo| {
                let (checker, release) = self.prepare(spec, memo.chart(), inputs)?;
                Ok((checker.with_memo(Some(memo)), release))
            });
            let mut report = match prepared {
                Ok((checker, release)) => {
                    self.examine(spec, &checker, &release, explored[&spec.chart] == at)
                }
                Err(failure) => failed(spec, &failure, inputs),
            };
            if spec.is_defaults() && given_values.contains(&spec.chart) {
                excuse_defaults(&mut report);
            }
            report
        };
        let (mut total, mut merged, mut done) = (Report::default(), Merged::default(), 0);
        self.show_progress(done, selected.len());
        parallel::map_by_chart(all, &selected, self.jobs, work, |at, mut report| {
            merged.add(at, &names_of(&all[at]), std::mem::take(&mut report.diagnostics));
            add_totals(&mut total, report);
            done += 1;
            self.show_progress(done, selected.len());
        });
        drop_those_read_elsewhere(&mut merged.findings, all, &self.values);

        let overlay = inputs.overlay();
        let problems = project.found.problems.iter().map(|it| Diagnostic::of_problem(it, &overlay));
        let mut of_no_release = Vec::from_iter(problems);
        of_no_release.extend(self.check_sets(project, selection, &mut total));
        of_no_release.extend(self.notes_of(&project.found.gaps));
        drop_repeated_gaps(&mut of_no_release, merged.findings.iter().map(|it| &it.0));
        let of_no_release = of_no_release.into_iter().map(|it| (it, Vec::new()));
        for (diagnostic, releases) in of_no_release.chain(merged.findings) {
            let releases = Some(releases.iter().map(|&at| described[at].id.clone()).collect());
            total.diagnostics.push(Diagnostic { releases, ..diagnostic });
        }
        total.releases = Some(selected.iter().map(|&at| described[at].clone()).collect());
        total.place_releases(&described, all);
        heed_comments_on_disk(&mut total, &overlay);
        total.finished()
    }

    /// The notes on what is unknown of the repository as a whole, at the levels of the settings.
    pub(super) fn notes_of(&self, gaps: &[Gap]) -> Vec<Diagnostic> {
        let notes = Report::of(gaps.iter().map(Diagnostic::of_gap).collect());
        self.checker(None).policy.apply(notes).diagnostics
    }

    /// All releases of the project, in its order, as reports name them.
    pub fn describe(&self, project: &Project) -> Vec<CheckedRelease> {
        CheckedRelease::all(&project.found.releases, self.namespace.as_deref().unwrap_or("default"))
    }

    pub(super) fn show_progress(&self, done: usize, all: usize) {
        self.progress.iter().for_each(|show| show(done, all));
    }
}

pub(super) fn names_of(spec: &ReleaseSpec) -> [&str; 2] {
    [&spec.name, spec.namespace.as_deref().unwrap_or("default")]
}

/// A variable is used in the manifests and in the release that one of them declares.
fn drop_repeated_gaps<'d>(
    diagnostics: &mut Vec<Diagnostic>,
    of_releases: impl Iterator<Item = &'d Diagnostic>,
) {
    let key = |it: &Diagnostic| {
        let line = it.location.as_ref().map(|it| (it.file.as_str(), it.line));
        (it.code == Code::UncheckedInput).then(|| format!("{line:?} {}", it.message))
    };
    let mut seen: HashSet<_> = of_releases.filter_map(key).collect();
    diagnostics.retain(|it| key(it).is_none_or(|key| seen.insert(key)));
}

/// A chart may ask for values, or render nothing without them, if other releases give them.
fn excuse_defaults(report: &mut Report) {
    report.diagnostics.retain(|it| it.code != Code::NoObjects);
    for refusal in report.diagnostics.iter_mut().filter(|it| it.is_refusal) {
        refusal.severity = Severity::Note;
        refusal
            .notes
            .push("the chart needs values, so only its other releases were checked".into());
    }
}

pub(super) fn add_totals(total: &mut Report, report: Report) {
    total.objects += &report.objects;
    if total.files.is_empty() {
        total.files = report.files;
    }
    if let Some(reach) = report.coverage {
        let sum = total.coverage.get_or_insert(Reach { is_complete: true, ..Reach::default() });
        sum.branches += reach.branches;
        sum.reached += reach.reached;
        sum.renders += reach.renders;
        sum.spent = sum.spent.saturating_add(reach.spent);
        sum.is_complete &= reach.is_complete;
        sum.missed.extend(reach.missed);
    }
}
