//! What the API server refuses in one object. `chartwright-kube` has its schemas and its rules.

use std::collections::{HashMap, HashSet};

use chartwright_kube::{Reason, Text};
use chartwright_project::gitops::is_declaration;

use super::{Findings, version_metadata};
use crate::analysis::Analysis;
use crate::code::Code;
use crate::finding::{Finding, Span, coded};

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    let options = analysis.update_options();
    // Only Argo CD sends each object in its own way.
    let objects = analysis.objects().all().iter().filter(|_| analysis.argo_options().is_some());
    let objects = HashMap::<_, _>::from_iter(objects.map(|it| (Some(it.id()), it)));
    let faults = analysis.validation().iter();
    let faults = faults.filter(|it| !options.avoids(it, objects.get(&it.object).copied()));
    // The readers of Flux and Argo CD have looked at these.
    let declarations =
        analysis.objects().all().iter().filter(|it| is_declaration(it.group(), it.kind));
    let texts = HashSet::<_>::from_iter(declarations.map(|it| it.root.span().input));
    let is_read =
        |span: Span| analysis.texts().rewritten(span).is_some() && texts.contains(&span.input);
    let faults = faults.filter(|it| it.code != Reason::MissingCrd || !it.span.is_some_and(is_read));
    let repeats = analysis.installed_crds().iter().flat_map(Text::repeated_keys);
    repeats.chain(faults.cloned()).for_each(|finding| findings.add(coded(finding)));
    version_metadata::check(analysis, findings);
    for (note, why) in &analysis.borrowed().failures {
        let unchecked = coded(note.clone());
        findings.add(Finding {
            code: Code::BadInput,
            message: why.clone(),
            help: None,
            ..unchecked
        });
    }
}
