//! The kustomization file of a folder, with what a controller adds to it.

use std::path::{Path, PathBuf};

use chartwright_yaml::internal::TreeInternals;
use chartwright_yaml::{Origin, Tree, TreeData};

use crate::gitops::Artifact;
use crate::gitops::artifact::Entry;
use crate::gitops::trees::{at, merge};

pub(crate) const FILE_NAMES: [&str; 3] =
    ["kustomization.yaml", "kustomization.yml", "Kustomization"];

/// Whether a file has the name of a kustomization.
pub(crate) fn is_kustomization(path: &Path) -> bool {
    FILE_NAMES.iter().any(|name| path.ends_with(name))
}

/// Where the kustomization file of a folder is on disk.
pub(crate) fn kustomization_in(artifact: &Artifact, folder: &Path) -> Option<PathBuf> {
    FILE_NAMES.iter().find_map(|name| match artifact.entry(&folder.join(name)) {
        Entry::File(path) => Some(path),
        _ => None,
    })
}

/// A kustomization that only lists `resources`.
pub(super) fn listing(resources: &[PathBuf], origin: Origin) -> Tree {
    let entries = resources.iter().map(|path| at(origin, format!("./{}", path.display())));
    at(origin, Tree::from_iter([("resources", at(origin, Vec::from_iter(entries)))]))
}

pub(super) fn extend(kustomization: &mut Tree, changes: &Tree) {
    let Some(fields) = kustomization.as_map_mut() else { return };
    for (key, change) in changes.entries().filter(|(_, change)| !change.is_null()) {
        let field = fields.entry(key.to_owned()).or_default();
        match (&mut field.data, change.as_list()) {
            (TreeData::List(items), Some(more)) => {
                if key == "images" || key == "replicas" {
                    items.retain(|old| more.iter().all(|new| new.get("name") != old.get("name")));
                }
                items.extend_from_slice(more);
            }
            _ => merge(field, change.clone()),
        }
    }
    fields.insert("buildMetadata".into(), vec![Tree::from("originAnnotations")].into());
    // The controllers read and write the file, which turns `newTag: 2` into text.
    if let Some(TreeData::List(images)) = fields.get_mut("images").map(|it| &mut it.data) {
        for tag in images.iter_mut().filter_map(|image| image.get_mut("newTag")) {
            if let Some(number) = tag.as_f64() {
                *tag = at(tag.origin, number.to_string());
            }
        }
    }
}
