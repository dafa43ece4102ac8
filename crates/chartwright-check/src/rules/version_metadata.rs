//! Flux appends `+` and a digest to the version of some charts, and no label or tag may hold a `+`.

use std::collections::HashSet;

use chartwright::{Chart, Manifest};
use memchr::memmem;

use super::Findings;
use crate::analysis::{Analysis, family};
use crate::code::Severity;
use crate::diagnostic::Diagnostic;
use crate::finding::coded;

/// Of the length of those that Flux appends.
const METADATA: &str = "0123456789ab";

/// A finding is a warning, since a feature gate of the controller leaves the digest out.
pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    let Some(given) = analysis.settings().filter(|_| analysis.has_version_metadata()) else {
        return;
    };
    if !family(given.chart()).iter().any(prints_version_unchanged) {
        return;
    }
    let own = given.chart().metadata().version.split('+').next().unwrap_or_default();
    let version = format!("{own}+{METADATA}");
    let (templates, mut settings) = (templates_with(own, analysis), given.clone());
    if templates.is_empty() {
        return;
    }
    // A patch may need any object.
    if analysis.post_rendering().is_none() {
        settings = settings.only_templates(move |name| templates.contains(name));
    }
    let other =
        analysis.rendered_with(&settings.chart_version(&version).skip_schema_validation(true));
    let Some(rendering) = other.rendering() else { return };
    let is_new = |it: &&chartwright_kube::Finding| {
        let mut known = analysis.validation().iter();
        it.message.contains(METADATA)
            && !known.any(|known| (&known.object, &known.field) == (&it.object, &it.field))
    };
    let is_in_chart = |it: &&chartwright_kube::Finding| {
        let manifest = it.span.and_then(|span| rendering.manifest(span.input));
        manifest.is_some_and(|it| is_own(it.source()))
    };
    let Some(first) = other.validation().iter().filter(is_new).find(is_in_chart) else { return };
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

/// For each key and value that has the version in it, the first template that prints them.
fn templates_with(version: &str, analysis: &Analysis) -> HashSet<String> {
    let (mut seen, mut templates) = (HashSet::new(), HashSet::new());
    for object in analysis.objects().all().iter().filter(|it| it.root.source().contains(version)) {
        let manifest = analysis.rendering().and_then(|it| it.manifest(object.root.span().input));
        let Some(template) = manifest.map(Manifest::source).filter(|it| is_own(it)) else {
            continue;
        };
        let fields = object.root.descendants().filter(|it| it.text().contains(version));
        if fields.filter(|it| seen.insert((it.key(), it.text()))).count() > 0 {
            templates.insert(template.to_owned());
        }
    }
    templates
}

/// Subcharts keep their versions.
fn is_own(template: &str) -> bool {
    !template.contains("/charts/")
}

fn prints_version_unchanged(chart: &Chart) -> bool {
    chart.templates().any(|file| {
        memmem::find_iter(file.bytes(), "Chart.Version").any(|at| {
            let rest = file.bytes()[at..].split(|&byte| byte == b'\n').next().unwrap_or_default();
            memmem::find(rest, b"replace").is_none()
        })
    })
}
