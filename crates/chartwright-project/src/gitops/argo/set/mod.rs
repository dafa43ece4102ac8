//! The Applications that an ApplicationSet generates.

mod generators;
mod git;
mod go_template;
mod names;
mod selector;
mod template;

use std::collections::HashSet;
use std::sync::Arc;

use chartwright_yaml::internal::TreeInternals;
use chartwright_yaml::spelling::nearest;
use chartwright_yaml::{KeyPath, Tree, TreeData};

use self::generators::{Generators, kind_of};
use self::template::Templates;
use super::written::Provenance;
use super::{Argo, Declared, Expansion, FINALIZER, Stop, merge_patch};
use crate::gitops::trees::{at, merge, nested};
use crate::gitops::{Field, Object};

impl Argo<'_> {
    /// A generator or a row that fails does not stop the others.
    pub(super) fn application_set(&self, set: &Declared) -> Expansion {
        let spec = set.object.get("spec");
        let templates = Templates::of(spec, &self.reader.files);
        let (mut expansion, mut names) = (Expansion::default(), HashSet::new());
        for entry in spec.get("generators").items() {
            let read = set.read.to_vec();
            let mut generators = Generators { argo: self, set: &set.object, templates, read };
            let rows = generators.rows(entry, &Tree::empty_map());
            let mut shared = generators.read;
            shared.sort();
            shared.dedup();
            for row in expansion.attempt(rows).unwrap_or_default() {
                let generated = expansion.attempt(generate(&set.object, entry, &row, templates));
                let Some((object, provenance)) = generated else { continue };
                if !names.insert(object.name().to_owned()) {
                    let message =
                        format!("{} gives the name {:?} twice", set.object, object.name());
                    expansion
                        .found
                        .problems
                        .push(spec.get("template.metadata.name").problem(message));
                    continue;
                }
                let read = [&shared[..], &templates.files_of(&row)].concat().into();
                let provenance = Arc::new(provenance);
                expansion.children.push(Declared { object, provenance, read });
            }
        }
        expansion
    }
}

fn generate(
    set: &Object,
    entry: Field<'_>,
    row: &Tree,
    templates: Templates<'_>,
) -> Result<(Object, Provenance), Stop> {
    let spec = set.get("spec");
    let template = spec.get("template").tree().filter(|it| it.is_map());
    let mut template = template.ok_or_else(|| spec.problem("`template` is missing"))?.clone();
    if let Some(own) = kind_of(entry)?.1.get("template").tree() {
        merge(&mut template, without_blanks(own));
    }
    let mut provenance = Provenance::default();
    let mut tree = templates.tree(&template, row, &mut provenance)?;
    let patch = spec.get("templatePatch");
    if patch.text().is_some() {
        let patch = templates.text(patch, row)?.read_object(templates.files, &mut provenance)?;
        merge_patch(&mut tree, patch);
    }
    let header = [("apiVersion", "argoproj.io/v1alpha1"), ("kind", "Application")];
    merge(&mut tree, Tree::from_iter(header.map(|(key, text)| (key, at(template.origin, text)))));
    if let Some(namespace) = set.get("metadata.namespace").tree() {
        merge(&mut tree, nested(["metadata", "namespace"].into_iter(), namespace.clone()));
    }
    if tree.get_path(["metadata", "finalizers"]).is_none()
        && !spec.get("syncPolicy.preserveResourcesOnDeletion").is_true()
    {
        let finalizers = at(template.origin, vec![at(template.origin, FINALIZER)]);
        merge(&mut tree, nested(["metadata", "finalizers"].into_iter(), finalizers));
    }
    let object = Object { tree, files: templates.files.clone() };
    let name = object.root().required("metadata.name")?;
    if name.contains("{{") || name.contains("<no value>") {
        let mut problem = spec.get("template.metadata.name").problem(format!(
            "the name {name:?} asks for a parameter that the generator does not give"
        ));
        let lacks_go = !templates.is_go && name.replace(' ', "").contains("{{.");
        problem.help = lacks_go.then(|| "for Go's templates, set `goTemplate: true`".to_owned());
        return Err(problem.into());
    }
    Ok((object, provenance))
}

/// A generator's template must repeat required fields, and leaves them empty.
fn without_blanks(tree: &Tree) -> Tree {
    let Some(map) = tree.as_map() else { return tree.clone() };
    let is_blank =
        |it: &Tree| it.is_null() || matches!(&it.data, TreeData::String(it) if it.is_empty());
    let kept = map.iter().filter(|(_, value)| !is_blank(value));
    at(tree.origin, Tree::from_iter(kept.map(|(key, value)| (key.as_str(), without_blanks(value)))))
}

fn parameter_like(path: &KeyPath, parameters: &Tree) -> Option<String> {
    let mut keys = path.keys();
    let last = keys.next_back()?;
    let known = parameters.get_path(keys)?.entries().map(|(key, _)| key);
    nearest(last, known).map(|name| format!("did you mean `{name}`?"))
}
