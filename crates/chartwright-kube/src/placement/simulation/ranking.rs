//! Scores the nodes that fit a pod, and picks the best.

use super::Order;
use super::neighbours::Neighbours;
use super::occupancy::Occupancy;
use crate::placement::model::{Inventory, Workload};

/// The weights of the scores. The share of a node that stays free has the weight 1.
const UNTAINTED: f64 = 3.0;
const PREFERRED: f64 = 2.0;
const APART_FROM_SIBLINGS: f64 = 0.7;

pub(super) struct Ranking<'a> {
    inventory: &'a Inventory<'a>,
    workload: &'a Workload<'a>,
    order: Order,
    /// For each node, the workload's pods on it.
    siblings: Vec<f64>,
    /// Whether the pods prefer one node. A pod with affinity to this workload joins its first pod
    /// at once, and the scheduler then favours that node for the rest.
    prefers_one_node: bool,
}

impl<'a> Ranking<'a> {
    pub fn new(
        inventory: &'a Inventory<'a>,
        workload: &'a Workload<'a>,
        occupancy: &Occupancy<'a>,
        order: Order,
    ) -> Ranking<'a> {
        let mut ranking = Ranking {
            inventory,
            workload,
            order,
            siblings: vec![0.0; inventory.nodes.len()],
            prefers_one_node: order == Order::Install
                && inventory.counters.is_followed(workload, inventory),
        };
        occupancy.pods_of(workload).iter().for_each(|(_, node)| ranking.add_sibling(*node));
        ranking
    }

    pub fn add_sibling(&mut self, node: usize) {
        self.siblings[node] += 1.0;
    }

    pub fn best(
        &self,
        nodes: &[usize],
        neighbours: &Neighbours<'a>,
        occupancy: &Occupancy<'a>,
    ) -> Option<usize> {
        let (all, rules) = (&self.inventory.nodes, &self.workload.node_rules);
        let is_untainted =
            |node: usize| all[node].taints.iter().all(|taint| rules.filter.tolerates(taint));
        let mut scores: Vec<_> =
            nodes.iter().map(|&node| self.share_left(node, occupancy)).collect();
        add_scaled(&mut scores, nodes, UNTAINTED, |node| is_untainted(node).into());
        add_scaled(&mut scores, nodes, PREFERRED, |node| rules.preference(&all[node]));
        add_scaled(&mut scores, nodes, PREFERRED, |node| neighbours.preference(node, occupancy));
        let (weight, sign) =
            if self.prefers_one_node { (PREFERRED, 1.0) } else { (APART_FROM_SIBLINGS, -1.0) };
        add_scaled(&mut scores, nodes, weight, |node| sign * self.siblings[node]);

        // Of equals, `max_by` gives the last.
        let scored = nodes.iter().zip(scores);
        let best = match self.order {
            Order::Install => scored.rev().max_by(|a, b| a.1.total_cmp(&b.1)),
            Order::Reversed => scored.max_by(|a, b| a.1.total_cmp(&b.1)),
        };
        best.map(|(node, _)| *node)
    }

    /// From 0 to 1: how much of the node's processors and memory the pod would leave free.
    fn share_left(&self, node: usize, occupancy: &Occupancy<'a>) -> f64 {
        let share = |resource| {
            let left = occupancy
                .free(node)
                .millis(resource)
                .saturating_sub(self.workload.requests.millis(resource));
            left.max(0) as f64
                / self.inventory.nodes[node].allocatable.millis(resource).max(1) as f64
        };
        f64::midpoint(share("cpu"), share("memory"))
    }
}

/// Adds `weight` to the score of the node with the most value, and nothing to that with the least.
fn add_scaled(scores: &mut [f64], nodes: &[usize], weight: f64, value: impl Fn(usize) -> f64) {
    let values: Vec<_> = nodes.iter().map(|&node| value(node)).collect();
    let least = values.iter().copied().fold(f64::INFINITY, f64::min);
    let most = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    if most > least {
        for (score, value) in scores.iter_mut().zip(values) {
            *score += weight * (value - least) / (most - least);
        }
    }
}
