//! The claims that a StatefulSet makes: one for each of its claim templates and each of its pods.

use std::ops::Range;

use super::plan::Member;
use crate::field::Field;
use crate::phrases::quoted;

/// The claims of one template.
pub(super) struct ClaimSet<'a> {
    pub owner: Member<'a>,
    pub template: Field<'a>,
    /// Their names without the dash and the ordinal.
    pub stem: String,
    pub ordinals: Range<i64>,
}

pub(super) fn claim_sets(owner: Member<'_>) -> impl Iterator<Item = ClaimSet<'_>> {
    let spec = owner.object.root.get("spec");
    let is_set = (owner.identity.group, owner.identity.kind) == ("apps", "StatefulSet");
    let start = spec.at("ordinals.start").int().unwrap_or(0);
    let end = start.saturating_add(spec.get("replicas").int().unwrap_or(1));
    spec.get("volumeClaimTemplates").items().filter(move |_| is_set).map(move |template| {
        let stem = format!("{}-{}", template.at("metadata.name").text(), owner.object.name);
        ClaimSet { owner, template, stem, ordinals: start..end }
    })
}

impl ClaimSet<'_> {
    /// Such as "the claims `data-db-0` to `data-db-2`".
    pub fn named(&self, ordinals: &Range<i64>) -> String {
        let [first, last] =
            [ordinals.start, ordinals.end - 1].map(|it| quoted(&format!("{}-{it}", self.stem)));
        if first == last {
            format!("the claim {first}")
        } else {
            format!("the claims {first} to {last}")
        }
    }

    /// Whether the set's retention policy deletes claims `whenDeleted` or `whenScaled`.
    pub fn is_deleted(&self, when: &'static str) -> bool {
        let policy = self.owner.object.root.at("spec.persistentVolumeClaimRetentionPolicy");
        policy.get(when).text() == "Delete"
    }
}
