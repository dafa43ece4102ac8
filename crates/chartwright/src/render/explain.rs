//! Turns the engine's errors, which hold source numbers and offsets, into ones with files and lines.

use chartwright_template::{self as engine, Frame, Place};

use super::plan::Planned;
use crate::{Error, ErrorKind, Location, Sources};

/// The file name of a text that exists only during the render.
const TPL_TEXT: &str = "<tpl>";

/// For an error that arose outside any template.
impl From<engine::Error> for Error {
    fn from(error: engine::Error) -> Self {
        let kind = match error.kind() {
            engine::ErrorKind::Syntax => ErrorKind::Syntax,
            engine::ErrorKind::Failed => ErrorKind::Refused,
            engine::ErrorKind::Limit(_) => ErrorKind::Limit,
            engine::ErrorKind::Cancelled => ErrorKind::Cancelled,
            _ => ErrorKind::Template,
        };
        error.help().into_iter().fold(Self::new(kind, error.message()), Self::with_help)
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
        .worded_by_helm(helm_message(error, template, planned, sources));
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
        Place::Tpl { text, .. } => Some(Location::new(TPL_TEXT, text, span.start, span.len())),
    }
}

/// Helm 3 names the outermost call for a chart's own message, and every call for any other.
fn helm_message(
    error: &engine::Error,
    template: &str,
    planned: &[Planned<'_>],
    sources: &Sources,
) -> String {
    let site = |frame: &Frame| {
        let (name, text) = match &frame.place {
            Place::Source(number) => {
                let mut names =
                    planned.iter().filter(|it| it.file.source == *number).map(|it| it.name);
                let name = names.clone().find(|&name| name == template).or(names.next_back());
                (
                    name.unwrap_or(template),
                    sources.get(*number).map_or(&[][..], |source| source.text()),
                )
            }
            Place::Tpl { text, .. } => ("gotpl", text.as_slice()),
        };
        let place = Location::new(name, text, frame.span.start, frame.span.len());
        (
            format!("{name}:{}", place.line),
            place.column - 1,
            place.excerpt[place.highlight].to_owned(),
        )
    };
    // A `template` action passes an error on as it is, where a function wraps it.
    let is_named =
        |&(depth, frame): &(usize, &Frame)| depth == 0 || !site(frame).2.starts_with("{{");
    let named = error.frames().iter().enumerate().filter(is_named).map(|(_, frame)| frame);
    let words = error.helms_words();
    match (error.kind(), &Vec::from_iter(named)[..]) {
        (engine::ErrorKind::Syntax, [frame]) => {
            format!("parse error at ({}): {words}", site(frame).0)
        }
        (engine::ErrorKind::Failed, [.., outermost]) => {
            let (line, column, _) = site(outermost);
            format!("execution error at ({line}:{column}): {words}")
        }
        (_, frames) => frames.iter().enumerate().fold(words.to_owned(), |inner, (depth, frame)| {
            let (line, column, code) = site(frame);
            let name = if frame.name.is_empty() { "gotpl" } else { &frame.name };
            let call = match code.split_ascii_whitespace().next() {
                Some(function) if depth > 0 => format!("error calling {function}: "),
                _ => String::new(),
            };
            format!("template: {line}:{column}: executing \"{name}\" at <{code}>: {call}{inner}")
        }),
    }
}
