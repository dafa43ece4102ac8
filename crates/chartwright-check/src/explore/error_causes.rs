//! Which value an error is about. It is read from Helm's wording of the error, which is fixed.

use chartwright::Error;
use chartwright_yaml::{KeyPath, PathStep};

use super::charts::Charts;

/// A template that asks a value for one of these has lost its dot.
const HELMS_OBJECTS: [&str; 6] =
    ["Values", "Release", "Chart", "Capabilities", "Template", "Files"];

/// The field that a template asked of something that is not a map.
pub(super) fn missing_field(error: &Error) -> Option<&str> {
    let leads = ["nil pointer evaluating interface {}.", "can't evaluate field "];
    let (_, rest) = leads.iter().find_map(|lead| error.helm_message().rsplit_once(lead))?;
    rest.split(' ').next()
}

pub(super) fn has_wrong_context(error: &Error) -> bool {
    missing_field(error).is_some_and(|field| HELMS_OBJECTS.contains(&field))
}

/// The values that break a schema, or that it requires.
pub(super) fn schema_faults(error: &Error, charts: &Charts) -> Vec<KeyPath> {
    let (mut section, mut paths) = (KeyPath::default(), Vec::new());
    for line in error.helm_message().lines() {
        let Some((pointer, words)) =
            line.trim_start().strip_prefix("- at '").and_then(|rest| rest.split_once("': "))
        else {
            section = charts.section_of(line.trim_end_matches(':'));
            continue;
        };
        let mut path = section.clone();
        for token in pointer.split('/').skip(1) {
            let is_map = charts.default(&path).is_some_and(|it| it.is_map());
            path.push(match token.parse::<u8>() {
                Ok(index) if !is_map => PathStep::Index(index.into()),
                _ => PathStep::Key(token.replace("~1", "/").replace("~0", "~")),
            });
        }
        let names_it = words.starts_with("missing propert") || words.starts_with("properties '");
        let missing = words.split('\'').nth(1).filter(|_| names_it);
        paths.push(charts.as_set_by_user(path.with_keys(missing)));
    }
    paths
}
