//! Whether a symptom is the chart's fault, and the fewest changes that show it.
//!
//! A doubt acquits: a false finding costs its reader more than a missed one.

use std::collections::BTreeSet;

use chartwright::trace::Author;

use super::lab::{Lab, Trial};
use super::mend::is_caused_by_values;
use super::path::Path;
use super::scenario::{Change, Scenario, Wish};
use super::search::Suspicion;
use super::symptom::{self, Key, Symptom};
use crate::code::{Code, Severity};
use crate::diagnostic::{Diagnostic, Location};

/// How many blank values are tried, one at a time, as the thing that a user would have supplied.
const MOST_COMPANIONS: usize = 12;
/// What a traced render and a whole check cost, in watched renders.
const TRACE_PRICE: u64 = 2;
const CHECK_PRICE: u64 = 3;

/// A symptom as one template shows it.
struct Case<'s> {
    template: &'s str,
    scenario: Scenario,
    symptom: Symptom,
    trial: Trial,
}

impl Lab<'_> {
    /// The findings for the suspicions that hold. Each has `start` among its changes.
    pub fn judge(&mut self, suspicions: &[Suspicion], start: &Scenario) -> Vec<Diagnostic> {
        let (mut heard, mut faults) = (BTreeSet::new(), Vec::new());
        for Suspicion { subject, scenario, symptom } in suspicions {
            let case = self.reproduce(&subject.template, scenario.clone(), &symptom.key);
            let Some(mut case) = case.filter(|case| self.is_charts_text(case)) else { continue };
            self.shrink(&mut case, start);
            // What needs no change, the plain check has reported.
            if !case.scenario.changes.is_empty()
                && heard.insert((case.template, &symptom.key, case.trial.flags.words.clone()))
                && is_plausible(&case)
                && self.is_curable(&case) == Some(false)
            {
                faults.extend(self.confirm(&case));
            }
        }
        faults
    }

    fn reproduce<'s>(
        &mut self,
        template: &'s str,
        scenario: Scenario,
        key: &Key,
    ) -> Option<Case<'s>> {
        let trial = self.run(&scenario, Some(template))?;
        let symptom = trial.symptoms.iter().find(|it| it.key == *key)?.clone();
        Some(Case { template, scenario, symptom, trial })
    }

    fn shrink(&mut self, case: &mut Case<'_>, start: &Scenario) {
        loop {
            let size = case.scenario.changes.len();
            for change in case.scenario.changes.clone().iter().rev() {
                // What an invented value was given, it needs to be plausible.
                let is_field =
                    |path: &Path| case.scenario.filled().any(|it| it != path && path.is_within(it));
                let is_needed = matches!(change, Change::Value(path, Wish::Filled) if is_field(path) && case.trial.uses.get(path).is_some_and(|it| it.is_consumed));
                if is_needed || start.changes.contains(change) {
                    continue;
                }
                let mut fewer = case.scenario.clone();
                let is_inside = |it: &Change| {
                    it.path().zip(change.path()).is_some_and(|(it, own)| it.is_within(own))
                };
                fewer.changes.retain(|it| it != change && !is_inside(it));
                if fewer != case.scenario
                    && let Some(smaller) = self.reproduce(case.template, fewer, &case.symptom.key)
                {
                    *case = smaller;
                }
            }
            if case.scenario.changes.len() == size {
                return;
            }
        }
    }

    /// Whether the text that is wrong is the chart's, or was put in the wrong place by the chart.
    fn is_charts_text(&mut self, case: &Case<'_>) -> bool {
        let Some(finding) = &case.symptom.finding else {
            return true;
        };
        let (release, trace) = case.trial.flags.release.render_traced();
        self.meter.count(TRACE_PRICE * case.trial.work, &case.trial.taken);
        let Ok(release) = release else { return false };
        let author = |span| {
            let (file, bytes) = symptom::in_file(span, &release)?;
            let written =
                trace.stretches(&release.files()[file], bytes).filter(|it| !it.range().is_empty());
            written.map(|it| trace.author(it.origin())).max()
        };
        let symptom = &case.symptom;
        let involves_ours = finding.related.iter().any(|it| author(it.span) == Some(Author::User));
        match finding.span.and_then(author) {
            Some(Author::Template) => !involves_ours || symptom.key.code == Code::UnknownField,
            // A default that breaks a rule under other values is one that a user would change too.
            Some(Author::Chart) => symptom.is_structural() && !involves_ours,
            _ => {
                let is_astray = symptom.key.code == Code::UnknownField
                    && case.scenario.filled().any(|path| {
                        let plan = self.inventor.plan(path);
                        plan.is_astray || plan.is_typed && symptom.is_misplaced()
                    });
                is_astray || symptom.is_raw_map() || symptom.is_unquoted_switch()
            }
        }
    }

    /// Whether another shape of an invented value, or a value that was left blank, does away with
    /// the symptom while the template writes all that it wrote.
    fn is_curable(&mut self, case: &Case<'_>) -> Option<bool> {
        let cures = |trial: &Trial| {
            let is_same = |a: &Key, b: &Key| (a.code, &a.place) == (b.code, &b.place);
            let was_there = |key: &Key| case.trial.symptoms.iter().any(|it| is_same(&it.key, key));
            let is_other = |it: &Symptom| !is_same(&it.key, &case.symptom.key);
            trial.outcome.is_ok()
                && trial.texts.is_superset(&case.trial.texts)
                && trial
                    .symptoms
                    .iter()
                    .all(|it| is_other(it) && (!it.is_structural() || was_there(&it.key)))
        };
        for path in case.scenario.filled().filter(|_| !case.symptom.is_raw_map()) {
            let rivals = self.inventor.plan(path).rivals().to_vec();
            for shape in rivals {
                let other = case.scenario.with(Change::Value(path.clone(), Wish::Guessed(shape)));
                if cures(&self.run(&other, Some(case.template))?) {
                    return Some(true);
                }
            }
        }
        for paths in companions(case) {
            let fuller = case.scenario.filling(paths);
            if cures(&self.mend(fuller, Some(case.template), &case.scenario.changes)?.trial) {
                return Some(true);
            }
        }
        Some(false)
    }

    /// Runs the whole chart as the reader will, with what its other templates insist on.
    fn confirm(&mut self, case: &Case<'_>) -> Option<Diagnostic> {
        let key = &case.symptom.key;
        let mut trial = self.run(&case.scenario, None)?;
        if !trial.symptoms.iter().any(|it| it.key == *key) {
            let mended = self.mend(case.scenario.clone(), None, &case.scenario.changes)?;
            let stumble = mended.stumbles.iter().find(|it| it.1.key == *key);
            let scenario = stumble.map_or(&mended.scenario, |it| &it.0);
            if scenario.wishes().any(|(_, wish)| matches!(wish, Wish::Guessed(_))) {
                return None;
            }
            trial = self.run(scenario, None)?;
        }
        let symptom = trial.symptoms.iter().find(|it| it.key == *key)?;
        let report = self.checker.release(&trial.flags.release);
        self.meter.count(CHECK_PRICE * trial.work, &trial.taken);
        let is_it = |it: &Diagnostic| {
            let is_there = |found: &crate::finding::Finding| {
                (&found.object, &found.field) == (&it.object, &it.field)
            };
            it.severity == Severity::Error && symptom.finding.as_ref().is_none_or(is_there)
        };
        let mut diagnostic = report.diagnostics.into_iter().find(is_it)?;
        // A failure that is traced to a value is no template's.
        let is_in_template = |it: &Location| it.file.replace('\\', "/").contains("templates/");
        if symptom.finding.is_none() && !diagnostic.location.as_ref().is_some_and(is_in_template) {
            return None;
        }
        diagnostic.reproduce = Some(trial.flags.words);
        Some(diagnostic)
    }
}

/// Whether a user might well make a case's changes.
fn is_plausible(Case { scenario, symptom, trial, .. }: &Case<'_>) -> bool {
    let is_fair = |(path, wish): (&Path, &Wish)| match wish {
        Wish::Exactly(_) => true,
        Wish::Guessed(_) => false,
        // Whoever sets one of two alternatives unsets the other.
        Wish::Filled => symptom.key.code != Code::ConflictingFields,
        Wish::Emptied(_) => {
            symptom.is_structural() && !trial.uses.get(path).is_some_and(|it| it.is_consumed)
        }
    };
    scenario.wishes().all(is_fair)
        && !(symptom.key.code == Code::RenderFailed && is_caused_by_values(scenario, trial))
}

/// Sets of blank values that may belong with a case's changes: all that were printed, then each of
/// the nearest.
fn companions(Case { scenario, symptom, trial, .. }: &Case<'_>) -> Vec<Vec<Path>> {
    if symptom.key.code == Code::RenderFailed {
        return Vec::new();
    }
    let mut blanks: Vec<_> = (trial.uses.iter())
        .filter(|(path, uses)| uses.is_vacant && !scenario.sets(path))
        .filter(|(_, uses)| !symptom.is_structural() || uses.is_missed && !uses.is_collection)
        .collect();
    let nearness = |path: &Path| scenario.wishes().map(|(own, _)| own.nearness(path)).max();
    blanks.sort_by_key(|(path, uses)| std::cmp::Reverse((nearness(path), uses.is_missed)));
    let missed: Vec<_> = blanks.iter().filter(|it| it.1.is_missed).map(|it| it.0.clone()).collect();
    let each = blanks.iter().take(MOST_COMPANIONS).map(|it| vec![it.0.clone()]);
    (missed.len() > 1).then_some(missed).into_iter().chain(each).collect()
}
