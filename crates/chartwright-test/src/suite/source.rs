//! The text of a suite, values or snapshot file, in which errors get their lines.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use chartwright_yaml::fields::FieldError;

use crate::error::Error;

pub(crate) struct Source {
    pub file: PathBuf,
    pub text: Arc<str>,
    /// Where the lines end, kept because every job of a long file may fail.
    line_ends: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(file: &Path, text: &str) -> Self {
        Self { file: file.to_owned(), text: text.into(), line_ends: OnceLock::new() }
    }

    pub fn line(&self, offset: usize) -> usize {
        let find = || self.text.match_indices('\n').map(|(at, _)| at).collect();
        self.line_ends.get_or_init(find).partition_point(|&end| end < offset) + 1
    }

    /// As `file:line`.
    pub fn place(&self, offset: usize) -> String {
        format!("{}:{}", self.file.display(), self.line(offset))
    }

    pub fn locate(&self, error: FieldError) -> Error {
        Error::at_line(&self.file, self.line(error.span().start), error)
    }
}
