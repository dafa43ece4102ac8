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

use std::collections::HashSet;

use crate::code::Code;
use crate::finding::Finding;
use crate::object::Object;
use model::Inventory;
use simulation::{Order, Outcome};

const MISREADINGS: [Code; 3] = [Code::UnknownField, Code::WrongType, Code::InvalidQuantity];

/// Places `objects` on `cluster`. With no cluster, only says what they need of one.
pub(crate) fn judge(
    objects: &[Object<'_>],
    namespace: &str,
    cluster: Option<&Cluster>,
    findings: &mut Vec<Finding>,
) -> Option<Placement> {
    let existing = cluster.map(Cluster::objects).unwrap_or_default();
    let inventory = Inventory::new(objects, namespace, &existing);
    let mut found = findings::early_hooks(objects, namespace, &existing);
    let placement = if cluster.is_some() {
        let likely = Outcome::of(&inventory, Order::Install);
        let reversed = Outcome::of(&inventory, Order::Reversed);
        found.extend(findings::pending_pods(&likely, &reversed));
        found.extend(findings::unbound_claims(&likely));
        found.extend(findings::wrong_volumes(&likely));
        Some(Placement::new(&likely))
    } else {
        found.extend(findings::needs(&inventory));
        None
    };
    // What follows from a field that was misread is not a second fault.
    let misread = findings.iter().filter(|finding| MISREADINGS.contains(&finding.code));
    let misread: HashSet<_> = misread.map(|finding| &finding.object).collect();
    found.retain(|finding| !misread.contains(&finding.object));
    findings.append(&mut found);
    placement
}
