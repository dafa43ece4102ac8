//! What the other chartwright crates need of [`Tree`], which `chartwright` shows to its users.

use crate::{Dialect, Error, Tree, TreeMap, TreeOptions};

/// The methods of [`Tree`] that only the other crates call.
pub trait TreeInternals {
    /// The entries, if this is a map.
    fn as_map(&self) -> Option<&TreeMap>;

    /// The entries to be changed, if this is a map.
    fn as_map_mut(&mut self) -> Option<&mut TreeMap>;

    /// What this is, for a message: "a map", "a number", "null".
    fn describe(&self) -> &'static str;

    /// The tree as YAML with sorted keys: as `toYaml` has it in [`Dialect::V2`], where a whole float
    /// is an integer, and as `toYamlPretty` in [`Dialect::V3`]. It ends in a line break.
    fn to_yaml(&self, dialect: Dialect) -> String;

    /// Reads a text that is one JSON value. Of two equal keys the last wins.
    fn from_json(text: impl AsRef<[u8]>, options: TreeOptions) -> Result<Self, Error>
    where
        Self: Sized;
}

impl TreeInternals for Tree {
    fn as_map(&self) -> Option<&TreeMap> {
        Tree::as_map(self)
    }

    fn as_map_mut(&mut self) -> Option<&mut TreeMap> {
        Tree::as_map_mut(self)
    }

    fn describe(&self) -> &'static str {
        Tree::describe(self)
    }

    fn to_yaml(&self, dialect: Dialect) -> String {
        Tree::to_yaml(self, dialect)
    }

    fn from_json(text: impl AsRef<[u8]>, options: TreeOptions) -> Result<Self, Error> {
        Tree::from_json(text, options)
    }
}
