//! Go's values as templates see them: small handles into the render's arena.

mod go_type;
mod list;
mod map;
mod structure;
mod tree;

use std::borrow::Cow;

use chartwright_yaml::Origin;
pub use go_type::{Element, GoType, types};
pub use list::List;
pub use map::Map;
pub use structure::{Access, Field, Struct};
pub use tree::size_in_memory;

use crate::{Function, HelmVersion};

/// A value and where it came from.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    /// The value.
    pub data: Data<'a>,
    /// Where it was written. A function that computes a value leaves this [`Origin::NONE`].
    pub origin: Origin,
}

/// The content of a [`Value`].
// After a tag of one byte, the other seven are copied in overlapping halves, which stalls the processor.
#[derive(Clone, Copy)]
#[repr(u64)]
pub enum Data<'a> {
    /// What a nil becomes on passing through a pipe, a variable or parentheses. Unlike
    /// [`Data::Nil`] it has every field. No function receives it and no container holds it.
    NoValue,
    /// A nil interface: a null, or a missing entry.
    Nil,
    /// A `bool`.
    Bool(bool),
    /// An `int`, an `int64` or a named type such as `time.Duration`.
    Int(i64, &'static GoType),
    /// A `uint8` or a `uint64`.
    Uint(u64, &'static GoType),
    /// A `float64`.
    Float(f64),
    /// A `complex128`, which only a literal can make.
    Complex(f64, f64),
    /// A `string`: any bytes.
    Str(&'a [u8]),
    /// A `[]uint8`.
    Bytes(&'a [u8]),
    /// Any other slice.
    List(List<'a>),
    /// A map with string keys.
    Map(Map<'a>),
    /// A struct, or a pointer to one.
    Struct(&'a Struct<'a>, Access),
}

impl<'a> Value<'a> {
    /// A nil interface.
    pub const NIL: Self = Self::new(Data::Nil);

    /// A value with no origin.
    pub const fn new(data: Data<'a>) -> Self {
        Self { data, origin: Origin::NONE }
    }

    /// An `int`. An `i64` converts to an `int64`.
    pub fn int(number: i64) -> Self {
        Self::new(Data::Int(number, &types::INT))
    }

    /// The same value with another origin.
    #[must_use]
    pub const fn with_origin(self, origin: Origin) -> Self {
        Self { data: self.data, origin }
    }

    /// Whether this is either kind of nothing.
    pub fn is_nil(&self) -> bool {
        matches!(self.data, Data::Nil | Data::NoValue)
    }

    /// The text, if this is a string.
    pub fn as_str(&self) -> Option<&'a [u8]> {
        match self.data {
            Data::Str(text) => Some(text),
            _ => None,
        }
    }

    /// The list, if this is one.
    pub fn as_list(&self) -> Option<List<'a>> {
        match self.data {
            Data::List(list) => Some(list),
            _ => None,
        }
    }

    /// The map, if this is one of any type.
    pub fn as_map(&self) -> Option<Map<'a>> {
        match self.data {
            Data::Map(map) => Some(map),
            _ => None,
        }
    }

    /// Whether `if` takes this for true: it is not zero, nil or empty.
    pub fn is_true(&self) -> bool {
        match self.data {
            Data::NoValue | Data::Nil => false,
            Data::Bool(truth) => truth,
            Data::Int(number, _) => number != 0,
            Data::Uint(number, _) => number != 0,
            Data::Float(number) => number != 0.0,
            Data::Complex(real, imaginary) => real != 0.0 || imaginary != 0.0,
            Data::Str(bytes) | Data::Bytes(bytes) => !bytes.is_empty(),
            Data::List(list) => !list.is_empty(),
            Data::Map(map) => !map.is_empty(),
            Data::Struct(..) => true,
        }
    }

    /// The type, or for a pointer the type pointed to. Nil has none.
    pub fn go_type(&self) -> Option<&'static GoType> {
        Some(match self.data {
            Data::NoValue | Data::Nil => return None,
            Data::Bool(_) => &types::BOOL,
            Data::Int(_, go_type) | Data::Uint(_, go_type) => go_type,
            Data::Float(_) => &types::FLOAT64,
            Data::Complex(..) => &types::COMPLEX128,
            Data::Str(_) => &types::STRING,
            Data::Bytes(_) => &types::BYTES,
            Data::List(list) => list.go_type(),
            Data::Map(map) => map.go_type(),
            Data::Struct(fields, _) => fields.go_type,
        })
    }

    /// The name of the type, as `%T` prints it.
    pub fn type_name(&self, helm: HelmVersion) -> Cow<'static, str> {
        let name = self.go_type().map_or("<nil>", |go_type| go_type.name(helm));
        match self.data {
            Data::Struct(_, Access::Pointer) => format!("*{name}").into(),
            _ => name.into(),
        }
    }

    /// The method of that name. It takes this value as its first argument.
    ///
    /// Printing asks for `String`, and the serialisers for `MarshalJSON`.
    pub fn method(&self, name: &[u8]) -> Option<&'static Function> {
        let has_address =
            matches!(self.data, Data::Struct(_, Access::Addressable | Access::Pointer));
        self.go_type()?.method(name, has_address)
    }

    /// The value as an `interface {}` holds it, which is how functions and containers get it.
    #[must_use]
    #[inline]
    pub fn boxed(self) -> Self {
        match self.data {
            Data::NoValue => Self { data: Data::Nil, ..self },
            Data::Struct(fields, Access::Addressable) => {
                Self { data: Data::Struct(fields, Access::Copy), ..self }
            }
            _ => self,
        }
    }
}

impl<'a> From<Data<'a>> for Value<'a> {
    fn from(data: Data<'a>) -> Self {
        Self::new(data)
    }
}

impl From<bool> for Value<'_> {
    fn from(truth: bool) -> Self {
        Self::new(Data::Bool(truth))
    }
}

impl From<i64> for Value<'_> {
    fn from(number: i64) -> Self {
        Self::new(Data::Int(number, &types::INT64))
    }
}

impl From<u64> for Value<'_> {
    fn from(number: u64) -> Self {
        Self::new(Data::Uint(number, &types::UINT64))
    }
}

impl From<f64> for Value<'_> {
    fn from(number: f64) -> Self {
        Self::new(Data::Float(number))
    }
}

impl<'a> From<&'a [u8]> for Value<'a> {
    fn from(text: &'a [u8]) -> Self {
        Self::new(Data::Str(text))
    }
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        text.as_bytes().into()
    }
}

impl<'a> From<List<'a>> for Value<'a> {
    fn from(list: List<'a>) -> Self {
        Self::new(Data::List(list))
    }
}

impl<'a> From<Map<'a>> for Value<'a> {
    fn from(map: Map<'a>) -> Self {
        Self::new(Data::Map(map))
    }
}
