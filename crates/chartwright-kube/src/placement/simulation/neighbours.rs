//! The pods that one pod's rules care about, counted by topology domain, so that testing a node
//! costs the same however many pods there are.

use std::collections::BTreeMap;

use super::Obstacle;
use super::occupancy::Occupancy;
use crate::placement::model::{Domains, Inventory, Pod, PodTerm, Replicas, Spread};

pub(super) struct Neighbours<'a> {
    inventory: &'a Inventory<'a>,
    affinity: Vec<Tally<'a>>,
    /// Whether the pod may go first: it is what its affinity asks for, and no such pod is placed.
    is_founder: bool,
    anti_affinity: Vec<Tally<'a>>,
    spreads: Vec<SpreadTally<'a>>,
    preferences: Vec<(f64, Tally<'a>)>,
    /// For each topology key, and each of its domains, another pod's rule that keeps this one out.
    shunned: Vec<(&'a Domains, Vec<Option<Obstacle<'a>>>)>,
}

/// The number of pods that a term selects in each domain.
struct Tally<'a> {
    term: &'a PodTerm<'a>,
    domains: &'a Domains,
    counts: Vec<i64>,
}

struct SpreadTally<'a> {
    spread: &'a Spread<'a>,
    tally: Tally<'a>,
    /// The domains that the emptiest is chosen from.
    counted_domains: Vec<usize>,
    /// The most pods that a domain may have and still take this one.
    ceiling: i64,
}

impl<'a> Neighbours<'a> {
    pub fn new(
        pod: Pod<'a>,
        inventory: &'a Inventory<'a>,
        occupancy: &Occupancy<'a>,
    ) -> Neighbours<'a> {
        let rules = &pod.workload.pod_rules;
        let filled = |term| Tally::new(term, inventory).filled(occupancy, inventory, |_, _| true);
        // Only a pod that matches every affinity term counts for any of them.
        let attracts =
            |other: Pod<'a>| rules.affinity.iter().all(|term| term.selects(other, inventory));
        let affinity = rules.affinity.iter().map(|term| {
            Tally::new(term, inventory).filled(occupancy, inventory, |other, _| attracts(other))
        });
        let affinity: Vec<_> = affinity.collect();
        Neighbours {
            inventory,
            is_founder: attracts(pod)
                && affinity.iter().flat_map(|tally| &tally.counts).all(|count| *count == 0),
            affinity,
            anti_affinity: rules.anti_affinity.iter().map(filled).collect(),
            spreads: rules
                .spreads
                .iter()
                .map(|spread| SpreadTally::new(spread, pod, inventory, occupancy))
                .collect(),
            preferences: rules
                .preferences
                .iter()
                .map(|(weight, term)| (*weight, filled(term)))
                .collect(),
            shunned: shunned_domains(pod, inventory, occupancy),
        }
    }

    /// Counts a pod just placed, for the sake of the next one with the same labels and rules.
    pub fn add_sibling(&mut self, pod: Pod<'a>, node: usize) {
        let inventory = self.inventory;
        let selects = |tally: &Tally<'a>| tally.term.selects(pod, inventory);
        if self.affinity.iter().all(selects) {
            self.is_founder = false;
            self.affinity.iter_mut().for_each(|tally| tally.add(node));
        }
        let preferences = self.preferences.iter_mut().map(|(_, tally)| tally);
        for tally in self.anti_affinity.iter_mut().chain(preferences).filter(|tally| selects(tally))
        {
            tally.add(node);
        }
        for spread in self.spreads.iter_mut().filter(|spread| selects(&spread.tally)) {
            spread.tally.add(node);
            spread.set_ceiling(true);
        }
    }

    /// What affinity and anti-affinity have against `node`.
    pub fn obstacle(&self, node: usize) -> Option<Obstacle<'a>> {
        let unlabelled = self.spreads.iter().position(|spread| spread.tally.at(node).is_none());
        let crowded = || {
            self.anti_affinity
                .iter()
                .position(|tally| tally.at(node).is_some_and(|count| count > 0))
        };
        let shunned =
            || self.shunned.iter().find_map(|(domains, rules)| rules[domains.of_node[node]?]);
        let lonely = || {
            self.affinity
                .iter()
                .position(|tally| tally.at(node).is_none_or(|count| count == 0 && !self.is_founder))
        };
        unlabelled
            .map(Obstacle::SpreadLabel)
            .or_else(|| crowded().map(Obstacle::AntiAffinity))
            .or_else(shunned)
            .or_else(|| lonely().map(Obstacle::Affinity))
    }

    /// The spread constraint that a pod on `node` would break.
    pub fn skew(&self, node: usize) -> Option<Obstacle<'a>> {
        let is_full = |spread: &SpreadTally<'a>| {
            spread.tally.at(node).is_some_and(|count| count > spread.ceiling)
        };
        self.spreads.iter().position(is_full).map(Obstacle::Skew)
    }

    /// How well the pods near `node` suit the preferred terms.
    pub fn liking(&self, node: usize) -> f64 {
        let weighted = self
            .preferences
            .iter()
            .map(|(weight, tally)| weight * tally.at(node).unwrap_or(0) as f64);
        weighted.sum()
    }
}

fn shunned_domains<'a>(
    pod: Pod<'a>,
    inventory: &'a Inventory<'a>,
    occupancy: &Occupancy<'a>,
) -> Vec<(&'a Domains, Vec<Option<Obstacle<'a>>>)> {
    let mut by_key = BTreeMap::new();
    for other in occupancy.shunning() {
        let terms = other.pod_rules.anti_affinity.iter().enumerate();
        for (position, term) in terms.filter(|(_, term)| term.selects(pod, inventory)) {
            let domains = inventory.domains(term);
            let (_, rules) = by_key
                .entry(term.topology_key)
                .or_insert_with(|| (domains, vec![None; domains.count]));
            for domain in
                occupancy.pods_of(other).iter().filter_map(|(_, node)| domains.of_node[*node])
            {
                rules[domain] = Some(Obstacle::Shunned { workload: other.id, term: position });
            }
        }
    }
    by_key.into_values().collect()
}

impl<'a> Tally<'a> {
    fn new(term: &'a PodTerm<'a>, inventory: &'a Inventory<'a>) -> Tally<'a> {
        let domains = inventory.domains(term);
        Tally { term, domains, counts: vec![0; domains.count] }
    }

    /// Counts the placed pods that the term selects and that `counts` agrees to.
    fn filled(
        mut self,
        occupancy: &Occupancy<'a>,
        inventory: &Inventory<'a>,
        counts: impl Fn(Pod<'a>, usize) -> bool,
    ) -> Tally<'a> {
        for (pod, node) in occupancy.candidates(self.term) {
            if self.term.selects(pod, inventory) && counts(pod, node) {
                self.add(node);
            }
        }
        self
    }

    fn add(&mut self, node: usize) {
        if let Some(domain) = self.domains.of_node[node] {
            self.counts[domain] += 1;
        }
    }

    /// None if the node is in no domain.
    fn at(&self, node: usize) -> Option<i64> {
        self.domains.of_node[node].map(|domain| self.counts[domain])
    }
}

impl<'a> SpreadTally<'a> {
    fn new(
        spread: &'a Spread<'a>,
        pod: Pod<'a>,
        inventory: &'a Inventory<'a>,
        occupancy: &Occupancy<'a>,
    ) -> SpreadTally<'a> {
        let (node_rules, spreads) = (&pod.workload.node_rules, &pod.workload.pod_rules.spreads);
        let counted_nodes = inventory.nodes.iter().map(|node| {
            spreads.iter().all(|any| node.label(any.term.topology_key).is_some())
                && (!spread.honours_affinity || node_rules.selects(node))
                && (!spread.honours_taints || node_rules.barring_taint(node).is_none())
        });
        let counted_nodes: Vec<_> = counted_nodes.collect();
        let tally = Tally::new(&spread.term, inventory)
            .filled(occupancy, inventory, |_, node| counted_nodes[node]);
        let domains = tally.domains.of_node.iter().zip(&counted_nodes);
        let mut counted_domains: Vec<_> =
            domains.filter_map(|(domain, counts)| domain.filter(|_| *counts)).collect();
        counted_domains.sort_unstable();
        counted_domains.dedup();

        let mut spread_tally = SpreadTally { spread, tally, counted_domains, ceiling: i64::MAX };
        // A daemon pod's node affinity names its own node, which leaves no other to compare with.
        if pod.workload.replicas == Replicas::PerNode && spread.honours_affinity {
            spread_tally.counted_domains.clear();
        }
        spread_tally.set_ceiling(spread.term.selects(pod, inventory));
        spread_tally
    }

    fn set_ceiling(&mut self, counts_itself: bool) {
        let Some(emptiest) =
            self.counted_domains.iter().map(|&domain| self.tally.counts[domain]).min()
        else {
            return;
        };
        let has_enough_domains = self.counted_domains.len() as i64 >= self.spread.min_domains;
        let floor = if has_enough_domains { emptiest } else { 0 };
        self.ceiling =
            floor.saturating_add(self.spread.max_skew).saturating_sub(counts_itself.into());
    }
}
