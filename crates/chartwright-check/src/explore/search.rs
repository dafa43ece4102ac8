//! Goes after each branch that no render has taken, from a scenario that came close.
//!
//! Only the template that holds the branch is run, which makes a large chart affordable.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use super::lab::Lab;
use super::mend::Mended;
use super::path::Path;
use super::scenario::{Change, Scenario, Wish};
use super::symptom::{Key, Symptom};
use super::watcher::Branch;
use crate::code::Code;

/// How many first changes are tried for one branch, and how many more may follow each.
const MOST_TRIES: usize = 10;
const MOST_FOLLOW_UPS: usize = 8;

/// A template, under its name in the release.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Subject {
    /// How deep among the subcharts it is.
    pub depth: usize,
    pub template: Rc<str>,
}

/// A symptom, with the smallest scenario that was seen to show it.
pub(super) struct Suspicion {
    pub subject: Subject,
    pub scenario: Scenario,
    pub symptom: Symptom,
}

struct Goal {
    subject: Subject,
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
    filled: HashSet<(Rc<str>, Path)>,
    /// Output that is not YAML says little of the cause, so the newest change tells those apart.
    suspicions: BTreeMap<(Subject, Key, Option<Path>), Suspicion>,
}

impl Search {
    /// Searches from a scenario that every other then builds on.
    pub fn run(lab: &mut Lab<'_>, start: &Scenario) -> Vec<Suspicion> {
        let mut search = Search::default();
        let mut seeds = Vec::new();
        for member in &lab.inventor.family.members {
            let scenario =
                member.switches.iter().fold(start.clone(), |all, it| all.with(it.clone()));
            let subject =
                |name: String| Subject { depth: member.section.0.len(), template: name.into() };
            seeds.extend(member.templates().map(|name| (subject(name), scenario.clone())));
        }
        for (subject, scenario) in seeds {
            let aims = scenario.changes.clone();
            if let Some(mended) = lab.mend(scenario, Some(&subject.template), &aims) {
                search.harvest(lab, &subject, &mended);
            }
        }
        while let Some((_, goal)) = search.goals.pop_first() {
            if goal.route.first().is_none_or(|branch| !lab.done.contains(branch)) {
                search.pursue(lab, goal);
            }
        }
        let mut suspicions: Vec<_> = search.suspicions.into_values().collect();
        suspicions.sort_by_key(|it| (it.subject.depth, it.scenario.changes.len()));
        suspicions
    }

    fn pursue(&mut self, lab: &mut Lab<'_>, Goal { subject, route, from, change }: Goal) {
        let mut scenario = from.with(change.clone());
        let mut aims = vec![change];
        lab.route.clone_from(&route);
        for _ in 0..=MOST_FOLLOW_UPS {
            let Some(mended) = lab.mend(scenario, Some(&subject.template), &aims) else { return };
            self.harvest(lab, &subject, &mended);
            if route.first().is_none_or(|branch| mended.trial.taken.contains(branch)) {
                break;
            }
            // The condition needs more, or the change has closed a block on the way to it.
            let turns = route
                .iter()
                .flat_map(|branch| mended.trial.turns.iter().filter(|it| it.route[0] == *branch));
            let is_new = |change: &&Change| mended.scenario.is_open_to(change, &aims);
            let Some(change) = turns.flat_map(|turn| &turn.changes).find(is_new) else { break };
            scenario = mended.scenario.with(change.clone());
            aims.push(change.clone());
        }
        lab.done.extend(route.first().filter(|branch| lab.meter.has_reached(**branch)));
    }

    fn harvest(&mut self, lab: &mut Lab<'_>, subject: &Subject, mended: &Mended) {
        let Mended { scenario, trial, stumbles } = mended;
        let stumbles = stumbles.iter().map(|(scenario, symptom)| (scenario, symptom));
        for (scenario, symptom) in trial.symptoms.iter().map(|it| (scenario, it)).chain(stumbles) {
            self.suspect(subject, scenario, symptom);
        }

        // A branch whose output was never checked is worth reaching again.
        let has_rendered = trial.outcome.is_ok();
        if has_rendered {
            lab.done.extend(&trial.taken);
        }
        let mut goals = Vec::new();
        for turn in &trial.turns {
            let tried = self.tried.entry(turn.route[0]).or_default();
            for change in turn.changes.iter().filter(|it| !scenario.changes.contains(it)) {
                let is_tried =
                    tried.iter().any(|it| it.change == *change && it.has_rendered >= has_rendered);
                if is_tried || tried.len() == MOST_TRIES {
                    continue;
                }
                let (round, route) = (tried.len(), turn.route.clone());
                tried.push(Try { change: change.clone(), has_rendered });
                goals.push((round, route, change.clone()));
            }
        }
        // An empty map or list hides a slip in indentation, although no branch is missed.
        for (path, uses) in trial.uses.iter().filter(|_| has_rendered) {
            let is_hidden = uses.is_missed && uses.is_serialized && !scenario.sets(path);
            if is_hidden && self.filled.insert((subject.template.clone(), path.clone())) {
                goals.push((MOST_TRIES, Vec::new(), Change::Value(path.clone(), Wish::Filled)));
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

    fn suspect(&mut self, subject: &Subject, scenario: &Scenario, symptom: &Symptom) {
        let newest = scenario.changes.last().filter(|_| symptom.key.code == Code::InvalidYaml);
        let key = (subject.clone(), symptom.key.clone(), newest.and_then(Change::path).cloned());
        let doubt = |scenario: &Scenario| {
            let is_doubtful = |wish: &Wish| matches!(wish, Wish::Guessed(_) | Wish::Emptied(_));
            (scenario.wishes().any(|(_, wish)| is_doubtful(wish)), scenario.changes.len())
        };
        if self.suspicions.get(&key).is_none_or(|known| doubt(&known.scenario) > doubt(scenario)) {
            let (subject, scenario, symptom) = (subject.clone(), scenario.clone(), symptom.clone());
            self.suspicions.insert(key, Suspicion { subject, scenario, symptom });
        }
    }
}
