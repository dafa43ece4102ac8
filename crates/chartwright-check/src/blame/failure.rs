//! The finding for a chart or values that do not load, or a release that does not render.

use chartwright::{Error, ErrorKind};

use crate::code::Code;
use crate::diagnostic::{Diagnostic, Location, Related};
use crate::finding::Finding;

pub(crate) fn failure(error: &Error) -> Diagnostic {
    let code = match error.kind() {
        ErrorKind::Manifest => Code::InvalidYaml,
        ErrorKind::Io
        | ErrorKind::Chart
        | ErrorKind::MissingDependency
        | ErrorKind::Values
        | ErrorKind::Release => Code::BadInput,
        _ => Code::RenderFailed,
    };
    let place = |place: &chartwright::Location| {
        // Nothing says what a line of values is for if the file does not parse.
        let may_quote = error.kind() != ErrorKind::Values;
        let location = Location::from_source(place.clone());
        if may_quote { location } else { location.without_excerpt() }
    };
    let mut diagnostic = Diagnostic::unplaced(&Finding::general(code, error.message()));
    diagnostic.location = error.location().map(place);
    diagnostic.help = error.help().map(str::to_owned);
    for note in error.notes() {
        match &note.location {
            Some(location) => diagnostic
                .related
                .push(Related { location: place(location), note: note.message.clone() }),
            None => diagnostic.notes.push(note.message.clone()),
        }
    }
    diagnostic
}
