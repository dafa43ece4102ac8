//! What a Kubernetes that is newer than the table may have added, and what it cannot have.

use super::{MINORS, Resource, Shape};
use crate::finding::Finding;
use crate::object::Object;
use crate::reason::Reason;

/// Whether a later release may serve an object whose API version and kind the table lacks.
pub(super) fn may_be_new_kind(object: &Object<'_>) -> bool {
    let is_current = |it: &Resource| it.known.contains(*MINORS.end());
    let in_group = || Resource::all().filter(|it| it.group() == object.group());
    let Some(rank) = version_rank(object.version()) else {
        return false;
    };
    let namesakes = || in_group().filter(|it| it.kind().eq_ignore_ascii_case(object.kind));
    if namesakes().next().is_none() {
        // A kind of another group is in the wrong API version, and not new.
        let is_elsewhere = Resource::all().any(|it| it.kind().eq_ignore_ascii_case(object.kind));
        return !is_elsewhere && in_group().any(|it| is_current(&it));
    }
    // A kind that was removed does not come back, and its versions only move forward.
    let rank_of = |it: Resource| version_rank(it.api_version().rsplit('/').next()?);
    namesakes().any(|it| is_current(&it) && it.kind() == object.kind)
        && namesakes().filter(is_current).all(|it| rank_of(it) < Some(rank))
}

/// Whether a later release may have `key` in a struct that lacks it in the table.
pub(crate) fn may_be_new_field(owner: Shape, key: &str) -> bool {
    let was_removed = owner.versions_with(key).first().is_some();
    !was_removed && !owner.members().any(|(known, _)| known.eq_ignore_ascii_case(key))
}

/// Turns a finding about an unknown kind or field into a note that `subject` was not checked.
pub(crate) fn not_checked(finding: Finding, subject: &str) -> Finding {
    let message = format!(
        "{subject} was not checked: Kubernetes 1.{}, the newest that is built in, does not have it",
        MINORS.end()
    );
    Finding { code: Reason::NearestVersion, message, ..finding }
}

/// Orders versions as they are released: `v1alpha1`, `v1beta1`, `v1beta2`, `v1`, `v2alpha1`.
fn version_rank(version: &str) -> Option<(u32, u32, u32)> {
    let numbers = version.strip_prefix('v')?;
    for (stage, name) in (0..).zip(["alpha", "beta"]) {
        if let Some((major, revision)) = numbers.split_once(name) {
            return Some((major.parse().ok()?, stage, revision.parse().ok()?));
        }
    }
    Some((numbers.parse().ok()?, 2, 0))
}
