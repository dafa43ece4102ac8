//! A template's error as Helm 3 words it, which is what test suites expect.

use chartwright_template::{Error, ErrorKind, Frame, Place};
use chartwright_yaml::secrets::SecretRanges;

use crate::render::plan::Planned;
use crate::{Location, Source, Sources};

/// Helm's name for the text of a `tpl` call.
const TPL_NAME: &str = "gotpl";

/// A frame as Go shows it.
struct Step<'e> {
    /// The definition or file that was running.
    running: &'e str,
    place: Location,
}

/// Helm names the outermost call for a chart's own message, and every call for any other.
pub(super) fn message(
    error: &Error,
    template: &str,
    planned: &[Planned<'_>],
    sources: &Sources,
) -> String {
    let steps = error.frames().iter().map(|frame| Step::new(frame, template, planned, sources));
    // A `template` action passes an error on as it is, where a function wraps it.
    let named = steps.enumerate().filter(|(depth, it)| *depth == 0 || !it.code().starts_with("{{"));
    let steps = Vec::from_iter(named.map(|(_, step)| step));
    let words = error.helms_words();
    match (error.kind(), &steps[..]) {
        (ErrorKind::Syntax, [Step { place, .. }]) => {
            format!("parse error at ({}:{}): {words}", place.file, place.line)
        }
        (ErrorKind::Failed, [.., outermost]) => {
            format!("execution error at ({}): {words}", outermost.position())
        }
        _ => {
            let wrap = |inner: String, (depth, step): (_, &Step<'_>)| step.wrap(&inner, depth > 0);
            steps.iter().enumerate().fold(words.to_owned(), wrap)
        }
    }
}

impl<'e> Step<'e> {
    fn new(frame: &'e Frame, template: &str, planned: &[Planned<'_>], sources: &Sources) -> Self {
        let (file, text) = match &frame.place {
            Place::Source(number) => {
                // Under aliases, one file has several names.
                let mut names =
                    planned.iter().filter(|it| it.file.source == *number).map(|it| it.name);
                let name = names.clone().find(|&name| name == template).or(names.next_back());
                let text = sources.get(*number).map(Source::text);
                (name.unwrap_or(template), text.unwrap_or_default())
            }
            Place::Tpl { text, .. } => (TPL_NAME, text.as_slice()),
        };
        Self {
            running: if frame.name.is_empty() { TPL_NAME } else { &frame.name },
            place: Location::hiding(
                &SecretRanges::default(),
                file,
                text,
                frame.span.start,
                frame.span.len(),
            ),
        }
    }

    fn code(&self) -> &str {
        &self.place.excerpt[self.place.highlight.clone()]
    }

    /// Go counts columns from 0.
    fn position(&self) -> String {
        format!("{}:{}:{}", self.place.file, self.place.line, self.place.column - 1)
    }

    fn wrap(&self, inner: &str, is_call: bool) -> String {
        let (position, running, code) = (self.position(), self.running, self.code());
        let call = match code.split_ascii_whitespace().next() {
            Some(function) if is_call => format!("error calling {function}: "),
            _ => String::new(),
        };
        format!("template: {position}: executing \"{running}\" at <{code}>: {call}{inner}")
    }
}
