//! What the scheduler and the volume binder read of each object.

mod admission;
mod counters;
mod entries;
mod exclusives;
mod inventory;
mod node;
mod node_rules;
mod pod_rules;
mod resources;
mod storage;
mod workload;

pub(super) use counters::{Counters, RuleCounters};
pub(super) use exclusives::{Disk, HostPort};
pub(super) use inventory::Inventory;
pub(super) use node::{HOSTNAME, Labels, Node, Taint, ZONE};
pub(super) use pod_rules::{PodTerm, Spread};
pub(super) use resources::Resources;
pub(crate) use storage::{CLASS_ANNOTATION, Class, class_field};
pub(super) use storage::{ClaimSpec, Mismatch, Volume};
pub(super) use workload::{Mount, Pod, Replicas, Timing, Workload};
