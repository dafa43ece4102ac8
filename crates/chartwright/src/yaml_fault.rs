//! Turns a fault in a YAML text into an [`Error`] with a file and a line.

use chartwright_yaml::fields::FieldError;
use chartwright_yaml::{Node, stack, utf8_form};

use crate::{Error, ErrorKind, Location};

/// A fault in a YAML text, before the text's name is known.
pub(crate) struct Fault {
    pub offset: usize,
    length: usize,
    message: String,
    hides_value: bool,
    yaml: Option<chartwright_yaml::Error>,
}

impl Fault {
    pub fn new(node: Node<'_>, message: impl Into<String>) -> Self {
        Self { length: node.span().len(), ..Self::at(node.offset(), message) }
    }

    pub fn at(offset: usize, message: impl Into<String>) -> Self {
        Self { offset, length: 1, message: message.into(), hides_value: false, yaml: None }
    }

    /// For a value that may be a secret, though it has no key to say so.
    pub fn hiding_value(self) -> Self {
        Self { hides_value: true, ..self }
    }

    /// The error for a document that starts at `start` in the file `text`.
    pub fn into_error(self, kind: ErrorKind, path: &str, text: &[u8], start: usize) -> Error {
        use chartwright_yaml::ErrorKind::{DepthLimit, SizeLimit};

        let text = utf8_form(text);
        let locate = |offset, length| Location::new(path, &text, start + offset, length);
        let cause = self.yaml.as_ref().map(chartwright_yaml::Error::kind);
        let is_limit = matches!(cause, Some(DepthLimit | SizeLimit));
        let place = locate(self.offset, self.length);
        let mut error = Error::new(if is_limit { ErrorKind::Limit } else { kind }, self.message)
            .at(if self.hides_value { place.masked() } else { place });
        let Some(yaml) = self.yaml else {
            return error;
        };
        if let Some((label, position)) = yaml.context() {
            error = error.with_note(label, Some(locate(position.offset, 1)));
        }
        match yaml.help() {
            _ if cause == Some(DepthLimit) && !stack::GROWS => {
                error.with_help(stack::GROWTH_ADVICE)
            }
            _ if cause == Some(DepthLimit) => {
                error.with_help("raise the limit with --max-data-depth or `Limits::data_depth`")
            }
            Some(help) => error.with_help(help),
            None => error,
        }
    }
}

impl From<chartwright_yaml::Error> for Fault {
    fn from(yaml: chartwright_yaml::Error) -> Self {
        let fault = Self::at(yaml.offset(), yaml.message());
        Self { yaml: Some(yaml), ..fault }
    }
}

impl From<FieldError> for Fault {
    fn from(error: FieldError) -> Self {
        let span = error.span();
        Self { length: span.len(), ..Self::at(span.start, error.to_string()) }
    }
}
