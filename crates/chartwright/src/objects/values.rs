//! The type of `.`, `.Values` and `.Template`: a map whose methods hide keys of the same names.

use chartwright_template::functions::serialization::must_to_yaml;
use chartwright_template::{
    Context, Element, Error, GoType, Map, Result, Str, Value, function, types,
};

use crate::merge::descend_path;

pub(crate) static VALUES: GoType = GoType::new("common.Values")
    .in_helm3("chartutil.Values")
    .holding(Element::Any)
    .with_methods(&[
        function!("AsMap", as_map),
        function!("YAML", yaml),
        function!("Table", table),
        function!("PathValue", path_value),
    ]);

/// An empty map is not shared with the result.
fn as_map<'a>(cx: Context<'a>, values: Map<'a>) -> Map<'a> {
    if values.is_empty() { Map::new(cx) } else { values }
}

fn yaml<'a>(cx: Context<'a>, values: Map<'a>) -> Result<Vec<u8>> {
    Ok([must_to_yaml(cx, values.into())?, b"\n"].concat())
}

fn table<'a>(values: Map<'a>, path: Str<'a>) -> Result<Map<'a>> {
    let map = find(values, path).and_then(as_table);
    map.map(|map| map.as_type(&VALUES)).ok_or_else(|| not_a("table", path))
}

fn path_value<'a>(values: Map<'a>, path: Str<'a>) -> Result<Value<'a>> {
    let is_plain_map = |value: &Value<'a>| value.go_type() == Some(&types::MAP);
    let value = find(values, path).filter(|value| !path.is_empty() && !is_plain_map(value));
    value.ok_or_else(|| not_a("value", path))
}

fn find<'a>(values: Map<'a>, path: &[u8]) -> Option<Value<'a>> {
    descend_path(values, path.split(|&byte| byte == b'.'))
}

fn as_table(value: Value<'_>) -> Option<Map<'_>> {
    value.as_map().filter(|map| map.go_type().element() == Element::Any)
}

fn not_a(wanted: &str, path: &[u8]) -> Error {
    Error::new(format!("{:?} is not a {wanted}", String::from_utf8_lossy(path)))
}
