//! A pod's node selector, node affinity and tolerations.

use super::node::NodeTerm;
use super::{Node, Taint};
use crate::field::Field;
use crate::selector::{PREFERRED, REQUIRED, Requirement};

/// Every pod is given tolerations for these, with the effect NoExecute.
const UNAVAILABLE_NODE_TAINTS: [&str; 2] =
    ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"];
/// A DaemonSet's pods are given tolerations for these, with the effect NoSchedule.
const DAEMON_CONDITIONS: [&str; 4] = [
    "node.kubernetes.io/disk-pressure",
    "node.kubernetes.io/memory-pressure",
    "node.kubernetes.io/pid-pressure",
    Taint::CORDON.key,
];
const NO_NETWORK: &str = "node.kubernetes.io/network-unavailable";

pub(crate) struct NodeRules<'a> {
    pub filter: NodeFilter<'a>,
    /// Where the required node affinity is written.
    pub affinity: Field<'a>,
    preferred: Vec<(f64, NodeTerm<'a>)>,
}

/// The rules that a node must meet.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct NodeFilter<'a> {
    pub selector: Vec<Requirement<'a>>,
    /// The alternatives of the required node affinity, if there is one.
    required: Option<Vec<NodeTerm<'a>>>,
    tolerations: Vec<Toleration<'a>>,
}

/// An empty key or effect, or no value, matches any.
#[derive(PartialEq, Eq, Hash)]
struct Toleration<'a> {
    key: &'a str,
    value: Option<&'a str>,
    effect: &'a str,
}

impl<'a> NodeRules<'a> {
    pub fn new(
        spec: Field<'a>,
        runtime_class: Option<Field<'a>>,
        is_daemon: bool,
    ) -> NodeRules<'a> {
        let affinity = spec.at("affinity.nodeAffinity");
        let preferred = affinity.get(PREFERRED).items().map(|term| {
            (term.get("weight").number().unwrap_or_default(), NodeTerm::new(term.get("preference")))
        });
        let sources = [Some(spec), runtime_class.map(|class| class.get("scheduling"))];
        let sources = sources.iter().flatten();
        let selector = sources.clone().flat_map(|source| source.get("nodeSelector").entries());
        let tolerations = sources.flat_map(|source| source.get("tolerations").items());
        let implied = implied_tolerations(is_daemon, spec.get("hostNetwork").is_true());
        let required = affinity.get(REQUIRED);
        let terms = required.get("nodeSelectorTerms").items().map(NodeTerm::new);
        let filter = NodeFilter {
            selector: selector.map(|(key, value)| Requirement::equals(key, value.text())).collect(),
            required: required.is_present().then(|| terms.collect()),
            tolerations: tolerations.map(Toleration::new).chain(implied).collect(),
        };
        NodeRules { filter, affinity: required, preferred: preferred.collect() }
    }

    /// The summed weights of the preferred terms that select `node`.
    pub fn preference(&self, node: &Node<'_>) -> f64 {
        let met = self.preferred.iter().filter(|(_, term)| term.selects(node));
        met.map(|(weight, _)| weight).sum()
    }
}

impl NodeFilter<'_> {
    pub fn affinity_selects(&self, node: &Node<'_>) -> bool {
        self.required.as_ref().is_none_or(|terms| terms.iter().any(|term| term.selects(node)))
    }

    /// Whether both the node selector and the required affinity select `node`.
    pub fn selects(&self, node: &Node<'_>) -> bool {
        node.meets(&self.selector) && self.affinity_selects(node)
    }

    pub fn tolerates(&self, taint: &Taint<'_>) -> bool {
        self.tolerations.iter().any(|toleration| toleration.covers(taint))
    }

    pub fn untolerated_taint<'n>(&self, node: &Node<'n>) -> Option<Taint<'n>> {
        node.taints
            .iter()
            .copied()
            .find(|taint| taint.blocks_scheduling() && !self.tolerates(taint))
    }

    pub fn admits(&self, node: &Node<'_>) -> bool {
        self.selects(node) && self.untolerated_taint(node).is_none()
    }
}

fn implied_tolerations<'a>(is_daemon: bool, has_host_network: bool) -> Vec<Toleration<'a>> {
    let any_value = |key, effect| Toleration { key, value: None, effect };
    let mut tolerations = Vec::from(UNAVAILABLE_NODE_TAINTS.map(|key| any_value(key, "NoExecute")));
    if is_daemon {
        let conditions =
            DAEMON_CONDITIONS.into_iter().chain(has_host_network.then_some(NO_NETWORK));
        tolerations.extend(conditions.map(|key| any_value(key, "NoSchedule")));
    }
    tolerations
}

impl<'a> Toleration<'a> {
    fn new(toleration: Field<'a>) -> Toleration<'a> {
        let compares = toleration.get("operator").text() != "Exists";
        Toleration {
            key: toleration.get("key").text(),
            value: compares.then(|| toleration.get("value").text()),
            effect: toleration.get("effect").text(),
        }
    }

    fn covers(&self, taint: &Taint<'_>) -> bool {
        (self.key.is_empty() || self.key == taint.key)
            && (self.effect.is_empty() || self.effect == taint.effect)
            && self.value.is_none_or(|value| value == taint.value)
    }
}
