//! The choice among nodes that would all do. It decides what is left for later pods.

use super::Order;
use super::neighbours::Neighbours;
use super::occupancy::Occupancy;
use crate::placement::model::{Inventory, Timing, Workload};

/// How much each consideration counts beside the share of a node that stays free.
const UNTAINTED: f64 = 3.0;
const PREFERRED: f64 = 2.0;
const APART_FROM_SIBLINGS: f64 = 0.7;

pub(super) struct Ranking<'a> {
    inventory: &'a Inventory<'a>,
    workload: &'a Workload<'a>,
    order: Order,
    /// For each node, the workload's pods on it.
    siblings: Vec<f64>,
    /// Whether the pods draw together rather than apart.
    gathers: bool,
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
            gathers: order == Order::Install && is_followed(workload, inventory),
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
            |node: usize| all[node].taints.iter().all(|taint| rules.tolerates(taint));
        let mut scores: Vec<_> =
            nodes.iter().map(|&node| self.share_left(node, occupancy)).collect();
        add_scaled(&mut scores, nodes, UNTAINTED, |node| is_untainted(node).into());
        add_scaled(&mut scores, nodes, PREFERRED, |node| rules.liking(&all[node]));
        add_scaled(&mut scores, nodes, PREFERRED, |node| neighbours.liking(node));
        let (weight, sign) =
            if self.gathers { (PREFERRED, 1.0) } else { (APART_FROM_SIBLINGS, -1.0) };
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

/// A pod that must run beside this workload joins its first pod at once, and the scheduler then
/// favours that node for the rest.
fn is_followed<'a>(workload: &'a Workload<'a>, inventory: &Inventory<'a>) -> bool {
    let others = inventory
        .release()
        .filter(|other| other.id != workload.id && other.timing() == Timing::Lasting);
    let mut terms = others.flat_map(|other| &other.pod_rules.affinity);
    terms.any(|term| term.selects(workload.first_pod(), inventory))
}

/// Adds `weight` to the score of the node with the most merit, and nothing to that with the least.
fn add_scaled(scores: &mut [f64], nodes: &[usize], weight: f64, merit: impl Fn(usize) -> f64) {
    let merits: Vec<_> = nodes.iter().map(|&node| merit(node)).collect();
    let least = merits.iter().copied().fold(f64::INFINITY, f64::min);
    let most = merits.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    if most > least {
        for (score, merit) in scores.iter_mut().zip(merits) {
            *score += weight * (merit - least) / (most - least);
        }
    }
}
