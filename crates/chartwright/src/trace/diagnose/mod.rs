//! Moves the error of a render to the line that a person would edit.

mod blocks;
mod execution;
mod output;
mod schema;
mod shapes;

pub use self::output::Explanation;
pub(super) use self::output::explanations;
use super::Trace;
use crate::{Error, ErrorKind, Location, ReleaseBuilder};

/// Whether a trace can tell more about an error. One that ran out of time or room is left alone.
pub(super) fn gains_from_trace(error: &Error) -> bool {
    match error.kind() {
        ErrorKind::Manifest | ErrorKind::Template | ErrorKind::Refused => true,
        ErrorKind::Caller => error.cause().is_some(),
        // A file that does not parse is the only frame. Any more come from `tpl`.
        ErrorKind::Syntax => error.cause().is_some_and(|it| it.frames().len() > 1),
        _ => false,
    }
}

pub(super) fn diagnose(error: Error, trace: &Trace, settings: &ReleaseBuilder) -> Error {
    match error.cause().cloned() {
        _ if !gains_from_trace(&error) => without_trace(error, settings),
        Some(cause) => execution::diagnose(error, &cause, trace, settings),
        None => match explanations(&error, trace, settings, 1).pop() {
            Some(explanation) => explanation.error,
            None => undiagnosed(error),
        },
    }
}

/// What the sources alone tell about an error.
pub(super) fn without_trace(error: Error, settings: &ReleaseBuilder) -> Error {
    match error.kind() {
        ErrorKind::Syntax => blocks::diagnose(error, &settings.sources()),
        ErrorKind::Schema => schema::diagnose(error, settings),
        _ => error,
    }
}

/// An error that stays where it arose. Nothing says where a line of output came from, so its value is
/// not quoted.
pub(super) fn undiagnosed(error: Error) -> Error {
    if error.kind() != ErrorKind::Manifest {
        return error;
    }
    let place = error.location().cloned().map(Location::masked);
    error.without_notes().at(place)
}
