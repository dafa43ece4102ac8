//! Horizontal pod autoscalers.

use super::resource_names::is_container_resource;
use super::{Audit, Format};
use crate::field::Field;
use crate::object::Object;

/// Each `type` of metric, and the key that describes it.
const METRICS: [(&str, &str); 5] = [
    ("Resource", "resource"),
    ("ContainerResource", "containerResource"),
    ("Pods", "pods"),
    ("Object", "object"),
    ("External", "external"),
];

pub(super) fn autoscaler(audit: &mut Audit, object: &Object<'_>) {
    let spec = object.root.get("spec");
    if !audit.required(spec) {
        return;
    }
    scale_target(audit, spec.get("scaleTargetRef"));
    let (least, most) = (spec.get("minReplicas"), spec.get("maxReplicas"));
    audit.at_least(least, 1);
    audit.required(most);
    audit.at_least(most, 1);
    audit.ensure(most.int() >= least.int(), most, "be at least `minReplicas`");
    audit.at_least(spec.get("targetCPUUtilizationPercentage"), 1);
    for each in spec.get("metrics").items() {
        metric(audit, each, object.version() != "v2beta1");
    }
    for (_, rules) in spec.get("behavior").entries() {
        scaling_rules(audit, rules);
    }
}

fn scale_target(audit: &mut Audit, target: Field<'_>) {
    if !audit.required(target) {
        return;
    }
    reference(audit, target);
    let api_version = target.get("apiVersion");
    if audit.minor >= 34 && target.get("kind").text() != "ReplicationController" {
        let has_group =
            api_version.text().split_once('/').is_some_and(|(group, _)| !group.is_empty());
        audit.ensure(has_group, api_version, "name a group and a version, such as `apps/v1`");
    }
}

fn reference(audit: &mut Audit, reference: Field<'_>) {
    audit.required_format(reference.get("kind"), Format::PathSegment);
    audit.required_format(reference.get("name"), Format::PathSegment);
    let api_version = reference.get("apiVersion");
    audit.ensure(
        audit.minor < 34 || api_version.text().matches('/').count() <= 1,
        api_version,
        "have one `/` at most",
    );
}

fn metric(audit: &mut Audit, metric: Field<'_>, has_targets: bool) {
    let kind = metric.get("type");
    audit.required_one_of(kind, &METRICS.map(|(kind, _)| kind));
    audit.at_most_one(metric, &METRICS.map(|(_, key)| key));
    let Some((_, key)) = METRICS.iter().find(|(name, _)| *name == kind.text()) else {
        return;
    };
    let source = metric.get(key);
    if !audit.required_when(source, &format!("when `type` is {kind}")) || !has_targets {
        return;
    }
    let goal = source.get("target");
    if audit.required(goal) {
        target(audit, goal, key);
    }
    match *key {
        "resource" => audit.all_required(source, &["name"]),
        "containerResource" if audit.minor < 27 => {
            audit.forbidden(source, "before Kubernetes 1.27")
        }
        "containerResource" => {
            audit.required_format(source.get("container"), Format::DnsLabel);
            let name = source.get("name");
            audit.required_format(name, Format::LabelKey);
            audit.ensure(is_container_resource(name.text()), name, "be a resource of containers");
        }
        _ => audit.required_format(source.at("metric.name"), Format::PathSegment),
    }
    if *key == "object" {
        reference(audit, source.get("describedObject"));
    }
}

fn target(audit: &mut Audit, target: Field<'_>, source: &str) {
    audit.required_one_of(target.get("type"), &["Utilization", "Value", "AverageValue"]);
    audit.positive_quantity(target.get("value"));
    audit.positive_quantity(target.get("averageValue"));
    audit.at_least(target.get("averageUtilization"), 1);
    let amounts: &[&str] = match source {
        "pods" => &["averageValue"],
        "object" if target.get("value").is_present() => &["value"],
        "object" | "external" => &["value", "averageValue"],
        _ => &["averageUtilization", "averageValue"],
    };
    audit.exactly_one(target, amounts);
}

fn scaling_rules(audit: &mut Audit, rules: Field<'_>) {
    audit.within(rules.get("stabilizationWindowSeconds"), 0..=3600);
    audit.strictly_one_of(rules.get("selectPolicy"), &["Max", "Min", "Disabled"]);
    let policies = rules.get("policies");
    if policies.is_present() {
        audit.required(policies);
    }
    for policy in policies.items() {
        audit.required_one_of(policy.get("type"), &["Pods", "Percent"]);
        audit.all_required(policy, &["value", "periodSeconds"]);
        audit.at_least(policy.get("value"), 1);
        audit.within(policy.get("periodSeconds"), 1..=1800);
    }
}
