//! Tests a node against the rules between pods: affinity, anti-affinity and topology spread.

use super::Obstacle;
use super::occupancy::Occupancy;
use crate::placement::model::{Counters, Inventory, Pod, Replicas, RuleCounters, Workload};

/// The rules that concern one pod. Testing a node costs the same however many pods are placed.
pub(super) struct Neighbours<'a> {
    workload: &'a Workload<'a>,
    counters: &'a Counters<'a>,
    own: &'a RuleCounters,
    /// The counters that count this pod, in ascending order.
    counted_by: Vec<usize>,
}

impl<'a> Neighbours<'a> {
    pub fn new(pod: Pod<'a>, inventory: &'a Inventory<'a>) -> Neighbours<'a> {
        let (workload, counters) = (pod.workload, &inventory.counters);
        let counted_by = counters.counting(pod, inventory);
        Neighbours { workload, counters, own: counters.of(workload), counted_by }
    }

    /// The affinity or anti-affinity rule that rules out `node`, or the spread label that it lacks.
    pub fn obstacle(&self, node: usize, occupancy: &Occupancy<'a>) -> Option<Obstacle<'a>> {
        let pods = |counter: &usize| occupancy.pods_near(*counter, node);
        let missing_label = || {
            let mut spreads = self.workload.pod_rules.spreads.iter();
            spreads.position(|it| occupancy.node(node).label(it.term.topology_key).is_none())
        };
        let own_anti_affinity =
            || self.own.anti_affinity.iter().position(|it| pods(it).is_some_and(|count| count > 0));
        let others_anti_affinity =
            || self.counted_by.iter().find_map(|&it| occupancy.anti_affinity_near(it, node));
        let affinity = || {
            let is_unmet = |count| count == 0 && !self.may_go_first(occupancy);
            self.own.affinity.iter().position(|it| pods(it).is_none_or(is_unmet))
        };
        missing_label()
            .map(Obstacle::SpreadLabel)
            .or_else(|| own_anti_affinity().map(Obstacle::AntiAffinity))
            .or_else(others_anti_affinity)
            .or_else(|| affinity().map(Obstacle::Affinity))
    }

    /// The spread constraint that the pod would break on `node`.
    pub fn skew(&self, node: usize, occupancy: &Occupancy<'a>) -> Option<Obstacle<'a>> {
        let mut spreads = self.workload.pod_rules.spreads.iter().zip(&self.own.spreads);
        let broken = spreads.position(|(spread, &counter)| {
            // A daemon pod's node affinity names its own node, which leaves no other to compare with.
            if self.workload.replicas == Replicas::PerNode && spread.honours_affinity {
                return false;
            }
            let domains = self.counters.topology(counter).domains.len();
            let has_enough_domains = domains as i64 >= spread.min_domains;
            let least =
                if has_enough_domains { occupancy.count(counter).minimum(domains) } else { 0 };
            let itself = i64::from(self.is_counted_by(counter));
            let pods = occupancy.pods_near(counter, node);
            pods.is_some_and(|pods| pods + itself - least > spread.max_skew)
        });
        broken.map(Obstacle::Skew)
    }

    /// The weights of the preferred terms, each times the pods that it selects near `node`.
    pub fn preference(&self, node: usize, occupancy: &Occupancy<'a>) -> f64 {
        let terms = self.workload.pod_rules.preferences.iter().zip(&self.own.preferences);
        let pods = |counter| occupancy.pods_near(counter, node).unwrap_or(0) as f64;
        terms.map(|((weight, _), &counter)| weight * pods(counter)).sum()
    }

    /// The nodes that the required affinity leaves, in ascending order, if they are at most `limit`.
    pub fn nodes_by_affinity(&self, limit: usize, occupancy: &Occupancy<'a>) -> Option<Vec<usize>> {
        let counters = self.own.affinity.iter().filter(|_| !self.may_go_first(occupancy));
        let mut choices = counters.map(|&counter| {
            let domains = &self.counters.topology(counter).domains;
            let nodes = occupancy.count(counter).occupied().flat_map(|domain| &domains[domain]);
            Vec::from_iter(nodes.copied().take(limit + 1))
        });
        let mut nodes = choices.find(|nodes| nodes.len() <= limit)?;
        nodes.sort_unstable();
        Some(nodes)
    }

    /// Whether the pod matches its own affinity, and no other such pod is placed yet.
    fn may_go_first(&self, occupancy: &Occupancy<'a>) -> bool {
        let is_first = |&it| self.is_counted_by(it) && occupancy.count(it).occupied().len() == 0;
        self.own.affinity.iter().all(is_first)
    }

    fn is_counted_by(&self, counter: usize) -> bool {
        self.counted_by.binary_search(&counter).is_ok()
    }
}
