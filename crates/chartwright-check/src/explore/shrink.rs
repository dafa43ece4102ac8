//! Drops the changes that a problem does not need.

use std::collections::HashSet;

use super::confirm::Case;
use super::explorer::Explorer;
use super::scenario::{Change, RequiredValue, Scenario};

/// Up to this many changes are dropped one by one, and more in halves.
const FEW: usize = 6;

impl Explorer<'_> {
    /// Tries only the changes that the blocks around the faulty text asked about. That saves most
    /// of the renders that [`shrink`](Self::shrink) would take.
    pub fn shrink_to_guards(&mut self, case: &mut Case, kept: &Scenario) {
        let Some((finding, rendering)) = case.problem.finding.as_ref().zip(case.trial.rendering())
        else {
            return;
        };
        if case.scenario.changes.len() <= FEW {
            return;
        }
        let mut guards = HashSet::new();
        for span in finding.span.into_iter().chain(finding.related.iter().map(|it| it.span)) {
            let Some(traced) = rendering.traced(span) else { continue };
            let stretch = traced.byte(traced.range(span).start);
            guards.extend(stretch.iter().flat_map(|it| traced.trace.reasons(it)).map(|it| it.0));
        }
        let members = &self.generator.charts.members;
        let is_unrelated = |change: &&Change| {
            change.path().is_some_and(|path| !guards.contains(&path.to_string()))
                && !change.renames()
                && !members.iter().any(|it| it.switches.contains(change))
        };
        let unrelated: Vec<_> = optional(case, kept).iter().filter(is_unrelated).cloned().collect();
        self.try_without(case, &unrelated);
    }

    /// Keeps the changes of `kept` in any case.
    pub fn shrink(&mut self, case: &mut Case, kept: &Scenario) {
        let mut size = usize::MAX;
        loop {
            let optional = optional(case, kept);
            size = if optional.len() <= FEW { 1 } else { (size.min(optional.len()) / 2).max(1) };
            let dropped = optional.rchunks(size).filter(|it| self.try_without(case, it)).count();
            if size == 1 && dropped == 0 {
                return;
            }
        }
    }

    /// Of an example that is a list, keeps one item if that shows the problem.
    pub fn shorten_examples(&mut self, case: &mut Case) {
        for (position, change) in case.scenario.changes.clone().into_iter().enumerate() {
            let Change::Value(path, RequiredValue::Example(example)) = change else { continue };
            let items = example.as_list().filter(|it| it.len() > 1).unwrap_or_default();
            let shorter = items.iter().take(FEW).find_map(|item| {
                let (mut scenario, list) = (case.scenario.clone(), vec![item.clone()].into());
                scenario.changes[position] =
                    Change::Value(path.clone(), RequiredValue::Example(list));
                self.reproduce(case.scope.clone(), scenario, &case.problem.key)
            });
            if let Some(shorter) = shorter {
                *case = shorter;
            }
        }
    }

    fn try_without(&mut self, case: &mut Case, changes: &[Change]) -> bool {
        let fewer = case.scenario.without(changes);
        let smaller = (fewer != case.scenario)
            .then(|| self.reproduce(case.scope.clone(), fewer, &case.problem.key));
        smaller.flatten().map(|smaller| *case = smaller).is_some()
    }
}

fn optional(Case { scenario, trial, .. }: &Case, kept: &Scenario) -> Vec<Change> {
    // A generated value needs the fields that are printed, to stay plausible.
    let is_field = |change: &Change| {
        matches!(change, Change::Value(path, RequiredValue::Generated)
            if trial.consumes(path)
                && scenario.generated().any(|outer| outer != path && path.is_within(outer)))
    };
    let optional = scenario.changes.iter().filter(|it| !kept.changes.contains(it) && !is_field(it));
    optional.cloned().collect()
}
