//! Tries to reach each branch that no render has taken, from a scenario that reached its condition.
//!
//! Only the template that holds the branch is run, which makes a large chart affordable.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;

use chartwright::ErrorKind;
use chartwright_yaml::KeyPath;

use super::explorer::Explorer;
use super::goals::{Goal, Goals};
use super::problem::{Candidate, Problem, ProblemKey};
use super::repair::Repaired;
use super::scenario::{Change, Scenario, Union};
use super::tracer::Branch;
use super::trial::{Scope, TemplateName, Trial};
use super::uses::Uses;
use crate::code::Code;

/// How many more changes may follow the first for one branch.
const MOST_FOLLOW_UPS: usize = 8;
/// After this many goals in a row without a new problem, several are tried in one render. That
/// keeps the cost of a large, uniform chart linear.
const QUIET_GOALS: usize = 48;
const LARGEST_BATCH: usize = 512;
/// Subcharts are searched only until this share of the budget is spent, in percent, so that the
/// later phases can still check the chart itself.
const SHARE_WITH_SUBCHARTS: u64 = 30;

/// A scenario with which a template wrote something new and well formed.
pub(super) struct Part {
    pub scenario: Scenario,
    /// The branches that it was the first to take.
    pub branches: Vec<Branch>,
    pub has_new_object: bool,
}

#[derive(Default)]
pub(super) struct Search {
    goals: Goals,
    /// Output that is not YAML says little of the cause, so the newest change is part of the key.
    candidates: BTreeMap<(ProblemKey, Option<KeyPath>), Candidate>,
    /// The problems that each template has without any change of its own.
    initial: BTreeSet<ProblemKey>,
    written: HashSet<(u32, u32)>,
    quiet_goals: usize,
    pub parts: Vec<Part>,
    /// The scenarios that took a new branch by turning a switch on or by picking a mode.
    pub choices: Vec<Scenario>,
    /// Every value that a template used.
    pub used: BTreeSet<KeyPath>,
}

impl Search {
    /// Searches from a scenario that every other then builds on.
    pub fn run(explorer: &mut Explorer<'_>, start: &Scenario) -> Search {
        let mut search = Search::default();
        for member in &explorer.generator.charts.members {
            let from = Rc::new(start.with_all(member.switches.iter().cloned()));
            member.templates().for_each(|name| search.goals.add_first_render(name.into(), &from));
        }
        while let Some(goal) = search.goals.pop(&explorer.done) {
            if !goal.is_in_root_chart() {
                explorer.budget.allow(SHARE_WITH_SUBCHARTS);
            }
            if explorer.budget.is_spent() {
                break;
            }
            match search.quiet_goals < QUIET_GOALS {
                true => search.try_goal(explorer, goal),
                false => search.try_batch(explorer, goal),
            }
        }
        search
    }

    /// Those of the chart itself first, and those that need few changes.
    pub fn take_candidates(&mut self) -> Vec<Candidate> {
        let mut candidates: Vec<_> = std::mem::take(&mut self.candidates).into_values().collect();
        candidates.sort_by_key(|it| (it.depth(), it.scenario.changes.len()));
        candidates
    }

    fn try_goal(&mut self, explorer: &mut Explorer<'_>, goal: Goal) {
        let (mut scenario, scope) = (goal.scenario(), Scope::of(&goal.template));
        let mut fixed = goal.change.clone().map_or(scenario.changes.clone(), |it| vec![it]);
        let route = &goal.route;
        explorer.route.clone_from(route);
        self.quiet_goals += 1;
        for _ in 0..=MOST_FOLLOW_UPS {
            let Some(repaired) = explorer.repair(scenario, &scope, &fixed) else { return };
            if goal.change.is_none() {
                self.initial.extend(repaired.trial.problems.iter().map(|it| it.key.clone()));
            }
            let from = Rc::new(repaired.scenario.clone());
            self.add_goals(explorer, &repaired.trial, |_| Some((&goal.template, &from)));
            self.record(explorer, &repaired);
            if route.first().is_none_or(|branch| repaired.trial.taken.contains(branch)) {
                break;
            }
            // The condition needs more, or the change has closed a block on the way to it.
            self.quiet_goals = 0;
            let untaken = route.iter().flat_map(|branch| {
                repaired.trial.untaken.iter().filter(|it| it.route[0] == *branch)
            });
            let is_new = |change: &&Change| repaired.scenario.is_open_to(change, &fixed);
            let Some(change) = untaken.flat_map(|it| &it.changes).find(is_new) else { break };
            scenario = repaired.scenario.with(change.clone());
            fixed.push(change.clone());
        }
        explorer.done.extend(route.first().filter(|it| explorer.budget.has_reached(**it)));
    }

    /// If anything goes wrong, the goals are tried again one by one.
    fn try_batch(&mut self, explorer: &mut Explorer<'_>, first: Goal) {
        let more = std::iter::from_fn(|| self.goals.pop(&explorer.done));
        let size = self.quiet_goals.min(LARGEST_BATCH);
        let goals: Vec<_> = [first].into_iter().chain(more).take(size).collect();
        let (mut union, mut own) = (Union::default(), BTreeMap::<_, Union>::new());
        let (batch, mut unfinished): (Vec<_>, Vec<_>) = goals.into_iter().partition(|goal| {
            let scenario = goal.scenario();
            union.add(&scenario) && own.entry(goal.template.clone()).or_default().add(&scenario)
        });
        explorer.route.clear();
        let scope = Scope::Templates(Arc::new(own.keys().cloned().collect()));
        let completed = explorer.complete_without_errors(union.scenario, &scope);
        match completed.filter(|it| it.trial.problems.iter().all(|it| self.is_known(it))) {
            Some(repaired) => {
                let own: HashMap<_, _> =
                    own.into_iter().map(|(name, it)| (name, Rc::new(it.scenario))).collect();
                let files = repaired.trial.release().into_iter().flat_map(|it| it.files());
                let by_source: HashMap<_, _> = files
                    .filter_map(|it| Some((it.source_number(), own.get_key_value(it.name())?)))
                    .collect();
                self.add_goals(explorer, &repaired.trial, |source| by_source.get(&source).copied());
                self.record(explorer, &repaired);
                let taken = &repaired.trial.taken;
                let is_missed = |it: &Goal| it.route.first().is_some_and(|it| !taken.contains(it));
                let (missed, reached): (Vec<_>, Vec<_>) = batch.into_iter().partition(is_missed);
                let is_paying = reached.len() > missed.len() + unfinished.len();
                self.quiet_goals = if is_paying { self.quiet_goals + reached.len() } else { 0 };
                unfinished.extend(missed);
            }
            None => {
                self.quiet_goals = 0;
                unfinished.extend(batch);
            }
        }
        unfinished.into_iter().for_each(|goal| self.goals.put_back(goal));
    }

    /// `origin` gives the name and the scenario of the template that has a source number.
    fn add_goals<'o>(
        &mut self,
        explorer: &Explorer<'_>,
        trial: &Trial,
        origin: impl Fn(u32) -> Option<(&'o TemplateName, &'o Rc<Scenario>)>,
    ) {
        // A second entry is like the first, and has no branches of its own.
        let is_last_step = |it: &Scenario| matches!(it.changes.last(), Some(Change::Repeat(_)));
        let origin = |source| origin(source).filter(|(_, from)| !is_last_step(from));
        for untaken in &trial.untaken {
            if let Some((template, from)) = origin(untaken.template) {
                self.goals.add_branch(template, from, untaken, trial.outcome.is_ok());
            }
        }
        // Output that a blank value spoils must not hide the faults behind it.
        let is_spoilt = trial.error().is_some_and(|it| it.kind() == ErrorKind::Manifest);
        let is_tried = |uses: &Uses| trial.outcome.is_ok() || is_spoilt && uses.is_missed;
        for (path, uses) in trial.uses.iter().filter(|(_, uses)| is_tried(uses)) {
            let is_sound = |(_, from): &(_, &Rc<Scenario>)| !from.has(Change::is_unlikely);
            if let Some((template, from)) = origin(uses.template).filter(is_sound) {
                self.goals.add_value(template, from, (path, uses), &explorer.generator);
            }
            if !self.used.contains(path) {
                self.used.insert(path.clone());
            }
        }
    }

    fn record(&mut self, explorer: &mut Explorer<'_>, repaired: &Repaired) {
        let Repaired { scenario, trial, bypassed } = repaired;
        if trial.outcome.is_err() || !trial.problems.iter().all(|it| self.is_known(it)) {
            self.quiet_goals = 0;
        }
        let bypassed = bypassed.iter().map(|(scenario, problem)| (scenario, problem));
        for (scenario, problem) in trial.problems.iter().map(|it| (scenario, it)).chain(bypassed) {
            self.add_candidate(scenario, problem);
        }

        // A branch whose output was never checked is worth reaching again.
        let Ok(analysis) = &trial.outcome else { return };
        for problem in Problem::of_each_object(analysis) {
            self.add_candidate(scenario, &problem);
        }
        let branches: Vec<_> =
            trial.taken.iter().copied().filter(|it| explorer.done.insert(*it)).collect();
        if scenario.has(|it| it.is_unlikely() || it.removes_a_value()) {
            return;
        }
        // An example may be a whole object of the user's.
        let has_new_object = !scenario.has_example() && explorer.objects.add(analysis);
        let is_broken = |it: &Problem| it.is_structural() && !self.initial.contains(&it.key);
        if trial.problems.iter().any(is_broken) {
            return;
        }
        let written = self.written.len();
        self.written.extend(&trial.texts);
        let is_new = self.written.len() > written || branches.iter().any(|it| it.enters);
        if scenario.changes.is_empty() {
            return;
        }
        if (has_new_object || !branches.is_empty())
            && scenario.changes.last().is_some_and(Change::is_choice)
        {
            self.choices.push(scenario.clone());
        }
        if is_new || has_new_object {
            self.parts.push(Part { scenario: scenario.clone(), branches, has_new_object });
        }
    }

    fn is_known(&self, problem: &Problem) -> bool {
        self.candidates.contains_key(&(problem.key.clone(), None))
    }

    fn add_candidate(&mut self, scenario: &Scenario, problem: &Problem) {
        let newest = scenario.changes.last().filter(|_| problem.key.code == Code::InvalidYaml);
        let key = (problem.key.clone(), newest.and_then(Change::path).cloned());
        let rank = |it: &Scenario| {
            (it.has(|it| it.is_unlikely() || it.removes_a_value()), it.changes.len())
        };
        if self.candidates.get(&key).is_none_or(|known| rank(&known.scenario) > rank(scenario)) {
            let candidate = Candidate { scenario: scenario.clone(), problem: problem.clone() };
            self.candidates.insert(key, candidate);
        }
    }
}
