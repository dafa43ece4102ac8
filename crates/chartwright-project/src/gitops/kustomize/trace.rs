//! Gives each node of kustomize's output the origin of what it was made from.
//!
//! kustomize only says which file an object came from. A value in it is traced to the last of that
//! file and the patches that has the same value at the same path.

use std::collections::HashMap;
use std::path::Path;

use chartwright_yaml::internal::TreeInternals;
use chartwright_yaml::{Origin, Tree, TreeData, guarded_at};

use super::patch::{Layer, text};
use super::plan::Plan;
use crate::gitops::artifact::inside;

const ORIGIN_ANNOTATION: &str = "config.kubernetes.io/origin";
/// What Kubernetes merges the items of lists by.
const MERGE_KEYS: [&str; 6] = ["mountPath", "containerPort", "name", "port", "ip", "topologyKey"];
/// In a longer list, an item is only compared with those at its own index.
const LONGEST_SEARCHED_LIST: usize = 200;

/// A document, with the index and the path of its resource.
type Source<'p> = (usize, Option<&'p Path>, &'p Tree);

pub(super) fn to_sources(objects: &mut [Tree], plan: &Plan, folder: &Path, otherwise: Origin) {
    let (mut by_name, mut by_file) =
        (HashMap::<_, Vec<Source<'_>>>::new(), HashMap::<_, Vec<_>>::new());
    for (index, resource) in plan.resources.iter().enumerate() {
        for document in resource.documents.iter() {
            let source = (index, resource.path.as_deref(), document);
            by_name.entry(identity(document)).or_default().push(source);
            by_file.entry(source.1).or_default().push(source);
        }
    }
    for object in objects {
        let file = take_origin(object).and_then(|path| inside(folder, &path));
        let (kind, name) = identity(object);
        let same_name = by_name.get(&(kind, name)).into_iter().flatten().copied();
        let mut sources =
            Vec::from_iter(same_name.filter(|it| file.is_none() || it.1 == file.as_deref()));
        if sources.is_empty() {
            sources = renamed(object, by_file.get(&file.as_deref()).map_or(&[], Vec::as_slice));
        }
        let namespace = text(object, &["metadata", "namespace"]);
        if sources.iter().any(|it| text(it.2, &["metadata", "namespace"]) == namespace) {
            sources
                .retain(|it| it.1.is_none() || text(it.2, &["metadata", "namespace"]) == namespace);
        }

        let covers = |layer: &&Layer| sources.iter().any(|it| layer.covers.contains(&it.0));
        let layers = Vec::from_iter(plan.layers.iter().filter(covers));
        let names = [name, sources.first().map_or(name, |it| identity(it.2).1)];
        let patches = layers.iter().flat_map(|layer| &layer.patches);
        let patches = patches.filter(|it| it.selects(object, names)).map(|it| &it.content);
        let writers = Vec::from_iter(sources.iter().map(|it| it.2).chain(patches));
        Tracer { layers: &layers }.node(object, "", &writers, otherwise, 0);
    }
}

fn identity(object: &Tree) -> (&str, &str) {
    (text(object, &["kind"]), text(object, &["metadata", "name"]))
}

/// Of a file's documents, those whose name is the longest part of the object's.
fn renamed<'p>(object: &Tree, documents: &[Source<'p>]) -> Vec<Source<'p>> {
    let (kind, name) = identity(object);
    let score = |it: &Source<'_>| {
        let (own_kind, own_name) = identity(it.2);
        (own_kind == kind, if name.contains(own_name) { own_name.len() } else { 0 })
    };
    let best = documents.iter().map(score).max();
    documents.iter().copied().filter(|it| Some(score(it)) == best).collect()
}

/// Removes kustomize's note on where an object came from, and gives its path if it is a file's.
fn take_origin(object: &mut Tree) -> Option<String> {
    let metadata = object.get_mut("metadata")?.as_map_mut()?;
    let annotations = metadata.get_mut("annotations")?.as_map_mut()?;
    let note = annotations.shift_remove(ORIGIN_ANNOTATION)?;
    if annotations.is_empty() {
        metadata.shift_remove("annotations");
    }
    let note = chartwright_yaml::Document::parse(note.as_bytes()?).ok()?;
    Some(note.root().get("path")?.to_text()?.into_owned())
}

struct Tracer<'t> {
    layers: &'t [&'t Layer],
}

impl Tracer<'_> {
    /// `writers` are what the inputs have at this node's path, in the order of their application.
    fn node(&self, node: &mut Tree, key: &str, writers: &[&Tree], parent: Origin, depth: usize) {
        let equal = || writers.iter().rfind(|writer| ***writer == *node).copied();
        let origin = match &node.data {
            // A map belongs to whoever began it, though others added to it.
            TreeData::Map(_) => writers.first().map(|it| it.origin),
            TreeData::List(_) => equal().or(writers.first().copied()).map(|it| it.origin),
            _ => equal()
                .or_else(|| self.transformer(key, node))
                .or(writers.last().copied())
                .map(|it| it.origin),
        };
        let origin = origin.unwrap_or(parent);
        let whole_list = node.as_list().and_then(|_| equal());
        node.origin = origin;
        guarded_at(depth, || match &mut node.data {
            TreeData::Map(map) => {
                for (key, child) in map.iter_mut() {
                    let writers = Vec::from_iter(writers.iter().filter_map(|it| it.get(key)));
                    self.node(child, key, &writers, origin, depth + 1);
                }
            }
            TreeData::List(items) => {
                for (index, item) in items.iter_mut().enumerate() {
                    let writers = match whole_list.and_then(Tree::as_list) {
                        Some(list) => vec![&list[index]],
                        None => Vec::from_iter(
                            writers.iter().filter_map(|it| counterpart(item, index, it)),
                        ),
                    };
                    self.node(item, "", &writers, origin, depth + 1);
                }
            }
            _ => {}
        });
    }

    /// The field of a kustomization, such as `namespace` or `images`, that gives this value.
    fn transformer(&self, key: &str, value: &Tree) -> Option<&Tree> {
        self.layers.iter().rev().find_map(|layer| {
            let set = layer.values.iter().find(|(own, it)| own == key && it == value);
            let image = value.as_str().filter(|_| key == "image").unwrap_or_default();
            let mut parts = layer.images.iter().flat_map(|entry| {
                ["digest", "newTag", "newName"].into_iter().filter_map(|key| entry.get(key))
            });
            let is_used = |part: &str| {
                let tagged = image.strip_suffix(part).is_some_and(|it| it.ends_with([':', '@']));
                !part.is_empty() && (tagged || image.starts_with(part))
            };
            set.map(|it| &it.1).or_else(|| parts.find(|it| it.as_str().is_some_and(is_used)))
        })
    }
}

/// The item of a writer's list that became `item`, or what a JSON patch wrote to it.
fn counterpart<'w>(item: &Tree, index: usize, writer: &'w Tree) -> Option<&'w Tree> {
    let merge_key = |it: &'_ Tree| MERGE_KEYS.into_iter().find(|key| it.get(key).is_some());
    let is_same =
        |other: &&Tree| merge_key(other).is_some_and(|key| other.get(key) == item.get(key));
    let Some(list) = writer.as_list() else {
        let appended = writer.get("-").filter(|it| *it == item || is_same(it));
        return writer.get(&index.to_string()).or(appended);
    };
    let at_index = list.get(index);
    let searched = if list.len() > LONGEST_SEARCHED_LIST { &[] } else { list };
    let candidates = || at_index.into_iter().chain(searched);
    let is_named = |it: &&Tree| merge_key(it).is_some_and(|key| !text(it, &[key]).is_empty());
    // A name that is part of the item's has been given a prefix or a suffix, or had a variable.
    let is_renamed = |it: &&Tree| {
        let name = text(it, &["name"]);
        !name.is_empty() && (name.contains("${") || text(item, &["name"]).contains(name))
    };
    candidates()
        .find(|it| *it == item)
        .or_else(|| candidates().find(is_same))
        .or(at_index.filter(|it| !is_named(it) || is_renamed(it)))
}
