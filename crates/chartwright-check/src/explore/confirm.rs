//! Which candidates are the chart's faults, and the flags that show each in a plain check.
//!
//! In doubt nothing is reported, because a false finding costs its reader more than a missed one.

use std::collections::{BTreeSet, HashSet};
use std::rc::Rc;

use chartwright::Error;
use chartwright::internal::ReleaseBuilderInternals;

use super::budget::Budget;
use super::explorer::Explorer;
use super::faults::{Fault, out_of_library};
use super::flags::Flags;
use super::plausibility::{fails_on_a_float, is_plausible};
use super::problem::{Candidate, Problem, ProblemKey};
use super::repair::is_caused_by_values;
use super::scenario::{Change, RequiredValue, Scenario};
use super::trial::{Scope, Trial};
use crate::analysis::Analysis;
use crate::blame;
use crate::code::{Code, Severity};
use crate::diagnostic::Diagnostic;
use crate::finding::Finding;

/// How many names that are too long are looked into. They make one finding.
const MOST_LONG_NAMES: usize = 6;
/// How many other templates may fail with the same values, and be left out.
const MOST_ALSO_BROKEN: usize = 8;

/// A problem, with the trial that shows it.
pub(super) struct Case {
    pub scope: Scope,
    pub scenario: Scenario,
    pub problem: Problem,
    pub trial: Trial,
}

/// The result of a plain check.
struct PlainCheck {
    flags: Vec<String>,
    diagnostics: Vec<Diagnostic>,
    failures: Vec<Error>,
}

#[derive(Default)]
pub(super) struct Confirmed {
    pub faults: Vec<Fault>,
    seen: BTreeSet<(ProblemKey, Vec<String>)>,
    /// The code, file and line of each.
    places: HashSet<(Code, String, usize)>,
    /// The messages of the notes so far. One note for each kind is enough.
    notes: HashSet<String>,
    long_names: usize,
    /// Neighbouring faults often need the same flags.
    last_check: Option<Rc<PlainCheck>>,
}

impl Confirmed {
    pub fn after(known: &[Diagnostic]) -> Confirmed {
        let notes = known.iter().filter(|it| it.severity == Severity::Note);
        Confirmed { notes: notes.map(|it| it.message.clone()).collect(), ..Confirmed::default() }
    }
}

impl Explorer<'_> {
    /// Adds the candidates that are real faults. Each has `start` among its changes.
    pub fn confirm_all(&mut self, candidates: &[Candidate], start: &Scenario, all: &mut Confirmed) {
        for Candidate { scenario, problem } in candidates {
            let note = problem.finding.as_ref().filter(|_| problem.is_note());
            let has_long_name = scenario.changes.contains(&Change::LongName);
            all.long_names += usize::from(has_long_name);
            // What needs no change, the plain check has reported.
            if scenario.changes.is_empty()
                || note.is_some_and(|it| all.notes.contains(&it.message))
                || has_long_name && all.long_names > MOST_LONG_NAMES
            {
                continue;
            }
            let case = self.reproduce(problem.scope(), scenario.clone(), &problem.key);
            let Some(mut case) = case.filter(|case| self.is_charts_text(case)) else { continue };
            // One mistake in a helper shows in every template that calls it.
            if !all.places.is_empty()
                && self.place_of(&case).is_some_and(|it| all.places.contains(&it))
            {
                continue;
            }
            self.shrink_to_guards(&mut case, start);
            self.shrink(&mut case, start);
            if !case.scenario.changes.is_empty()
                && all.seen.insert((problem.key.clone(), case.trial.flags.words()))
                && is_plausible(&case)
                && (problem.is_note() || !self.is_avoidable(&case))
                && let Some(fault) = self.confirm(case, all)
            {
                all.notes.extend(note.map(|it| it.message.clone()));
                all.places.extend(place(&fault.diagnostic));
                all.faults.push(fault);
            }
        }
    }

    pub fn reproduce(
        &mut self,
        scope: Scope,
        scenario: Scenario,
        key: &ProblemKey,
    ) -> Option<Case> {
        let trial = self.run(&scenario, &scope)?;
        let problem = trial.problems.iter().find(|it| it.key == *key)?.clone();
        Some(Case { scope, scenario, problem, trial })
    }

    /// Where a problem is blamed, without a check of the whole release.
    fn place_of(&mut self, Case { problem, trial, .. }: &Case) -> Option<(Code, String, usize)> {
        let diagnostic = match (&problem.finding, &trial.outcome) {
            (Some(finding), Ok(analysis)) => {
                let findings = std::slice::from_ref(finding);
                blame::findings(analysis.rendering()?, &analysis.catalog(), findings).pop()?
            }
            (_, Err(_)) => {
                self.budget.count(Budget::cost_of_trace(trial.work), &trial.taken);
                let template = problem.key.template.clone();
                let release = trial.flags.applied_to(&self.given);
                let error =
                    release.only_templates(move |name| *name == *template).render().err()?;
                out_of_library(Diagnostic::of_error(&error))
            }
            _ => return None,
        };
        place(&diagnostic)
    }

    /// Runs the plain check, as the reader will.
    fn confirm(&mut self, mut case: Case, all: &mut Confirmed) -> Option<Fault> {
        self.shorten_examples(&mut case);
        let broken = self.broken.clone();
        self.broken.retain(|it| it.template() != Some(&case.problem.key.template));
        let whole = self.in_whole_chart(case).map(|it| self.simplified(it));
        self.broken = broken;
        let whole = whole?;

        let public = self.public_flags(&whole)?;
        let flags = public.words();
        let known = all.last_check.take().filter(|it| it.flags == flags);
        let check = known.unwrap_or_else(|| Rc::new(self.plain_check(&public, &whole.trial)));
        all.last_check = Some(check.clone());
        let mut diagnostic = check.diagnostic_of(&whole.problem)?.clone();
        // The plain check blames the number, but it is the template that must convert it.
        if fails_on_a_float(&whole) && !diagnostic.related.is_empty() {
            diagnostic.location = Some(diagnostic.related.remove(0).location);
        }
        if whole.problem.key.code == Code::RenderFailed {
            diagnostic = out_of_library(diagnostic);
        }
        // A finding in a flag, or a failure inside a value, is not the chart's fault.
        let at = diagnostic.location.as_ref().filter(|it| !it.is_flag)?;
        let is_templates =
            !whole.problem.is_failure() || at.file.replace('\\', "/").contains("templates/");
        is_templates.then(|| Fault {
            diagnostic: Diagnostic { reproduce: Some(public.words()), ..diagnostic },
            needs_long_name: whole.scenario.changes.contains(&Change::LongName),
            right_place: whole.problem.finding.and_then(|finding| finding.right_place),
        })
    }

    /// The flags for a report. One that restates a list or an example may hold a secret, and gets a
    /// harmless value in its place.
    fn public_flags(&mut self, Case { scenario, trial, .. }: &Case) -> Option<Flags> {
        let mut releases = vec![self.given.clone()];
        if scenario.has_example() {
            let changes = scenario.changes.iter().filter(|it| it.is_example()).cloned();
            let examples = Scenario::default().with_all(changes);
            let flags = Flags::new(&examples, &mut self.generator, &self.given)?;
            releases.push(flags.applied_to(&self.given));
            let files = self.generator.examples.values().iter();
            releases.extend(files.map(|values| self.given.clone().values(values.clone())));
        }
        let secrets = Vec::from_iter(releases.iter().map(|it| it.secret_values()));
        trial.flags.edited(&self.given, |tree| secrets.iter().for_each(|it| it.replace_in(tree)))
    }

    fn plain_check(&mut self, flags: &Flags, trial: &Trial) -> PlainCheck {
        let settings = flags.applied_to(&self.plain);
        let analysis = Analysis::of_install(&self.checker.options, &settings).of_render_only();
        let crds = analysis.objects().texts().iter().map(|it| it.as_str().len()).sum();
        let renders = 1 + analysis.failures().len() as u64;
        let work = renders * Budget::cost_of_check(trial.work) + Budget::cost_of_text(crds);
        self.budget.count(work, &trial.taken);
        PlainCheck {
            flags: flags.words(),
            diagnostics: self.checker.examine(&analysis).diagnostics,
            failures: analysis.failures().iter().map(|it| it.error.clone()).collect(),
        }
    }

    /// The case in the whole chart, with the values that its other templates require.
    fn in_whole_chart(&mut self, case: Case) -> Option<Case> {
        if matches!(case.scope, Scope::AllRules) {
            return Some(case);
        }
        let Case { scenario, problem, .. } = case;
        for _ in 0..=MOST_ALSO_BROKEN {
            let trial = self.run(&scenario, &Scope::Release)?;
            if let Some(problem) = trial.problems.iter().find(|it| it.key == problem.key).cloned() {
                return Some(Case { scope: Scope::Release, scenario, problem, trial });
            }
            // Another template's own fault must not hide this one.
            let is_others = |it: &Problem| it.key.template != problem.key.template;
            if trial.problems.iter().any(is_others)
                && let Some(error) = trial.error()
                && !is_caused_by_values(&scenario, &trial)
            {
                self.broken.push(error.clone());
                continue;
            }
            let repaired = self.repair(scenario.clone(), &Scope::Release, &scenario.changes)?;
            let bypassed = repaired.bypassed.into_iter().find(|it| it.1.key == problem.key);
            let fuller = bypassed.map_or(repaired.scenario, |it| it.0);
            let mut whole = self.reproduce(Scope::Release, fuller, &problem.key)?;
            self.shrink(&mut whole, &scenario);
            return Some(whole).filter(|it| !it.scenario.has(Change::is_unlikely));
        }
        None
    }

    /// Makes `true` of each generated value that has no type and is only tested.
    fn simplified(&mut self, mut case: Case) -> Case {
        for path in case.scenario.clone().generated() {
            let is_used = case.trial.uses.keys().any(|it| it != path && it.is_within(path));
            let switch = Change::Value(path.clone(), RequiredValue::Exact(true.into()));
            if !is_used
                && !self.generator.charts.has_type(path)
                && !case.trial.consumes(path)
                && case.problem.finding.is_some()
                && let Some(simpler) = self.reproduce(
                    case.scope.clone(),
                    case.scenario.with(switch),
                    &case.problem.key,
                )
            {
                case = simpler;
            }
        }
        case
    }
}

fn place(diagnostic: &Diagnostic) -> Option<(Code, String, usize)> {
    diagnostic.location.as_ref().map(|at| (diagnostic.code, at.file.clone(), at.line))
}

impl PlainCheck {
    fn diagnostic_of(&self, problem: &Problem) -> Option<&Diagnostic> {
        let mut all = self.diagnostics.iter();
        match &problem.finding {
            Some(Finding { code, object, field, .. }) => {
                let there = all.filter(|it| (&it.object, &it.field) == (object, field));
                // Blame may report the cause in place of the finding.
                let is_cause = |it: &&Diagnostic| it.code.severity() == Severity::Error;
                there.clone().find(|it| it.code == *code).or_else(|| there.clone().find(is_cause))
            }
            None if problem.is_failure() => {
                let is_own = |it: &Error| it.template() == Some(&problem.key.template);
                let position = self.failures.iter().position(is_own)?;
                all.filter(|it| it.is_failure).nth(position)
            }
            None => {
                all.find(|it| Problem::of_diagnostic(it).is_some_and(|it| it.key == problem.key))
            }
        }
    }
}
