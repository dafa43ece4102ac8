//! Does what a user would do when a render goes wrong: supplies what is required, and gives a
//! value the shape that the chart expects.

use chartwright::{Error, ErrorKind, Tree};
use chartwright_yaml::KeyPath;

use super::error_causes::{has_wrong_context, missing_field, schema_faults};
use super::explorer::Explorer;
use super::problem::Problem;
use super::scenario::{Change, RequiredValue, Scenario};
use super::trees::is_blank;
use super::trial::{FailedValue, Scope, Trial};

const MOST_ROUNDS: usize = 32;

/// A scenario that needs no more repair, or allows none.
pub(super) struct Repaired {
    pub scenario: Scenario,
    pub trial: Trial,
    /// The errors that were worked around, although they may be the chart's.
    pub bypassed: Vec<(Scenario, Problem)>,
}

impl Explorer<'_> {
    /// Renders until nothing is left to repair. The changes in `fixed` are never undone.
    pub fn repair(
        &mut self,
        mut scenario: Scenario,
        scope: &Scope,
        fixed: &[Change],
    ) -> Option<Repaired> {
        let (mut fixed, mut bypassed) = (fixed.to_vec(), Vec::new());
        for round in 1.. {
            let mut trial = self.run(&scenario, scope)?;
            let repaired = match &trial.outcome {
                _ if round == MOST_ROUNDS => None,
                _ if self.adapt_to_uses(&scenario, &trial) => Some(scenario.clone()),
                Ok(_) => self.complete(&scenario, &mut trial),
                Err(error) => self.after_error(&scenario, &trial, error, &mut fixed),
            };
            let Some(repaired) = repaired else {
                return Some(Repaired { scenario, trial, bypassed });
            };
            if fails_on_own_values(&scenario, &trial) {
                bypassed.extend(trial.problems.pop().map(|problem| (scenario, problem)));
            }
            scenario = repaired;
        }
        None
    }

    /// As [`repair`](Self::repair), but gives up at the first error. Among many changes, it could
    /// not tell which one caused that.
    pub fn complete_without_errors(
        &mut self,
        mut scenario: Scenario,
        scope: &Scope,
    ) -> Option<Repaired> {
        for _ in 0..MOST_ROUNDS {
            let mut trial = self.run(&scenario, scope).filter(|it| it.outcome.is_ok())?;
            if !self.adapt_to_uses(&scenario, &trial) {
                match self.complete(&scenario, &mut trial) {
                    Some(fuller) => scenario = fuller,
                    None => return Some(Repaired { scenario, trial, bypassed: Vec::new() }),
                }
            }
        }
        None
    }

    fn adapt_to_uses(&mut self, scenario: &Scenario, trial: &Trial) -> bool {
        let used = scenario.generated().filter_map(|path| Some((path, *trial.uses.get(path)?)));
        used.filter(|(path, uses)| self.generator.generated(path).adapt_to_uses(*uses)).count() > 0
    }

    /// Fits generated values to their target fields, and gives them the fields that are printed.
    fn complete(&mut self, scenario: &Scenario, trial: &mut Trial) -> Option<Scenario> {
        let mut has_learnt = false;
        for (path, target_fields) in std::mem::take(&mut trial.target_fields) {
            let within = trial.uses.range(&path..).take_while(|(used, _)| used.is_within(&path));
            let mut uses = trial.uses.get(&path).copied().unwrap_or_default();
            uses.is_serialized |= within.into_iter().any(|(_, uses)| uses.is_serialized);
            let generated = self.generator.generated(&path);
            has_learnt |=
                match generated.has_failed_before() && trial.has_joined_line(&generated.marker) {
                    true => generated.try_next_shape(true),
                    false => generated.learn(uses, target_fields),
                };
        }
        let missed = missed_fields(scenario, trial);
        (has_learnt || !missed.is_empty()).then(|| scenario.with_generated(missed))
    }

    fn after_error(
        &mut self,
        scenario: &Scenario,
        trial: &Trial,
        error: &Error,
        fixed: &mut Vec<Change>,
    ) -> Option<Scenario> {
        let blank = trial.failed_values.iter().rfind(|it| it.is_blank && !scenario.sets(&it.path));
        let supplied = blank.map(|it| scenario.with_generated([it.path.clone()]));
        match (error.kind(), missing_field(error)) {
            (ErrorKind::Refused, _) => supplied.or_else(|| {
                // Supplying something is likelier to be what the message asks for.
                let free = trial.detours.iter().filter(|change| scenario.is_open_to(change, fixed));
                let detour = free
                    .min_by_key(|it| !matches!(it, Change::Value(_, RequiredValue::Generated)))?;
                fixed.push(detour.clone());
                Some(scenario.with(detour.clone()))
            }),
            (ErrorKind::Template, Some(_)) => {
                let FailedValue { path, is_blank } = trial.failed_values.last()?;
                let may_change = scenario.generates(path) || *is_blank && !scenario.sets(path);
                if !may_change || has_wrong_context(trial) {
                    return None;
                }
                let has_changed = self.generator.generated(path).take(|it| it.is_map());
                (has_changed || !scenario.sets(path))
                    .then(|| scenario.with_generated([path.clone()]))
            }
            (ErrorKind::Template, None) => supplied.or_else(|| {
                let has_failed =
                    |own: &&KeyPath| trial.failed_values.iter().any(|it| it.path.is_within(own));
                let innermost = scenario.generated().filter(has_failed).max_by_key(|it| it.len());
                match innermost {
                    Some(path) => self
                        .generator
                        .generated(path)
                        .try_next_shape(true)
                        .then(|| scenario.clone()),
                    None => self.reshape(scenario),
                }
            }),
            (ErrorKind::Manifest, _) if self.prints_raw_map(scenario, trial) => None,
            (ErrorKind::Manifest, _) => {
                let missed = missed_fields(scenario, trial);
                if missed.is_empty() {
                    self.reshape(scenario)
                } else {
                    Some(scenario.with_generated(missed))
                }
            }
            (ErrorKind::Schema, _) => {
                let mut paths = schema_faults(error, &self.generator.charts);
                paths.sort_by_key(|path| std::cmp::Reverse(path.len()));
                paths.into_iter().find_map(|path| self.satisfy_schema(scenario, path))
            }
            _ => None,
        }
    }

    /// Whether what the chart declares as a map is printed without `toYaml`, where entries belong.
    fn prints_raw_map(&mut self, scenario: &Scenario, trial: &Trial) -> bool {
        let problem = trial.problems.iter().find(|it| it.starts_with_raw_map());
        problem.is_some_and(|problem| {
            scenario.generated().any(|path| {
                self.generator.charts.default(path).is_some_and(Tree::is_map)
                    && problem.key.line.contains(&self.generator.generated(path).marker)
            })
        })
    }

    fn satisfy_schema(&mut self, scenario: &Scenario, path: KeyPath) -> Option<Scenario> {
        if !scenario.sets(&path) && self.generator.charts.default(&path).is_none_or(is_blank) {
            return Some(scenario.with_generated([path]));
        }
        let innermost = scenario.generated().filter(|own| path.is_within(own)).max()?;
        self.generator.generated(innermost).try_next_shape(true).then(|| scenario.clone())
    }

    /// Tries another shape for the newest value that has never been seen to work.
    fn reshape(&mut self, scenario: &Scenario) -> Option<Scenario> {
        let mut newest_first = scenario.generated().rev();
        newest_first
            .any(|path| self.generator.generated(path).try_next_shape(false))
            .then(|| scenario.clone())
    }
}

/// The fields of generated values that were printed, and are not there.
fn missed_fields(scenario: &Scenario, trial: &Trial) -> Vec<KeyPath> {
    let missed = trial.uses.iter().filter(|(_, uses)| uses.is_missed).map(|(path, _)| path);
    missed.filter(|path| scenario.generates(path) && !scenario.sets(path)).cloned().collect()
}

/// Whether a template failed on the chart's values, or for the lack of one.
fn fails_on_own_values(scenario: &Scenario, trial: &Trial) -> bool {
    let is_untouched = |it: &FailedValue| !scenario.generates(&it.path);
    trial.error().is_some_and(|it| it.kind() == ErrorKind::Template)
        && trial.failed_values.iter().all(is_untouched)
}

/// Whether a template's error comes from a value that a scenario set, or that a user would supply.
pub(super) fn is_caused_by_values(scenario: &Scenario, trial: &Trial) -> bool {
    let field = trial.error().and_then(missing_field);
    let is_changed =
        |path: &KeyPath| scenario.required_values().any(|(own, _)| path.is_within(own));
    !has_wrong_context(trial)
        && trial
            .failed_values
            .iter()
            .any(|it| is_changed(&it.path) || it.is_blank && field.is_none())
}
