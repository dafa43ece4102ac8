//! Whether a problem is the chart's fault, and the fewest changes that show it.
//!
//! In doubt nothing is reported, because a false finding costs its reader more than a missed one.

use std::collections::BTreeSet;

use chartwright::trace::Author;
use chartwright_yaml::KeyPath;

use super::explorer::{Explorer, Trial};
use super::faults::Fault;
use super::problem::{self, Problem, ProblemKey};
use super::repair::is_caused_by_values;
use super::scenario::{Change, RequiredValue, Scenario};
use super::search::Candidate;
use super::trees::is_word;
use crate::analysis::Analysis;
use crate::code::{Code, Severity};
use crate::diagnostic::Diagnostic;
use crate::finding::{Finding, SourceOfFault};

/// How many blank values are tried, one at a time, as the thing that a user would have supplied.
const MOST_RELATED_BLANKS: usize = 12;
/// What a traced render and a whole check cost, in watched renders.
const TRACE_COST: u64 = 2;
const CHECK_COST: u64 = 4;

/// A problem as one template shows it, or the whole chart.
struct Case<'s> {
    template: Option<&'s str>,
    scenario: Scenario,
    problem: Problem,
    trial: Trial,
}

impl Case<'_> {
    fn consumes(&self, path: &KeyPath) -> bool {
        self.trial.uses.get(path).is_some_and(|uses| uses.is_consumed)
    }
}

impl Explorer<'_> {
    /// The candidates that are real faults. Each has `start` among its changes.
    pub fn confirm_all(&mut self, candidates: &[Candidate], start: &Scenario) -> Vec<Fault> {
        let (mut seen, mut faults) = (BTreeSet::new(), Vec::new());
        for Candidate { subject, scenario, problem } in candidates {
            let case = self.reproduce(Some(&subject.template), scenario.clone(), &problem.key);
            let Some(mut case) = case.filter(|case| self.is_charts_text(case)) else { continue };
            self.shrink(&mut case, start);
            // What needs no change, the plain check has reported.
            if !case.scenario.changes.is_empty()
                && seen.insert((case.template, &problem.key, case.trial.flags.words.clone()))
                && is_plausible(&case)
                && self.is_avoidable(&case) == Some(false)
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
        key: &ProblemKey,
    ) -> Option<Case<'s>> {
        let trial = self.run(&scenario, template)?;
        let problem = trial.problems.iter().find(|it| it.key == *key)?.clone();
        Some(Case { template, scenario, problem, trial })
    }

    /// Drops every change that the problem does not need, but for those of `kept`.
    fn shrink(&mut self, case: &mut Case<'_>, kept: &Scenario) {
        let mut size = usize::MAX;
        while case.scenario.changes.len() < size {
            size = case.scenario.changes.len();
            for change in case.scenario.changes.clone().iter().rev() {
                let fewer = case.scenario.without(change);
                // A generated value needs the fields that are printed, to stay plausible.
                let is_field = matches!(change, Change::Value(path, RequiredValue::Generated)
                    if fewer.generates(path) && case.consumes(path));
                if !is_field
                    && !kept.changes.contains(change)
                    && fewer != case.scenario
                    && let Some(smaller) = self.reproduce(case.template, fewer, &case.problem.key)
                {
                    *case = smaller;
                }
            }
        }
    }

    /// Whether the text that is wrong is the chart's, or was put in the wrong place by the chart.
    fn is_charts_text(&mut self, case: &Case<'_>) -> bool {
        let Some(finding) = &case.problem.finding else {
            return true;
        };
        if finding.code == Code::UnservedApi && self.has_forced_api(case, finding) {
            return false;
        }
        let (release, trace) = case.trial.flags.release.render_traced();
        self.budget.count(TRACE_COST * case.trial.work, &case.trial.taken);
        let Ok(release) = release else { return false };
        let author = |span| {
            let (file, bytes) = problem::in_file(span, &release)?;
            let written =
                trace.stretches(&release.files()[file], bytes).filter(|it| !it.range().is_empty());
            written.map(|it| trace.author(it.origin())).max()
        };
        let problem = &case.problem;
        let lacking = finding.span.filter(|_| finding.at_fault == SourceOfFault::Missing);
        let block = lacking.and_then(|key| problem::under_key(key, &release));
        let mut involved = finding.related.iter().map(|it| it.span).chain(block);
        let involves_ours = involved.any(|span| author(span) == Some(Author::User));
        match finding.span.and_then(author) {
            Some(Author::Template) => !involves_ours || problem.key.code == Code::UnknownField,
            // Whoever picks another mode also changes the defaults that suit only the first.
            Some(Author::Chart) => {
                let is_mode = |required: &RequiredValue| matches!(required, RequiredValue::Exact(it) if it.as_bool().is_none());
                let may_clash = problem.key.code == Code::ConflictingFields
                    || case.scenario.required_values().any(|(_, required)| is_mode(required));
                !involves_ours && (problem.is_structural() || !may_clash)
            }
            _ => self.misprints_a_value(case),
        }
    }

    /// Whether the chart misplaces or misprints a valid generated value.
    fn misprints_a_value(&mut self, Case { scenario, problem, .. }: &Case<'_>) -> bool {
        let is_misprinted = |path: &KeyPath| {
            let generated = self.generator.generated(path);
            match problem.key.code {
                Code::UnknownField => {
                    generated.is_misplaced || generated.is_typed && problem.is_misplaced()
                }
                Code::WrongType => generated.is_typed && problem.quotes(generated.value()),
                _ => false,
            }
        };
        scenario.generated().any(is_misprinted)
            || problem.is_raw_map()
            || problem.is_unquoted_switch()
    }

    /// Whether an API version was generated, or chosen because no kinds are listed without a cluster.
    fn has_forced_api(&mut self, case: &Case<'_>, finding: &Finding) -> bool {
        let kind = finding.object.as_deref().and_then(|object| object.split('/').next());
        let is_quoted = |text: &str| finding.message.contains(&format!("`{text}`"));
        case.trial.lacking_apis.iter().any(|api| api.rsplit('/').next() == kind)
            || case
                .scenario
                .generated()
                .any(|it| self.generator.generated(it).value().as_str().is_some_and(is_quoted))
    }

    /// Whether another shape of a generated value, or a value that was left blank, removes
    /// the problem while the template still writes the same blocks.
    fn is_avoidable(&mut self, case: &Case<'_>) -> Option<bool> {
        let avoids = |trial: &Trial| {
            let is_same = |a: &ProblemKey, b: &ProblemKey| (a.code, &a.place) == (b.code, &b.place);
            let was_there =
                |key: &ProblemKey| case.trial.problems.iter().any(|it| is_same(&it.key, key));
            let is_other = |it: &Problem| !is_same(&it.key, &case.problem.key);
            trial.outcome.is_ok()
                && trial.texts.is_superset(&case.trial.texts)
                && trial
                    .problems
                    .iter()
                    .all(|it| is_other(it) && (!it.is_structural() || was_there(&it.key)))
        };
        for path in case.scenario.generated().filter(|_| !case.problem.is_raw_map()) {
            let mut alternatives = self.generator.generated(path).alternatives().to_vec();
            // A key in the wrong place stays there, even if some word passes as its value.
            alternatives.retain(|it| case.problem.key.code != Code::UnknownField || !is_word(it));
            for shape in alternatives {
                let other =
                    case.scenario.with(Change::Value(path.clone(), RequiredValue::Guess(shape)));
                if avoids(&self.run(&other, case.template)?) {
                    return Some(true);
                }
            }
        }
        for paths in related_blanks(case) {
            let fuller = case.scenario.with_generated(paths);
            if avoids(&self.repair(fuller, case.template, &case.scenario.changes)?.trial) {
                return Some(true);
            }
        }
        Some(false)
    }

    /// The case in the whole chart, with the values that its other templates require.
    fn in_whole_chart(
        &mut self,
        Case { scenario, problem, .. }: &Case<'_>,
    ) -> Option<Case<'static>> {
        if let Some(whole) = self.reproduce(None, scenario.clone(), &problem.key) {
            return Some(whole);
        }
        let repaired = self.repair(scenario.clone(), None, &scenario.changes)?;
        let bypassed = repaired.bypassed.into_iter().find(|it| it.1.key == problem.key);
        let mut whole =
            self.reproduce(None, bypassed.map_or(repaired.scenario, |it| it.0), &problem.key)?;
        self.shrink(&mut whole, scenario);
        Some(whole).filter(|it| {
            !it.scenario
                .required_values()
                .any(|(_, required)| matches!(required, RequiredValue::Guess(_)))
        })
    }

    /// Makes `true` of each generated value that has no type and is only tested.
    fn simplify(&mut self, case: &mut Case<'_>) {
        for path in case.scenario.clone().generated() {
            let is_used = case.trial.uses.keys().any(|it| it != path && it.is_within(path));
            let has_type = self.generator.charts.has_type(path);
            let switch = Change::Value(path.clone(), RequiredValue::Exact(true.into()));
            if !is_used
                && !has_type
                && !case.consumes(path)
                && case.problem.finding.is_some()
                && let Some(simpler) =
                    self.reproduce(None, case.scenario.with(switch), &case.problem.key)
            {
                *case = simpler;
            }
        }
    }

    /// Runs the plain check, as the reader will.
    fn confirm(&mut self, case: &Case<'_>) -> Option<Fault> {
        let mut whole = self.in_whole_chart(case)?;
        self.simplify(&mut whole);
        let Case { problem, trial, .. } = whole;
        let report = self
            .checker
            .examine(&Analysis::of_install(&self.checker.options, &trial.flags.release));
        self.budget.count(CHECK_COST * trial.work, &trial.taken);
        let is_it = |it: &Diagnostic| {
            let is_there =
                |found: &Finding| (&found.object, &found.field) == (&it.object, &it.field);
            it.code.severity() == Severity::Error && problem.finding.as_ref().is_none_or(is_there)
        };
        let diagnostic = report.diagnostics.into_iter().find(is_it)?;
        // A finding in a flag, or a failure inside a value, is not the chart's fault.
        let place = diagnostic.location.as_ref().filter(|it| !it.is_flag)?;
        let is_templates =
            problem.finding.is_some() || place.file.replace('\\', "/").contains("templates/");
        is_templates.then(|| Fault {
            diagnostic: Diagnostic { reproduce: Some(trial.flags.words), ..diagnostic },
            home: problem.finding.and_then(|finding| finding.home),
        })
    }
}

/// Whether a user might well make a case's changes.
fn is_plausible(case @ Case { scenario, problem, trial, .. }: &Case<'_>) -> bool {
    let is_likely = |change: &Change| match change {
        Change::Api(_) | Change::Value(_, RequiredValue::Exact(_)) => true,
        Change::Value(_, RequiredValue::Guess(_)) => false,
        // Whoever sets one of two alternatives unsets the other.
        Change::Value(_, RequiredValue::Generated) => problem.key.code != Code::ConflictingFields,
        Change::Value(path, RequiredValue::Empty(_)) => {
            problem.is_structural() && !case.consumes(path)
        }
        // In a real upgrade, `lookup` finds what the install made.
        Change::Upgrade => problem.is_structural() && problem.key.code != Code::RenderFailed,
    };
    scenario.changes.iter().all(is_likely)
        && !(problem.key.code == Code::RenderFailed && is_caused_by_values(scenario, trial))
}

/// Sets of blank values that may belong with a case's changes: all that were printed, then each of
/// the nearest.
fn related_blanks(Case { scenario, problem, trial, .. }: &Case<'_>) -> Vec<Vec<KeyPath>> {
    if problem.key.code == Code::RenderFailed {
        return Vec::new();
    }
    let mut blanks: Vec<_> = (trial.uses.iter())
        .filter(|(path, uses)| uses.is_unset && !scenario.sets(path))
        .filter(|(_, uses)| !problem.is_structural() || uses.is_missed && !uses.is_collection)
        .collect();
    let nearness =
        |path: &KeyPath| scenario.required_values().map(|(own, _)| own.shared_len(path)).max();
    blanks.sort_by_key(|(path, uses)| std::cmp::Reverse((nearness(path), uses.is_missed)));
    let missed: Vec<_> = blanks.iter().filter(|it| it.1.is_missed).map(|it| it.0.clone()).collect();
    let each = blanks.iter().take(MOST_RELATED_BLANKS).map(|it| vec![it.0.clone()]);
    (missed.len() > 1).then_some(missed).into_iter().chain(each).collect()
}
