//! Signs that an object is supplied separately, which need no source map.

use std::collections::HashSet;

use chartwright::Tree;
use chartwright::internal::TreeData;
use chartwright_kube::references::{BrokenLink, Holds};

use crate::analysis::{Analysis, Rendering, is_override};

#[derive(Default)]
pub(super) struct Supplied {
    /// The strings in the values, apart from overrides.
    names: HashSet<Vec<u8>>,
    /// The paths, in lower case, of the switches such as `secret.create` that are off, and that
    /// have no name beside them.
    declined: Vec<String>,
    /// Each `name` that has `create: true` beside it, after the key of their map in lower case.
    promised: Vec<(String, String)>,
    /// The kinds and names of the hooks that the options leave out of the check.
    skipped: HashSet<(String, String)>,
}

impl Supplied {
    pub fn of(analysis: &Analysis, rendering: &Rendering) -> Supplied {
        let mut supplied = Supplied::default();
        if let Ok(merged) = rendering.settings.merged_values() {
            supplied.read("", &merged.values);
        }
        let hooks = rendering.release.manifests().iter().filter(|it| analysis.skips(it));
        supplied.skipped.extend(hooks.map(|it| (it.kind().to_owned(), it.name().to_owned())));
        supplied
    }

    fn read(&mut self, key: &str, tree: &Tree) {
        match &tree.data {
            TreeData::String(text) if !is_override(key) => {
                self.names.insert(text.clone());
            }
            TreeData::List(items) => items.iter().for_each(|item| self.read(key, item)),
            TreeData::Map(entries) => {
                let name = tree.get("name").and_then(Tree::as_str).filter(|it| !it.is_empty());
                for (own_key, entry) in entries.iter() {
                    match (&entry.data, name) {
                        (TreeData::Bool(true), Some(name)) if own_key == "create" => {
                            self.promised.push((key.to_lowercase(), name.to_owned()));
                        }
                        (TreeData::Bool(false), None) if own_key.starts_with("create") => {
                            self.declined.push(format!("{key}.{own_key}").to_lowercase());
                        }
                        _ => self.read(own_key, entry),
                    }
                }
            }
            _ => {}
        }
    }

    /// Whether the values ask the chart to make the absent object under this name.
    pub fn is_promised(&self, link: &BrokenLink<'_>) -> bool {
        link.absent.as_ref().is_some_and(|(kind, name)| {
            self.promised.iter().any(|it| it.1 == *name && it.0 == kind.to_lowercase())
        })
    }

    /// Whether the condition of an absent Secret or ConfigMap is a switch for supplying one's own.
    pub fn is_declined_by(&self, link: &BrokenLink<'_>, condition: &str) -> bool {
        let condition = condition.to_lowercase();
        matches!(link.absent, Some(("Secret" | "ConfigMap", _)))
            && self.declined.iter().any(|it| condition.contains(it))
    }

    pub fn explains(&self, link: &BrokenLink<'_>) -> bool {
        let Some((kind, name)) = link.absent.as_ref().filter(|_| link.label.is_none()) else {
            return false;
        };
        let words: &[&str] = match *kind {
            // Without one of its own, a chart is expected to use `default`.
            "ServiceAccount" => &[],
            "Role" | "ClusterRole" => &["rbac", "role"],
            "ConfigMap" => &["config", "cm."],
            "PersistentVolumeClaim" => &["persistence", "pvc", "claim"],
            _ => &[&kind.to_lowercase()],
        };
        let is_declined =
            || self.declined.iter().any(|it| words.iter().any(|word| it.contains(word)));
        self.skipped.contains(&((*kind).to_owned(), name.clone()))
            || matches!(link.holds, Holds::IfComputed | Holds::UnlessValue)
                && !self.is_promised(link)
                && (self.names.contains(name.as_bytes()) || is_declined())
    }
}
