//! Whether a symptom is the chart's fault, and the fewest changes that show it.
//!
//! A doubt acquits: a false finding costs its reader more than a missed one.

use std::collections::BTreeSet;

use chartwright::trace::Author;

use super::faults::Fault;
use super::lab::{Lab, Trial};
use super::mend::is_caused_by_values;
use super::path::Path;
use super::scenario::{Change, Scenario, Wish};
use super::search::Suspicion;
use super::symptom::{self, Key, Symptom};
use super::trees::is_word;
use crate::analysis::Analysis;
use crate::code::{Code, Severity};
use crate::diagnostic::Diagnostic;
use crate::finding::{Finding, SourceOfFault};

/// How many blank values are tried, one at a time, as the thing that a user would have supplied.
const MOST_COMPANIONS: usize = 12;
/// What a traced render and a whole check cost, in watched renders.
const TRACE_PRICE: u64 = 2;
const CHECK_PRICE: u64 = 4;

/// A symptom as one template shows it, or the whole chart.
struct Case<'s> {
    template: Option<&'s str>,
    scenario: Scenario,
    symptom: Symptom,
    trial: Trial,
}

impl Case<'_> {
    fn consumes(&self, path: &Path) -> bool {
        self.trial.uses.get(path).is_some_and(|uses| uses.is_consumed)
    }
}

impl Lab<'_> {
    /// The faults behind the suspicions that hold. Each has `start` among its changes.
    pub fn judge(&mut self, suspicions: &[Suspicion], start: &Scenario) -> Vec<Fault> {
        let (mut heard, mut faults) = (BTreeSet::new(), Vec::new());
        for Suspicion { subject, scenario, symptom } in suspicions {
            let case = self.reproduce(Some(&subject.template), scenario.clone(), &symptom.key);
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
        template: Option<&'s str>,
        scenario: Scenario,
        key: &Key,
    ) -> Option<Case<'s>> {
        let trial = self.run(&scenario, template)?;
        let symptom = trial.symptoms.iter().find(|it| it.key == *key)?.clone();
        Some(Case { template, scenario, symptom, trial })
    }

    /// Drops every change that the symptom does not need, but for those of `kept`.
    fn shrink(&mut self, case: &mut Case<'_>, kept: &Scenario) {
        let mut size = usize::MAX;
        while case.scenario.changes.len() < size {
            size = case.scenario.changes.len();
            for change in case.scenario.changes.clone().iter().rev() {
                let fewer = case.scenario.without(change);
                // An invented value needs the fields that are printed, to stay plausible.
                let is_field = matches!(change, Change::Value(path, Wish::Filled)
                    if fewer.invents(path) && case.consumes(path));
                if !is_field
                    && !kept.changes.contains(change)
                    && fewer != case.scenario
                    && let Some(smaller) = self.reproduce(case.template, fewer, &case.symptom.key)
                {
                    *case = smaller;
                }
            }
        }
    }

    /// Whether the text that is wrong is the chart's, or was put in the wrong place by the chart.
    fn is_charts_text(&mut self, case: &Case<'_>) -> bool {
        let Some(finding) = &case.symptom.finding else {
            return true;
        };
        if finding.code == Code::UnservedApi && self.has_forced_api(case, finding) {
            return false;
        }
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
        let lacking = finding.span.filter(|_| finding.at_fault == SourceOfFault::Missing);
        let block = lacking.and_then(|key| symptom::under_key(key, &release));
        let mut involved = finding.related.iter().map(|it| it.span).chain(block);
        let involves_ours = involved.any(|span| author(span) == Some(Author::User));
        match finding.span.and_then(author) {
            Some(Author::Template) => !involves_ours || symptom.key.code == Code::UnknownField,
            // Whoever picks another mode also changes the defaults that suit only the first.
            Some(Author::Chart) => {
                let is_mode =
                    |wish: &Wish| matches!(wish, Wish::Exactly(it) if it.as_bool().is_none());
                let may_clash = symptom.key.code == Code::ConflictingFields
                    || case.scenario.wishes().any(|(_, wish)| is_mode(wish));
                !involves_ours && (symptom.is_structural() || !may_clash)
            }
            _ => self.spoils_a_value(case),
        }
    }

    /// Whether the chart makes a fault of an invented value that is good in itself.
    fn spoils_a_value(&mut self, Case { scenario, symptom, .. }: &Case<'_>) -> bool {
        let is_spoilt = |path: &Path| {
            let plan = self.inventor.plan(path);
            match symptom.key.code {
                Code::UnknownField => plan.is_astray || plan.is_typed && symptom.is_misplaced(),
                Code::WrongType => plan.is_typed && symptom.quotes(plan.value()),
                _ => false,
            }
        };
        scenario.filled().any(is_spoilt) || symptom.is_raw_map() || symptom.is_unquoted_switch()
    }

    /// Whether an API version was invented, or chosen because no kinds are listed without a cluster.
    fn has_forced_api(&mut self, case: &Case<'_>, finding: &Finding) -> bool {
        let kind = finding.object.as_deref().and_then(|object| object.split('/').next());
        let is_quoted = |text: &str| finding.message.contains(&format!("`{text}`"));
        case.trial.lacking_apis.iter().any(|api| api.rsplit('/').next() == kind)
            || case
                .scenario
                .filled()
                .any(|it| self.inventor.plan(it).value().as_str().is_some_and(is_quoted))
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
            let mut rivals = self.inventor.plan(path).rivals().to_vec();
            // A key in the wrong place stays there, even if some word passes as its value.
            rivals.retain(|it| case.symptom.key.code != Code::UnknownField || !is_word(it));
            for shape in rivals {
                let other = case.scenario.with(Change::Value(path.clone(), Wish::Guessed(shape)));
                if cures(&self.run(&other, case.template)?) {
                    return Some(true);
                }
            }
        }
        for paths in companions(case) {
            let fuller = case.scenario.filling(paths);
            if cures(&self.mend(fuller, case.template, &case.scenario.changes)?.trial) {
                return Some(true);
            }
        }
        Some(false)
    }

    /// The case in the whole chart, with what its other templates insist on.
    fn widen(&mut self, Case { scenario, symptom, .. }: &Case<'_>) -> Option<Case<'static>> {
        if let Some(whole) = self.reproduce(None, scenario.clone(), &symptom.key) {
            return Some(whole);
        }
        let mended = self.mend(scenario.clone(), None, &scenario.changes)?;
        let stumble = mended.stumbles.into_iter().find(|it| it.1.key == symptom.key);
        let mut whole =
            self.reproduce(None, stumble.map_or(mended.scenario, |it| it.0), &symptom.key)?;
        self.shrink(&mut whole, scenario);
        Some(whole)
            .filter(|it| !it.scenario.wishes().any(|(_, wish)| matches!(wish, Wish::Guessed(_))))
    }

    /// Makes `true` of each invented value that has no type and is only tested.
    fn simplify(&mut self, case: &mut Case<'_>) {
        for path in case.scenario.clone().filled() {
            let is_used = case.trial.uses.keys().any(|it| it != path && it.is_within(path));
            let has_type = self.inventor.family.has_type(path);
            let switch = Change::Value(path.clone(), Wish::Exactly(true.into()));
            if !is_used
                && !has_type
                && !case.consumes(path)
                && case.symptom.finding.is_some()
                && let Some(simpler) =
                    self.reproduce(None, case.scenario.with(switch), &case.symptom.key)
            {
                *case = simpler;
            }
        }
    }

    /// Runs the plain check, as the reader will.
    fn confirm(&mut self, case: &Case<'_>) -> Option<Fault> {
        let mut whole = self.widen(case)?;
        self.simplify(&mut whole);
        let Case { symptom, trial, .. } = whole;
        let report = self
            .checker
            .examine(&Analysis::of_install(&self.checker.options, &trial.flags.release));
        self.meter.count(CHECK_PRICE * trial.work, &trial.taken);
        let is_it = |it: &Diagnostic| {
            let is_there =
                |found: &Finding| (&found.object, &found.field) == (&it.object, &it.field);
            it.code.severity() == Severity::Error && symptom.finding.as_ref().is_none_or(is_there)
        };
        let diagnostic = report.diagnostics.into_iter().find(is_it)?;
        // What is traced to a flag, or fails in a value, is no template's doing.
        let place = diagnostic.location.as_ref().filter(|it| !it.is_flag)?;
        let is_templates =
            symptom.finding.is_some() || place.file.replace('\\', "/").contains("templates/");
        is_templates.then(|| Fault {
            diagnostic: Diagnostic { reproduce: Some(trial.flags.words), ..diagnostic },
            home: symptom.finding.and_then(|finding| finding.home),
        })
    }
}

/// Whether a user might well make a case's changes.
fn is_plausible(case @ Case { scenario, symptom, trial, .. }: &Case<'_>) -> bool {
    let is_fair = |change: &Change| match change {
        Change::Api(_) | Change::Value(_, Wish::Exactly(_)) => true,
        Change::Value(_, Wish::Guessed(_)) => false,
        // Whoever sets one of two alternatives unsets the other.
        Change::Value(_, Wish::Filled) => symptom.key.code != Code::ConflictingFields,
        Change::Value(path, Wish::Emptied(_)) => symptom.is_structural() && !case.consumes(path),
        // In a real upgrade, `lookup` finds what the install made.
        Change::Upgrade => symptom.is_structural() && symptom.key.code != Code::RenderFailed,
    };
    scenario.changes.iter().all(is_fair)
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
