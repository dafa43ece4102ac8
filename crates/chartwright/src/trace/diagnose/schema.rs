//! Finds the user's null that deleted a property which a schema requires.

use chartwright_yaml::PathStep;
use chartwright_yaml::internal::TreeInternals;

use crate::schema::SchemaViolation;
use crate::{Error, Origin, ReleaseBuilder};

pub(super) fn diagnose(error: Error, settings: &ReleaseBuilder) -> Error {
    let Some(null) = error
        .violations()
        .iter()
        .find(|it| !it.has_causes)
        .and_then(|it| deleting_null(it, settings))
    else {
        return error;
    };
    error
        .moved(settings.sources().locate(null), "it is missing here")
        .with_help("this null deletes it: give it a value, or leave the line out")
}

/// The user's null in the place of a missing property.
fn deleting_null(violation: &SchemaViolation, settings: &ReleaseBuilder) -> Option<Origin> {
    let SchemaViolation { chart, path, missing, .. } = violation;
    let keys = path.iter().map(|step| match step {
        PathStep::Key(key) => Some(format!(".{key}")),
        // The user's list replaces the chart's, so a null in it deletes nothing.
        PathStep::Index(_) => None,
    });
    let path: String = keys.collect::<Option<_>>()?;
    // The path starts at that chart's own values, which hold the globals of those above too.
    let may_be_at_top = chart == settings.chart.name() || path.starts_with(".global");
    let in_section = format!(".{chart}{path}");

    let mut pending = vec![(String::new(), settings.values.as_map())];
    while let Some((own_path, map)) = pending.pop() {
        let is_meant = (may_be_at_top && own_path == path) || own_path.ends_with(&in_section);
        for (key, value) in map {
            if is_meant && value.is_null() && missing.contains(key) {
                return Some(value.origin);
            }
            pending.extend(value.as_map().map(|inner| (format!("{own_path:.200}.{key}"), inner)));
        }
    }
    None
}
