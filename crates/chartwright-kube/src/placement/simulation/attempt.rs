//! One try at finding nodes for the waiting pods of one workload.

use std::collections::BTreeMap;

use super::binder::{Binder, Mounted};
use super::neighbours::Neighbours;
use super::occupancy::Occupancy;
use super::ranking::Ranking;
use super::{Fate, Obstacle, Order, Refusal};
use crate::field::Field;
use crate::placement::model::{Inventory, Node, Pod, Replicas, Taint, Workload};

pub(super) struct Attempt<'s, 'a> {
    inventory: &'a Inventory<'a>,
    workload: &'a Workload<'a>,
    occupancy: &'s mut Occupancy<'a>,
    binder: &'s mut Binder<'a>,
    /// For each node, what rules it out however empty it is.
    fences: Vec<Option<Obstacle<'a>>>,
    neighbours: Neighbours<'a>,
    ranking: Ranking<'a>,
}

impl<'s, 'a> Attempt<'s, 'a> {
    pub fn new(
        inventory: &'a Inventory<'a>,
        workload: &'a Workload<'a>,
        occupancy: &'s mut Occupancy<'a>,
        binder: &'s mut Binder<'a>,
        order: Order,
    ) -> Attempt<'s, 'a> {
        Attempt {
            fences: inventory.nodes.iter().map(|node| fence(workload, node)).collect(),
            neighbours: Neighbours::new(workload.first_pod(), inventory, occupancy),
            ranking: Ranking::new(inventory, workload, occupancy, order),
            inventory,
            workload,
            occupancy,
            binder,
        }
    }

    pub fn place(mut self, fate: &mut Fate<'a>) {
        let are_alike = self.workload.replicas != Replicas::PerNode
            && self.workload.claim_templates().next().is_none()
            && !self.inventory.singles_out_pods;
        let one_stops_all = are_alike || self.workload.starts_in_order();
        fate.refusal = None;
        for pod in std::mem::take(&mut fate.queue) {
            if one_stops_all && fate.refusal.is_some() {
                fate.queue.push(pod);
            } else if let Err(refusal) = self.place_pod(pod, &mut fate.evicted) {
                fate.refusal.get_or_insert(refusal);
                fate.queue.push(pod);
            } else {
                fate.placed += 1;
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
        if let Some(hold) = hold(self.workload.spec) {
            return Err(Refusal::Held(hold));
        }
        let mounted = mounted?;
        if self.inventory.singles_out_pods {
            self.neighbours = Neighbours::new(pod, self.inventory, self.occupancy);
        }
        let node = self
            .choose_node(pod, &mounted)
            .or_else(|refusal| self.make_room(pod, &mounted, &refusal, evicted).ok_or(refusal))?;
        self.binder.attach(&mounted, pod, node);
        self.occupancy.add(pod, node);
        self.neighbours.add_sibling(pod, node);
        self.ranking.add_sibling(node);
        Ok(())
    }

    fn choose_node(&self, pod: Pod<'a>, mounted: &Mounted) -> Result<usize, Refusal<'a>> {
        let nodes = match self.workload.replicas {
            Replicas::PerNode => pod.ordinal as usize..pod.ordinal as usize + 1,
            Replicas::Count(_) => 0..self.inventory.nodes.len(),
        };
        let open: Vec<_> =
            nodes.clone().filter(|&node| self.obstacle(node, mounted).is_none()).collect();
        self.ranking.best(&open, &self.neighbours, self.occupancy).ok_or_else(|| {
            let mut by_obstacle: BTreeMap<_, Vec<_>> = BTreeMap::new();
            for (obstacle, node) in
                nodes.filter_map(|node| Some((self.obstacle(node, mounted)?, node)))
            {
                by_obstacle.entry(obstacle).or_default().push(node);
            }
            Refusal::Nodes(by_obstacle)
        })
    }

    /// Finds a node that takes the pod once some of the cluster's less important pods are gone.
    fn make_room(
        &mut self,
        pod: Pod<'a>,
        mounted: &Mounted,
        refusal: &Refusal<'a>,
        evicted: &mut Vec<Pod<'a>>,
    ) -> Option<usize> {
        let (Refusal::Nodes(by_obstacle), true) = (refusal, self.workload.preempts) else {
            return None;
        };
        // Room is the cheapest to test for, and the most likely to be found.
        let (full, others): (Vec<_>, Vec<_>) = by_obstacle
            .iter()
            .filter(|(obstacle, _)| obstacle.is_due_to_other_pods())
            .partition(|(obstacle, _)| matches!(obstacle, Obstacle::Resource(_)));
        let mut nodes = full.into_iter().chain(others).flat_map(|(_, nodes)| nodes).copied();
        nodes.find(|&node| self.make_room_on(node, pod, mounted, evicted))
    }

    /// Evicts as few pods as will do, or none if all would not.
    fn make_room_on(
        &mut self,
        node: usize,
        pod: Pod<'a>,
        mounted: &Mounted,
        evicted: &mut Vec<Pod<'a>>,
    ) -> bool {
        let victims = self.occupancy.residents_below(self.workload.priority, node);
        victims.iter().for_each(|victim| self.occupancy.evict(*victim, node));
        self.recount(pod, &victims);
        if self.obstacle(node, mounted).is_some() {
            victims.iter().for_each(|victim| self.occupancy.add(*victim, node));
            self.recount(pod, &victims);
            return false;
        }
        for victim in victims {
            self.occupancy.add(victim, node);
            self.recount(pod, &[victim]);
            if self.obstacle(node, mounted).is_some() {
                self.occupancy.evict(victim, node);
                self.recount(pod, &[victim]);
                evicted.push(victim);
            }
        }
        true
    }

    /// Counts the pod's neighbours again, if it matters that these pods have left or come back.
    fn recount(&mut self, pod: Pod<'a>, moved: &[Pod<'a>]) {
        let minds = |one: Pod<'a>, other| {
            one.workload.pod_rules.terms().any(|term| term.selects(other, self.inventory))
        };
        if moved.iter().any(|&other| minds(pod, other) || minds(other, pod)) {
            self.neighbours = Neighbours::new(pod, self.inventory, self.occupancy);
        }
    }

    fn obstacle(&self, node: usize, mounted: &Mounted) -> Option<Obstacle<'a>> {
        let taken_port =
            || self.workload.host_ports.iter().position(|port| self.occupancy.is_taken(port, node));
        let taken_disk =
            || self.workload.disks.iter().position(|disk| self.occupancy.is_attached(disk, node));
        self.fences[node]
            .or_else(|| self.neighbours.obstacle(node))
            .or_else(|| taken_port().map(Obstacle::HostPort))
            .or_else(|| taken_disk().map(Obstacle::Disk))
            .or_else(|| self.binder.volumes_on(mounted, node).err())
            .or_else(|| {
                self.workload.requests.lacking_in(self.occupancy.free(node)).map(Obstacle::Resource)
            })
            .or_else(|| self.neighbours.skew(node))
    }
}

fn fence<'a>(workload: &Workload<'a>, node: &Node<'a>) -> Option<Obstacle<'a>> {
    let rules = &workload.node_rules;
    if !node.meets(&rules.selector) {
        Some(Obstacle::NodeSelector)
    } else if !rules.affinity_selects(node) {
        Some(Obstacle::NodeAffinity)
    } else if node.is_cordoned && !rules.tolerates(&Taint::CORDON) {
        Some(Obstacle::Cordon)
    } else {
        rules.barring_taint(node).map(Obstacle::Taint)
    }
}

/// The field that keeps a pod from the default scheduler, if there is one.
fn hold(spec: Field<'_>) -> Option<Field<'_>> {
    let scheduler = spec.get("schedulerName");
    let gate = spec.get("schedulingGates").items().next().map(|gate| gate.get("name"));
    gate.or(Some(scheduler).filter(|name| !matches!(name.text(), "" | "default-scheduler")))
}
