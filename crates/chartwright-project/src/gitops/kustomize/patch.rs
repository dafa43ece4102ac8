//! What one kustomization writes into objects, as far as tracing needs to know it.

use std::ops::Range;
use std::path::{Path, PathBuf};

use chartwright_yaml::internal::TreeInternals;
use chartwright_yaml::{Dialect, Origin, Tree};
use regex_automata::meta::Regex;

use super::plan::{Walker, fields_named};
use super::plugins::is_inline;
use crate::Problem;
use crate::gitops::Files;
use crate::gitops::trees::{at, is_collection, merge, nested};

/// The transformations of one kustomization.
pub(super) struct Layer {
    pub folder: PathBuf,
    pub origin: Origin,
    /// The resources that it applies to.
    pub covers: Range<usize>,
    pub patches: Vec<Patch>,
    /// The namespace, labels, annotations and replicas, by the key that they get in an object.
    pub values: Vec<(String, Tree)>,
    pub images: Vec<Tree>,
    pub changes_any_field: bool,
}

/// A merge patch, or one operation of a JSON patch.
pub(super) struct Patch {
    /// What it writes, in the shape of an object. A list's indexes are keys of a map here.
    pub content: Tree,
    /// The path of an operation, or the name of the object that must be there.
    pub subject: String,
    pub is_operation: bool,
    target: Target,
}

#[derive(Clone, Default)]
struct Target {
    kind: Pattern,
    name: Pattern,
    labels: String,
    annotations: String,
}

#[derive(Clone, Default)]
enum Pattern {
    #[default]
    Any,
    Text(String),
    Expression(Regex),
}

impl Layer {
    pub fn new(folder: &Path, kustomization: &Tree) -> Self {
        let list = |key| kustomization.get(key).and_then(Tree::as_list).unwrap_or_default();
        let common = ["commonLabels", "commonAnnotations"].map(|key| kustomization.get(key));
        let pairs = list("labels").iter().map(|labels| labels.get("pairs")).chain(common);
        let counts = list("replicas").iter().filter_map(|it| Some(("replicas", it.get("count")?)));
        let values = pairs.flatten().flat_map(Tree::entries).chain(counts);
        let values = values.chain(kustomization.get("namespace").map(|it| ("namespace", it)));
        let harmless = ["apiVersion", "kind", "metadata", "resources", "bases", "namespace"];
        Self {
            folder: folder.to_owned(),
            origin: kustomization.origin,
            covers: 0..0,
            patches: Vec::new(),
            values: values.map(|(key, value)| (key.to_owned(), value.clone())).collect(),
            images: list("images").to_vec(),
            changes_any_field: kustomization.entries().any(|(key, _)| !harmless.contains(&key)),
        }
    }
}

impl Walker<'_> {
    /// A map with `patch` or `path`, or a string that is one of the two.
    pub(super) fn patch(
        &mut self,
        folder: &Path,
        item: &mut Tree,
        layer: &mut Layer,
    ) -> Result<bool, Problem> {
        let (inline, paths) = match item.as_bytes() {
            Some(text) if is_inline(text) => (Some(item.clone()), Vec::new()),
            Some(_) => (None, vec![item.clone()]),
            None => {
                let inline = item.get("patch").cloned();
                (inline, fields_named(item, "path").map(|path| path.clone()).collect())
            }
        };
        let mut documents = inline.map_or(Ok(Vec::new()), |it| inline_patch(&it, self.files))?;
        for path in paths.iter().filter(|path| !path.is_null() && path.as_str() != Some("")) {
            let Some(file) = self.named_file(folder, path)? else { return Ok(false) };
            documents.extend(file.parse(Dialect::V3).or_else(|_| file.parse(Dialect::V2))?);
        }
        if let Some(patch) =
            item.get_mut("patch").filter(|it| self.plan.is_post_renderer && is_collection(it))
        {
            *patch = at(patch.origin, patch.to_yaml(Dialect::V2));
        }
        let target = item.get("target").filter(|it| it.is_map()).map(Target::of);
        // An object that a patch names may be in what was left out. A target may match nothing.
        if let ([patch], None, false) = (&*documents, &target, self.plan.gaps.is_empty())
            && let (Some(kind), Some(name)) =
                (patch.get("kind"), patch.get_path(["metadata", "name"]))
        {
            let target = Tree::from_iter([("kind", kind.clone()), ("name", name.clone())]);
            if item.is_map() {
                merge(item, at(item.origin, Tree::from_iter([("target", target)])));
            }
        }
        for document in documents {
            match document.as_list() {
                Some(operations) => {
                    let target = target.clone().unwrap_or_default();
                    layer.patches.extend(operations.iter().map(|it| Patch::operation(it, &target)));
                }
                None => layer.patches.push(Patch::merge(document, target.clone())),
            }
        }
        Ok(true)
    }
}

/// The documents of a patch that stands in a kustomization.
pub(in crate::gitops) fn inline_patch(patch: &Tree, files: &Files) -> Result<Vec<Tree>, Problem> {
    let Some(text) = patch.as_bytes() else {
        return Ok(Vec::from_iter(is_collection(patch).then(|| patch.clone())));
    };
    // Only a JSON patch may repeat a key.
    let read = |dialect| files.embedded(patch.origin, text, dialect);
    read(Dialect::V3).or_else(|_| read(Dialect::V2))
}

impl Patch {
    fn merge(content: Tree, target: Option<Target>) -> Self {
        let (kind, name) = (text(&content, &["kind"]), text(&content, &["metadata", "name"]));
        let subject = if target.is_none() { name.to_owned() } else { String::new() };
        let (kind, name) = (Pattern::Text(kind.into()), Pattern::Text(name.into()));
        let target = target.unwrap_or(Target { kind, name, ..Target::default() });
        Self { content, subject, is_operation: false, target }
    }

    fn operation(operation: &Tree, target: &Target) -> Self {
        let path = text(operation, &["path"]);
        let origin = operation.get("path").unwrap_or(operation).origin;
        let keys = path.split('/').skip(1).map(|key| key.replace("~1", "/").replace("~0", "~"));
        let keys = Vec::from_iter(keys);
        let content = match operation.get("value").filter(|_| text(operation, &["op"]) != "test") {
            Some(value) => {
                // Where the key was there already, only the value is the patch's own.
                let is_new_key = text(operation, &["op"]) == "add" && !path.ends_with("/-");
                let value = if is_new_key { at(origin, value.clone()) } else { value.clone() };
                nested(keys.iter().map(String::as_str), value)
            }
            None => at(origin, Tree::empty_map()),
        };
        Self { content, subject: path.to_owned(), is_operation: true, target: target.clone() }
    }

    /// Whether it may have applied to an object, which has had these names.
    pub fn selects(&self, object: &Tree, names: [&str; 2]) -> bool {
        let Target { kind, name, labels, annotations } = &self.target;
        kind.matches(text(object, &["kind"]))
            && names.iter().any(|it| name.matches(it))
            && selector_matches(labels, object.get_path(["metadata", "labels"]))
            && selector_matches(annotations, object.get_path(["metadata", "annotations"]))
    }
}

impl Target {
    fn of(target: &Tree) -> Self {
        Self {
            kind: Pattern::new(text(target, &["kind"])),
            name: Pattern::new(text(target, &["name"])),
            labels: text(target, &["labelSelector"]).to_owned(),
            annotations: text(target, &["annotationSelector"]).to_owned(),
        }
    }
}

impl Pattern {
    fn new(pattern: &str) -> Self {
        match pattern {
            "" => Self::Any,
            _ if pattern.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-') => {
                Self::Text(pattern.to_owned())
            }
            _ => Regex::new(&format!("^(?:{pattern})$")).map_or(Self::Any, Self::Expression),
        }
    }

    fn matches(&self, text: &str) -> bool {
        match self {
            Self::Any => true,
            Self::Text(own) => own == text,
            Self::Expression(expression) => expression.is_match(text),
        }
    }
}

/// A selector with a set in it counts as a match: a patch is only blamed for values that it has.
fn selector_matches(selector: &str, labels: Option<&Tree>) -> bool {
    let value = |key: &str| labels.and_then(|it| it.get(key.trim())).and_then(Tree::as_str);
    let holds = |term: &str| match (term.split_once("!="), term.split_once('=')) {
        (Some((key, other)), _) => value(key) != Some(other.trim()),
        (_, Some((key, wanted))) => value(key) == Some(wanted.trim_start_matches('=').trim()),
        _ => term.trim().strip_prefix('!').map_or(value(term).is_some(), |it| value(it).is_none()),
    };
    selector.is_empty() || selector.contains('(') || selector.split(',').all(holds)
}

/// The text at a path, or an empty string.
pub(super) fn text<'t>(tree: &'t Tree, keys: &[&str]) -> &'t str {
    tree.get_path(keys.iter().copied()).and_then(Tree::as_str).unwrap_or_default()
}
