//! The paths in the values of a chart and its subcharts, each under one number.

use chartwright_yaml::{KeyPath, PathStep};
use foldhash::HashMap;

use crate::language::syntax::outline::ANY;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PathId(usize);

/// A path starts at the top chart's values. [`ANY`] stands for each item or entry.
pub struct Paths {
    paths: Vec<KeyPath>,
    children: HashMap<(PathId, PathStep), PathId>,
    /// What each chart sees as `.Values`.
    pub sections: Vec<PathId>,
}

impl PathId {
    pub const ROOT: PathId = PathId(0);
}

impl Paths {
    pub fn new<'s>(sections: impl Iterator<Item = &'s [String]>) -> Paths {
        let mut paths = Paths {
            paths: vec![KeyPath::default()],
            children: HashMap::default(),
            sections: Vec::new(),
        };
        for section in sections {
            let id = section.iter().fold(PathId::ROOT, |id, key| paths.key(id, key));
            paths.sections.push(id);
        }
        paths
    }

    /// Every chart's `global` is the top chart's.
    pub fn child(&mut self, parent: PathId, step: PathStep) -> PathId {
        let is_global = step.key() == Some("global") && self.sections.contains(&parent);
        let parent = if is_global { PathId::ROOT } else { parent };
        *self.children.entry((parent, step)).or_insert_with_key(|(_, step)| {
            self.paths.push(self.paths[parent.0].join(std::slice::from_ref(step)));
            PathId(self.paths.len() - 1)
        })
    }

    pub fn key(&mut self, parent: PathId, key: &str) -> PathId {
        self.child(parent, PathStep::Key(key.to_owned()))
    }

    /// The steps from a chart's section, which need not have been met.
    pub fn join(&self, section: PathId, steps: &[PathStep]) -> KeyPath {
        steps.iter().fold(self[section].clone(), |mut path, step| {
            if step.key() == Some("global") && self.sections.iter().any(|&it| self[it] == path) {
                path = KeyPath::default();
            }
            path.push(step.clone());
            path
        })
    }
}

impl std::ops::Index<PathId> for Paths {
    type Output = KeyPath;

    fn index(&self, id: PathId) -> &KeyPath {
        &self.paths[id.0]
    }
}

/// Whether two paths can mean the same value.
pub fn overlap(one: &[PathStep], other: &[PathStep]) -> bool {
    one.len() == other.len() && is_within(one, other)
}

/// Whether `inner` can be `outer` or lie below it.
pub fn is_within(inner: &[PathStep], outer: &[PathStep]) -> bool {
    let matches =
        |(one, other): (&PathStep, &PathStep)| one == other || [one, other].contains(&&ANY);
    inner.len() >= outer.len() && inner.iter().zip(outer).all(matches)
}

/// Whether two paths can mean the same value, and both end in its key.
pub fn is_same_key(one: &[PathStep], other: &[PathStep]) -> bool {
    one.last() == other.last() && overlap(one, other)
}

/// Such as `ingress.hosts[].name`.
pub fn dotted(path: &[PathStep]) -> String {
    match path {
        [] => ".Values".to_owned(),
        _ => KeyPath::from(path).to_string().replace("[0]", "[]"),
    }
}
