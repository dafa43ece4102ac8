//! A property that a schema misses may be one that the user deleted.

use super::moved;
use crate::{Error, Location, Sources, Values};

pub(super) fn diagnose(error: Error, values: &Values, sources: &Sources) -> Error {
    let Some((head, names)) = error.message().split_once("missing propert") else {
        return error;
    };
    // The message starts with the map's path within its own chart's values.
    let path = head.strip_prefix('`').and_then(|rest| rest.split('`').next()).unwrap_or_default();
    let mut pending = vec![(String::new(), values.as_map())];
    while let Some((own_path, map)) = pending.pop() {
        for (key, value) in map {
            if value.is_null() && own_path.ends_with(path) && names.contains(&format!("'{key}'")) {
                let place = sources.locate(value.origin).map(Location::masked);
                let error = moved(error, place, "it is missing here");
                return error
                    .with_help("this null deletes it: give it a value, or leave the line out");
            }
            pending.extend(value.as_map().map(|inner| (format!("{own_path:.200}.{key}"), inner)));
        }
    }
    error
}
