//! Reads a YAML file into typed fields, with the position of every error.
//!
//! ```
//! use chartwright_yaml::Document;
//! use chartwright_yaml::fields::Field;
//!
//! let document = Document::parse("version: 1.30\nreplicas: many\n")?;
//! let fields = Field::root("", document.root()).fields()?;
//! assert_eq!(fields.required("version")?.text()?, "1.30");
//!
//! let error = fields.required("replicas")?.count().unwrap_err();
//! assert_eq!(error.to_string(), "`replicas` must be a whole number, but it is text");
//! assert_eq!(error.span(), 24..28);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod helm;
mod map;

use std::fmt;
use std::ops::Range;

pub use self::helm::TextEntries;
pub use self::map::Fields;
use crate::{Dialect, Entry, Kind, Node, Scalar};

/// The result of reading a field.
pub type Result<T, E = FieldError> = std::result::Result<T, E>;

/// A field that is missing, unknown, repeated or of the wrong type. It quotes no value.
#[derive(Clone, Debug)]
pub struct FieldError {
    span: Range<usize>,
    message: String,
}

impl FieldError {
    /// An error about `node`.
    pub fn new(node: Node<'_>, message: impl fmt::Display) -> Self {
        Self { span: node.span(), message: message.to_string() }
    }

    /// The bytes of the text that are at fault.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }
}

impl fmt::Display for FieldError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for FieldError {}

/// One value of a file, with the name that messages give it.
///
/// Null counts as an empty text, list or map.
#[derive(Clone, Copy, Debug)]
pub struct Field<'d> {
    /// The key of the value, or of the list that holds it. Empty for "the document".
    pub name: &'d str,
    /// The value.
    pub node: Node<'d>,
    key: Option<Node<'d>>,
    is_item: bool,
}

impl<'d> Field<'d> {
    /// A value that stands under no key.
    pub fn root(name: &'d str, node: Node<'d>) -> Self {
        Self { name, node, key: None, is_item: false }
    }

    fn of_entry(entry: Entry<'d>) -> Self {
        let name = entry.key.text().unwrap_or_default();
        Self { key: Some(entry.key), ..Self::root(name, entry.value) }
    }

    /// The same value under another name.
    #[must_use]
    pub fn named(self, name: &'d str) -> Self {
        Self { name, ..self }
    }

    /// Where the field starts: at its key, if it has one.
    pub fn offset(self) -> usize {
        self.key.unwrap_or(self.node).offset()
    }

    /// An error at the field's key, or at the value if it has none.
    pub fn error(self, message: impl fmt::Display) -> FieldError {
        FieldError::new(self.key.unwrap_or(self.node), message)
    }

    /// An error at the value, which says what it should have been.
    pub fn must_be(self, expected: &str) -> FieldError {
        let found = match (self.node.kind(), self.node.scalar()) {
            (Kind::List, _) => "a list",
            (Kind::Map, _) => "a map",
            (_, Some(Scalar::Null)) => "empty",
            (_, Some(Scalar::Bool(_))) => "a boolean",
            (_, Some(Scalar::String(_))) => "text",
            _ => "a number",
        };
        FieldError::new(
            self.node,
            format!("{} must be {expected}, but it is {found}", self.label()),
        )
    }

    fn label(self) -> String {
        match self.name {
            "" => "the document".to_owned(),
            name if self.is_item => format!("`{name}[]`"),
            name => format!("`{name}`"),
        }
    }

    fn expect(self, kind: Kind) -> Result<()> {
        if self.node.kind() == kind || self.node.is_null() {
            return Ok(());
        }
        Err(self.must_be(match kind {
            Kind::Scalar => "text",
            Kind::List => "a list",
            Kind::Map => "a map",
        }))
    }

    /// Any scalar as it is written, so that the version `1.30` keeps its zero.
    pub fn text(self) -> Result<&'d str> {
        self.expect(Kind::Scalar)?;
        Ok(self.node.text().filter(|_| !self.node.is_null()).unwrap_or_default())
    }

    /// A boolean. Null is false, and `yes` and `off` count in both dialects.
    pub fn flag(self) -> Result<bool> {
        match self.node.scalar_in(Dialect::V2) {
            Some(Scalar::Bool(value)) => Ok(value),
            Some(Scalar::Null) => Ok(false),
            _ => Err(self.must_be("true or false")),
        }
    }

    /// A whole number.
    pub fn integer(self) -> Result<i64> {
        self.node.as_i64().ok_or_else(|| self.must_be("a whole number"))
    }

    /// A whole number that is not negative.
    pub fn count(self) -> Result<usize> {
        let negative = |_| self.error(format!("{} cannot be negative", self.label()));
        self.integer()?.try_into().map_err(negative)
    }

    /// Reads each item of a list.
    pub fn list<T>(self, read: impl FnMut(Self) -> Result<T>) -> Result<Vec<T>> {
        self.expect(Kind::List)?;
        let item = |node| Self { is_item: true, ..Self::root(self.name, node) };
        self.node.items().map(item).map(read).collect()
    }

    /// Reads each item of a list, or the one value that is written in its place.
    pub fn one_or_list<T>(self, mut read: impl FnMut(Self) -> Result<T>) -> Result<Vec<T>> {
        if self.node.kind() == Kind::List || self.node.is_null() {
            return self.list(read);
        }
        Ok(vec![read(self)?])
    }
}
