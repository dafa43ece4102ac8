//! The place of a value in a tree.

use std::fmt;
use std::ops::Deref;

use crate::Tree;

/// One step from a value to a value inside it. `K` lets a reader borrow the key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum PathStep<K = String> {
    /// An entry of a map.
    Key(K),
    /// An item of a list.
    Index(usize),
}

impl PathStep {
    /// The key, unless this is an index.
    pub fn key(&self) -> Option<&str> {
        match self {
            PathStep::Key(key) => Some(key),
            PathStep::Index(_) => None,
        }
    }
}

/// Bytes that are not UTF-8 are replaced.
impl From<PathStep<&[u8]>> for PathStep {
    fn from(step: PathStep<&[u8]>) -> PathStep {
        match step {
            PathStep::Key(key) => PathStep::Key(String::from_utf8_lossy(key).into()),
            PathStep::Index(index) => PathStep::Index(index),
        }
    }
}

/// The steps from the root of a tree to a value. A path sorts just before the paths below it.
///
/// ```
/// use chartwright_yaml::{Document, KeyPath, PathStep, value_at};
///
/// let mut path = KeyPath::default().with_keys(["ingress", "hosts"]);
/// path.push(PathStep::Index(1));
/// assert_eq!(path.to_string(), "ingress.hosts[1]");
///
/// let values = Document::parse("ingress: {hosts: [a, b]}")?.to_tree(0)?;
/// assert_eq!(value_at(&values, &path).unwrap().as_str(), Some("b"));
/// # Ok::<(), chartwright_yaml::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KeyPath(Vec<PathStep>);

impl KeyPath {
    /// Goes one step down.
    pub fn push(&mut self, step: PathStep) {
        self.0.push(step);
    }

    /// This path, and then `steps`.
    pub fn join(&self, steps: &[PathStep]) -> KeyPath {
        self.iter().chain(steps).cloned().collect()
    }

    /// This path, and then `keys`.
    pub fn with_keys<'k>(&self, keys: impl IntoIterator<Item = &'k str>) -> KeyPath {
        let steps = keys.into_iter().map(|key| PathStep::Key(key.to_owned()));
        self.iter().cloned().chain(steps).collect()
    }

    /// The steps from `ancestor` to here: none if the two are the same.
    pub fn below(&self, ancestor: &KeyPath) -> Option<&[PathStep]> {
        self.strip_prefix(ancestor.0.as_slice())
    }

    /// Whether this is `ancestor` or lies below it.
    pub fn is_within(&self, ancestor: &KeyPath) -> bool {
        self.starts_with(ancestor)
    }

    /// How many steps two paths share at their start.
    pub fn shared_len(&self, other: &KeyPath) -> usize {
        self.iter().zip(other.iter()).take_while(|(own, other)| own == other).count()
    }

    /// The keys, without the indexes.
    pub fn keys(&self) -> impl DoubleEndedIterator<Item = &str> + Clone {
        self.iter().filter_map(PathStep::key)
    }

    /// The last key, or the empty text.
    pub fn last_key(&self) -> &str {
        self.keys().next_back().unwrap_or_default()
    }
}

impl Deref for KeyPath {
    type Target = [PathStep];

    fn deref(&self) -> &[PathStep] {
        &self.0
    }
}

impl From<&[PathStep]> for KeyPath {
    fn from(steps: &[PathStep]) -> KeyPath {
        KeyPath(steps.to_vec())
    }
}

impl<S: Into<PathStep>> FromIterator<S> for KeyPath {
    fn from_iter<I: IntoIterator<Item = S>>(steps: I) -> KeyPath {
        KeyPath(steps.into_iter().map(Into::into).collect())
    }
}

/// `a.b[0].c`, for a message. Dots in keys are not escaped.
impl fmt::Display for KeyPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().enumerate().try_for_each(|(position, step)| match step {
            PathStep::Key(key) if position == 0 => f.write_str(key),
            PathStep::Key(key) => write!(f, ".{key}"),
            PathStep::Index(index) => write!(f, "[{index}]"),
        })
    }
}

/// The value at the end of a [`KeyPath`], or of a part of one.
pub fn value_at<'t>(tree: &'t Tree, steps: &[PathStep]) -> Option<&'t Tree> {
    steps.iter().try_fold(tree, |tree, step| match step {
        PathStep::Key(key) => tree.get(key),
        PathStep::Index(index) => tree.as_list()?.get(*index),
    })
}
