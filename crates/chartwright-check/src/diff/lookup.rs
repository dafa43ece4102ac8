//! Answers the new side's `lookup` with what the old side has installed.

use chartwright::internal::upgrade::{identity, lookup_of};
use chartwright::internal::{ReleaseBuilderInternals, TreeInternals};
use chartwright::{LookupQuery, ReleaseBuilder, Tree};
use chartwright_kube::{Object, ObjectSet, update};
use serde_json::{Value, json};

use super::sides::Side;
use crate::analysis::Options;

struct Cluster {
    objects: ObjectSet,
    crds_folder: Vec<usize>,
    release: String,
    options: Options,
    kube_version: (u64, u64),
}

/// The same settings, whose own `lookup` answers only for objects that `old` does not have.
pub(super) fn seeing(settings: ReleaseBuilder, old: &Side, options: &Options) -> ReleaseBuilder {
    let version = settings.effective_kube_version();
    let cluster = Cluster {
        objects: old.analysis.objects().clone(),
        crds_folder: old.crds_folder.clone(),
        release: identity(&settings).0.to_owned(),
        options: options.clone(),
        kube_version: (version.major(), version.minor()),
    };
    let own = lookup_of(&settings);
    settings.lookup(move |query| {
        let others = || own.as_ref().map_or(Ok(None), |lookup| lookup(query));
        let mut found = cluster.find(query);
        Ok(match found.is_empty() {
            true => others()?,
            false if query.name.is_empty() => Some(list(query, found, others()?)),
            false => found.pop(),
        })
    })
}

impl Cluster {
    fn find(&self, query: LookupQuery<'_>) -> Vec<Tree> {
        let group = query.api_version.split_once('/').map_or("", |(group, _)| group);
        let side = update::Side { objects: &self.objects, crds_folder: &self.crds_folder };
        let mut candidates = update::installed(side);
        candidates.retain(|it| {
            (it.group(), it.kind) == (group, query.kind)
                && (query.name.is_empty() || it.name == query.name)
        });
        if candidates.is_empty() {
            return Vec::new();
        }
        let mut catalog = self.options.catalog(self.kube_version);
        catalog.add_crds(self.objects.all());
        let spans_namespaces = query.namespace.is_empty() && query.name.is_empty();
        let live = |object: &Object<'_>| {
            let is_namespaced = catalog.define(object).map_or(true, |it| it.namespaced);
            let namespace = is_namespaced.then(|| self.objects.namespace_of(object));
            if namespace.is_some_and(|it| it != query.namespace) && !spans_namespaces {
                return None;
            }
            let mut stored = update::stored(object, &catalog);
            self.complete(stored.get_mut("metadata")?, object, namespace);
            Tree::from_serialize(&stored).ok()
        };
        candidates.into_iter().filter_map(live).collect()
    }

    /// Adds the namespace, and the marks of ownership that Helm gives the objects of the manifest.
    fn complete(&self, metadata: &mut Value, object: &Object<'_>, namespace: Option<&str>) {
        let Some(metadata) = metadata.as_object_mut() else { return };
        metadata.extend(namespace.map(|it| ("namespace".to_owned(), it.into())));
        if object.hook.is_some() || self.crds_folder.contains(&object.root.span().input) {
            return;
        }
        for (section, key, value) in [
            ("labels", "app.kubernetes.io/managed-by", "Helm"),
            ("annotations", "meta.helm.sh/release-name", &self.release),
            ("annotations", "meta.helm.sh/release-namespace", self.objects.namespace()),
        ] {
            if let Value::Object(entries) = metadata.entry(section).or_insert_with(|| json!({})) {
                entries.insert(key.to_owned(), value.into());
            }
        }
    }
}

/// The old side's objects, and those in the list of `others` that are not among them.
fn list(query: LookupQuery<'_>, mut items: Vec<Tree>, others: Option<Tree>) -> Tree {
    let name = |object: &Tree| {
        ["namespace", "name"]
            .map(|key| object.get_path(["metadata", key]).and_then(Tree::as_str).map(str::to_owned))
    };
    let own = std::collections::HashSet::<_>::from_iter(items.iter().map(name));
    let others = others.as_ref().and_then(|it| it.as_map()?.get("items")?.as_list());
    items.extend(others.into_iter().flatten().filter(|it| !own.contains(&name(it))).cloned());
    Tree::from_iter([
        ("apiVersion", query.api_version.into()),
        ("kind", format!("{}List", query.kind).into()),
        ("metadata", Tree::empty_map()),
        ("items", items.into()),
    ])
}
