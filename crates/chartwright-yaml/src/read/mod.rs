//! The reader: one recursive descent from bytes to records, with no tokens in between.
//!
//! A key looks like any other node until its `:` turns up, so a map's record is slipped in before
//! its first key at that moment. Everything that only matters for bad input is off the main path:
//! [`lookahead`] picks the error that go-yaml would meet first, and [`validate`] runs only on
//! documents with aliases, tags or odd keys.

mod block;
mod block_scalar;
mod cursor;
mod directives;
mod faults;
mod flow;
mod input;
mod lookahead;
mod plain;
mod properties;
mod quoted;
mod records;
mod validate;

use std::collections::HashMap;

use self::block::Parent;
use self::cursor::{Cursor, Token};
use self::input::Input;
use crate::document::Content;
use crate::{Dialect, Document, Error, ReadOptions};

type Result<T, E = Error> = std::result::Result<T, E>;

/// The indentation of the innermost block collection, or [`TOP_LEVEL`].
type Indent = isize;
const TOP_LEVEL: Indent = -1;

pub(crate) fn first_document(text: &[u8], mut options: ReadOptions) -> Result<Document<'_>> {
    let input = Input::decode(text)?;
    let mut reader = Reader::new(&input.text, options);
    let content = reader.document(true);
    input.check_read_up_to(reader.furthest())?;
    input.document(content?, &mut options)
}

pub(crate) fn all_documents(text: &[u8], mut options: ReadOptions) -> Result<Vec<Document<'_>>> {
    let input = Input::decode(text)?;
    input.check_read_up_to(text.len().max(input.text.len()))?;
    let mut reader = Reader::new(&input.text, options);
    let mut documents = Vec::new();
    while reader.next_token() != Token::EndOfText {
        documents.push(input.document(reader.document(documents.is_empty())?, &mut options)?);
        while reader.next_token() == Token::DocumentEnd {
            reader.skip_marker();
        }
    }
    Ok(documents)
}

impl<'s> Input<'s> {
    fn document(&self, content: Content, options: &mut ReadOptions) -> Result<Document<'s>> {
        let mut document =
            Document { source: self.text.clone(), dialect: options.dialect, content };
        if document.content.needs_validation || options.dialect == Dialect::V3 {
            validate::validate(&mut document, options)?;
        }
        Ok(document)
    }
}

struct Reader<'s> {
    text: &'s str,
    options: ReadOptions,
    at: Cursor,
    /// How far the cursor had come when it was last moved back.
    rewound_from: usize,
    /// How many collections are open, and how many of those are in brackets.
    depth: usize,
    flow_depth: usize,
    indent: Indent,
    content: Content,
    /// Where the node that was last completed ends.
    last_end: u32,
    /// Collections nested deeper than this lose their content.
    keep_depth: usize,
    anchor_names: HashMap<&'s str, u32, foldhash::fast::RandomState>,
    tag_prefixes: HashMap<&'s str, String, foldhash::fast::RandomState>,
}

impl<'s> Reader<'s> {
    fn new(text: &'s str, options: ReadOptions) -> Self {
        Self {
            text,
            options,
            at: Cursor::start_of(text),
            rewound_from: 0,
            depth: 0,
            flow_depth: 0,
            indent: TOP_LEVEL,
            content: Content::default(),
            last_end: 0,
            keep_depth: usize::MAX,
            anchor_names: HashMap::default(),
            tag_prefixes: HashMap::default(),
        }
    }

    fn document(&mut self, is_first: bool) -> Result<Content> {
        let start = self.at;
        let keep_depth = self.options.keep_depth;
        let content = self.document_to_depth(is_first, keep_depth)?;
        if keep_depth == usize::MAX || !(content.needs_validation || content.may_not_be_json) {
            return Ok(content);
        }
        // The checks that are still to come need every node.
        self.rewind(start);
        self.document_to_depth(is_first, usize::MAX)
    }

    fn document_to_depth(&mut self, is_first: bool, keep_depth: usize) -> Result<Content> {
        self.keep_depth = keep_depth;
        self.anchor_names = HashMap::default();
        self.tag_prefixes = HashMap::default();
        match self.next_token() {
            Token::DocumentEnd => return Err(self.unexpected(&faults::NO_VALUE, None)),
            Token::Directive | Token::DocumentStart => self.document_header()?,
            _ if is_first => {}
            _ => self.document_header()?,
        }
        self.last_end = self.at.offset as u32;
        self.block_node(Parent::Document)?;
        // Whatever follows the root is not part of it, but go-yaml has looked at its beginning.
        self.look_ahead()?;
        Ok(std::mem::take(&mut self.content))
    }
}
