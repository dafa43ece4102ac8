//! A YAML file of our own format, whose every fault is a [`Problem`] at its line.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use chartwright_yaml::fields::{Field, FieldError, Result};
use chartwright_yaml::{Document, LineIndex, Position, line_ends, utf8_form};

use crate::paths::{Bounds, openable, tidy};
use crate::{Place, Problem, merge_keys};

pub(crate) struct YamlFile<'a> {
    pub path: &'a Path,
    /// Shared by all inline values, whose origins point into it.
    pub text: Arc<[u8]>,
    /// There are none for a file that the user named.
    pub bounds: Option<&'a Bounds>,
    lines: LineIndex<'a>,
}

impl YamlFile<'_> {
    /// Calls `each` for every document that is not empty.
    pub fn read(
        path: &Path,
        text: &[u8],
        bounds: Option<&Bounds>,
        mut each: impl FnMut(&YamlFile<'_>, Field<'_>) -> Result<()>,
    ) -> Result<(), Problem> {
        let at = |line: usize, column: usize, message: &dyn Display| {
            let message = line_ends::explained(message.to_string(), &utf8_form(text));
            Problem::at(Place { file: path.to_owned(), line, column }, message)
        };
        let malformed = |error: chartwright_yaml::Error| Problem {
            help: error.help().map(|help| help.to_string()),
            ..at(error.line(), error.column(), &error.message())
        };
        let documents = Document::parse_all(text, Default::default()).map_err(malformed)?;
        let Some(source) = documents.first().map(Document::source) else { return Ok(()) };
        let (text, lines) = (source.as_bytes().into(), LineIndex::new(source));
        let file = YamlFile { path, text, bounds, lines };
        for document in documents.iter().filter(|document| !document.root().is_null()) {
            let root = Field::root("", document.root());
            let read = root.refuse_repeated_keys();
            let read = read.and_then(|()| merge_keys::refuse_overriding(root.node));
            read.and_then(|()| each(&file, root)).map_err(|error| {
                let Position { line, column, .. } = file.lines.position(error.span().start);
                at(line, column, &error)
            })?;
        }
        Ok(())
    }

    /// Where a field starts.
    pub fn place(&self, field: Field<'_>) -> Place {
        let Position { line, column, .. } = self.lines.position(field.offset());
        Place { file: self.path.to_owned(), line, column }
    }

    /// A path that is written in the file, and so is relative to its folder.
    pub fn resolve(&self, path: &str) -> PathBuf {
        openable(&tidy(&self.path.parent().unwrap_or(Path::new("")).join(path))).to_owned()
    }

    /// The path of something to read, which must be within the bounds.
    pub fn input(&self, field: Field<'_>) -> Result<PathBuf> {
        let path = self.resolve(&text(field)?);
        let checked = self.bounds.map_or(Ok(()), |bounds| bounds.check(&path));
        checked.map(|()| path).map_err(|reason| FieldError::new(field.node, reason))
    }
}

/// Text that is not empty.
pub(crate) fn text(field: Field<'_>) -> Result<String> {
    match field.text()? {
        "" => Err(FieldError::new(field.node, format!("`{}` is empty", field.name))),
        text => Ok(text.to_owned()),
    }
}

/// Text that `T` is written as.
pub(crate) fn parsed<T: std::str::FromStr<Err: Display>>(field: Field<'_>) -> Result<T> {
    text(field)?.parse().map_err(|error| field.error(error))
}
