//! Plays out an install: claims are bound, and pods are given nodes one by one.

mod attempt;
mod binder;
mod claim_state;
mod neighbours;
mod occupancy;
mod ranking;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::model::{Inventory, Pod, Replicas, Taint, Timing, Workload};
use crate::field::Field;
use attempt::Attempt;
pub(super) use binder::{Binder, Claim};
pub(super) use claim_state::ClaimState;
use occupancy::Occupancy;

/// No more replicas than this are placed one by one. DaemonSets do not count.
const MOST_REPLICAS: u64 = 10_000;
/// The order in which Helm creates workloads.
const INSTALL_ORDER: [&str; 8] = [
    "DaemonSet",
    "Pod",
    "ReplicationController",
    "ReplicaSet",
    "Deployment",
    "StatefulSet",
    "Job",
    "CronJob",
];

/// How to settle what the real scheduler leaves to chance.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    /// Workloads come as Helm creates them, close on each other's heels, and the first of equally
    /// good nodes wins.
    Install,
    /// The opposite on every count.
    Reversed,
}

pub(super) struct Outcome<'a> {
    pub inventory: &'a Inventory<'a>,
    /// One for each workload of the release, in its order.
    pub fates: Vec<Fate<'a>>,
    pub binder: Binder<'a>,
}

/// What became of one workload's pods.
pub(super) struct Fate<'a> {
    pub workload: &'a Workload<'a>,
    pub wanted: u64,
    pub placed: u64,
    pub pending: u64,
    /// The replicas past the limit that might fit, and are not counted as pending.
    pub unjudged: u64,
    /// Why the first pending pod is pending.
    pub refusal: Option<Refusal<'a>>,
    /// The cluster's pods that had to make room.
    pub evicted: Vec<Pod<'a>>,
    /// The pods without a node, of those within the limit.
    queue: Vec<Pod<'a>>,
}

/// Why a pod gets no node. Numbers are those of the binder's claims.
pub(super) enum Refusal<'a> {
    /// This gate or `schedulerName` keeps it from the default scheduler.
    Held(Field<'a>),
    /// This `claimName` names no claim.
    MissingClaim(Field<'a>),
    UnboundClaim,
    /// Another pod has this ReadWriteOncePod claim.
    ExclusiveClaim(usize),
    /// Every node, under the first obstacle that it puts up.
    Nodes(BTreeMap<Obstacle<'a>, Vec<usize>>),
}

/// Why one node will not do. Nodes are tested in this order, so the greatest obstacle is the one
/// that stopped the nodes that came closest. Numbers are positions in the pod's own lists.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Obstacle<'a> {
    NodeSelector,
    NodeAffinity,
    Cordon,
    Taint(Taint<'a>),
    SpreadLabel(usize),
    AntiAffinity(usize),
    /// An anti-affinity term of another workload.
    Shunned {
        workload: usize,
        term: usize,
    },
    Affinity(usize),
    HostPort(usize),
    Disk(usize),
    /// The volume of this claim is out of the node's reach.
    VolumeElsewhere(usize),
    /// This claim can get no volume on the node.
    NoVolume(usize),
    Resource(&'a str),
    Skew(usize),
}

impl Obstacle<'_> {
    /// Whether evicting pods from the node might remove it.
    fn is_due_to_other_pods(self) -> bool {
        use Obstacle::{AntiAffinity, Disk, HostPort, Resource, Shunned, Skew};
        matches!(
            self,
            AntiAffinity(_) | Shunned { .. } | HostPort(_) | Disk(_) | Resource(_) | Skew(_)
        )
    }
}

impl<'a> Outcome<'a> {
    pub fn of(inventory: &'a Inventory<'a>, order: Order) -> Outcome<'a> {
        let limit = replica_limit(inventory);
        let mut outcome = Outcome {
            inventory,
            fates: inventory
                .release()
                .map(|workload| Fate::new(workload, inventory, limit))
                .collect(),
            binder: Binder::new(inventory),
        };
        let mut occupancy = Occupancy::new(inventory);
        for hook in queued(inventory, Timing::Before, order) {
            outcome.settle(vec![hook], &mut occupancy.clone(), order);
        }
        outcome.settle(queued(inventory, Timing::Lasting, order), &mut occupancy, order);
        for visitor in queued(inventory, Timing::After, order) {
            outcome.settle(vec![visitor], &mut occupancy.clone(), order);
        }
        outcome
    }

    /// Tries the workloads in turn, and again for as long as one's pods may open a node to another's.
    fn settle(&mut self, workloads: Vec<usize>, occupancy: &mut Occupancy<'a>, order: Order) {
        let mut unsettled = workloads.clone();
        loop {
            let mut has_placed = false;
            for &workload in &unsettled {
                let fate = &mut self.fates[workload];
                let before = fate.placed;
                Attempt::new(self.inventory, fate.workload, occupancy, &mut self.binder, order)
                    .place(fate);
                has_placed |= fate.placed > before;
            }
            unsettled.retain(|&workload| self.fates[workload].awaits_other_pods());
            if unsettled.is_empty() || !has_placed {
                break;
            }
            // A chain of affinities resolves in one sweep, whichever way it points.
            unsettled.reverse();
        }
        let free_places = occupancy.free_places();
        for workload in workloads {
            self.fates[workload].count_pending(free_places);
        }
    }
}

fn queued(inventory: &Inventory<'_>, timing: Timing, order: Order) -> Vec<usize> {
    let mut workloads: Vec<_> =
        inventory.release().filter(|workload| workload.timing() == timing).collect();
    workloads.sort_by_key(|workload| {
        INSTALL_ORDER.iter().position(|kind| *kind == workload.object.kind)
    });
    if order == Order::Reversed {
        workloads.reverse();
    }
    // A pod of higher priority would evict the others to get the same result.
    workloads.sort_by_key(|workload| (workload.node_name().is_none(), Reverse(workload.priority)));
    workloads.iter().map(|workload| workload.id).collect()
}

/// How many replicas each workload may have for all together to stay within the limit.
fn replica_limit(inventory: &Inventory<'_>) -> u64 {
    let total = |limit: u64| -> u64 {
        let counts = inventory.release().map(|workload| match workload.replicas {
            Replicas::Count(count) => count.min(limit),
            Replicas::PerNode => 0,
        });
        counts.sum()
    };
    let mut limits =
        std::iter::successors(Some(MOST_REPLICAS), |limit| (*limit > 1).then_some(limit / 2));
    limits.find(|&limit| total(limit) <= MOST_REPLICAS).unwrap_or(1)
}

impl<'a> Fate<'a> {
    fn new(workload: &'a Workload<'a>, inventory: &Inventory<'a>, limit: u64) -> Fate<'a> {
        let (wanted, ordinals): (u64, Vec<u64>) = match workload.replicas {
            Replicas::Count(count) => {
                let first = workload.first_pod().ordinal;
                (count, (first..first + count.min(limit)).collect())
            }
            Replicas::PerNode => {
                let hosts = inventory.nodes.iter().zip(0..).filter(|(node, _)| {
                    workload.node_rules.admits(node)
                        && workload.node_name().is_none_or(|name| name == node.name)
                });
                let hosts: Vec<_> = hosts.map(|(_, number)| number).collect();
                (hosts.len() as u64, hosts)
            }
        };
        let queue = ordinals.into_iter().map(|ordinal| Pod { workload, ordinal }).collect();
        Fate {
            workload,
            wanted,
            placed: 0,
            pending: 0,
            unjudged: 0,
            refusal: None,
            evicted: Vec::new(),
            queue,
        }
    }

    fn awaits_other_pods(&self) -> bool {
        let rules = &self.workload.pod_rules;
        matches!(self.refusal, Some(Refusal::Nodes(_)))
            && !(rules.affinity.is_empty() && rules.spreads.is_empty())
    }

    fn count_pending(&mut self, free_places: u64) {
        let unplaced = self.wanted - self.placed;
        if self.queue.is_empty() {
            self.unjudged = unplaced.min(free_places);
        }
        self.pending = unplaced - self.unjudged;
        if self.workload.starts_in_order() {
            self.pending = self.pending.min(1);
        }
    }
}
