//! What a controller does to a chart's output before it is installed.

use std::collections::HashSet;
use std::fmt;

use chartwright_yaml::internal::TreeInternals;
use chartwright_yaml::{Dialect, Origin, Tree};

use super::files::{parse, without_lists};
use super::kustomize::{Kustomize, inline_patch};
use super::trees::{at, each_text, merge, nested};
use super::{Field, Files, Object};
use crate::Problem;

/// The `postRenderers` and the `commonMetadata` of a HelmRelease, or the objects that Argo CD takes
/// from another source.
#[derive(Clone, Default)]
pub struct PostRendering {
    /// Each is a kustomization with `patches` and `images`.
    steps: Vec<Tree>,
    /// The last key of each path that a patch removes, with its place.
    removals: Vec<(String, Origin)>,
    common_metadata: Option<Tree>,
    left_out: Vec<[String; 4]>,
    files: Files,
}

impl PostRendering {
    /// What a chart wrote has origins in the source with this number plus that of its document.
    pub const FIRST_DOCUMENT: u32 = 1 << 30;

    pub(super) fn of(release: &Object) -> Option<Self> {
        let renderers = release.get("spec.postRenderers").items();
        let steps = Vec::from_iter(renderers.filter_map(|it| step(it.get("kustomize"))));
        let removals = steps.iter().flat_map(|it| removals(it, &release.files)).collect();
        let common_metadata = release.get("spec.commonMetadata").tree().cloned();
        let has_any = !steps.is_empty() || common_metadata.is_some();
        let files = release.files.clone();
        has_any.then(|| Self { steps, removals, common_metadata, files, ..Self::default() })
    }

    /// Leaves out these objects of the chart, if there are any.
    pub(super) fn without<'o>(objects: impl Iterator<Item = &'o Object>) -> Option<Self> {
        let left_out = Vec::from_iter(objects.filter_map(|it| identity(&it.tree)));
        (!left_out.is_empty()).then(|| Self { left_out, ..Self::default() })
    }

    /// What the origins of the patches point into.
    pub fn files(&self) -> &Files {
        &self.files
    }

    /// Where a patch removes a key of this name, if one does.
    pub fn removal_of(&self, key: &str) -> Option<Origin> {
        self.removals.iter().find(|it| it.0 == key).map(|it| it.1)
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
        for objects in after.iter_mut().filter(|_| !self.left_out.is_empty()) {
            objects.retain(|it| !identity(it).is_some_and(|it| self.left_out.contains(&it)));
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

/// A post-renderer as a kustomization, unless it does nothing.
fn step(kustomize: Field<'_>) -> Option<Tree> {
    let items = |key| kustomize.get(key).items().filter_map(|it| it.tree().cloned());
    // Before `v2`, a patch could be written as YAML, and not as a string of it.
    let merges = items("patchesStrategicMerge").map(|it| nested(["patch"].into_iter(), it));
    let patches = merges.chain(items("patchesJson6902")).chain(items("patches"));
    let lists = [("patches", Vec::from_iter(patches)), ("images", items("images").collect())];
    let lists = lists.into_iter().filter(|(_, list)| !list.is_empty());
    let step = Tree::from_iter(lists.map(|(key, list)| (key, at(kustomize.origin(), list))));
    Some(at(kustomize.origin(), step)).filter(|it| it.entries().next().is_some())
}

fn removals(step: &Tree, files: &Files) -> Vec<(String, Origin)> {
    let mut found = Vec::new();
    for item in Field::new(step, files).get("patches").items() {
        let documents = item.get("patch").tree().and_then(|it| inline_patch(it, files).ok());
        for patch in documents.iter().flatten() {
            let operations = Field::new(patch, files).items();
            for path in operations
                .filter(|it| it.get("op").text() == Some("remove"))
                .map(|it| it.get("path"))
            {
                let key = path.text().and_then(|it| it.rsplit('/').next()).unwrap_or_default();
                found.push((key.replace("~1", "/"), path.origin()));
            }
            each_text(patch, |key, value| {
                found.extend(value.is_null().then(|| (key.to_owned(), value.origin)));
            });
        }
    }
    found
}

/// Whether Flux installs this document of a file in `crds/`. It drops the other kinds.
pub(crate) fn is_definition(document: &[u8]) -> bool {
    let text = String::from_utf8_lossy(document);
    // Definitions are large, and nearly all are spelt so.
    text.lines().any(|line| line.trim_end() == "kind: CustomResourceDefinition")
        || parse(document, 0, Dialect::V2).map_or(true, |trees| {
            let objects = without_lists(trees);
            objects
                .iter()
                .all(|it| it.get("kind").and_then(Tree::as_str) == Some("CustomResourceDefinition"))
        })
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

/// It does not matter where the patches are written.
impl PartialEq for PostRendering {
    fn eq(&self, other: &Self) -> bool {
        self.steps == other.steps
            && self.common_metadata == other.common_metadata
            && self.left_out == other.left_out
    }
}

/// Leaves the patches out, since they may hold secrets.
impl fmt::Debug for PostRendering {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PostRendering").field("steps", &self.steps.len()).finish_non_exhaustive()
    }
}
