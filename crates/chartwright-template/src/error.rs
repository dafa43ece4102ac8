//! Why a template did not parse or run.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use chartwright_yaml::Origin;

use crate::syntax::Span;
use crate::{Limit, Limits};

/// The result of parsing or running a template.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// An error of the caller's, which clones of ours share.
pub type Source = Arc<dyn std::error::Error + Send + Sync>;

/// A fault in a template, with the chain of calls that led to it.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    help: Option<String>,
    helms_words: Option<String>,
    frames: Vec<Frame>,
    omitted_frames: usize,
    /// What is at fault in the text being parsed or run, until it is moved into a frame.
    span: Option<Span>,
    /// Which argument of the function being called is at fault.
    argument: Option<usize>,
    text_arguments: Vec<String>,
    missing_field: Option<String>,
    meant: Option<String>,
    conversion: Option<&'static str>,
    source: Option<Source>,
}

/// The sort of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text is not a template.
    Syntax,
    /// An action could not be carried out.
    Execution,
    /// The chart raised it, with `fail` or `required`.
    Failed,
    /// The caller's `lookup`, or one of its functions, failed.
    Caller,
    /// The render went past a limit.
    Limit(Limit),
    /// The caller stopped the render.
    Cancelled,
}

/// One place in the chain of an [`Error`].
#[derive(Clone, Debug)]
pub struct Frame {
    /// The text that was being parsed or run.
    pub place: Place,
    /// The bytes at fault in that text, or the call that leads to the frame before.
    pub span: Range<usize>,
    /// The name of the definition or file that was running; empty for the text of a `tpl` call.
    pub name: String,
}

/// The text that a [`Frame`] lies in.
#[derive(Clone, Debug)]
pub enum Place {
    /// A numbered source.
    Source(u32),
    /// A string that was given to `tpl`.
    Tpl {
        /// The string.
        text: Vec<u8>,
        /// Where the string came from, if that is known.
        origin: Origin,
    },
}

impl Error {
    /// Runaway recursion keeps this many frames, and its outermost one.
    const MOST_FRAMES: usize = 12;

    /// An error in carrying out an action.
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self::of_kind(ErrorKind::Execution, message)
    }

    /// An error of any kind.
    #[cold]
    pub fn of_kind(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.into(),
            help: None,
            helms_words: None,
            frames: Vec::new(),
            omitted_frames: 0,
            span: None,
            argument: None,
            text_arguments: Vec::new(),
            missing_field: None,
            meant: None,
            conversion: None,
            source: None,
        }))
    }

    #[cold]
    pub(crate) fn of_caller(source: Source) -> Self {
        let mut error = Self::of_kind(ErrorKind::Caller, source.to_string());
        error.0.source = Some(source);
        error
    }

    /// What the caller's closure failed with.
    pub fn callers_error(&self) -> Option<&Source> {
        self.0.source.as_ref()
    }

    /// The refusal to go past a limit.
    #[cold]
    pub fn limit(limit: Limit, limits: &Limits) -> Self {
        Self::of_kind(ErrorKind::Limit(limit), limit.refusal(limits))
    }

    /// Adds the way out.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Adds how Helm says it, for test suites that expect those words.
    #[must_use]
    pub fn in_helms_words(mut self, words: impl Into<String>) -> Self {
        self.0.helms_words = Some(words.into());
        self
    }

    /// Places an error of [`Template::parse`](crate::Template::parse) in a numbered source.
    #[must_use]
    pub fn in_source(self, source: u32) -> Self {
        self.leaving(Place::Source(source), b"")
    }

    /// The sort of error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Whether even a function that swallows errors, such as `toYaml`, must pass this one on.
    ///
    /// Data that is too deep is not among these: a map that holds itself serialises as `""`.
    pub fn ends_the_render(&self) -> bool {
        match self.kind() {
            ErrorKind::Limit(limit) => limit != Limit::DataDepth,
            kind => kind == ErrorKind::Cancelled,
        }
    }

    /// What is wrong, without the place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The message as Helm words it where that is known, and otherwise our own.
    pub fn helms_words(&self) -> &str {
        self.0.helms_words.as_deref().unwrap_or(self.message())
    }

    /// The way out, where one is known.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The start of each text that the failing function was given, which the message may quote.
    pub fn text_arguments(&self) -> &[String] {
        &self.0.text_arguments
    }

    /// The field that was asked of a nil, or of a value that has no such field.
    pub fn missing_field(&self) -> Option<&str> {
        self.0.missing_field.as_deref()
    }

    /// The function, template or field that an unknown name probably stands for.
    pub fn meant(&self) -> Option<&str> {
        self.0.meant.as_deref()
    }

    /// The function that would give an argument the type that it lacks.
    pub fn conversion(&self) -> Option<&'static str> {
        self.0.conversion
    }

    /// The place of the fault, then each call that led to it.
    pub fn frames(&self) -> &[Frame] {
        &self.0.frames
    }

    /// How many frames of a very long chain were left out before the last one.
    pub fn omitted_frames(&self) -> usize {
        self.0.omitted_frames
    }

    /// Places the error in the current text, unless something narrower already did.
    pub(crate) fn at(mut self, span: Span) -> Self {
        self.0.span.get_or_insert(span);
        self
    }

    pub(crate) fn with_text_arguments<'t>(mut self, texts: impl Iterator<Item = &'t [u8]>) -> Self {
        const LONGEST: usize = 16 << 10;
        let start = |text: &[u8]| String::from_utf8_lossy(&text[..text.len().min(LONGEST)]).into();
        self.0.text_arguments = texts.take(8).map(start).collect();
        self
    }

    pub(crate) fn with_missing_field(mut self, field: &str) -> Self {
        self.0.missing_field = Some(field.to_owned());
        self
    }

    pub(crate) fn with_meant(mut self, name: impl Into<String>) -> Self {
        self.0.meant = Some(name.into());
        self
    }

    pub(crate) fn with_conversion(mut self, function: &'static str) -> Self {
        self.0.conversion = Some(function);
        self.with_help(format!("convert it with `{function}`"))
    }

    pub(crate) fn in_argument(mut self, index: usize) -> Self {
        self.0.argument = Some(index);
        self
    }

    pub(crate) fn take_argument(&mut self) -> Option<usize> {
        self.0.argument.take()
    }

    /// Names the function that failed. A chart's own message stays as the chart wrote it.
    pub(crate) fn in_function(mut self, name: &str) -> Self {
        if matches!(self.kind(), ErrorKind::Execution | ErrorKind::Caller)
            && self.0.frames.is_empty()
        {
            let details = &mut *self.0;
            details
                .helms_words
                .get_or_insert_with(|| format!("error calling {name}: {}", details.message));
            self.0.message = format!("{name}: {}", self.0.message);
        }
        self
    }

    /// Closes the frame of the text that the error is leaving.
    pub(crate) fn leaving(mut self, place: Place, name: &[u8]) -> Self {
        let span = self.0.span.take().unwrap_or_default();
        if self.0.frames.len() > Self::MOST_FRAMES {
            self.0.frames.pop();
            self.0.omitted_frames += 1;
        }
        self.0.frames.push(Frame {
            place,
            span: span.range(),
            name: String::from_utf8_lossy(name).into_owned(),
        });
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())
    }
}

impl std::error::Error for Error {}
