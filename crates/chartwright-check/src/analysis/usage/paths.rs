//! The paths in `.Values` that templates name, as a tree.

use chartwright::Tree;
use chartwright::internal::{TreeData, TreeInternals};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PathId(u32);

#[derive(Default)]
pub(crate) struct Paths(Vec<Path>);

pub(crate) struct Path {
    pub parent: Option<PathId>,
    /// It is empty for any item of a list or a map.
    pub key: String,
    /// In the order of their keys, once the walk has ended.
    pub children: Vec<PathId>,
    pub default: DefaultKind,
    /// Whether that default is a null, `""`, `[]` or `{}`.
    pub is_empty: bool,
    /// Whether a condition tests it, or it has a fallback: outside `NOTES.txt`, and in it.
    pub is_tested: bool,
    pub is_tested_in_notes: bool,
    /// Whether a template asks for its type.
    pub is_kind_tested: bool,
    /// Whether it is printed, looped over or handed to a function, with all that is in it.
    pub is_used_whole: bool,
    /// Whether it is given to `toYaml` or `toJson`.
    pub is_serialized: bool,
    /// Whether a template sets it, or merges something into it.
    pub is_changed: bool,
    /// Whether a chain of fields ends at it.
    pub is_named: bool,
}

/// What `values.yaml` has at a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DefaultKind {
    Undeclared,
    Null,
    Bool,
    Number,
    Text,
    List,
    Map,
}

impl Path {
    /// Whether its default is a map that says which keys it has.
    pub fn has_entries(&self) -> bool {
        self.default == DefaultKind::Map && !self.is_empty
    }
}

impl PathId {
    /// `.Values` itself.
    pub const ROOT: PathId = PathId(0);

    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

impl Paths {
    pub(super) fn new(defaults: &Tree) -> Paths {
        let mut paths = Paths(Vec::new());
        paths.add(None, String::new(), Some(defaults));
        paths
    }

    pub(super) fn add(
        &mut self,
        parent: Option<PathId>,
        key: String,
        default: Option<&Tree>,
    ) -> PathId {
        let (default, is_empty) = match default.map(|it| &it.data) {
            None => (DefaultKind::Undeclared, false),
            Some(TreeData::Null) => (DefaultKind::Null, true),
            Some(TreeData::Bool(_)) => (DefaultKind::Bool, false),
            Some(TreeData::String(text)) => (DefaultKind::Text, text.is_empty()),
            Some(TreeData::List(items)) => (DefaultKind::List, items.is_empty()),
            Some(TreeData::Map(map)) => (DefaultKind::Map, map.is_empty()),
            Some(_) => (DefaultKind::Number, false),
        };
        let id = PathId(self.0.len() as u32);
        self.0.push(Path {
            parent,
            key,
            children: Vec::new(),
            default,
            is_empty,
            is_tested: false,
            is_tested_in_notes: false,
            is_kind_tested: false,
            is_used_whole: false,
            is_serialized: false,
            is_changed: false,
            is_named: false,
        });
        if let Some(parent) = parent {
            self[parent].children.push(id);
        }
        id
    }

    pub(super) fn sort_children(&mut self) {
        for index in 0..self.0.len() {
            let mut children = std::mem::take(&mut self.0[index].children);
            children.sort_unstable_by_key(|&child| &self[child].key);
            self.0[index].children = children;
        }
    }

    fn child(&self, parent: PathId, key: &str) -> Option<PathId> {
        let children = &self[parent].children;
        children.binary_search_by_key(&key, |&it| &self[it].key).ok().map(|at| children[at])
    }

    /// A path and those above it, up to `.Values`.
    pub fn upwards(&self, id: PathId) -> impl Iterator<Item = PathId> {
        std::iter::successors(Some(id), |&id| self[id].parent)
    }

    /// Whether a path stands for any item of a list or a map.
    pub fn is_item(&self, id: PathId) -> bool {
        id != PathId::ROOT && self[id].key.is_empty()
    }

    pub fn is_within(&self, inner: PathId, outer: PathId) -> bool {
        self.upwards(inner).any(|id| id == outer)
    }

    pub fn keys(&self, id: PathId) -> Vec<&str> {
        let below_root = self.upwards(id).filter(|&id| id != PathId::ROOT);
        let mut keys = Vec::from_iter(below_root.map(|id| self[id].key.as_str()));
        keys.reverse();
        keys
    }

    /// Such as `db.hosts[].name`.
    pub fn dotted(&self, id: PathId) -> String {
        let keys = self.keys(id).into_iter().map(|key| if key.is_empty() { "[]" } else { key });
        Vec::from_iter(keys).join(".").replace(".[]", "[]")
    }

    /// The last of the paths along `keys` that templates name, and whether it is the end of them.
    pub fn follow(&self, keys: &[&str]) -> (PathId, bool) {
        let mut id = PathId::ROOT;
        for key in keys {
            match self.child(id, key) {
                Some(child) => id = child,
                None => return (id, false),
            }
        }
        (id, true)
    }

    /// Whether a path is used whole, or a map around it other than `.Values`.
    pub fn is_passed_on(&self, id: PathId) -> bool {
        self.upwards(id).any(|id| id != PathId::ROOT && self[id].is_used_whole)
    }

    /// Whether a template names these keys, or serializes a map that they lead into.
    pub fn is_surely_read(&self, keys: &[&str]) -> bool {
        let (id, is_whole) = self.follow(keys);
        is_whole && self[id].is_named || self.upwards(id).any(|id| self[id].is_serialized)
    }

    /// The outermost defaults that no template names, and that lie in no map that is passed on.
    pub fn unnamed<'t>(&self, defaults: &'t Tree) -> Vec<(Vec<&'t str>, &'t Tree)> {
        let (mut found, mut pending) = (Vec::new(), vec![(PathId::ROOT, Vec::new(), defaults)]);
        while let Some((id, keys, tree)) = pending.pop() {
            for (key, value) in tree.as_map().into_iter().flatten() {
                let keys = || [&keys[..], &[key.as_str()]].concat();
                match self.child(id, key) {
                    None => found.push((keys(), value)),
                    Some(child) if !self[child].has_entries() => {}
                    Some(child) if self[child].is_used_whole => {}
                    Some(child) => pending.push((child, keys(), value)),
                }
            }
        }
        found.sort_by_key(|(_, value)| value.origin);
        found
    }
}

impl std::ops::Index<PathId> for Paths {
    type Output = Path;

    fn index(&self, id: PathId) -> &Path {
        &self.0[id.index()]
    }
}

impl std::ops::IndexMut<PathId> for Paths {
    fn index_mut(&mut self, id: PathId) -> &mut Path {
        &mut self.0[id.index()]
    }
}
