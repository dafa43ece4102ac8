//! Whether a user would run into a problem, or would have written other values.

use chartwright::internal::TreeData;
use chartwright::{Error, Tree};
use chartwright_yaml::KeyPath;

use super::confirm::Case;
use super::explorer::Explorer;
use super::problem::Problem;
use super::repair::is_caused_by_values;
use super::scenario::{Change, RequiredValue};
use super::trees::{filled_like, is_collection, is_word};
use super::trial::{FailedValue, Trial};
use crate::code::Code;

/// How many blank values are tried, one at a time, as the thing that a user would have supplied.
const MOST_RELATED_BLANKS: usize = 12;

/// Whether a user might well make a case's changes.
pub(super) fn is_plausible(Case { scenario, problem, trial, .. }: &Case) -> bool {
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
        Change::Repeat(_) => problem.is_structural() || problem.is_raw_list(),
        // In a real upgrade, `lookup` finds what the install made.
        Change::Upgrade => problem.is_structural() && code != Code::RenderFailed,
        // Whoever switches an autoscaler on also sets the requests.
        _ => code != Code::MissingRequest,
    };
    scenario.changes.iter().all(is_likely)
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
    /// the problem while the template still writes the same blocks. Without the budget to tell, it may.
    pub fn is_avoidable(&mut self, case: &Case) -> bool {
        let Case { scope, scenario, problem, .. } = case;
        if problem.key.code == Code::RenderFailed
            && is_caused_by_values(scenario, &case.trial)
            && !fails_on_a_float(case)
        {
            return self.fails_on_declared_type(case) != Some(true);
        }
        let depends_on_shapes = !problem.is_raw_map() && problem.key.code != Code::JoinedItems;
        for path in scenario.generated().filter(|_| depends_on_shapes) {
            let is_repeated = scenario.changes.contains(&Change::Repeat(path.clone()));
            let is_list =
                self.generator.charts.default(path).is_some_and(|it| it.as_list().is_some());
            let is_map_in_go_notation =
                self.generator.charts.default(path).is_some_and(Tree::is_map)
                    && problem.starts_with_raw_map();
            let generated = self.generator.generated(path);
            let (marker, mut shapes) =
                (generated.marker.clone(), generated.alternatives().to_vec());
            // A key in the wrong place stays there, even if some word passes as its value.
            shapes.retain(|it| problem.key.code != Code::UnknownField || !is_word(it));
            // A text is no other way to give two entries, or what the chart declares as a collection.
            if is_repeated
                || is_list && problem.key.code == Code::GoNotation
                || is_map_in_go_notation
            {
                shapes.retain(is_collection);
            }
            for shape in shapes {
                let other = scenario.with(Change::Value(path.clone(), RequiredValue::Guess(shape)));
                let trial = self.run(&other, scope);
                if trial.is_some_and(|it| avoids(&it, case) && !it.has_joined_line(&marker)) {
                    return true;
                }
            }
        }
        for paths in self.doubtful_examples(case).into_iter().chain(self.related_blanks(case)) {
            let fuller = scenario.with_generated(paths);
            if self
                .repair(fuller, scope, &scenario.changes)
                .is_some_and(|it| avoids(&it.trial, case))
            {
                return true;
            }
        }
        self.budget.is_spent()
    }

    /// The values whose example is a list where the default is a map, or the other way round. Such
    /// a comment may be about a neighbour.
    fn doubtful_examples(&self, case: &Case) -> Vec<Vec<KeyPath>> {
        let examples = case.scenario.required_values().filter(|(path, value)| {
            let default = self.generator.charts.default(path).filter(|it| is_collection(it));
            matches!((value, default), (RequiredValue::Example(it), Some(default))
                if it.is_map() != default.is_map())
        });
        examples.map(|(path, _)| vec![path.clone()]).collect()
    }

    /// Whether a function refuses a blank default such as `""`, and any other value of its type.
    fn fails_on_declared_type(&mut self, case: &Case) -> Option<bool> {
        let Case { scope, scenario, problem, trial } = case;
        let mut filled = Vec::new();
        for FailedValue { path, is_blank } in &trial.failed_values {
            if scenario.required_values().any(|(own, _)| path.is_within(own)) {
                return Some(false);
            }
            if *is_blank {
                let default = self.generator.charts.default(path);
                let Some(value) = default.and_then(filled_like) else { return Some(false) };
                filled.push(Change::Value(path.clone(), RequiredValue::Guess(value)));
            }
        }
        let other = self.run(&scenario.with_all(filled), scope)?;
        let is_same = other.error().map(Error::message) == trial.error().map(Error::message);
        Some(is_same && other.problems.iter().any(|it| it.key == problem.key))
    }

    /// Sets of blank values that may belong with a case's changes: all that were printed, then each of
    /// the nearest.
    fn related_blanks(&self, Case { scenario, problem, trial, .. }: &Case) -> Vec<Vec<KeyPath>> {
        if problem.key.code == Code::RenderFailed || scenario.has(Change::renames) {
            return Vec::new();
        }
        let nearness =
            |path: &KeyPath| scenario.required_values().map(|(own, _)| own.shared_len(path)).max();
        let mut blanks: Vec<_> = (trial.uses.iter())
            .filter(|(path, uses)| uses.is_unset && !scenario.sets(path))
            .filter(|(path, _)| !self.optional.contains(path))
            // What is only tested is an option, unless it stands beside a change.
            .filter(|(path, uses)| uses.is_missed || nearness(path) > Some(0))
            .filter(|(path, _)| scenario.generates(path) || self.generator.is_known_to_users(path))
            .filter(|(_, uses)| !problem.is_structural() || uses.is_missed && !uses.is_collection)
            // A whole release has hundreds of blanks, and each costs a check.
            .filter(|(path, uses)| {
                !problem.needs_all_rules || !uses.is_collection && nearness(path) > Some(0)
            })
            .collect();
        blanks.sort_by_key(|(path, uses)| std::cmp::Reverse((nearness(path), uses.is_missed)));
        let missed: Vec<_> =
            blanks.iter().filter(|it| it.1.is_missed).map(|it| it.0.clone()).collect();
        let each = blanks.iter().take(MOST_RELATED_BLANKS).map(|it| vec![it.0.clone()]);
        (missed.len() > 1).then_some(missed).into_iter().chain(each).collect()
    }
}

fn avoids(trial: &Trial, case: &Case) -> bool {
    let was_there = |new: &Problem| case.trial.problems.iter().any(|it| it.key.is_like(&new.key));
    let is_harmless = |it: &Problem| {
        !it.key.is_like(&case.problem.key)
            && (!it.is_structural() && !it.is_misprint() || was_there(it))
    };
    trial.outcome.is_ok()
        && trial.texts.is_superset(&case.trial.texts)
        && trial.problems.iter().all(is_harmless)
}
