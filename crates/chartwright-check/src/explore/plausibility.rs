//! Whether a user would run into a problem, or would have written other values.

use chartwright::internal::TreeData;
use chartwright_yaml::KeyPath;

use super::confirm::Case;
use super::explorer::Explorer;
use super::problem::Problem;
use super::repair::is_caused_by_values;
use super::scenario::{Change, RequiredValue};
use super::trees::is_word;
use super::trial::Trial;
use crate::code::Code;

/// How many blank values are tried, one at a time, as the thing that a user would have supplied.
const MOST_RELATED_BLANKS: usize = 12;

/// Whether a user might well make a case's changes.
pub(super) fn is_plausible(case @ Case { scenario, problem, trial, .. }: &Case) -> bool {
    let code = problem.key.code;
    let is_likely = |change: &Change| match change {
        _ if change.is_unlikely() => false,
        // Whoever switches an object off supplies it, or what it was for, in another way.
        Change::Value(_, RequiredValue::Exact(value)) if value.as_bool() == Some(false) => {
            !problem.needs_all_rules
        }
        // Whoever sets one of two alternatives unsets the other.
        Change::Value(_, RequiredValue::Generated | RequiredValue::Example(_)) => {
            code != Code::ConflictingFields
        }
        Change::Value(path, RequiredValue::Empty(_)) => {
            problem.is_structural() && !trial.consumes(path)
        }
        // A real second entry would differ more from the first.
        Change::Repeat(_) => problem.is_structural(),
        // In a real upgrade, `lookup` finds what the install made.
        Change::Upgrade => problem.is_structural() && code != Code::RenderFailed,
        _ => true,
    };
    scenario.changes.iter().all(is_likely)
        && (code != Code::RenderFailed
            || !is_caused_by_values(scenario, trial)
            || fails_on_a_float(case))
}

/// Whether the render failed on a number as a values file gives it, which a chart must accept.
pub(super) fn fails_on_a_float(Case { scenario, trial, .. }: &Case) -> bool {
    scenario.required_values().any(|(path, value)| {
        matches!(value, RequiredValue::Exact(it) if matches!(it.data, TreeData::Float(_)))
            && trial.failed_values.iter().any(|it| it.path == *path)
    })
}

impl Explorer<'_> {
    /// Whether another shape of a generated value, or a value that was left blank, removes
    /// the problem while the template still writes the same blocks.
    pub fn is_avoidable(&mut self, case: &Case) -> Option<bool> {
        let Case { scope, scenario, problem, .. } = case;
        for path in scenario.generated().filter(|_| !problem.is_raw_map()) {
            let generated = self.generator.generated(path);
            let (marker, mut shapes) =
                (generated.marker.clone(), generated.alternatives().to_vec());
            // A key in the wrong place stays there, even if some word passes as its value.
            shapes.retain(|it| problem.key.code != Code::UnknownField || !is_word(it));
            for shape in shapes {
                let other = scenario.with(Change::Value(path.clone(), RequiredValue::Guess(shape)));
                let trial = self.run(&other, scope)?;
                if avoids(&trial, case) && !trial.has_joined_line(&marker) {
                    return Some(true);
                }
            }
        }
        for paths in related_blanks(case) {
            let fuller = scenario.with_generated(paths);
            if avoids(&self.repair(fuller, scope, &scenario.changes)?.trial, case) {
                return Some(true);
            }
        }
        Some(false)
    }
}

fn avoids(trial: &Trial, case: &Case) -> bool {
    let was_there = |new: &Problem| case.trial.problems.iter().any(|it| it.key.is_like(&new.key));
    let is_harmless =
        |it: &Problem| !it.key.is_like(&case.problem.key) && (!it.is_structural() || was_there(it));
    trial.outcome.is_ok()
        && trial.texts.is_superset(&case.trial.texts)
        && trial.problems.iter().all(is_harmless)
}

/// Sets of blank values that may belong with a case's changes: all that were printed, then each of
/// the nearest.
fn related_blanks(Case { scenario, problem, trial, .. }: &Case) -> Vec<Vec<KeyPath>> {
    if problem.key.code == Code::RenderFailed || scenario.has(Change::renames) {
        return Vec::new();
    }
    let nearness =
        |path: &KeyPath| scenario.required_values().map(|(own, _)| own.shared_len(path)).max();
    let mut blanks: Vec<_> = (trial.uses.iter())
        .filter(|(path, uses)| uses.is_unset && !scenario.sets(path))
        .filter(|(_, uses)| !problem.is_structural() || uses.is_missed && !uses.is_collection)
        // A whole release has hundreds of blanks, and each costs a check.
        .filter(|(path, uses)| {
            !problem.needs_all_rules || !uses.is_collection && nearness(path) > Some(0)
        })
        .collect();
    blanks.sort_by_key(|(path, uses)| std::cmp::Reverse((nearness(path), uses.is_missed)));
    let missed: Vec<_> = blanks.iter().filter(|it| it.1.is_missed).map(|it| it.0.clone()).collect();
    let each = blanks.iter().take(MOST_RELATED_BLANKS).map(|it| vec![it.0.clone()]);
    (missed.len() > 1).then_some(missed).into_iter().chain(each).collect()
}
