//! Helm looks up the kind of every ordinary object before it creates anything, hooks included.

use std::collections::HashMap;

use chartwright_kube::{Object, SourceOfFault, Text};

use super::Findings;
use crate::analysis::Analysis;
use crate::code::Code;
use crate::finding::Finding;

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    // Argo CD applies CRDs first.
    let Some(rendering) = analysis.rendering().filter(|_| analysis.argo_options().is_none()) else {
        return;
    };
    let objects = analysis.objects().all();
    let crds = objects.iter().filter(|it| it.kind == "CustomResourceDefinition");
    let (templated, in_folder): (Vec<_>, Vec<_>) =
        crds.partition(|it| rendering.is_rendered(it.root.span()));
    let mut late: HashMap<_, _> = templated.into_iter().map(|it| (defined_kind(it), it)).collect();
    if late.is_empty() {
        return;
    }
    let installed = Vec::from_iter(analysis.installed_crds().iter().flat_map(Text::objects));
    for crd in installed.iter().chain(in_folder) {
        late.remove(&defined_kind(crd));
    }
    for object in objects.iter().filter(|it| it.hook.is_none()) {
        let Some(crd) = late.remove(&(object.group(), object.kind)) else { continue };
        let kind = object.root.get("kind");
        let message = format!(
            "the CRD of {} is a template of the same release, so a first install fails with `no matches for kind`",
            object.kind
        );
        let finding = Finding::new(Code::CrdOrder, kind, message)
            .at_fault(SourceOfFault::Link { holder: kind.key_span().start })
            .related(crd.root.at("metadata.name"), "the CRD is named here")
            .help("move the CRD to `crds/`, or make this object a `post-install` hook");
        findings.add(finding.about(object));
    }
}

fn defined_kind<'a>(crd: &Object<'a>) -> (&'a str, &'a str) {
    (crd.root.at("spec.group").text(), crd.root.at("spec.names.kind").text())
}
