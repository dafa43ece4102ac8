//! Turns the engine's errors, which hold source numbers and offsets, into ones with files and lines.

mod helm_wording;

use chartwright_template::{self as engine, Frame, Place};

use super::plan::Planned;
use crate::{Error, ErrorKind, Location, Sources};

/// The file name of a text that exists only during the render.
const TPL_TEXT: &str = "<tpl>";

/// For an error that arose outside any template.
#[doc(hidden)]
impl From<engine::Error> for Error {
    fn from(error: engine::Error) -> Self {
        let kind = match error.kind() {
            engine::ErrorKind::Syntax => ErrorKind::Syntax,
            engine::ErrorKind::Failed => ErrorKind::Refused,
            engine::ErrorKind::Caller => ErrorKind::Caller,
            engine::ErrorKind::Limit(_) => ErrorKind::Limit,
            engine::ErrorKind::Cancelled => ErrorKind::Cancelled,
            _ => ErrorKind::Template,
        };
        let plain = Self::new(kind, error.message());
        let plain = error.help().into_iter().fold(plain, Self::with_help);
        error.callers_error().cloned().into_iter().fold(plain, Self::with_source)
    }
}

pub(super) fn explain(
    error: &engine::Error,
    template: &str,
    planned: &[Planned<'_>],
    sources: &Sources,
) -> Error {
    let explained = Error::from(error.clone())
        .in_template(template)
        .worded_by_helm(helm_wording::message(error, template, planned, sources));
    let places = error.frames().iter().map(|frame| locate(frame, sources));
    with_frames(explained.caused_by(error), error, places.collect())
}

/// The error's place is the innermost one that the user can open.
pub(crate) fn with_frames(
    mut explained: Error,
    error: &engine::Error,
    places: Vec<Option<Location>>,
) -> Error {
    let frames = error.frames();
    let primary =
        places.iter().position(|place| place.as_ref().is_some_and(|it| it.file != TPL_TEXT));
    for (index, place) in places.into_iter().enumerate() {
        explained = match index.checked_sub(1).map(|inner| frames[inner].name.as_str()) {
            _ if Some(index) == primary => explained.at(place),
            None => explained.with_note("in this text, which was given to `tpl`", place),
            _ if index + 1 == frames.len() && error.omitted_frames() > 0 => explained.with_note(
                format!("and, {} calls further out, here", error.omitted_frames()),
                place,
            ),
            Some("") => explained.with_note("that text is given to `tpl` here", place),
            Some(name) => explained.with_note(format!("\"{name:.100}\" is called here"), place),
        };
    }
    explained
}

/// Only a trace knows where the text of a `tpl` call was written.
fn locate(frame: &Frame, sources: &Sources) -> Option<Location> {
    let Frame { span, place, .. } = frame;
    match place {
        Place::Source(number) => Some(sources.get(*number)?.locate(span.start, span.len())),
        Place::Tpl { text, .. } => {
            Some(Location::in_template(TPL_TEXT, text, span.start, span.len()))
        }
    }
}
