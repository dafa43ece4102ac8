//! Go's types, as far as they show through to a chart.

use crate::internal::RenderingDifferences;
use crate::{Data, Function, HelmVersion, Value};

/// A Go type. Each is one `static`, and is equal only to itself.
pub struct GoType {
    name: &'static str,
    helm3_name: &'static str,
    element: Element,
    methods: &'static [Function],
    pointer_methods: &'static [Function],
    /// The [`initial`] of each method, which rules out nearly every name at once.
    initials: u64,
}

/// What a list or map holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    /// `interface {}`
    Any,
    /// `string`
    String,
    /// `[]uint8`
    Bytes,
    /// Values of one other type; also said of types that hold nothing.
    Other,
}

impl GoType {
    /// A type that `%T` prints as `name`.
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            helm3_name: name,
            element: Element::Other,
            methods: &[],
            pointer_methods: &[],
            initials: 0,
        }
    }

    /// Gives the type another name in Helm 3.
    #[must_use]
    pub const fn in_helm3(self, helm3_name: &'static str) -> Self {
        Self { helm3_name, ..self }
    }

    /// Says what a list or map type holds.
    #[must_use]
    pub const fn holding(self, element: Element) -> Self {
        Self { element, ..self }
    }

    /// Adds the methods that every value of the type has.
    #[must_use]
    pub const fn with_methods(self, methods: &'static [Function]) -> Self {
        Self { methods, initials: self.initials | initials(methods), ..self }
    }

    /// Adds the methods that only a pointer or an addressable struct has.
    #[must_use]
    pub const fn with_pointer_methods(self, pointer_methods: &'static [Function]) -> Self {
        Self { pointer_methods, initials: self.initials | initials(pointer_methods), ..self }
    }

    /// The name, as `%T` prints it.
    pub fn name(&self, helm: HelmVersion) -> &'static str {
        if helm.names_types_chartutil() { self.helm3_name } else { self.name }
    }

    /// What a list or map of this type holds.
    pub fn element(&self) -> Element {
        self.element
    }

    /// What a map of this type gives for a key that it lacks.
    pub fn missing_entry<'a>(&self) -> Value<'a> {
        Value::new(match self.element {
            Element::String => Data::Str(b""),
            Element::Bytes => Data::Bytes(b""),
            Element::Any | Element::Other => Data::Nil,
        })
    }

    #[inline]
    pub(crate) fn may_have_method(&self, name: &[u8]) -> bool {
        self.initials & initial(name) != 0
    }

    #[inline]
    pub(super) fn method(&self, name: &[u8], has_address: bool) -> Option<&'static Function> {
        let further = if has_address { self.pointer_methods } else { &[] };
        self.methods.iter().chain(further).find(|method| method.name().as_bytes() == name)
    }
}

/// One bit for the first letter.
const fn initial(name: &[u8]) -> u64 {
    match name {
        [first, ..] => 1 << (*first % 64),
        [] => 0,
    }
}

const fn initials(methods: &[Function]) -> u64 {
    match methods {
        [first, rest @ ..] => initial(first.name().as_bytes()) | initials(rest),
        [] => 0,
    }
}

impl PartialEq for GoType {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

/// The types that have no methods.
pub mod types {
    use super::{Element, GoType};

    /// `bool`
    pub static BOOL: GoType = GoType::new("bool");
    /// `int`
    pub static INT: GoType = GoType::new("int");
    /// `int64`
    pub static INT64: GoType = GoType::new("int64");
    /// `uint8`
    pub static UINT8: GoType = GoType::new("uint8");
    /// `uint64`
    pub static UINT64: GoType = GoType::new("uint64");
    /// `float64`
    pub static FLOAT64: GoType = GoType::new("float64");
    /// `complex128`
    pub static COMPLEX128: GoType = GoType::new("complex128");
    /// `string`
    pub static STRING: GoType = GoType::new("string");
    /// `[]uint8`
    pub static BYTES: GoType = GoType::new("[]uint8");
    /// `[]interface {}`
    pub static LIST: GoType = GoType::new("[]interface {}").holding(Element::Any);
    /// `[]string`
    pub static STRING_LIST: GoType = GoType::new("[]string").holding(Element::String);
    /// `[]int`
    pub static INT_LIST: GoType = GoType::new("[]int");
    /// `[][]interface {}`
    pub static LIST_LIST: GoType = GoType::new("[][]interface {}");
    /// `[]map[string]interface {}`
    pub static MAP_LIST: GoType = GoType::new("[]map[string]interface {}");
    /// `map[string]interface {}`
    pub static MAP: GoType = GoType::new("map[string]interface {}").holding(Element::Any);
    /// `map[string]string`
    pub static STRING_MAP: GoType = GoType::new("map[string]string").holding(Element::String);
}
