//! The diff of one release of a repository, and the levels of its findings.

use std::collections::HashSet;

use chartwright::ReleaseBuilder;
use chartwright_project::{ReleaseSpec, Unknown};

use super::inputs::are_the_same;
use crate::Checker;
use crate::code::{Code, Severity};
use crate::diagnostic::Diagnostic;
use crate::diff::{Change, Diff, ReleaseStatus, Upgrade, ValueReuse};
use crate::report::Report;

/// A release at one revision.
pub(super) struct Prepared<'a> {
    pub spec: &'a ReleaseSpec,
    /// Whether a controller deletes the object that declares it, once that leaves the repository.
    pub is_pruned: bool,
    /// The error says why it does not load.
    pub loaded: Result<Loaded, Box<Report>>,
}

pub(super) struct Loaded {
    pub checker: Checker,
    pub release: ReleaseBuilder,
}

/// There is none for a release that is not upgraded.
pub(super) fn diff(
    old: Option<Prepared<'_>>,
    new: Option<Prepared<'_>>,
) -> Option<(ReleaseStatus, Diff)> {
    let (spec, old_spec) = (new.as_ref().or(old.as_ref())?.spec, old.as_ref().map(|it| it.spec));
    let is_pruned = old.as_ref().is_some_and(|it| it.is_pruned);
    let (status, mut diff) = match (old.map(|it| it.loaded), new.map(|it| it.loaded)) {
        (None, None) => return None,
        (_, Some(Err(report))) => (ReleaseStatus::NotCompared, Diff::new_side_failed(*report)),
        (Some(Err(report)), new) => {
            let diff = new.and_then(|new| failure_to_render(&new.ok()?));
            (ReleaseStatus::NotCompared, diff.unwrap_or_else(|| Diff::old_side_failed(*report)))
        }
        (None, Some(Ok(new))) => (ReleaseStatus::Added, new.checker.install(&new.release)),
        (Some(Ok(old)), None) => (ReleaseStatus::Removed, old.checker.uninstall(&old.release)),
        (Some(Ok(old)), Some(Ok(new))) => {
            if are_the_same([(old_spec?, &old.release), (spec, &new.release)]) {
                return None;
            }
            let diff = compare(&old, &new, spec);
            (ReleaseStatus::of_upgrade(&diff), diff)
        }
    };
    diff.findings_mut().retain_mut(|finding| set_level(finding, spec, status, is_pruned));
    Some((status, diff))
}

fn compare(old: &Loaded, new: &Loaded, spec: &ReleaseSpec) -> Diff {
    let mut diff = upgrade(old, new);
    if diff.findings_mut().iter().any(|it| it.is_of_old_side) {
        return failure_to_render(new).unwrap_or(diff);
    }
    let has_regenerated = |it: &Change| it.fields.iter().any(|it| it.is_regenerated);
    if !spec.is_installed()
        && (diff.report().has_errors() || diff.changes().iter().any(has_regenerated))
    {
        let unchanged = Loaded { checker: new.checker.clone(), release: old.release.clone() };
        discount(&mut diff, &upgrade(old, &unchanged));
    }
    diff
}

fn upgrade(old: &Loaded, new: &Loaded) -> Diff {
    // The repository has all values of a release, so none is kept from before.
    let mut upgrade =
        Upgrade::new(old.release.clone(), new.release.clone()).reuse(ValueReuse::Reset);
    upgrade.old_post_rendering.clone_from(&old.checker.options.post_rendering);
    new.checker.upgrade(&upgrade)
}

/// A base that is broken must not hide that the work tree is broken too.
fn failure_to_render(new: &Loaded) -> Option<Diff> {
    Some(new.checker.install(&new.release)).filter(|it| !it.is_compared())
}

/// Nobody has installed a chart's defaults or its test values. So what the base does in an upgrade
/// to itself is no result of the change: its errors become warnings, and its random text is left out.
fn discount(diff: &mut Diff, to_itself: &Diff) {
    let subject = |it: &Diagnostic| (it.code, it.object.clone(), it.field.clone());
    let old = HashSet::<_>::from_iter(to_itself.report().diagnostics().iter().map(subject));
    for finding in diff.findings_mut().iter_mut().filter(|it| !it.is_failure) {
        if finding.severity == Severity::Error && old.contains(&subject(finding)) {
            finding.severity = Severity::Warning;
            finding.notes.push("any upgrade of the base has this too, whatever changes".to_owned());
        }
    }
    diff.drop_regenerated_as_in(to_itself);
}

/// Lowers the level of what is not certain to harm, and says whether it is worth a word.
fn set_level(
    finding: &mut Diagnostic,
    spec: &ReleaseSpec,
    status: ReleaseStatus,
    is_pruned: bool,
) -> bool {
    let lacks_values = spec.gaps.iter().any(|it| it.unknown == Unknown::Values);
    let level = match status {
        ReleaseStatus::Unchanged if finding.severity == Severity::Note => return false,
        ReleaseStatus::Removed if !spec.is_installed() => return false,
        // Only a controller that prunes is sure to uninstall a release that is no longer declared.
        ReleaseStatus::Removed if finding.code == Code::DataLoss && !is_pruned => Severity::Warning,
        // A chart may ask for values, and a check says whether that is a fault.
        _ if finding.is_refusal && (spec.is_defaults() || lacks_values) => Severity::Note,
        _ if finding.is_of_old_side => Severity::Warning,
        _ => Severity::Error,
    };
    finding.severity = finding.severity.max(level);
    true
}
