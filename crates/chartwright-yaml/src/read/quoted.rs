//! Scalars in single or double quotes.

use super::cursor::{breaks_in, fold};
use super::{Reader, Result, faults};
use crate::{Style, search};

impl Reader<'_> {
    pub(super) fn quoted_scalar(&mut self) -> Result<()> {
        let (start, quote) = (self.at.offset, self.peek());
        let style = if quote == b'"' { Style::DoubleQuoted } else { Style::SingleQuoted };
        self.skip_indicator(false);
        let from = self.content.decoded.len();
        loop {
            let run_start = self.at.offset;
            self.skip_ordinary_text(quote);
            let run = &self.text[run_start..self.at.offset];
            if self.at_closing_quote(quote) {
                self.at.offset += 1;
                let span = start..self.at.offset;
                if run_start == start + 1 {
                    self.push_verbatim(style, span, run_start..run_start + run.len());
                } else {
                    self.content.decoded.push_str(run);
                    self.push_decoded(style, span, from);
                }
                return Ok(());
            }
            self.decode_run(run, start)?;
        }
    }

    /// Moves to the next quote, escape or line end.
    fn skip_ordinary_text(&mut self, quote: u8) {
        let escape = if quote == b'"' { b'\\' } else { quote };
        let mut offset = self.at.offset;
        loop {
            offset = search::next_stop(self.bytes(), offset, [quote, escape]);
            if [quote, escape].contains(&self.byte_at(offset)) || self.ends_line(offset) {
                self.at.offset = offset;
                return;
            }
            offset += 1;
        }
    }

    fn at_closing_quote(&self, quote: u8) -> bool {
        self.peek() == quote && (quote == b'"' || self.byte_at(self.at.offset + 1) != quote)
    }

    /// Decodes `run` and the escape or line break that stopped it.
    fn decode_run(&mut self, run: &str, start: usize) -> Result<()> {
        let stop = self.at.offset;
        match self.peek() {
            0 => return Err(self.fault(&faults::UNCLOSED_QUOTE, Some(start))),
            b'\'' => {
                self.at.offset += 2;
                self.content.decoded.extend([run, "'"]);
            }
            b'\\' if self.break_length(stop + 1) > 0 => {
                self.at.offset += 1;
                let gap = self.quoted_gap(start)?;
                self.content.decoded.push_str(run);
                self.content.decoded.extend(breaks_in(&self.text[stop..gap]).skip(1));
            }
            b'\\' => {
                let character = self.escape(start)?;
                self.content.decoded.push_str(run);
                self.content.decoded.push(character);
            }
            _ => {
                let gap = self.quoted_gap(start)?;
                self.content.decoded.push_str(run.trim_end_matches([' ', '\t']));
                fold(&self.text[stop..gap], &mut self.content.decoded);
            }
        }
        Ok(())
    }

    /// Passes line breaks and indentation, and returns where the last break ends.
    fn quoted_gap(&mut self, start: usize) -> Result<usize> {
        while self.eat_break() {
            self.skip_spaces();
            self.skip_blanks();
        }
        if self.at_marker() {
            return Err(self.fault(&faults::MARKER_IN_QUOTES, Some(start)));
        }
        Ok(self.at.line_start)
    }

    fn escape(&mut self, start: usize) -> Result<char> {
        let character = match self.byte_at(self.at.offset + 1) {
            b'x' => return self.numeric_escape(2, start),
            b'u' => return self.numeric_escape(4, start),
            b'U' => return self.numeric_escape(8, start),
            same @ (b'\t' | b' ' | b'"' | b'\'' | b'\\') => char::from(same),
            letter => match crate::emit::NAMED_ESCAPES.iter().find(|(name, _)| *name == letter) {
                Some(&(_, character)) => character,
                None => {
                    return Err(self
                        .fault(&faults::UNKNOWN_ESCAPE, Some(start))
                        .at_unknown_escape());
                }
            },
        };
        self.at.offset += 2;
        Ok(character)
    }

    fn numeric_escape(&mut self, digits: usize, start: usize) -> Result<char> {
        let first = self.at.offset + 2;
        let code = self.hexadecimal(first, digits);
        let code = code.ok_or_else(|| self.fault(&faults::SHORT_ESCAPE, Some(start)))?;
        let character =
            char::from_u32(code).ok_or_else(|| self.fault(&faults::INVALID_CODE, Some(start)))?;
        self.at.offset = first + digits;
        Ok(character)
    }

    pub(super) fn hexadecimal(&self, first: usize, digits: usize) -> Option<u32> {
        (first..first + digits)
            .try_fold(0, |code, at| Some(code << 4 | char::from(self.byte_at(at)).to_digit(16)?))
    }
}
