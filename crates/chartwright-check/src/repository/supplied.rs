//! Moves a finding from a key to its value, where the two are written in different places.

use chartwright::internal::Overlay;
use chartwright_project::{ReleaseSpec, SuppliedValue};

use crate::code::Code;
use crate::diagnostic::{Location, Related};
use crate::report::Report;

/// These are about the key, whatever its value is.
const OF_THE_KEY: [Code; 6] = [
    Code::UnreadValue,
    Code::UndeclaredValue,
    Code::SwallowedValue,
    Code::BooleanKey,
    Code::UnknownField,
    Code::DroppedValue,
];

pub(super) fn follow(spec: &ReleaseSpec, report: &mut Report) {
    for diagnostic in &mut report.diagnostics {
        let Some(location) = &diagnostic.location else { continue };
        let is_here = |it: &&SuppliedValue| {
            it.key.line == location.line
                && it.key.column <= location.column
                && it.key.file.as_os_str() == &*location.file
        };
        let Some(supplied) = spec.supplied.iter().filter(is_here).max_by_key(|it| it.key.column)
        else {
            continue;
        };
        // The edits of a fix are made for a key that has its value beside it.
        diagnostic.fix = None;
        if OF_THE_KEY.contains(&diagnostic.code) {
            continue;
        }
        let value = Location::of_place(&supplied.value, &Overlay::default());
        let value = if supplied.is_secret { value.without_excerpt() } else { value };
        let key = diagnostic.location.replace(value).map(Location::without_excerpt);
        let note = "its key is here".to_owned();
        diagnostic.related.extend(key.map(|location| Related { location, note }));
    }
}
