//! The successive matches of a pattern in a text.

use std::borrow::Cow;
use std::ops::Range;

use regex_automata::Input;
use regex_automata::nfa::thompson::backtrack;
use regex_automata::util::primitives::NonMaxUsize;

use super::Regex;

const REPLACEMENT: &[u8] = "\u{fffd}".as_bytes();

/// Yields byte ranges. As in Go, an empty match that touches the previous match is left out.
pub(super) struct Matches<'r, 't> {
    regex: &'r Regex,
    /// The text, with U+FFFD for each byte that is not UTF-8.
    text: Cow<'t, [u8]>,
    /// Where in `text` such a replacement was made.
    repairs: Vec<usize>,
    /// Present when the quick engine suits the text.
    quick: Option<backtrack::Cache>,
    /// The start and end of each group that is tracked, for the latest match.
    slots: Vec<Option<NonMaxUsize>>,
    position: usize,
    previous_end: Option<usize>,
}

impl<'r, 't> Matches<'r, 't> {
    pub fn new(regex: &'r Regex, text: &'t [u8]) -> Self {
        let quick = regex.is_quick_for(text).then(|| regex.quick.create_cache());
        let (text, repairs) = repair(text);
        Self { regex, text, repairs, quick, slots: vec![None; 2], position: 0, previous_end: None }
    }

    /// Makes [`Self::group`] answer for all groups, which slows the search.
    pub fn tracking_groups(mut self) -> Self {
        self.slots = vec![None; 2 * (self.regex.group_names.len() + 1)];
        self
    }

    /// What a group matched in the latest match.
    pub fn group(&self, index: usize) -> Option<Range<usize>> {
        let span = self.span(index)?;
        Some(self.original_offset(span.start)..self.original_offset(span.end))
    }

    fn span(&self, group: usize) -> Option<Range<usize>> {
        let ends = self.slots.chunks_exact(2).nth(group)?;
        Some(ends[0]?.get()..ends[1]?.get())
    }

    fn original_offset(&self, offset: usize) -> usize {
        let repairs_before = self.repairs.partition_point(|&repair| repair < offset);
        offset - repairs_before * (REPLACEMENT.len() - 1)
    }

    fn search(&mut self) -> Option<Range<usize>> {
        let input = Input::new(&self.text).range(self.position..);
        self.slots.fill(None);
        match &mut self.quick {
            Some(cache) => {
                (self.regex.quick).try_search_slots(cache, &input, &mut self.slots).ok()??
            }
            None => self.regex.general().search_slots(&input, &mut self.slots)?,
        };
        self.span(0)
    }
}

impl Iterator for Matches<'_, '_> {
    type Item = Range<usize>;

    fn next(&mut self) -> Option<Range<usize>> {
        while self.position <= self.text.len() {
            let found = self.search()?;
            let touches_previous = self.previous_end == Some(found.end);
            self.previous_end = Some(found.end);
            self.position = found.end;
            if found.is_empty() {
                self.position += bstr::decode_utf8(&self.text[found.end..]).1.max(1);
            }
            if !touches_previous {
                return self.group(0);
            }
        }
        None
    }
}

fn repair(text: &[u8]) -> (Cow<'_, [u8]>, Vec<usize>) {
    let mut repairs = Vec::new();
    if str::from_utf8(text).is_ok() {
        return (Cow::Borrowed(text), repairs);
    }
    let mut repaired = Vec::with_capacity(text.len());
    for chunk in text.utf8_chunks() {
        repaired.extend_from_slice(chunk.valid().as_bytes());
        for _ in chunk.invalid() {
            repairs.push(repaired.len());
            repaired.extend_from_slice(REPLACEMENT);
        }
    }
    (Cow::Owned(repaired), repairs)
}
