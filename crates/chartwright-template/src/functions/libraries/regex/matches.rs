//! The successive matches of a pattern in a text.

use std::borrow::Cow;
use std::ops::Range;

use super::Regex;
use super::cost::Meter;
use super::search::Searcher;
use crate::Result;

const REPLACEMENT: &[u8] = "\u{fffd}".as_bytes();
/// For telling whether a text is ASCII or UTF-8.
const BYTES_CHECKED_PER_STEP: usize = 64;

/// Gives byte ranges. As in Go, an empty match that touches the previous match is left out.
pub(super) struct Matches<'r, 't> {
    searcher: Searcher<'r>,
    /// The text, with U+FFFD for each byte that is not UTF-8.
    text: Cow<'t, [u8]>,
    /// Where in `text` such a replacement was made.
    repairs: Vec<usize>,
    /// The start and end of each group that is tracked, for the latest match.
    slots: Vec<Option<usize>>,
    position: usize,
    previous_end: Option<usize>,
}

impl<'r, 't> Matches<'r, 't> {
    pub fn new(meter: Meter<'r>, regex: &'r Regex, text: &'t [u8]) -> Result<Self> {
        meter.spend(text.len() / BYTES_CHECKED_PER_STEP)?;
        let searcher = Searcher::new(meter, regex.automaton_for(meter, text)?)?;
        let (text, repairs) = repair(meter, text)?;
        Ok(Self { searcher, text, repairs, slots: vec![None; 2], position: 0, previous_end: None })
    }

    /// Makes [`Self::group`] answer for the first `count` groups, which slows the search.
    pub fn track_groups(&mut self, count: usize) {
        self.slots = vec![None; 2 * (count + 1)];
    }

    pub fn next(&mut self) -> Result<Option<Range<usize>>> {
        while self.position <= self.text.len() {
            self.searcher.search(&self.text, self.position, &mut self.slots)?;
            let Some(found) = self.span(0) else { break };
            let touches_previous = self.previous_end == Some(found.end);
            self.previous_end = Some(found.end);
            self.position = found.end;
            if found.is_empty() {
                self.position += bstr::decode_utf8(&self.text[found.end..]).1.max(1);
            }
            if !touches_previous {
                return Ok(self.group(0));
            }
        }
        Ok(None)
    }

    /// What a group matched in the latest match.
    pub fn group(&self, index: usize) -> Option<Range<usize>> {
        let span = self.span(index)?;
        Some(self.original_offset(span.start)..self.original_offset(span.end))
    }

    fn span(&self, group: usize) -> Option<Range<usize>> {
        let ends = self.slots.chunks_exact(2).nth(group)?;
        Some(ends[0]?..ends[1]?)
    }

    fn original_offset(&self, offset: usize) -> usize {
        let repairs_before = self.repairs.partition_point(|&repair| repair < offset);
        offset - repairs_before * (REPLACEMENT.len() - 1)
    }
}

fn repair<'t>(meter: Meter<'_>, text: &'t [u8]) -> Result<(Cow<'t, [u8]>, Vec<usize>)> {
    let mut repairs = Vec::new();
    if text.is_ascii() || str::from_utf8(text).is_ok() {
        return Ok((Cow::Borrowed(text), repairs));
    }
    meter.spend(text.len())?;
    meter.check_room(text.len() * (REPLACEMENT.len() + size_of::<usize>()))?;
    let mut repaired = Vec::with_capacity(text.len());
    for chunk in text.utf8_chunks() {
        repaired.extend_from_slice(chunk.valid().as_bytes());
        for _ in chunk.invalid() {
            repairs.push(repaired.len());
            repaired.extend_from_slice(REPLACEMENT);
        }
    }
    Ok((Cow::Owned(repaired), repairs))
}
