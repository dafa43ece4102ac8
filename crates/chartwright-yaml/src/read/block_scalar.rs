//! Scalars after `|` and `>`.

use super::cursor::{breaks_in, fold, is_blank};
use super::{Reader, Result, faults};
use crate::Style;

struct Header {
    /// How many of the line breaks after the last line belong to the text.
    final_breaks: usize,
    /// The column of the text, if the header gives it.
    margin: Option<usize>,
}

impl Reader<'_> {
    pub(super) fn block_scalar(&mut self) -> Result<()> {
        let start = self.at.offset;
        let style = if self.peek() == b'|' { Style::Literal } else { Style::Folded };
        self.skip_indicator(true);
        let header = self.block_header(start)?;
        let mut end = self.at.offset;
        if !self.finish_line() {
            return Err(self.fault(&faults::TEXT_AFTER_HEADER, Some(start)));
        }
        let from = self.content.decoded.len();
        let mut gap_start = self.at.offset;
        let widest = self.skip_empty_lines(header.margin.unwrap_or(usize::MAX), start)?;
        let margin = header.margin.unwrap_or(widest.max((self.indent + 1).max(1) as usize));

        let (mut has_text, mut previous_folds) = (false, false);
        while self.at.offset - self.at.line_start == margin && self.peek() != 0 {
            let folds = style == Style::Folded && !is_blank(self.peek());
            match &self.text[gap_start..self.at.line_start] {
                gap if folds && previous_folds => fold(gap, &mut self.content.decoded),
                "\n" => self.content.decoded.push('\n'),
                gap => self.content.decoded.extend(breaks_in(gap)),
            }
            let line = self.at.offset;
            self.skip_to_line_end();
            (end, gap_start) = (self.at.offset, self.at.offset);
            self.content.decoded.push_str(&self.text[line..end]);
            (has_text, previous_folds) = (true, folds);
            if !self.eat_break() {
                break;
            }
            self.skip_empty_lines(margin, start)?;
        }

        if has_text || header.final_breaks > 1 {
            let breaks = breaks_in(&self.text[gap_start..self.at.offset]);
            self.content.decoded.extend(breaks.take(header.final_breaks));
        }
        self.push_decoded(style, start..end, from);
        Ok(())
    }

    fn block_header(&mut self, start: usize) -> Result<Header> {
        let (mut final_breaks, mut margin) = (None, None);
        loop {
            match self.peek() {
                b'-' if final_breaks.is_none() => final_breaks = Some(0),
                b'+' if final_breaks.is_none() => final_breaks = Some(usize::MAX),
                b'0' if margin.is_none() => {
                    return Err(self.fault(&faults::ZERO_INDENT, Some(start)));
                }
                digit @ b'1'..=b'9' if margin.is_none() => {
                    margin = Some(self.indent.max(0) as usize + usize::from(digit - b'0'));
                }
                _ => {
                    return Ok(Header { final_breaks: final_breaks.unwrap_or(1), margin });
                }
            }
            self.at.offset += 1;
        }
    }

    /// Moves to the next line with text, at most `margin` spaces in, and returns the widest
    /// indentation on the way.
    #[inline]
    fn skip_empty_lines(&mut self, margin: usize, start: usize) -> Result<usize> {
        let mut widest = 0;
        loop {
            let line = self.at.offset;
            self.skip_spaces();
            let spaces = (self.at.offset - line).min(margin);
            self.at.offset = line + spaces;
            widest = widest.max(spaces);
            if spaces < margin && self.peek() == b'\t' {
                return Err(self.fault(&faults::TAB_IN_BLOCK_SCALAR, Some(start)));
            }
            if !self.eat_break() {
                return Ok(widest);
            }
        }
    }
}
