//! Which objects of a cluster's other releases the admission of one release reads.

use std::collections::{BTreeSet, HashMap};

use super::policy::{BINDING, POLICY};
use crate::object::Object;
use crate::object_set::{ObjectSet, Text};
use crate::placement::Cluster;
use crate::references::Neighbours;

/// They give defaults to pods, claims and ingresses.
const CLASSES: [&str; 4] = ["IngressClass", "PriorityClass", "RuntimeClass", "StorageClass"];

/// The namespaces, rules, parameters and classes that others than `owner` install for its `release`.
pub fn borrowed_objects(
    neighbours: &Neighbours,
    owner: &str,
    release: &ObjectSet,
    cluster: Option<&Cluster>,
) -> ObjectSet {
    let namespaces = BTreeSet::from_iter(release.all().iter().map(|it| release.namespace_of(it)));
    let mut found = BTreeSet::new();
    for kind in [POLICY, BINDING].iter().chain(&CLASSES) {
        found.extend(neighbours.of_kind(owner, kind, ""));
    }
    for namespace in &namespaces {
        found.extend(neighbours.named(owner, "Namespace", "", namespace));
        found.extend(neighbours.of_kind(owner, "LimitRange", namespace));
        found.extend(neighbours.of_kind(owner, "ResourceQuota", namespace));
    }

    let texts = |found: &BTreeSet<usize>| -> Vec<Text> {
        found.iter().map(|&at| neighbours.parsed(at).clone()).collect()
    };
    let rules = ObjectSet::new(texts(&found), release.namespace());
    let sets = cluster.map(Cluster::set).into_iter().chain([&rules, release]);
    let of_kind = |kind| sets.clone().flat_map(ObjectSet::all).filter(move |it| it.kind == kind);
    let policies = HashMap::<_, &Object<'_>>::from_iter(of_kind(POLICY).map(|it| (it.name, it)));
    for binding in of_kind(BINDING).map(|it| it.root.get("spec")) {
        let policy = policies.get(binding.get("policyName").text());
        let Some(kind) = policy.and_then(|it| it.root.at("spec.paramKind.kind").non_empty()) else {
            continue;
        };
        found.extend(neighbours.of_kind(owner, kind, ""));
        let stated = binding.at("paramRef.namespace").non_empty();
        for namespace in namespaces.iter().map(|own| stated.unwrap_or(own)) {
            match binding.at("paramRef.name").non_empty() {
                Some(name) => found.extend(neighbours.named(owner, kind, namespace, name)),
                None => found.extend(neighbours.of_kind(owner, kind, namespace)),
            }
        }
    }
    ObjectSet::new(texts(&found), release.namespace())
}
