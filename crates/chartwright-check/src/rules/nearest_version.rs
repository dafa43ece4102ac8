//! A version of Kubernetes for which there are no schemas.

use chartwright_kube::schema::MINORS;

use super::Findings;
use crate::analysis::Analysis;
use crate::code::Code;
use crate::finding::Finding;

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    let ((major, minor), used) = (analysis.kube_version(), analysis.catalog().minor);
    if (major, minor) != (1, used.into()) && !analysis.objects().all().is_empty() {
        let message = format!("Kubernetes {major}.{minor} was checked as 1.{used}");
        let note = format!("the schemas run from 1.{} to 1.{}", MINORS.start(), MINORS.end());
        findings.add(Finding::general(Code::NearestVersion, message).note(note));
    }
}
