//! Finds the mistake that broke a document, by trying likely repairs until it parses.
//!
//! A parser stops at the first line that cannot follow the others, which is often after the cause.
//! The source map gives the changes that one edit of a source could make, and each is tried.

mod actions;
mod indentation;
mod source_edit;
mod text;

use std::ops::Range;

use indexmap::IndexSet;

pub use self::source_edit::SourceEdit;
use super::layout::{ActionOutput, Layout, style_faults};
use super::{Site, Trace};
use crate::{Origin, RenderedFile};

/// How many lines from the fault its cause is looked for.
const SEARCHED_LINES: usize = 60;
/// How much text all attempts together may read.
const MOST_BYTES_READ: usize = 16 << 20;

/// A kind of mistake in a template, the likelier first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Mistake {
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

/// One edit of a source that would repair a document.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Repair {
    /// The kind of mistake.
    pub mistake: Mistake,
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
    /// The edits of the sources that make it. There are none if it takes a decision.
    pub source_edits: Vec<SourceEdit>,
    /// The width to give to `nindent`, for a block that has none.
    column: Option<usize>,
    likelihood: Likelihood,
    /// How many lines a person would have to edit.
    lines: usize,
    /// In order. A definition or a loop repeats one mistake.
    edits: Vec<Edit>,
}

/// How likely a repair is, judged by how the source is laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Likelihood {
    Likely,
    Neutral,
    /// The source looks as if it was meant as it is.
    Unlikely,
}

type Edit = (Range<usize>, Vec<u8>);

impl Trace {
    /// The best repairs of a `document` of a rendered file, which is YAML but has the wrong shape
    /// at `fault_offsets`: at most `most`, the likeliest first. See [`crate::internal::find_repairs`].
    pub(crate) fn find_shape_repairs<T: Ord>(
        &self,
        file: &RenderedFile,
        document: Range<usize>,
        fault_offsets: &[usize],
        most: usize,
        mut judge: impl FnMut(&Repair, &[u8]) -> Option<T>,
    ) -> Vec<(Repair, T)> {
        let Some(style_faults_before) = file.bytes().get(document.clone()).map(style_faults) else {
            return Vec::new();
        };
        let layout = Layout::new(self, file, document);
        let repairs = around(&layout, fault_offsets);
        // Replacing a value with a placeholder would remove any fault in it, whatever the cause.
        let repairs = repairs.filter(|it| !it.has_placeholder());
        best(&layout, repairs, most, |repair, text, style_faults| {
            (style_faults <= style_faults_before || repair.mistake == Mistake::JoinedLines)
                .then(|| judge(repair, text))?
        })
    }

    /// The same for a `document` that is not YAML from the offset `fault` on.
    pub(super) fn find_syntax_repairs<T: Ord>(
        &self,
        file: &RenderedFile,
        document: Range<usize>,
        fault: usize,
        most: usize,
        mut faults_left: impl FnMut(&Repair, &[u8]) -> Option<T>,
    ) -> Vec<Repair> {
        let Some(style_faults_before) = file.bytes().get(document.clone()).map(style_faults) else {
            return Vec::new();
        };
        let layout = Layout::new(self, file, document);
        let found = best(&layout, before(&layout, fault), most, |repair, text, style_faults| {
            // Nearly any block parses at some indentation, so the result must also look usual.
            let is_coincidence =
                repair.mistake == Mistake::IndentCall && style_faults > style_faults_before;
            (!is_coincidence).then(|| faults_left(repair, text))?
        });
        found.into_iter().map(|(repair, _)| repair).collect()
    }
}

/// The repairs that leave the fewest faults. `judge` is also told how far each text departs from
/// the usual style.
fn best<T: Ord>(
    layout: &Layout<'_>,
    repairs: impl Iterator<Item = Repair>,
    most: usize,
    mut judge: impl FnMut(&Repair, &[u8], usize) -> Option<T>,
) -> Vec<(Repair, T)> {
    let judged =
        repairs.take(MOST_BYTES_READ / layout.document.len().max(1)).filter_map(|repair| {
            let text = repair.apply(layout.text, &layout.document);
            let style_faults = style_faults(&text);
            let rank = (
                judge(&repair, &text, style_faults)?,
                style_faults,
                repair.likelihood,
                repair.mistake,
                repair.lines,
            );
            Some((rank, repair))
        });
    let mut judged = Vec::from_iter(judged);
    judged.sort_by(|(one, _), (other, _)| one.cmp(other));
    let equals = judged.partition_point(|((left, ..), _)| *left == judged[0].0.0);
    let with_edits = |((left, ..), repair): ((T, _, _, _, _), Repair)| {
        let source_edits = source_edit::of(&repair, layout).unwrap_or_default();
        (Repair { source_edits, ..repair }, left)
    };
    judged.into_iter().take(equals.min(most)).map(with_edits).collect()
}

/// The repairs of the lines that lead up to a fault, the nearer first.
fn before<'l>(layout: &'l Layout<'_>, fault: usize) -> impl Iterator<Item = Repair> + 'l {
    let here = layout.line_number(fault);
    let line_start = |number: usize| layout.lines.get(number).map(|line| line.start);
    let first = here.saturating_sub(SEARCHED_LINES);
    let near =
        line_start(first).unwrap_or(0)..line_start(here + SEARCHED_LINES).unwrap_or(usize::MAX);
    let mut outputs: Vec<_> = layout
        .outputs
        .iter()
        .filter(|it| it.range.end >= near.start && it.range.start <= near.end)
        .collect();
    outputs.sort_by_key(|it| {
        let distance = it.range.start.saturating_sub(fault) + fault.saturating_sub(it.range.end);
        (distance, it.range.len())
    });
    outputs.truncate(2 * SEARCHED_LINES);
    candidates(layout, outputs, (first..layout.lines.len().min(here + 1)).rev().collect())
}

/// The repairs of the faulty lines, of their neighbours and of the keys above them.
fn around<'l>(
    layout: &'l Layout<'_>,
    fault_offsets: &[usize],
) -> impl Iterator<Item = Repair> + 'l {
    let mut lines = IndexSet::new();
    for here in fault_offsets.iter().map(|&offset| layout.line_number(offset)) {
        let near = [here, here.saturating_sub(1), here + 1].into_iter();
        lines.extend(near.chain(layout.parents(here)).filter(|&it| it < layout.lines.len()));
    }
    let touches = |output: &&ActionOutput| {
        let mut lines = lines.iter().map(|&number| layout.lines[number]);
        lines.any(|line| output.range.start <= line.end && line.start <= output.range.end)
    };
    let mut outputs: Vec<_> = layout.outputs.iter().filter(touches).collect();
    outputs
        .sort_by_key(|it| (!fault_offsets.iter().any(|at| it.range.contains(at)), it.range.len()));
    outputs.truncate(2 * SEARCHED_LINES);
    candidates(layout, outputs, lines.into_iter().collect())
}

fn candidates<'l>(
    layout: &'l Layout<'_>,
    outputs: Vec<&'l ActionOutput>,
    lines: Vec<usize>,
) -> impl Iterator<Item = Repair> + 'l {
    let of_outputs = outputs.into_iter().flat_map(|output| {
        actions::repairs(layout, output).chain(indentation::of_call(layout, output))
    });
    let lines = lines.into_iter();
    let of_text = lines.clone().flat_map(|number| text::repairs(layout, layout.lines[number]));
    of_outputs.chain(of_text).chain(lines.flat_map(|number| indentation::of_line(layout, number)))
}

impl Repair {
    fn new(mistake: Mistake, site: Site, rendered: Range<usize>, edits: Vec<Edit>) -> Self {
        Self {
            mistake,
            site,
            cause: String::new(),
            advice: String::new(),
            rendered,
            shift: 0,
            value: None,
            source_edits: Vec::new(),
            column: None,
            likelihood: Likelihood::Neutral,
            lines: 1,
            edits,
        }
    }

    /// Whether it is tried with a placeholder for the value, so that a schema says nothing about it.
    pub(super) fn has_placeholder(&self) -> bool {
        matches!(self.mistake, Mistake::Blank | Mistake::Unquoted)
    }

    fn with_explanation(self, cause: impl Into<String>, advice: impl Into<String>) -> Self {
        Self { cause: cause.into(), advice: advice.into(), ..self }
    }

    /// The `document` of a file's `output` after the repair.
    pub(super) fn apply(&self, output: &[u8], document: &Range<usize>) -> Vec<u8> {
        let mut text = Vec::with_capacity(document.len());
        let mut copied = document.start;
        for (range, replacement) in &self.edits {
            if range.start >= copied {
                text.extend_from_slice(&output[copied..range.start]);
                text.extend_from_slice(replacement);
                copied = range.end;
            }
        }
        text.extend_from_slice(&output[copied..document.end]);
        text
    }
}
