//! Looking into a tree.

use crate::{Tree, TreeData, TreeMap, float};

impl Tree {
    /// A map without entries or origin.
    pub fn empty_map() -> Self {
        TreeMap::default().into()
    }

    /// The value that a map has for `key`.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.as_map()?.get(key)
    }

    /// The value that a map has for `key`, to be changed.
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        self.as_map_mut()?.get_mut(key)
    }

    /// The value reached by following `keys` through nested maps.
    pub fn get_path<'k>(&self, keys: impl IntoIterator<Item = &'k str>) -> Option<&Self> {
        keys.into_iter().try_fold(self, Self::get)
    }

    /// Whether the value is null.
    pub fn is_null(&self) -> bool {
        matches!(self.data, TreeData::Null)
    }

    /// The value, if it is a boolean.
    pub fn as_bool(&self) -> Option<bool> {
        match self.data {
            TreeData::Bool(value) => Some(value),
            _ => None,
        }
    }

    /// The value, if it is an integer or a whole float that fits.
    pub fn as_i64(&self) -> Option<i64> {
        match self.data {
            TreeData::Int(value) => Some(value),
            TreeData::Float(value) => float::whole(value),
            _ => None,
        }
    }

    /// The value, if it is any number.
    pub fn as_f64(&self) -> Option<f64> {
        match self.data {
            TreeData::Int(value) => Some(value as f64),
            TreeData::Float(value) => Some(value),
            _ => None,
        }
    }

    /// The value, if it is text.
    pub fn as_bytes(&self) -> Option<&[u8]> {
        match &self.data {
            TreeData::String(bytes) => Some(bytes),
            _ => None,
        }
    }

    /// The value, if it is text in UTF-8.
    pub fn as_str(&self) -> Option<&str> {
        str::from_utf8(self.as_bytes()?).ok()
    }

    /// The items, if this is a list.
    pub fn as_list(&self) -> Option<&[Self]> {
        match &self.data {
            TreeData::List(items) => Some(items),
            _ => None,
        }
    }

    /// A map's entries in the order in which they were written; none for anything else.
    pub fn entries(&self) -> impl Iterator<Item = (&str, &Self)> {
        self.as_map().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
    }

    /// Whether the value is a map.
    pub fn is_map(&self) -> bool {
        self.as_map().is_some()
    }

    pub(crate) fn as_map(&self) -> Option<&TreeMap> {
        match &self.data {
            TreeData::Map(map) => Some(map),
            _ => None,
        }
    }

    pub(crate) fn as_map_mut(&mut self) -> Option<&mut TreeMap> {
        match &mut self.data {
            TreeData::Map(map) => Some(map),
            _ => None,
        }
    }

    pub(crate) fn describe(&self) -> &'static str {
        match self.data {
            TreeData::Null => "null",
            TreeData::Bool(_) => "a boolean",
            TreeData::Int(_) | TreeData::Float(_) => "a number",
            TreeData::String(_) => "a string",
            TreeData::List(_) => "a list",
            TreeData::Map(_) => "a map",
        }
    }
}
