//! Whether a release's pods get a node and its claims a volume.
//!
//! `model` reads the release and the cluster, `simulation` plays the scheduler and the volume
//! binder, and `findings` explains what went wrong.

mod cluster;
mod findings;
mod model;
mod simulation;
mod summary;

pub use cluster::{Cluster, ClusterError};
pub use summary::{Binding, Placement};

use crate::finding::Finding;
use crate::object::Object;
use model::Inventory;
use simulation::{Order, Outcome};

/// Places `objects` on `cluster`. With no cluster, only says what they need of one.
pub(crate) fn judge(
    objects: &[Object<'_>],
    namespace: &str,
    cluster: Option<&Cluster>,
    findings: &mut Vec<Finding>,
) -> Option<Placement> {
    let existing = cluster.map(Cluster::objects).unwrap_or_default();
    let inventory = Inventory::new(objects, namespace, &existing);
    findings.extend(findings::early_hooks(objects, namespace, &existing));
    if cluster.is_none() {
        findings.extend(findings::needs(&inventory));
        return None;
    }
    let likely = Outcome::of(&inventory, Order::Install);
    let reversed = Outcome::of(&inventory, Order::Reversed);
    findings.extend(findings::pending_pods(&likely, &reversed));
    findings.extend(findings::unbound_claims(&likely));
    findings.extend(findings::wrong_volumes(&likely));
    Some(Placement::new(&likely))
}
