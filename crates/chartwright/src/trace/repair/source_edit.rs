//! From a repair of the output to the edits of the sources that make it.

use std::ops::Range;

use bstr::ByteSlice;

use super::{Mistake, Repair};
use crate::trace::layout::{Layout, last_line};
use crate::trace::{HopKind, Site};
use crate::{Origin, Sources};

/// Other text for some bytes of a source. They are on one line, and may be none.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SourceEdit {
    /// The number of the source.
    pub source: u32,
    /// The offset of the first byte that is replaced.
    pub start: usize,
    /// The offset after the last.
    pub end: usize,
    /// What takes their place.
    pub replacement: String,
}

impl SourceEdit {
    /// Replaces some bytes, which are counted from `origin`.
    pub fn new(origin: Origin, bytes: Range<usize>, replacement: impl Into<String>) -> Self {
        let (start, end) =
            (origin.offset as usize + bytes.start, origin.offset as usize + bytes.end);
        Self { source: origin.source, start, end, replacement: replacement.into() }
    }

    /// Adds a function to the end of the pipeline that an action prints.
    pub fn pipe(sources: &Sources, action: Site, function: &str) -> Option<Self> {
        let text = text_at(sources, action)?;
        let pipeline =
            pipeline_of(text).filter(|it| !text[it.clone()].starts_with(b"template "))?;
        Some(Self::new(action.origin(), pipeline.end..pipeline.end, format!(" | {function}")))
    }

    /// Makes an action that prints a map or a list print it as YAML, or as JSON within a line.
    pub fn serialize(sources: &Sources, action: Site) -> Option<Vec<Self>> {
        let (origin, text) = (action.origin(), text_at(sources, action)?);
        let (before, after) = line_around(sources, action)?;
        let pipeline = pipeline_of(text)?;
        let value = &text[pipeline.clone()];
        let value = &value[..last_indent_call(value).unwrap_or(value.len())];
        let (start, end) = (pipeline.start, pipeline.start + value.len());
        let to_yaml = match value.find_byteset(b" |") {
            None => Self::new(origin, start..start, "toYaml "),
            Some(_) => Self::new(origin, end..end, " | toYaml"),
        };
        let column = match before.trim_ascii_end() {
            _ if end < pipeline.end => return Some(vec![to_yaml]),
            [] => Some(before.len()),
            [.., b':'] => before.find_not_byteset(b" -").map(|key| key + 2),
            _ => None,
        };
        let is_last = after.trim_ascii().is_empty() && !text.ends_with(b"-}}");
        let Some(column) = column.filter(|_| is_last && !before.contains_str("{{")) else {
            return Some(vec![Self::pipe(sources, action, "toJson")?]);
        };
        let trim = (&text[..start] != b"{{- ").then(|| Self::new(origin, 0..start, "{{- "));
        let indent = Self::new(origin, end..end, format!(" | nindent {column}"));
        Some(trim.into_iter().chain([to_yaml, indent]).collect())
    }

    /// Makes a string of the value that an action prints all or part of, on a line of its own.
    pub fn quote(sources: &Sources, action: Site) -> Option<Vec<Self>> {
        let (before, after) = line_around(sources, action)?;
        let after = after[..after.find(" #").unwrap_or(after.len())].trim_ascii_end();
        let key = before.find_not_byteset(b" -").unwrap_or(before.len());
        let value = match before.find(": ") {
            Some(colon) => before.len() - before[colon + 1..].trim_ascii_start().len(),
            None if before[..key].contains(&b'-') => key,
            None => return None,
        };
        let line = Origin::new(action.source, action.start - before.len() as u32);
        let action_end = before.len() + text_at(sources, action)?.len();
        let end = action_end + after.len();
        let piped = Self::pipe(sources, action, "quote");
        match (&before[value..], after) {
            (b"", b"") => Some(vec![piped?]),
            (b"\"", b"\"") | (b"'", b"'") => Some(vec![
                Self::new(line, value..value + 1, ""),
                piped?,
                Self::new(line, action_end..end, ""),
            ]),
            ([b'"' | b'\'' | b'[', ..], _) => None,
            _ => Some(vec![Self::new(line, value..value, "\""), Self::new(line, end..end, "\"")]),
        }
    }
}

/// There are none if the repair takes a decision, or changes text that no source has as it is.
pub(super) fn of(repair: &Repair, layout: &Layout<'_>) -> Option<Vec<SourceEdit>> {
    let origin = repair.site.origin();
    let text = text_at(layout.trace.sources(), repair.site)?;
    let whole = |replacement: &str| Some(vec![SourceEdit::new(origin, 0..text.len(), replacement)]);
    match repair.mistake {
        Mistake::JoinedLines => {
            // A comment must touch a delimiter that has no trim marker.
            let (before, after) = layout.around(origin);
            let (start, end) = (origin.offset as usize, origin.offset as usize + text.len());
            let (start, end, new) = match text {
                b"{{-" => (start, end + usize::from(after.starts_with(b"{{- /*")), "{{"),
                _ => (start - usize::from(before.ends_with(b"*/ ")), end, "}}"),
            };
            Some(vec![SourceEdit { source: origin.source, start, end, replacement: new.into() }])
        }
        Mistake::StrayLineBreak => match (text, layout.around(origin)) {
            (b"}}", (before, _)) => whole(if before.ends_with(b" ") { "-}}" } else { " -}}" }),
            (b"{{", (_, after)) => whole(if after.starts_with(b"{{ ") { "{{-" } else { "{{- " }),
            _ => None,
        },
        Mistake::IndentCall => {
            let digits = trailing_number(text)?;
            let width = text[digits.clone()].to_str().ok()?.parse::<usize>().ok()?;
            let width = width.checked_add_signed(repair.shift)?;
            Some(vec![SourceEdit::new(origin, digits, width.to_string())])
        }
        Mistake::Punctuation if text == b"{{-" => whole("{{"),
        Mistake::Ragged => indent_block(origin, text, repair.column?),
        Mistake::Unquoted => quote(repair, layout),
        Mistake::Indentation | Mistake::Punctuation | Mistake::Dash => {
            let own = |(range, new): &(Range<usize>, Vec<u8>)| {
                in_source(layout, range.clone(), new).filter(|it| it.source == origin.source)
            };
            let edits = repair.edits.iter().map(own).collect::<Option<Vec<_>>>();
            let mut edits = edits.or_else(|| Some(vec![at_end_of_line(repair, layout)?]))?;
            // A loop or a definition prints one line many times.
            edits.sort();
            edits.dedup();
            Some(edits)
        }
        Mistake::Blank | Mistake::EmptyCollection => None,
    }
}

fn text_at(sources: &Sources, site: Site) -> Option<&[u8]> {
    let rest = sources.get(site.source)?.text().get(site.start as usize..)?;
    rest.get(..rest.len().min(site.end.checked_sub(site.start)? as usize))
}

/// What stands before a site on its line, and after it.
fn line_around(sources: &Sources, site: Site) -> Option<(&[u8], &[u8])> {
    let text = sources.get(site.source)?.text();
    let after = text.get(site.end as usize..)?.lines().next().unwrap_or_default();
    Some((last_line(text.get(..site.start as usize)?), after))
}

/// Where the `| indent N` or `| nindent N` starts that ends a pipeline, with the spaces before it.
fn last_indent_call(pipeline: &[u8]) -> Option<usize> {
    let pipe = pipeline.rfind_byte(b'|')?;
    let call = pipeline[pipe + 1..].trim_ascii();
    (call.starts_with(b"indent ") || call.starts_with(b"nindent "))
        .then(|| pipeline[..pipe].trim_ascii_end().len())
}

/// The bytes of an action between its delimiters, without trim markers and spaces.
fn pipeline_of(action: &[u8]) -> Option<Range<usize>> {
    let opened = action.strip_prefix(b"{{")?;
    let opened = opened.strip_prefix(b"- ").unwrap_or(opened).trim_ascii_start();
    let inner = opened.strip_suffix(b"}}")?;
    let inner = inner.strip_suffix(b" -").unwrap_or(inner).trim_ascii_end();
    let start = action.len() - opened.len();
    Some(start..start + inner.len())
}

/// The digits of a call such as `nindent 4`.
fn trailing_number(call: &[u8]) -> Option<Range<usize>> {
    let mut words = call.fields();
    let (name, number) = (words.next()?, words.next()?);
    let start = call.find(name)? + name.len();
    let start = start + call[start..].find(number)?;
    number.iter().all(u8::is_ascii_digit).then_some(start..start + number.len())
}

/// Makes an action `{{- … | nindent COLUMN }}`.
fn indent_block(origin: Origin, action: &[u8], column: usize) -> Option<Vec<SourceEdit>> {
    let pipeline = pipeline_of(action)?;
    let text = &action[pipeline.clone()];
    let mut edits = Vec::new();
    if &action[..pipeline.start] != b"{{- " {
        edits.push(SourceEdit::new(origin, 0..pipeline.start, "{{- "));
    }
    if text.starts_with(b"template ") {
        edits.push(SourceEdit::new(origin, pipeline.start..pipeline.start + 8, "include"));
    }
    let kept = match last_indent_call(text) {
        Some(start) => start,
        _ if text.contains_str("indent ") => return None,
        _ => text.len(),
    };
    let tail = pipeline.start + kept..pipeline.end;
    edits.push(SourceEdit::new(origin, tail, format!(" | nindent {column}")));
    Some(edits)
}

fn quote(repair: &Repair, layout: &Layout<'_>) -> Option<Vec<SourceEdit>> {
    let (sources, site) = (layout.trace.sources(), repair.site);
    let output = layout.outputs.iter().find(|it| it.hop.site == site)?;
    if output.hop.kind == HopKind::PrintedCollection {
        return SourceEdit::serialize(sources, site);
    }
    // The key may be written elsewhere, and quotes in the middle of a value are text.
    let before = layout.line_before(repair.rendered.start);
    let is_whole = (before.ends_with(b": ") || before.ends_with(b"- "))
        && matches!(layout.text.get(repair.rendered.end), None | Some(b'\n' | b'\r'));
    match is_whole {
        true => Some(vec![SourceEdit::pipe(sources, site, "quote")?]),
        false => SourceEdit::quote(sources, site),
    }
}

/// Punctuation that is missing after what an action printed goes after the action.
fn at_end_of_line(repair: &Repair, layout: &Layout<'_>) -> Option<SourceEdit> {
    let end = repair.rendered.end;
    let (_, new) = repair.edits.iter().find(|(range, _)| *range == (end..end))?;
    let line = layout.around(repair.site.origin()).1.lines().next()?.trim_ascii_end();
    let edit = SourceEdit::new(repair.site.origin(), line.len()..line.len(), new.to_str().ok()?);
    (repair.mistake == Mistake::Punctuation).then_some(edit)
}

/// The same change in the source whose text the output copies.
fn in_source(layout: &Layout<'_>, range: Range<usize>, new: &[u8]) -> Option<SourceEdit> {
    // What stays the same may have been printed by `nindent`.
    let same =
        layout.text[range.clone()].iter().zip(new).take_while(|(old, new)| old == new).count();
    let (range, new) = (range.start + same..range.end, new[same..].to_str().ok()?);
    let copied = |offset: usize| {
        let stretch = layout.stretch_at(offset).filter(|it| it.is_verbatim())?;
        let start = range.start.checked_sub(stretch.range().start)?;
        let edit = SourceEdit::new(stretch.origin(), start..start + range.len(), new);
        (range.end <= stretch.range().end).then_some(edit)
    };
    let before_action = || {
        let line = layout.lines.get(layout.line_number(range.start))?;
        let origin = layout.writer(*line).filter(|_| range == (line.content..line.content))?;
        Some(SourceEdit::new(origin, 0..0, new))
    };
    let at_line_start = layout.line_before(range.start).trim_ascii().is_empty();
    match range.is_empty() {
        true if at_line_start => before_action(),
        true => copied(range.start.checked_sub(1)?).or_else(|| copied(range.start)),
        false => copied(range.start),
    }
}
