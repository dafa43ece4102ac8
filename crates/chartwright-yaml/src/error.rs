//! Why a text was refused, and where.

use std::fmt;

use crate::Position;

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text is not UTF-8 or UTF-16, or holds a control character.
    Encoding,
    /// The text is not YAML.
    Syntax,
    /// The text is YAML, but a key, tag, merge or number in it has no usable value.
    Value,
    /// Nesting is deeper than [`ReadOptions::max_depth`](crate::ReadOptions::max_depth).
    DepthLimit,
    /// Aliases stand for more nodes than Helm allows.
    AliasLimit,
    /// Aliases stand for more text than
    /// [`ReadOptions::max_alias_bytes`](crate::ReadOptions::max_alias_bytes).
    SizeLimit,
}

/// A refused text. It displays as `line 3, column 7: message`.
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    position: Position,
    message: String,
    help: Option<&'static str>,
    context: Option<(&'static str, Position)>,
    go_message: String,
    is_unknown_escape: bool,
}

impl Error {
    pub(crate) fn new(
        kind: ErrorKind,
        position: Position,
        message: impl Into<String>,
        go_message: String,
    ) -> Self {
        Self(Box::new(Details {
            kind,
            position,
            message: message.into(),
            help: None,
            context: None,
            go_message,
            is_unknown_escape: false,
        }))
    }

    pub(crate) fn too_deep(position: Position, limit: usize) -> Self {
        let message = format!("lists and maps are nested more than {limit} deep");
        let go_message = format!("yaml: exceeded max depth of {limit}");
        Self::new(ErrorKind::DepthLimit, position, message, go_message)
    }

    pub(crate) fn with_help(mut self, help: Option<&'static str>) -> Self {
        self.0.help = help;
        self
    }

    pub(crate) fn with_context(mut self, context: Option<(&'static str, Position)>) -> Self {
        self.0.context = context;
        self
    }

    pub(crate) fn at_unknown_escape(mut self) -> Self {
        self.0.is_unknown_escape = true;
        self
    }

    /// Whether the fault is a backslash that starts no escape sequence.
    pub fn is_unknown_escape(&self) -> bool {
        self.0.is_unknown_escape
    }

    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The offset of the fault in bytes.
    pub fn offset(&self) -> usize {
        self.0.position.offset
    }

    /// The line of the fault, from 1.
    pub fn line(&self) -> usize {
        self.0.position.line
    }

    /// The column of the fault in characters, from 1.
    pub fn column(&self) -> usize {
        self.0.position.column
    }

    /// What is wrong, without the position. It never quotes a value, which might be a secret.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The usual cure, if there is one.
    pub fn help(&self) -> Option<&'static str> {
        self.0.help
    }

    /// A second place that explains the fault, with a label such as "the list starts here".
    pub fn context(&self) -> Option<(&'static str, Position)> {
        self.0.context
    }

    /// Go's wording, which charts can see: `yaml: line 2: did not find expected key`.
    pub fn go_message(&self) -> &str {
        &self.0.go_message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}: {}", self.line(), self.column(), self.message())
    }
}

/// Leaves out Go's wording, which quotes values.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{:?}] {self}", self.kind())
    }
}

impl std::error::Error for Error {}
