//! The objects of the cluster and of the release, and which of them make the pods that count.

use std::collections::HashSet;

use super::Workload;
use super::admission::Admission;
use crate::field::Field;
use crate::object::Object;

/// An object with its namespace, and with where it comes from.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub object: &'a Object<'a>,
    pub namespace: &'a str,
    pub in_release: bool,
}

pub(super) fn of_kind<'e, 'a>(
    entries: &'e [Entry<'a>],
    group: &'e str,
    kind: &'e str,
) -> impl Iterator<Item = Entry<'a>> + 'e {
    entries
        .iter()
        .copied()
        .filter(move |entry| entry.object.kind == kind && entry.object.group() == group)
}

/// The first core object of each name. The cluster's come first, and have a status.
pub(super) fn first_of_each<'e, 'a>(
    entries: &'e [Entry<'a>],
    kind: &'e str,
) -> impl Iterator<Item = Entry<'a>> + 'e {
    let mut seen = HashSet::new();
    of_kind(entries, "", kind).filter(move |entry| seen.insert(entry.object.name))
}

/// Those of the release, then the cluster's pods that it does not replace.
pub(super) fn workloads<'a>(entries: &[Entry<'a>]) -> Vec<Workload<'a>> {
    let admission = Admission::new(entries);
    let release = entries.iter().copied().filter(|entry| entry.in_release);
    let upgraded: HashSet<_> = release
        .clone()
        .map(|entry| (entry.namespace, entry.object.kind, entry.object.name))
        .collect();
    let staying = of_kind(entries, "", "Pod").filter(|pod| {
        let (kind, name) = controller_of(pod.object);
        !pod.in_release
            && occupies_its_node(pod.object.root)
            && !upgraded.contains(&(pod.namespace, kind, name))
    });
    let mut workloads = Vec::new();
    for entry in release.chain(staying) {
        workloads.extend(Workload::new(workloads.len(), entry, &admission));
    }
    workloads
}

fn occupies_its_node(pod: Field<'_>) -> bool {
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
