//! The JSONPath dialect of suites.

mod filter;
mod parse;
mod search;

use std::fmt;

use chartwright_yaml::{Entry, Node};

use self::filter::Filter;
use self::search::Search;
pub(crate) use self::search::sorted_entries;

/// A parsed path. The empty one is the whole document.
#[derive(Debug, Default)]
pub(crate) struct JsonPath {
    text: String,
    steps: Vec<Step>,
}

#[derive(Debug)]
enum Step {
    /// `.name` or `['a','b']`.
    Children(Vec<String>),
    /// `*`: the values of a map or the items of a list.
    All,
    /// `[0,2]` or `[1:3]`.
    Items(Vec<Subscript>),
    /// `[?(…)]`: the items of a list that pass, or anything else if it passes itself.
    Filter(Filter),
    /// `..`: a node and everything below it.
    Descend,
    /// `..[?(…)]`: those of a node and everything below it that pass.
    DescendFilter(Filter),
    /// `~`: the key in place of the value.
    Key,
}

#[derive(Debug)]
enum Subscript {
    Index(i64),
    Slice { from: Option<i64>, to: Option<i64>, step: i64 },
}

/// One result of a path.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Found<'d> {
    /// The key, if the value is in a map.
    pub key: Option<Node<'d>>,
    pub value: Node<'d>,
}

impl<'d> Found<'d> {
    pub fn keyed(entry: Entry<'d>) -> Self {
        Self { key: Some(entry.key), value: entry.value }
    }

    pub fn unkeyed(value: Node<'d>) -> Self {
        Self { key: None, value }
    }

    /// The byte that best stands for the result: a scalar itself, or the key above a collection.
    pub fn offset(&self) -> usize {
        let is_written_scalar = self.value.text().is_some() && !self.value.span().is_empty();
        match self.key {
            Some(key) if !is_written_scalar => key.offset(),
            _ => self.value.offset(),
        }
    }
}

impl JsonPath {
    pub fn parse(text: &str) -> Result<Self, String> {
        let steps = parse::steps(text).map_err(|why| format!("`{text}` is not a path: {why}"))?;
        Ok(Self { text: text.to_owned(), steps })
    }

    /// The path to one key of the document's root.
    pub fn top_level(key: &str) -> Self {
        Self { text: key.to_owned(), steps: vec![Step::Children(vec![key.to_owned()])] }
    }

    /// Every result. It fails only when the search is too large.
    pub fn find<'d>(&self, root: Node<'d>) -> Result<Vec<Found<'d>>, String> {
        let mut search = Search::new(root);
        let found = search.follow(&self.steps, root);
        search.finish().map(|()| found)
    }

    /// The last node that a path without results reaches.
    pub fn nearest<'d>(&self, root: Node<'d>) -> Found<'d> {
        Search::new(root).follow_while_found(&self.steps)
    }
}

impl fmt::Display for JsonPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
