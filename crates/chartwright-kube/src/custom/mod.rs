//! Custom resources against the restrictions of their CRD. Types and unknown keys are `decode`'s.

mod formats;
mod instance;
mod transitions;
mod validations;

use std::collections::HashMap;

use chartwright_template::regex::{Budget, Regex};
pub(crate) use formats::admits as has_format;
use instance::Instance;
pub(crate) use transitions::{Transition, transitions};

use crate::content::Value;
use crate::field::Field;
use crate::finding::Finding;
use crate::phrases::{alternatives, quoted};
use crate::reason::Reason;
use crate::rules::{Audit, embedded};
use crate::schema::is_ignored_status;

/// What patterns and CEL rules may cost, for each byte that they check.
const STEPS_PER_BYTE: usize = 100;
/// A smaller release is allowed as much work as one of this size: about a second.
const LEAST_RELEASE_SIZE: usize = 100_000;

/// Keeps compiled patterns from one object to the next, and bounds the work on all of them.
pub(crate) struct Validator<'a> {
    patterns: HashMap<&'a str, Option<Regex>>,
    budget: Budget,
}

/// The work that is allowed on a text of this many bytes.
fn budget(size: usize) -> Budget {
    Budget::new(size.saturating_mul(STEPS_PER_BYTE))
}

pub(crate) fn is_pattern(text: &str) -> bool {
    Regex::new(text).is_ok()
}

impl<'a> Validator<'a> {
    /// For the objects of a release, which have this many bytes.
    pub fn for_objects(size: usize) -> Self {
        Self { patterns: HashMap::new(), budget: budget(size.max(LEAST_RELEASE_SIZE)) }
    }

    /// For the default that a schema states.
    pub fn for_default(schema: Field<'_>) -> Self {
        Self { patterns: HashMap::new(), budget: budget(schema.span().end - schema.span().start) }
    }

    pub fn faults(&mut self, value: Field<'a>, schema: Field<'a>, minor: u32) -> Vec<Finding> {
        let mut audit = Audit::new(minor);
        self.check(&mut audit, Instance { value, schema }, schema);
        // The server evaluates CEL since 1.25, and only on what is otherwise valid.
        if minor >= 25 && audit.findings.iter().all(|finding| finding.code == Reason::UncheckedRule)
        {
            validations::evaluate(&mut audit, Instance { value, schema }, &self.budget);
        }
        audit.findings
    }

    /// `schema` is the instance's own, or one of its alternatives.
    fn check(&mut self, audit: &mut Audit, instance: Instance<'a>, schema: Field<'a>) {
        let value = instance.value;
        match value.value() {
            _ if !schema.is_map() => return,
            Value::Null => {
                let is_allowed =
                    ["nullable", "default"].iter().any(|key| instance.schema.get(key).is_set());
                return audit.ensure(
                    is_allowed || !instance.schema.get("type").is_set(),
                    value,
                    "not be null",
                );
            }
            Value::Int(_) | Value::Float(_) => number(audit, value, schema),
            Value::String(text) => self.string(audit, value, text, schema),
            Value::List(_) => self.list(audit, instance, schema),
            Value::Map(_) => self.map(audit, instance, schema),
            Value::Bool(_) => {}
        }
        enumeration(audit, instance, schema.get("enum"));
        self.alternatives(audit, instance, schema);
    }

    fn string(&mut self, audit: &mut Audit, value: Field<'a>, text: &str, schema: Field<'a>) {
        size(audit, value, text.chars().count(), schema, "Length", "characters");
        let pattern = schema.get("pattern");
        match pattern.str().map_or(Some(true), |pattern| self.matches(pattern, text)) {
            Some(matches) => audit.ensure(matches, value, format_args!("match {pattern}")),
            None => audit.report(Finding::new(
                Reason::UncheckedRule,
                value,
                format!("the pattern {pattern} was not checked: it takes too much work"),
            )),
        }
        let format = schema.get("format");
        match formats::admits(format.text(), text) {
            Some(admits) => audit.ensure(admits, value, format_args!("have the format {format}")),
            None => audit.report(Finding::new(
                Reason::UncheckedRule,
                value,
                format!("the format {format} was not checked"),
            )),
        }
    }

    fn matches(&mut self, pattern: &'a str, text: &str) -> Option<bool> {
        if !self.patterns.contains_key(pattern) {
            self.budget.spend(Regex::steps_to_read(pattern))?;
        }
        match self.patterns.entry(pattern).or_insert_with(|| Regex::new(pattern).ok()) {
            Some(compiled) => compiled.is_match_on(&self.budget, text),
            None => Some(true),
        }
    }

    fn list(&mut self, audit: &mut Audit, list: Instance<'a>, schema: Field<'a>) {
        size(audit, list.value, list.value.len(), schema, "Items", "items");
        list.items().for_each(|item| self.check(audit, item, schema.get("items")));
        let keys = schema.get("x-kubernetes-list-map-keys");
        match schema.get("x-kubernetes-list-type").text() {
            "set" => {
                audit.unique_by(list.items().map(|item| (item.value, item.identity())), "value")
            }
            "map" => {
                let key_of = |item: Instance<'a>| -> Vec<_> {
                    keys.strings().map(|key| item.member(key).map(Instance::identity)).collect()
                };
                let names: Vec<_> = keys.strings().map(quoted).collect();
                audit.unique_by(
                    list.items().map(|item| (item.value, key_of(item))),
                    &names.join(" and "),
                );
            }
            _ => {}
        }
    }

    fn map(&mut self, audit: &mut Audit, map: Instance<'a>, schema: Field<'a>) {
        let members: Vec<_> =
            map.members().filter(|(_, member)| !is_ignored_status(member.schema)).collect();
        size(audit, map.value, members.len(), schema, "Properties", "entries");
        for key in schema.get("required").strings().filter(|key| map.member(key).is_none()) {
            audit.missing(map.value.get(key), "");
        }
        if schema.get("x-kubernetes-embedded-resource").is_true() {
            embedded(audit, map.value);
        }
        for (key, member) in members {
            let named = schema.get("properties").get(key);
            self.check(
                audit,
                member,
                if named.is_written() { named } else { schema.get("additionalProperties") },
            );
        }
    }

    fn alternatives(&mut self, audit: &mut Audit, instance: Instance<'a>, schema: Field<'a>) {
        schema.get("allOf").items().for_each(|each| self.check(audit, instance, each));
        let mut satisfies = |alternative: &Field<'a>| {
            let mut trial = Audit::default();
            self.check(&mut trial, instance, *alternative);
            trial.findings.iter().all(|finding| finding.code == Reason::UncheckedRule)
        };
        let (any, one, not) = (schema.get("anyOf"), schema.get("oneOf"), schema.get("not"));
        let broken = if !any.is_empty() && !any.items().any(|each| satisfies(&each)) {
            Some((any, "one of the alternatives"))
        } else if !one.is_empty() && one.items().filter(&mut satisfies).count() != 1 {
            Some((one, "exactly one of the alternatives"))
        } else {
            (not.is_map() && satisfies(&not)).then_some((not, "none of what is ruled out"))
        };
        if let Some((keyword, demand)) = broken {
            let message = format!("{} must satisfy {demand} in its CRD", instance.value.name());
            audit.report(
                Finding::new(Reason::InvalidValue, instance.value, message)
                    .related(keyword, "stated here"),
            );
        }
    }
}

fn number(audit: &mut Audit, value: Field<'_>, schema: Field<'_>) {
    let number = value.number().unwrap_or_default();
    if let Some(least) = schema.get("minimum").number() {
        let is_open = schema.get("exclusiveMinimum").is_true();
        let relation = if is_open { "above" } else { "at least" };
        audit.ensure(
            number > least || !is_open && number == least,
            value,
            format_args!("be {relation} {least}"),
        );
    }
    if let Some(most) = schema.get("maximum").number() {
        let is_open = schema.get("exclusiveMaximum").is_true();
        let relation = if is_open { "below" } else { "at most" };
        audit.ensure(
            number < most || !is_open && number == most,
            value,
            format_args!("be {relation} {most}"),
        );
    }
    if let Some(step) = schema.get("multipleOf").number() {
        let steps = number / step;
        audit.ensure(
            (steps - steps.round()).abs() < 1e-9,
            value,
            format_args!("be a multiple of {step}"),
        );
    }
}

/// The bounds `min<measure>` and `max<measure>`.
fn size(
    audit: &mut Audit,
    value: Field<'_>,
    size: usize,
    schema: Field<'_>,
    measure: &str,
    unit: &str,
) {
    for (key, bound) in schema.entries().filter_map(|(key, bound)| Some((key, bound.int()?))) {
        match key.strip_suffix(measure) {
            Some("min") => audit.ensure(
                size as i64 >= bound,
                value,
                format_args!("have at least {bound} {unit}"),
            ),
            Some("max") => audit.ensure(
                size as i64 <= bound,
                value,
                format_args!("have at most {bound} {unit}"),
            ),
            _ => {}
        }
    }
}

fn enumeration<'a>(audit: &mut Audit, instance: Instance<'a>, allowed: Field<'a>) {
    if allowed.is_empty() {
        return;
    }
    let value = instance.value;
    if value.str().is_some() {
        return audit
            .strictly_one_of(value, &allowed.items().filter_map(Field::str).collect::<Vec<_>>());
    }
    let identity = instance.identity();
    if !allowed.items().any(|value| Instance { value, ..instance }.identity() == identity) {
        let spellings: Vec<_> = allowed.items().map(Field::source).collect();
        audit.invalid(value, format_args!("be {}", alternatives(&spellings)));
    }
}
