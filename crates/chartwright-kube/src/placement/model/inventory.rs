//! The release and the cluster together, read once and indexed for every simulation.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use super::entries::{Entry, first_of_each, of_kind, workloads};
use super::workload::IDENTITY_LABELS;
use super::{ClaimSpec, Class, Counters, Labels, Node, PodTerm, Volume, Workload};
use crate::object::Object;

pub(crate) struct Inventory<'a> {
    pub nodes: Vec<Node<'a>>,
    /// Those of the release, then the pods that the cluster already runs.
    pub workloads: Vec<Workload<'a>>,
    pub classes: BTreeMap<&'a str, Class<'a>>,
    pub volumes: Vec<Volume<'a>>,
    /// Those of the cluster, then those of the release.
    pub claims: Vec<ClaimSpec<'a>>,
    /// The claims that bound volumes name, by namespace and name. The volume's spec stands in.
    pub implied_claims: HashMap<(&'a str, &'a str), ClaimSpec<'a>>,
    pub counters: Counters<'a>,
    /// Whether some rule selects by a label that differs between the pods of one workload.
    pub selects_single_pods: bool,
    default_class: Option<&'a str>,
    node_numbers: HashMap<&'a str, usize>,
    namespaces: HashMap<&'a str, Labels<'a>>,
}

impl<'a> Inventory<'a> {
    pub fn new(
        release: &'a [Object<'a>],
        namespace: &'a str,
        cluster: &'a [Object<'a>],
    ) -> Inventory<'a> {
        let entry = |object: &'a Object<'a>, fallback, in_release| Entry {
            object,
            namespace: object.namespace.unwrap_or(fallback),
            in_release,
        };
        let existing = cluster.iter().map(|object| entry(object, "default", false));
        let entries: Vec<_> =
            existing.chain(release.iter().map(|object| entry(object, namespace, true))).collect();

        let nodes: Vec<_> =
            first_of_each(&entries, "Node").map(|entry| Node::new(entry.object)).collect();
        let classes: BTreeMap<_, _> = of_kind(&entries, "storage.k8s.io", "StorageClass")
            .map(|entry| (entry.object.name, Class::new(entry.object, entry.in_release)))
            .collect();
        let workloads = workloads(&entries);
        let terms = workloads.iter().flat_map(|workload| workload.pod_rules.terms());
        let selects_single_pods =
            terms.flat_map(PodTerm::requirements).any(|rule| IDENTITY_LABELS.contains(&rule.key));
        let volumes = first_of_each(&entries, "PersistentVolume").enumerate();
        let volumes: Vec<_> =
            volumes.map(|(id, entry)| Volume::new(id, entry.object, entry.in_release)).collect();
        Inventory {
            implied_claims: volumes.iter().filter_map(Volume::implied_claim).collect(),
            claims: of_kind(&entries, "", "PersistentVolumeClaim")
                .map(|entry| ClaimSpec::new(entry, entry.object.root))
                .collect(),
            selects_single_pods,
            default_class: newest_default(&classes),
            node_numbers: nodes.iter().map(|node| node.name).zip(0..).collect(),
            namespaces: of_kind(&entries, "", "Namespace")
                .map(|entry| (entry.object.name, Labels::of(entry.object.root)))
                .collect(),
            counters: Counters::new(&workloads, &nodes),
            nodes,
            classes,
            volumes,
            workloads,
        }
    }

    pub fn release(&self) -> impl Iterator<Item = &Workload<'a>> {
        self.workloads.iter().take_while(|workload| workload.in_release)
    }

    /// The release's claims and claim templates.
    pub fn release_claims(&self) -> impl Iterator<Item = &ClaimSpec<'a>> {
        let claims = self.claims.iter().filter(|claim| claim.in_release);
        claims.chain(self.release().flat_map(Workload::claim_templates))
    }

    /// The class that a claim ends up with, which is `""` for none.
    pub fn class_name(&self, claim: &ClaimSpec<'a>) -> &'a str {
        claim.class.str().or(self.default_class).unwrap_or_default()
    }

    pub fn node_number(&self, name: &str) -> Option<usize> {
        self.node_numbers.get(name).copied()
    }

    pub fn namespace_label<'s>(&'s self, namespace: &'s str, key: &str) -> Option<&'s str> {
        match key {
            "kubernetes.io/metadata.name" => Some(namespace),
            _ => self.namespaces.get(namespace)?.get(key),
        }
    }
}

fn newest_default<'a>(classes: &BTreeMap<&'a str, Class<'a>>) -> Option<&'a str> {
    let age = |class: &&Class<'a>| {
        (class.in_release, class.root.at("metadata.creationTimestamp").text(), Reverse(class.name))
    };
    classes.values().filter(|class| class.is_default()).max_by_key(age).map(|class| class.name)
}
