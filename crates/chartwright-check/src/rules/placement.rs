//! Pods that get no node and claims that get no volume. `chartwright-kube` has the simulation.

use super::Findings;
use crate::analysis::Analysis;
use crate::finding::coded;

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    analysis.placement().1.iter().for_each(|finding| findings.add(coded(finding.clone())));
}
