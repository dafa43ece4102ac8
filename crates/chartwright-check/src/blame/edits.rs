//! The edits that make a finding's cure, in the text that its author wrote.

use std::ops::Range;

use chartwright::Origin;
use chartwright::internal::SourceEdit;
use chartwright::trace::Site;
use chartwright_kube::Cure;

use crate::analysis::{Rendering, Texts};
use crate::diagnostic::{Edit, Fix};
use crate::finding::{Finding, SourceOfFault, Span};

type Change = (Range<usize>, String);

/// For a finding in a file that is no template: a manifest, or a file of `crds/`.
pub(super) fn in_plain_file(finding: &Finding, texts: &Texts) -> Option<Fix> {
    let span = finding.span?;
    let text = texts.get(span.input)?.as_str();
    let changes = match (&finding.cure, finding.at_fault) {
        (Some(cure), _) => changes(cure, text.as_bytes(), span.start..span.end),
        (None, SourceOfFault::Misplaced { columns }) => shift(text, span.start, columns)?,
        (None, _) => return None,
    };
    let located = |(bytes, new): Change| {
        Some(Edit::new(texts.locate(Span::new(span.input, bytes.clone()))?, bytes, &new))
    };
    Fix::new(changes.into_iter().map(located).collect::<Option<_>>()?, is_safe(finding))
}

/// For a finding in a template's output, which is blamed on `site`.
pub(super) fn at_site(finding: &Finding, site: Site, rendering: &Rendering) -> Option<Fix> {
    let (span, cure) = (finding.span?, finding.cure.as_ref()?);
    let (traced, sources) = (rendering.traced(span)?, rendering.release.sources());
    let range = traced.range(span);
    let rest = sources.get(site.source)?.text().get(site.start as usize..)?;
    let edits = if rest.starts_with(b"{{") {
        let is_printer =
            |offset| traced.byte(offset).is_some_and(|it| it.hops().any(|hop| hop.site == site));
        let prints_all = is_printer(range.start) && is_printer(range.end.checked_sub(1)?);
        vec![
            SourceEdit::pipe(sources, site, "quote")
                .filter(|_| *cure == Cure::Quote && prints_all)?,
        ]
    } else {
        let word = find_word(rest, unquoted(traced.text(range)), cure)?;
        in_source(site.origin(), changes(cure, rest, word))
    };
    Fix::in_sources(&edits, sources, is_safe(finding))
}

fn in_source(origin: Origin, changes: Vec<Change>) -> Vec<SourceEdit> {
    changes.into_iter().map(|(bytes, new)| SourceEdit::new(origin, bytes, new)).collect()
}

fn is_safe(finding: &Finding) -> bool {
    !matches!(finding.cure, Some(Cure::Replace(_)))
}

/// `word` may be in quotes.
fn changes(cure: &Cure, text: &[u8], word: Range<usize>) -> Vec<Change> {
    let quotes = (word.len() - unquoted(&text[word.clone()]).len()) / 2;
    let (start, end) = (word.start + quotes, word.end - quotes);
    match cure {
        Cure::Replace(new) => vec![(start..end, new.clone())],
        Cure::Quote if quotes == 0 => vec![(start..start, "\"".into()), (end..end, "\"".into())],
        Cure::Unquote if quotes == 1 => {
            vec![(word.start..start, String::new()), (end..word.end, String::new())]
        }
        _ => Vec::new(),
    }
}

fn unquoted(word: &[u8]) -> &[u8] {
    match word {
        [b'"', inner @ .., b'"'] | [b'\'', inner @ .., b'\''] => inner,
        _ => word,
    }
}

/// Where a printed word is written, with its quotes: at the start of `source`, or as the value of
/// the key there. A number that is to be quoted may be spelt otherwise, as `1.10` is for `1.1`.
fn find_word(source: &[u8], printed: &[u8], cure: &Cure) -> Option<Range<usize>> {
    let line = source.split(|byte| matches!(byte, b'\n' | b'\r')).next()?;
    let word_at = |start: usize| {
        let is_end = |at: &usize| match line[*at..] {
            [b':'] | [b':', b' ', ..] => true,
            [byte, ..] => matches!(byte, b' ' | b',' | b']' | b'}'),
            [] => true,
        };
        start..(start..line.len()).find(is_end).unwrap_or(line.len())
    };
    let first = word_at(0);
    let value = line[first.end..]
        .strip_prefix(b":")
        .map(|rest| word_at(line.len() - rest.trim_ascii_start().len()));
    let number = |word: &[u8]| str::from_utf8(word).ok()?.parse::<f64>().ok();
    let is_it = |word: &Range<usize>| {
        let written = unquoted(&line[word.clone()]);
        written == printed
            || *cure == Cure::Quote && number(written).is_some_and(|it| Some(it) == number(printed))
    };
    [first].into_iter().chain(value).find(|word| !word.is_empty() && is_it(word))
}

/// Moves the key at `start`, with all that is under it.
fn shift(text: &str, start: usize, columns: isize) -> Option<Vec<Change>> {
    let line_start = text[..start].trim_end_matches(' ').len();
    let indent = start - line_start;
    if line_start > 0 && !text[..line_start].ends_with('\n') {
        return None;
    }
    let (mut changes, mut offset) = (Vec::new(), line_start);
    for line in text[line_start..].split_inclusive('\n') {
        let content = line.trim_start_matches(' ');
        let own = line.len() - content.len();
        if !content.trim().is_empty() {
            if offset > line_start && own + usize::from(content.starts_with("- ")) <= indent {
                break;
            }
            let removed = own.checked_sub(own.checked_add_signed(columns.min(0))?)?;
            changes.push((offset..offset + removed, " ".repeat(columns.max(0).unsigned_abs())));
        }
        offset += line.len();
    }
    Some(changes)
}
