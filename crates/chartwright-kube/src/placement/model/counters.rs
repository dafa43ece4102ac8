//! The pod counts that affinity, anti-affinity and spread rules depend on.
//!
//! Rules that count the same pods over the same domains share a counter, and an index finds the
//! counters of a pod, so that placing a pod does not look at every other workload.

use std::collections::{BTreeSet, HashMap};

use super::node_rules::NodeFilter;
use super::pod_rules::PodSelector;
use super::workload::IDENTITY_LABELS;
use super::{Inventory, Node, Pod, PodTerm, Timing, Workload};

type Label<'a> = (&'a str, &'a str);

pub(crate) struct Counters<'a> {
    all: Vec<Counter<'a>>,
    /// By workload id.
    of_workload: Vec<RuleCounters>,
    topologies: Vec<Topology>,
    /// The counters by a namespace and a label that their pods must have. `None` is any.
    index: HashMap<(Option<&'a str>, Option<Label<'a>>), Vec<usize>>,
}

/// The pods that match every selector, counted in each domain of a topology.
struct Counter<'a> {
    selectors: Vec<PodSelector<'a>>,
    topology: usize,
    /// The lasting workloads that require affinity to these pods.
    followers: Vec<usize>,
}

/// The counter of each of a workload's rules, in the order of its `PodRules`.
#[derive(Default)]
pub(crate) struct RuleCounters {
    pub affinity: Vec<usize>,
    pub anti_affinity: Vec<usize>,
    pub spreads: Vec<usize>,
    pub preferences: Vec<usize>,
}

/// Nodes, grouped into domains by the value of one label.
pub(crate) struct Topology {
    /// By node. `None` for a node that lacks the label or is left out.
    pub domain_of: Vec<Option<usize>>,
    /// The nodes of each domain.
    pub domains: Vec<Vec<usize>>,
}

/// The nodes that a topology has. Only a spread constraint leaves out nodes that have the label.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Scope<'w, 'a> {
    key: &'a str,
    required_labels: Vec<&'a str>,
    selected_by: Option<&'w NodeFilter<'a>>,
    tolerated_by: Option<&'w NodeFilter<'a>>,
}

struct Builder<'w, 'a> {
    nodes: &'w [Node<'a>],
    counters: Counters<'a>,
    topology_numbers: HashMap<Scope<'w, 'a>, usize>,
    counter_numbers: HashMap<(Vec<&'w PodSelector<'a>>, usize), usize>,
}

impl<'a> Counters<'a> {
    pub fn new(workloads: &[Workload<'a>], nodes: &[Node<'a>]) -> Counters<'a> {
        let (all, of_workload, topologies, index) = Default::default();
        let mut builder = Builder {
            nodes,
            counters: Counters { all, of_workload, topologies, index },
            topology_numbers: HashMap::new(),
            counter_numbers: HashMap::new(),
        };
        let of_workload = workloads.iter().map(|workload| builder.rules(workload)).collect();
        let mut counters = Counters { of_workload, ..builder.counters };
        counters.fill_index(workloads);
        counters
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn of(&self, workload: &Workload<'_>) -> &RuleCounters {
        &self.of_workload[workload.id]
    }

    pub fn topology(&self, counter: usize) -> &Topology {
        &self.topologies[self.all[counter].topology]
    }

    /// The counters that count `pod`, in ascending order.
    pub fn counting(&self, pod: Pod<'a>, inventory: &Inventory<'a>) -> Vec<usize> {
        let labels = pod.workload.labels.0.iter().copied().map(Some).chain([None]);
        let keys = labels.flat_map(|label| [(Some(pod.workload.namespace), label), (None, label)]);
        let mut found: Vec<_> =
            keys.filter_map(|key| self.index.get(&key)).flatten().copied().collect();
        found.retain(|&at| self.all[at].selectors.iter().all(|it| it.selects(pod, inventory)));
        found.sort_unstable();
        found
    }

    /// Whether another lasting workload requires affinity to the pods of `workload`.
    pub fn is_followed(&self, workload: &'a Workload<'a>, inventory: &Inventory<'a>) -> bool {
        let counters = self.counting(workload.first_pod(), inventory).into_iter();
        counters.flat_map(|at| &self.all[at].followers).any(|&other| other != workload.id)
    }

    /// Files each counter under the required label that the fewest workloads have.
    fn fill_index(&mut self, workloads: &[Workload<'a>]) {
        let mut frequency: HashMap<Label<'a>, usize> = HashMap::new();
        for label in workloads.iter().flat_map(|workload| &workload.labels.0) {
            *frequency.entry(*label).or_default() += 1;
        }
        for (number, counter) in self.all.iter().enumerate() {
            let rarest = (counter.selectors.iter().flat_map(PodSelector::requirements))
                .filter(|rule| rule.operator == "In" && !IDENTITY_LABELS.contains(&rule.key))
                .map(|rule| BTreeSet::from_iter(rule.values.iter().map(|value| (rule.key, *value))))
                .min_by_key(|labels| {
                    labels.iter().filter_map(|it| frequency.get(it)).sum::<usize>()
                });
            let labels = each_or_any(rarest);
            let namespaces = counter.selectors.iter().find_map(PodSelector::only_namespaces);
            for namespace in each_or_any(namespaces) {
                for &label in &labels {
                    self.index.entry((namespace, label)).or_default().push(number);
                }
            }
        }
    }
}

fn each_or_any<T: Copy>(values: Option<BTreeSet<T>>) -> Vec<Option<T>> {
    values.map_or(vec![None], |values| values.into_iter().map(Some).collect())
}

impl<'w, 'a> Builder<'w, 'a> {
    fn rules(&mut self, workload: &'w Workload<'a>) -> RuleCounters {
        let rules = &workload.pod_rules;
        let anti_affinity = rules.anti_affinity.iter().map(|term| self.of_term(term)).collect();
        // Of a pod that is already running, only the anti-affinity still has an effect.
        if !workload.in_release {
            return RuleCounters { anti_affinity, ..RuleCounters::default() };
        }
        for term in rules.affinity.iter().filter(|_| workload.timing() == Timing::Lasting) {
            let counter = self.of_term(term);
            self.counters.all[counter].followers.push(workload.id);
        }
        // Only a pod that matches every affinity term counts for any of them.
        let affinity = rules.affinity.iter().map(|term| {
            let selectors = rules.affinity.iter().map(|term| &term.pods).collect();
            self.counter(selectors, Scope { key: term.topology_key, ..Scope::default() })
        });
        let affinity = affinity.collect();
        let filter = &workload.node_rules.filter;
        let spreads = rules.spreads.iter().map(|spread| {
            let scope = Scope {
                key: spread.term.topology_key,
                required_labels: rules.spreads.iter().map(|it| it.term.topology_key).collect(),
                selected_by: spread.honours_affinity.then_some(filter),
                tolerated_by: spread.honours_taints.then_some(filter),
            };
            self.counter(vec![&spread.term.pods], scope)
        });
        let spreads = spreads.collect();
        let preferences = rules.preferences.iter().map(|(_, term)| self.of_term(term)).collect();
        RuleCounters { affinity, anti_affinity, spreads, preferences }
    }

    fn of_term(&mut self, term: &'w PodTerm<'a>) -> usize {
        self.counter(vec![&term.pods], Scope { key: term.topology_key, ..Scope::default() })
    }

    fn counter(&mut self, selectors: Vec<&'w PodSelector<'a>>, scope: Scope<'w, 'a>) -> usize {
        let Counters { all, topologies, .. } = &mut self.counters;
        let topology = *self.topology_numbers.entry(scope).or_insert_with_key(|scope| {
            topologies.push(Topology::new(self.nodes, scope));
            topologies.len() - 1
        });
        *self.counter_numbers.entry((selectors, topology)).or_insert_with_key(|(selectors, _)| {
            let selectors = selectors.iter().copied().cloned().collect();
            all.push(Counter { selectors, topology, followers: Vec::new() });
            all.len() - 1
        })
    }
}

impl Topology {
    fn new(nodes: &[Node<'_>], scope: &Scope<'_, '_>) -> Topology {
        let mut topology = Topology { domain_of: vec![None; nodes.len()], domains: Vec::new() };
        let mut numbers = HashMap::new();
        for (position, node) in nodes.iter().enumerate() {
            if let Some(value) = node.label(scope.key)
                && scope.required_labels.iter().all(|key| node.label(key).is_some())
                && scope.selected_by.is_none_or(|filter| filter.selects(node))
                && scope.tolerated_by.is_none_or(|filter| filter.untolerated_taint(node).is_none())
            {
                let domain = *numbers.entry(value).or_insert(topology.domains.len());
                topology.domains.resize_with(numbers.len(), Vec::new);
                topology.domains[domain].push(position);
                topology.domain_of[position] = Some(domain);
            }
        }
        topology
    }
}
