//! The objects that admission reads: the cluster's, other releases' and the release's own.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::requests::Request;
use super::{Admission, is_rule, policy};
use crate::field::Field;
use crate::finding::Finding;
use crate::object::Object;
use crate::object_set::ObjectSet;
use crate::phrases::quoted;
use crate::reason::Reason;
use crate::schema::{Catalog, MINORS, Resource};
use crate::validate;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Owner {
    Cluster,
    Neighbour,
    Release,
}

/// An object that the cluster has, or will have.
#[derive(Clone, Copy)]
pub(super) struct Stored<'a> {
    pub object: &'a Object<'a>,
    pub owner: Owner,
    /// The object of the same name in the cluster's description, which has a status.
    pub described: Option<&'a Object<'a>>,
}

impl<'a> Stored<'a> {
    /// An object that is applied keeps the labels that others have given it in the cluster.
    pub fn label(&self, key: &str) -> Option<Field<'a>> {
        let mut versions = std::iter::once(self.object).chain(self.described);
        versions.find_map(|it| it.root.at("metadata.labels").entry(key))
    }
}

/// By name.
type Named<'a> = BTreeMap<&'a str, Stored<'a>>;

pub(super) struct Contents<'c, 'a> {
    pub admission: &'c Admission<'a>,
    pub catalog: &'c Catalog<'a>,
    /// By group, kind and namespace, which is empty for a kind that has none.
    objects: HashMap<(&'a str, &'a str, &'a str), Named<'a>>,
    described_kinds: HashSet<&'a str>,
    /// The release's autoscalers, by the namespace, kind and name of their target.
    autoscalers: HashMap<(&'a str, &'a str, &'a str), &'a Object<'a>>,
}

impl<'c, 'a> Contents<'c, 'a> {
    pub fn new(admission: &'c Admission<'a>, catalog: &'c Catalog<'a>) -> Self {
        let (objects, described_kinds, autoscalers) = Default::default();
        let mut contents = Contents { admission, catalog, objects, described_kinds, autoscalers };
        admission.cluster.iter().for_each(|it| contents.add(it.set(), Owner::Cluster));
        admission.neighbours.iter().for_each(|it| contents.add(it, Owner::Neighbour));
        contents.add(admission.release, Owner::Release);
        contents
    }

    /// A later object replaces an earlier one.
    fn add(&mut self, set: &'a ObjectSet, owner: Owner) {
        let mut scopes = HashMap::new();
        for object in set.all() {
            let (group, kind) = (object.group(), object.kind);
            let scope =
                *scopes.entry((group, kind)).or_insert_with(|| self.is_namespaced(group, kind));
            let is_namespaced = scope.unwrap_or(object.namespace.is_some());
            let namespace = if is_namespaced { set.namespace_of(object) } else { "" };
            let named = self.objects.entry((group, kind, namespace)).or_default();
            let described = match owner {
                Owner::Cluster => Some(object),
                _ => named.get(object.name).and_then(|it| it.described),
            };
            named.insert(object.name, Stored { object, owner, described });
            if owner == Owner::Cluster {
                self.described_kinds.insert(kind);
            }
            if kind == "HorizontalPodAutoscaler" && owner == Owner::Release {
                let target = |key| object.root.at("spec.scaleTargetRef").get(key).text();
                self.autoscalers.insert((namespace, target("kind"), target("name")), object);
            }
        }
    }

    /// `None` for a kind whose CRD is not at hand.
    pub fn is_namespaced(&self, group: &'a str, kind: &'a str) -> Option<bool> {
        let builtin = Resource::of_kind(kind).find(|it| it.group() == group);
        let custom = || Some(self.catalog.crd(group, kind)?.get("scope").non_empty()? != "Cluster");
        builtin.map(|it| it.namespaced).or_else(custom)
    }

    /// In the order of their names.
    pub fn all(
        &self,
        group: &'a str,
        kind: &'a str,
        namespace: &'a str,
    ) -> impl Iterator<Item = Stored<'a>> {
        self.objects.get(&(group, kind, namespace)).into_iter().flat_map(Named::values).copied()
    }

    pub fn get(
        &self,
        group: &'a str,
        kind: &'a str,
        namespace: &'a str,
        name: &str,
    ) -> Option<Stored<'a>> {
        self.objects.get(&(group, kind, namespace))?.get(name).copied()
    }

    pub fn namespace(&self, name: &str) -> Option<Stored<'a>> {
        self.get("", "Namespace", "", name)
    }

    /// Whether the cluster's description has any object of this kind.
    pub fn describes_kind(&self, kind: &str) -> bool {
        self.described_kinds.contains(kind)
    }

    pub fn autoscaler(&self, namespace: &'a str, target: &Object<'a>) -> Option<&'a Object<'a>> {
        self.autoscalers.get(&(namespace, target.kind, target.name)).copied()
    }

    /// The limit ranges or the quotas that are there when a request is made.
    pub fn in_force(
        &self,
        kind: &'a str,
        request: &Request<'a>,
    ) -> impl Iterator<Item = Stored<'a>> + use<'_, 'c, 'a> {
        let is_early = request.is_before_release();
        self.all("", kind, request.namespace).filter_map(move |stored| {
            match is_early && stored.owner == Owner::Release && stored.object.hook.is_none() {
                true => stored.described.map(|object| Stored { object, ..stored }),
                false => Some(stored),
            }
        })
    }

    /// What is wrong with the description, and the namespaces that it lacks.
    pub fn gaps(&self, requests: &[Request<'a>]) -> Vec<Finding> {
        let Some(cluster) = self.admission.cluster else {
            return Vec::new();
        };
        let mut findings = cluster.faults().to_vec();
        let rules = cluster.set().all().iter().filter(|it| is_rule(it));
        let mut known = HashSet::new();
        for rule in rules.filter(|it| it.group().is_empty()) {
            known.insert(if rule.kind == "Namespace" {
                rule.name
            } else {
                cluster.set().namespace_of(rule)
            });
        }
        if known.is_empty() || self.admission.pod_security.is_some() {
            return findings;
        }
        for Request { namespace, .. } in requests.iter().filter(|it| it.is_pod()) {
            if self.namespace(namespace).is_none() && known.insert(namespace) {
                let message = format!(
                    "the namespace {} is not in the cluster file, so its Pod Security level, \
                     limit ranges and quotas were not checked",
                    quoted(namespace)
                );
                let help = "add the Namespace to the file, or name another with --namespace";
                findings.push(Finding::general(Reason::UncheckedPolicy, message).help(help));
            }
        }
        findings
    }
}

/// Whether an object of the description was printed by kubectl, and not written by hand.
pub(super) fn is_from_server(object: &Object<'_>) -> bool {
    object.root.at("metadata.uid").is_set()
}

/// A rule with a misspelt kind or group would be ignored, and everything would pass.
fn is_misspelt_rule(object: &Object<'_>) -> bool {
    let kinds = ["LimitRange", "ResourceQuota", policy::POLICY, policy::BINDING];
    let is_builtin_group = !object.group().contains('.') || object.group().ends_with(".k8s.io");
    let is_suspect =
        kinds.contains(&object.kind) || Resource::of_kind(object.kind).next().is_none();
    !is_rule(object) && is_builtin_group && is_suspect
}

/// The mistakes in those rules of a description that no server has accepted yet.
pub(crate) fn faults_of_description(objects: &[Object<'_>]) -> Vec<Finding> {
    let by_hand = |is_wanted: fn(&Object<'_>) -> bool| {
        Vec::from_iter(objects.iter().filter(|it| !is_from_server(it) && is_wanted(it)).cloned())
    };
    let (written, catalog) = (by_hand(is_rule), Catalog::new(1, (*MINORS.end()).into(), &[]));
    let mut faults = validate::objects(&written, &catalog);
    // The cluster may be old enough to serve a beta version.
    faults.retain(|it| it.code != Reason::UnservedApi);
    faults.extend(validate::objects(&by_hand(is_misspelt_rule), &catalog));
    faults.retain(|it| it.code.is_refusal());
    let warning = |fault: Finding| {
        let note = "the API server would refuse this rule, so it may not check what was meant";
        fault.with_code(Reason::AdmissionWarning).note(note)
    };
    faults.into_iter().map(warning).chain(policy::unbound(objects, &written)).collect()
}
