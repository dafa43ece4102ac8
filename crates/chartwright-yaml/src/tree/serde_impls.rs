//! A tree as one of serde's data types.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde::{Serialize, Serializer};

use crate::{SerdeError, Tree, TreeData, TreeMap, float, stack};

impl Tree {
    /// The tree of anything that has a JSON form. Integers stay integers.
    pub fn from_serialize(value: &(impl Serialize + ?Sized)) -> Result<Self, SerdeError> {
        serde_json::to_value(value).and_then(Deserialize::deserialize).map_err(de::Error::custom)
    }
}

/// Whole floats are written as integers, as Go's JSON has them, and invalid UTF-8 as U+FFFD.
impl Serialize for Tree {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.data {
            TreeData::Null => serializer.serialize_unit(),
            TreeData::Bool(value) => serializer.serialize_bool(*value),
            TreeData::Int(value) => serializer.serialize_i64(*value),
            TreeData::Float(value) => match float::whole(*value) {
                Some(whole) => serializer.serialize_i64(whole),
                None => serializer.serialize_f64(*value),
            },
            TreeData::String(bytes) => serializer.serialize_str(&String::from_utf8_lossy(bytes)),
            TreeData::List(items) => stack::guarded(|| serializer.collect_seq(items)),
            TreeData::Map(map) => stack::guarded(|| serializer.collect_map(map.iter())),
        }
    }
}

impl<'de> Deserialize<'de> for Tree {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        stack::guarded(|| deserializer.deserialize_any(TreeVisitor))
    }
}

struct TreeVisitor;

impl<'de> Visitor<'de> for TreeVisitor {
    type Value = Tree;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON-like value")
    }

    fn visit_unit<E>(self) -> Result<Tree, E> {
        Ok(Tree::default())
    }

    fn visit_bool<E>(self, value: bool) -> Result<Tree, E> {
        Ok(value.into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Tree, E> {
        Ok(value.into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Tree, E> {
        Ok(i64::try_from(value).map_or((value as f64).into(), Tree::from))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Tree, E> {
        Ok(value.into())
    }

    fn visit_str<E>(self, value: &str) -> Result<Tree, E> {
        Ok(value.into())
    }

    fn visit_bytes<E>(self, value: &[u8]) -> Result<Tree, E> {
        Ok(TreeData::String(value.to_vec()).into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Tree, A::Error> {
        let items = std::iter::from_fn(|| access.next_element().transpose());
        items.collect::<Result<Vec<Tree>, _>>().map(Tree::from)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Tree, A::Error> {
        let entries = std::iter::from_fn(|| access.next_entry::<String, Tree>().transpose());
        entries.collect::<Result<TreeMap, _>>().map(Tree::from)
    }
}
