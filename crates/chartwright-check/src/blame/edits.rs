//! The edits that make a finding's cure, in the text that its author wrote.

use std::ops::Range;

use chartwright::internal::SourceEdit;
use chartwright::trace::{Author, Site};
use chartwright_kube::Cure;
use memchr::memmem;

use crate::analysis::{InFile, Rendering, Texts};
use crate::code::Code;
use crate::diagnostic::{Edit, Fix};
use crate::edits::actions::Printer;
use crate::edits::yaml::{self, unquoted};
use crate::edits::{Change, in_source, line_at, syntax};
use crate::finding::{Finding, SourceOfFault, Span};

/// For a finding in a file that is no template: a manifest, or a file of `crds/`.
pub(super) fn in_plain_file(finding: &Finding, texts: &Texts) -> Option<Fix> {
    let span = finding.span?;
    let source = match texts.rewritten(span) {
        Some(rewritten) => Some(rewritten.as_written(span).filter(|it| it.is_exact)?),
        None => None,
    };
    let (text, word) = match &source {
        Some(InFile { file, bytes, .. }) => (&*file.text, bytes.clone()),
        None => (texts.get(span.input)?.as_str().as_bytes(), span.start..span.end),
    };
    let located = |(bytes, new): Change| {
        let location = match &source {
            Some(it) => texts.locate_in_file(&InFile { bytes: bytes.clone(), ..it.clone() }),
            None => texts.locate(Span::new(span.input, bytes.clone()))?,
        };
        Some(Edit::new(location, bytes, &new, text))
    };
    let fix = |changes: Vec<Change>| {
        Fix::new(changes.into_iter().map(located).collect::<Option<_>>()?, is_safe(finding, b""))
    };
    match (&finding.cure, finding.at_fault) {
        (Some(cure), _) => fix(changes(cure, text, word)?),
        // kustomize indents in its own way.
        (None, SourceOfFault::Misplaced { columns }) if source.is_none() => {
            Fix::first_of(moves(finding, text, span.start, columns).map(fix))
        }
        (None, _) if finding.code == Code::InvalidYaml => syntax::fix(text, span.start, fix),
        (None, _) => None,
    }
}

/// The ways to move a misplaced key, the likelier first. A note names the keys that go with it.
pub(super) fn moves(
    finding: &Finding,
    text: &[u8],
    key: usize,
    columns: isize,
) -> impl Iterator<Item = Vec<Change>> {
    let mut ways = yaml::shifts(text, key, columns);
    if !finding.notes.is_empty() {
        ways.reverse();
    }
    ways.into_iter().flatten()
}

/// For a finding in a template's output, which is blamed on `site`.
pub(super) fn at_site(finding: &Finding, site: Site, rendering: &Rendering) -> Option<Fix> {
    let (span, cure) = (finding.span?, finding.cure.as_ref()?);
    let (traced, sources) = (rendering.traced(span)?, rendering.release.sources());
    let (text, start) = (sources.get(site.source)?.text(), site.start as usize);
    let (rest, printed) = (text.get(start..)?, unquoted(traced.text(traced.range(span))));
    let is_template = traced.trace.author(site.origin()) == Author::Template;
    let fix = |changes| {
        Fix::in_sources(&in_source(site.source, changes), sources, is_safe(finding, text))
    };

    if let Some(printer) = Printer::at(text, start).filter(|_| is_template || rest[0] == b'{') {
        let is_whole = matches!(text[..start].trim_ascii_end(), [.., b':' | b'-']);
        match cure {
            Cure::Unquote => return fix(printer.unquote()?),
            Cure::Encode if is_whole => return encode(finding, &printer, text, fix),
            Cure::Quote if is_whole && finding.code == Code::WrongType => {
                return fix(printer.quote()?);
            }
            _ => {}
        }
    }
    if rest.starts_with(b"{{") {
        let is_wanted = *cure == Cure::Quote && finding.code == Code::WrongType;
        return Fix::in_sources(
            &SourceEdit::quote(sources, site).filter(|_| is_wanted)?,
            sources,
            true,
        );
    }
    let word = match cure {
        Cure::StartItem if is_template => return None,
        Cure::StartItem | Cure::Separate => start..start,
        _ => find_word(text, start, printed, cure)?,
    };
    fix(changes(cure, text, word)?)
}

/// The value may be meant to come encoded, unless the template encodes others.
fn encode(
    finding: &Finding,
    printer: &Printer<'_>,
    template: &[u8],
    fix: impl Fn(Vec<Change>) -> Option<Fix>,
) -> Option<Fix> {
    let choices = match finding.code {
        _ if printer.calls("b64enc") => return None,
        Code::InvalidBase64 => &["b64enc", "toString | b64enc"][..],
        _ => &["toString | b64enc"],
    };
    let is_usual = memmem::find(template, b"b64enc").is_some();
    Fix::first_of(choices.iter().map(|it| Some(fix(printer.pipe(it)?)?.safe(is_usual))))
}

/// Another word is a guess, unless it is the new name of an API. A template that asks the
/// cluster for its APIs may need the old name for others.
fn is_safe(finding: &Finding, template: &[u8]) -> bool {
    match &finding.cure {
        Some(Cure::Rename(_)) => memmem::find(template, b".Capabilities").is_none(),
        cure => !matches!(cure, Some(Cure::Replace(_))),
    }
}

/// `word` may be in quotes.
pub(super) fn changes(cure: &Cure, text: &[u8], word: Range<usize>) -> Option<Vec<Change>> {
    match cure {
        Cure::Replace(new) | Cure::Rename(new) => Some(yaml::replace(text, word, new)),
        Cure::Quote => yaml::quote(text, word),
        Cure::Unquote => yaml::unquote(text, word),
        Cure::StartItem => yaml::start_item(text, word.start),
        Cure::Separate => yaml::separate(text, word.start),
        Cure::Encode => None,
    }
}

/// Where a printed word is written, with its quotes: at `start`, or as the value of the key there.
/// What is to be quoted may be spelt otherwise, as `yes` is for `true`.
fn find_word(text: &[u8], start: usize, printed: &[u8], cure: &Cure) -> Option<Range<usize>> {
    let line = &text[..line_at(text, start).end];
    let is_end = |at: &usize| match line[*at..] {
        [b':'] | [b':', b' ', ..] => true,
        [byte, ..] => matches!(byte, b' ' | b',' | b']' | b'}' | b'{'),
        [] => true,
    };
    let first = start..(start..line.len()).find(is_end).unwrap_or(line.len());
    // The place of a string may be inside its quotes.
    let in_quotes = start.saturating_sub(1)..(start + printed.len() + 1).min(line.len());
    let is_printed =
        |word: &Range<usize>| !word.is_empty() && unquoted(&line[word.clone()]) == printed;
    let value = || {
        let word = yaml::value_at(text, start)?;
        (word.text.as_bytes() == printed || *cure == Cure::Quote && !word.is_string)
            .then_some(word.bytes)
    };
    [in_quotes, first].into_iter().find(is_printed).or_else(value)
}
