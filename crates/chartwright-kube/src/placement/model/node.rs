//! Nodes, and the terms that select them.

use std::fmt;

use super::Resources;
use crate::field::Field;
use crate::object::Object;
use crate::selector::Requirement;

pub(crate) const HOSTNAME: &str = "kubernetes.io/hostname";
pub(crate) const ZONE: &str = "topology.kubernetes.io/zone";

/// A list, not a map: most keys differ in length, so a search seldom compares any bytes.
pub(crate) struct Labels<'a>(pub Vec<(&'a str, &'a str)>);

impl<'a> Labels<'a> {
    /// The labels of an object or a pod template.
    pub fn of(owner: Field<'a>) -> Labels<'a> {
        let entries = owner.at("metadata.labels").entries();
        Labels(entries.map(|(key, value)| (key, value.text())).collect())
    }

    pub fn get(&self, key: &str) -> Option<&'a str> {
        self.0.iter().find(|(known, _)| *known == key).map(|(_, value)| *value)
    }
}

pub(crate) struct Node<'a> {
    pub name: &'a str,
    pub labels: Labels<'a>,
    pub taints: Vec<Taint<'a>>,
    pub is_cordoned: bool,
    pub allocatable: Resources<'a>,
}

impl<'a> Node<'a> {
    pub fn new(object: &Object<'a>) -> Node<'a> {
        let taints = object.root.at("spec.taints").items().map(|taint| Taint {
            key: taint.get("key").text(),
            value: taint.get("value").text(),
            effect: taint.get("effect").text(),
        });
        Node {
            name: object.name,
            labels: Labels::of(object.root),
            taints: taints.collect(),
            is_cordoned: object.root.at("spec.unschedulable").is_true(),
            allocatable: Resources::new(Node::allocatable_field(object)),
        }
    }

    /// The resources that pods may use. The server fills `allocatable` in from `capacity`.
    pub fn allocatable_field(object: &Object<'a>) -> Field<'a> {
        let allocatable = object.root.at("status.allocatable");
        if allocatable.is_present() { allocatable } else { object.root.at("status.capacity") }
    }

    pub fn label(&self, key: &str) -> Option<&'a str> {
        self.labels.get(key)
    }

    pub fn meets(&self, requirements: &[Requirement<'_>]) -> bool {
        requirements.iter().all(|requirement| requirement.admits(self.label(requirement.key)))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Taint<'a> {
    pub key: &'a str,
    pub value: &'a str,
    pub effect: &'a str,
}

impl Taint<'_> {
    /// What a pod must tolerate to get onto a cordoned node.
    pub const CORDON: Taint<'static> =
        Taint { key: "node.kubernetes.io/unschedulable", value: "", effect: "NoSchedule" };

    pub fn blocks_scheduling(&self) -> bool {
        self.effect != "PreferNoSchedule"
    }
}

/// As `kubectl taint` writes it.
impl fmt::Display for Taint<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let equals = if self.value.is_empty() { "" } else { "=" };
        write!(f, "{}{equals}{}:{}", self.key, self.value, self.effect)
    }
}

/// One of the alternatives of a node affinity. A term with no requirement selects no node.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct NodeTerm<'a> {
    pub labels: Vec<Requirement<'a>>,
    pub name: Vec<Requirement<'a>>,
}

impl<'a> NodeTerm<'a> {
    pub fn new(term: Field<'a>) -> NodeTerm<'a> {
        let requirements = |key| term.get(key).items().map(Requirement::new).collect();
        NodeTerm { labels: requirements("matchExpressions"), name: requirements("matchFields") }
    }

    pub fn selects(&self, node: &Node<'_>) -> bool {
        !(self.labels.is_empty() && self.name.is_empty())
            && node.meets(&self.labels)
            && self.name.iter().all(|requirement| requirement.admits(Some(node.name)))
    }
}
