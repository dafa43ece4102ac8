//! Findings in post-rendered objects: those that a patch brought, and those that the chart had.

use chartwright_kube::Cure;

use super::in_plain_file;
use super::trial::{Fault, Trials};
use crate::analysis::{Rendering, Texts};
use crate::diagnostic::{Diagnostic, Related};
use crate::finding::{Finding, SourceOfFault, Span};

/// Blames a patch for a fault in its own text, or for one that the chart's output did not have.
pub(super) fn of_patch(
    finding: &Finding,
    rendering: &Rendering,
    trials: &Trials<'_>,
) -> Option<Diagnostic> {
    let (texts, span) = (&rendering.texts, finding.span?);
    let rewritten = texts.rewritten(span)?;
    if rewritten.as_rendered(span).is_none() {
        let placed = Diagnostic::placed(finding, |span| rendering.locate(span));
        return Some(Diagnostic { fix: in_plain_file(finding, texts).fix, ..placed });
    }
    trials.beside(finding)?;
    let before = trials.of_text(rewritten.rendered.as_ref()?.0.as_str().as_bytes())?;
    // A patch may have moved the items of a list.
    if before.all.iter().any(|it| it.is_same_but_for_indexes(&Fault::of(finding))) {
        return None;
    }
    let mut related = finding.related.iter().filter(|it| it.span.input == span.input);
    let removal = finding.field.as_ref().filter(|_| finding.at_fault == SourceOfFault::Missing);
    let patch = removal.and_then(|path| rewritten.removal_of(path));
    let patch = patch.or_else(|| related.find_map(|it| rewritten.as_written(it.span)));
    let location = texts.locate_in_file(&patch.or_else(|| rewritten.nearest_patch(span))?);
    let printed = rendering.locate(span).map(|location| Related {
        location: location.without_excerpt(),
        note: "the post-renderer changes what is printed here".into(),
    });
    Some(Diagnostic {
        location: Some(if finding.confidential { location.without_value() } else { location }),
        related: Vec::from_iter(printed),
        ..Diagnostic::unplaced(finding)
    })
}

/// What to do about a variable that Flux has made a number or a boolean of, where text is needed.
pub(super) fn help_for_variable(finding: &Finding, texts: &Texts) -> Option<String> {
    let span = finding.span.filter(|_| finding.cure == Some(Cure::Quote))?;
    let written = texts.rewritten(span)?.as_written(span)?;
    let text = String::from_utf8_lossy(&written.file.text[written.bytes]);
    text.contains("${").then(|| {
        "Flux drops the quotes around a variable before it replaces it: put them into its value, as in `PORT: '\"80\"'`".into()
    })
}

/// The finding with its spans in the template's output, if they are in a post-rendered text.
pub(super) fn as_rendered(finding: &Finding, texts: &Texts) -> Option<Finding> {
    let span = finding.span?;
    let rendered = texts.rewritten(span)?.as_rendered(span)?;
    let mut moved = Finding { span: Some(rendered), ..finding.clone() };
    moved.body = finding.body.and_then(|body| texts.as_rendered(body));
    if let SourceOfFault::Link { holder } = &mut moved.at_fault {
        let key = texts.as_rendered(Span::new(span.input, *holder..*holder + 1));
        *holder = key.unwrap_or(rendered).start;
    }
    Some(moved)
}
