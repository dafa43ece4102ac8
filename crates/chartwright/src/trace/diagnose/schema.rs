//! A property that a schema misses may be one that the user deleted.

use crate::{Error, Location, Origin, ReleaseBuilder};

pub(super) fn diagnose(error: Error, settings: &ReleaseBuilder) -> Error {
    let Some(null) = deleting_null(error.message(), settings) else {
        return error;
    };
    error
        .moved(settings.sources().locate(null).map(Location::masked), "it is missing here")
        .with_help("this null deletes it: give it a value, or leave the line out")
}

/// For a message such as "`a.b` breaks the schema of app: missing property 'c'".
fn deleting_null(message: &str, settings: &ReleaseBuilder) -> Option<Origin> {
    let (head, names) = message.split_once(": missing propert")?;
    let (subject, chart) = head.rsplit_once(" the schema of ")?;
    let path = subject.split('`').nth(1).map(|path| format!(".{path}")).unwrap_or_default();
    // The path starts at that chart's own values, which hold the globals of those above too.
    let may_be_at_top = chart == settings.chart.name() || path.starts_with(".global");
    let in_section = format!(".{chart}{path}");

    let mut pending = vec![(String::new(), settings.values.as_map())];
    while let Some((own_path, map)) = pending.pop() {
        let is_meant = (may_be_at_top && own_path == path) || own_path.ends_with(&in_section);
        for (key, value) in map {
            if is_meant && value.is_null() && names.contains(&format!("'{key}'")) {
                return Some(value.origin);
            }
            pending.extend(value.as_map().map(|inner| (format!("{own_path:.200}.{key}"), inner)));
        }
    }
    None
}
