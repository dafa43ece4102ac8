//! An owned tree of JSON-like data that remembers where each part was written.

mod access;
mod deserializer;
mod serde_impls;

use std::fmt;

pub use deserializer::SerdeError;
use indexmap::IndexMap;

use crate::Origin;

/// The entries of a map, in the order in which they were written.
pub type TreeMap = IndexMap<String, Tree, foldhash::fast::RandomState>;

/// A value of JSON's kinds, and where it was written. Equality ignores the origin.
///
/// It converts from plain Rust values, and to and from any serde type.
#[derive(Clone, Debug)]
pub struct Tree {
    /// The value.
    #[doc(hidden)]
    pub data: TreeData,
    /// For a map's entry the position of its key, otherwise that of the value itself.
    pub origin: Origin,
}

/// The content of a [`Tree`].
#[derive(Clone, Default, PartialEq)]
pub enum TreeData {
    /// An explicit null.
    #[default]
    Null,
    /// A boolean.
    Bool(bool),
    /// Go's `int64`. Helm's values hold one only where `--set` put it.
    Int(i64),
    /// Go's `float64`, as every number in a values file is.
    Float(f64),
    /// Text. It is bytes because `--set-file` may bring in anything.
    String(Vec<u8>),
    /// A list.
    List(Vec<Tree>),
    /// A map.
    Map(Box<TreeMap>),
}

/// Shows the shape and the keys. Any text or number may be a secret.
impl fmt::Debug for TreeData {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("Null"),
            Self::Bool(value) => write!(f, "Bool({value})"),
            Self::Int(_) => f.write_str("Int(..)"),
            Self::Float(_) => f.write_str("Float(..)"),
            Self::String(_) => f.write_str("String(..)"),
            Self::List(items) => crate::stack::guarded(|| items.fmt(f)),
            Self::Map(entries) => crate::stack::guarded(|| entries.fmt(f)),
        }
    }
}

#[doc(hidden)]
impl From<TreeData> for Tree {
    fn from(data: TreeData) -> Self {
        Self { data, origin: Origin::NONE }
    }
}

impl PartialEq for Tree {
    fn eq(&self, other: &Self) -> bool {
        self.data == other.data
    }
}

impl Default for Tree {
    fn default() -> Self {
        TreeData::Null.into()
    }
}

macro_rules! tree_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Tree {
            fn from(value: $source) -> Self {
                TreeData::$variant(value.into()).into()
            }
        }
    )*};
}

tree_from!(
    bool => Bool, i64 => Int, f64 => Float, &str => String, String => String,
    Vec<Tree> => List
);

#[doc(hidden)]
impl From<TreeMap> for Tree {
    fn from(map: TreeMap) -> Self {
        TreeData::Map(map.into()).into()
    }
}

/// Makes a map.
impl<K: Into<String>> FromIterator<(K, Tree)> for Tree {
    fn from_iter<I: IntoIterator<Item = (K, Tree)>>(entries: I) -> Self {
        TreeMap::from_iter(entries.into_iter().map(|(key, value)| (key.into(), value))).into()
    }
}
