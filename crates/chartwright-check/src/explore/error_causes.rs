//! Which value an error is about.

use chartwright::Error;
use chartwright::internal::ErrorInternals;
use chartwright_yaml::KeyPath;

use super::charts::Charts;
use super::trial::Trial;

/// A template that asks a value for one of these has lost its dot.
const HELMS_OBJECTS: [&str; 6] =
    ["Values", "Release", "Chart", "Capabilities", "Template", "Files"];

/// The field that a template asked of something that is not a map.
pub(super) fn missing_field(error: &Error) -> Option<&str> {
    error.missing_field()
}

/// Whether the render failed on one of Helm's objects, or below the nil in its place.
pub(super) fn has_wrong_context(trial: &Trial) -> bool {
    let Some(field) = trial.error().and_then(missing_field) else { return false };
    let owners = trial.failed_values.iter().map(|it| it.path.last_key());
    owners.chain([field]).any(|key| HELMS_OBJECTS.contains(&key))
}

/// The values that break a schema, or that it requires.
pub(super) fn schema_faults(error: &Error, charts: &Charts) -> Vec<KeyPath> {
    let paths = error.violations().iter().map(|violation| {
        let path = charts.section_of(&violation.chart).join(&violation.path);
        charts.as_set_by_user(path.with_keys(violation.missing.first().map(String::as_str)))
    });
    paths.collect()
}
