//! `kubernetesProvider`: the objects that `lookup` finds.

use std::collections::HashMap;

use chartwright_yaml::fields::{Field, Fields, Result};
use chartwright_yaml::{Tree, TreeData, TreeMap};

use super::Reader;
use crate::yaml::{self, string};

#[derive(Clone, Default)]
pub(crate) struct FakeCluster {
    /// For each `apiVersion/Kind` that is served, whether it has namespaces.
    namespaced: HashMap<String, bool>,
    objects: Vec<Tree>,
}

impl FakeCluster {
    /// Adds a provider's kinds and objects. A kind that is known already stays as it is.
    pub fn add(&mut self, provider: &Fields<'_>, reader: &Reader<'_>) -> Result<()> {
        let scheme = provider.optional("scheme", Field::fields)?;
        for kind in scheme.iter().flat_map(|scheme| &scheme.entries) {
            let fields = kind.fields()?;
            reader.warn_of_unknown_keys(&fields, &["gvr", "namespaced"]);
            if let Some(gvr) = fields.optional("gvr", Field::fields)? {
                reader.warn_of_unknown_keys(&gvr, &["group", "version", "resource"]);
            }
            let namespaced = fields.flag("namespaced")?;
            self.namespaced.entry(kind.name.to_owned()).or_insert(namespaced);
        }
        let object = |item: Field<'_>| Ok(yaml::typed(item.fields()?.map.node));
        self.objects.extend(provider.list("objects", object)?);
        Ok(())
    }

    pub fn objects(&self) -> &[Tree] {
        &self.objects
    }

    /// One object, or a list of them if `name` is empty.
    pub fn lookup(
        &self,
        api_version: &str,
        kind: &str,
        namespace: &str,
        name: &str,
    ) -> Option<Tree> {
        let namespaced = *self.namespaced.get(&format!("{api_version}/{kind}"))?;
        if self.objects.is_empty() {
            return None;
        }
        let namespace = if namespaced { namespace } else { "" };
        let of_kind = self.objects.iter().filter(|object| {
            text(object, &["apiVersion"]) == api_version && text(object, &["kind"]) == kind
        });
        let in_namespace = |object: &&Tree| text(object, &["metadata", "namespace"]) == namespace;
        if name.is_empty() {
            let items = of_kind.filter(|object| namespace.is_empty() || in_namespace(object));
            return Some(list(api_version, kind, items.cloned().collect()));
        }
        let is_named = |object: &&Tree| text(object, &["metadata", "name"]) == name;
        of_kind.filter(in_namespace).rfind(is_named).cloned()
    }
}

fn text<'t>(object: &'t Tree, path: &[&str]) -> &'t str {
    let value = object.get_path(path.iter().copied());
    value.and_then(Tree::as_str).unwrap_or_default()
}

fn list(api_version: &str, kind: &str, items: Vec<Tree>) -> Tree {
    let metadata = map([("continue", string("")), ("resourceVersion", string(""))]);
    map([
        ("apiVersion", string(api_version)),
        ("kind", string(format!("{kind}List"))),
        ("metadata", metadata),
        ("items", TreeData::List(items).into()),
    ])
}

fn map<const N: usize>(entries: [(&str, Tree); N]) -> Tree {
    TreeMap::from_iter(entries.map(|(key, value)| (key.to_owned(), value))).into()
}
