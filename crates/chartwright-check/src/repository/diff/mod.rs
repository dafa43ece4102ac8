//! Diffs every release of a repository against a git revision.

mod inputs;
mod manifests;
mod moved;
mod pairs;
mod release;
mod revision;

use std::convert::Infallible;
use std::path::{MAIN_SEPARATOR, Path};

use chartwright::internal::real_path;
use chartwright_kube::phrases::{counted, listed};
use chartwright_project::batch::Shard;
use chartwright_project::git::{Base, Checkout};
use chartwright_project::paths::openable;
use chartwright_project::{
    Changes, Inputs, Installer, Place, Problem, Project, Selection, Settings,
};

use self::manifests::SetPair;
use self::moved::Application;
use self::pairs::Pair;
use self::revision::Revision;
use super::Repository;
use super::merge::Merged;
use super::run::{add_totals, names_of};
use crate::code::Severity;
use crate::diagnostic::Diagnostic;
use crate::diff::{ManifestsDiff, ReleaseDiff, RepositoryDiff};
use crate::parallel;
use crate::policy::heed_comments_on_disk;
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
        self.diff_with(project, comparison, &|settings| Box::new(inputs(settings)))
    }

    /// Not generic, so that it is compiled once.
    fn diff_with<'i>(
        &self,
        project: &Project,
        comparison: &Comparison,
        inputs: &dyn Fn(&Settings) -> Box<dyn Inputs + 'i>,
    ) -> Result<RepositoryDiff, Problem> {
        let base = &comparison.base;
        let (mut changes, checkout) = (base.changes()?, base.check_out()?);
        let folder = real_path(openable(&project.folder));
        let folder =
            checkout.root().join(folder.strip_prefix(base.root()).unwrap_or(Path::new("")));
        let (settings, old_project, old_inputs) = load_base(&folder, &checkout, inputs);
        let new_inputs = inputs(&self.settings);
        let old_repository = Repository { settings, ..self.clone() };
        let mut run = Run {
            old: Revision::new(&old_repository, &old_project, checkout.root(), &*old_inputs),
            new: Revision::new(self, project, base.root(), &*new_inputs),
            temporary: format!("{}{MAIN_SEPARATOR}", checkout.root().display()),
            in_base: format!("{}:", base.short_name()),
        };

        let mut remarks = Vec::from_iter(base.is_behind().map(|name| {
            let commit = base.short_name();
            format!(
                "The base is {commit}, where HEAD left {name}. `--base {name}..` is {name} itself."
            )
        }));
        let mut pairs = run.changed_pairs(&mut changes, &checkout, comparison);
        remarks.extend(run.drop_doubtful_removals(&mut pairs));
        let mut sets = run.changed_sets(comparison);
        if let Some(mut kept) = comparison.shard.map(Shard::pattern) {
            pairs.retain(|_| kept.next() == Some(true));
            sets.retain(|_| kept.next() == Some(true));
        }

        let mut selection = Selection::default();
        selection.releases = pairs.iter().filter_map(|it| it.current()).collect();
        let (surveyed, _) = self.surveyed(project, &selection, run.new.inputs);
        run.new.repository = &surveyed;

        let (mut report, releases) = run.compare(&pairs);
        let manifests = run.compare_sets(&sets, &mut report);
        report.diagnostics.extend(run.problems());
        heed_comments_on_disk(&mut report, &run.new.inputs.overlay());
        let report = self.without_old_findings(report, project);
        let base = Some(base.short_name().to_owned());
        Ok(RepositoryDiff { report, releases, manifests, base, remarks })
    }
}

/// What is wrong with the base is among its problems: it must not stop the change that mends it.
fn load_base<'i>(
    folder: &Path,
    checkout: &Checkout,
    inputs: &dyn Fn(&Settings) -> Box<dyn Inputs + 'i>,
) -> (Settings, Project, Box<dyn Inputs + 'i>) {
    let (settings, problem) = match Settings::find(folder) {
        Ok(settings) => (settings, None),
        Err(problem) => (Settings::without_file(checkout.root()), Some(problem)),
    };
    let inputs = inputs(&settings);
    let mut project = Project::load(folder, &settings, &*inputs);
    if !folder.is_dir() {
        // The change has added the folder.
        project.found.problems.clear();
    }
    project.found.problems.extend(problem);
    (settings, project, inputs)
}

struct Run<'a> {
    old: Revision<'a>,
    new: Revision<'a>,
    /// What the paths of the base start with.
    temporary: String,
    /// What reports have in its place.
    in_base: String,
}

impl Run<'_> {
    /// The releases that may be upgraded, installed or removed. No chart is fetched to tell.
    fn changed_pairs(
        &self,
        changes: &mut Changes,
        checkout: &Checkout,
        comparison: &Comparison,
    ) -> Vec<Pair> {
        let Run { old, new, .. } = self;
        let has_other_settings = changes.touch_settings(&new.repository.settings);
        let today = |path: &Path| checkout.in_work_tree(path).unwrap_or_else(|| path.to_owned());
        let is_excluded = |place: &Place| {
            let (file, settings) = (today(&place.file), &new.repository.settings);
            file.is_file()
                && !settings.includes(&file)
                && old.repository.settings.includes(&place.file)
        };
        let mut pairs = pairs::of_releases(old, new);
        pairs.retain(|&pair| {
            let (revision, at) = self.latest(pair);
            let spec = &revision.releases()[at];
            if !revision.is_in(spec, comparison.environment.as_deref()) {
                return false;
            }
            let has_other_chart = changes.affect_chart(&today(&spec.chart.path));
            let is_touched =
                has_other_chart || spec.values_files().any(|it| changes.touch(&today(it)));
            let may_differ = match pair {
                Pair::Both(..) => is_touched || spec.is_installed() || has_other_settings,
                Pair::Added(_) => is_touched || spec.is_installed(),
                // The settings now hide it from us, and not from its controller.
                Pair::Removed(_) if spec.declared_at.as_ref().is_some_and(is_excluded) => false,
                // A sparse work tree lacks charts that no change has removed.
                Pair::Removed(_) if spec.environment.is_some() && has_other_settings => true,
                Pair::Removed(_) => is_touched || spec.declared_at.is_some(),
            };
            let Some(before) = pair.old().filter(|_| may_differ).map(|at| &old.releases()[at])
            else {
                return may_differ;
            };
            checkout.lend_ignored_files(before, changes);
            pair.current().is_none()
                || has_other_chart
                || !inputs::are_declared_alike((old, before), (new, spec))
        });
        pairs
    }

    /// The side that has the release, today's if both do, and its index there.
    fn latest(&self, pair: Pair) -> (&Revision<'_>, usize) {
        match pair {
            Pair::Both(_, at) | Pair::Added(at) => (&self.new, at),
            Pair::Removed(at) => (&self.old, at),
        }
    }

    /// Whether less can be read than at the base, so that what is not found may still be there.
    fn has_unread_parts(&self) -> bool {
        self.new.unread_parts() > self.old.unread_parts()
    }

    /// It gives the remark that says so.
    fn drop_doubtful_removals(&self, pairs: &mut Vec<Pair>) -> Option<String> {
        let all = pairs.len();
        if self.has_unread_parts() {
            pairs.retain(|pair| pair.current().is_some());
        }
        let missing = Some(all - pairs.len()).filter(|&count| count > 0)?;
        Some(format!(
            "Not compared: {} of the base, which may be in what cannot be read now.",
            counted(missing, "release")
        ))
    }

    fn compare(&self, pairs: &[Pair]) -> (Report, Vec<ReleaseDiff>) {
        let Run { old, new, .. } = self;
        let old_charts = old.charts(pairs.iter().filter_map(|it| it.old()));
        let new_charts = new.charts(pairs.iter().filter_map(|it| it.current()));
        let work = |number: usize| {
            let old = pairs[number].old().map(|at| old.prepare(at, &old_charts));
            let new = pairs[number].current().map(|at| new.prepare(at, &new_charts));
            let (status, mut diff) = release::diff(old, new)?;
            let (revision, at) = self.latest(pairs[number]);
            let spec = &revision.releases()[at];
            if let Some(name) = &spec.application {
                let own = pairs[number].current();
                moved::keep(&mut diff, Application(&spec.cluster, name), &self.new, own);
            }
            diff.replace_folder(&self.temporary, &self.in_base);
            Some((status, diff))
        };
        let (mut total, mut merged, mut releases) = (Report::default(), Merged::default(), vec![]);
        new.repository.show_progress(0, pairs.len());
        let Ok(()) = parallel::map(pairs.len(), new.repository.jobs, work, |number, result| {
            if let Some((status, mut diff)) = result {
                let (revision, at) = self.latest(pairs[number]);
                let release = revision.described[at].without_folder(&self.temporary);
                let mut report = diff.take_report();
                let findings = std::mem::take(&mut report.diagnostics);
                merged.add(releases.len(), &names_of(&revision.releases()[at]), findings);
                add_totals(&mut total, report);
                releases.push(ReleaseDiff { release, status, diff });
            }
            new.repository.show_progress(number + 1, pairs.len());
            Ok::<(), Infallible>(())
        });
        for (diagnostic, numbers) in merged.findings {
            let ids = numbers.iter().map(|&at| releases[at].release.id.clone());
            total.diagnostics.push(Diagnostic { releases: Some(ids.collect()), ..diagnostic });
        }
        total.place_releases(&new.described, new.releases());
        (total, releases)
    }

    fn changed_sets(&self, comparison: &Comparison) -> Vec<SetPair> {
        let [old, new] = [&self.old, &self.new].map(|it| &it.project.found.manifests);
        let mut sets = manifests::changed_sets(old, new, !self.has_unread_parts());
        // A set from outside the folder is no longer found once it takes nothing from there.
        let folder = &self.old.project.folder;
        let is_inside =
            |it: &SetPair| it.old.declared_at.iter().all(|it| it.file.starts_with(folder));
        sets.retain(|it| !it.is_removal || is_inside(it));
        if let Some(name) = &comparison.environment {
            let environment = |it: &SetPair| self.new.repository.environment_of_set(&it.new);
            sets.retain(|it| environment(it).is_some_and(|it| *it.name == **name));
        }
        sets
    }

    /// Their findings and counts are added to `total`.
    fn compare_sets(&self, sets: &[SetPair], total: &mut Report) -> Vec<ManifestsDiff> {
        let (repository, mut merged, mut changed) =
            (self.new.repository, Merged::default(), vec![]);
        for (number, pair @ SetPair { old, new, is_removal }) in sets.iter().enumerate() {
            let version = repository.versions_of(repository.environment_of_set(new)).last();
            let mut diff = repository.checker_of_set(new, version).apply(old, new, *is_removal);
            if new.installer == Installer::ArgoCd {
                moved::keep(&mut diff, Application(&new.cluster, &new.name), &self.new, None);
            }
            diff.replace_folder(&self.temporary, &self.in_base);
            let mut report = diff.take_report();
            merged.add(number, &[], std::mem::take(&mut report.diagnostics));
            add_totals(total, report);
            if !diff.changes().is_empty() {
                changed.push(ManifestsDiff { id: pair.id(), diff });
            }
        }
        for (mut diagnostic, numbers) in merged.findings {
            let ids = Vec::from_iter(numbers.iter().map(|&at| sets[at].id()));
            diagnostic.notes.push(format!("applied by {}", listed(ids.iter().map(String::as_str))));
            total.diagnostics.push(Diagnostic { releases: Some(Vec::new()), ..diagnostic });
        }
        changed
    }

    /// Today's problems are errors. Those that only the base has are warnings.
    fn problems(&self) -> Vec<Diagnostic> {
        let overlay = self.new.inputs.overlay();
        let of_problem =
            |it| Diagnostic { releases: Some(Vec::new()), ..Diagnostic::of_problem(it, &overlay) };
        let [old, new] = [&self.old, &self.new].map(|it| &it.project.found.problems);
        let is_mended = |problem: &&Problem| {
            let message = problem.message.replace(&self.temporary, "");
            new.iter().all(|it| it.message != message)
        };
        let mended = old.iter().filter(is_mended).map(of_problem).map(|mut it| {
            it.replace_folder(&self.temporary, &self.in_base);
            let message = format!("the base cannot be read in full: {}", it.message);
            Diagnostic { severity: Severity::Warning, message, is_of_old_side: true, ..it }
        });
        new.iter().map(of_problem).chain(mended).collect()
    }
}
