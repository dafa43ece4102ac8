//! Which plain manifests of the base are which of today. An object may move from one set to another.

use std::collections::{HashMap, HashSet};

use chartwright_kube::schema::Resource;
use chartwright_project::gitops::Object;
use chartwright_project::{Installer, ManifestSet};

/// The annotations, with their values, under which Flux leaves an object that exists as it is.
const LEFT_ALONE: [(&str, &str); 3] = [
    ("kustomize.toolkit.fluxcd.io/reconcile", "disabled"),
    ("kustomize.toolkit.fluxcd.io/ssa", "Ignore"),
    ("kustomize.toolkit.fluxcd.io/ssa", "IfNotPresent"),
];

/// The objects of one set that differ, as they were and as they are.
pub(super) struct SetPair {
    pub old: ManifestSet,
    pub new: ManifestSet,
    /// Whether today has no such set, so that `new` is empty.
    pub is_removal: bool,
}

/// A cluster, and an object's group, kind, namespace and name.
type Identity<'a> = [&'a str; 5];

/// The sets in which something differs. Without `with_deletions`, no object is taken to be gone.
pub(super) fn changed_sets(
    old: &[ManifestSet],
    new: &[ManifestSet],
    with_deletions: bool,
) -> Vec<SetPair> {
    let today = clusters_today(old, new);
    let cluster_today = |set| today.get(cluster(set)).copied();
    let mut before = HashMap::new();
    for (set, cluster) in old.iter().filter_map(|set| Some((set, cluster_today(set)?))) {
        before.extend(set.objects.iter().map(|it| (identity(cluster, set, it), it)));
    }

    let (mut pairs, mut by_name, mut staying) = (Vec::new(), HashMap::new(), HashSet::new());
    for set in new {
        let mut pair = SetPair { old: emptied(set), new: emptied(set), is_removal: false };
        for object in &set.objects {
            let identity = identity(cluster(set), set, object);
            let was = before.get(&identity).copied();
            staying.insert(identity);
            if is_compared(object, set) && was.is_none_or(|it| it.tree != object.tree) {
                pair.old.objects.extend(was.cloned());
                pair.new.objects.push(object.clone());
            }
        }
        by_name.entry((cluster(set), &set.name)).or_insert(pairs.len());
        pairs.push(pair);
    }

    // Nothing runs in a cluster that has left the repository, and so nothing is pruned there.
    for (set, cluster) in old.iter().filter_map(|set| Some((set, cluster_today(set)?))) {
        let is_gone = |it: &&Object| {
            with_deletions && is_compared(it, set) && !staying.contains(&identity(cluster, set, it))
        };
        let gone = Vec::from_iter(set.objects.iter().filter(is_gone).cloned());
        let heir = by_name.get(&(cluster, &set.name)).map(|&at| &mut pairs[at]);
        match heir {
            Some(pair) if pair.old.namespace == set.namespace => pair.old.objects.extend(gone),
            heir => {
                let (old, is_removal) = (set.with_objects(gone), heir.is_none());
                pairs.push(SetPair { old, new: emptied(set), is_removal });
            }
        }
    }
    pairs.retain(|it| !it.old.objects.is_empty() || !it.new.objects.is_empty());
    pairs
}

impl SetPair {
    /// What reports call it.
    pub fn id(&self) -> String {
        match self.new.cluster.as_deref().filter(|it| *it != self.new.name) {
            Some(cluster) => format!("{} in {cluster}", self.new.name),
            None => self.new.name.clone(),
        }
    }
}

/// Today's name of each cluster of the base that is still there. One that is gone while another
/// has come was renamed.
fn clusters_today<'a>(old: &'a [ManifestSet], new: &'a [ManifestSet]) -> HashMap<&'a str, &'a str> {
    let [old, new] = [old, new].map(|sets| HashSet::<_>::from_iter(sets.iter().map(cluster)));
    let mut names = HashMap::from_iter(old.intersection(&new).map(|&it| (it, it)));
    let [gone, come] = [old.difference(&new), new.difference(&old)].map(Vec::from_iter);
    if let ([gone], [come]) = (&gone[..], &come[..]) {
        names.insert(**gone, **come);
    }
    names
}

fn cluster(set: &ManifestSet) -> &str {
    set.cluster.as_deref().unwrap_or_default()
}

fn emptied(set: &ManifestSet) -> ManifestSet {
    set.with_objects(Vec::new())
}

fn identity<'a>(cluster: &'a str, set: &'a ManifestSet, object: &'a Object) -> Identity<'a> {
    let builtin = Resource::of_kind(object.kind()).find(|it| it.group() == object.group());
    let namespace = object.namespace().or(set.namespace.as_deref()).unwrap_or("default");
    let namespace = if builtin.is_none_or(|it| it.namespaced) { namespace } else { "" };
    [cluster, object.group(), object.kind(), namespace, object.name()]
}

/// A controller's own objects are shown by what they do to releases and manifests.
fn is_compared(object: &Object, set: &ManifestSet) -> bool {
    let is_own = match object.group() {
        "helm.toolkit.fluxcd.io" | "kustomize.toolkit.fluxcd.io" | "source.toolkit.fluxcd.io" => {
            true
        }
        "argoproj.io" => matches!(object.kind(), "Application" | "ApplicationSet"),
        _ => false,
    };
    let is_left_alone = |(key, value): &(&str, &str)| {
        let written = object.get("metadata.annotations").key(key).text();
        written.is_some_and(|it| it.eq_ignore_ascii_case(value))
    };
    !is_own && (set.installer != Installer::Flux || !LEFT_ALONE.iter().any(is_left_alone))
}
