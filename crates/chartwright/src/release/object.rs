//! The objects of a release, parsed and ready to apply.

use std::fmt;
use std::rc::Rc;
use std::sync::Arc;

use chartwright_template::Limit;
use chartwright_template::internal::size_in_memory;
use chartwright_yaml::internal::TreeInternals;
use chartwright_yaml::{Document, ReadOptions, Tree, TreeData, TreeMap, TreeOptions};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize, Serializer};

use crate::yaml_fault::Fault;
use crate::{Error, ErrorKind, Hook, HookEvent, Manifest, Release, RenderedFile, Result};

/// How many times larger than its text a tree can be.
const TREE_SIZE_FACTOR: usize = 16;

/// One Kubernetes object. It serialises as the API server takes it. A clone is cheap.
#[derive(Clone)]
pub struct Object(Arc<Parsed>);

struct Parsed {
    id: ObjectId,
    tree: Tree,
    hook: Option<Arc<Hook>>,
    file: RenderedFile,
}

/// What names an object in a cluster. It can be stored, to delete the object later.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ObjectId {
    /// Such as `apps/v1`.
    pub api_version: String,
    /// Such as `Deployment`.
    pub kind: String,
    /// The object's own, or else the release's. It means nothing for a kind that has none.
    pub namespace: String,
    /// It is empty if the object has only a `generateName`.
    pub name: String,
}

/// Objects ready to apply. Lists are flattened, and documents that hold only comments are left out.
///
/// Each call parses the documents anew, and fails if one has no `apiVersion`, `kind` or name, or
/// if the objects would take more than [`Limits::memory`](crate::Limits::memory).
impl Release {
    /// All but the hooks and the files of `crds/`, in the order in which Helm applies them.
    pub fn objects(&self) -> Result<Vec<Object>> {
        self.objects_in(self.manifests.iter().filter(|it| it.hook().is_none()))
    }

    /// The objects in the files of `crds/`.
    pub fn crd_objects(&self) -> Result<Vec<Object>> {
        self.objects_in(&self.crd_manifests()?)
    }

    /// The hooks of one event, in the order in which Helm runs them: by weight, and then by name.
    pub fn hooks(&self, event: HookEvent) -> Result<Vec<Object>> {
        let is_run = |it: &&Manifest| it.hook().is_some_and(|hook| hook.events.contains(&event));
        let mut hooks = Vec::from_iter(self.manifests.iter().filter(is_run));
        hooks.sort_by_key(|it| (it.hook().map(|hook| hook.weight), it.name()));
        self.objects_in(hooks)
    }

    fn objects_in<'m>(&self, all: impl IntoIterator<Item = &'m Manifest>) -> Result<Vec<Object>> {
        let (mut objects, mut room) = (Vec::new(), self.limits.memory);
        for manifest in all {
            let (file, hook) = (manifest.file(), manifest.hook().cloned().map(Arc::new));
            let mut pending = vec![(self.tree_of(manifest, room)?, None::<Rc<ItemType>>)];
            while let Some((mut tree, list)) = pending.pop() {
                if let Some(list) = list {
                    list.fill_in(&mut tree);
                }
                if let Some((items, list)) = take_items(&mut tree) {
                    let list = Some(Rc::new(list));
                    pending.extend(items.into_iter().rev().map(|item| (item, list.clone())));
                }
                let too_large =
                    || Error::new(ErrorKind::Limit, Limit::Memory.refusal(&self.limits));
                room = room.checked_sub(size_in_memory(&tree)).ok_or_else(too_large)?;
                if !tree.is_null() && !is_list(&tree) {
                    let id = identify(&tree, &self.namespace).map_err(|it| refusal(it, file, 0))?;
                    let (hook, file) = (hook.clone(), file.clone());
                    objects.push(Object(Arc::new(Parsed { id, tree, hook, file })));
                }
            }
        }
        Ok(objects)
    }

    /// The origins count from the start of the file.
    fn tree_of(&self, manifest: &Manifest, room: usize) -> Result<Tree> {
        let start = manifest.range().start;
        let origins = TreeOptions::new().source(0).base_offset(start as u32).keep_integers();
        let options = ReadOptions::new().max_depth(self.limits.data_depth);
        Document::parse_with(manifest.bytes(), options.max_alias_bytes(room / TREE_SIZE_FACTOR))
            .and_then(|document| document.root().to_tree(origins))
            .map_err(|cause| refusal(cause.into(), manifest.file(), start))
    }
}

/// What the items of a list such as a `SecretList` are, if they do not say.
struct ItemType {
    api_version: String,
    kind: String,
}

impl ItemType {
    fn fill_in(&self, item: &mut Tree) {
        let is_silent =
            |it: &&mut TreeMap| !it.contains_key("kind") && !it.contains_key("apiVersion");
        if let Some(item) = item.as_map_mut().filter(is_silent) {
            item.insert("apiVersion".into(), self.api_version.as_str().into());
            item.insert("kind".into(), self.kind.as_str().into());
        }
    }
}

/// Whether it only holds other objects.
fn is_list(tree: &Tree) -> bool {
    match tree.get("items") {
        Some(items) => {
            text(tree, "kind").ends_with("List") && (items.is_null() || items.as_list().is_some())
        }
        None => text(tree, "kind") == "List",
    }
}

fn take_items(tree: &mut Tree) -> Option<(Vec<Tree>, ItemType)> {
    let kind = text(tree, "kind").strip_suffix("List")?.to_owned();
    let list = ItemType { api_version: text(tree, "apiVersion").to_owned(), kind };
    match &mut tree.get_mut("items")?.data {
        TreeData::List(items) => Some((std::mem::take(items), list)),
        _ => None,
    }
}

fn identify(tree: &Tree, release_namespace: &str) -> Result<ObjectId, Fault> {
    let required = |path: &str| match text(tree, path) {
        "" => {
            let message = format!("this object has no `{path}`, or it is not text");
            Err(Fault::at(tree.origin.offset as usize, message))
        }
        found => Ok(found.to_owned()),
    };
    let namespace = Some(text(tree, "metadata.namespace")).filter(|it| !it.is_empty());
    Ok(ObjectId {
        api_version: required("apiVersion")?,
        kind: required("kind")?,
        namespace: namespace.unwrap_or(release_namespace).to_owned(),
        name: match text(tree, "metadata.generateName") {
            "" => required("metadata.name")?,
            _ => text(tree, "metadata.name").to_owned(),
        },
    })
}

fn text<'t>(tree: &'t Tree, path: &str) -> &'t str {
    tree.get_path(path.split('.')).and_then(Tree::as_str).unwrap_or_default()
}

fn refusal(fault: Fault, file: &RenderedFile, start: usize) -> Error {
    let name = format!("output of {}", file.name());
    let error = fault.hiding_value().into_error(ErrorKind::Manifest, &name, file.bytes(), start);
    error.in_template(file.name())
}

impl Object {
    /// Its API version, kind, namespace and name.
    pub fn id(&self) -> &ObjectId {
        &self.0.id
    }

    /// The `kind`.
    pub fn kind(&self) -> &str {
        &self.0.id.kind
    }

    /// `metadata.name`.
    pub fn name(&self) -> &str {
        &self.0.id.name
    }

    /// The value of one label.
    pub fn label(&self, key: &str) -> Option<&str> {
        self.metadata("labels")?.get(key)?.as_str()
    }

    /// The labels, in the order in which they were written.
    pub fn labels(&self) -> impl Iterator<Item = (&str, &str)> {
        self.texts_in("labels")
    }

    /// The value of one annotation.
    pub fn annotation(&self, key: &str) -> Option<&str> {
        self.metadata("annotations")?.get(key)?.as_str()
    }

    /// The annotations, in the order in which they were written.
    pub fn annotations(&self) -> impl Iterator<Item = (&str, &str)> {
        self.texts_in("annotations")
    }

    /// When it is applied, if it is a hook.
    pub fn hook(&self) -> Option<&Hook> {
        self.0.hook.as_deref()
    }

    /// The file that it comes from, as in `app/templates/service.yaml`.
    pub fn source(&self) -> &str {
        self.0.file.name()
    }

    /// All of its content.
    pub fn tree(&self) -> &Tree {
        &self.0.tree
    }

    /// Reads it into any type, such as one of `k8s-openapi`.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        self.0.tree.parse().map_err(|cause| {
            refusal(Fault::at(cause.origin().offset as usize, cause.to_string()), &self.0.file, 0)
        })
    }

    fn metadata(&self, key: &str) -> Option<&Tree> {
        self.0.tree.get_path(["metadata", key])
    }

    fn texts_in(&self, map: &str) -> impl Iterator<Item = (&str, &str)> + use<'_> {
        let entries = self.metadata(map).into_iter().flat_map(Tree::entries);
        entries.filter_map(|(key, value)| Some((key, value.as_str()?)))
    }
}

impl Serialize for Object {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.tree.serialize(serializer)
    }
}

/// Leaves the content out, since it may hold secrets.
impl fmt::Debug for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Object({})", self.id())
    }
}

impl ObjectId {
    /// The API group, which is empty for the core group.
    pub fn group(&self) -> &str {
        self.api_version.split_once('/').map_or("", |(group, _)| group)
    }

    /// The API version without its group.
    pub fn version(&self) -> &str {
        self.api_version.split_once('/').map_or(&self.api_version, |(_, version)| version)
    }
}

/// `Kind/name`, with control characters escaped.
impl fmt::Display for ObjectId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&chartwright_yaml::terminal::escape_line(&format!(
            "{}/{}",
            self.kind, self.name
        )))
    }
}
