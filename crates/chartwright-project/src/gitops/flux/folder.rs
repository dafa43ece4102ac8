//! Builds the folder of one Kustomization.

use std::path::{Path, PathBuf};

use chartwright_yaml::Tree;

use super::Unread;
use super::index::Declared;
use super::sources::{Resolver, path_in_source};
use crate::gitops::artifact::{Entry, inside};
use crate::gitops::kustomize::{Built, Request, kustomization_in, missing};
use crate::gitops::trees::at;
use crate::gitops::{Artifact, Field};

/// A Kustomization's fields that go into the kustomization file, each with its name there.
const CHANGES: [(&str, &str); 6] = [
    ("targetNamespace", "namespace"),
    ("namePrefix", "namePrefix"),
    ("nameSuffix", "nameSuffix"),
    ("patches", "patches"),
    ("images", "images"),
    ("components", "components"),
];

/// The objects of a Kustomization, before their variables are replaced.
pub(super) fn build(resolver: &Resolver<'_>, kustomization: &Declared) -> Result<Built, Unread> {
    let (spec, path) = (kustomization.get("spec"), kustomization.get("spec.path"));
    resolver.require_known(path)?;
    resolver.require_known(spec.get("components"))?;
    let folder = &path_in_source(path)?;
    let source = resolver.source(kustomization, spec.get("sourceRef"), folder)?;
    let (artifact, written) = (&*source.artifact, path.text().unwrap_or("./"));
    match artifact.entry(folder) {
        Entry::Folder => {}
        Entry::File(_) => {
            return Err(path.problem(format!("{written} is a file, not a folder")).into());
        }
        Entry::Missing => return Err(missing(artifact, folder, written, path).into()),
        Entry::Outside => {
            return Err(path.problem(format!("{written} leads out of the repository")).into());
        }
    }
    let request = Request {
        artifact,
        folder,
        resources: scan(artifact, folder),
        changes: changes(spec, artifact, folder),
        asked_at: path,
    };
    let mut built = resolver.reader.kustomize.build(request, &resolver.reader.files)?;
    built.shared.extend(source.files);
    Ok(built)
}

fn changes(spec: Field<'_>, artifact: &Artifact, folder: &Path) -> Tree {
    let given =
        CHANGES.into_iter().filter_map(|(own, key)| Some((key, spec.get(own).tree()?.clone())));
    let mut changes = Tree::from_iter(given.filter(|(_, value)| value.as_str() != Some("")));
    if let Some(components) =
        changes.get_mut("components").filter(|_| spec.get("ignoreMissingComponents").is_true())
    {
        let is_missing = |item: &&Tree| {
            let path = item.as_str().and_then(|written| inside(folder, written));
            path.is_some_and(|path| artifact.entry(&path) == Entry::Missing)
        };
        let kept = components.as_list().unwrap_or_default().iter().filter(|it| !is_missing(it));
        *components = at(components.origin, Vec::from_iter(kept.cloned()));
    }
    changes
}

/// What Flux takes from a folder without a kustomization file: every YAML file below it, except
/// that a folder which has one is built as a whole. The paths start at `folder`.
pub(super) fn scan(artifact: &Artifact, folder: &Path) -> Vec<PathBuf> {
    if kustomization_in(artifact, folder).is_some() {
        return Vec::new();
    }
    let ignored = artifact.ignored_in(folder);
    let mut found = Vec::new();
    let mut pending = Vec::from_iter(artifact.names(folder).into_iter().rev());
    while let Some(below) = pending.pop() {
        let path = folder.join(&below);
        match artifact.entry(&path) {
            Entry::File(_) if ignored(&path) => {}
            Entry::Folder if kustomization_in(artifact, &path).is_some() => {
                found.extend((!ignored(&path.join("kustomization.yaml"))).then_some(below));
            }
            Entry::Folder => {
                pending.extend(artifact.names(&path).iter().rev().map(|it| below.join(it)))
            }
            Entry::File(_) if path.extension().is_some_and(|it| it == "yaml" || it == "yml") => {
                found.push(below)
            }
            _ => {}
        }
    }
    found
}

/// Whether a Kustomization's objects can differ from those of its folder alone.
pub(super) fn changes_files(kustomization: &Declared) -> bool {
    CHANGES.iter().any(|(key, _)| kustomization.get("spec").get(key).is_set())
}
