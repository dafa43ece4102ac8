//! Which pods are on which node, and what they leave free.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::Obstacle;
use super::pod_count::PodCount;
use crate::placement::model::{Disk, HostPort, Inventory, Node, Pod, Resources, Workload};

pub(super) struct Occupancy<'a> {
    inventory: &'a Inventory<'a>,
    /// By workload: its pods with their nodes.
    pods: Vec<Vec<(Pod<'a>, usize)>>,
    /// By node.
    free: Vec<Resources<'a>>,
    /// By node: the workloads that hold a host port or a disk there.
    holders: Vec<Vec<&'a Workload<'a>>>,
    /// By node: the cluster's own pods that are still on it.
    residents: Vec<Vec<Pod<'a>>>,
    /// By counter.
    counts: Vec<PodCount>,
    /// By counter and domain: the placed pods whose anti-affinity keeps the counter's pods out.
    anti_affinities: Vec<BTreeMap<usize, BTreeSet<PlacedTerm>>>,
    /// The batch at which the next search for a node starts.
    pub next_batch: usize,
}

/// An anti-affinity term of a placed pod.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct PlacedTerm {
    workload: usize,
    term: usize,
    ordinal: u64,
}

impl<'a> Occupancy<'a> {
    /// The cluster before the release.
    pub fn new(inventory: &'a Inventory<'a>) -> Occupancy<'a> {
        let mut occupancy = Occupancy {
            inventory,
            pods: vec![Vec::new(); inventory.workloads.len()],
            free: inventory.nodes.iter().map(|node| node.allocatable.clone()).collect(),
            holders: vec![Vec::new(); inventory.nodes.len()],
            residents: vec![Vec::new(); inventory.nodes.len()],
            counts: vec![PodCount::default(); inventory.counters.len()],
            anti_affinities: vec![BTreeMap::new(); inventory.counters.len()],
            next_batch: 0,
        };
        let residents = inventory.workloads.iter().filter(|workload| !workload.in_release);
        residents.for_each(|workload| occupancy.add_resident(workload.first_pod()));
        occupancy
    }

    /// Puts one of the cluster's own pods on the node that it names.
    pub fn add_resident(&mut self, pod: Pod<'a>) {
        let name = pod.workload.node_name();
        if let Some(node) = name.and_then(|name| self.inventory.node_number(name)) {
            self.add(pod, node);
        }
    }

    pub fn add(&mut self, pod: Pod<'a>, node: usize) {
        let workload = pod.workload;
        self.pods[workload.id].push((pod, node));
        self.free[node].subtract(&workload.requests);
        if !(workload.host_ports.is_empty() && workload.disks.is_empty()) {
            self.holders[node].push(workload);
        }
        if !workload.in_release {
            self.residents[node].push(pod);
        }
        self.update_counts(pod, node, true);
    }

    /// Takes all pods of a workload off their nodes.
    pub fn remove(&mut self, workload: &Workload<'a>) {
        for (pod, node) in std::mem::take(&mut self.pods[workload.id]) {
            self.free[node].add(&workload.requests);
            self.holders[node].retain(|holder| holder.id != workload.id);
            self.residents[node].retain(|pod| pod.workload.id != workload.id);
            self.update_counts(pod, node, false);
        }
    }

    fn update_counts(&mut self, pod: Pod<'a>, node: usize, is_added: bool) {
        let counters = &self.inventory.counters;
        for counter in counters.counting(pod, self.inventory) {
            if let Some(domain) = self.domain(counter, node) {
                self.counts[counter].add(domain, if is_added { 1 } else { -1 });
            }
        }
        for (term, &counter) in counters.of(pod.workload).anti_affinity.iter().enumerate() {
            let Some(domain) = self.domain(counter, node) else { continue };
            let placed = PlacedTerm { workload: pod.workload.id, term, ordinal: pod.ordinal };
            let terms = self.anti_affinities[counter].entry(domain).or_default();
            if is_added {
                terms.insert(placed);
            } else {
                terms.remove(&placed);
            }
        }
    }

    /// The cluster's pods on `node` whose priority is below this, the highest first.
    pub fn residents_below(&self, priority: i64, node: usize) -> Vec<Pod<'a>> {
        let mut pods = self.residents[node].clone();
        pods.retain(|pod| pod.workload.priority < priority);
        pods.sort_by_key(|pod| (Reverse(pod.workload.priority), pod.workload.id));
        pods
    }

    pub fn node(&self, node: usize) -> &'a Node<'a> {
        &self.inventory.nodes[node]
    }

    pub fn free(&self, node: usize) -> &Resources<'a> {
        &self.free[node]
    }

    /// How many more pods the nodes would take if these requested nothing.
    pub fn free_places(&self) -> u64 {
        self.free.iter().map(Resources::whole_pods).fold(0, u64::saturating_add)
    }

    pub fn is_taken(&self, port: &HostPort<'_>, node: usize) -> bool {
        self.holders[node]
            .iter()
            .flat_map(|holder| &holder.host_ports)
            .any(|held| held.clashes_with(port))
    }

    pub fn is_attached(&self, disk: &Disk<'_>, node: usize) -> bool {
        self.holders[node]
            .iter()
            .flat_map(|holder| &holder.disks)
            .any(|held| held.clashes_with(disk))
    }

    pub fn pods_of(&self, workload: &Workload<'_>) -> &[(Pod<'a>, usize)] {
        &self.pods[workload.id]
    }

    pub fn count(&self, counter: usize) -> &PodCount {
        &self.counts[counter]
    }

    /// How many of a counter's pods are in the domain of `node`. `None` if it is in no domain.
    pub fn pods_near(&self, counter: usize, node: usize) -> Option<i64> {
        Some(self.counts[counter].of(self.domain(counter, node)?))
    }

    /// The anti-affinity of a placed pod that keeps a counter's pods off `node`.
    pub fn anti_affinity_near(&self, counter: usize, node: usize) -> Option<Obstacle<'a>> {
        let terms = self.anti_affinities[counter].get(&self.domain(counter, node)?)?;
        let &PlacedTerm { workload, term, .. } = terms.first()?;
        Some(Obstacle::OthersAntiAffinity { workload, term })
    }

    fn domain(&self, counter: usize, node: usize) -> Option<usize> {
        self.inventory.counters.topology(counter).domain_of[node]
    }
}
