//! Edits to the indentation of a file that is not YAML, found by trying them.

use std::path::Path;

use chartwright::internal::{Overlay, style_faults};
use chartwright_yaml::Document;

use super::yaml::{Line, document_at, lines_from, scalar_at};
use super::{Change, applied, decode};
use crate::code::Code;
use crate::diagnostic::{Diagnostic, Edit, Fix, Location};

/// By how many columns lines are moved, the likelier first.
const STEPS: [isize; 8] = [-2, 2, -1, 1, -4, 4, -3, 3];
const TAB_WIDTHS: [usize; 2] = [2, 4];
/// How much text all trials together may read.
const MOST_BYTES_READ: usize = 8 << 20;
/// How many lines one repair may move.
const MOST_LINES: usize = 2000;
/// How many repairs are kept to fall back on.
const MOST_REPAIRS: usize = 4;

/// Gives its edits to the finding that a file of values cannot be read.
pub(crate) fn with_fix(failure: Diagnostic, overlay: &Overlay) -> Diagnostic {
    // No trial can start from a chart that does not load.
    let is_values =
        |it: &&Location| failure.code == Code::BadInput && !it.file.ends_with("Chart.yaml");
    let place = failure.location.as_ref().filter(is_values);
    Diagnostic { fix: place.and_then(|it| in_file(it, overlay)), ..failure }
}

fn in_file(place: &Location, overlay: &Overlay) -> Option<Fix> {
    // A pipe cannot be read again.
    let path = Some(Path::new(&place.file)).filter(|it| it.is_file())?;
    let file = overlay.read(path).ok()?;
    let text = decode(&file);
    let fault = Document::parse(&text).err()?.offset();
    let locate = |bytes| Location::of_bytes(&place.file, &text, bytes);
    let edit = |(bytes, new): Change| Some(Edit::new(locate(bytes.clone())?, bytes, &new, &text));
    locate(fault..fault).filter(|it| it.line == place.line)?;
    fix(&text, fault, |changes| {
        Fix::new(changes.into_iter().map(edit).collect::<Option<_>>()?, true)
    })
}

/// The repairs of a `text` that is not YAML at the offset `fault`. The likeliest is a guess if
/// another is as likely.
pub(crate) fn fix(
    text: &[u8],
    fault: usize,
    located: impl Fn(Vec<Change>) -> Option<Fix>,
) -> Option<Fix> {
    let range = document_at(text, fault.min(text.len()));
    let (document, start) = (&text[range.clone()], range.start);
    let lines = Vec::from_iter(content_lines(document));
    let here = lines.partition_point(|it| start + it.start <= fault).checked_sub(1)?;

    let faults_before = style_faults(document);
    let candidates = TAB_WIDTHS.into_iter().map(|width| (width, without_tabs(document, width)));
    let candidates = candidates
        .chain(moves(&lines, here))
        .filter(|(_, it)| (1..=MOST_LINES).contains(&it.len()));
    let candidates = candidates.take(MOST_BYTES_READ / document.len().max(1));
    let mut repairs = Vec::from_iter(candidates.filter_map(|(distance, changes)| {
        let new = applied(document, &changes).filter(|new| reads_as_entry(new, here))?;
        let faults = style_faults(&new);
        let had_tabs = changes.iter().any(|(bytes, _)| document[bytes.clone()].contains(&b'\t'));
        (had_tabs || faults <= faults_before)
            .then_some(((faults, changes.len(), distance), changes))
    }));
    repairs.sort_by_key(|(rank, _)| *rank);

    let is_clear = repairs.get(1).is_none_or(|(second, _)| *second != repairs[0].0);
    Fix::first_of(repairs.into_iter().take(MOST_REPAIRS).enumerate().map(|(at, (_, changes))| {
        let in_text = changes.into_iter().map(|(it, new)| (start + it.start..start + it.end, new));
        Some(located(in_text.collect())?.safe(at == 0 && is_clear))
    }))
}

fn content_lines(document: &[u8]) -> impl Iterator<Item = Line<'_>> {
    lines_from(document, 0).filter(|it| !it.is_comment() && it.content != b"---")
}

/// Whether a document parses, and not because the line of this number has become part of a text.
fn reads_as_entry(document: &[u8], number: usize) -> bool {
    // The parser would stop at a line that is left of the first.
    let starts_at_margin = content_lines(document).next().is_some_and(|it| it.indent == 0);
    let line = content_lines(document).nth(number).filter(|_| starts_at_margin);
    line.zip(Document::parse(document).ok()).is_some_and(|(line, parsed)| {
        let last = scalar_at(parsed.root(), line.start + line.indent + line.content.len());
        last.is_none_or(|it| it.span().start >= line.start)
    })
}

fn without_tabs(document: &[u8], width: usize) -> Vec<Change> {
    let spaces = |line: Line<'_>| {
        let blank = document[line.start..].iter().take_while(|it| matches!(it, b' ' | b'\t'));
        let (length, tabs) = (blank.clone().count(), blank.filter(|&&it| it == b'\t').count());
        (tabs > 0)
            .then(|| (line.start..line.start + length, " ".repeat(length + tabs * (width - 1))))
    };
    lines_from(document, 0).filter_map(spaces).collect()
}

/// Each way to move a suspect line, and how far: alone, with what is under it, and with its later
/// siblings too.
fn moves(lines: &[Line<'_>], here: usize) -> impl Iterator<Item = (usize, Vec<Change>)> {
    let runs = Vec::from_iter(suspects(lines, here).flat_map(|number| {
        let (indent, later) = (lines[number].indent, &lines[number + 1..]);
        let children = later.iter().take_while(|it| it.is_under(lines[number])).count();
        let siblings = later.iter().take_while(|it| it.indent >= indent).count();
        let mut counts = vec![0, children, siblings];
        counts.dedup();
        counts.into_iter().map(move |count| &lines[number..=number + count])
    }));
    STEPS.into_iter().flat_map(move |step| {
        let runs = runs.clone().into_iter();
        runs.filter_map(move |run| {
            Some((step.unsigned_abs(), run.iter().map(|it| it.moved(step)).collect::<Option<_>>()?))
        })
    })
}

/// The line at which the parser stopped, the one before, and the keys that the one before is under.
fn suspects(lines: &[Line<'_>], here: usize) -> impl Iterator<Item = usize> {
    let mut limit = usize::MAX;
    let above = (0..here).rev().filter(move |&number| {
        let is_outer = lines[number].indent < limit;
        limit = limit.min(lines[number].indent);
        is_outer
    });
    [here].into_iter().chain(above)
}
