//! Scalars without quotes.

use super::cursor::{MAX_KEY_LENGTH, fold, is_blank};
use super::{Indent, Reader, Result, faults};
use crate::{Style, search};

impl Reader<'_> {
    /// Reads the scalar and the white space after it, which must be seen to know that it has ended.
    #[inline]
    pub(super) fn plain_scalar(&mut self) -> Result<()> {
        let start = self.at.offset;
        let end = self.plain_line();
        self.at.is_fresh = false;
        let gap_start = self.at.offset;
        if self.plain_continues()? {
            return self.folded_plain_scalar(start, end, gap_start);
        }
        self.push_verbatim(Style::Plain, start..end, start..end);
        if let [b'.', _, _, _] | [_, b'.', _, _, b'f' | b'F'] = self.bytes()[start..end] {
            // Perhaps `.inf` or `.nan`.
            self.content.may_not_be_json = true;
        }
        Ok(())
    }

    /// Reads a key of the usual form, `name: `, up to its `:`. It leaves any other alone.
    #[inline]
    pub(super) fn simple_key(&mut self) -> bool {
        let start = self.at.offset;
        let end = search::next_stop(self.bytes(), start, [b':', b' ']);
        let is_simple = self.peek().is_ascii_alphabetic()
            && matches!(self.bytes()[end..], [b':', b' ' | b'\n', ..])
            && end - start <= MAX_KEY_LENGTH;
        if is_simple {
            self.push_verbatim(Style::Plain, start..end, start..end);
            (self.at.offset, self.at.is_fresh) = (end, false);
        }
        is_simple
    }

    fn folded_plain_scalar(
        &mut self,
        start: usize,
        mut end: usize,
        mut gap_start: usize,
    ) -> Result<()> {
        let from = self.content.decoded.len();
        self.content.decoded.push_str(&self.text[start..end]);
        loop {
            fold(&self.text[gap_start..self.at.line_start], &mut self.content.decoded);
            let line = self.at.offset;
            end = self.plain_line();
            self.content.decoded.push_str(&self.text[line..end]);
            self.at.is_fresh = false;
            gap_start = self.at.offset;
            if !self.plain_continues()? {
                self.push_decoded(Style::Plain, start..end, from);
                return Ok(());
            }
        }
    }

    /// Moves to whatever stops the scalar on this line, and returns where its text ends.
    #[inline]
    fn plain_line(&mut self) -> usize {
        let start = self.at.offset;
        let mut offset = start;
        loop {
            if self.flow_depth == 0 {
                offset = search::next_stop(self.bytes(), offset, [b':', b'#']);
            }
            if self.stops_plain(offset) {
                break;
            }
            offset += 1;
        }
        self.at.offset = offset;
        while offset > start && is_blank(self.byte_at(offset - 1)) {
            offset -= 1;
        }
        offset
    }

    #[inline]
    fn stops_plain(&self, offset: usize) -> bool {
        match self.byte_at(offset) {
            b':' => self.ends_word(offset + 1),
            b'#' => is_blank(self.byte_at(offset.wrapping_sub(1))),
            b',' | b'?' | b'[' | b']' | b'{' | b'}' => self.flow_depth > 0,
            _ => self.ends_line(offset),
        }
    }

    /// Passes line breaks and indentation, and tells whether the scalar goes on after them.
    #[inline]
    fn plain_continues(&mut self) -> Result<bool> {
        while self.eat_break() {
            self.at.is_fresh = true;
            self.skip_spaces();
            if self.peek() == b'\t' {
                if self.column() <= self.indent {
                    return Err(self.fault(&faults::TAB_AFTER_PLAIN, None));
                }
                self.skip_blanks();
            }
        }
        let column = (self.at.offset - self.at.line_start) as Indent;
        Ok(self.at.is_fresh
            && (column > self.indent || self.flow_depth > 0)
            && self.peek() != b'#'
            && !self.stops_plain(self.at.offset)
            && !self.at_marker())
    }
}
