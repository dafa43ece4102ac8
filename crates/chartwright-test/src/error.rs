//! An error in a suite, or in a file that a suite needs.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use chartwright_yaml::secrets::mask_text;
use chartwright_yaml::terminal::{escape_controls, escape_line};

/// Why a suite, a job or a whole chart could not be tested.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Error {
    message: String,
    file: Option<PathBuf>,
    line: Option<usize>,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self {
            message: escape_controls(&mask_text(&message.to_string())).into_owned(),
            file: None,
            line: None,
        }
    }

    pub(crate) fn in_file(file: &Path, message: impl fmt::Display) -> Self {
        Self { file: Some(file.to_owned()), ..Self::new(message) }
    }

    pub(crate) fn at_line(file: &Path, line: usize, message: impl fmt::Display) -> Self {
        Self { line: Some(line), ..Self::in_file(file, message) }
    }

    pub(crate) fn io(action: &str, file: &Path, cause: &io::Error) -> Self {
        Self::new(format!("cannot {action} {}: {cause}", file.display()))
    }

    /// What is wrong, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The file that holds the error.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The line of the error, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

impl From<chartwright::Error> for Error {
    fn from(error: chartwright::Error) -> Self {
        Self::new(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            let line = self.line.map_or_else(String::new, |line| format!(":{line}"));
            write!(f, "{}{line}: ", escape_line(&file.to_string_lossy()))?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
