//! A rendered document as lines, and as the ranges that single actions and calls printed.

use std::ops::Range;

use bstr::ByteSlice;
use foldhash::HashMap;

use super::{Hop, Site, Stretch, Trace};
use crate::{Origin, RenderedFile};

/// Of a deep recursion only the outermost calls matter.
const MOST_HOPS: usize = 64;

/// All offsets count from the start of the rendered file.
pub(super) struct Layout<'t> {
    pub trace: &'t Trace,
    pub text: &'t [u8],
    pub document: Range<usize>,
    pub stretches: Vec<Stretch<'t>>,
    /// In the order of their starts, and the outer before the inner.
    pub outputs: Vec<ActionOutput>,
    /// Without blank lines and comments.
    pub lines: Vec<Line>,
}

/// What one run of an action printed, or one call of `indent` or `nindent` returned.
pub(super) struct ActionOutput {
    pub hop: Hop,
    pub range: Range<usize>,
}

#[derive(Clone, Copy)]
pub(super) struct Line {
    pub start: usize,
    /// The offset after the indentation.
    pub content: usize,
    /// The offset before the trailing white space.
    pub end: usize,
}

impl Line {
    pub fn indent(self) -> usize {
        self.content - self.start
    }

    /// The column after the indentation and the dashes of list items.
    pub fn key_column(self, text: &[u8]) -> usize {
        let mut rest = &text[self.content..self.end];
        while let Some(item) = rest.strip_prefix(b"- ") {
            rest = item.trim_ascii_start();
        }
        self.end - self.start - rest.len()
    }
}

impl<'t> Layout<'t> {
    pub fn new(trace: &'t Trace, file: &'t RenderedFile, document: Range<usize>) -> Self {
        let stretches: Vec<_> = trace.stretches(file, document.clone()).collect();
        Self {
            trace,
            text: file.bytes(),
            outputs: outputs(&stretches, file.bytes()),
            lines: lines(file.bytes(), document.clone()).collect(),
            stretches,
            document,
        }
    }

    /// The stretches that hold a byte of `part`, or lie empty within it.
    pub fn stretches_in(&self, part: &Range<usize>) -> &[Stretch<'t>] {
        let is_before =
            |it: &Stretch<'_>| it.range().end <= part.start && it.range().start < part.start;
        let first = self.stretches.partition_point(is_before);
        let count = self.stretches[first..]
            .partition_point(|it| it.range().start < part.end || it.range().end == part.end);
        &self.stretches[first..first + count]
    }

    pub fn stretch_at(&self, offset: usize) -> Option<&Stretch<'t>> {
        let index = self.stretches.partition_point(|it| it.range().end <= offset);
        self.stretches.get(index)
    }

    /// The position among the lines of the last one that starts at or before `offset`.
    pub fn line_number(&self, offset: usize) -> usize {
        let after = self.lines.partition_point(|line| line.start <= offset);
        after.saturating_sub(1)
    }

    /// The lines whose content starts in `part`, comments too: in a block of text they count.
    pub fn lines_starting_in(&self, part: Range<usize>) -> impl Iterator<Item = Line> {
        let start = part.start - self.line_before(part.start).len();
        let lines =
            lines_with_comments(self.text, start..part.end.min(self.document.end).max(start));
        lines.filter(move |line| line.content >= part.start)
    }

    /// The lines with the keys and the list items that a line is under, the nearest first.
    pub fn parents(&self, number: usize) -> impl Iterator<Item = usize> {
        let depth = |line: &Line| (line.indent(), self.text[line.content] == b'-');
        let mut limit = self.lines.get(number).map(depth).unwrap_or_default();
        (0..number).rev().filter(move |&above| {
            let depth = depth(&self.lines[above]);
            let is_parent = depth < limit;
            limit = limit.min(depth);
            is_parent
        })
    }

    /// What stands before `offset` on its line.
    pub fn line_before(&self, offset: usize) -> &'t [u8] {
        last_line(&self.text[self.document.start..offset])
    }

    /// The place whose own indentation is that of a line. A serialiser's lines have none.
    pub fn writer(&self, line: Line) -> Option<Origin> {
        let first = self.outputs.partition_point(|it| it.range.start < line.content);
        let mut starting =
            self.outputs[first..].iter().take_while(|it| it.range.start == line.content);
        if let Some(output) = starting.find(|it| it.hop.kind.is_action()) {
            return Some(output.hop.site.origin());
        }
        let stretch = self.stretch_at(line.content)?;
        let skipped = line.content - stretch.range().start;
        let Origin { source, offset } = stretch.origin();
        let offset = offset + if stretch.is_verbatim() { skipped as u32 } else { 0 };
        (!stretch.is_serialized()).then_some(Origin::new(source, offset))
    }

    /// Whether what is written at `origin` is the first thing that an action further out prints on
    /// the line of `offset`. That action then sets the line's indentation.
    pub fn is_placed_by_outer_action(&self, offset: usize, origin: Origin) -> bool {
        let line_start = offset - self.line_before(offset).len();
        let first = self.outputs.partition_point(|it| it.range.start < line_start);
        let mut outer = self.outputs[first..]
            .iter()
            .take_while(|it| it.range.start <= offset && it.hop.site.origin() != origin);
        outer.any(|it| {
            it.hop.kind.is_action()
                && it.range.contains(&offset)
                && self.text[it.range.start..offset].trim_ascii().is_empty()
        })
    }

    /// How many spaces the calls around an output put before each of its lines.
    pub fn outer_indent(&self, output: &ActionOutput) -> usize {
        let start = output.range.start;
        let line_before = start - self.line_before(start).len()..start;
        let added = self.stretches_in(&line_before).iter().filter(|it| {
            it.hops().last().is_some_and(|hop| hop.kind.indents() && hop.site.holds(it.origin()))
        });
        added
            .map(|it| {
                it.range()
                    .end
                    .min(line_before.end)
                    .saturating_sub(it.range().start.max(line_before.start))
            })
            .sum()
    }

    /// The source's text before a place, and from it on.
    pub fn around(&self, origin: Origin) -> (&'t [u8], &'t [u8]) {
        let source = self.trace.sources().get(origin.source);
        let text = source.map_or(&[][..], |source| source.text());
        text.split_at(text.len().min(origin.offset as usize))
    }
}

fn outputs(stretches: &[Stretch<'_>], text: &[u8]) -> Vec<ActionOutput> {
    // An `indent` further out puts its own spaces between the lines of an output.
    let goes_on = |end: usize, start: usize| {
        end >= start || (text[..end].ends_with(b"\n") && spaces(&text[end..]) >= start - end)
    };
    let mut outputs: Vec<ActionOutput> = Vec::new();
    let mut latest: HashMap<Site, usize> = HashMap::default();
    for stretch in stretches {
        let range = stretch.range();
        let hops = stretch.hops().take(MOST_HOPS);
        for hop in hops.filter(|hop| hop.kind.is_action() || hop.kind.indents()) {
            match latest.get(&hop.site).map(|&index| &mut outputs[index]) {
                Some(output) if goes_on(output.range.end, range.start) => {
                    output.range.end = range.end
                }
                _ => {
                    latest.insert(hop.site, outputs.len());
                    let range = range.clone();
                    outputs.push(ActionOutput { hop, range });
                }
            }
        }
    }
    outputs
}

pub(super) fn lines(text: &[u8], part: Range<usize>) -> impl Iterator<Item = Line> {
    let is_comment =
        |line: &Line| text[line.content..line.end].trim_ascii_start().starts_with(b"#");
    lines_with_comments(text, part).filter(move |line| !is_comment(line))
}

fn lines_with_comments(text: &[u8], part: Range<usize>) -> impl Iterator<Item = Line> {
    let mut next = part.start;
    text[part].split_inclusive(|&byte| byte == b'\n').filter_map(move |bytes| {
        let start = next;
        next += bytes.len();
        (!bytes.trim_ascii().is_empty()).then(|| Line {
            start,
            content: start + spaces(bytes),
            end: start + bytes.trim_ascii_end().len(),
        })
    })
}

/// The number of spaces at the start of `text`.
pub(super) fn spaces(text: &[u8]) -> usize {
    text.iter().take_while(|&&byte| byte == b' ').count()
}

/// What follows the last line break.
pub(super) fn last_line(text: &[u8]) -> &[u8] {
    &text[memchr::memrchr(b'\n', text).map_or(0, |newline| newline + 1)..]
}

/// How often a text departs from the usual style: a key with nothing under it, a step of other
/// than two spaces, or a step in under a line that has its value already.
pub fn style_faults(text: &[u8]) -> usize {
    let mut count = 0;
    let mut lines = lines(text, 0..text.len()).peekable();
    while let Some(line) = lines.next() {
        let column = line.key_column(text);
        let content = &text[line.content..line.end];
        if let [.., b'|' | b'>'] | [.., b'|' | b'>', b'-' | b'+'] = content {
            count += usize::from(lines.peek().is_none_or(|next| next.indent() != column + 2));
            while lines.next_if(|next| next.indent() > column).is_some() {}
            continue;
        }
        let is_usual = match (content, lines.peek()) {
            ([.., b':'] | b"-", Some(next)) => {
                next.indent() == column + 2
                    || (next.indent() == column && text[next.content] == b'-')
            }
            ([.., b':'], None) => false,
            // A line that is level with the text of an item continues that text.
            ([b'-', b' ', item @ ..], Some(next)) if !item.contains_str(": ") => {
                next.indent() <= line.indent()
            }
            (_, next) => next.is_none_or(|next| next.indent() <= column),
        };
        count += usize::from(!is_usual);
    }
    count
}
