//! Why no node takes a pod: the obstacle that stopped the nodes that came closest.

mod storage;

use std::collections::{BTreeMap, BTreeSet};

use super::prose::{counted, domain_noun, listed, node_names, selector};
use crate::code::Code;
use crate::field::{Field, quoted};
use crate::finding::Finding;
use crate::placement::model::{
    HOSTNAME, Inventory, Node, PodTerm, Replicas, Spread, Taint, Workload,
};
use crate::placement::simulation::{Fate, Obstacle, Outcome};

const PREFER: &str =
    "prefer instead of require (`preferredDuringSchedulingIgnoredDuringExecution`)";
/// Every node may have a taint of its own, and a few obstacles tell the story.
const MOST_REMARKS: usize = 5;

/// The nodes that one obstacle rules out for one workload.
struct Scene<'s, 'a> {
    outcome: &'s Outcome<'a>,
    inventory: &'a Inventory<'a>,
    fate: &'s Fate<'a>,
    workload: &'a Workload<'a>,
    nodes: &'s [usize],
}

/// A finding whose message is the cause alone.
pub(super) fn explain<'a>(
    obstacles: &BTreeMap<Obstacle<'a>, Vec<usize>>,
    fate: &Fate<'a>,
    outcome: &Outcome<'a>,
) -> Option<Finding> {
    let scene = |nodes| Scene {
        outcome,
        inventory: outcome.inventory,
        fate,
        workload: fate.workload,
        nodes,
    };
    let mut closest_first = obstacles.iter().rev();
    let (cause, nodes) = closest_first.next()?;
    let mut finding = scene(nodes).finding(*cause);
    for (obstacle, nodes) in closest_first.take(MOST_REMARKS) {
        let (field, rule) = scene(nodes).rule(*obstacle);
        let remark = format!("{rule} rules out {}", node_names(outcome.inventory, nodes));
        finding =
            if field.is_present() { finding.related(field, remark) } else { finding.note(remark) };
    }
    Some(finding)
}

impl<'a> Scene<'_, 'a> {
    /// Where in the pod's spec an obstacle is written or would be overcome, and what to call it.
    fn rule(&self, obstacle: Obstacle<'a>) -> (Field<'a>, String) {
        let (spec, rules) = (self.workload.spec, &self.workload.pod_rules);
        let named = |field, name: &str| (field, name.to_owned());
        match obstacle {
            Obstacle::NodeSelector => named(spec.get("nodeSelector"), "the node selector"),
            Obstacle::NodeAffinity => named(self.workload.node_rules.affinity, "the node affinity"),
            Obstacle::Cordon => named(spec.get("tolerations"), "a cordon"),
            Obstacle::Taint(taint) => {
                (spec.get("tolerations"), format!("the taint {}", quoted(&taint.to_string())))
            }
            Obstacle::SpreadLabel(spread) => {
                named(rules.spreads[spread].term.field.get("topologyKey"), "the lack of this label")
            }
            Obstacle::AntiAffinity(term) => {
                named(requirement(&rules.anti_affinity[term]), "the anti-affinity")
            }
            Obstacle::Shunned { workload, .. } => (
                spec.get("affinity"),
                format!("the anti-affinity of {}", self.inventory.workloads[workload].object.id()),
            ),
            Obstacle::Affinity(term) => {
                named(requirement(&rules.affinity[term]), "the pod affinity")
            }
            Obstacle::HostPort(port) => {
                let port = &self.workload.host_ports[port];
                (port.field, format!("host port {port}"))
            }
            Obstacle::VolumeElsewhere(claim) | Obstacle::NoVolume(claim) => {
                let claim = &self.outcome.binder.claims[claim];
                (self.mount_of(claim), format!("claim {}", quoted(&claim.name)))
            }
            Obstacle::Resource(name) => {
                (self.largest_request(name), format!("a lack of {}", quoted(name)))
            }
            Obstacle::Skew(spread) => {
                named(rules.spreads[spread].term.field.get("maxSkew"), "the spread constraint")
            }
        }
    }

    fn finding(&self, obstacle: Obstacle<'a>) -> Finding {
        let rules = &self.workload.pod_rules;
        let (message, help) = match obstacle {
            Obstacle::NodeSelector => self.node_selector(),
            Obstacle::NodeAffinity => (
                "no node matches the required node affinity".to_owned(),
                format!("label a node to match, correct the terms, or {PREFER}"),
            ),
            Obstacle::Cordon => (
                format!("{} cordoned", self.subject("is", "are")),
                "run `kubectl uncordon`, or add a node".to_owned(),
            ),
            Obstacle::Taint(taint) => self.taint(taint),
            Obstacle::SpreadLabel(spread) => self.spread_label(&rules.spreads[spread]),
            Obstacle::AntiAffinity(term) => self.anti_affinity(&rules.anti_affinity[term]),
            Obstacle::Shunned { workload, term } => {
                return self.shunned(&self.inventory.workloads[workload], term);
            }
            Obstacle::Affinity(term) => self.affinity(&rules.affinity[term]),
            Obstacle::HostPort(port) => (
                format!(
                    "host port {} is taken on {}",
                    self.workload.host_ports[port],
                    self.names()
                ),
                "add nodes, run fewer pods, or use a Service in place of the host's port"
                    .to_owned(),
            ),
            Obstacle::VolumeElsewhere(claim) => {
                return self.volume_elsewhere(&self.outcome.binder.claims[claim]);
            }
            Obstacle::NoVolume(claim) => return self.no_volume(&self.outcome.binder.claims[claim]),
            Obstacle::Resource(name) => self.resource(name),
            Obstacle::Skew(spread) => self.skew(&rules.spreads[spread]),
        };
        let finding =
            Finding::new(Code::UnschedulablePod, self.rule(obstacle).0, message).help(help);
        let count = self.workload.count_field();
        if self.fate.placed > 0 && count.is_present() {
            return finding.related(
                count,
                format!(
                    "asks for {}, of which {} can be placed",
                    counted(self.fate.wanted, "pod"),
                    self.fate.placed
                ),
            );
        }
        finding
    }

    fn hosts(&self) -> impl Iterator<Item = &'a Node<'a>> {
        self.nodes.iter().map(|&node| &self.inventory.nodes[node])
    }

    fn names(&self) -> String {
        node_names(self.inventory, self.nodes)
    }

    /// The nodes' names, with the verb that suits their number.
    fn subject(&self, singular: &str, plural: &str) -> String {
        format!("{} {}", self.names(), if self.nodes.len() == 1 { singular } else { plural })
    }

    fn values_of(&self, key: &str) -> BTreeSet<&'a str> {
        self.inventory.nodes.iter().filter_map(|node| node.label(key)).collect()
    }

    fn node_selector(&self) -> (String, String) {
        let wanted = &self.workload.node_rules.selector;
        match wanted.iter().find(|rule| !self.hosts().any(|node| rule.admits(node.label(rule.key))))
        {
            Some(rule) => (
                format!("no node has the label {}", selector([rule])),
                format!(
                    "label a node, or correct the selector; the values that nodes have are: {}",
                    listed(self.values_of(rule.key))
                ),
            ),
            None => (
                format!("no node has all the labels {}", selector(wanted)),
                "label a node, or ask for less".to_owned(),
            ),
        }
    }

    fn taint(&self, taint: Taint<'_>) -> (String, String) {
        (
            format!(
                "{} the taint {}, which the pod does not tolerate",
                self.subject("has", "have"),
                quoted(&taint.to_string())
            ),
            format!(
                "add the toleration `{{key: {}, operator: Exists}}`, or a node without the taint",
                taint.key.escape_debug()
            ),
        )
    }

    fn spread_label(&self, spread: &Spread<'_>) -> (String, String) {
        (
            format!(
                "they must spread by the label {}, which {}",
                quoted(spread.term.topology_key),
                self.subject("lacks", "lack")
            ),
            "label the nodes, spread by another key, or set `whenUnsatisfiable: ScheduleAnyway`"
                .to_owned(),
        )
    }

    fn anti_affinity(&self, term: &PodTerm<'a>) -> (String, String) {
        let noun = domain_noun(term.topology_key);
        let open = self
            .hosts()
            .filter_map(|node| node.label(term.topology_key))
            .collect::<BTreeSet<_>>()
            .len();
        let is_outnumbered =
            matches!(self.workload.replicas, Replicas::Count(count) if count > open as u64);
        if !(is_outnumbered && term.selects(self.workload.first_pod(), self.inventory)) {
            let message = format!(
                "they must not share a {noun} with a pod that matches {}, and there is one near {}",
                selector(term.requirements()),
                self.names()
            );
            return (message, format!("add a {noun}, narrow the selector, or {PREFER}"));
        }
        let supply = match self.values_of(term.topology_key).len() {
            all if all == open => format!("the cluster has {all}"),
            all => format!("they can use only {open} of the cluster's {all}"),
        };
        let wanted = self.fate.wanted;
        (
            format!(
                "by this anti-affinity rule {wanted} replicas need {}, and {supply}",
                counted(wanted, &noun)
            ),
            format!(
                "add {}, lower the replicas to {open}, or {PREFER}",
                counted(wanted - open as u64, &noun)
            ),
        )
    }

    fn shunned(&self, other: &Workload<'a>, term: usize) -> Finding {
        let term = &other.pod_rules.anti_affinity[term];
        let message = format!(
            "the anti-affinity of {} keeps pods that match {} off {}",
            other.object.id(),
            selector(term.requirements()),
            self.names()
        );
        let labels =
            self.workload.spec.parent().unwrap_or(self.workload.spec).at("metadata.labels");
        let finding = Finding::new(Code::UnschedulablePod, labels, message).help(format!(
            "add a {}, change these labels, or relax that rule",
            domain_noun(term.topology_key)
        ));
        if other.in_release { finding.related(requirement(term), "that rule") } else { finding }
    }

    fn affinity(&self, term: &PodTerm<'a>) -> (String, String) {
        if self.hosts().all(|node| node.label(term.topology_key).is_none()) {
            let message = format!(
                "their pod affinity goes by the label {}, which {}",
                quoted(term.topology_key),
                self.subject("lacks", "lack")
            );
            return (message, format!("label the nodes, go by `{HOSTNAME}`, or {PREFER}"));
        }
        let wanted = self.workload.pod_rules.affinity.iter().flat_map(PodTerm::requirements);
        (
            format!(
                "they must share a {} with a pod that matches {}, and there is none near {}",
                domain_noun(term.topology_key),
                selector(wanted),
                self.names()
            ),
            format!(
                "check the selector and its namespaces, let both run on the same nodes, or {PREFER}"
            ),
        )
    }

    fn resource(&self, name: &str) -> (String, String) {
        if name == "pods" {
            return (
                format!("{} no room for more pods", self.subject("has", "have")),
                "add nodes, or run fewer pods".to_owned(),
            );
        }
        let request = self.workload.requests.amount(name);
        let largest =
            self.hosts().map(|node| node.allocatable.amount(name)).max().unwrap_or_default();
        let asks = format!("a pod requests {request} of {}", quoted(name));
        if request > largest {
            (
                format!("{asks}, and {} at most {largest}", self.subject("has", "have")),
                "lower the request, or add a node that has enough".to_owned(),
            )
        } else {
            (
                format!("{asks}, and other pods leave less than that on {}", self.names()),
                "lower the request, run fewer pods, or add nodes".to_owned(),
            )
        }
    }

    /// The largest amount of a resource that is written in the pod. A limit counts where no request is.
    fn largest_request(&self, name: &'a str) -> Field<'a> {
        let spec = self.workload.spec;
        let owners =
            spec.get("containers").items().chain(spec.get("initContainers").items()).chain([spec]);
        let amounts = owners.filter_map(|owner| {
            let stated =
                ["requests", "limits"].map(|key| owner.get("resources").get(key).get(name));
            stated.into_iter().find(|amount| amount.is_present())
        });
        amounts.max_by_key(|amount| amount.quantity()).unwrap_or(self.workload.count_field())
    }

    fn skew(&self, spread: &Spread<'_>) -> (String, String) {
        let noun = domain_noun(spread.term.topology_key);
        let domains = self.values_of(spread.term.topology_key).len();
        let relax = "or set `whenUnsatisfiable: ScheduleAnyway`";
        if (domains as i64) < spread.min_domains {
            let message = format!(
                "`minDomains` asks for {} and the cluster has {domains}, so each takes only {}",
                counted(spread.min_domains, &noun),
                counted(spread.max_skew, "pod")
            );
            return (message, format!("add a {noun}, lower `minDomains`, {relax}"));
        }
        (
            format!(
                "no {noun} may be more than {} ahead of the emptiest, which cannot take any more",
                counted(spread.max_skew, "pod")
            ),
            format!(
                "make room there, raise `maxSkew`, leave tainted nodes out with `nodeTaintsPolicy: Honor`, {relax}"
            ),
        )
    }
}

/// The `required…` key above a term, which is what a person would change.
fn requirement<'a>(term: &PodTerm<'a>) -> Field<'a> {
    term.field.parent().filter(|terms| terms.len() == 1).unwrap_or(term.field)
}
