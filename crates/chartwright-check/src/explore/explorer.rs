//! Renders a scenario, checks the output, and counts the work and the coverage.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use chartwright::internal::ReleaseBuilderInternals;
use chartwright::{Error, ErrorKind, Release, ReleaseBuilder, internal};
use chartwright_yaml::KeyPath;

use super::admission::GivenParts;
use super::budget::Budget;
use super::flags::Flags;
use super::generator::ValueGenerator;
use super::problem::Problem;
use super::scenario::{Change, Scenario};
use super::seen_objects::SeenObjects;
use super::solver::Solver;
use super::target_field;
use super::tracer::{Branch, ConditionTracer};
use super::trial::{FailedValue, Scope, Trial, UntakenBranch};
use super::uses::Uses;
use crate::analysis::{Analysis, Failure, Options};
use crate::checker::Checker;

/// A helper's condition depends on other values at each call. This many calls are solved.
const CALLS_PER_BRANCH: usize = 3;
/// How many of the blocks around a branch are recorded.
const MOST_GUARDS: usize = 16;

pub(super) struct Explorer<'l> {
    pub checker: &'l Checker,
    /// The user's release.
    pub plain: ReleaseBuilder,
    /// The same, with the APIs that the cluster serves, and without templates that do not parse.
    pub given: ReleaseBuilder,
    pub generator: ValueGenerator,
    pub budget: Budget<'l>,
    /// The options for a whole release: its `crds/` are parsed once, and count as the cluster's.
    pub release_options: Options,
    /// For some templates, which also need the CRDs that the others make.
    pub template_options: Options,
    /// The errors of templates that a whole render leaves out, so that they hide no others.
    pub broken: Vec<Error>,
    pub objects: SeenObjects,
    pub given_parts: GivenParts,
    /// The blank values for which the user's release prints a default.
    pub optional: HashSet<KeyPath>,
    /// Whether trials work out how to reach the branches that they miss. They then only validate
    /// their objects, since most are steps towards better values.
    pub is_searching: bool,
    /// The branches whose conditions need not be solved again, unless they are in `route`.
    pub done: HashSet<Branch>,
    pub route: Vec<Branch>,
    pub cancellation: Option<Error>,
}

impl Explorer<'_> {
    /// There is no trial once the budget is spent.
    pub fn run(&mut self, scenario: &Scenario, scope: &Scope) -> Option<Trial> {
        if self.budget.is_spent() || self.cancellation.is_some() {
            return None;
        }
        let flags = Flags::new(scenario, &mut self.generator, &self.given)?;
        let mut settings = flags.applied_to(&self.given);
        let (options, failures) = match scope.clone() {
            Scope::Templates(names) => {
                settings = settings.only_templates(move |name| names.contains(name));
                (self.template_options.clone(), Vec::new())
            }
            Scope::Release | Scope::AllRules => {
                let broken = self.broken.iter().filter_map(Error::template);
                broken.for_each(|template| internal::leave_out(&mut settings, template));
                let failure = |error: &Error| Failure { error: error.clone(), repairs: Vec::new() };
                (self.release_options.clone(), self.broken.iter().map(failure).collect())
            }
        };
        let mut trial = settings.watched(|render| {
            let mut tracer = ConditionTracer::default();
            let analyse = |release: Release| {
                Analysis::of_release(&options, settings.clone(), release, Vec::new(), failures)
            };
            let outcome = render.run(&mut tracer).map(analyse);
            self.read(tracer, flags, outcome, render.context().steps())
        });
        trial.work += Budget::cost_of_changes(scenario.changes.len());
        trial.work += trial.release().map_or(0, Budget::cost_of_output);
        let mut work = trial.work;
        match &trial.outcome {
            Ok(analysis) => {
                trial.problems = Problem::of_validation(analysis);
                if matches!(scope, Scope::AllRules) {
                    trial.problems.extend(Problem::of_other_rules(analysis));
                    trial.problems.retain(|it| self.given_parts.admits(it, analysis));
                    work = Budget::cost_of_check(trial.work);
                } else if !self.is_searching {
                    trial.problems.extend(Problem::of_each_object(analysis));
                }
                let markers = scenario.generated().filter_map(|it| self.generator.marker(it));
                trial.target_fields = target_field::find(markers.collect(), analysis);
            }
            Err(error) if error.kind() == ErrorKind::Cancelled => {
                self.cancellation = Some(error.clone())
            }
            Err(error) => {
                trial.problems.extend(Problem::of_error(error));
                work += Budget::COST_OF_ERROR;
            }
        }
        self.budget.count(work, &trial.taken);
        Some(trial)
    }

    fn read(
        &mut self,
        tracer: ConditionTracer<'_>,
        flags: Flags,
        outcome: Result<Analysis, Error>,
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
            if self.is_searching { self.untaken(&tracer, &taken) } else { (vec![], 0) };
        let open = tracer.open.iter().rev().flatten().take(MOST_GUARDS);
        let detours = open.flat_map(|&it| Solver::changes_for(&tracer, &self.generator, it).0);
        let lacking_apis = tracer.lacking_apis.iter().map(|it| String::from_utf8_lossy(it).into());
        Trial {
            flags,
            outcome,
            problems: Vec::new(),
            taken,
            untaken,
            detours: detours.filter(|it: &Change| !it.misdescribes_cluster()).collect(),
            uses,
            failed_values,
            lacking_apis: lacking_apis.collect(),
            target_fields: Vec::new(),
            work: Budget::cost_of_render(steps, tracer.terms.len() + solved, tracer.uses.len()),
            texts: tracer.texts,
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
                let route = [branch].into_iter().chain(guards).collect();
                untaken.push(UntakenBranch { route, changes, template: decision.template });
            }
        }
        (untaken, visited)
    }
}
