//! What the API server refuses in one object. `chartwright-kube` has its schemas and its rules.

use super::Findings;
use crate::analysis::Analysis;
use crate::finding::coded;

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    analysis.validation().iter().for_each(|finding| findings.add(coded(finding.clone())));
}
