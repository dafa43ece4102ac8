//! A Kubernetes object whose every node knows the line that it came from.

use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;

use chartwright_yaml::internal::TreeInternals;
use chartwright_yaml::{Dialect, Origin, Tree, TreeData};

use super::files::without_lists;
use super::trees::{each_text, with_floats};
use super::{File, Files};
use crate::{Gap, Place, Problem, Unknown, ValuesLayer};

/// A parsed manifest. It displays as `Kind NAMESPACE/NAME`.
#[derive(Clone, Debug)]
pub struct Object {
    /// The data.
    pub tree: Tree,
    /// What its origins point into.
    pub files: Files,
}

/// A part of an [`Object`], which may be absent. Then its place is that of its parent.
#[derive(Clone, Copy, Debug)]
pub struct Field<'o> {
    tree: Option<&'o Tree>,
    origin: Origin,
    files: &'o Files,
}

impl Object {
    /// The documents of a file as the API server reads them, with each `List` replaced by its items.
    pub fn all_in(file: &File, files: &Files) -> Result<Vec<Object>, Problem> {
        let trees = without_lists(file.parse(Dialect::V2)?).into_iter();
        Ok(trees.map(|tree| Object { tree, files: files.clone() }).collect())
    }

    /// The whole object.
    pub fn root(&self) -> Field<'_> {
        Field::new(&self.tree, &self.files)
    }

    /// The field at a path of keys with dots between them.
    pub fn get(&self, path: &str) -> Field<'_> {
        self.root().get(path)
    }

    /// The `kind`, or an empty string.
    pub fn kind(&self) -> &str {
        self.get("kind").text().unwrap_or_default()
    }

    /// The group of its `apiVersion`, which is empty for `v1`.
    pub fn group(&self) -> &str {
        self.get("apiVersion").text().and_then(|it| it.split_once('/')).map_or("", |it| it.0)
    }

    /// Whether it has this group and kind.
    pub fn is(&self, group: &str, kind: &str) -> bool {
        self.kind() == kind && self.group() == group
    }

    /// `metadata.name`, or an empty string.
    pub fn name(&self) -> &str {
        self.get("metadata.name").text().unwrap_or_default()
    }

    /// `metadata.namespace`, if it has one.
    pub fn namespace(&self) -> Option<&str> {
        self.get("metadata.namespace").text()
    }

    /// The files that its parts are written in.
    pub fn paths(&self) -> Vec<PathBuf> {
        let mut sources = BTreeSet::new();
        each_text(&self.tree, |_, node| sources.extend([node.origin.source]));
        let files = sources.into_iter().filter_map(|it| self.files.of(Origin::new(it, 0)));
        let mut paths = Vec::from_iter(files.map(|file| file.path.clone()));
        paths.sort();
        paths
    }

    /// Where it starts.
    pub fn place(&self) -> Option<Place> {
        self.root().place()
    }
}

impl fmt::Display for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.namespace() {
            Some(namespace) => write!(f, "{} {namespace}/{}", self.kind(), self.name()),
            None => write!(f, "{} {}", self.kind(), self.name()),
        }
    }
}

impl<'o> Field<'o> {
    /// A tree whose origins point into `files`.
    pub fn new(tree: &'o Tree, files: &'o Files) -> Self {
        Self { tree: Some(tree), origin: tree.origin, files }
    }

    /// The field at a path of keys with dots between them.
    #[must_use]
    pub fn get(self, path: &str) -> Self {
        path.split('.').fold(self, Self::key)
    }

    /// The field with this key, which may have dots in it.
    #[must_use]
    pub fn key(self, key: &str) -> Self {
        let child = self.tree.and_then(|tree| tree.get(key));
        child.map_or(Self { tree: None, ..self }, |child| Self::new(child, self.files))
    }

    /// Its data, unless it is absent or null.
    pub fn tree(self) -> Option<&'o Tree> {
        self.tree.filter(|tree| !tree.is_null())
    }

    /// Whether it is there, and not null.
    pub fn is_set(self) -> bool {
        self.tree().is_some()
    }

    /// Its text, unless that is empty.
    pub fn text(self) -> Option<&'o str> {
        self.tree?.as_str().filter(|text| !text.is_empty())
    }

    /// Its text, or its number or boolean as text.
    pub fn to_text(self) -> Option<String> {
        match &self.tree?.data {
            TreeData::Bool(value) => Some(value.to_string()),
            TreeData::Int(value) => Some(value.to_string()),
            TreeData::Float(value) => Some(value.to_string()),
            _ => self.tree?.as_str().map(Into::into),
        }
    }

    /// The text at `path`, which must be there.
    pub fn required(self, path: &str) -> Result<&'o str, Problem> {
        let field = self.get(path);
        field.text().ok_or_else(|| match field.tree().filter(|it| it.as_str().is_none()) {
            Some(other) => {
                field.problem(format!("`{path}` must be text, not {}", other.describe()))
            }
            None => field.problem(format!("`{path}` is missing")),
        })
    }

    /// Whether it is `true`.
    pub fn is_true(self) -> bool {
        self.tree.and_then(Tree::as_bool) == Some(true)
    }

    /// The items of a list; none for anything else.
    pub fn items(self) -> impl DoubleEndedIterator<Item = Field<'o>> {
        let items = self.tree.and_then(Tree::as_list).unwrap_or_default();
        items.iter().map(move |item| Self::new(item, self.files))
    }

    /// The entries of a map; none for anything else.
    pub fn entries(self) -> impl Iterator<Item = (&'o str, Field<'o>)> {
        let entries = self.tree.into_iter().flat_map(Tree::entries);
        entries.map(move |(key, value)| (key, Self::new(value, self.files)))
    }

    /// Where it is written, as an offset.
    pub fn origin(self) -> Origin {
        self.origin
    }

    /// Where it is written.
    pub fn place(self) -> Option<Place> {
        self.files.place(self.origin)
    }

    /// An error here.
    pub fn problem(self, message: impl Into<String>) -> Problem {
        Problem { place: self.place(), message: message.into(), help: None }
    }

    /// A note here.
    pub fn gap(self, unknown: Unknown, message: impl Into<String>) -> Gap {
        Gap { place: self.place(), message: message.into(), unknown }
    }

    /// A map, or a string that holds one as YAML, as Helm reads it.
    pub fn values_tree(self) -> Result<Tree, Problem> {
        let tree = match self.tree() {
            Some(Tree { data: TreeData::String(text), .. }) => {
                self.files.embedded(self.origin, text, Dialect::V2)?.into_iter().next()
            }
            other => other.cloned(),
        };
        match tree.unwrap_or_else(Tree::empty_map) {
            tree if tree.is_map() => Ok(with_floats(tree)),
            other => Err(self.problem(format!("values must be a map, not {}", other.describe()))),
        }
    }

    /// The same as a layer of values, whose findings point at the user's lines.
    pub fn values(self) -> Result<ValuesLayer, Problem> {
        self.files.values(self.values_tree()?).map(ValuesLayer::Inline)
    }
}
