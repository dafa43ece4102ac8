//! Diffs every release of a repository against a git revision.

mod inputs;
mod pairs;

use std::convert::Infallible;
use std::path::{MAIN_SEPARATOR, Path};

use chartwright::ReleaseBuilder;
use chartwright::internal::real_path;
use chartwright_project::batch::Shard;
use chartwright_project::git::Base;
use chartwright_project::paths::openable;
use chartwright_project::{
    Changes, Inputs, Installer, Problem, Project, ReleaseSpec, Selection, Settings, Unknown,
};

use self::pairs::Pair;
use super::merge::Merged;
use super::run::{add_totals, names_of};
use super::{Repository, failed};
use crate::Checker;
use crate::code::{Code, Severity};
use crate::diagnostic::Diagnostic;
use crate::diff::{Diff, ReleaseDiff, ReleaseStatus, RepositoryDiff, Upgrade, ValueReuse};
use crate::parallel::{self, Charts};
use crate::report::Report;

/// What [`Repository::diff`] compares.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// The old side.
    pub base: Base,
    /// Only the releases of this environment.
    pub environment: Option<String>,
    /// Only this part of the releases that may have changed.
    pub shard: Option<Shard>,
}

impl Comparison {
    /// All releases, against `base`.
    pub fn new(base: Base) -> Comparison {
        Comparison { base, environment: None, shard: None }
    }
}

/// The repository at one revision.
struct Revision<'a, I> {
    repository: &'a Repository,
    project: &'a Project,
    inputs: I,
}

impl Repository {
    /// Predicts the upgrade of each release from the base to the work tree, which is only read.
    ///
    /// `inputs` is called with today's settings, and with those of the base's temporary folder.
    pub fn diff<I: Inputs>(
        &self,
        project: &Project,
        comparison: &Comparison,
        inputs: impl Fn(&Settings) -> I,
    ) -> Result<RepositoryDiff, Problem> {
        let base = &comparison.base;
        let mut changes = Changes::of_files(base.changed_files()?);
        let checkout = base.check_out()?;
        let folder = real_path(openable(&project.folder));
        let folder =
            checkout.root().join(folder.strip_prefix(base.root()).unwrap_or(Path::new("")));

        // What is wrong with the base must not stop the change that puts it right.
        let (settings, mut old_problems) = match Settings::find(&folder) {
            Ok(settings) => (settings, Vec::new()),
            Err(problem) => (Settings::without_file(checkout.root()), vec![problem]),
        };
        let old_inputs = inputs(&settings);
        let mut old_project = Project::load(&folder, &settings, &old_inputs);
        if folder.is_dir() {
            old_problems.append(&mut old_project.found.problems);
        }
        let old_repository = Repository { settings, ..self.clone() };
        let old =
            Revision { repository: &old_repository, project: &old_project, inputs: old_inputs };
        let new = Revision { repository: self, project, inputs: inputs(&self.settings) };

        let mut pairs =
            pairs::pair((old.releases(), checkout.root()), (new.releases(), base.root()));
        let is_all = changes.touch_settings(&self.settings);
        pairs.retain(|&pair| match pair {
            Pair::Both(_, at) => {
                new.is_in(at, comparison) && (is_all || changes.affect(&new.releases()[at]))
            }
            Pair::Added(at) => new.is_in(at, comparison),
            // It may only be in a file that cannot be read.
            Pair::Removed(at) => old.is_in(at, comparison) && project.found.problems.is_empty(),
        });
        if let Some(mut kept) = comparison.shard.map(Shard::pattern) {
            pairs.retain(|_| kept.next() == Some(true));
        }
        for at in pairs.iter().filter_map(|it| it.old()) {
            checkout.lend_ignored_files(&old.releases()[at], &changes);
        }

        let mut selection = Selection::default();
        selection.releases = pairs.iter().filter_map(|it| it.current()).collect();
        let (surveyed, _) = self.surveyed(project, &selection, &new.inputs);
        let new = Revision { repository: &surveyed, ..new };

        let temporary = format!("{}{MAIN_SEPARATOR}", checkout.root().display());
        let in_base = format!("{}:", base.short_name());
        let (mut report, releases) = self.compare(&pairs, &old, &new, [&temporary, &in_base]);
        let overlay = new.inputs.overlay();
        let of_problem = |it| Diagnostic::of_problem(it, &overlay);
        let old_problems = old_problems.iter().map(of_problem).map(|mut it| {
            it.replace_folder(&temporary, &in_base);
            let message = format!("the base cannot be read in full: {}", it.message);
            Diagnostic { severity: Severity::Warning, message, ..it }
        });
        let problems = project.found.problems.iter().map(of_problem).chain(old_problems);
        report.diagnostics.extend(problems.map(|it| Diagnostic { releases: Some(vec![]), ..it }));
        let remark = base.is_behind().map(|name| {
            let commit = base.short_name();
            format!(
                "The base is {commit}, where HEAD left {name}. `--base {name}..` is {name} itself."
            )
        });
        let (base, remarks) = (Some(base.short_name().to_owned()), Vec::from_iter(remark));
        Ok(RepositoryDiff { report: report.finished(), releases, base, remarks })
    }

    fn compare<I: Inputs>(
        &self,
        pairs: &[Pair],
        old: &Revision<'_, I>,
        new: &Revision<'_, I>,
        [temporary, in_base]: [&str; 2],
    ) -> (Report, Vec<ReleaseDiff>) {
        let old_charts = old.charts(pairs.iter().filter_map(|it| it.old()));
        let new_charts = new.charts(pairs.iter().filter_map(|it| it.current()));
        let work = |number: usize| {
            let old = pairs[number].old().map(|at| old.prepare(at, &old_charts));
            let new = pairs[number].current().map(|at| new.prepare(at, &new_charts));
            let (status, mut diff) = diff_of(old, new)?;
            diff.replace_folder(temporary, in_base);
            Some((status, diff))
        };
        let old_names = old.repository.describe(old.project);
        let new_names = self.describe(new.project);
        let (mut total, mut merged, mut releases) = (Report::default(), Merged::default(), vec![]);
        self.show_progress(0, pairs.len());
        let Ok(()) = parallel::map(pairs.len(), self.jobs, work, |number, result| {
            let (spec, release) = match pairs[number] {
                Pair::Both(_, at) | Pair::Added(at) => (&new.releases()[at], new_names[at].clone()),
                Pair::Removed(at) => (&old.releases()[at], old_names[at].without_folder(temporary)),
            };
            if let Some((status, mut diff)) = result {
                let mut report = diff.take_report();
                merged.add(
                    releases.len(),
                    &names_of(spec),
                    std::mem::take(&mut report.diagnostics),
                );
                add_totals(&mut total, report);
                releases.push(ReleaseDiff { release, status, diff });
            }
            self.show_progress(number + 1, pairs.len());
            Ok::<(), Infallible>(())
        });
        for (diagnostic, numbers) in merged.findings {
            let ids = numbers.iter().map(|&at| releases[at].release.id.clone());
            total.diagnostics.push(Diagnostic { releases: Some(ids.collect()), ..diagnostic });
        }
        (total, releases)
    }
}

/// A release with its checker, or why it does not load.
type Prepared<'a> = (&'a ReleaseSpec, Result<(Checker, ReleaseBuilder), Box<Report>>);

impl<'a, I: Inputs> Revision<'a, I> {
    fn releases(&self) -> &'a [ReleaseSpec] {
        &self.project.found.releases
    }

    fn is_in(&self, at: usize, comparison: &Comparison) -> bool {
        let own = self.repository.settings.environment_of(&self.releases()[at]);
        comparison.environment.as_ref().is_none_or(|name| own.is_some_and(|it| *it.name == **name))
    }

    fn charts(&self, indexes: impl Iterator<Item = usize>) -> Charts<'a> {
        let specs = Vec::from_iter(indexes.map(|at| &self.releases()[at]));
        self.inputs.prefetch(&Vec::from_iter(specs.iter().map(|it| &*it.chart)));
        Charts::of(specs.into_iter())
    }

    fn prepare(&self, at: usize, charts: &Charts<'_>) -> Prepared<'a> {
        let spec = &self.releases()[at];
        let chart = charts.take(&spec.chart, &self.inputs);
        let prepared = chart.and_then(|it| self.repository.prepare(spec, &it, &self.inputs));
        (spec, prepared.map_err(|failure| Box::new(failed(spec, &failure, &self.inputs))))
    }
}

/// There is none for a release that is not upgraded.
fn diff_of(old: Option<Prepared<'_>>, new: Option<Prepared<'_>>) -> Option<(ReleaseStatus, Diff)> {
    let spec = new.as_ref().or(old.as_ref())?.0;
    let (mut status, mut diff) = match (old, new) {
        (_, Some((_, Err(report)))) => (ReleaseStatus::NotCompared, Diff::new_side_failed(*report)),
        (Some((_, Err(report))), _) => (ReleaseStatus::NotCompared, Diff::old_side_failed(*report)),
        (Some((old_spec, Ok((_, old)))), Some((_, Ok((checker, new))))) => {
            if inputs::are_the_same([(old_spec, &old), (spec, &new)]) {
                return None;
            }
            // The repository has all values of a release, so none is kept from before.
            let diff = checker.upgrade(&Upgrade::new(old, new).reuse(ValueReuse::Reset));
            let is_same = diff.changes().is_empty();
            (if is_same { ReleaseStatus::Unchanged } else { ReleaseStatus::Changed }, diff)
        }
        (None, Some((_, Ok((checker, new))))) => (ReleaseStatus::Added, checker.install(&new)),
        (Some((_, Ok((checker, old)))), None) => (ReleaseStatus::Removed, checker.uninstall(&old)),
        (None, None) => return None,
    };
    if !diff.is_compared() && status == ReleaseStatus::Unchanged {
        status = ReleaseStatus::NotCompared;
    }
    diff.findings_mut().retain_mut(|finding| soften(finding, spec, status));
    Some((status, diff))
}

/// Lowers the level of what is not certain to harm, and says whether it is worth a word.
fn soften(finding: &mut Diagnostic, spec: &ReleaseSpec, status: ReleaseStatus) -> bool {
    let is_installed = spec.declared_at.is_some() || spec.environment.is_some();
    let lacks_values = spec.gaps.iter().any(|it| it.unknown == Unknown::Values);
    let level = match status == ReleaseStatus::Removed {
        true if !is_installed => return false,
        // Nothing else is sure to uninstall a release that is no longer declared.
        true if finding.code == Code::DataLoss && spec.installer != Installer::Flux => {
            Severity::Warning
        }
        // A chart may ask for values, and a check says whether that is a fault.
        _ if finding.is_refusal && (spec.is_defaults() || lacks_values) => Severity::Note,
        _ if finding.is_of_old_side => Severity::Warning,
        _ => Severity::Error,
    };
    finding.severity = finding.severity.max(level);
    true
}

impl Pair {
    fn old(self) -> Option<usize> {
        if let Pair::Both(at, _) | Pair::Removed(at) = self { Some(at) } else { None }
    }

    fn current(self) -> Option<usize> {
        if let Pair::Both(_, at) | Pair::Added(at) = self { Some(at) } else { None }
    }
}
