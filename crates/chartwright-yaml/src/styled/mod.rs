//! YAML that keeps its comments, quotes, anchors and order when it is edited and written again.
//!
//! The layout is that of kustomize's YAML library, through which Helm 4 passes what a
//! post-renderer reads and prints: two spaces, lists not indented, no blank lines and no folding.

mod comments;
mod read;
mod scalars;
mod write;

use std::fmt;

use crate::{Document, Kind, Style, stack};

/// A document, with the comments before and after it.
pub struct StyledDocument {
    /// The content.
    pub root: StyledNode,
    comments: Comments,
}

/// A scalar, an alias, a list or a map, as it was written.
pub struct StyledNode {
    kind: Kind,
    style: Style,
    /// The text of a scalar, or the name in an alias.
    text: String,
    is_alias: bool,
    anchor: Option<String>,
    tag: Option<String>,
    /// A list's items, or a map's keys and values in turn.
    children: Vec<StyledNode>,
    comments: Comments,
}

#[derive(Default)]
struct Comments {
    above: String,
    beside: String,
    below: String,
}

impl StyledDocument {
    /// Reads the styles and comments of the first document of a text whose lines end in `\n`.
    pub fn new(document: &Document<'_>) -> Self {
        read::document(document)
    }

    /// The documents with `---` between them, or `None` if that is longer than `max_bytes`.
    pub fn all_to_yaml(documents: &[Self], max_bytes: usize) -> Option<String> {
        write::documents(documents, max_bytes)
    }
}

impl From<StyledNode> for StyledDocument {
    fn from(root: StyledNode) -> Self {
        Self { root, comments: Comments::default() }
    }
}

impl StyledNode {
    fn new(kind: Kind, style: Style, text: &str) -> Self {
        Self {
            kind,
            style,
            text: text.to_owned(),
            is_alias: false,
            anchor: None,
            tag: None,
            children: Vec::new(),
            comments: Comments::default(),
        }
    }

    /// A map with no entries.
    pub fn empty_map() -> Self {
        Self::new(Kind::Map, Style::Block, "")
    }

    /// Text in single quotes.
    pub fn quoted(text: &str) -> Self {
        Self::new(Kind::Scalar, Style::SingleQuoted, text)
    }

    /// Whether this is a map, and not an alias of one.
    pub fn is_map(&self) -> bool {
        self.kind == Kind::Map
    }

    /// Whether this is written as `*name`.
    pub fn is_alias(&self) -> bool {
        self.is_alias
    }

    /// Whether it has no items or entries of its own.
    pub fn is_empty(&self) -> bool {
        self.children.is_empty()
    }

    /// The text of a scalar.
    pub fn text(&self) -> Option<&str> {
        (self.kind == Kind::Scalar && !self.is_alias).then_some(&self.text)
    }

    /// The first value that a map has for `key`. Merges play no part.
    pub fn get(&self, key: &str) -> Option<&Self> {
        Some(&self.children[self.position(key)? + 1])
    }

    /// As [`get`](Self::get), to change the value.
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        self.position(key).map(|at| &mut self.children[at + 1])
    }

    /// A map's value for `key`. If it has none, `default` is added as its last entry.
    pub fn get_or_insert(&mut self, key: &str, default: Self) -> &mut Self {
        let at = self.position(key).unwrap_or_else(|| {
            self.children.extend([Self::new(Kind::Scalar, Style::Plain, key), default]);
            self.children.len() - 2
        });
        &mut self.children[at + 1]
    }

    /// Takes the first entry for `key` out of a map.
    pub fn remove(&mut self, key: &str) -> Option<Self> {
        let at = self.position(key)?;
        self.children.drain(at..at + 2).next_back()
    }

    /// Makes an alias of a map a map of its own, which merges that one and can be added to.
    pub fn alias_into_merge(&mut self) {
        let alias = std::mem::replace(self, Self::empty_map());
        self.get_or_insert("<<", alias);
    }

    /// The items of a list; none for anything else.
    pub fn into_items(mut self) -> Vec<Self> {
        if self.kind == Kind::List { std::mem::take(&mut self.children) } else { Vec::new() }
    }

    fn position(&self, key: &str) -> Option<usize> {
        let entries = if self.is_map() { self.children.len() } else { 0 };
        (0..entries).step_by(2).find(|&at| self.children[at].text() == Some(key))
    }
}

impl Drop for StyledNode {
    fn drop(&mut self) {
        if !self.children.is_empty() {
            stack::guarded(|| self.children.clear());
        }
    }
}

/// Leaves the content out, since it may hold secrets.
impl fmt::Debug for StyledNode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "StyledNode({:?})", self.kind)
    }
}

impl fmt::Debug for StyledDocument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.root.fmt(f)
    }
}
