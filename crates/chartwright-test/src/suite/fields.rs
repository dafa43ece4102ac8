//! Typed access to a suite's YAML, where every fault has its file and line.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use chartwright_yaml::{Dialect, Entry, Kind, Node, Scalar, Tree};

use crate::error::{Error, Result};
use crate::path::JsonPath;
use crate::yaml;

/// The text of a suite file.
#[derive(Debug)]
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

    fn line(&self, offset: usize) -> usize {
        let find = || self.text.match_indices('\n').map(|(at, _)| at).collect();
        self.line_ends.get_or_init(find).partition_point(|&end| end < offset) + 1
    }

    /// As `file:line`.
    pub fn place(&self, offset: usize) -> String {
        format!("{}:{}", self.file.display(), self.line(offset))
    }

    pub fn error(&self, offset: usize, message: impl fmt::Display) -> Error {
        Error::at_line(&self.file, self.line(offset), message)
    }

    /// The file that the suite means by `name`.
    pub fn neighbour(&self, name: impl AsRef<Path>) -> PathBuf {
        let folder = self.file.parent().unwrap_or(Path::new(""));
        folder.join(name).components().collect()
    }
}

/// One value of a suite.
#[derive(Clone, Copy)]
pub(crate) struct Field<'d> {
    pub source: &'d Source,
    /// The key that the value, or the list that holds it, stands under.
    pub name: &'d str,
    pub node: Node<'d>,
    pub offset: usize,
}

impl<'d> Field<'d> {
    pub fn root(source: &'d Source, name: &'d str, node: Node<'d>) -> Self {
        Self { source, name, node, offset: node.offset() }
    }

    pub fn error(self, message: impl fmt::Display) -> Error {
        self.source.error(self.offset, message)
    }

    pub fn must_be(self, expected: &str) -> Error {
        let found = yaml::typed(self.node).describe();
        self.error(format!("`{}` must be {expected}, not {found}", self.name))
    }

    /// Any scalar, as it is written: `1.10` stays a version.
    pub fn text(self) -> Result<&'d str> {
        self.node.text().ok_or_else(|| self.must_be("text"))
    }

    /// Where a boolean is expected, go-yaml 3 still takes `yes` and `off`.
    pub fn flag(self) -> Result<bool> {
        match self.node.scalar_in(Dialect::V2) {
            Some(Scalar::Bool(value)) => Ok(value),
            _ => Err(self.must_be("true or false")),
        }
    }

    pub fn integer(self) -> Result<i64> {
        let integer = self.node.as_i64();
        integer.ok_or_else(|| self.must_be("a whole number"))
    }

    pub fn count(self) -> Result<usize> {
        let negative = |_| self.error(format!("`{}` cannot be negative", self.name));
        self.integer()?.try_into().map_err(negative)
    }

    pub fn value(self) -> Tree {
        yaml::typed(self.node)
    }

    pub fn path(self) -> Result<JsonPath> {
        JsonPath::parse(self.text()?).map_err(|why| self.error(why))
    }

    pub fn items(self) -> Result<impl Iterator<Item = Self>> {
        if self.node.kind() != Kind::List {
            return Err(self.must_be("a list"));
        }
        let item = move |node| Self::root(self.source, self.name, node);
        Ok(self.node.items().map(item))
    }

    /// The keys of a map. Null is a map without any.
    pub fn fields(self) -> Result<Fields<'d>> {
        if self.node.kind() != Kind::Map && !self.node.is_null() {
            return Err(self.must_be("a map"));
        }
        let field = |entry: Entry<'d>| Self {
            source: self.source,
            name: entry.key.text().unwrap_or_default(),
            node: entry.value,
            offset: entry.key.offset(),
        };
        Ok(Fields {
            map: self,
            entries: self.node.entries().map(field).collect(),
            ignore_case: false,
        })
    }
}

/// A map of a suite. A key that holds null counts as absent.
pub(crate) struct Fields<'d> {
    pub map: Field<'d>,
    pub entries: Vec<Field<'d>>,
    ignore_case: bool,
}

impl<'d> Fields<'d> {
    #[must_use]
    pub fn ignoring_case(self) -> Self {
        Self { ignore_case: true, ..self }
    }

    /// The field, even if it holds null.
    pub fn written(&self, name: &str) -> Option<Field<'d>> {
        self.entries.iter().copied().find(|field| {
            field.name == name || self.ignore_case && field.name.eq_ignore_ascii_case(name)
        })
    }

    pub fn get(&self, name: &str) -> Option<Field<'d>> {
        self.written(name).filter(|field| !field.node.is_null())
    }

    pub fn required(&self, name: &str) -> Result<Field<'d>> {
        let missing = || self.map.error(format!("`{}` needs `{name}`", self.map.name));
        self.get(name).ok_or_else(missing)
    }

    pub fn optional<T>(
        &self,
        name: &str,
        read: impl FnOnce(Field<'d>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(name).map(read).transpose()
    }

    /// Text that is not empty.
    pub fn text(&self, name: &str) -> Result<Option<String>> {
        let text = self.optional(name, Field::text)?;
        Ok(text.filter(|text| !text.is_empty()).map(str::to_owned))
    }

    pub fn flag(&self, name: &str) -> Result<bool> {
        Ok(self.optional(name, Field::flag)?.unwrap_or(false))
    }

    pub fn list<T>(&self, name: &str, read: impl FnMut(Field<'d>) -> Result<T>) -> Result<Vec<T>> {
        let items = self.optional(name, Field::items)?;
        items.into_iter().flatten().map(read).collect()
    }

    /// A list without which there would be nothing to test.
    pub fn not_empty<T>(
        &self,
        name: &str,
        read: impl FnMut(Field<'d>) -> Result<T>,
    ) -> Result<Vec<T>> {
        let items = self.list(name, read)?;
        if !items.is_empty() {
            return Ok(items);
        }
        let is_close = |field: &&Field<'_>| !suggestion(field.name, &[name]).is_empty();
        Err(match self.entries.iter().find(is_close) {
            Some(field) if field.name == name => field.error(format!("`{name}` is empty")),
            Some(field) => {
                field.error(format!("no {name} found: `{}` is not `{name}`", field.name))
            }
            None => self.map.error(format!("no {name} found")),
        })
    }

    pub fn texts(&self, name: &str) -> Result<Vec<String>> {
        self.list(name, |item| item.text().map(str::to_owned))
    }

    pub fn refuse_both(&self, first: &str, second: &str) -> Result<()> {
        match self.get(first).and(self.get(second)) {
            Some(field) => Err(field.error(format!("give `{first}` or `{second}`, not both"))),
            None => Ok(()),
        }
    }

    pub fn refuse_unknown(&self, known: &[&str]) -> Result<()> {
        match self.entries.iter().find(|field| !known.contains(&field.name)) {
            Some(field) => Err(field.error(format!(
                "unknown key `{}`{}",
                field.name,
                suggestion(field.name, known)
            ))),
            None => Ok(()),
        }
    }
}

/// The end of a message about `word`, which names the closest of `known` if one is close.
pub(crate) fn suggestion(word: &str, known: &[&str]) -> String {
    let close = similar::get_close_matches(word, known, 1, 0.75);
    close.first().map_or_else(String::new, |close| format!("; did you mean `{close}`?"))
}
