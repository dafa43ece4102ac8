//! Finds the slip that spoilt a document, by undoing likely ones until it reads.
//!
//! A parser stops at the first line that cannot follow the others, which is often after the cause.
//! The source map tells which changes one edit of a source could make; trying them tells which.

mod actions;
mod indentation;
mod text;

use std::ops::Range;

use indexmap::IndexSet;

use super::layout::{Layout, Passage, oddities};
use super::{Site, Trace};
use crate::{Origin, RenderedFile};

/// How many lines from the fault its cause is looked for.
const REACH: usize = 60;
/// How much text all attempts together may read.
const BUDGET: usize = 16 << 20;

/// A kind of mistake in a template, the likelier first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Slip {
    /// A `{{-` or `-}}` joins two lines.
    JoinedLines,
    /// A definition brings a line break into a line.
    StrayLineBreak,
    /// An action prints nothing where something is needed.
    Blank,
    /// An action prints `{}`, `[]` or `null` beside other entries.
    EmptyCollection,
    /// An action prints a block and indents only its first line.
    Ragged,
    /// An action prints text that needs quotes.
    Unquoted,
    /// The number given to `indent` or `nindent` is wrong.
    IndentCall,
    /// A quote, a bracket or a colon is missing.
    Punctuation,
    /// A line's own indentation is wrong.
    Indentation,
    /// A line lacks the `-` of a list item, or has one too many.
    Dash,
}

/// One edit of a source that would mend a document.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Repair {
    /// The kind of mistake.
    pub slip: Slip,
    /// What to edit.
    pub site: Site,
    /// What is wrong there.
    pub cause: String,
    /// What to write instead.
    pub advice: String,
    /// The bytes of the rendered file that went wrong, where they are nearest to the fault.
    pub rendered: Range<usize>,
    /// How many columns to the right it moves those bytes, or to the left if negative.
    pub shift: isize,
    /// The value that was printed there, if it comes from outside the templates.
    pub value: Option<Origin>,
    odds: Odds,
    /// How many lines a person would have to edit.
    lines: usize,
    /// In order. A definition or a loop repeats one mistake.
    edits: Vec<Edit>,
}

/// What the look of the source says of a repair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Odds {
    Likely,
    Even,
    /// The source looks as if it was meant as it is.
    Doubtful,
}

type Edit = (Range<usize>, Vec<u8>);

impl Trace {
    /// The edit that best mends a `document` of a rendered file, which is YAML but has the wrong
    /// shape at the offsets of the `suspects`.
    ///
    /// `judge` is given each repair with the text that it would make. It returns what is then left
    /// to mend, the less the better, or `None` if that is no better than before.
    #[doc(hidden)]
    pub fn find_repair<T: Ord>(
        &self,
        file: &RenderedFile,
        document: Range<usize>,
        suspects: &[usize],
        mut judge: impl FnMut(&Repair, &[u8]) -> Option<T>,
    ) -> Option<(Repair, T)> {
        let oddities_before = oddities(file.bytes().get(document.clone())?);
        let layout = Layout::new(self, file, document);
        let repairs = around(&layout, suspects);
        // A placeholder cures any value, and tells nothing.
        let repairs = repairs.filter(|it| !it.has_placeholder());
        best(&layout, repairs, |repair, text, oddities| {
            (oddities <= oddities_before || repair.slip == Slip::JoinedLines)
                .then(|| judge(repair, text))?
        })
    }

    /// The edit that best mends a `document` that is not YAML from the offset `fault` on.
    pub(super) fn find_syntax_repair<T: Ord>(
        &self,
        file: &RenderedFile,
        document: Range<usize>,
        fault: usize,
        mut faults_left: impl FnMut(&Repair, &[u8]) -> Option<T>,
    ) -> Option<Repair> {
        let oddities_before = oddities(file.bytes().get(document.clone())?);
        let layout = Layout::new(self, file, document);
        let found = best(&layout, before(&layout, fault), |repair, text, oddities| {
            // Nearly any block can be moved to where it does no harm, and no good.
            let is_contrived = repair.slip == Slip::IndentCall && oddities > oddities_before;
            (!is_contrived).then(|| faults_left(repair, text))?
        });
        Some(found?.0)
    }
}

/// `judge` is also told how far each text departs from the usual style.
fn best<T: Ord>(
    layout: &Layout<'_>,
    repairs: impl Iterator<Item = Repair>,
    mut judge: impl FnMut(&Repair, &[u8], usize) -> Option<T>,
) -> Option<(Repair, T)> {
    let judged = repairs.take(BUDGET / layout.document.len().max(1)).filter_map(|repair| {
        let text = repair.apply(layout);
        let oddities = oddities(&text);
        let merit =
            (judge(&repair, &text, oddities)?, oddities, repair.odds, repair.slip, repair.lines);
        Some((merit, repair))
    });
    let ((left, ..), repair) = judged.min_by(|(one, _), (other, _)| one.cmp(other))?;
    Some((repair, left))
}

/// The repairs of the lines that lead up to a fault, the nearer first.
fn before<'l>(layout: &'l Layout<'_>, fault: usize) -> impl Iterator<Item = Repair> + 'l {
    let here = layout.line_number(fault);
    let line_start = |number: usize| layout.lines.get(number).map(|line| line.start);
    let first = here.saturating_sub(REACH);
    let near = line_start(first).unwrap_or(0)..line_start(here + REACH).unwrap_or(usize::MAX);
    let mut passages: Vec<_> = layout
        .passages
        .iter()
        .filter(|it| it.range.end >= near.start && it.range.start <= near.end)
        .collect();
    passages.sort_by_key(|it| {
        let distance = it.range.start.saturating_sub(fault) + fault.saturating_sub(it.range.end);
        (distance, it.range.len())
    });
    passages.truncate(2 * REACH);
    candidates(layout, passages, (first..layout.lines.len().min(here + 1)).rev().collect())
}

/// The repairs of the suspects' lines, of their neighbours and of the keys above them.
fn around<'l>(layout: &'l Layout<'_>, suspects: &[usize]) -> impl Iterator<Item = Repair> + 'l {
    let mut lines = IndexSet::new();
    for here in suspects.iter().map(|&offset| layout.line_number(offset)) {
        let near = [here, here.saturating_sub(1), here + 1].into_iter();
        lines.extend(near.chain(layout.parents(here)).filter(|&it| it < layout.lines.len()));
    }
    let touches = |passage: &&Passage| {
        let mut lines = lines.iter().map(|&number| layout.lines[number]);
        lines.any(|line| passage.range.start <= line.end && line.start <= passage.range.end)
    };
    let mut passages: Vec<_> = layout.passages.iter().filter(touches).collect();
    passages.sort_by_key(|it| (!suspects.iter().any(|at| it.range.contains(at)), it.range.len()));
    passages.truncate(2 * REACH);
    candidates(layout, passages, lines.into_iter().collect())
}

fn candidates<'l>(
    layout: &'l Layout<'_>,
    passages: Vec<&'l Passage>,
    lines: Vec<usize>,
) -> impl Iterator<Item = Repair> + 'l {
    let of_passages = passages.into_iter().flat_map(|passage| {
        actions::repairs(layout, passage).chain(indentation::of_call(layout, passage))
    });
    let lines = lines.into_iter();
    let of_text = lines.clone().flat_map(|number| text::repairs(layout, layout.lines[number]));
    of_passages.chain(of_text).chain(lines.flat_map(|number| indentation::of_line(layout, number)))
}

impl Repair {
    fn new(slip: Slip, site: Site, rendered: Range<usize>, edits: Vec<Edit>) -> Self {
        Self {
            slip,
            site,
            cause: String::new(),
            advice: String::new(),
            rendered,
            shift: 0,
            value: None,
            odds: Odds::Even,
            lines: 1,
            edits,
        }
    }

    /// Whether it is tried with a stand-in for the value, which no schema can judge.
    pub(super) fn has_placeholder(&self) -> bool {
        matches!(self.slip, Slip::Blank | Slip::Unquoted)
    }

    fn saying(self, cause: impl Into<String>, advice: impl Into<String>) -> Self {
        Self { cause: cause.into(), advice: advice.into(), ..self }
    }

    fn apply(&self, layout: &Layout<'_>) -> Vec<u8> {
        let mut text = Vec::with_capacity(layout.document.len());
        let mut copied = layout.document.start;
        for (range, replacement) in &self.edits {
            if range.start >= copied {
                text.extend_from_slice(&layout.text[copied..range.start]);
                text.extend_from_slice(replacement);
                copied = range.end;
            }
        }
        text.extend_from_slice(&layout.text[copied..layout.document.end]);
        text
    }
}
