//! The release and the cluster together, read once and indexed for every simulation.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use super::workload::IDENTITY_LABELS;
use super::{ClaimSpec, Class, Labels, Node, PodTerm, Resources, Volume, Workload};
use crate::field::Field;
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
    /// Whether some rule tells the pods of one workload apart.
    pub singles_out_pods: bool,
    default_class: Option<&'a str>,
    node_numbers: HashMap<&'a str, usize>,
    namespaces: HashMap<&'a str, Labels<'a>>,
    domains: HashMap<&'a str, Domains>,
    workloads_by_label: HashMap<(&'a str, &'a str), Vec<usize>>,
}

/// The nodes, grouped by the value of one label.
pub(crate) struct Domains {
    /// None for a node that lacks the label.
    pub of_node: Vec<Option<usize>>,
    pub count: usize,
}

/// An object with its namespace, and with where it comes from.
#[derive(Clone, Copy)]
struct Entry<'a> {
    object: &'a Object<'a>,
    namespace: &'a str,
    in_release: bool,
}

/// The objects by which the API server fills in a pod.
pub(super) struct Admission<'a> {
    runtime_classes: HashMap<&'a str, Field<'a>>,
    priority_classes: HashMap<&'a str, Field<'a>>,
    default_requests: HashMap<&'a str, Resources<'a>>,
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
        let terms = || workloads.iter().flat_map(|workload| workload.pod_rules.terms());
        let topology_keys: HashSet<_> = terms().map(|term| term.topology_key).collect();
        let volumes = first_of_each(&entries, "PersistentVolume").enumerate();
        let volumes: Vec<_> =
            volumes.map(|(id, entry)| Volume::new(id, entry.object, entry.in_release)).collect();
        Inventory {
            implied_claims: volumes.iter().filter_map(Volume::implied_claim).collect(),
            claims: of_kind(&entries, "", "PersistentVolumeClaim")
                .map(|entry| {
                    ClaimSpec::new(
                        entry.object,
                        entry.object.root,
                        entry.namespace,
                        entry.in_release,
                    )
                })
                .collect(),
            singles_out_pods: {
                terms()
                    .flat_map(PodTerm::requirements)
                    .any(|rule| IDENTITY_LABELS.contains(&rule.key))
            },
            default_class: newest_default(&classes),
            node_numbers: nodes.iter().map(|node| node.name).zip(0..).collect(),
            namespaces: of_kind(&entries, "", "Namespace")
                .map(|entry| (entry.object.name, Labels::of(entry.object.root)))
                .collect(),
            domains: topology_keys
                .into_iter()
                .map(|key| (key, Domains::new(&nodes, key)))
                .collect(),
            workloads_by_label: index_by_label(&workloads),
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

    pub fn domains(&self, term: &PodTerm<'a>) -> &Domains {
        &self.domains[term.topology_key]
    }

    /// The numbers of the workloads whose pods `term` might select.
    pub fn candidates(&self, term: &PodTerm<'a>) -> Vec<usize> {
        let indexed = term
            .requirements()
            .filter(|rule| rule.operator == "In" && !IDENTITY_LABELS.contains(&rule.key));
        let lists = indexed.map(|rule| {
            let values: HashSet<_> = rule.values.iter().collect();
            let lists = values
                .into_iter()
                .filter_map(|value| self.workloads_by_label.get(&(rule.key, *value)));
            lists.flatten().copied().collect::<Vec<_>>()
        });
        lists.min_by_key(Vec::len).unwrap_or_else(|| (0..self.workloads.len()).collect())
    }
}

fn of_kind<'e, 'a>(
    entries: &'e [Entry<'a>],
    group: &'e str,
    kind: &'e str,
) -> impl Iterator<Item = Entry<'a>> + 'e {
    entries
        .iter()
        .copied()
        .filter(move |entry| entry.object.kind == kind && entry.object.group() == group)
}

/// Of two core objects with one name, the cluster's says what state it is in.
fn first_of_each<'e, 'a>(
    entries: &'e [Entry<'a>],
    kind: &'e str,
) -> impl Iterator<Item = Entry<'a>> + 'e {
    let mut seen = HashSet::new();
    of_kind(entries, "", kind).filter(move |entry| seen.insert(entry.object.name))
}

fn newest_default<'a>(classes: &BTreeMap<&'a str, Class<'a>>) -> Option<&'a str> {
    let age = |class: &&Class<'a>| {
        (class.in_release, class.root.at("metadata.creationTimestamp").text(), Reverse(class.name))
    };
    classes.values().filter(|class| class.is_default()).max_by_key(age).map(|class| class.name)
}

fn workloads<'a>(entries: &[Entry<'a>]) -> Vec<Workload<'a>> {
    let admission = Admission::new(entries);
    let release = entries.iter().copied().filter(|entry| entry.in_release);
    let upgraded: HashSet<_> = release
        .clone()
        .map(|entry| (entry.namespace, entry.object.kind, entry.object.name))
        .collect();
    let staying = of_kind(entries, "", "Pod").filter(|pod| {
        let (kind, name) = controller_of(pod.object);
        !pod.in_release
            && holds_its_place(pod.object.root)
            && !upgraded.contains(&(pod.namespace, kind, name))
    });
    let mut workloads = Vec::new();
    for entry in release.chain(staying) {
        let id = workloads.len();
        workloads.extend(Workload::new(
            id,
            entry.object,
            entry.namespace,
            entry.in_release,
            &admission,
        ));
    }
    workloads
}

fn holds_its_place(pod: Field<'_>) -> bool {
    pod.at("spec.nodeName").is_set()
        && !pod.at("metadata.deletionTimestamp").is_present()
        && !matches!(pod.at("status.phase").text(), "Succeeded" | "Failed")
}

/// The kind and name of the object that a chart would have for this pod.
fn controller_of<'a>(pod: &Object<'a>) -> (&'a str, &'a str) {
    let Some(owner) = pod.root.at("metadata.ownerReferences").items().next() else {
        return (pod.kind, pod.name);
    };
    let (kind, name) = (owner.get("kind").text(), owner.get("name").text());
    match name.rsplit_once('-') {
        Some((deployment, hash))
            if hash == pod.root.at("metadata.labels.pod-template-hash").text() =>
        {
            ("Deployment", deployment)
        }
        _ => (kind, name),
    }
}

fn index_by_label<'a>(workloads: &[Workload<'a>]) -> HashMap<(&'a str, &'a str), Vec<usize>> {
    let mut index: HashMap<_, Vec<_>> = HashMap::new();
    for workload in workloads {
        for (key, value) in &workload.labels.0 {
            index.entry((*key, *value)).or_default().push(workload.id);
        }
    }
    index
}

impl Domains {
    fn new(nodes: &[Node<'_>], key: &str) -> Domains {
        let mut numbers = HashMap::new();
        let number = |node: &Node<'_>| {
            let next = numbers.len();
            Some(*numbers.entry(node.label(key)?.to_owned()).or_insert(next))
        };
        Domains { of_node: nodes.iter().map(number).collect(), count: numbers.len() }
    }
}

impl<'a> Admission<'a> {
    fn new(entries: &[Entry<'a>]) -> Admission<'a> {
        let by_name = |group, kind| {
            of_kind(entries, group, kind)
                .map(|entry| (entry.object.name, entry.object.root))
                .collect()
        };
        let mut default_requests: HashMap<_, Resources<'a>> = HashMap::new();
        for range in of_kind(entries, "", "LimitRange") {
            let limits = range.object.root.at("spec.limits").items();
            let defaults = default_requests.entry(range.namespace).or_default();
            for limit in limits.filter(|limit| limit.get("type").text() == "Container") {
                for key in ["defaultRequest", "default", "max", "min"] {
                    *defaults = std::mem::take(defaults).or(&Resources::new(limit.get(key)));
                }
            }
        }
        Admission {
            runtime_classes: by_name("node.k8s.io", "RuntimeClass"),
            priority_classes: by_name("scheduling.k8s.io", "PriorityClass"),
            default_requests,
        }
    }

    pub fn runtime_class(&self, spec: Field<'a>) -> Option<Field<'a>> {
        self.runtime_classes.get(spec.get("runtimeClassName").text()).copied()
    }

    pub fn default_requests(&self, namespace: &str) -> Resources<'a> {
        self.default_requests.get(namespace).cloned().unwrap_or_default()
    }

    pub fn priority(&self, spec: Field<'a>) -> i64 {
        match spec.get("priorityClassName").text() {
            "system-node-critical" => 2_000_001_000,
            "system-cluster-critical" => 2_000_000_000,
            name => self
                .priority_classes
                .get(name)
                .and_then(|class| class.get("value").int())
                .unwrap_or(0),
        }
    }
}
