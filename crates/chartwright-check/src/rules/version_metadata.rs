//! Flux appends `+` and a digest to the version of some charts, and no label or tag may hold a `+`.

use chartwright::Chart;
use memchr::memmem;

use super::Findings;
use crate::analysis::Analysis;
use crate::code::Severity;
use crate::diagnostic::Diagnostic;
use crate::finding::coded;

/// Of the length of those that Flux appends.
const METADATA: &str = "0123456789ab";

/// A finding is a warning, since a feature gate of the controller leaves the digest out.
pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    let Some(written) = analysis.has_version_metadata().then(|| analysis.written()).flatten()
    else {
        return;
    };
    if !written.family.iter().any(prints_version_unchanged) {
        return;
    }
    let own = written.chart.metadata().version.split('+').next().unwrap_or_default();
    let version = format!("{own}+{METADATA}");
    let other = analysis.rendered_with(&written.settings.clone().chart_version(&version));
    let Some(rendering) = other.rendering() else { return };
    let is_new = |it: &&chartwright_kube::Finding| {
        let mut known = analysis.validation().iter();
        it.message.contains(METADATA)
            && !known.any(|known| (&known.object, &known.field) == (&it.object, &it.field))
    };
    // Subcharts keep their versions.
    let is_own = |it: &&chartwright_kube::Finding| {
        let manifest = it.span.and_then(|span| rendering.manifest(span.input));
        manifest.is_some_and(|it| !it.source().contains("/charts/"))
    };
    let Some(first) = other.validation().iter().filter(is_new).find(is_own) else { return };
    let finding = coded(first.clone())
        .note(format!(
            "Flux appends a digest, a commit or a number to this chart's version, as in `{version}`"
        ))
        .help(
            "print the version with `| replace \"+\" \"_\"`, or set the field in a post-renderer",
        );
    let line = |span| match rendering.traced(span) {
        Some(traced) => rendering.locate_site(traced.site_on_line(span)),
        None => rendering.locate(span),
    };
    findings.add_placed([Diagnostic {
        severity: Severity::Warning,
        ..Diagnostic::placed(&finding, line)
    }]);
}

fn prints_version_unchanged(chart: &Chart) -> bool {
    chart.templates().any(|file| {
        memmem::find_iter(file.bytes(), "Chart.Version").any(|at| {
            let rest = file.bytes()[at..].split(|&byte| byte == b'\n').next().unwrap_or_default();
            memmem::find(rest, b"replace").is_none()
        })
    })
}
