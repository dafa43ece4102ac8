//! Whether a release's pods get a node and its claims a volume.
//!
//! `model` reads the release and the cluster, `simulation` does what the scheduler and the
//! volume binder do, and `findings` explains what went wrong.

mod cluster;
mod findings;
mod model;
mod simulation;
mod summary;

use std::collections::HashSet;

pub use cluster::{Cluster, ClusterError, description};
use model::Inventory;
pub(crate) use model::{CLASS_ANNOTATION, Class, class_field};
use simulation::{Order, Simulation};
pub use summary::{Binding, Placement};

use crate::finding::Finding;
use crate::object::Object;
use crate::reason::Reason;

const DECODING_FAULTS: [Reason; 3] =
    [Reason::UnknownField, Reason::WrongType, Reason::InvalidQuantity];

/// Places `objects` on `cluster`. With no cluster or no nodes, only says what they need of one.
///
/// `refusals` are what [`validate`](crate::validate) found in the same objects.
pub fn place(
    objects: &[Object<'_>],
    namespace: &str,
    cluster: Option<&Cluster>,
    refusals: &[Finding],
) -> (Option<Placement>, Vec<Finding>) {
    let existing = cluster.map(Cluster::objects).unwrap_or_default();
    let inventory = Inventory::new(objects, namespace, &existing);
    let mut found = findings::early_hooks(objects, namespace, &existing);
    let placement = if cluster.is_some_and(Cluster::has_nodes) {
        let likely = Simulation::of(&inventory, Order::Install);
        let reversed = Simulation::of(&inventory, Order::Reversed);
        found.extend(findings::pending_pods(&likely, &reversed));
        found.extend(findings::unbound_claims(&likely));
        found.extend(findings::wrong_volumes(&likely));
        Some(Placement::new(&likely))
    } else {
        found.extend(findings::needs(&inventory));
        None
    };
    // An object that does not decode has a finding already, and its placement means nothing.
    let undecoded = refusals.iter().filter(|finding| DECODING_FAULTS.contains(&finding.code));
    let undecoded: HashSet<_> = undecoded.map(|finding| &finding.object).collect();
    found.retain(|finding| !undecoded.contains(&finding.object));
    (placement, found)
}
