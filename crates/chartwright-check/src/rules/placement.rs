//! Pods that get no node and claims that get no volume. `chartwright-kube` has the simulation.

use super::Findings;
use crate::analysis::Analysis;
use crate::code::Code;
use crate::finding::coded;

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    let all = analysis.placement().1.iter().cloned().map(coded);
    let (needs, faults): (Vec<_>, Vec<_>) = all.partition(|it| it.code == Code::ClusterNeeds);
    // A claim that is reported as missing is not also a need.
    findings.add_for_sound_fields(needs.into_iter());
    faults.into_iter().for_each(|it| findings.add(it));
}
