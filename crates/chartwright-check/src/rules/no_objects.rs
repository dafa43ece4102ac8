//! A check of nothing, which would otherwise pass.

use chartwright::internal;
use chartwright_kube::phrases::listed;

use super::Findings;
use crate::analysis::{Analysis, Rendering};
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::finding::Finding;

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    if !analysis.is_complete() || !analysis.objects().all().is_empty() {
        return;
    }
    match analysis.rendering() {
        Some(rendering) if analysis.skipped_hooks() == 0 => empty_release(rendering, findings),
        Some(_) => {}
        None => findings.add_placed([empty_manifests(analysis)]),
    }
}

fn empty_release(Rendering { release, .. }: &Rendering, findings: &mut Findings) {
    let help = match release.files().iter().all(|file| file.is_notes()) {
        true => "it has no templates: they belong in a folder named `templates`",
        false => "these values switch every template off: give those that you install with",
    };
    if internal::dropped_hooks(release).is_empty() {
        findings.add(Finding::general(Code::NoObjects, "the chart renders no objects").help(help));
    }
}

fn empty_manifests(analysis: &Analysis) -> Diagnostic {
    let message = match analysis.objects().texts() {
        [] => "there are no files to check".to_owned(),
        texts => format!("there is no object in {}", listed(texts.iter().map(|it| it.name()))),
    };
    let help = "if a command was to write the manifests, see whether it failed";
    let finding = Finding::general(Code::BadInput, message).help(help);
    Diagnostic { is_failure: true, ..Diagnostic::unplaced(&finding) }
}
