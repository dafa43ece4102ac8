//! Anchors, aliases and tags.

use super::cursor::Token;
use super::faults::{self, Fault};
use super::{Reader, Result};
use crate::document::Shape;
use crate::scalar::CORE_TAGS;
use crate::{Error, ErrorKind, Position};

/// Stands in the table of anchors for a node that has not ended yet.
pub(super) const UNFINISHED: u32 = u32::MAX;

/// What was written before a node, as indexes into the document's tables.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Properties {
    anchor: Option<u32>,
    tag: Option<u32>,
}

impl Properties {
    pub fn is_empty(self) -> bool {
        self.anchor.is_none() && self.tag.is_none()
    }

    /// Whether `token` is an anchor or a tag that can still be added.
    pub fn lacks(self, token: Token) -> bool {
        (token == Token::Anchor && self.anchor.is_none())
            || (token == Token::Tag && self.tag.is_none())
    }

    /// Both together, unless that makes two of a kind.
    pub fn with(self, other: Self) -> Option<Self> {
        let clash = self.anchor.and(other.anchor).or(self.tag.and(other.tag));
        let (anchor, tag) = (self.anchor.or(other.anchor), self.tag.or(other.tag));
        clash.is_none().then_some(Self { anchor, tag })
    }
}

pub(super) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_'
}

impl<'s> Reader<'s> {
    /// Reads the anchor or tag at the cursor.
    pub(super) fn property(&mut self, properties: &mut Properties) -> Result<()> {
        if self.peek() == b'&' {
            let (name, number) = (self.anchor_name()?, self.content.anchors.len() as u32);
            self.anchor_names.insert(name, number);
            self.content.anchors.push(UNFINISHED);
            properties.anchor = Some(number);
        } else {
            properties.tag = Some(self.tag()?);
        }
        self.last_end = self.at.offset as u32;
        Ok(())
    }

    /// Gives its properties to the node at `index`, which has just ended.
    #[inline]
    pub(super) fn attach(&mut self, index: usize, properties: Properties) {
        if let Some(anchor) = properties.anchor {
            self.content.anchors[anchor as usize] = index as u32;
        }
        if let Some(tag) = properties.tag {
            self.content.records[index].tag = tag + 1;
        }
    }

    pub(super) fn alias(&mut self) -> Result<()> {
        let start = self.at.offset;
        let name = self.anchor_name()?;
        let (message, go_message) = match self.anchor_names.get(name) {
            Some(&anchor) if self.content.anchors[anchor as usize] != UNFINISHED => {
                self.push(start..self.at.offset, Shape::Alias { anchor });
                self.content.needs_validation = true;
                return Ok(());
            }
            Some(_) => (
                "this alias is inside the value that it names",
                format!("yaml: anchor '{name}' value contains itself"),
            ),
            None => (
                "no anchor with the name of this alias comes before it",
                format!("yaml: unknown anchor '{name}' referenced"),
            ),
        };
        let position = Position::of(self.bytes(), start);
        Err(Error::new(ErrorKind::Syntax, position, message, go_message)
            .with_help(Some(faults::QUOTE_IT)))
    }

    /// Reads `&name` or `*name`.
    pub(super) fn anchor_name(&mut self) -> Result<&'s str> {
        self.skip_indicator(false);
        let name = self.take_while(is_name_byte);
        let is_delimited = self.ends_word(self.at.offset) || b"?:,]}%@`".contains(&self.peek());
        self.require(!name.is_empty() && is_delimited, &faults::BAD_ANCHOR)?;
        Ok(name)
    }

    fn tag(&mut self) -> Result<u32> {
        let start = self.at;
        let (handle, suffix) = self.tag_parts()?;
        let prefix = match (self.tag_prefixes.get(handle), handle) {
            (Some(prefix), _) if !suffix.is_empty() => prefix,
            (_, "" | "!") => handle,
            (_, "!!") => CORE_TAGS,
            _ => {
                self.rewind(start);
                return Err(self.unexpected(&faults::UNKNOWN_HANDLE, None));
            }
        };
        let content = &mut self.content;
        let from = content.decoded.len();
        content.decoded.extend([prefix, &suffix]);
        content.tags.push((from as u32, content.decoded.len() as u32));
        content.needs_validation = true;
        // A long prefix that many tags share multiplies like an alias.
        let room = self.text.len() * 2 + self.options.max_alias_bytes.min(1 << 30);
        self.require(self.content.decoded.len() <= room, &faults::LONG_TAGS)?;
        Ok(self.content.tags.len() as u32 - 1)
    }

    /// Reads a tag as its handle, such as `!!`, and the rest. `!<tag>` has an empty handle.
    pub(super) fn tag_parts(&mut self) -> Result<(&'s str, String)> {
        let start = self.at.offset;
        self.skip_indicator(false);
        let handle = if self.eat(b'<') {
            ""
        } else {
            self.take_while(is_name_byte);
            if !self.eat(b'!') {
                self.at.offset = start + 1;
            }
            &self.text[start..self.at.offset]
        };
        let suffix = self.uri()?;
        self.require(handle == "!" || !suffix.is_empty(), &faults::EMPTY_TAG)?;
        let is_closed = !handle.is_empty() || self.eat(b'>');
        self.require(is_closed, &faults::UNCLOSED_TAG)?;
        self.require(self.ends_word(self.at.offset), &faults::TEXT_AFTER_TAG)?;
        Ok((handle, suffix))
    }

    pub(super) fn uri(&mut self) -> Result<String> {
        let mut uri = Vec::new();
        loop {
            let run = self
                .take_while(|byte| is_name_byte(byte) || b";/?:@&=+$,.!~*'()[]".contains(&byte));
            uri.extend(run.bytes());
            if self.peek() != b'%' {
                return Ok(String::from_utf8_lossy(&uri).into_owned());
            }
            let first = self.uri_octet()?;
            self.require(matches!(first.leading_ones(), 0 | 2..=4), &faults::BAD_LEADING_OCTET)?;
            uri.push(first);
            for _ in 1..first.leading_ones() {
                let next = self.uri_octet()?;
                self.require(next.leading_ones() == 1, &faults::BAD_TRAILING_OCTET)?;
                uri.push(next);
            }
        }
    }

    fn uri_octet(&mut self) -> Result<u8> {
        let octet = self.hexadecimal(self.at.offset + 1, 2).filter(|_| self.peek() == b'%');
        let octet = octet.ok_or_else(|| self.fault(&faults::BAD_URI_ESCAPE, None))?;
        self.at.offset += 3;
        Ok(octet as u8)
    }

    pub(super) fn require(&self, condition: bool, fault: &Fault) -> Result<()> {
        if condition { Ok(()) } else { Err(self.fault(fault, None)) }
    }
}
