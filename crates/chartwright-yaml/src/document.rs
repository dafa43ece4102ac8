//! A parsed document: one flat vector of nodes over the text.

use std::ops::Deref;
use std::sync::Arc;

use crate::{Dialect, Error, Kind, Node, ReadOptions, Style, Tree, TreeOptions, read};

/// One YAML document, borrowing its text.
///
/// Parsing refuses what go-yaml refuses, bad merges, tags and aliases included, so exploring a
/// document cannot fail, and walking all of it stays within the limits of [`ReadOptions`].
#[derive(Clone, Debug)]
pub struct Document<'s> {
    pub(crate) source: Source<'s>,
    pub(crate) dialect: Dialect,
    pub(crate) content: Content,
}

/// A text, which the documents of a stream share.
#[derive(Clone, Debug)]
pub(crate) enum Source<'s> {
    Borrowed(&'s str),
    Transcoded(Arc<str>),
}

impl Deref for Source<'_> {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        match self {
            Self::Borrowed(text) => text,
            Self::Transcoded(text) => text,
        }
    }
}

/// Everything that the reader finds.
#[derive(Clone, Debug, Default)]
pub(crate) struct Content {
    /// Each collection is followed by its descendants, and the root is first.
    pub records: Vec<Record>,
    /// The text of tags, and of scalars that are not a plain slice of the source.
    pub decoded: String,
    /// The record that each anchor names.
    pub anchors: Vec<u32>,
    /// The range in `decoded` of each tag.
    pub tags: Vec<(u32, u32)>,
    /// Whether some key or number may have no JSON form.
    pub may_not_be_json: bool,
    /// Whether there is an alias, a tag, a merge or a key that is not a scalar.
    pub needs_validation: bool,
}

/// A node as it is stored.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Record {
    pub start: u32,
    pub end: u32,
    /// One more than an index into `tags`, or 0.
    pub tag: u32,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Shape {
    Scalar { style: Style, decoded: bool, from: u32, to: u32 },
    Collection { kind: Kind, style: Style, children: u32, descendants: u32 },
    Alias { anchor: u32 },
}

impl Record {
    /// How many records this node and its descendants take.
    pub fn size(&self) -> u32 {
        match self.shape {
            Shape::Collection { descendants, .. } => descendants + 1,
            _ => 1,
        }
    }
}

impl<'s> Document<'s> {
    /// Parses the first document of `text` as Helm does, leaving the rest unread.
    pub fn parse(text: &'s (impl AsRef<[u8]> + ?Sized)) -> Result<Self, Error> {
        Self::parse_with(text, ReadOptions::new())
    }

    /// Parses the first document of `text`, leaving the rest unread.
    pub fn parse_with(
        text: &'s (impl AsRef<[u8]> + ?Sized),
        options: ReadOptions,
    ) -> Result<Self, Error> {
        read::first_document(text.as_ref(), options)
    }

    /// Parses every document of `text`. All offsets count from the start of `text`.
    pub fn parse_all(
        text: &'s (impl AsRef<[u8]> + ?Sized),
        options: ReadOptions,
    ) -> Result<Vec<Self>, Error> {
        read::all_documents(text.as_ref(), options)
    }

    /// The root, which is a null scalar if the document holds nothing.
    pub fn root(&self) -> Node<'_> {
        Node::new(self, 0)
    }

    /// The text that offsets refer to: the input itself, or its UTF-8 form if it was UTF-16.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The data as Helm's values hold it, with origins in the source numbered `source`.
    pub fn to_tree(&self, source: u32) -> Result<Tree, Error> {
        self.root().to_tree(TreeOptions::new().source(source))
    }

    /// Refuses what [`to_tree`](Self::to_tree) would, such as `.inf` or a null key, at next to no cost.
    pub fn check_json(&self) -> Result<(), Error> {
        self.root().check_json()
    }
}
