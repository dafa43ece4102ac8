//! What the kubelet or the application refuses. `chartwright-kube` has the rules.

use chartwright_kube::runtime::{self, Undefined};

use super::Findings;
use crate::analysis::Analysis;
use crate::finding::coded;

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    let objects = analysis.objects();
    let undefined = match analysis.rendering() {
        Some(_) => Undefined::Fault,
        None => Undefined::Placeholder,
    };
    let faults = objects.all().iter().flat_map(|object| {
        let variables = runtime::unexpanded_variables(object, objects, undefined);
        analysis
            .once_per_object("runtime", object, || runtime::faults(object))
            .into_iter()
            .chain(variables)
    });
    findings.add_for_sound_fields(faults.map(coded));
}
