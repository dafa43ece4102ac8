//! Reading any serde type out of a tree.

use std::fmt;

use serde::de::value::{
    BorrowedStrDeserializer, MapAccessDeserializer, MapDeserializer, SeqDeserializer,
};
use serde::de::{self, Deserialize, Deserializer, Expected, IntoDeserializer, Unexpected, Visitor};

use crate::secrets::SecretValues;
use crate::{Origin, Tree, TreeData, TreeMap, float, stack};

/// A tree and a serde type do not fit each other. The message quotes no secret.
#[derive(Clone, Debug)]
pub struct SerdeError {
    message: String,
    origin: Origin,
}

impl SerdeError {
    /// Where the value that does not fit was written.
    pub fn origin(&self) -> Origin {
        self.origin
    }

    fn or_at(mut self, origin: Origin) -> Self {
        if self.origin.is_none() {
            self.origin = origin;
        }
        self
    }
}

impl fmt::Display for SerdeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for SerdeError {}

impl de::Error for SerdeError {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self { message: message.to_string(), origin: Origin::NONE }
    }

    fn invalid_type(found: Unexpected<'_>, wanted: &dyn Expected) -> Self {
        Self::custom(format_args!("invalid type: {}, expected {wanted}", without_value(found)))
    }

    fn invalid_value(found: Unexpected<'_>, wanted: &dyn Expected) -> Self {
        Self::custom(format_args!("invalid value: {}, expected {wanted}", without_value(found)))
    }
}

/// A part of a tree does not know its key, so any text or number in it may be a secret.
fn without_value(found: Unexpected<'_>) -> Unexpected<'_> {
    match found {
        Unexpected::Str(_) | Unexpected::Char(_) => Unexpected::Other("string"),
        Unexpected::Signed(_) | Unexpected::Unsigned(_) => Unexpected::Other("integer"),
        Unexpected::Float(_) => Unexpected::Other("floating point"),
        other => other,
    }
}

impl Tree {
    /// Reads a serde type out of the tree. A whole float is as good as an integer.
    pub fn parse<'t, T: Deserialize<'t>>(&'t self) -> Result<T, SerdeError> {
        T::deserialize(self).map_err(|error| {
            // A type's own message may quote what it refuses.
            let mut secrets = SecretValues::default();
            secrets.add_tree(self);
            secrets.add(self.as_str().unwrap_or_default());
            SerdeError { message: secrets.mask(&error.message), ..error }
        })
    }
}

fn entries(
    map: &TreeMap,
) -> MapDeserializer<
    '_,
    impl Iterator<Item = (BorrowedStrDeserializer<'_, SerdeError>, &Tree)>,
    SerdeError,
> {
    MapDeserializer::new(map.iter().map(|(key, value)| (BorrowedStrDeserializer::new(key), value)))
}

impl<'de> IntoDeserializer<'de, SerdeError> for &'de Tree {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for &'de Tree {
    type Error = SerdeError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SerdeError> {
        let result: Result<_, SerdeError> = match &self.data {
            TreeData::Null => visitor.visit_unit(),
            TreeData::Bool(value) => visitor.visit_bool(*value),
            TreeData::Int(value) => visitor.visit_i64(*value),
            TreeData::Float(value) => match float::whole(*value) {
                Some(whole) => visitor.visit_i64(whole),
                None => visitor.visit_f64(*value),
            },
            TreeData::String(bytes) => match str::from_utf8(bytes) {
                Ok(text) => visitor.visit_borrowed_str(text),
                Err(_) => visitor.visit_borrowed_bytes(bytes),
            },
            TreeData::List(items) => {
                stack::guarded(|| SeqDeserializer::new(items.iter()).deserialize_any(visitor))
            }
            TreeData::Map(map) => stack::guarded(|| entries(map).deserialize_any(visitor)),
        };
        result.map_err(|error| error.or_at(self.origin))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SerdeError> {
        if self.is_null() { visitor.visit_none() } else { visitor.visit_some(self) }
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        visitor: V,
    ) -> Result<V::Value, SerdeError> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _name: &'static str,
        _variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, SerdeError> {
        let result = match (self.as_str(), self.as_map()) {
            (Some(variant), _) => visitor.visit_enum(variant.into_deserializer()),
            (_, Some(map)) => visitor.visit_enum(MapAccessDeserializer::new(entries(map))),
            _ => self.deserialize_any(visitor),
        };
        result.map_err(|error| error.or_at(self.origin))
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, SerdeError> {
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf
        unit unit_struct seq tuple tuple_struct map struct identifier
    }
}
