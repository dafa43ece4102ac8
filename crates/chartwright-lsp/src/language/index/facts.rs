//! What is known of the names in a chart's files.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::{Body, PathId, Paths};

/// Bytes of a file, as it is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: usize,
    pub start: usize,
    pub end: usize,
}

pub struct Facts {
    pub paths: Paths,
    /// One span has several paths if a helper is given several values, or a chart has aliases.
    pub keys: BTreeSet<KeyMention>,
    /// The fields that also read a map which is no part of the values.
    pub foreign_keys: BTreeSet<Span>,
    /// Where the value of each key of a values file is written.
    pub written_values: BTreeMap<Span, Range<usize>>,
    /// What `values.schema.json` says at each of its properties.
    pub properties: BTreeMap<Span, Property>,
    /// Where something depends on the names of the keys in a value.
    pub uses: BTreeSet<(PathId, Use, Span)>,
    /// The actions that print a value as it is, with the body that each is in.
    pub printed: BTreeSet<(PathId, Span, Body)>,
    /// The names of templates where they are defined and called.
    pub names: BTreeSet<(Span, String, Role)>,
    /// Each name that is computed, with marks for its unknown parts: see [`fits_pattern`](super::fits_pattern).
    pub computed_names: BTreeSet<(Span, String)>,
    /// A definition, an action that calls it, and the body that this is in.
    pub calls: BTreeSet<(Body, Span, Body)>,
    /// The fields that name one of Helm's objects, such as `Release.Name`.
    pub objects: BTreeMap<Span, &'static str>,
    /// What the field at the cursor may be a field of.
    pub owners: BTreeSet<Owner>,
    /// A file that could not be read to its end, so that any of these may be incomplete.
    pub unread_file: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct KeyMention {
    pub span: Span,
    pub path: PathId,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// A key of a values file, or the name after `define`.
    Defines,
    /// A property in `values.schema.json`.
    Describes,
    Uses,
    /// A string that becomes the name elsewhere, and may serve other ends too.
    UsesIndirectly,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    /// It is printed or handed to a function, with all that is in it.
    Whole,
    /// Its keys are looped over or listed.
    Keys,
    /// It is asked for a key that is computed.
    ComputedKey,
    /// `import-values` copies it, or copies to it.
    Imported,
}

#[derive(Default)]
pub struct Property {
    pub description: String,
    pub choices: Vec<String>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    Value(PathId),
    /// One of Helm's objects.
    Object(&'static str),
    /// A `dict` or the top context, which has this key.
    MapWith(String),
}

impl Span {
    pub fn new(file: usize, range: Range<usize>) -> Span {
        Span { file, start: range.start, end: range.end }
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }

    pub fn touches(self, file: usize, cursor: usize) -> bool {
        self.file == file && (self.start..=self.end).contains(&cursor)
    }
}

impl Facts {
    pub fn new(paths: Paths) -> Facts {
        Facts {
            paths,
            keys: BTreeSet::new(),
            foreign_keys: BTreeSet::new(),
            written_values: BTreeMap::new(),
            properties: BTreeMap::new(),
            uses: BTreeSet::new(),
            printed: BTreeSet::new(),
            names: BTreeSet::new(),
            computed_names: BTreeSet::new(),
            calls: BTreeSet::new(),
            objects: BTreeMap::new(),
            owners: BTreeSet::new(),
            unread_file: None,
        }
    }

    /// The mentions that start within a span.
    pub fn keys_in(&self, span: Span) -> impl DoubleEndedIterator<Item = &KeyMention> {
        let first_at = |offset| KeyMention {
            span: Span::new(span.file, offset..offset),
            path: PathId::ROOT,
            role: Role::Defines,
        };
        self.keys.range(first_at(span.start)..first_at(span.end))
    }
}
