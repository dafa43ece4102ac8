//! The state of a claim, and the state that it starts in.

use crate::placement::model::{ClaimSpec, Class, Inventory, Mismatch, Node, Volume, ZONE};

#[derive(Clone, Copy)]
pub(crate) enum ClaimState<'a> {
    Bound(&'a Volume<'a>),
    /// Bound already, to a volume of this name that the cluster's description leaves out.
    BoundToUnlisted(&'a str),
    /// A new volume, in a zone if a pod's node chose one.
    Provisioned {
        class: &'a Class<'a>,
        zone: Option<&'a str>,
    },
    AwaitsPod(&'a Class<'a>),
    Unbound,
}

impl<'a> ClaimState<'a> {
    /// What becomes of the claim `name` before any pod is placed. No claim has a `free` volume yet.
    pub(super) fn first(
        spec: &ClaimSpec<'a>,
        name: &str,
        mut free: impl Iterator<Item = &'a Volume<'a>> + Clone,
        inventory: &'a Inventory<'a>,
    ) -> ClaimState<'a> {
        let class_name = inventory.class_name(spec);
        let is_reserved = |volume: &Volume<'_>| volume.is_reserved_for(spec.namespace, name);
        if let Some(volume) = free.clone().find(|volume| volume.is_bound && is_reserved(volume)) {
            return ClaimState::Bound(volume);
        }
        if let Some(wanted) = spec.volume_name() {
            let accepts = |volume: &Volume<'_>| {
                let mut mismatches = volume.mismatches(spec, class_name);
                is_reserved(volume)
                    || volume.reserved_for.is_none()
                        && mismatches.all(|kind| kind == Mismatch::Selector)
            };
            return match free.find(|volume| volume.name == wanted && accepts(volume)) {
                Some(volume) => ClaimState::Bound(volume),
                None if spec.object.root.at("status.phase").text() == "Bound" => {
                    ClaimState::BoundToUnlisted(wanted)
                }
                None => ClaimState::Unbound,
            };
        }
        let class = inventory.classes.get(class_name);
        let waits = class.is_some_and(|class| class.waits_for_pod);
        let matching = free.filter(|volume| {
            let mut mismatches = volume.mismatches(spec, class_name);
            match volume.reserved_for {
                Some(_) => {
                    is_reserved(volume)
                        && mismatches
                            .all(|kind| matches!(kind, Mismatch::Class | Mismatch::Selector))
                }
                None => !waits && mismatches.next().is_none(),
            }
        });
        let best = matching.min_by_key(|volume| {
            (volume.access_modes.len(), !is_reserved(volume), volume.capacity)
        });
        match (best, class) {
            (Some(volume), _) => ClaimState::Bound(volume),
            (None, Some(class)) if waits => ClaimState::AwaitsPod(class),
            (None, Some(class)) if class.provisions() => {
                ClaimState::Provisioned { class, zone: None }
            }
            (None, _) => ClaimState::Unbound,
        }
    }

    /// Whether a pod on `node` can mount the claim's volume.
    pub fn reaches(self, node: &Node<'_>) -> bool {
        match self {
            ClaimState::Bound(volume) => volume.reaches(node),
            ClaimState::Provisioned { zone: Some(zone), .. } => node.label(ZONE) == Some(zone),
            ClaimState::Provisioned { class, zone: None } => class.allows(node),
            ClaimState::BoundToUnlisted(_) => true,
            ClaimState::AwaitsPod(_) | ClaimState::Unbound => false,
        }
    }
}
