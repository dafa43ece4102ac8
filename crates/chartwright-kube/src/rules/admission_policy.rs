//! Validating admission policies and their bindings.

use super::selectors::label_selector;
use super::{Audit, Format, webhook};
use crate::cel;
use crate::field::Field;
use crate::finding::Finding;
use crate::object::Object;
use crate::reason::Reason;

const VARIABLES: [&str; 7] =
    ["object", "oldObject", "request", "params", "namespaceObject", "variables", "authorizer"];

pub(super) fn policy(audit: &mut Audit, object: &Object<'_>) {
    let spec = object.root.get("spec");
    audit.strictly_one_of(spec.get("failurePolicy"), &["Fail", "Ignore"]);
    if audit.required(spec.at("matchConstraints.resourceRules")) {
        matched_resources(audit, spec.get("matchConstraints"));
    }
    if spec.get("paramKind").is_present() {
        parameter_kind(audit, spec.get("paramKind"));
    }
    match_conditions(audit, spec.get("matchConditions"), &VARIABLES);
    for variable in spec.get("variables").items() {
        let name = variable.get("name");
        audit.ensure(cel::is_identifier(name.text()), name, "be an identifier of CEL");
        expression(audit, variable.get("expression"));
    }

    let annotations = spec.get("auditAnnotations");
    if annotations.is_empty() {
        audit.required_when(spec.get("validations"), "without `auditAnnotations`");
    }
    spec.get("validations").items().for_each(|each| validation(audit, each));
    for annotation in annotations.items() {
        audit.required_format(annotation.get("key"), Format::LabelValue);
        expression(audit, annotation.get("valueExpression"));
    }
    audit.unique(annotations.items().map(|annotation| annotation.get("key")));
}

fn parameter_kind(audit: &mut Audit, parameters: Field<'_>) {
    let (api_version, kind) = (parameters.get("apiVersion"), parameters.get("kind"));
    audit.all_required(parameters, &["apiVersion", "kind"]);
    let (group, version) = api_version.text().split_once('/').unwrap_or(("", api_version.text()));
    let is_valid =
        (group.is_empty() || Format::DnsName.admits(group)) && Format::LetterLabel.admits(version);
    audit.ensure(is_valid, api_version, "be a version, or a group and a version");
    audit.ensure(
        Format::LetterLabel.admits(&kind.text().to_lowercase()),
        kind,
        "be the name of a kind",
    );
}

fn validation(audit: &mut Audit, validation: Field<'_>) {
    expression(audit, validation.get("expression"));
    if validation.get("messageExpression").is_set() {
        expression(audit, validation.get("messageExpression"));
    }
    one_line_message(audit, validation.get("message"));
    audit.strictly_one_of(
        validation.get("reason"),
        &["Forbidden", "Invalid", "RequestEntityTooLarge"],
    );
}

pub(super) fn one_line_message(audit: &mut Audit, message: Field<'_>) {
    let trimmed = message.text().trim();
    audit.ensure(
        !message.is_set() || !trimmed.is_empty() && !trimmed.contains('\n'),
        message,
        "be one line of text",
    );
}

pub(super) fn binding(audit: &mut Audit, object: &Object<'_>) {
    let spec = object.root.get("spec");
    audit.required_format(spec.get("policyName"), Format::DnsName);
    matched_resources(audit, spec.get("matchResources"));

    let actions = spec.get("validationActions");
    audit.required(actions);
    audit.each_one_of(actions, &["Deny", "Warn", "Audit"]);
    audit.unique(actions.items());
    let has = |name: &str| actions.strings().any(|action| action == name);
    audit.ensure(!(has("Deny") && has("Warn")), actions, "not have both `Deny` and `Warn`");

    let parameters = spec.get("paramRef");
    if parameters.is_present() {
        let (name, selector) = (parameters.get("name"), parameters.get("selector"));
        if selector.is_present() {
            audit.unset(name, "together with `selector`");
            label_selector(audit, selector);
        } else {
            audit.required_format(name, Format::PathSegment);
        }
        audit.required_one_of(parameters.get("parameterNotFoundAction"), &["Allow", "Deny"]);
    }
}

fn matched_resources(audit: &mut Audit, resources: Field<'_>) {
    webhook::matching(audit, resources);
    for rule in
        resources.get("resourceRules").items().chain(resources.get("excludeResourceRules").items())
    {
        webhook::rule(audit, rule);
        audit.each_format(rule.get("resourceNames"), Format::PathSegment);
        audit.unique(rule.get("resourceNames").items());
    }
}

pub(super) fn match_conditions(audit: &mut Audit, conditions: Field<'_>, variables: &[&str]) {
    audit.at_most_items(conditions, 64);
    for condition in conditions.items() {
        audit.required_format(condition.get("name"), Format::LabelKey);
        cel_expression(audit, condition.get("expression"), variables);
    }
    audit.unique(conditions.items().map(|condition| condition.get("name")));
}

fn expression(audit: &mut Audit, source: Field<'_>) {
    cel_expression(audit, source, &VARIABLES);
}

/// Requires CEL that parses and reads no other variables. Its types are not checked.
pub(super) fn cel_expression(audit: &mut Audit, source: Field<'_>, variables: &[&str]) {
    if audit.required(source)
        && let Some(fault) = cel::fault(source.text(), variables)
    {
        audit.report(Finding::new(
            Reason::InvalidValue,
            source,
            format!("{} is not valid CEL: {fault}", source.name()),
        ));
    }
}
