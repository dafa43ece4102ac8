//! What type each field has, whether Kubernetes or a CRD defines it.

mod catalog;
mod discovery;
mod json_schema;
mod library;
pub(crate) mod newer;
mod outline;
mod table;

pub use catalog::{Catalog, Definition};
pub use json_schema::crd_of_json_schema;
pub use library::{CrdLibrary, LazyCrd};
pub use table::{MINORS, Minors, Resource, Shape};

use crate::field::Field;

/// The type of a field.
#[derive(Clone, Copy, Debug)]
pub enum Type<'a> {
    /// Any value passes.
    Any,
    /// One of Kubernetes' own types.
    Builtin(Shape),
    /// A node of a CRD's `openAPIV3Schema`.
    Custom(Field<'a>),
    /// The root of such a schema, whose `metadata` is Kubernetes' own.
    CustomResource {
        /// The `openAPIV3Schema`.
        schema: Field<'a>,
        /// The type `ObjectMeta`.
        metadata: Shape,
    },
}

/// What a value of some [`Type`] looks like.
#[derive(Clone, Copy, Debug)]
pub enum Form<'a> {
    /// Any value.
    Any,
    /// A boolean.
    Bool,
    /// A whole number of 32 bits.
    Int32,
    /// A whole number of 64 bits.
    Int64,
    /// Any number.
    Number,
    /// A string.
    String,
    /// A string in base64.
    Base64,
    /// A string in the form of RFC 3339.
    Time,
    /// A resource quantity.
    Quantity,
    /// A whole number or a string.
    IntOrString,
    /// A list of one type.
    List(Type<'a>),
    /// Any keys, with values of one type.
    Map(Type<'a>),
    /// If it is a map, a struct in which the server lets unknown keys pass.
    Lenient(Type<'a>),
    /// The keys of [`Type::members`].
    Struct,
}

impl<'a> Type<'a> {
    /// What a value of the type looks like.
    pub fn form(self) -> Form<'a> {
        match self {
            Type::Any => Form::Any,
            Type::Builtin(shape) => shape.form(),
            Type::Custom(schema) => custom_form(schema),
            Type::CustomResource { .. } => Form::Struct,
        }
    }

    /// The type of a member that a struct names.
    pub fn member(self, key: &'a str) -> Option<Type<'a>> {
        match self {
            Type::Any => None,
            Type::Builtin(shape) => shape.member(key).map(Type::Builtin),
            Type::CustomResource { metadata, .. } if key == "metadata" => {
                Some(Type::Builtin(metadata))
            }
            Type::CustomResource { .. } if matches!(key, "apiVersion" | "kind") => Some(Type::Any),
            Type::Custom(schema)
                if matches!(key, "apiVersion" | "kind" | "metadata")
                    && schema.get("x-kubernetes-embedded-resource").is_true() =>
            {
                Some(Type::Any)
            }
            Type::Custom(schema) | Type::CustomResource { schema, .. } => {
                Some(schema.get("properties").get(key))
                    .filter(|member| member.is_written())
                    .map(Type::Custom)
            }
        }
    }

    /// The members of a struct.
    pub fn members(self) -> Vec<(&'a str, Type<'a>)> {
        match self {
            Type::Any => Vec::new(),
            Type::Builtin(shape) => {
                shape.members().map(|(key, shape)| (key, Type::Builtin(shape))).collect()
            }
            Type::Custom(schema) | Type::CustomResource { schema, .. } => {
                let properties = schema.get("properties").entries();
                properties.map(|(key, schema)| (key, Type::Custom(schema))).collect()
            }
        }
    }

    /// Whether a struct keeps the keys that it does not name.
    pub fn is_open(self) -> bool {
        match self {
            Type::Any => true,
            Type::Builtin(_) => false,
            Type::Custom(schema) | Type::CustomResource { schema, .. } => {
                schema.get("x-kubernetes-preserve-unknown-fields").is_true()
                    || schema.get("additionalProperties").is_true()
            }
        }
    }

    /// The type expected at `field`, given that this is the type of its object.
    ///
    /// The field need not be written. There is no answer below an unknown key.
    pub fn at(self, field: Field<'a>) -> Option<Type<'a>> {
        let Some(parent) = field.parent() else {
            return Some(self);
        };
        self.at(parent)?.child(field.key())
    }

    /// The type of an item, an entry or a member.
    pub fn child(self, key: &'a str) -> Option<Type<'a>> {
        match self.form() {
            Form::List(inner) | Form::Map(inner) => Some(inner),
            Form::Lenient(inner) => inner.member(key),
            Form::Struct => self.member(key),
            _ => None,
        }
    }
}

/// Whether a CRD's `schema` is that of a `status` which is a subresource, and so ignored by a create.
pub(crate) fn is_ignored_status(schema: Field<'_>) -> bool {
    // The path is `versions[N].schema.openAPIV3Schema.properties.status`.
    let version = || schema.ancestors().nth(3);
    schema.key() == "status"
        && version().is_some_and(|version| version.at("subresources.status").is_present())
}

fn custom_form(schema: Field<'_>) -> Form<'_> {
    let values = schema.get("additionalProperties");
    match schema.get("type").text() {
        _ if is_ignored_status(schema) => Form::Any,
        _ if schema.get("x-kubernetes-int-or-string").is_true() => Form::IntOrString,
        "boolean" => Form::Bool,
        "integer" => Form::Int64,
        "number" => Form::Number,
        "string" => Form::String,
        "array" => Form::List(Type::Custom(schema.get("items"))),
        "object" if values.is_map() => Form::Map(Type::Custom(values)),
        "object" => Form::Struct,
        _ => Form::Any,
    }
}

impl Form<'_> {
    /// For "must be …".
    pub fn description(self) -> &'static str {
        match self {
            Form::Any => "anything",
            Form::Bool => "true or false",
            Form::Int32 | Form::Int64 => "a whole number",
            Form::Number => "a number",
            Form::String => "a string",
            Form::Base64 => "a string in base64",
            Form::Time => "a time such as 2026-01-31T12:00:00Z",
            Form::Quantity => "a quantity",
            Form::IntOrString => "a whole number or a string",
            Form::List(_) => "a list",
            Form::Map(_) | Form::Lenient(_) | Form::Struct => "a map",
        }
    }
}
