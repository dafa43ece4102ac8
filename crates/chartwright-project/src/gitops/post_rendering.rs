//! What Flux does to a chart's output before it is installed.

use std::collections::HashSet;
use std::fmt;

use chartwright_yaml::internal::TreeInternals;
use chartwright_yaml::{Dialect, Tree};

use super::files::{parse, without_lists};
use super::kustomize::Kustomize;
use super::trees::{at, merge, nested};
use super::{Field, Files, Object};
use crate::Problem;

/// The `postRenderers` and the `commonMetadata` of a HelmRelease.
#[derive(Clone)]
pub struct PostRendering {
    /// Each is a kustomization with `patches` and `images`.
    steps: Vec<Tree>,
    common_metadata: Option<Tree>,
    files: Files,
}

impl PostRendering {
    /// What a chart wrote has origins in the source with this number plus that of its document.
    pub const FIRST_DOCUMENT: u32 = 1 << 30;

    pub(super) fn of(release: &Object) -> Option<Self> {
        let step = |renderer: Field<'_>| {
            let parts = ["patches", "images"].into_iter().filter_map(|key| {
                let list = renderer.get("kustomize").get(key);
                Some((key, list.tree().filter(|_| list.items().next().is_some())?.clone()))
            });
            Some(at(renderer.origin(), Tree::from_iter(parts)))
                .filter(|it| it.entries().next().is_some())
        };
        let steps = Vec::from_iter(release.get("spec.postRenderers").items().filter_map(step));
        let common_metadata = release.get("spec.commonMetadata").tree().cloned();
        let has_any = !steps.is_empty() || common_metadata.is_some();
        has_any.then(|| Self { steps, common_metadata, files: release.files.clone() })
    }

    /// What the origins of the patches point into.
    pub fn files(&self) -> &Files {
        &self.files
    }

    /// For each document that is changed, the objects that take its place.
    pub fn apply(&self, documents: &[&str]) -> Result<Vec<Option<Vec<Tree>>>, Problem> {
        let mut seen = HashSet::new();
        // A hook may have the name of another object, and kustomize would refuse the two together.
        let read = documents.iter().zip(Self::FIRST_DOCUMENT..).map(|(text, source)| {
            let objects = without_lists(parse(text.as_bytes(), source, Dialect::V2).ok()?);
            objects
                .iter()
                .all(|it| identity(it).is_some_and(|it| seen.insert(it)))
                .then_some(objects)
        });
        let before = Vec::from_iter(read);
        let mut after = Vec::from_iter(before.iter().map(|it| it.clone().unwrap_or_default()));
        for step in &self.steps {
            // The output has generated secrets in it, so it is not cached.
            let objects = Kustomize::default().transform(after.concat(), step, &self.files)?;
            after.iter_mut().for_each(Vec::clear);
            for object in objects {
                let number = object.origin.source.saturating_sub(Self::FIRST_DOCUMENT) as usize;
                after.get_mut(number).into_iter().for_each(|it| it.push(object.clone()));
            }
        }
        if let Some(common) = &self.common_metadata {
            after.iter_mut().flatten().for_each(|object| add_common_metadata(object, common));
        }
        let changed = |(before, after): (Option<_>, Vec<_>)| {
            (before.unwrap_or_default() != after).then_some(after)
        };
        Ok(before.into_iter().zip(after).map(changed).collect())
    }

    /// The same for what Helm gives a post-renderer. The files of `crds/` stay as they are.
    pub fn apply_to_text(&self, text: &[u8]) -> Result<Vec<u8>, Problem> {
        let text = format!("\n{}", String::from_utf8_lossy(text));
        let documents = Vec::from_iter(text.split("\n---\n").filter(|it| !it.trim().is_empty()));
        let source = |document: &'_ str| {
            document.strip_prefix("# Source: ")?.lines().next().map(String::from)
        };
        let mut is_crd = false;
        let rendered = documents.iter().map(|document| {
            is_crd = source(document)
                .map_or(is_crd, |it| it.contains("/crds/") && !it.contains("/templates/"));
            if is_crd { "" } else { *document }
        });
        let changes = self.apply(&Vec::from_iter(rendered))?;
        let mut result = String::new();
        for (document, change) in documents.iter().zip(changes) {
            let header = source(document).map(|it| format!("# Source: {it}\n")).unwrap_or_default();
            match change {
                None => result.extend(["---\n", document, "\n"]),
                Some(objects) => result.extend(
                    objects.iter().map(|it| format!("---\n{header}{}", it.to_yaml(Dialect::V2))),
                ),
            }
        }
        Ok(result.into_bytes())
    }
}

/// Lays `labels` and `annotations` over an object's own. Its pods' template gets none.
pub(super) fn add_common_metadata(object: &mut Tree, common: &Tree) {
    for (key, entries) in common.entries().filter(|(_, it)| it.entries().next().is_some()) {
        if matches!(key, "labels" | "annotations") {
            merge(object, nested(["metadata", key].into_iter(), entries.clone()));
        }
    }
}

fn identity(object: &Tree) -> Option<[String; 4]> {
    let text = |keys: &[&str]| {
        object.get_path(keys.iter().copied()).and_then(Tree::as_str).map(String::from)
    };
    let namespace = text(&["metadata", "namespace"]).unwrap_or("default".into());
    Some([text(&["apiVersion"])?, text(&["kind"])?, namespace, text(&["metadata", "name"])?])
}

/// Leaves the patches out, since they may hold secrets.
impl fmt::Debug for PostRendering {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PostRendering").field("steps", &self.steps.len()).finish_non_exhaustive()
    }
}
