//! Lists and maps in brackets, and the nodes that can stand inside them.

use super::cursor::Token;
use super::properties::Properties;
use super::{Reader, Result, faults};
use crate::{Kind, Style};

impl Reader<'_> {
    /// Reads what follows a node's properties, where that is not laid out by indentation.
    #[inline]
    pub(super) fn inline_content(&mut self, token: Token, properties: Properties) -> Result<()> {
        match token {
            Token::Plain => self.plain_scalar(),
            Token::Quoted => self.quoted_scalar(),
            Token::Open(kind) => self.flow_collection(kind),
            _ if !properties.is_empty() => {
                self.push_empty();
                Ok(())
            }
            Token::Alias => self.alias(),
            _ => Err(self.unexpected(&faults::NO_VALUE, None)),
        }
    }

    fn flow_collection(&mut self, kind: Kind) -> Result<()> {
        let start = self.node_start();
        self.collection(start, kind, Style::Flow, |reader| {
            reader.flow_depth += 1;
            reader.skip_indicator(true);
            let entries = reader.flow_entries(kind, start.offset)?;
            reader.flow_depth -= 1;
            reader.skip_to_node(false);
            Ok(if kind == Kind::Map { entries * 2 } else { entries })
        })
    }

    fn flow_entries(&mut self, kind: Kind, opening: usize) -> Result<u32> {
        let mut entries = 0;
        while self.next_token() != Token::Close(kind) {
            self.flow_entry(kind)?;
            entries += 1;
            match self.next_token() {
                Token::Comma => self.skip_indicator(true),
                token if token == Token::Close(kind) => break,
                _ if kind == Kind::List => {
                    return Err(self.unexpected(&faults::OPEN_LIST, Some(opening)));
                }
                _ => return Err(self.unexpected(&faults::OPEN_MAP, Some(opening))),
            }
        }
        Ok(entries)
    }

    fn flow_entry(&mut self, kind: Kind) -> Result<()> {
        let (cursor, start) = (self.at, self.node_start());
        let is_pair = if self.next_token() == Token::Question {
            self.skip_to_node(false);
            self.optional_flow_node(&[Token::Colon, Token::Comma, Token::Close(kind)])?;
            true
        } else {
            self.flow_node()?;
            self.next_token() == Token::Colon && self.key_reaches_from(cursor)
        };
        if is_pair || kind == Kind::Map {
            self.note_key(start.index);
        }
        match (kind, is_pair) {
            (Kind::Map, true) => self.flow_value(kind)?,
            (Kind::Map, false) => self.push_empty(),
            // In a list, `key: value` is a map of its own.
            (_, true) => self.collection(start, Kind::Map, Style::Flow, |reader| {
                reader.flow_value(kind).map(|()| 2)
            })?,
            (_, false) => {}
        }
        Ok(())
    }

    fn flow_value(&mut self, kind: Kind) -> Result<()> {
        if self.next_token() != Token::Colon {
            self.push_empty();
            return Ok(());
        }
        self.skip_to_node(false);
        self.optional_flow_node(&[Token::Comma, Token::Close(kind)])
    }

    fn optional_flow_node(&mut self, left_out_before: &[Token]) -> Result<()> {
        if left_out_before.contains(&self.next_token()) {
            self.push_empty();
            return Ok(());
        }
        self.flow_node()
    }

    fn flow_node(&mut self) -> Result<()> {
        let index = self.content.records.len();
        let mut properties = Properties::default();
        let mut token = self.next_token();
        while properties.lacks(token) {
            self.property(&mut properties)?;
            token = self.next_token();
        }
        self.inline_content(token, properties)?;
        self.attach(index, properties);
        Ok(())
    }
}
