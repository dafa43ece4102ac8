//! The cluster-wide classes of storage, priority and runtime, and storage drivers.

use std::collections::{BTreeMap, BTreeSet};

use super::resource_names::{container_resource_name, resource_amount};
use super::{Audit, Format, metadata, pod};
use crate::field::Field;
use crate::object::Object;

const HIGHEST_USER_PRIORITY: i64 = 1_000_000_000;

pub(super) fn storage_class(audit: &mut Audit, object: &Object<'_>) {
    let class = object.root;
    driver_name(audit, class.get("provisioner"));
    parameters(audit, class.get("parameters"));
    audit.one_of(class.get("reclaimPolicy"), &["Delete", "Retain"]);
    audit.strictly_one_of(class.get("volumeBindingMode"), &["Immediate", "WaitForFirstConsumer"]);
    let terms = class.get("allowedTopologies");
    let keyed: Vec<_> = terms.items().map(|term| (term, topology(audit, term))).collect();
    audit.unique_by(keyed.into_iter(), "labels");
}

fn topology<'a>(audit: &mut Audit, term: Field<'a>) -> BTreeMap<&'a str, BTreeSet<&'a str>> {
    audit.required(term.get("matchLabelExpressions"));
    let expressions = || term.get("matchLabelExpressions").items();
    for expression in expressions() {
        audit.required_format(expression.get("key"), Format::LabelKey);
        audit.required(expression.get("values"));
        audit.unique(expression.get("values").items());
    }
    audit.unique(expressions().map(|expression| expression.get("key")));
    expressions().map(|it| (it.get("key").text(), it.get("values").strings().collect())).collect()
}

pub(super) fn volume_attributes_class(audit: &mut Audit, object: &Object<'_>) {
    driver_name(audit, object.root.get("driverName"));
    let settings = object.root.get("parameters");
    audit.ensure(!settings.is_empty(), settings, "have at least one entry");
    parameters(audit, settings);
}

fn driver_name(audit: &mut Audit, name: Field<'_>) {
    if audit.required(name) && !Format::LabelKey.admits(&name.text().to_lowercase()) {
        audit.format(name, Format::LabelKey);
    }
}

fn parameters(audit: &mut Audit, parameters: Field<'_>) {
    audit.at_most_items(parameters, 512);
    audit.ensure(!parameters.get("").is_written(), parameters, "have no empty key");
}

pub(super) fn csi_driver(audit: &mut Audit, object: &Object<'_>) {
    let spec = object.root.get("spec");
    audit.strictly_one_of(spec.get("fsGroupPolicy"), &["ReadWriteOnceWithFSType", "File", "None"]);
    audit.each_one_of(spec.get("volumeLifecycleModes"), &["Persistent", "Ephemeral"]);
    let requests = || spec.get("tokenRequests").items();
    requests().for_each(|request| audit.within(request.get("expirationSeconds"), 600..=1 << 32));
    audit
        .unique_by(requests().map(|request| (request, request.get("audience").text())), "audience");
}

pub(super) fn priority_class(audit: &mut Audit, object: &Object<'_>) {
    let (name, value) = (object.root.at("metadata.name"), object.root.get("value"));
    let system_value = match name.text() {
        "system-cluster-critical" => Some(2 * HIGHEST_USER_PRIORITY),
        "system-node-critical" => Some(2 * HIGHEST_USER_PRIORITY + 1000),
        _ => None,
    };
    if name.text().starts_with("system-") {
        audit.ensure(
            system_value.is_some() && system_value == value.int(),
            name,
            "not start with `system-`",
        );
    } else {
        audit.ensure(value.int() <= Some(HIGHEST_USER_PRIORITY), value, "be at most 1000000000");
    }
    audit.strictly_one_of(object.root.get("preemptionPolicy"), &["PreemptLowerPriority", "Never"]);
}

pub(super) fn runtime_class(audit: &mut Audit, object: &Object<'_>) {
    let class = object.root;
    if object.version() == "v1alpha1" {
        return;
    }
    audit.required_format(class.get("handler"), Format::DnsLabel);
    for (_, amount) in class.at("overhead.podFixed").entries() {
        container_resource_name(audit, amount);
        resource_amount(audit, amount);
    }
    metadata::labels(audit, class.at("scheduling.nodeSelector"));
    let tolerations = class.at("scheduling.tolerations");
    pod::tolerations(audit, tolerations);
    let keyed = tolerations
        .items()
        .map(|it| (it, ["key", "operator", "value", "effect"].map(|key| it.get(key).text())));
    audit.unique_by(keyed, "toleration");
}
