//! Lists and maps that are laid out by indentation.

use super::cursor::Token;
use super::properties::Properties;
use super::records::NodeStart;
use super::{Indent, Reader, Result, faults};
use crate::document::Shape;
use crate::{Kind, Style};

/// What a block node belongs to, which decides what may stand at its parent's own indentation.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Parent {
    Document,
    Map,
    List,
    /// A list whose dashes stand at the indentation of the map around it.
    FlushList,
}

/// What stood on a line where a node begins.
enum Opening {
    /// Only properties: their node follows on a later line.
    Properties(Properties),
    Value(Properties),
    /// A key, and the cursor is at its `:`.
    Key,
}

impl Reader<'_> {
    /// Reads the node after a `:`, `-`, `?` or `---`, which may be left out.
    pub(super) fn block_node(&mut self, parent: Parent) -> Result<()> {
        let index = self.content.records.len();
        let mut properties = Properties::default();
        while !self.block_content(parent, &mut properties)? {}
        self.attach(index, properties);
        Ok(())
    }

    /// Reads a node, or else a line of properties for it, in which case it returns false.
    #[inline]
    fn block_content(&mut self, parent: Parent, properties: &mut Properties) -> Result<bool> {
        let token = self.next_token();
        let is_fresh = self.at.is_fresh;
        let column = if is_fresh { self.column() } else { Indent::MAX };
        let start = self.node_start();
        match token {
            _ if token.ends_document() || column < self.indent => self.push_empty(),
            Token::BlockScalar => self.block_scalar()?,
            Token::Dash if column == self.indent && parent == Parent::Map => {
                self.block_list(start, column, Parent::FlushList)?;
            }
            Token::Dash if column == self.indent => self.push_empty(),
            _ if token.may_start_key() && column > self.indent => {
                return self.block_opening(token, parent, column, properties);
            }
            Token::Dash if is_fresh => self.block_list(start, column, Parent::List)?,
            Token::Question | Token::Colon if is_fresh && column > self.indent => {
                self.block_map(start, column)?;
            }
            _ if !properties.is_empty() => self.push_empty(),
            Token::Comma | Token::Close(_) => return Err(self.unexpected(&faults::NO_VALUE, None)),
            _ if column == self.indent && parent != Parent::List => self.push_empty(),
            _ => return Err(self.unexpected(&faults::NO_VALUE, None)),
        }
        Ok(true)
    }

    /// Reads a node that starts with something that may turn out to be the first key of a map.
    #[inline]
    fn block_opening(
        &mut self,
        token: Token,
        parent: Parent,
        column: Indent,
        properties: &mut Properties,
    ) -> Result<bool> {
        let clashes =
            matches!(token, Token::Alias | Token::Anchor | Token::Tag) && !properties.lacks(token);
        if clashes && !properties.is_empty() && !self.look_ahead()? {
            // It is not a key, so it cannot be part of this node either.
            self.push_empty();
            return Ok(true);
        }
        let (cursor, start) = (self.at, self.node_start());
        let (own, is_complete) = match self.opening(token)? {
            Opening::Key if parent == Parent::Document && self.is_empty_collection(start) => {
                // go-yaml takes `{}: rest` for the document `{}`.
                self.at.is_fresh = true;
                return Ok(true);
            }
            Opening::Key => return self.block_map(start, column).map(|()| true),
            Opening::Value(own) => (own, true),
            Opening::Properties(own) => (own, false),
        };

        let Some(all) = properties.with(own) else {
            self.rewind(cursor);
            return Err(self.unexpected(&faults::SECOND_PROPERTY, None));
        };
        *properties = all;
        Ok(is_complete)
    }

    fn is_empty_collection(&self, start: NodeStart) -> bool {
        let record = self.content.records[start.index];
        matches!(record.shape, Shape::Collection { children: 0, .. })
            && record.start as usize == start.offset
    }

    #[inline(always)]
    fn opening(&mut self, token: Token) -> Result<Opening> {
        if self.at.is_fresh && self.simple_key() {
            Ok(Opening::Key)
        } else {
            self.any_opening(token)
        }
    }

    fn any_opening(&mut self, mut token: Token) -> Result<Opening> {
        let (start, index) = (self.at, self.content.records.len());
        let mut properties = Properties::default();
        while properties.lacks(token) {
            self.property(&mut properties)?;
            token = self.next_token();
            if self.at.is_fresh {
                return Ok(Opening::Properties(properties));
            }
        }
        if token == Token::BlockScalar {
            self.block_scalar()?;
        } else if let Err(error) = self.inline_content(token, properties) {
            return Err(self.earliest_error(start, error));
        }
        if start.is_fresh && !self.at.is_fresh {
            let next = self.next_token();
            if next == Token::Colon && self.key_reaches_from(start) {
                self.attach(index, properties);
                return Ok(Opening::Key);
            }
            if next.may_start_key() && !self.at.is_fresh {
                self.check_compound_key(start)?;
            }
        }
        Ok(Opening::Value(properties))
    }

    fn block_list(&mut self, start: NodeStart, column: Indent, role: Parent) -> Result<()> {
        self.indented(start, Kind::List, column, |reader| {
            let mut items = 0;
            while let Some((token, is_aligned)) = reader.next_in_block() {
                match token {
                    Token::Dash if is_aligned => reader.skip_to_node(true),
                    _ if role == Parent::FlushList => break,
                    _ => return Err(reader.unexpected(&faults::NO_DASH, Some(start.offset))),
                }
                reader.block_node(role)?;
                items += 1;
            }
            Ok(items)
        })
    }

    /// Reads a map, whose first key has been read if anything was recorded since `start`.
    fn block_map(&mut self, start: NodeStart, column: Indent) -> Result<()> {
        let has_first_key = self.content.records.len() > start.index;
        self.indented(start, Kind::Map, column, |reader| {
            let mut children = 0;
            if has_first_key {
                reader.block_value(start.index + 1)?;
                children += 2;
            }
            while let Some((token, is_aligned)) = reader.next_in_block() {
                let (cursor, key) = (reader.at, reader.content.records.len());
                if is_aligned && token == Token::Question {
                    reader.explicit_entry()?;
                } else if is_aligned
                    && token.may_start_key()
                    && matches!(reader.opening(token)?, Opening::Key)
                {
                    reader.block_value(key)?;
                } else {
                    reader.rewind(cursor);
                    reader.content.records.truncate(key);
                    return Err(reader.unexpected(&faults::NO_KEY, Some(start.offset)));
                }
                children += 2;
            }
            Ok(children)
        })
    }

    /// Reads the `:` after the key at index `key`, and the value.
    #[inline]
    fn block_value(&mut self, key: usize) -> Result<()> {
        self.note_key(key);
        self.skip_to_node(false);
        if self.peek() == b' ' && self.byte_at(self.at.offset + 1).is_ascii_alphanumeric() {
            // Most values are plain, and on their key's line.
            self.at.offset += 1;
            let start = self.at;
            return self.plain_scalar().map_err(|error| self.earliest_error(start, error));
        }
        self.block_node(Parent::Map)
    }

    /// Reads `? key` and, if it is there, `: value`.
    fn explicit_entry(&mut self) -> Result<()> {
        let key = self.content.records.len();
        self.skip_to_node(true);
        self.block_node(Parent::Map)?;
        self.note_key(key);
        if self.next_in_block() != Some((Token::Colon, true)) {
            self.push_empty();
            return Ok(());
        }
        self.skip_to_node(true);
        self.block_node(Parent::Map)
    }

    #[inline]
    fn indented(
        &mut self,
        start: NodeStart,
        kind: Kind,
        column: Indent,
        read: impl FnOnce(&mut Self) -> Result<u32>,
    ) -> Result<()> {
        let outer = std::mem::replace(&mut self.indent, column);
        self.collection(start, kind, Style::Block, read)?;
        self.indent = outer;
        Ok(())
    }

    /// The next token unless it ends the innermost block, and whether it can start an entry there.
    #[inline]
    fn next_in_block(&mut self) -> Option<(Token, bool)> {
        let token = self.next_token();
        if token.ends_document() {
            return None;
        }
        let column = self.column();
        (column >= self.indent).then_some((token, column == self.indent && self.at.is_fresh))
    }
}
