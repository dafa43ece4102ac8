//! Simulates an install: claims are bound, and pods are given nodes one by one.

mod attempt;
mod binder;
mod claim_state;
mod neighbours;
mod occupancy;
mod pod_count;
mod ranking;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use attempt::Attempt;
pub(super) use binder::{Binder, Claim};
pub(super) use claim_state::ClaimState;
use occupancy::Occupancy;

use super::model::{Inventory, Pod, Replicas, Taint, Timing, Workload};
use crate::field::Field;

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

/// How to decide what the real scheduler leaves to chance.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    /// Workloads come in the order in which Helm creates them, and the first of equal nodes wins.
    Install,
    /// Workloads come in the reverse order, and the last of equal nodes wins.
    Reversed,
}

/// A finished simulation in one order.
pub(super) struct Simulation<'a> {
    pub inventory: &'a Inventory<'a>,
    /// One for each workload of the release, in its order.
    pub results: Vec<WorkloadResult<'a>>,
    pub binder: Binder<'a>,
}

/// The result of the simulation for one workload.
pub(super) struct WorkloadResult<'a> {
    pub workload: &'a Workload<'a>,
    pub wanted: u64,
    pub placed: u64,
    pub pending: u64,
    /// The replicas past the limit that might fit, and are not counted as pending.
    pub unsimulated: u64,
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
    /// Every node, under the first obstacle that rules it out.
    Nodes(BTreeMap<Obstacle<'a>, Vec<usize>>),
}

/// Why a pod does not fit a node. Nodes are tested in this order, so the greatest obstacle is the one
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
    OthersAntiAffinity {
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

impl Refusal<'_> {
    /// Whether a pod that differs only in its claims would fit no node either.
    fn is_regardless_of_claims(&self) -> bool {
        let is_of_claim =
            |it: &Obstacle<'_>| matches!(it, Obstacle::VolumeElsewhere(_) | Obstacle::NoVolume(_));
        matches!(self, Refusal::Nodes(nodes) if !nodes.keys().any(is_of_claim))
    }
}

impl Obstacle<'_> {
    /// Whether evicting pods from the node might remove it.
    fn is_due_to_other_pods(self) -> bool {
        use Obstacle::{AntiAffinity, Disk, HostPort, OthersAntiAffinity, Resource, Skew};
        matches!(
            self,
            AntiAffinity(_)
                | OthersAntiAffinity { .. }
                | HostPort(_)
                | Disk(_)
                | Resource(_)
                | Skew(_)
        )
    }
}

impl<'a> Simulation<'a> {
    pub fn of(inventory: &'a Inventory<'a>, order: Order) -> Simulation<'a> {
        let limit = replica_limit(inventory);
        let mut simulation = Simulation {
            inventory,
            results: inventory
                .release()
                .map(|workload| WorkloadResult::new(workload, inventory, limit))
                .collect(),
            binder: Binder::new(inventory),
        };
        let mut occupancy = Occupancy::new(inventory);
        for hook in queued(inventory, Timing::Before, order) {
            simulation.run_to_completion(hook, &mut occupancy, order);
        }
        simulation.place_all(queued(inventory, Timing::Lasting, order), &mut occupancy, order);
        for job in queued(inventory, Timing::After, order) {
            simulation.run_to_completion(job, &mut occupancy, order);
        }
        simulation
    }

    /// Places the pods of a hook or a scheduled job, then leaves the nodes as they were before.
    fn run_to_completion(&mut self, workload: usize, occupancy: &mut Occupancy<'a>, order: Order) {
        self.place_all(vec![workload], occupancy, order);
        let result = &self.results[workload];
        occupancy.remove(result.workload);
        result.evicted.iter().for_each(|pod| occupancy.add_resident(*pod));
    }

    /// Tries the workloads in turn. Those that wait for other pods are tried again while any are placed.
    fn place_all(&mut self, workloads: Vec<usize>, occupancy: &mut Occupancy<'a>, order: Order) {
        let mut waiting = workloads.clone();
        let mut is_last = false;
        while !waiting.is_empty() {
            let mut has_placed = false;
            for &workload in &waiting {
                let (result, binder) = (&mut self.results[workload], &mut self.binder);
                let before = result.placed;
                Attempt::new(self.inventory, result.workload, occupancy, binder, order, is_last)
                    .place(result);
                has_placed |= result.placed > before;
            }
            if is_last && !has_placed {
                break;
            }
            is_last |= !has_placed;
            waiting.retain(|&workload| self.results[workload].awaits_other_pods());
            // A chain of affinities that points the other way is then placed in one pass.
            waiting.reverse();
        }
        for workload in workloads {
            self.results[workload].count_pending(occupancy);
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

impl<'a> WorkloadResult<'a> {
    fn new(
        workload: &'a Workload<'a>,
        inventory: &Inventory<'a>,
        limit: u64,
    ) -> WorkloadResult<'a> {
        let (wanted, ordinals): (u64, Vec<u64>) = match workload.replicas {
            Replicas::Count(count) => {
                let first = workload.first_pod().ordinal;
                (count, (first..first + count.min(limit)).collect())
            }
            Replicas::PerNode => {
                let hosts = inventory.nodes.iter().zip(0..).filter(|(node, _)| {
                    workload.node_rules.filter.admits(node)
                        && workload.node_name().is_none_or(|name| name == node.name)
                });
                let hosts: Vec<_> = hosts.map(|(_, number)| number).collect();
                (hosts.len() as u64, hosts)
            }
        };
        let queue = ordinals.into_iter().map(|ordinal| Pod { workload, ordinal }).collect();
        WorkloadResult {
            workload,
            wanted,
            placed: 0,
            pending: 0,
            unsimulated: 0,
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

    fn count_pending(&mut self, occupancy: &Occupancy<'a>) {
        let unplaced = self.wanted - self.placed;
        if self.queue.is_empty() && unplaced > 0 {
            self.unsimulated = unplaced.min(occupancy.free_places());
        }
        self.pending = unplaced - self.unsimulated;
        if self.workload.starts_in_order() {
            self.pending = self.pending.min(1);
        }
    }
}
