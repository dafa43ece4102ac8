//! The fields of a map, by name.

use std::collections::HashSet;

use super::{Field, FieldError, Result};
use crate::{Kind, Node, spelling};

/// The fields of a map. A key that holds null counts as absent.
#[derive(Clone, Debug)]
pub struct Fields<'d> {
    /// The map itself.
    pub map: Field<'d>,
    /// In the order written, after merges.
    pub entries: Vec<Field<'d>>,
    ignores_case: bool,
}

impl<'d> Field<'d> {
    /// The fields of a map. A key that is written twice is an error.
    pub fn fields(self) -> Result<Fields<'d>> {
        self.expect(Kind::Map)?;
        refuse_repeated_key(self.node)?;
        let entries = self.node.entries().map(Self::of_entry).collect();
        Ok(Fields { map: self, entries, ignores_case: false })
    }

    /// Refuses a key that is written twice in any map of this value.
    pub fn refuse_repeated_keys(self) -> Result<()> {
        let mut pending = vec![self.node];
        while let Some(node) = pending.pop() {
            refuse_repeated_key(node)?;
            pending.extend(node.items().chain(node.raw_entries().map(|entry| entry.value)));
        }
        Ok(())
    }
}

fn refuse_repeated_key(map: Node<'_>) -> Result<()> {
    let mut seen = HashSet::new();
    match map.raw_entries().find(|entry| !entry.is_merge() && !seen.insert(entry.name())) {
        Some(entry) => Err(repeated(entry.key, &entry.name())),
        None => Ok(()),
    }
}

fn repeated(key: Node<'_>, name: &str) -> FieldError {
    FieldError::new(key, format!("the key `{name}` is written twice"))
}

impl<'d> Fields<'d> {
    /// Lets names match in any case. Two keys that differ only in case are then an error.
    pub fn ignoring_case(self) -> Result<Self> {
        let mut seen = HashSet::new();
        match self.entries.iter().find(|field| !seen.insert(field.name.to_ascii_lowercase())) {
            Some(field) => Err(repeated(field.key.unwrap_or(field.node), field.name)),
            None => Ok(Self { ignores_case: true, ..self }),
        }
    }

    fn is_named(&self, field: &Field<'_>, name: &str) -> bool {
        field.name == name || self.ignores_case && field.name.eq_ignore_ascii_case(name)
    }

    /// The field, even if it holds null.
    pub fn written(&self, name: &str) -> Option<Field<'d>> {
        self.entries.iter().copied().find(|field| self.is_named(field, name))
    }

    /// The field, unless it holds null.
    pub fn get(&self, name: &str) -> Option<Field<'d>> {
        self.written(name).filter(|field| !field.node.is_null())
    }

    /// A field that must be there.
    pub fn required(&self, name: &str) -> Result<Field<'d>> {
        let missing = || self.map.error(format!("{} needs `{name}`", self.map.label()));
        self.get(name).ok_or_else(missing)
    }

    /// Reads a field that may be absent.
    pub fn optional<T>(
        &self,
        name: &str,
        read: impl FnOnce(Field<'d>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(name).map(read).transpose()
    }

    /// Text that is there and not empty.
    pub fn text(&self, name: &str) -> Result<Option<String>> {
        let text = self.optional(name, Field::text)?;
        Ok(text.filter(|text| !text.is_empty()).map(str::to_owned))
    }

    /// A boolean that is false if it is absent.
    pub fn flag(&self, name: &str) -> Result<bool> {
        Ok(self.optional(name, Field::flag)?.unwrap_or(false))
    }

    /// Reads each item of a list that may be absent.
    pub fn list<T>(&self, name: &str, read: impl FnMut(Field<'d>) -> Result<T>) -> Result<Vec<T>> {
        Ok(self.optional(name, |field| field.list(read))?.unwrap_or_default())
    }

    /// A list of texts that may be absent.
    pub fn texts(&self, name: &str) -> Result<Vec<String>> {
        self.list(name, |item| item.text().map(str::to_owned))
    }

    /// Refuses two fields that exclude each other.
    pub fn refuse_both(&self, first: &str, second: &str) -> Result<()> {
        match self.get(first).and(self.get(second)) {
            Some(field) => Err(field.error(format!("give `{first}` or `{second}`, not both"))),
            None => Ok(()),
        }
    }

    /// The fields whose names are not among `known`.
    pub fn unknown(&self, known: &[&str]) -> Vec<Field<'d>> {
        let is_known = |field: &Field<'_>| known.iter().any(|name| self.is_named(field, name));
        self.entries.iter().copied().filter(|field| !is_known(field)).collect()
    }
}

impl Field<'_> {
    /// The error for a field that is not among `known`, with the one that it may misspell.
    pub fn unknown_key(self, known: &[&str]) -> FieldError {
        let hint = spelling::suggestion(self.name, known.iter().copied());
        self.error(format!("unknown key `{}`{hint}", self.name))
    }
}
