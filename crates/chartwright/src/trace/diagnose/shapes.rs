//! Finds a map that the user gave where the chart has a list, or the other way round.

use chartwright_yaml::internal::TreeInternals;

use crate::internal::TreeData;
use crate::trace::Trace;
use crate::{Origin, ReleaseBuilder, RenderedFile, Tree};

/// The user's value that was printed at `offset` and lacks its default's shape, and what to say of it.
pub(super) fn wrong_shape(
    trace: &Trace,
    file: &RenderedFile,
    offset: usize,
    settings: &ReleaseBuilder,
) -> Option<(Origin, String)> {
    let printed = trace.origin(file, offset);
    let is_printed = |value: &Tree| {
        printed.source == value.origin.source
            && (value.origin..=last_origin(value)).contains(&printed)
    };
    let mut given = settings.user_values().as_map();
    given.values().find(|value| is_printed(value))?;
    let defaults = settings.default_values()?;
    let mut default = &defaults;
    loop {
        let (key, value) = given.iter().find(|(_, value)| is_printed(value))?;
        default = default.get(key)?;
        match (&value.data, &default.data) {
            (TreeData::Map(inner), TreeData::Map(_)) => given = inner,
            (TreeData::Map(_), TreeData::List(_)) | (TreeData::List(_), TreeData::Map(_)) => {
                let (wanted, found) = (default.describe(), value.describe());
                return Some((
                    value.origin,
                    format!("the chart expects {wanted} for `{key}`, not {found}"),
                ));
            }
            _ => return None,
        }
    }
}

/// The end of the last scalar in a value, or not far from it.
fn last_origin(mut value: &Tree) -> Origin {
    loop {
        let last = match &value.data {
            TreeData::List(items) => items.last(),
            TreeData::Map(entries) => entries.values().next_back(),
            _ => None,
        };
        match last {
            Some(last) => value = last,
            None => return value.origin,
        }
    }
}
