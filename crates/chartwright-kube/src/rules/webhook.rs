//! Admission webhooks.

use super::names::is_domain;
use super::selectors::label_selector;
use super::{Audit, Format, admission_policy};
use crate::field::Field;
use crate::object::Object;

/// What a match condition can read.
const VARIABLES: [&str; 5] = ["object", "oldObject", "request", "namespaceObject", "authorizer"];

pub(super) fn configuration(audit: &mut Audit, object: &Object<'_>) {
    let webhooks = object.root.get("webhooks");
    for webhook in webhooks.items() {
        let name = webhook.get("name");
        audit.required(name);
        audit.ensure(
            is_domain(name.text(), 3),
            name,
            "be a DNS name of three parts or more, such as `check.example.com`",
        );
        client(audit, webhook.get("clientConfig"));
        webhook.get("rules").items().for_each(|each| rule(audit, each));
        matching(audit, webhook);
        audit.strictly_one_of(webhook.get("failurePolicy"), &["Fail", "Ignore"]);
        audit.strictly_one_of(webhook.get("reinvocationPolicy"), &["Never", "IfNeeded"]);
        audit.within(webhook.get("timeoutSeconds"), 1..=30);
        admission_policy::match_conditions(audit, webhook.get("matchConditions"), &VARIABLES);
        if object.version() == "v1" {
            audit.required_one_of(webhook.get("sideEffects"), &["None", "NoneOnDryRun"]);
            review_versions(audit, webhook.get("admissionReviewVersions"));
        }
    }
    if object.version() == "v1" {
        audit.unique(webhooks.items().map(|webhook| webhook.get("name")));
    }
}

pub(super) fn matching(audit: &mut Audit, owner: Field<'_>) {
    audit.strictly_one_of(owner.get("matchPolicy"), &["Exact", "Equivalent"]);
    label_selector(audit, owner.get("namespaceSelector"));
    label_selector(audit, owner.get("objectSelector"));
}

pub(super) fn review_versions(audit: &mut Audit, versions: Field<'_>) {
    audit.required(versions);
    audit.each_format(versions, Format::LetterLabel);
    audit.unique(versions.items());
    let has_known = versions.strings().any(|version| matches!(version, "v1" | "v1beta1"));
    audit.ensure(has_known, versions, "include `v1` or `v1beta1`");
}

pub(super) fn client(audit: &mut Audit, config: Field<'_>) {
    match audit.exactly_one(config, &["service", "url"]) {
        Some(url) if url.key() == "url" => {
            let is_valid = url.text().strip_prefix("https://").is_some_and(|rest| {
                let host = rest.split('/').next().unwrap_or_default();
                !host.is_empty()
                    && !host.contains(['@', ' '])
                    && !rest.trim_end_matches(['?', '#']).contains(['?', '#'])
            });
            audit.ensure(is_valid, url, "be an `https://` address with no user, query or fragment");
        }
        Some(service) => {
            audit.all_required(service, &["name", "namespace"]);
            audit.port_number(service.get("port"));
            let path = service.get("path");
            let is_valid = matches!(path.text(), "" | "/")
                || path.text().strip_prefix('/').is_some_and(|steps| {
                    steps
                        .strip_suffix('/')
                        .unwrap_or(steps)
                        .split('/')
                        .all(|step| Format::DnsName.admits(step))
                });
            audit.ensure(
                is_valid,
                path,
                "start with `/`, and have only a-z, 0-9, `-` and `.` in each step",
            );
        }
        None => {}
    }
}

pub(super) fn rule(audit: &mut Audit, rule: Field<'_>) {
    for key in ["operations", "apiGroups", "apiVersions"] {
        wildcard_list(audit, rule.get(key));
    }
    audit.each_one_of(rule.get("operations"), &["CREATE", "UPDATE", "DELETE", "CONNECT", "*"]);
    audit.strictly_one_of(rule.get("scope"), &["Cluster", "Namespaced", "*"]);
    let resources = rule.get("resources");
    audit.required(resources);
    for item in rule.get("apiVersions").items().chain(resources.items()) {
        audit.required(item);
    }
    for (position, resource) in resources.items().enumerate() {
        let covers = |(other_position, other): (usize, &str)| {
            let is_earlier = other_position < position;
            match (other.split_once('/'), resource.text().split_once('/')) {
                (Some(("*", "*")), _) => other_position != position,
                (Some((name, sub)), Some(own)) => {
                    is_earlier && ((name, sub) == (own.0, "*") || (name, sub) == ("*", own.1))
                }
                (None, None) => is_earlier && other == "*" && resource.text() != "*",
                _ => false,
            }
        };
        audit.ensure(
            !resources.strings().enumerate().any(covers),
            resource,
            "not repeat what a wildcard covers",
        );
    }
}

/// A list that is required, and in which `*` stands alone.
pub(super) fn wildcard_list(audit: &mut Audit, list: Field<'_>) {
    audit.required(list);
    audit.ensure(
        list.len() <= 1 || list.strings().all(|item| item != "*"),
        list,
        "have nothing else beside `*`",
    );
}
