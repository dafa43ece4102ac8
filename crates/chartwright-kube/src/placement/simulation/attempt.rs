//! One attempt to find nodes for the waiting pods of one workload.

use std::collections::BTreeMap;

use super::binder::{Binder, Mounted};
use super::neighbours::Neighbours;
use super::occupancy::Occupancy;
use super::ranking::Ranking;
use super::{Obstacle, Order, Refusal, WorkloadResult};
use crate::field::Field;
use crate::placement::model::{Inventory, Node, Pod, Replicas, Taint, Workload};

/// How many nodes are compared for one pod. In a larger cluster the scheduler also takes a sample.
const BATCH_SIZE: usize = 100;

pub(super) struct Attempt<'s, 'a> {
    inventory: &'a Inventory<'a>,
    workload: &'a Workload<'a>,
    occupancy: &'s mut Occupancy<'a>,
    binder: &'s mut Binder<'a>,
    neighbours: Neighbours<'a>,
    ranking: Ranking<'a>,
    /// Whether a refusal must cover every node. Otherwise it may leave out those that the pod's
    /// affinity rules out, since the workload is tried again.
    is_last: bool,
}

impl<'s, 'a> Attempt<'s, 'a> {
    pub fn new(
        inventory: &'a Inventory<'a>,
        workload: &'a Workload<'a>,
        occupancy: &'s mut Occupancy<'a>,
        binder: &'s mut Binder<'a>,
        order: Order,
        is_last: bool,
    ) -> Attempt<'s, 'a> {
        Attempt {
            neighbours: Neighbours::new(workload.first_pod(), inventory),
            ranking: Ranking::new(inventory, workload, occupancy, order),
            inventory,
            workload,
            occupancy,
            binder,
            is_last,
        }
    }

    pub fn place(mut self, result: &mut WorkloadResult<'a>) {
        let are_alike =
            self.workload.replicas != Replicas::PerNode && !self.inventory.selects_single_pods;
        let has_own_claims = self.workload.claim_templates().next().is_some();
        let one_stops_all = are_alike && !has_own_claims || self.workload.starts_in_order();
        // Set once a pod fits no node for reasons that its own claims have no part in.
        let mut no_node_fits = false;
        result.refusal = None;
        for pod in std::mem::take(&mut result.queue) {
            if one_stops_all && result.refusal.is_some() {
                result.queue.push(pod);
            } else if no_node_fits {
                // The claims of a pending pod are created all the same.
                self.binder.mount(pod).ok();
                result.queue.push(pod);
            } else if let Err(refusal) = self.place_pod(pod, &mut result.evicted) {
                no_node_fits = are_alike && refusal.is_regardless_of_claims();
                result.refusal.get_or_insert(refusal);
                result.queue.push(pod);
            } else {
                result.placed += 1;
            }
        }
    }

    fn place_pod(&mut self, pod: Pod<'a>, evicted: &mut Vec<Pod<'a>>) -> Result<(), Refusal<'a>> {
        let mounted = self.binder.mount(pod);
        if let Some(name) = self.workload.node_name() {
            if let Some(node) = self.inventory.node_number(name) {
                self.occupancy.add(pod, node);
            }
            return Ok(());
        }
        if let Some(hold) = holding_field(self.workload.spec) {
            return Err(Refusal::Held(hold));
        }
        let mounted = mounted?;
        if self.inventory.selects_single_pods {
            self.neighbours = Neighbours::new(pod, self.inventory);
        }
        let node = self
            .choose_node(pod, &mounted)
            .or_else(|refusal| self.make_room(&mounted, &refusal, evicted).ok_or(refusal))?;
        self.binder.attach(&mounted, pod, node);
        self.occupancy.add(pod, node);
        self.ranking.add_sibling(node);
        Ok(())
    }

    fn choose_node(&mut self, pod: Pod<'a>, mounted: &Mounted) -> Result<usize, Refusal<'a>> {
        let few_nodes = match self.workload.replicas {
            Replicas::PerNode => Some(vec![pod.ordinal as usize]),
            Replicas::Count(_) if self.is_last => None,
            Replicas::Count(_) => self.neighbours.nodes_by_affinity(BATCH_SIZE, self.occupancy),
        };
        let chosen = match &few_nodes {
            Some(nodes) => self.best_of(nodes.iter().copied(), mounted),
            None => self.search(mounted),
        };
        chosen.ok_or_else(|| {
            let mut by_obstacle: BTreeMap<_, Vec<_>> = BTreeMap::new();
            for node in few_nodes.unwrap_or_else(|| (0..self.inventory.nodes.len()).collect()) {
                if let Some(obstacle) = self.obstacle(node, mounted) {
                    by_obstacle.entry(obstacle).or_default().push(node);
                }
            }
            Refusal::Nodes(by_obstacle)
        })
    }

    /// The best node of the first batch in which any fits. A batch takes nodes from all over the
    /// list, and each search starts at the batch after the last, so all nodes get their turn.
    fn search(&mut self, mounted: &Mounted) -> Option<usize> {
        let nodes = self.inventory.nodes.len();
        let batches = nodes.div_ceil(BATCH_SIZE);
        (0..batches).find_map(|_| {
            let batch = self.occupancy.next_batch;
            self.occupancy.next_batch = (batch + 1) % batches;
            self.best_of((batch..nodes).step_by(batches), mounted)
        })
    }

    fn best_of(&self, nodes: impl Iterator<Item = usize>, mounted: &Mounted) -> Option<usize> {
        let fitting = nodes.filter(|&node| self.obstacle(node, mounted).is_none());
        self.ranking.best(&Vec::from_iter(fitting), &self.neighbours, self.occupancy)
    }

    /// Finds a node that takes the pod once some of the cluster's less important pods are gone.
    fn make_room(
        &mut self,
        mounted: &Mounted,
        refusal: &Refusal<'a>,
        evicted: &mut Vec<Pod<'a>>,
    ) -> Option<usize> {
        let (Refusal::Nodes(by_obstacle), true) = (refusal, self.workload.preempts) else {
            return None;
        };
        // Nodes that only lack resources come first: eviction is most likely to help there.
        let (full, others): (Vec<_>, Vec<_>) = by_obstacle
            .iter()
            .filter(|(obstacle, _)| obstacle.is_due_to_other_pods())
            .partition(|(obstacle, _)| matches!(obstacle, Obstacle::Resource(_)));
        let mut nodes = full.into_iter().chain(others).flat_map(|(_, nodes)| nodes).copied();
        nodes.find(|&node| self.make_room_on(node, mounted, evicted))
    }

    /// Evicts as few pods as will do, or none if all would not.
    fn make_room_on(&mut self, node: usize, mounted: &Mounted, evicted: &mut Vec<Pod<'a>>) -> bool {
        let victims = self.occupancy.residents_below(self.workload.priority, node);
        victims.iter().for_each(|victim| self.occupancy.remove(victim.workload));
        if victims.is_empty() || self.obstacle(node, mounted).is_some() {
            victims.iter().for_each(|victim| self.occupancy.add(*victim, node));
            return false;
        }
        for victim in victims {
            self.occupancy.add(victim, node);
            if self.obstacle(node, mounted).is_some() {
                self.occupancy.remove(victim.workload);
                evicted.push(victim);
            }
        }
        true
    }

    fn obstacle(&self, node: usize, mounted: &Mounted) -> Option<Obstacle<'a>> {
        let taken_port =
            || self.workload.host_ports.iter().position(|port| self.occupancy.is_taken(port, node));
        let taken_disk =
            || self.workload.disks.iter().position(|disk| self.occupancy.is_attached(disk, node));
        node_obstacle(self.workload, &self.inventory.nodes[node])
            .or_else(|| self.neighbours.obstacle(node, self.occupancy))
            .or_else(|| taken_port().map(Obstacle::HostPort))
            .or_else(|| taken_disk().map(Obstacle::Disk))
            .or_else(|| self.binder.volumes_on(mounted, node).err())
            .or_else(|| {
                self.workload.requests.lacking_in(self.occupancy.free(node)).map(Obstacle::Resource)
            })
            .or_else(|| self.neighbours.skew(node, self.occupancy))
    }
}

/// What rules a node out whatever runs on it.
fn node_obstacle<'a>(workload: &Workload<'a>, node: &Node<'a>) -> Option<Obstacle<'a>> {
    let rules = &workload.node_rules.filter;
    if !node.meets(&rules.selector) {
        Some(Obstacle::NodeSelector)
    } else if !rules.affinity_selects(node) {
        Some(Obstacle::NodeAffinity)
    } else if node.is_cordoned && !rules.tolerates(&Taint::CORDON) {
        Some(Obstacle::Cordon)
    } else {
        rules.untolerated_taint(node).map(Obstacle::Taint)
    }
}

/// The field that keeps a pod from the default scheduler, if there is one.
fn holding_field(spec: Field<'_>) -> Option<Field<'_>> {
    let scheduler = spec.get("schedulerName");
    let gate = spec.get("schedulingGates").items().next().map(|gate| gate.get("name"));
    gate.or(Some(scheduler).filter(|name| !matches!(name.text(), "" | "default-scheduler")))
}
