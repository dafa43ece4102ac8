//! From a byte of the output back to the lines that wrote it.

use chartwright::trace::{HopKind, Trace};
use chartwright::{Location, Origin, ReleaseBuilder, RenderedFile, SourceKind, Sources};

use crate::mismatch::Mismatch;
use crate::suite::Source;

/// Renders `release` again with tracing, and gives each mismatch that has an offset its origin.
pub(crate) fn trace(
    release: &ReleaseBuilder,
    suite: Option<&Source>,
    mut mismatches: Vec<&mut Mismatch>,
) {
    mismatches.retain(|mismatch| mismatch.offset.is_some());
    if mismatches.is_empty() {
        return;
    }
    let (_, trace) = release.render_files_traced();
    for mismatch in mismatches {
        let is_subject = |file: &&RenderedFile| Some(file.name()) == mismatch.template.as_deref();
        if let Some((file, offset)) = trace.files().find(is_subject).zip(mismatch.offset) {
            mismatch.origin = origin(&trace, suite, file, offset);
        }
    }
}

/// The template lines, the innermost first, and then the place of the value that they printed.
fn origin(
    trace: &Trace,
    suite: Option<&Source>,
    file: &RenderedFile,
    offset: usize,
) -> Vec<String> {
    // Skip an opening quote: the template often writes it, while a value fills it.
    let offset = offset + usize::from(matches!(file.bytes().get(offset), Some(b'"' | b'\'')));
    let mut stretches = trace.stretches(file, offset..offset + 1);
    let Some(stretch) = stretches.find(|stretch| !stretch.range().is_empty()) else {
        return Vec::new();
    };
    let sources = trace.sources();
    let actions = stretch.hops().filter(|hop| !matches!(hop.kind, HopKind::Call(_)));
    let mut places: Vec<_> =
        actions.map(|hop| Origin::new(hop.site.source, hop.site.start)).collect();
    let is_value = sources.get(stretch.origin().source).is_none_or(|source| {
        source.kind() != SourceKind::Chart || !source.path().contains("templates/")
    });
    if !is_value {
        places.push(stretch.origin());
    }
    let located = places.into_iter().rev().filter_map(|place| sources.locate(place));
    let mut lines: Vec<_> = located.map(quoted).collect();
    lines.dedup();
    // A line of values is not quoted: it may hold a secret beside the value in question.
    let value = is_value.then(|| place_of(stretch.origin(), sources, suite)).flatten();
    lines.extend(value.map(|place| format!("with the value at {place}")));
    lines
}

pub(crate) fn quoted(place: Location) -> String {
    format!("{}:{}: {}", place.file, place.line, place.excerpt.trim())
}

/// As `file:line`. A suite finds its own lines without counting them again for each job.
fn place_of(value: Origin, sources: &Sources, suite: Option<&Source>) -> Option<String> {
    let text = sources.get(value.source)?.text();
    match suite.filter(|suite| std::ptr::eq(suite.text.as_bytes(), text)) {
        Some(suite) => Some(suite.place(value.offset as usize)),
        None => sources.locate(value).map(|place| format!("{}:{}", place.file, place.line)),
    }
}
