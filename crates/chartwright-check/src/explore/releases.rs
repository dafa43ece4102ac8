//! Checks whole releases with every rule of the registry.
//!
//! That costs far more than one template, so the scenarios that the search found are joined into a
//! few releases. This also tries unrelated switches together.

use std::collections::{BTreeMap, BTreeSet};

use chartwright::Error;
use chartwright_yaml::KeyPath;

use super::budget::Budget;
use super::explorer::Explorer;
use super::problem::{Candidate, ProblemKey};
use super::scenario::{Change, RequiredValue, Scenario, Union};
use super::search::{Part, Search};
use super::trial::{Scope, Trial};

/// How many releases are joined from parts, and how many of them are also checked under other names.
const MOST_JOINED: usize = 6;
const MOST_RENAMED: usize = 2;
const MOST_PARTS: usize = 512;
/// How many parts may be taken out of a release that does not render.
const MOST_CONFLICTS: usize = 24;
/// How many switches that add an object are checked by themselves.
const MOST_SINGLES: usize = 48;
/// The work for checking other switches by themselves. It is enough for all of a small chart's.
const WORK_FOR_CHOICES: u64 = 20_000_000;

/// The values by which charts conventionally rename their objects, and a name for each.
const OVERRIDES: [(&str, &str); 3] = [
    ("namespaceOverride", "other-namespace"),
    ("fullnameOverride", "other-fullname"),
    ("nameOverride", "other-name"),
];

pub(super) struct Releases<'r, 'l> {
    explorer: &'r mut Explorer<'l>,
    start: &'r Scenario,
    candidates: BTreeMap<ProblemKey, Candidate>,
    /// What the user's own release shows, and what the search has looked into.
    known: BTreeSet<ProblemKey>,
}

impl<'r, 'l> Releases<'r, 'l> {
    pub fn check(
        explorer: &'r mut Explorer<'l>,
        start: &'r Scenario,
        search: &Search,
        known: BTreeSet<ProblemKey>,
    ) -> Vec<Candidate> {
        let mut releases = Releases { explorer, start, candidates: BTreeMap::new(), known };
        releases.check_all(search);
        let mut candidates: Vec<_> = releases.candidates.into_values().collect();
        candidates.sort_by_key(|it| {
            (it.scenario.changes.contains(&Change::LongName), it.depth(), it.scenario.changes.len())
        });
        candidates
    }

    fn check_all(&mut self, search: &Search) -> Option<()> {
        let first = self.explorer.run(self.start, &Scope::AllRules)?;
        if self.start.changes.is_empty() {
            self.known.extend(first.problems.iter().map(|it| it.key.clone()));
        }
        self.add(self.start, &first, None);
        let renamings = self.renamings(search, &first);
        self.check_renamed(self.start, &first, &renamings);

        let moves = Vec::from_iter(renamings.iter().filter(|it| it.iter().all(is_move)).cloned());
        let mut moved = first.texts.clone();

        let mut parts: Vec<_> = search.parts.iter().filter(|it| !renames(&it.scenario)).collect();
        let mut singles: Vec<_> = parts.iter().copied().filter(|it| it.has_new_object).collect();
        for round in 0..MOST_JOINED {
            let Some((scenario, trial)) = self.check_joined(&mut parts) else { break };
            if round < MOST_RENAMED {
                self.check_renamed(&scenario, &trial, &renamings);
                moved.extend(trial.texts);
            }
        }
        for file in self.explorer.generator.examples.files().to_vec() {
            self.check_alone(self.start.with_all(file.changes));
        }
        // An object may need another that only a second switch makes.
        singles.sort_by_key(|it| it.scenario.changes.len());
        singles.dedup_by_key(|it| &it.scenario);
        let checked = Vec::from_iter(singles.iter().take(MOST_SINGLES).map(|it| &it.scenario));
        let affordable = (WORK_FOR_CHOICES / Budget::cost_of_check(first.work)) as usize;
        for &scenario in &checked {
            // The joined releases may have hidden the object, or given it a namespace of its own.
            if let Some((scenario, trial)) = self.check_alone(scenario.clone())
                && (checked.len() <= affordable || !moved.is_superset(&trial.texts))
            {
                self.check_renamed(&scenario, &trial, &moves);
                moved.extend(trial.texts);
            }
        }
        // Any switch may write one end of a link and leave out the other.
        let mut choices = Vec::from_iter(search.choices.iter().filter(|it| !checked.contains(it)));
        choices.sort_by_key(|it| it.changes.len());
        for scenario in choices.into_iter().take(affordable) {
            self.check_alone(scenario.clone());
        }
        Some(())
    }

    fn check_alone(&mut self, mut scenario: Scenario) -> Option<(Scenario, Trial)> {
        let mut trial = self.explorer.run(&scenario, &Scope::AllRules)?;
        self.add(&scenario, &trial, None);
        if trial.outcome.is_err() && trial.problems.is_empty() {
            let fixed = scenario.changes.clone();
            scenario = self.explorer.repair(scenario, &Scope::Release, &fixed)?.scenario;
            trial = self.explorer.run(&scenario, &Scope::AllRules)?;
            self.add(&scenario, &trial, None);
        }
        trial.outcome.is_ok().then_some((scenario, trial))
    }

    /// Joins as many parts as render together, and leaves in `parts` those that it did not show.
    fn check_joined(&mut self, parts: &mut Vec<&Part>) -> Option<(Scenario, Trial)> {
        let mut union = Union::default();
        union.add(self.start);
        let (mut joined, mut later): (Vec<&Part>, Vec<&Part>) = (Vec::new(), Vec::new());
        for part in parts.drain(..) {
            let fits = joined.len() < MOST_PARTS && union.add(&part.scenario);
            if fits { joined.push(part) } else { later.push(part) }
        }
        let mut refused = Vec::new();
        while !joined.is_empty() && refused.len() < MOST_CONFLICTS {
            let scenario = self.join(&joined);
            let trial = self.explorer.run(&scenario, &Scope::AllRules)?;
            self.add(&scenario, &trial, None);
            let Some(error) = trial.error() else {
                let is_shown =
                    |part: &Part| part.branches.iter().all(|it| trial.taken.contains(it));
                let hidden: Vec<_> = joined.iter().copied().filter(|it| !is_shown(it)).collect();
                // If every part hides another, a smaller release shows more.
                let kept = if hidden.len() == joined.len() { 1 } else { 0 };
                *parts = [&hidden[kept..], &later, &refused].concat();
                return Some((scenario, trial));
            };
            let scope = error.template().map_or(Scope::Release, |it| Scope::of(&it.into()));
            refused.push(joined.remove(self.first_conflict(&joined, &scope, error)?));
        }
        None
    }

    /// The position of the part that, added to those before it, brings an error about.
    fn first_conflict(&mut self, parts: &[&Part], scope: &Scope, error: &Error) -> Option<usize> {
        let (mut good, mut bad) = (0, parts.len());
        while bad - good > 1 {
            let middle = good.midpoint(bad);
            let trial = self.explorer.run(&self.join(&parts[..middle]), scope)?;
            let fails = trial.error().is_some_and(|it| it.kind() == error.kind());
            if fails { bad = middle } else { good = middle }
        }
        Some(good)
    }

    fn join(&self, parts: &[&Part]) -> Scenario {
        Union::of([self.start].into_iter().chain(parts.iter().map(|it| &it.scenario)))
    }

    /// Each way to give the objects other names or another namespace.
    fn renamings(&self, search: &Search, first: &Trial) -> Vec<Vec<Change>> {
        let members = &self.explorer.generator.charts.members;
        let root = KeyPath::default();
        let overrides = OVERRIDES.iter().map(|&(key, name)| {
            // Subcharts keep their names, but a user moves all of a release to one namespace.
            let charts = members.iter().filter(|it| it.section.is_empty() || key == OVERRIDES[0].0);
            let paths = charts.map(|it| it.section.with_keys([key]));
            let paths = paths.chain([root.with_keys(["global", key])]);
            let used = paths.filter(|path| search.used.contains(path));
            used.map(|path| Change::Value(path, RequiredValue::Name(name.into()))).collect()
        });
        let is_default = first.release().is_some_and(|it| it.namespace() == "default");
        let others =
            [Vec::from_iter(is_default.then_some(Change::Namespace)), vec![Change::LongName]];
        overrides.chain(others).filter(|it: &Vec<_>| !it.is_empty()).collect()
    }

    fn check_renamed(&mut self, scenario: &Scenario, before: &Trial, renamings: &[Vec<Change>]) {
        for changes in renamings {
            let renamed = scenario.with_all(changes.iter().cloned());
            if let Some(trial) = self.explorer.run(&renamed, &Scope::AllRules) {
                self.add(&renamed, &trial, Some(before));
            }
        }
    }

    /// Adds a trial's problems, but for those that were there `before` under other names.
    fn add(&mut self, scenario: &Scenario, trial: &Trial, before: Option<&Trial>) {
        let earlier = before.map_or(&[][..], |it| &it.problems);
        for problem in &trial.problems {
            let size = |it: &Candidate| it.scenario.changes.len();
            if !self.known.contains(&problem.key)
                && !earlier.iter().any(|it| it.key.is_like(&problem.key))
                && self
                    .candidates
                    .get(&problem.key)
                    .is_none_or(|it| size(it) > scenario.changes.len())
            {
                let candidate = Candidate { scenario: scenario.clone(), problem: problem.clone() };
                self.candidates.insert(problem.key.clone(), candidate);
            }
        }
    }
}

fn is_move(change: &Change) -> bool {
    change.path().map_or(*change == Change::Namespace, |it| it.last_key() == OVERRIDES[0].0)
}

/// Whether it sets one of the overrides, which are tried apart from all else.
fn renames(scenario: &Scenario) -> bool {
    let mut keys = scenario.required_values().map(|(path, _)| path.last_key());
    keys.any(|key| OVERRIDES.iter().any(|(name, _)| *name == key))
}
