//! Which pods are on which node, and what they leave free.

use std::cmp::Reverse;

use crate::placement::model::{Disk, HostPort, Inventory, Pod, PodTerm, Resources, Workload};

#[derive(Clone)]
pub(super) struct Occupancy<'a> {
    inventory: &'a Inventory<'a>,
    /// For each workload, its pods with their nodes.
    pods: Vec<Vec<(Pod<'a>, usize)>>,
    /// For each node.
    free: Vec<Resources<'a>>,
    /// For each node, the workloads that hold a host port or a disk there.
    holders: Vec<Vec<&'a Workload<'a>>>,
    /// The workloads that have both a pod somewhere and a required anti-affinity.
    shunning: Vec<&'a Workload<'a>>,
    /// For each node, the cluster's own pods that are still on it.
    residents: Vec<Vec<Pod<'a>>>,
}

impl<'a> Occupancy<'a> {
    /// The cluster before the release.
    pub fn new(inventory: &'a Inventory<'a>) -> Occupancy<'a> {
        let mut occupancy = Occupancy {
            inventory,
            pods: vec![Vec::new(); inventory.workloads.len()],
            free: inventory.nodes.iter().map(|node| node.allocatable.clone()).collect(),
            holders: vec![Vec::new(); inventory.nodes.len()],
            shunning: Vec::new(),
            residents: vec![Vec::new(); inventory.nodes.len()],
        };
        for workload in inventory.workloads.iter().filter(|workload| !workload.in_release) {
            if let Some(node) = workload.node_name().and_then(|name| inventory.node_number(name)) {
                occupancy.add(workload.first_pod(), node);
            }
        }
        occupancy
    }

    pub fn add(&mut self, pod: Pod<'a>, node: usize) {
        let workload = pod.workload;
        if self.pods[workload.id].is_empty() && !workload.pod_rules.anti_affinity.is_empty() {
            self.shunning.push(workload);
        }
        self.pods[workload.id].push((pod, node));
        self.free[node].subtract(&workload.requests);
        if !(workload.host_ports.is_empty() && workload.disks.is_empty()) {
            self.holders[node].push(workload);
        }
        if !workload.in_release {
            self.residents[node].push(pod);
        }
    }

    /// The cluster's pods on `node` whose priority is below this, the highest first.
    pub fn residents_below(&self, priority: i64, node: usize) -> Vec<Pod<'a>> {
        let mut pods = self.residents[node].clone();
        pods.retain(|pod| pod.workload.priority < priority);
        pods.sort_by_key(|pod| (Reverse(pod.workload.priority), pod.workload.id));
        pods
    }

    /// Removes one of the cluster's own pods.
    pub fn evict(&mut self, resident: Pod<'a>, node: usize) {
        let workload = resident.workload;
        self.pods[workload.id].clear();
        self.free[node].add(&workload.requests);
        self.holders[node].retain(|holder| holder.id != workload.id);
        self.residents[node].retain(|pod| pod.workload.id != workload.id);
        if !workload.pod_rules.anti_affinity.is_empty() {
            self.shunning.retain(|other| other.id != workload.id);
        }
    }

    pub fn free(&self, node: usize) -> &Resources<'a> {
        &self.free[node]
    }

    /// How many more pods the nodes would take if these asked for nothing.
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

    pub fn shunning(&self) -> &[&'a Workload<'a>] {
        &self.shunning
    }

    /// The pods that `term` might select, with their nodes.
    pub fn candidates(&self, term: &PodTerm<'a>) -> impl Iterator<Item = (Pod<'a>, usize)> {
        let workloads = self.inventory.candidates(term).into_iter();
        workloads.flat_map(|workload| self.pods[workload].iter().copied())
    }
}
