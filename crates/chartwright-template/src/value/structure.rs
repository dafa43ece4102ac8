//! Structs: `.Capabilities`, times, versions, certificates and the like.

use std::any::Any;

use crate::{Context, Data, GoType, Value};

/// A Go struct. Nothing in a template can change one.
pub struct Struct<'a> {
    /// The type, which holds the methods.
    pub go_type: &'static GoType,
    /// The fields, in the order in which they print.
    pub fields: &'a [Field<'a>],
    /// What the type's methods work on, if not on the fields.
    pub payload: Option<&'a dyn Any>,
}

/// How a struct is held, which decides whether it has its pointer methods.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// By value.
    Copy,
    /// As a field of a struct behind a pointer, until it is passed to a function.
    Addressable,
    /// By pointer.
    Pointer,
}

/// A field of a [`Struct`].
#[derive(Clone, Copy)]
pub struct Field<'a> {
    /// Go's name. One that starts in lower case prints, but cannot be read or serialised.
    pub name: &'static str,
    /// The key in JSON.
    pub json_name: &'static str,
    /// Whether JSON leaves the field out when it is empty.
    pub omit_empty: bool,
    /// Whether the fields of this field count as the outer struct's own.
    pub embedded: bool,
    /// The content.
    pub value: Value<'a>,
}

impl<'a> Field<'a> {
    /// A field with no JSON tag.
    pub fn new(name: &'static str, value: impl Into<Value<'a>>) -> Self {
        Self { name, json_name: name, omit_empty: false, embedded: false, value: value.into() }
    }

    /// A field that JSON calls `json_name` and leaves out when it is empty.
    pub fn optional(
        name: &'static str,
        json_name: &'static str,
        value: impl Into<Value<'a>>,
    ) -> Self {
        Self { json_name, omit_empty: true, ..Self::new(name, value) }
    }

    /// Whether templates and serialisers can read the field.
    pub fn is_exported(&self) -> bool {
        self.name.starts_with(|first: char| first.is_ascii_uppercase())
    }
}

impl<'a> Struct<'a> {
    /// A struct that consists of its fields.
    pub fn new(cx: Context<'a>, go_type: &'static GoType, fields: &[Field<'a>]) -> Self {
        Self { go_type, fields: cx.bump().alloc_slice_copy(fields), payload: None }
    }

    /// Moves the struct into the arena.
    pub fn into_value(self, cx: Context<'a>, access: Access) -> Value<'a> {
        Data::Struct(cx.bump().alloc(self), access).into()
    }

    /// The payload, if it is a `T`.
    pub fn payload<T: Any>(&self) -> Option<&'a T> {
        self.payload?.downcast_ref()
    }

    /// The exported field of that name, here or in an embedded struct.
    pub fn field(&self, name: impl AsRef<[u8]>) -> Option<Value<'a>> {
        let name = name.as_ref();
        self.fields.iter().find_map(|field| match field.value.data {
            _ if field.name.as_bytes() == name && field.is_exported() => Some(field.value),
            Data::Struct(inner, _) if field.embedded => inner.field(name),
            _ => None,
        })
    }
}
