//! What a repository leaves to its cluster, such as an encrypted Secret.

use super::Findings;
use crate::analysis::Analysis;
use crate::diagnostic::Diagnostic;

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    findings.add_placed(analysis.gaps().iter().map(Diagnostic::of_gap));
}
