//! The cause of output that is not a manifest.

use std::fmt::Write;
use std::ops::Range;

use bstr::ByteSlice;
use chartwright_yaml::Document;
use chartwright_yaml::secrets::SecretRanges;

use super::shapes;
use crate::release::documents;
use crate::trace::layout::{last_line, lines};
use crate::trace::repair::SourceEdit;
use crate::trace::{Author, HopKind, Mistake, Repair, Site, Trace};
use crate::{Error, Location, Manifest, ReleaseBuilder, RenderedFile};

/// A repair that lets the parser read fewer further lines than this has only moved the fault.
const LEAST_PROGRESS: usize = 3;
/// How many rendered lines are shown before the fault, and how much of each.
const LINES_BEFORE: usize = 3;
const LONGEST_LINE: usize = 120;

/// One possible cause of output that is not a manifest.
pub struct Explanation {
    /// The error at the line to edit.
    pub error: Error,
    /// The edits that remove the cause, if they are known.
    pub edits: Vec<SourceEdit>,
    /// The document after those edits, if it then parses and has its real values.
    pub repaired: Option<Vec<u8>>,
}

/// At most `most` causes, the likeliest first. Each gets the parser equally far.
pub(in crate::trace) fn explanations(
    error: &Error,
    trace: &Trace,
    settings: &ReleaseBuilder,
    most: usize,
) -> Vec<Explanation> {
    let file = trace.files().find(|file| Some(file.name()) == error.template());
    let (Some(file), Some(offset)) = (file, error.output_offset()) else {
        return Vec::new();
    };
    let mut documents = documents(file.bytes(), settings.host.helm).into_iter();
    let Some(document) = documents.rfind(|it| it.start <= offset) else {
        return Vec::new();
    };
    let offset = offset.min(file.bytes().len());
    let is_secret = holds_secret(&file.bytes()[document.clone()]);
    let secrets = SecretRanges::in_yaml(file.bytes());
    // What is printed where a secret stands is one, whatever its key in the values.
    let prints_secret = is_secret || secrets.overlaps(lines_up_to(file.bytes(), offset));
    let locate = |site: Site| {
        let place = trace.locate_site(site)?;
        let hides = match trace.author(site.origin()) {
            Author::Template => is_secret && !place.excerpt.contains("{{"),
            _ => prints_secret,
        };
        Some(if hides { place.masked() } else { place })
    };
    let locate_value = |origin| locate(Site::new(origin, 1));

    let with_output = |explained: Error, cause: usize| match is_secret {
        true => explained.with_note(format!("in the output of {}", file.name()), None),
        false => explained.with_note(excerpt(file, &secrets, cause, offset, error.message()), None),
    };
    let without_repair = |explained: Error| {
        vec![Explanation {
            error: with_output(explained, offset),
            edits: Vec::new(),
            repaired: None,
        }]
    };

    let plain = || error.clone().without_notes();
    if let Some((origin, problem)) = shapes::wrong_shape(trace, file, offset, settings) {
        let error = plain().reworded(format!("the output is not a YAML manifest: {problem}"));
        let printed = printed_at(trace, file, offset).and_then(locate);
        return without_repair(error.at(printed).moved(locate_value(origin), "it is printed here"));
    }
    let repairs = find_repairs(trace, file, document.clone(), offset, most);
    if repairs.is_empty() {
        let is_yaml = unread_lines(&file.bytes()[document]).is_none();
        return without_repair(match inline_printer(trace, file, offset).filter(|_| is_yaml) {
            Some(action) => plain().at(locate(action)).with_help("print it with `quote`"),
            None if is_yaml => {
                plain().at(locate(written_at(trace, file, owner(file.bytes(), offset))))
            }
            None => plain().at(locate(written_at(trace, file, offset))),
        });
    }
    let explained = |repair: Repair| {
        let text = repair.apply(file.bytes(), &document);
        let is_real = !repair.has_placeholder() && unread_lines(&text).is_none();
        let (cause, edits) = (repair.rendered.start, repair.source_edits.clone());
        let error = with_output(explain(plain(), repair, trace, locate), cause);
        Explanation { error, edits, repaired: is_real.then_some(text) }
    };
    repairs.into_iter().map(explained).collect()
}

fn find_repairs(
    trace: &Trace,
    file: &RenderedFile,
    document: Range<usize>,
    fault: usize,
    most: usize,
) -> Vec<Repair> {
    let Some(unread_before) = unread_lines(&file.bytes()[document.clone()]) else {
        // Helm also refuses YAML whose name or annotations are not text.
        let is_supplied = trace.author(trace.origin(file, fault)) != Author::Template;
        let judge = |repair: &Repair, text: &[u8]| {
            let is_plausible = repair.mistake < Mistake::Indentation || !is_supplied;
            (is_plausible && !is_cut_short(text) && Manifest::is_readable(text)).then_some(())
        };
        let repairs = trace.find_shape_repairs(file, document, &[fault], most, judge);
        return repairs.into_iter().map(|(repair, ())| repair).collect();
    };
    trace.find_syntax_repairs(file, document, fault, most, |_, text| match unread_lines(text) {
        _ if is_cut_short(text) => None,
        None => Some(usize::from(!Manifest::is_readable(text))),
        Some(unread) => (unread + LEAST_PROGRESS <= unread_before).then_some(unread + 2),
    })
}

/// How many lines follow the one at which the parser gives up, if it does.
fn unread_lines(text: &[u8]) -> Option<usize> {
    let error = Document::parse(text).and_then(|it| it.check_json()).err()?;
    Some(memchr::memchr_iter(b'\n', text.get(error.offset()..).unwrap_or_default()).count())
}

/// Helm stops reading at a line that is left of the first, which hides a fault and repairs nothing.
fn is_cut_short(text: &[u8]) -> bool {
    let mut indents = lines(text, 0..text.len()).map(|line| line.indent());
    indents.next().is_some_and(|first| first > 0 && indents.any(|indent| indent < first))
}

/// The key above a map or list that starts at `offset`, or else that offset.
fn owner(text: &[u8], offset: usize) -> usize {
    let before = text[..offset].trim_ascii_end();
    match before.ends_with(b":") && text[before.len()..offset].contains(&b'\n') {
        true => before.len() - last_line(before).trim_ascii_start().len(),
        false => offset,
    }
}

fn explain(
    error: Error,
    repair: Repair,
    trace: &Trace,
    locate: impl Fn(Site) -> Option<Location>,
) -> Error {
    let error = error
        .reworded(format!("the output is not a YAML manifest: {}", repair.cause))
        .at(locate(repair.site))
        .with_help(repair.advice);
    let Some(value) = repair.value else {
        return error;
    };
    let place = locate(Site::new(value, 1));
    if repair.mistake == Mistake::Blank && trace.author(value) == Author::User {
        let error = error.reworded("the output is not a YAML manifest: this value is empty".into());
        return error.moved(place, "it is printed here");
    }
    error.with_note("the value is set here", place)
}

/// The action that printed a value after a template's own key, on the same line.
fn inline_printer(trace: &Trace, file: &RenderedFile, offset: usize) -> Option<Site> {
    let key_end = offset.checked_sub(2).filter(|&at| &file.bytes()[at..offset] == b": ")?;
    let key = printed_at(trace, file, key_end);
    printed_at(trace, file, offset).filter(|&action| Some(action) != key)
}

fn printed_at(trace: &Trace, file: &RenderedFile, offset: usize) -> Option<Site> {
    let hops = trace.stretches(file, offset..offset + 1).flat_map(|it| it.hops());
    Some(hops.filter(|hop| hop.kind.is_action()).last()?.site)
}

/// Where the byte at `offset` was written. For a map in Go's notation it is the action.
fn written_at(trace: &Trace, file: &RenderedFile, offset: usize) -> Site {
    let hops = trace.stretches(file, offset..offset + 1).flat_map(|it| it.hops());
    let mut dumps = hops.filter(|hop| hop.kind == HopKind::PrintedCollection);
    dumps.next().map_or_else(|| Site::new(trace.origin(file, offset), 1), |hop| hop.site)
}

/// The line at `offset` and the one before it, where a fault often has its cause.
fn lines_up_to(text: &[u8], offset: usize) -> Range<usize> {
    let start = memchr::memrchr_iter(b'\n', &text[..offset]).nth(1).unwrap_or(0);
    start..text[offset..].find_byte(b'\n').map_or(text.len(), |length| offset + length)
}

/// Broken output has no reliable structure, so any kind with `Secret` in its name counts.
fn holds_secret(document: &[u8]) -> bool {
    let mut lines = document.lines();
    lines.any(|line| line.contains_str("kind:") && line.contains_str("Secret"))
}

/// The rendered lines at the cause and at the fault.
fn excerpt(
    file: &RenderedFile,
    secrets: &SecretRanges,
    cause: usize,
    fault: usize,
    parser_message: &str,
) -> String {
    let text = file.bytes();
    let number =
        |offset: usize| memchr::memchr_iter(b'\n', &text[..offset.min(text.len())]).count();
    let (cause, fault) = (number(cause), number(fault));
    let is_shown = |line: usize| {
        (fault.saturating_sub(LINES_BEFORE)..=fault + 1).contains(&line)
            || (cause..=cause + 1).contains(&line)
    };
    let mut excerpt = format!("{} renders as", file.name());
    let masked = secrets.mask(text, 0..text.len());
    for (index, line) in masked.lines().enumerate().take(fault.max(cause) + 2) {
        if is_shown(index) {
            let line = line[..line.floor_char_boundary(LONGEST_LINE)].replace('\t', "→");
            let _ = write!(excerpt, "\n{:>4} | {line}", index + 1);
            if index == fault {
                let _ = write!(excerpt, "    ← {parser_message}");
            }
        }
    }
    excerpt
}
