//! From a finding in a chart's output to the line that its author should edit.

use chartwright::{Error, ErrorKind, Release, ReleaseBuilder};

use crate::code::Code;
use crate::diagnostic::{Diagnostic, Location, Related};
use crate::finding::{Finding, Span};
use crate::input::Input;

/// Places findings in the sources of a release.
///
/// The first inputs are the release's manifests, in their order. Any others are files of their own.
/// `settings` renders the same bytes again, which only a check with findings pays for.
pub(crate) fn findings(
    settings: &ReleaseBuilder,
    release: &Release,
    inputs: &[Input<'_>],
    findings: &[Finding],
) -> Vec<Diagnostic> {
    let trace = std::cell::LazyCell::new(|| settings.render_traced().1);
    let locate = |span: Span| {
        let Some(manifest) = release.manifests().get(span.input) else {
            return Some(inputs[span.input].locate(span));
        };
        let file = &release.files()[manifest.file_index()];
        trace.locate(file, manifest.range().start + span.start).map(Location::from_source)
    };
    findings.iter().map(|finding| Diagnostic::placed(finding, locate)).collect()
}

/// The finding for a chart or values that do not load, or a release that does not render.
pub(crate) fn failure(error: &Error) -> Diagnostic {
    let code = match error.kind() {
        ErrorKind::Manifest => Code::InvalidYaml,
        ErrorKind::Io
        | ErrorKind::Chart
        | ErrorKind::MissingDependency
        | ErrorKind::Values
        | ErrorKind::Release => Code::BadInput,
        _ => Code::RenderFailed,
    };
    // Output and values may be secret; a template is not.
    let may_quote =
        !matches!(error.kind(), ErrorKind::Manifest | ErrorKind::Values | ErrorKind::Schema);
    let place = |location: &chartwright::Location| {
        let location = Location::from_source(location.clone());
        if may_quote { location } else { location.without_excerpt() }
    };
    let mut diagnostic = Diagnostic::unplaced(&Finding::general(code, error.message()));
    diagnostic.location = error.location().map(place);
    diagnostic.help = error.help().map(str::to_owned);
    for note in error.notes() {
        match &note.location {
            Some(location) => diagnostic
                .related
                .push(Related { location: place(location), note: note.message.clone() }),
            None => diagnostic.notes.push(note.message.clone()),
        }
    }
    diagnostic
}
