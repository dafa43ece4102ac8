//! What the API server refuses in one object. `chartwright-kube` has its schemas and its rules.

use chartwright_kube::update::Method;
use chartwright_kube::{Reason, Text};

use super::Findings;
use crate::analysis::Analysis;
use crate::code::Code;
use crate::finding::{Finding, coded};

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    let applies = analysis.update_options().method == Method::ServerSideApply;
    let faults = analysis.validation().iter().filter(|it| applies || it.code != Reason::ApplyFails);
    let repeats = analysis.installed_crds().iter().flat_map(Text::repeated_keys);
    repeats.chain(faults.cloned()).for_each(|finding| findings.add(coded(finding)));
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
