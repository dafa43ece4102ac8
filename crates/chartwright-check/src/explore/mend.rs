//! Does what a user would do when a render goes wrong: supplies what is required, and gives a
//! value the shape that the chart expects.

use chartwright::{Error, ErrorKind};

use super::complaint::{breaches, has_lost_dot, missing_field};
use super::lab::{Lab, Suspect, Trial};
use super::path::Path;
use super::scenario::{Change, Scenario, Wish};
use super::symptom::Symptom;
use super::trees::is_blank;

const MOST_ROUNDS: usize = 32;

/// A scenario that could be mended no further.
pub(super) struct Mended {
    pub scenario: Scenario,
    pub trial: Trial,
    /// The errors that were worked around, although they may be the chart's.
    pub stumbles: Vec<(Scenario, Symptom)>,
}

impl Lab<'_> {
    /// Renders until nothing is left to mend. The changes in `aims` are never taken back.
    pub fn mend(
        &mut self,
        mut scenario: Scenario,
        template: Option<&str>,
        aims: &[Change],
    ) -> Option<Mended> {
        let (mut aims, mut stumbles) = (aims.to_vec(), Vec::new());
        for round in 1.. {
            let mut trial = self.run(&scenario, template)?;
            let mended = match &trial.outcome {
                _ if round == MOST_ROUNDS => None,
                _ if self.heed_uses(&scenario, &trial) => Some(scenario.clone()),
                Ok(_) => self.complete(&scenario, &mut trial),
                Err(error) => self.after_error(&scenario, &trial, error, &mut aims),
            };
            let Some(mended) = mended else {
                return Some(Mended { scenario, trial, stumbles });
            };
            if trial.outcome.is_err() && lacks_a_default(&scenario, &trial) {
                stumbles.extend(trial.symptoms.pop().map(|symptom| (scenario, symptom)));
            }
            scenario = mended;
        }
        None
    }

    fn heed_uses(&mut self, scenario: &Scenario, trial: &Trial) -> bool {
        let used = scenario.filled().filter_map(|path| Some((path, *trial.uses.get(path)?)));
        used.filter(|(path, uses)| self.inventor.plan(path).heed(*uses)).count() > 0
    }

    /// Fits invented values to where they land, and gives them the fields that are printed.
    fn complete(&mut self, scenario: &Scenario, trial: &mut Trial) -> Option<Scenario> {
        let mut has_learnt = false;
        for (path, landings) in std::mem::take(&mut trial.landings) {
            let within = trial.uses.range(&path..).take_while(|(used, _)| used.is_within(&path));
            let mut uses = trial.uses.get(&path).copied().unwrap_or_default();
            uses.is_serialized |= within.into_iter().any(|(_, uses)| uses.is_serialized);
            has_learnt |= self.inventor.plan(&path).learn(uses, landings);
        }
        let missed = missed_fields(scenario, trial);
        (has_learnt || !missed.is_empty()).then(|| scenario.filling(missed))
    }

    fn after_error(
        &mut self,
        scenario: &Scenario,
        trial: &Trial,
        error: &Error,
        aims: &mut Vec<Change>,
    ) -> Option<Scenario> {
        let blank = trial.suspects.iter().rfind(|it| it.is_blank && !scenario.sets(&it.path));
        let supplied = blank.map(|it| scenario.filling([it.path.clone()]));
        match (error.kind(), missing_field(error)) {
            (ErrorKind::Refused, _) => supplied.or_else(|| {
                // Supplying something is likelier to be what the message asks for.
                let free = trial.escapes.iter().filter(|change| scenario.is_open_to(change, aims));
                let escape = free.min_by_key(|it| !matches!(it, Change::Value(_, Wish::Filled)))?;
                aims.push(escape.clone());
                Some(scenario.with(escape.clone()))
            }),
            (ErrorKind::Template, Some(_)) => {
                let Suspect { path, is_blank } = trial.suspects.last()?;
                let may_change = scenario.invents(path) || *is_blank && !scenario.sets(path);
                if !may_change || has_lost_dot(error) {
                    return None;
                }
                let has_changed = self.inventor.plan(path).take(|it| it.is_map());
                (has_changed || !scenario.sets(path)).then(|| scenario.filling([path.clone()]))
            }
            (ErrorKind::Template, None) => supplied.or_else(|| {
                let is_suspect =
                    |own: &&Path| trial.suspects.iter().any(|it| it.path.is_within(own));
                let innermost = scenario.filled().filter(is_suspect).max_by_key(|it| it.0.len());
                match innermost {
                    Some(path) => self.inventor.plan(path).give_way(true).then(|| scenario.clone()),
                    None => self.reshape(scenario),
                }
            }),
            (ErrorKind::Manifest, _) => {
                let missed = missed_fields(scenario, trial);
                if missed.is_empty() {
                    self.reshape(scenario)
                } else {
                    Some(scenario.filling(missed))
                }
            }
            (ErrorKind::Schema, _) => {
                let mut paths = breaches(error, &self.inventor.family);
                paths.sort_by_key(|path| std::cmp::Reverse(path.0.len()));
                paths.into_iter().find_map(|path| self.obey_schema(scenario, path))
            }
            _ => None,
        }
    }

    fn obey_schema(&mut self, scenario: &Scenario, path: Path) -> Option<Scenario> {
        if !scenario.sets(&path) && self.inventor.family.default(&path).is_none_or(is_blank) {
            return Some(scenario.filling([path]));
        }
        let innermost = scenario.filled().filter(|own| path.is_within(own)).max()?;
        self.inventor.plan(innermost).give_way(true).then(|| scenario.clone())
    }

    /// Tries another shape for the newest value that has never been seen to work.
    fn reshape(&mut self, scenario: &Scenario) -> Option<Scenario> {
        let mut newest_first = scenario.filled().rev();
        newest_first.any(|path| self.inventor.plan(path).give_way(false)).then(|| scenario.clone())
    }
}

/// The fields of invented values that were printed, and are not there.
fn missed_fields(scenario: &Scenario, trial: &Trial) -> Vec<Path> {
    let missed = trial.uses.iter().filter(|(_, uses)| uses.is_missed).map(|(path, _)| path);
    missed.filter(|path| scenario.invents(path) && !scenario.sets(path)).cloned().collect()
}

/// Whether a template reached into a map that the chart's values lack.
fn lacks_a_default(scenario: &Scenario, trial: &Trial) -> bool {
    let is_untouched = |it: &Suspect| !scenario.invents(&it.path);
    trial.outcome.as_ref().err().and_then(missing_field).is_some()
        && trial.suspects.iter().all(is_untouched)
}

/// Whether a template's error comes from a value that a scenario set, or that a user would supply.
pub(super) fn is_caused_by_values(scenario: &Scenario, trial: &Trial) -> bool {
    let field = trial.outcome.as_ref().err().and_then(missing_field);
    let is_changed = |path: &Path| scenario.wishes().any(|(own, _)| path.is_within(own));
    !trial.outcome.as_ref().is_err_and(has_lost_dot)
        && trial.suspects.iter().any(|it| is_changed(&it.path) || it.is_blank && field.is_none())
}
