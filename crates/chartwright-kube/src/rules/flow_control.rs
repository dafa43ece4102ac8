//! API priority and fairness.

use super::webhook::wildcard_list;
use super::{Audit, Format};
use crate::field::Field;
use crate::object::Object;

const VERBS: [&str; 10] = [
    "get",
    "list",
    "watch",
    "create",
    "update",
    "patch",
    "delete",
    "deletecollection",
    "proxy",
    "*",
];
const DEFAULT_QUEUES: i64 = 64;
const DEFAULT_HAND_SIZE: i64 = 8;

pub(super) fn flow_schema(audit: &mut Audit, object: &Object<'_>) {
    let spec = object.root.get("spec");
    if spec.get("matchingPrecedence").is_set() && object.name != "exempt" {
        audit.within(spec.get("matchingPrecedence"), 2..=10000);
    }
    audit.required_format(spec.at("priorityLevelConfiguration.name"), Format::DnsName);
    if spec.get("distinguisherMethod").is_present() {
        audit.required_one_of(spec.at("distinguisherMethod.type"), &["ByUser", "ByNamespace"]);
    }
    for rule in spec.get("rules").items() {
        audit.required(rule.get("subjects"));
        rule.get("subjects").items().for_each(|each| subject(audit, each));
        let (resources, others) = (rule.get("resourceRules"), rule.get("nonResourceRules"));
        if others.is_empty() {
            audit.required_when(resources, "without `nonResourceRules`");
        }
        for each in resources.items().chain(others.items()) {
            wildcard_list(audit, each.get("verbs"));
            audit.each_one_of(each.get("verbs"), &VERBS);
        }
        resources.items().for_each(|each| resource_rule(audit, each));
        others.items().for_each(|each| url_rule(audit, each.get("nonResourceURLs")));
    }
}

fn subject(audit: &mut Audit, subject: Field<'_>) {
    audit.required_one_of(subject.get("kind"), &["ServiceAccount", "User", "Group"]);
    audit.at_most_one(subject, &["serviceAccount", "user", "group"]);
    match subject.get("kind").text() {
        "User" => audit.all_required(subject, &["user.name"]),
        "Group" => audit.all_required(subject, &["group.name"]),
        "ServiceAccount" => {
            audit.required_format(subject.at("serviceAccount.namespace"), Format::DnsLabel);
            if subject.at("serviceAccount.name").text() != "*" {
                audit.required_format(subject.at("serviceAccount.name"), Format::DnsName);
            }
        }
        _ => {}
    }
}

fn resource_rule(audit: &mut Audit, rule: Field<'_>) {
    wildcard_list(audit, rule.get("apiGroups"));
    wildcard_list(audit, rule.get("resources"));
    let namespaces = rule.get("namespaces");
    if !rule.get("clusterScope").is_true() {
        audit.required_when(namespaces, "without `clusterScope`");
    }
    namespaces
        .items()
        .filter(|name| name.text() != "*")
        .for_each(|name| audit.strict_format(name, Format::DnsLabel));
}

fn url_rule(audit: &mut Audit, urls: Field<'_>) {
    wildcard_list(audit, urls);
    for url in urls.items().filter(|url| url.text() != "*") {
        let fixed = url.text().strip_suffix("/*").unwrap_or(url.text());
        let is_valid = url.text().starts_with('/')
            && !fixed.contains([' ', '*'])
            && !url.text().contains("//");
        audit.ensure(is_valid, url, "be a path, in which `*` may only be the last step");
    }
}

pub(super) fn priority_level(audit: &mut Audit, object: &Object<'_>) {
    let spec = object.root.get("spec");
    let (kind, limited) = (spec.get("type"), spec.get("limited"));
    audit.required_one_of(kind, &["Limited", "Exempt"]);
    audit.ensure(
        (kind.text() == "Exempt") == (object.name == "exempt"),
        kind,
        "be `Exempt` for the level `exempt` alone",
    );
    if kind.text() != "Limited" || !audit.required_when(limited, "when `type` is `Limited`") {
        return;
    }
    audit.forbidden(spec.get("exempt"), "when `type` is `Limited`");
    audit.none_negative(limited, &["nominalConcurrencyShares", "borrowingLimitPercent"]);
    audit.within(limited.get("lendablePercent"), 0..=100);

    let (response, queuing) =
        (limited.at("limitResponse.type"), limited.at("limitResponse.queuing"));
    audit.required_one_of(response, &["Queue", "Reject"]);
    if response.text() == "Reject" {
        audit.forbidden(queuing, "when `type` is `Reject`");
    } else if response.text() == "Queue" && audit.required_when(queuing, "when `type` is `Queue`") {
        audit.none_negative(queuing, &["queues", "handSize", "queueLengthLimit"]);
        let number =
            |key, default| queuing.get(key).int().filter(|number| *number != 0).unwrap_or(default);
        let (queues, hand) =
            (number("queues", DEFAULT_QUEUES), number("handSize", DEFAULT_HAND_SIZE));
        let is_dealable =
            hand <= queues && queues <= 10_000_000 && (queues as f64).log2() * hand as f64 <= 60.0;
        audit.ensure(
            is_dealable,
            queuing,
            "have a `handSize` within `queues`, and at most 2^60 possible hands",
        );
    }
}
