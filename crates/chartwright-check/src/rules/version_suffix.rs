//! A range of versions without `-0` holds no version with a suffix, as managed clusters have.

use chartwright::internal::semver::{Constraint, Version};
use chartwright::trace::Site;
use chartwright_kube::phrases::quoted;

use super::Findings;
use super::sites::{at_site, distinct, replace, text};
use crate::analysis::Analysis;
use crate::code::Code;
use crate::finding::Finding;

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    let Some(written) = analysis.own_chart().filter(|it| !it.usage.version_ranges.is_empty())
    else {
        return;
    };
    let (major, minor) = analysis.kube_version();
    // A patch release, since a suffix also puts a version just before the one without it.
    let (plain, managed) = (format!("v{major}.{minor}.99"), format!("v{major}.{minor}.99-eks"));
    let holds = |range: &str, version: &str| {
        Constraint::parse(range)
            .ok()
            .zip(Version::parse(version).ok())
            .is_some_and(|(it, version)| it.matches(&version))
    };
    let sources = written.settings.sources();
    for (site, range) in distinct(&written.usage.version_ranges, |it| it.0) {
        if range.contains('-') || !holds(range, &plain) || holds(range, &managed) {
            continue;
        }
        let message =
            format!("{} is false on EKS and GKE, whose versions have a suffix", quoted(range));
        let cured = Some(format!("{range}-0")).filter(|it| holds(it, &managed));
        let help =
            cured.as_ref().map_or("end each version in the range with `-0`".to_owned(), |it| {
                format!("write {}", quoted(it))
            });
        let mut diagnostic =
            at_site(&Finding::general(Code::VersionSuffix, message).help(help), *site, &sources);
        let is_literal = text(*site, &sources).starts_with(b"\"");
        let end = Site { start: site.end - 1, end: site.end - 1, ..*site };
        diagnostic.fix = cured.filter(|_| is_literal).and_then(|_| replace(end, "-0", &sources));
        findings.add_written(diagnostic, analysis.has_run(*site), analysis);
    }
}
