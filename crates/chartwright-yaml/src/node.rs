//! Handles on the nodes of a document.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use crate::document::{Record, Shape};
use crate::{Dialect, Document, Position, Scalar};

/// What a node is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Null, a boolean, a number or text.
    Scalar,
    /// A sequence.
    List,
    /// A mapping.
    Map,
}

/// How a node is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// A scalar without quotes.
    Plain,
    /// A scalar in `'`.
    SingleQuoted,
    /// A scalar in `"`.
    DoubleQuoted,
    /// A scalar after `|`.
    Literal,
    /// A scalar after `>`.
    Folded,
    /// A list or map laid out by indentation.
    Block,
    /// A list or map in brackets.
    Flow,
}

/// A node of a [`Document`].
///
/// An alias behaves as the node it names, but has its own span.
#[derive(Clone, Copy)]
pub struct Node<'d> {
    pub(crate) document: &'d Document<'d>,
    /// The record where the node is written.
    written: u32,
    /// The record of its content, which differs for an alias.
    index: u32,
}

impl<'d> Node<'d> {
    #[inline]
    pub(crate) fn new(document: &'d Document<'d>, written: u32) -> Self {
        let index = match document.content.records[written as usize].shape {
            Shape::Alias { anchor } => document.content.anchors[anchor as usize],
            _ => written,
        };
        Self { document, written, index }
    }

    #[inline]
    fn record(self) -> &'d Record {
        &self.document.content.records[self.index as usize]
    }

    pub(crate) fn index(self) -> usize {
        self.index as usize
    }

    pub(crate) fn dialect(self) -> Dialect {
        self.document.dialect
    }

    /// Whether this is a scalar, a list or a map.
    #[inline]
    pub fn kind(self) -> Kind {
        match self.record().shape {
            Shape::Collection { kind, .. } => kind,
            _ => Kind::Scalar,
        }
    }

    /// How the node is written.
    #[inline]
    pub fn style(self) -> Style {
        match self.record().shape {
            Shape::Scalar { style, .. } | Shape::Collection { style, .. } => style,
            Shape::Alias { .. } => Style::Plain,
        }
    }

    /// The node's bytes, with quotes and brackets but without anchor and tag.
    ///
    /// A value that is left out has an empty span just after its `:` or `-`.
    pub fn span(self) -> Range<usize> {
        let record = &self.document.content.records[self.written as usize];
        record.start as usize..record.end as usize
    }

    /// Where the node's [`span`](Self::span) starts.
    pub fn offset(self) -> usize {
        self.span().start
    }

    /// The line and column of its [`offset`](Self::offset), found by reading the text up to there.
    pub fn position(self) -> Position {
        Position::of(self.document.source.as_bytes(), self.offset())
    }

    /// Whether the node is written as `*name`.
    pub fn is_alias(self) -> bool {
        self.written != self.index
    }

    /// The explicit tag in full, such as `tag:yaml.org,2002:str` for `!!str`.
    #[inline]
    pub fn tag(self) -> Option<&'d str> {
        let content = &self.document.content;
        let (from, to) = content.tags[self.record().tag.checked_sub(1)? as usize];
        Some(&content.decoded[from as usize..to as usize])
    }

    /// The text of any scalar, after escapes and folding: `0644` for the number 420.
    #[inline]
    pub fn text(self) -> Option<&'d str> {
        let Shape::Scalar { decoded, from, to, .. } = self.record().shape else {
            return None;
        };
        let home: &str =
            if decoded { &self.document.content.decoded } else { &self.document.source };
        Some(&home[from as usize..to as usize])
    }

    /// The value of a scalar in the document's dialect.
    pub fn scalar(self) -> Option<Scalar<'d>> {
        self.scalar_in(self.dialect())
    }

    /// The value of a scalar in the given dialect.
    pub fn scalar_in(self, dialect: Dialect) -> Option<Scalar<'d>> {
        let text = self.text()?;
        Some(match self.tag() {
            Some(tag) => Scalar::tagged(text, tag, dialect).unwrap_or(Scalar::String(text)),
            None if self.style() == Style::Plain => Scalar::resolve(text, dialect),
            None => Scalar::String(text),
        })
    }

    /// A scalar as Helm reads it into a key or a text field: see [`Scalar::to_text`].
    pub fn to_text(self) -> Option<Cow<'d, str>> {
        self.scalar()?.to_text()
    }

    /// Whether the value is null.
    pub fn is_null(self) -> bool {
        self.scalar() == Some(Scalar::Null)
    }

    /// The value, if it is text.
    pub fn as_str(self) -> Option<&'d str> {
        match self.scalar()? {
            Scalar::String(text) => Some(text),
            _ => None,
        }
    }

    /// The value, if it is a boolean.
    pub fn as_bool(self) -> Option<bool> {
        match self.scalar()? {
            Scalar::Bool(value) => Some(value),
            _ => None,
        }
    }

    /// The value, if it is a whole number that fits; `2.0` is one, as it is once it has become JSON.
    pub fn as_i64(self) -> Option<i64> {
        match self.scalar()? {
            Scalar::Int(value) => Some(value),
            Scalar::Float(value) => crate::float::whole(value),
            _ => None,
        }
    }

    /// The value, if it is any number.
    pub fn as_f64(self) -> Option<f64> {
        self.scalar()?.as_f64()
    }

    /// The number of a list's items or of a map's written entries; 0 for a scalar.
    pub fn len(self) -> usize {
        self.children().len() / if self.kind() == Kind::Map { 2 } else { 1 }
    }

    /// Whether [`len`](Self::len) is 0.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The items of a list; none for anything else.
    pub fn items(self) -> Items<'d> {
        self.children_if(Kind::List)
    }

    pub(crate) fn children_if(self, kind: Kind) -> Items<'d> {
        let mut children = self.children();
        if self.kind() != kind {
            children.left = 0;
        }
        children
    }

    pub(crate) fn children(self) -> Items<'d> {
        let left = match self.record().shape {
            Shape::Collection { children, .. } => children,
            _ => 0,
        };
        Items { document: self.document, next: self.index + 1, left }
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?} at {:?}", self.kind(), self.span())
    }
}

/// The items of a list, in order.
#[derive(Clone, Debug)]
pub struct Items<'d> {
    document: &'d Document<'d>,
    next: u32,
    left: u32,
}

impl<'d> Iterator for Items<'d> {
    type Item = Node<'d>;

    #[inline]
    fn next(&mut self) -> Option<Node<'d>> {
        self.left = self.left.checked_sub(1)?;
        let node = Node::new(self.document, self.next);
        self.next += self.document.content.records[self.next as usize].size();
        Some(node)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.left as usize, Some(self.left as usize))
    }
}

impl ExactSizeIterator for Items<'_> {}
