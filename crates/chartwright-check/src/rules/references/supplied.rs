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
    /// The paths, in lower case, of the switches such as `rbac.create` that are off.
    declined: Vec<String>,
    /// The kinds and names of the hooks that the options leave out of the check.
    skipped: HashSet<(String, String)>,
}

impl Supplied {
    pub fn of(analysis: &Analysis, rendering: &Rendering) -> Supplied {
        let mut supplied = Supplied::default();
        if let Ok(merged) = rendering.settings.merged_values() {
            supplied.read(&mut Vec::new(), &merged.values);
        }
        let hooks = rendering.release.manifests().iter().filter(|it| analysis.skips(it));
        supplied.skipped.extend(hooks.map(|it| (it.kind().to_owned(), it.name().to_owned())));
        supplied
    }

    fn read<'t>(&mut self, path: &mut Vec<&'t str>, tree: &'t Tree) {
        let key = path.last().copied().unwrap_or_default();
        match &tree.data {
            TreeData::String(text) if !is_override(key) => {
                self.names.insert(text.clone());
            }
            TreeData::Bool(false) if key.starts_with("create") => {
                self.declined.push(path[path.len().saturating_sub(2)..].join(".").to_lowercase());
            }
            TreeData::List(items) => items.iter().for_each(|item| self.read(path, item)),
            TreeData::Map(entries) => {
                for (key, entry) in entries.iter() {
                    path.push(key);
                    self.read(path, entry);
                    path.pop();
                }
            }
            _ => {}
        }
    }

    pub fn explains(&self, link: &BrokenLink<'_>) -> bool {
        let Some((kind, name)) = link.absent.filter(|_| link.label.is_none()) else {
            return false;
        };
        let words: &[&str] = match kind {
            "ServiceAccount" => &["serviceaccount", "rbac"],
            "Role" | "ClusterRole" => &["rbac", "role"],
            "ConfigMap" => &["config", "cm."],
            "PersistentVolumeClaim" => &["persistence", "pvc", "claim"],
            _ => &[&kind.to_lowercase()],
        };
        let is_declined =
            || self.declined.iter().any(|it| words.iter().any(|word| it.contains(word)));
        self.skipped.contains(&(kind.to_owned(), name.to_owned()))
            || link.holds == Holds::IfComputed
                && (self.names.contains(name.as_bytes()) || is_declined())
    }
}
