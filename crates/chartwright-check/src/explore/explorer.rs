//! Renders a scenario, checks the output, and counts the work and the coverage.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use chartwright::{Error, ErrorKind, Release, ReleaseBuilder};
use chartwright_yaml::KeyPath;

use super::budget::Budget;
use super::flags::Flags;
use super::generator::ValueGenerator;
use super::problem::Problem;
use super::scenario::{Change, Scenario};
use super::solver::Solver;
use super::target_field::{self, TargetField};
use super::tracer::{Branch, ConditionTracer, Uses};
use crate::checker::Checker;
use crate::code::Severity;
use crate::finding::coded;
use chartwright_kube::Content;
use chartwright_kube::Object;
use chartwright_kube::schema::Catalog;
use chartwright_kube::validate;

/// A helper's condition depends on other values at each call. This many calls are solved.
const CALLS_PER_BRANCH: usize = 3;
/// How many of the blocks around a branch are recorded.
const MOST_GUARDS: usize = 16;

pub(super) struct Explorer<'l> {
    pub checker: &'l Checker,
    pub given: ReleaseBuilder,
    pub generator: ValueGenerator,
    pub budget: Budget<'l>,
    /// The CRDs that the user's release and the cluster have.
    pub crds: Vec<Object<'l>>,
    /// Whether trials also work out how to reach the branches that they miss.
    pub solves_conditions: bool,
    /// The branches whose conditions need not be solved again, unless they are in `route`.
    pub done: HashSet<Branch>,
    pub route: Vec<Branch>,
    pub cancellation: Option<Error>,
}

/// What one render showed.
pub(super) struct Trial {
    pub flags: Flags,
    pub outcome: Result<Release, Error>,
    pub problems: Vec<Problem>,
    pub taken: BTreeSet<Branch>,
    pub untaken: Vec<UntakenBranch>,
    /// The changes that may avoid the block in which the chart called `fail`.
    pub detours: Vec<Change>,
    pub uses: BTreeMap<KeyPath, Uses>,
    /// The values that the failing action was given.
    pub failed_values: Vec<FailedValue>,
    pub texts: HashSet<(u32, u32)>,
    pub lacking_apis: Vec<String>,
    pub target_fields: Vec<(KeyPath, Vec<TargetField>)>,
    /// What the render cost.
    pub work: u64,
}

pub(super) struct FailedValue {
    pub path: KeyPath,
    pub is_blank: bool,
}

/// A branch that was not taken, and the changes that may take it.
pub(super) struct UntakenBranch {
    /// The branch, then those that it lies in.
    pub route: Vec<Branch>,
    pub changes: Vec<Change>,
}

impl Explorer<'_> {
    /// Runs one template, or all. There is no trial once the budget is spent.
    pub fn run(&mut self, scenario: &Scenario, template: Option<&str>) -> Option<Trial> {
        if self.budget.is_spent() || self.cancellation.is_some() {
            return None;
        }
        let mut flags = Flags::new(scenario, &mut self.generator, &self.given)?;
        if let Some(template) = template.map(str::to_owned) {
            flags.release = flags.release.only_templates(move |name| name == template);
        }
        let mut trial = flags.release.clone().watched(|render| {
            let mut tracer = ConditionTracer::default();
            let outcome = render.run(&mut tracer);
            self.read(tracer, flags, outcome, render.context().steps())
        });
        match &trial.outcome {
            Ok(release) => {
                trial.work += Budget::cost_of_output(release);
                (trial.problems, trial.target_fields) = self.examine(release, scenario);
            }
            Err(error) if error.kind() == ErrorKind::Cancelled => {
                self.cancellation = Some(error.clone())
            }
            Err(error) => trial.problems.extend(Problem::of_error(error)),
        }
        self.budget.count(trial.work, &trial.taken);
        Some(trial)
    }

    fn read(
        &mut self,
        tracer: ConditionTracer<'_>,
        flags: Flags,
        outcome: Result<Release, Error>,
        steps: u64,
    ) -> Trial {
        self.budget.learn(&tracer.templates);
        let charts = &self.generator.charts;
        let path = |id| charts.as_set_by_user(tracer.terms.path(id));
        let mut uses = BTreeMap::<_, Uses>::new();
        for (&id, more) in &tracer.uses {
            uses.entry(path(id)).or_default().add(*more, tracer.terms.held(id));
        }
        let failed_values = tracer
            .failed_values
            .iter()
            .map(|&id| FailedValue { path: path(id), is_blank: !tracer.terms.held(id).is_true() });
        let failed_values = failed_values.filter(|it| !it.path.is_empty()).collect();
        for &(id, text) in &tracer.compared {
            let texts = self.generator.compared.entry(path(id)).or_default();
            texts.insert(String::from_utf8_lossy(text).into());
        }

        let taken: BTreeSet<_> = tracer.decisions.iter().map(|it| it.taken).collect();
        let (untaken, solved) =
            if self.solves_conditions { self.untaken(&tracer, &taken) } else { (vec![], 0) };
        let open = tracer.open.iter().rev().flatten().take(MOST_GUARDS);
        let detours =
            open.flat_map(|&it| Solver::changes_for(&tracer, &self.generator, it).0).collect();
        let work = Budget::cost_of_render(steps, tracer.terms.len() + solved, tracer.uses.len());
        let lacking_apis =
            tracer.lacking_apis.iter().map(|it| String::from_utf8_lossy(it).into()).collect();
        let (problems, target_fields, texts) = (Vec::new(), Vec::new(), tracer.texts);
        Trial {
            flags,
            outcome,
            problems,
            taken,
            untaken,
            detours,
            uses,
            failed_values,
            texts,
            lacking_apis,
            target_fields,
            work,
        }
    }

    /// Also gives the number of terms that were visited.
    fn untaken(
        &self,
        tracer: &ConditionTracer<'_>,
        taken: &BTreeSet<Branch>,
    ) -> (Vec<UntakenBranch>, usize) {
        let (mut untaken, mut visited) = (Vec::<UntakenBranch>::new(), 0);
        let mut offered = BTreeMap::<Branch, Vec<usize>>::new();
        for (index, decision) in tracer.decisions.iter().enumerate() {
            let branch = decision.taken.opposite();
            let is_wanted = !self.done.contains(&branch) || self.route.contains(&branch);
            if !is_wanted || taken.contains(&branch) || !self.budget.knows(branch) {
                continue;
            }
            let earlier = offered.entry(branch).or_default();
            if earlier.len() == CALLS_PER_BRANCH || !self.budget.affords(visited) {
                continue;
            }
            let (changes, terms) = Solver::changes_for(tracer, &self.generator, index);
            visited += terms;
            if !changes.is_empty() && earlier.iter().all(|&it| untaken[it].changes != changes) {
                let outer = std::iter::successors(decision.outer, |&it| tracer.decisions[it].outer);
                let guards = outer.take(MOST_GUARDS).map(|it| tracer.decisions[it].taken);
                earlier.push(untaken.len());
                untaken.push(UntakenBranch {
                    route: [branch].into_iter().chain(guards).collect(),
                    changes,
                });
            }
        }
        (untaken, visited)
    }

    /// Objects are judged one by one: where pods would run says nothing of generated values.
    fn examine(
        &self,
        release: &Release,
        scenario: &Scenario,
    ) -> (Vec<Problem>, Vec<(KeyPath, Vec<TargetField>)>) {
        let options = &self.checker.options;
        let manifests = release.manifests().iter().enumerate().filter(|(_, it)| !options.skips(it));
        let contents: Vec<_> = manifests
            .filter_map(|(input, manifest)| Content::read(input, manifest.text()).ok())
            .collect();
        let objects: Vec<_> = contents.iter().flat_map(Content::objects).collect();
        let version = release.kube_version();
        let mut catalog = Catalog::new(version.major(), version.minor(), &options.api_versions);
        catalog.add_crds(&self.crds);
        catalog.add_crds(&objects);

        let findings = validate::objects(&objects, &catalog).into_iter().map(coded);
        let errors = findings.filter(|it| it.code.severity() == Severity::Error);
        let target_fields = scenario.generated().filter_map(|path| {
            Some((
                path.clone(),
                target_field::find(&self.generator.marker(path)?, &objects, &catalog),
            ))
        });
        (
            errors.filter_map(|it| Problem::of_finding(it, release)).collect(),
            target_fields.collect(),
        )
    }
}
