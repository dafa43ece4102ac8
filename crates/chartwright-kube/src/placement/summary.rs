//! The result of placing a release, as callers see it.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Serialize, Serializer};

use super::simulation::{ClaimState, Simulation};

/// What becomes of a release's pods and claims on a [`Cluster`](super::Cluster).
///
/// Where two objects differ only in their namespace, the later one's key starts with `namespace/`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Placement {
    /// Every workload as `Kind/name`, with the number of its pods that get no node.
    pub pending_pods: BTreeMap<String, u64>,
    /// Every claim that the release makes or mounts, by name.
    pub claims: BTreeMap<String, Binding>,
}

/// What a claim gets. It prints as `bound:VOLUME`, `provisioned:CLASS` or `pending`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Binding {
    /// The volume of this name, which exists or is part of the release.
    Bound(String),
    /// A new volume from this storage class.
    Provisioned(String),
    /// No volume.
    Pending,
}

impl Placement {
    pub(super) fn new(simulation: &Simulation<'_>) -> Placement {
        let mut placement = Placement::default();
        for result in &simulation.results {
            let (namespace, id) = (result.workload.namespace, result.workload.object.id());
            insert(&mut placement.pending_pods, namespace, id, result.pending);
        }
        for claim in simulation.binder.claims_of_release() {
            let binding = match claim.state {
                ClaimState::Bound(volume) => Binding::Bound(volume.name.to_owned()),
                ClaimState::BoundToUnlisted(name) => Binding::Bound(name.to_owned()),
                ClaimState::Provisioned { class, .. } => {
                    Binding::Provisioned(class.name.to_owned())
                }
                ClaimState::AwaitsPod(_) | ClaimState::Unbound => Binding::Pending,
            };
            insert(&mut placement.claims, claim.spec.namespace, claim.name.clone(), binding);
        }
        placement
    }
}

fn insert<T>(entries: &mut BTreeMap<String, T>, namespace: &str, name: String, value: T) {
    let key = if entries.contains_key(&name) { format!("{namespace}/{name}") } else { name };
    entries.insert(key, value);
}

impl fmt::Display for Binding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Binding::Bound(volume) => write!(f, "bound:{volume}"),
            Binding::Provisioned(class) => write!(f, "provisioned:{class}"),
            Binding::Pending => f.write_str("pending"),
        }
    }
}

impl Serialize for Binding {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
