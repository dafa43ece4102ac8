//! What the cluster's Pod Security, limit ranges, quotas and policies refuse. `chartwright-kube` judges.

use super::Findings;
use crate::analysis::Analysis;
use crate::finding::coded;

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    if let Some(admission) = analysis.admission() {
        let found = admission.install(&analysis.catalog(), analysis.validation());
        found.into_iter().for_each(|finding| findings.add(coded(finding)));
    }
}
