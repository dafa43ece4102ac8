//! Tries to reach each branch that no render has taken, from a scenario that reached its condition.
//!
//! Only the template that holds the branch is run, which makes a large chart affordable.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use chartwright_yaml::KeyPath;

use super::explorer::Explorer;
use super::problem::{Problem, ProblemKey};
use super::repair::Repaired;
use super::scenario::{Change, RequiredValue, Scenario};
use super::tracer::Branch;
use crate::code::Code;

/// How many first changes are tried for one branch, and how many more may follow each.
const MOST_TRIES: usize = 10;
const MOST_FOLLOW_UPS: usize = 8;

/// A template, under its name in the release.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct TemplateName {
    /// How deep among the subcharts it is.
    pub depth: usize,
    pub template: Rc<str>,
}

/// A problem that is not yet confirmed, with the smallest scenario that showed it.
pub(super) struct Candidate {
    pub subject: TemplateName,
    pub scenario: Scenario,
    pub problem: Problem,
}

struct Goal {
    subject: TemplateName,
    /// The branch, then those that it lies in. It is empty if the change is all that is wanted.
    route: Vec<Branch>,
    from: Rc<Scenario>,
    change: Change,
}

/// First tries come before second ones, a chart before its subcharts, and few changes before many.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    round: usize,
    depth: usize,
    changes: usize,
    serial: usize,
}

/// A first change that was tried for a branch.
struct Try {
    change: Change,
    /// Whether the scenario that it was made to rendered.
    has_rendered: bool,
}

#[derive(Default)]
pub(super) struct Search {
    goals: BTreeMap<Rank, Goal>,
    goals_made: usize,
    tried: HashMap<Branch, Vec<Try>>,
    /// The blank values that were filled only because they are printed.
    generated: HashSet<(Rc<str>, KeyPath)>,
    /// Output that is not YAML says little of the cause, so the newest change is part of the key.
    candidates: BTreeMap<(TemplateName, ProblemKey, Option<KeyPath>), Candidate>,
}

impl Search {
    /// Searches from a scenario that every other then builds on.
    pub fn run(explorer: &mut Explorer<'_>, start: &Scenario) -> Vec<Candidate> {
        let mut search = Search::default();
        let mut seeds = Vec::new();
        for member in &explorer.generator.charts.members {
            let scenario =
                member.switches.iter().fold(start.clone(), |all, it| all.with(it.clone()));
            let subject =
                |name: String| TemplateName { depth: member.section.len(), template: name.into() };
            seeds.extend(member.templates().map(|name| (subject(name), scenario.clone())));
        }
        for (subject, scenario) in seeds {
            let fixed = scenario.changes.clone();
            if let Some(repaired) = explorer.repair(scenario, Some(&subject.template), &fixed) {
                search.record(explorer, &subject, &repaired);
            }
        }
        while let Some((_, goal)) = search.goals.pop_first() {
            if goal.route.first().is_none_or(|branch| !explorer.done.contains(branch)) {
                search.try_goal(explorer, goal);
            }
        }
        let mut candidates: Vec<_> = search.candidates.into_values().collect();
        candidates.sort_by_key(|it| (it.subject.depth, it.scenario.changes.len()));
        candidates
    }

    fn try_goal(
        &mut self,
        explorer: &mut Explorer<'_>,
        Goal { subject, route, from, change }: Goal,
    ) {
        let mut scenario = from.with(change.clone());
        let mut fixed = vec![change];
        explorer.route.clone_from(&route);
        for _ in 0..=MOST_FOLLOW_UPS {
            let Some(repaired) = explorer.repair(scenario, Some(&subject.template), &fixed) else {
                return;
            };
            self.record(explorer, &subject, &repaired);
            if route.first().is_none_or(|branch| repaired.trial.taken.contains(branch)) {
                break;
            }
            // The condition needs more, or the change has closed a block on the way to it.
            let untaken = route.iter().flat_map(|branch| {
                repaired.trial.untaken.iter().filter(|it| it.route[0] == *branch)
            });
            let is_new = |change: &&Change| repaired.scenario.is_open_to(change, &fixed);
            let Some(change) = untaken.flat_map(|untaken| &untaken.changes).find(is_new) else {
                break;
            };
            scenario = repaired.scenario.with(change.clone());
            fixed.push(change.clone());
        }
        explorer.done.extend(route.first().filter(|branch| explorer.budget.has_reached(**branch)));
    }

    fn record(&mut self, explorer: &mut Explorer<'_>, subject: &TemplateName, repaired: &Repaired) {
        let Repaired { scenario, trial, bypassed } = repaired;
        let bypassed = bypassed.iter().map(|(scenario, problem)| (scenario, problem));
        for (scenario, problem) in trial.problems.iter().map(|it| (scenario, it)).chain(bypassed) {
            self.add_candidate(subject, scenario, problem);
        }

        // A branch whose output was never checked is worth reaching again.
        let has_rendered = trial.outcome.is_ok();
        if has_rendered {
            explorer.done.extend(&trial.taken);
        }
        let mut goals = Vec::new();
        for untaken in &trial.untaken {
            let tried = self.tried.entry(untaken.route[0]).or_default();
            for change in untaken.changes.iter().filter(|it| !scenario.changes.contains(it)) {
                let is_tried =
                    tried.iter().any(|it| it.change == *change && it.has_rendered >= has_rendered);
                if is_tried || tried.len() == MOST_TRIES {
                    continue;
                }
                let (round, route) = (tried.len(), untaken.route.clone());
                tried.push(Try { change: change.clone(), has_rendered });
                goals.push((round, route, change.clone()));
            }
        }
        // An empty map or list hides wrong indentation, although no branch is missed.
        for (path, uses) in trial.uses.iter().filter(|_| has_rendered) {
            let is_hidden = uses.is_missed && uses.is_serialized && !scenario.sets(path);
            if is_hidden && self.generated.insert((subject.template.clone(), path.clone())) {
                goals.push((
                    MOST_TRIES,
                    Vec::new(),
                    Change::Value(path.clone(), RequiredValue::Generated),
                ));
            }
        }
        let from = Rc::new(scenario.clone());
        for (round, route, change) in goals {
            let (depth, changes) = (subject.depth, scenario.changes.len());
            let rank = Rank { round, depth, changes, serial: self.goals_made };
            self.goals_made += 1;
            self.goals
                .insert(rank, Goal { subject: subject.clone(), route, from: from.clone(), change });
        }
    }

    fn add_candidate(&mut self, subject: &TemplateName, scenario: &Scenario, problem: &Problem) {
        let newest = scenario.changes.last().filter(|_| problem.key.code == Code::InvalidYaml);
        let key = (subject.clone(), problem.key.clone(), newest.and_then(Change::path).cloned());
        let rank = |scenario: &Scenario| {
            let is_unlikely = |required: &RequiredValue| {
                matches!(required, RequiredValue::Guess(_) | RequiredValue::Empty(_))
            };
            (
                scenario.required_values().any(|(_, required)| is_unlikely(required)),
                scenario.changes.len(),
            )
        };
        if self.candidates.get(&key).is_none_or(|known| rank(&known.scenario) > rank(scenario)) {
            let (subject, scenario, problem) = (subject.clone(), scenario.clone(), problem.clone());
            self.candidates.insert(key, Candidate { subject, scenario, problem });
        }
    }
}
