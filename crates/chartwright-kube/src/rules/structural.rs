//! The schema of a CRD, which must be structural: each field has one type, stated outside any
//! `anyOf`, `allOf`, `oneOf` or `not`.

use super::Audit;
use super::admission_policy::{cel_expression, one_line_message};
use crate::field::Field;
use crate::finding::Finding;
use crate::reason::Reason;
use crate::schema::Type;
use crate::{custom, decode};

const TYPES: [&str; 6] = ["object", "array", "string", "integer", "number", "boolean"];
const REASONS: [&str; 4] =
    ["FieldValueInvalid", "FieldValueForbidden", "FieldValueRequired", "FieldValueDuplicate"];
const INT_OR_STRING: &str = "x-kubernetes-int-or-string";
const PRESERVE_UNKNOWN: &str = "x-kubernetes-preserve-unknown-fields";
const EMBEDDED: &str = "x-kubernetes-embedded-resource";
const LIST_TYPE: &str = "x-kubernetes-list-type";
const MAP_KEYS: &str = "x-kubernetes-list-map-keys";

pub(super) fn root(audit: &mut Audit, schema: Field<'_>) {
    audit.one_of(schema.get("type"), &["object"]);
    for key in ["nullable", "additionalProperties"] {
        audit.unset(schema.get(key), "at the root of a schema");
    }
    let has_status =
        schema.ancestors().nth(1).is_some_and(|it| it.at("subresources.status").is_present());
    if has_status {
        for key in ["allOf", "anyOf", "oneOf", "not", "enum", "minProperties", "maxProperties"] {
            audit.forbidden(schema.get(key), "at the root of a schema with a `status` subresource");
        }
    }
    let properties = schema.get("properties");
    for (key, kind) in [("apiVersion", "string"), ("kind", "string"), ("metadata", "object")] {
        audit.one_of(properties.get(key).get("type"), &[kind]);
    }
    let metadata = properties.get("metadata");
    let settings = metadata.entries().filter(|(key, _)| !matches!(*key, "type" | "properties"));
    let members = metadata
        .get("properties")
        .entries()
        .filter(|(key, _)| !matches!(*key, "name" | "generateName"));
    for (_, entry) in settings.chain(members) {
        audit.unset(entry, "in `metadata`, where only `name` and `generateName` can be restricted");
    }
    node(audit, schema);
}

fn node(audit: &mut Audit, schema: Field<'_>) {
    let kind = schema.get("type");
    if schema.get(INT_OR_STRING).is_true() {
        audit.unset(schema.get(PRESERVE_UNKNOWN), format_args!("with `{INT_OR_STRING}`"));
    } else if !schema.get(PRESERVE_UNKNOWN).is_true() {
        audit.required(kind);
    }
    if kind.text() == "array" {
        audit.required_when(schema.get("items"), "for an array");
    }
    if schema.get(EMBEDDED).is_true() {
        audit.required_one_of(kind, &["object"]);
        let is_described =
            schema.get(PRESERVE_UNKNOWN).is_true() || !schema.get("properties").is_empty();
        audit.ensure(
            is_described,
            schema,
            format_args!("have `properties` or `{PRESERVE_UNKNOWN}`"),
        );
    }
    // Most nodes have only a type and a description.
    for (key, entry) in schema.entries().filter(|(_, entry)| entry.is_present()) {
        keyword(audit, schema, entry);
        match key {
            "properties" => entry.entries().for_each(|(_, member)| node(audit, member)),
            "items" | "additionalProperties" if entry.is_map() => node(audit, entry),
            "anyOf" | "allOf" | "oneOf" => entry.items().for_each(|each| alternative(audit, each)),
            "not" => alternative(audit, entry),
            "default" => default(audit, schema, entry),
            LIST_TYPE => list_type(audit, schema),
            "x-kubernetes-validations" => {
                entry.items().for_each(|rule| validation_rule(audit, rule))
            }
            _ => {}
        }
    }
}

/// What holds for a keyword wherever it stands.
fn keyword(audit: &mut Audit, schema: Field<'_>, entry: Field<'_>) {
    match entry.key() {
        "type" => audit.one_of(entry, &TYPES),
        "$ref" | "additionalItems" | "dependencies" => audit.forbidden(entry, "in a CRD"),
        "id" | "$schema" | "uniqueItems" => audit.unset(entry, "in a CRD"),
        "definitions" | "patternProperties" if !entry.is_empty() => {
            audit.forbidden(entry, "in a CRD")
        }
        "items" if entry.is_list() => audit.invalid(entry, "be one schema, and not a list"),
        "additionalProperties" if !entry.is_true() && !schema.get("properties").is_empty() => {
            audit.forbidden(entry, "together with `properties`");
        }
        "pattern" => audit.ensure(
            custom::is_pattern(entry.text()),
            entry,
            "be a regular expression in Go's syntax",
        ),
        PRESERVE_UNKNOWN => audit.ensure(entry.is_true(), entry, "be true, or be left out"),
        MAP_KEYS if schema.get(LIST_TYPE).text() != "map" => {
            audit.unset(entry, format_args!("unless `{LIST_TYPE}` is `map`"))
        }
        "x-kubernetes-map-type" => {
            audit.strictly_one_of(entry, &["granular", "atomic"]);
            audit.required_one_of(schema.get("type"), &["object"]);
        }
        _ => {}
    }
}

/// A schema under `anyOf` and the like, which may only restrict what is described outside.
fn alternative(audit: &mut Audit, schema: Field<'_>) {
    for (key, entry) in schema.entries().filter(|(_, entry)| entry.is_present()) {
        keyword(audit, schema, entry);
        let reason = "inside `anyOf`, `allOf`, `oneOf` or `not`";
        match key {
            "type"
                if matches!(entry.text(), "integer" | "string")
                    && is_int_or_string(schema.parent()) => {}
            "type" | "description" | "title" | "nullable" => audit.unset(entry, reason),
            "default" | "additionalProperties" => audit.forbidden(entry, reason),
            _ if key.starts_with("x-kubernetes-") => audit.unset(entry, reason),
            "anyOf" | "allOf" | "oneOf" => entry.items().for_each(|each| alternative(audit, each)),
            "not" | "items" => alternative(audit, entry),
            "properties" => entry.entries().for_each(|(_, member)| alternative(audit, member)),
            _ => {}
        }
    }
}

/// Whether a list of alternatives is `[{type: integer}, {type: string}]`.
fn is_int_or_string(alternatives: Option<Field<'_>>) -> bool {
    alternatives.is_some_and(|list| {
        list.key() == "anyOf"
            && list.items().map(|it| it.get("type").text()).eq(["integer", "string"])
    })
}

fn default(audit: &mut Audit, schema: Field<'_>, value: Field<'_>) {
    let mut faults = decode::faults_below(value, Type::Custom(schema));
    if faults.is_empty() {
        faults = custom::Validator::for_default(schema).faults(value, schema, audit.minor);
    }
    for fault in faults.into_iter().filter(|fault| fault.code != Reason::UncheckedRule) {
        audit.report(fault.note("a default must satisfy its own schema"));
    }
}

fn list_type(audit: &mut Audit, schema: Field<'_>) {
    audit.strictly_one_of(schema.get(LIST_TYPE), &["atomic", "set", "map"]);
    audit.required_one_of(schema.get("type"), &["array"]);
    let item = schema.get("items");
    match schema.get(LIST_TYPE).text() {
        "set" if item.get("type").text() == "object" => {
            audit.required_one_of(item.get("x-kubernetes-map-type"), &["atomic"]);
        }
        "map" => {
            let keys = schema.get(MAP_KEYS);
            audit.required(keys);
            audit.unique(keys.items());
            audit.required_one_of(item.get("type"), &["object"]);
            keys.items().for_each(|key| map_key(audit, key, item));
        }
        _ => {}
    }
    if schema.get(LIST_TYPE).text() != "atomic" {
        audit.unset(item.get("nullable"), "on the items of a set or map");
    }
}

fn map_key<'a>(audit: &mut Audit, key: Field<'a>, item: Field<'a>) {
    let member = item.get("properties").get(key.text());
    if !member.is_written() {
        return audit.report(Finding::new(
            Reason::UnknownReference,
            key,
            format!("the items have no property {key}"),
        ));
    }
    let is_scalar = !matches!(member.get("type").text(), "object" | "array")
        && !member.get("nullable").is_true();
    let is_always_there = member.get("default").is_present()
        || item.get("required").strings().any(|it| it == key.text());
    audit.ensure(
        is_scalar && is_always_there,
        key,
        "name a scalar that is required or has a default",
    );
}

fn validation_rule(audit: &mut Audit, rule: Field<'_>) {
    cel_expression(audit, rule.get("rule"), &["self", "oldSelf"]);
    if rule.get("messageExpression").is_set() {
        cel_expression(audit, rule.get("messageExpression"), &["self", "oldSelf"]);
    }
    one_line_message(audit, rule.get("message"));
    audit.strictly_one_of(rule.get("reason"), &REASONS);
}
