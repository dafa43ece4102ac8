//! Meeting faults in the order in which go-yaml does.
//!
//! Before go-yaml acts on a token it has read all of it and, if the token might start a key, the
//! rest of that key. A fault in there is the one it reports, even past the end of the document.

use super::cursor::{Cursor, Token};
use super::faults::{self, Fault};
use super::{Reader, Result};
use crate::{Error, ErrorKind};

impl Reader<'_> {
    /// The error for a token that does not belong at the cursor.
    #[cold]
    pub(super) fn unexpected(&mut self, fault: &Fault, context: Option<usize>) -> Error {
        self.look_ahead().err().unwrap_or_else(|| self.fault(fault, context))
    }

    /// `error`, met in a node at `start`, unless looking ahead from there finds another.
    #[cold]
    pub(super) fn earliest_error(&mut self, start: Cursor, error: Error) -> Error {
        if error.kind() != ErrorKind::Syntax {
            return error;
        }
        self.rewind(start);
        self.flow_depth = 0;
        self.look_ahead().err().unwrap_or(error)
    }

    /// Refuses a line from `start` on that is a key made of several nodes, as in `"a" b: c`.
    /// The cursor is at the second node.
    #[cold]
    pub(super) fn check_compound_key(&mut self, start: Cursor) -> Result<()> {
        let second = self.at;
        self.rewind(start);
        let is_key = self.look_ahead()?;
        self.at = second;
        if is_key { Err(self.unexpected(&faults::TEXT_AFTER_KEY, None)) } else { Ok(()) }
    }

    /// Checks the next token, leaves the cursor at its start, and tells whether it starts a key.
    pub(super) fn look_ahead(&mut self) -> Result<bool> {
        let token = self.next_token();
        let (start, flow_depth) = (self.at, self.flow_depth);
        let (content, last_end) = (std::mem::take(&mut self.content), self.last_end);
        let result = if start.is_fresh && token.may_start_key() {
            let fills_gap = content.records.last().is_some_and(|last| last.start == last.end);
            self.skim_key(token, fills_gap)
        } else {
            self.skim(token).map(|()| false)
        };
        self.rewind(start);
        (self.content, self.last_end, self.flow_depth) = (content, last_end, flow_depth);
        result
    }

    /// Passes tokens until it is clear whether they are a key. They `fill_gap` if they follow a value
    /// that seems to be left out.
    fn skim_key(&mut self, first: Token, fill_gap: bool) -> Result<bool> {
        let (start, flow_depth) = (self.at, self.flow_depth);
        let must_be_key = flow_depth == 0 && self.column() == self.indent;
        self.skim(first)?;
        let mut previous = first;
        while self.key_reaches_from(start) {
            let token = self.next_token();
            let is_beside_key = self.flow_depth == flow_depth;
            if is_beside_key && token == Token::Colon && self.key_reaches_from(start) {
                return Ok(true);
            }
            let is_part_of_key = token.may_start_key() && !self.at.is_fresh;
            if token == Token::EndOfText || (is_beside_key && !is_part_of_key) {
                let is_misplaced =
                    !self.at.is_fresh && matches!(token, Token::Dash | Token::Question);
                if must_be_key && !is_misplaced && token != Token::Invalid {
                    return Err(self.fault(&faults::NO_COLON_BEFORE_TOKEN, Some(start.offset)));
                }
                return self.skim(token).map(|()| false);
            }
            self.skim(token)?;
            // go-yaml loses track of a key that starts with `{}` or `[]`, and only remembers
            // that it needed one if it went on to take that for a value.
            let is_empty_pair = matches!(
                (first, previous, token),
                (Token::Open(_), Token::Open(_), Token::Close(_))
            );
            if is_empty_pair && self.flow_depth == flow_depth && !(must_be_key && fill_gap) {
                return Ok(false);
            }
            previous = token;
        }
        if must_be_key {
            return Err(self.fault(&faults::NO_COLON, Some(start.offset)));
        }
        Ok(false)
    }

    /// Passes one token, whatever it means.
    fn skim(&mut self, token: Token) -> Result<()> {
        let is_misplaced = self.flow_depth == 0 && !self.at.is_fresh;
        let fault = match token {
            Token::Plain => return self.plain_scalar(),
            Token::Quoted => return self.quoted_scalar(),
            Token::BlockScalar => return self.block_scalar(),
            Token::Alias | Token::Anchor => return self.anchor_name().map(drop),
            Token::Tag => return self.tag_parts().map(drop),
            Token::Directive => return self.directive().map(drop),
            Token::Invalid if self.peek() == b'\t' => &faults::TAB_INDENT,
            Token::Invalid => &faults::RESERVED_CHARACTER,
            Token::Dash if is_misplaced => &faults::MISPLACED_DASH,
            Token::Question if is_misplaced => &faults::MISPLACED_QUESTION,
            Token::Colon if is_misplaced => &faults::MISPLACED_COLON,
            _ => {
                self.skim_punctuation(token);
                return Ok(());
            }
        };
        Err(self.fault(fault, None))
    }

    fn skim_punctuation(&mut self, token: Token) {
        match token {
            Token::EndOfText => return,
            Token::DocumentStart | Token::DocumentEnd => return self.skip_marker(),
            Token::Open(_) => self.flow_depth += 1,
            Token::Close(_) => self.flow_depth = self.flow_depth.saturating_sub(1),
            _ => {}
        }
        self.skip_indicator(matches!(token, Token::Open(_) | Token::Comma | Token::Dash));
    }
}
