//! The writer.
#![allow(unused_variables)]

use std::cmp::Ordering;

use crate::{Dialect, Tree};

/// Compares keys in go-yaml's natural order, which has cycles: sort with [`sort_by_key`].
pub fn compare_keys(left: &str, right: &str, dialect: Dialect) -> Ordering {
    todo!()
}

/// Sorts entries as go-yaml writes them.
pub fn sort_by_key<T: Copy>(entries: &mut [T], dialect: Dialect, key: impl Fn(&T) -> &[u8]) {
    todo!()
}

/// Writes one document from a stream of calls. In a map, keys and values alternate.
#[derive(Debug)]
pub struct Emitter {}

impl Emitter {
    /// An emitter that indents by two spaces.
    pub fn new(dialect: Dialect) -> Self {
        todo!()
    }
    /// Sets the width of an indentation step.
    #[must_use]
    pub fn indent(self, spaces: usize) -> Self {
        todo!()
    }
    /// Opens a list.
    pub fn begin_list(&mut self) {
        todo!()
    }
    /// Opens a map.
    pub fn begin_map(&mut self) {
        todo!()
    }
    /// Closes the innermost list or map.
    pub fn end(&mut self) {
        todo!()
    }
    /// Writes a map's next key.
    pub fn key(&mut self, key: &[u8]) {
        todo!()
    }
    /// Writes null.
    pub fn null(&mut self) {
        todo!()
    }
    /// Writes a boolean.
    pub fn bool(&mut self, value: bool) {
        todo!()
    }
    /// Writes an integer.
    pub fn int(&mut self, value: impl Into<i128>) {
        todo!()
    }
    /// Writes a float: a million is `1e+06`.
    pub fn float(&mut self, value: f64) {
        todo!()
    }
    /// Writes text.
    pub fn string(&mut self, text: &[u8]) {
        todo!()
    }
    /// Writes a whole tree, with its keys sorted.
    pub fn tree(&mut self, tree: &Tree) {
        todo!()
    }
    /// The document, ending in a line break.
    pub fn finish(self) -> String {
        todo!()
    }
}

impl Tree {
    /// The tree as YAML with sorted keys: as `toYaml` has it in [`Dialect::V2`], where a whole float
    /// is an integer, and as `toYamlPretty` in [`Dialect::V3`]. It ends in a line break.
    pub fn to_yaml(&self, dialect: Dialect) -> String {
        todo!()
    }
}
