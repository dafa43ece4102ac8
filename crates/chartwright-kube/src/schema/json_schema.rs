//! Makes a CRD of a JSON Schema, such as public catalogues have for each custom resource.
//!
//! The two differ mainly in their default: a map of JSON Schema takes any key unless it is closed.

use serde_json::{Map, Value, json};

use crate::object::Object;
use crate::object_set::Text;

/// References can repeat a schema without end. What lies past these limits takes any value.
const MOST_SCHEMAS: usize = 200_000;
const DEEPEST_NESTING: usize = 60;

/// The keywords that mean the same in both.
const KEPT: [&str; 17] = [
    "default",
    "description",
    "enum",
    "format",
    "maxItems",
    "maxLength",
    "maxProperties",
    "maximum",
    "minItems",
    "minLength",
    "minProperties",
    "minimum",
    "multipleOf",
    "nullable",
    "pattern",
    "required",
    "type",
];

struct Conversion<'j> {
    root: &'j Value,
    schemas_left: usize,
}

/// The CRD that gives objects of this one's kind and version the schema `json`.
pub fn crd_of_json_schema(object: &Object<'_>, json: &[u8]) -> Result<Text, String> {
    let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
    let root: Value = serde_json::from_slice(json).map_err(|it| format!("it is not JSON: {it}"))?;
    let mut schema = Conversion { root: &root, schemas_left: MOST_SCHEMAS }.convert(&root, 0);
    if schema["type"] != "object" {
        return Err("it does not describe an object".to_owned());
    }
    // Generators close every map but the outermost, and list all of its keys.
    if schema["properties"]["kind"].is_object() && root.get("additionalProperties").is_none() {
        schema["additionalProperties"] = false.into();
    }
    let version = json!({
        "name": object.version(),
        "served": true,
        "subresources": {"status": {}},
        "schema": {"openAPIV3Schema": schema},
    });
    let crd = json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "spec": {"group": object.group(), "names": {"kind": object.kind}, "versions": [version]},
    });
    Ok(Text::shared("", crd.to_string()))
}

impl<'j> Conversion<'j> {
    fn convert(&mut self, schema: &'j Value, depth: usize) -> Value {
        self.schemas_left = self.schemas_left.saturating_sub(1);
        let is_within_limits = self.schemas_left > 0 && depth < DEEPEST_NESTING;
        let Some(given) = schema.as_object().filter(|_| is_within_limits) else { return json!({}) };
        if let Some(reference) = given.get("$ref").and_then(Value::as_str) {
            let target = reference.strip_prefix('#').and_then(|it| self.root.pointer(it));
            return self.convert(target.unwrap_or(&Value::Null), depth + 1);
        }
        let mut made = Map::new();
        for (key, value) in given {
            let value = match (key.as_str(), value) {
                ("items" | "not" | "additionalProperties", Value::Object(_)) => {
                    self.convert(value, depth + 1)
                }
                ("allOf" | "anyOf" | "oneOf", Value::Array(schemas)) => {
                    schemas.iter().map(|it| self.convert(it, depth + 1)).collect()
                }
                ("properties", Value::Object(schemas)) => Value::from_iter(
                    schemas.iter().map(|(name, it)| (name, self.convert(it, depth + 1))),
                ),
                ("exclusiveMinimum" | "exclusiveMaximum", Value::Bool(_)) => value.clone(),
                (key, _) if KEPT.contains(&key) || key.starts_with("x-kubernetes-") => {
                    value.clone()
                }
                _ => continue,
            };
            made.insert(key.clone(), value);
        }
        restate_bounds(given, &mut made);
        restate_type(given, &mut made);
        restate_other_keys(given, &mut made);
        made.into()
    }
}

fn restate_bounds(given: &Map<String, Value>, made: &mut Map<String, Value>) {
    for (exclusive, bound) in [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")] {
        if let Some(number) = given.get(exclusive).filter(|it| it.is_number()) {
            made.extend([(bound.into(), number.clone()), (exclusive.into(), true.into())]);
        }
    }
    if let Some(only) = given.get("const") {
        made.insert("enum".into(), json!([only]));
    }
}

/// A CRD has one type at most, and alternatives that differ in their type are not its to state.
fn restate_type(given: &Map<String, Value>, made: &mut Map<String, Value>) {
    let mut types = types_of(given.get("type"));
    for keyword in ["oneOf", "anyOf"] {
        let alternatives = given.get(keyword).and_then(Value::as_array).into_iter().flatten();
        let theirs = Vec::from_iter(alternatives.map(|it| types_of(it.get("type"))));
        if theirs.iter().any(|it| !it.is_empty()) {
            made.remove(keyword);
            if types.is_empty() && theirs.iter().all(|it| is_scalar(it)) {
                types = theirs.concat();
            }
        }
    }
    if types.contains(&"null") {
        made.insert("nullable".into(), true.into());
    }
    types.retain(|it| *it != "null");
    types.sort_unstable();
    types.dedup();
    made.remove("type");
    made.extend(match types[..] {
        [] if given.contains_key("properties") => Some(("type".into(), "object".into())),
        [only] => Some(("type".into(), only.into())),
        ["integer", "string"] => Some(("x-kubernetes-int-or-string".into(), true.into())),
        _ => None,
    });
}

fn types_of(types: Option<&Value>) -> Vec<&str> {
    match types {
        Some(Value::Array(types)) => types.iter().filter_map(Value::as_str).collect(),
        other => Vec::from_iter(other.and_then(Value::as_str)),
    }
}

fn is_scalar(types: &[&str]) -> bool {
    !types.is_empty() && !types.iter().any(|it| matches!(*it, "object" | "array"))
}

fn restate_other_keys(given: &Map<String, Value>, made: &mut Map<String, Value>) {
    let has_named_keys =
        given.contains_key("properties") || given.contains_key("patternProperties");
    let is_open = match given.get("additionalProperties") {
        Some(Value::Bool(false)) => given.contains_key("patternProperties"),
        Some(Value::Object(_)) => has_named_keys,
        _ => true,
    };
    if is_open && made.get("type").is_some_and(|it| it == "object") {
        made.insert("additionalProperties".into(), true.into());
    }
}
