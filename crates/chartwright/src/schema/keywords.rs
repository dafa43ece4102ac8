//! The keywords of each draft, and the values that they take: what the metaschemas say.

use chartwright_yaml::internal::TreeInternals;

use super::uri;
use crate::Tree;
use crate::internal::TreeData;

pub(super) const TYPES: [&str; 7] =
    ["null", "boolean", "number", "integer", "string", "array", "object"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Draft {
    V4,
    V6,
    V7,
    V2019,
    V2020,
}

/// What a keyword's value must be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Schema,
    SchemaOrBool,
    SchemaOrSchemas,
    Schemas,
    SchemaMap,
    /// Schemas that count only where a reference leads to them.
    Definitions,
    PatternMap,
    Dependencies,
    NamesMap,
    BoolMap,
    Names,
    Types,
    List,
    DistinctList,
    Pattern,
    Reference,
    Id,
    Anchor,
    Text,
    Bool,
    Number,
    Positive,
    Count,
    Anything,
}

impl Draft {
    pub const LATEST: Self = Self::V2020;

    /// The draft whose metaschema is at `url`.
    pub fn at(url: &str) -> Option<Self> {
        let url = url.strip_suffix('#').unwrap_or(url);
        let address = url.strip_prefix("http://").or(url.strip_prefix("https://"))?;
        Some(match address.strip_prefix("json-schema.org/")? {
            "draft-04/schema" => Self::V4,
            "draft-06/schema" => Self::V6,
            "draft-07/schema" => Self::V7,
            "draft/2019-09/schema" => Self::V2019,
            "draft/2020-12/schema" | "schema" => Self::V2020,
            _ => return None,
        })
    }

    pub fn id_keyword(self) -> &'static str {
        if self == Self::V4 { "id" } else { "$id" }
    }

    /// Whether `schema` has a `$ref` beside which, in this draft, nothing else counts.
    pub fn is_only_reference(self, schema: &Tree) -> bool {
        self < Self::V2019 && schema.get("$ref").is_some_and(|it| it.as_str().is_some())
    }

    /// `None` for a keyword that this draft does not know, and so ignores.
    pub fn shape_of(self, keyword: &str) -> Option<Shape> {
        use Draft::{V4, V6, V7, V2019, V2020};

        let (since, shape) = match keyword {
            "type" => (V4, Shape::Types),
            "description" | "title" | "format" | "$schema" => (V4, Shape::Text),
            "properties" => (V4, Shape::SchemaMap),
            "items" if self == V2020 => (V2020, Shape::Schema),
            "items" => (V4, Shape::SchemaOrSchemas),
            "additionalItems" if self == V2020 => return None,
            "additionalProperties" | "additionalItems" => (V4, Shape::SchemaOrBool),
            "patternProperties" => (V4, Shape::PatternMap),
            "definitions" => (V4, Shape::Definitions),
            "dependencies" => (V4, Shape::Dependencies),
            "required" => (V4, Shape::Names),
            "enum" if self < V2019 => (V4, Shape::DistinctList),
            "enum" => (V2019, Shape::List),
            "allOf" | "anyOf" | "oneOf" => (V4, Shape::Schemas),
            "not" => (V4, Shape::Schema),
            "pattern" => (V4, Shape::Pattern),
            "exclusiveMinimum" | "exclusiveMaximum" if self == V4 => (V4, Shape::Bool),
            "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" => (V4, Shape::Number),
            "multipleOf" => (V4, Shape::Positive),
            "minLength" | "maxLength" | "minItems" | "maxItems" | "minProperties"
            | "maxProperties" => (V4, Shape::Count),
            "uniqueItems" => (V4, Shape::Bool),
            "id" if self == V4 => (V4, Shape::Text),
            "$ref" if self == V4 => (V4, Shape::Anything),
            "$ref" => (V6, Shape::Reference),
            "$id" if self < V2019 => (V6, Shape::Reference),
            "$id" => (V2019, Shape::Id),
            "const" => (V6, Shape::Anything),
            "examples" => (V6, Shape::List),
            "contains" | "propertyNames" => (V6, Shape::Schema),
            "if" | "then" | "else" => (V7, Shape::Schema),
            "$comment" | "contentMediaType" | "contentEncoding" => (V7, Shape::Text),
            "readOnly" | "writeOnly" => (V7, Shape::Bool),
            "$defs" => (V2019, Shape::Definitions),
            "$anchor" => (V2019, Shape::Anchor),
            "$recursiveRef" => (V2019, Shape::Reference),
            "$recursiveAnchor" if self == V2020 => (V2020, Shape::Anchor),
            "$recursiveAnchor" | "deprecated" => (V2019, Shape::Bool),
            "$vocabulary" => (V2019, Shape::BoolMap),
            "dependentSchemas" => (V2019, Shape::SchemaMap),
            "dependentRequired" => (V2019, Shape::NamesMap),
            "minContains" | "maxContains" => (V2019, Shape::Count),
            "unevaluatedProperties" | "unevaluatedItems" | "contentSchema" => {
                (V2019, Shape::Schema)
            }
            "prefixItems" => (V2020, Shape::Schemas),
            "$dynamicRef" => (V2020, Shape::Reference),
            "$dynamicAnchor" => (V2020, Shape::Anchor),
            _ => return None,
        };
        (self >= since).then_some(shape)
    }
}

impl Shape {
    /// The schemas in a value of this shape, each with its position if it is not the value itself.
    pub fn subschemas(self, value: &Tree) -> impl Iterator<Item = (Option<usize>, &Tree)> {
        let (itself, items, entries) = match (self, &value.data) {
            (Self::SchemaOrBool, TreeData::Bool(_)) => (None, None, None),
            (Self::Schemas | Self::SchemaOrSchemas, TreeData::List(items)) => {
                (None, Some(items), None)
            }
            (Self::Schema | Self::SchemaOrBool | Self::SchemaOrSchemas, _) => {
                (Some(value), None, None)
            }
            (
                Self::SchemaMap | Self::Definitions | Self::PatternMap | Self::Dependencies,
                TreeData::Map(map),
            ) => (None, None, Some(map.values())),
            _ => (None, None, None),
        };
        let inner = items.into_iter().flatten().chain(entries.into_iter().flatten()).enumerate();
        let inner =
            inner.filter(move |(_, it)| self != Self::Dependencies || it.as_list().is_none());
        itself.map(|it| (None, it)).into_iter().chain(inner.map(|(at, it)| (Some(at), it)))
    }

    /// Says what `value` should be if it is not. Its subschemas are not looked at.
    pub fn check(self, value: &Tree, draft: Draft) -> Result<(), &'static str> {
        let names = |list: &Tree| {
            are_distinct_names(list, |_| true) && (draft > Draft::V4 || is_filled(list))
        };
        let all = |holds: &dyn Fn(&Tree) -> bool| {
            value.as_map().is_some_and(|map| map.values().all(holds))
        };
        let text = value.as_str();
        let (holds, wanted) = match self {
            Self::Schema | Self::SchemaOrBool | Self::Anything => (true, ""),
            Self::SchemaOrSchemas => {
                (value.as_list().is_none() || is_filled(value), "a schema or some schemas")
            }
            Self::Schemas => (is_filled(value), "a list of at least one schema"),
            Self::SchemaMap | Self::Definitions | Self::PatternMap => {
                (all(&|_| true), "an object of schemas")
            }
            Self::Dependencies => (
                all(&|it| it.as_list().is_none() || names(it)),
                "an object of schemas or lists of names",
            ),
            Self::NamesMap => (all(&names), "an object of lists of names"),
            Self::BoolMap => (all(&|it| it.as_bool().is_some()), "an object of booleans"),
            Self::Names => (names(value), "a list of distinct names"),
            Self::Types => (
                are_types(value),
                "null, boolean, number, integer, string, array, object, or a list of these",
            ),
            Self::List => (value.as_list().is_some(), "a list"),
            Self::DistinctList => {
                (is_filled(value) && are_distinct(value), "a list of distinct values")
            }
            Self::Reference => (text.is_some_and(uri::is_reference), "a URI reference"),
            Self::Id => (text.is_some_and(is_id), "a URI reference with no fragment"),
            Self::Anchor => (text.is_some_and(|name| is_anchor(name, draft)), "a plain name"),
            Self::Text | Self::Pattern => (text.is_some(), "a string"),
            Self::Bool => (value.as_bool().is_some(), "true or false"),
            Self::Number => (value.as_f64().is_some(), "a number"),
            Self::Positive => (value.as_f64().is_some_and(|it| it > 0.0), "a number above 0"),
            Self::Count => (
                value.as_f64().is_some_and(|it| it >= 0.0 && it.fract() == 0.0),
                "a whole number, 0 or more",
            ),
        };
        if holds { Ok(()) } else { Err(wanted) }
    }
}

fn is_filled(list: &Tree) -> bool {
    list.as_list().is_some_and(|items| !items.is_empty())
}

fn are_types(value: &Tree) -> bool {
    let is_type = |name: &str| TYPES.contains(&name);
    value.as_str().map_or_else(|| is_filled(value) && are_distinct_names(value, is_type), is_type)
}

fn are_distinct_names(list: &Tree, is_allowed: impl Fn(&str) -> bool) -> bool {
    let mut seen = foldhash::HashSet::default();
    let is_new =
        |item| Tree::as_str(item).is_some_and(|name| is_allowed(name) && seen.insert(name));
    list.as_list().is_some_and(|items| items.iter().all(is_new))
}

fn are_distinct(list: &Tree) -> bool {
    super::scalars::first_repeat(list.as_list().unwrap_or_default()).is_none()
}

fn is_id(id: &str) -> bool {
    uri::is_reference(id) && id.split_once('#').is_none_or(|(_, fragment)| fragment.is_empty())
}

fn is_anchor(name: &str, draft: Draft) -> bool {
    let (first, later) = if draft == Draft::V2019 { ("", "-._:") } else { ("_", "-._") };
    name.starts_with(|c: char| c.is_ascii_alphabetic() || first.contains(c))
        && name.chars().all(|c| c.is_ascii_alphanumeric() || later.contains(c))
}
