//! A value of a custom resource as the server validates it: with nulls dropped and defaults in.

use chartwright_template::parse_duration;

use crate::cel::CelValue;
use crate::content::Value;
use crate::decode::base64_bytes;
use crate::field::Field;

const UNREAD: CelValue = CelValue::Opaque("a string in a rare spelling of its format");

#[derive(Clone, Copy)]
pub(super) struct Instance<'a> {
    /// In the resource, or else a `default` in the CRD.
    pub value: Field<'a>,
    /// What describes it outside any `anyOf` and the like.
    pub schema: Field<'a>,
}

impl<'a> Instance<'a> {
    pub fn member(self, key: &'a str) -> Option<Instance<'a>> {
        let named = self.schema.get("properties").get(key);
        let schema =
            if named.is_written() { named } else { self.schema.get("additionalProperties") };
        let value = self.value.get(key);
        let keeps_null =
            value.is_written() && (schema.get("nullable").is_true() || !schema.is_map());
        if value.is_present() || keeps_null {
            return Some(Instance { value, schema });
        }
        let default = schema.get("default");
        (default.is_present() && (named.is_written() || value.is_written()))
            .then_some(Instance { value: default, schema })
    }

    pub fn members(self) -> impl Iterator<Item = (&'a str, Instance<'a>)> {
        let is_defaulted = move |(key, schema): &(&'a str, Field<'a>)| {
            schema.get("default").is_present() && !self.value.get(key).is_written()
        };
        let keys = self
            .value
            .entries()
            .chain(self.schema.get("properties").entries().filter(is_defaulted));
        keys.filter_map(move |(key, _)| Some((key, self.member(key)?)))
    }

    pub fn items(self) -> impl Iterator<Item = Instance<'a>> {
        let schema = self.schema.get("items");
        self.value.items().map(move |value| Instance { value, schema })
    }

    pub fn to_cel(self) -> CelValue {
        match self.value.value() {
            Value::Null => CelValue::Null,
            Value::Bool(value) => CelValue::Bool(*value),
            Value::Int(value) if self.schema.get("type").text() == "number" => {
                CelValue::Double(*value as f64)
            }
            Value::Int(value) => CelValue::Int(*value),
            Value::Float(value) => CelValue::Double(*value),
            Value::String(text) => match self.schema.get("format").text() {
                "duration" => parse_duration(text).map_or(UNREAD, CelValue::Duration),
                "byte" => base64_bytes(text).map_or(UNREAD, |it| CelValue::Bytes(it.into())),
                "date" => format!("{text}T00:00:00Z").parse().map_or(UNREAD, CelValue::Time),
                "date-time" => text.parse().map_or(UNREAD, CelValue::Time),
                _ => CelValue::text(text),
            },
            Value::List(_) => CelValue::list(self.items().map(Instance::to_cel)),
            Value::Map(_) => CelValue::map(self.members().map(|(key, it)| (key, it.to_cel()))),
        }
    }

    /// A text that is equal for equal values. It is taken with no schema, which would hide times.
    pub fn identity(self) -> String {
        format!("{:?}", Instance { schema: self.schema.get(""), ..self }.to_cel())
    }
}
