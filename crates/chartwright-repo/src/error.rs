//! What can go wrong, as a kind to match on and a message to show.

use std::fmt::{self, Display};
use std::io;
use std::path::Path;
use std::sync::Arc;

use chartwright_yaml::secrets::mask_text;
use chartwright_yaml::terminal::{escape_controls, escape_line};
use serde::Serialize;

/// The result of this crate's operations.
pub type Result<T> = std::result::Result<T, Error>;

/// A failure. Its message never holds a password, a token or a terminal's control codes.
///
/// It serialises as `kind` and `message`.
#[derive(Clone, Debug, Serialize)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    #[serde(skip)]
    source: Option<Arc<dyn std::error::Error + Send + Sync>>,
}

/// The cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// The server could not be reached, failed, or ended the transfer early.
    Network,
    /// It is not in the cache, and [`Settings::offline`](crate::Settings::offline) is set.
    Offline,
    /// The server did not finish in time.
    Timeout,
    /// A certificate was refused, or the server does not speak TLS.
    Tls,
    /// The server wants credentials, or refused those it was given.
    Unauthorized,
    /// There is no such repository, chart or version.
    NotFound,
    /// What arrived is not what the index or the registry promised.
    DigestMismatch,
    /// The archive holds another chart or version than was asked for.
    WrongChart,
    /// The lock file was made for other dependencies.
    StaleLock,
    /// A reference, a setting, an index or a chart is malformed.
    Invalid,
    /// A local file could not be read or written.
    Io,
}

impl Error {
    /// The cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: escape_line(&message.into()).into_owned(), source: None }
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub(crate) fn not_found(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::NotFound, message)
    }

    pub(crate) fn offline(what: impl Display) -> Self {
        let message = format!("{what} is not in the cache: run once without --offline");
        Self::new(ErrorKind::Offline, message)
    }

    pub(crate) fn io(action: &str, path: &Path, cause: io::Error) -> Self {
        let message = format!("cannot {action} {}: {cause}", path.display());
        Self { source: Some(Arc::new(cause)), ..Self::new(ErrorKind::Io, message) }
    }

    pub(crate) fn yaml(file: impl Display, cause: &chartwright_yaml::Error) -> Self {
        Self::invalid(format!("{file}:{}: {}", cause.line(), mask_text(cause.message())))
    }

    /// Says what was being done.
    pub(crate) fn within(self, context: impl Display) -> Self {
        Self { message: format!("{}: {}", escape_line(&context.to_string()), self.message), ..self }
    }

    /// Adds advice, if the error is of this kind.
    pub(crate) fn help_if(self, kind: ErrorKind, help: impl Display) -> Self {
        if self.kind != kind {
            return self;
        }
        Self { message: format!("{}; {}", self.message, escape_line(&help.to_string())), ..self }
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.source.as_deref()?)
    }
}

impl From<chartwright::Error> for Error {
    fn from(error: chartwright::Error) -> Self {
        let message = escape_controls(&error.to_string()).into_owned();
        let is_io = error.kind() == chartwright::ErrorKind::Io;
        let kind = if is_io { ErrorKind::Io } else { ErrorKind::Invalid };
        Self { kind, message, source: Some(Arc::new(error)) }
    }
}
