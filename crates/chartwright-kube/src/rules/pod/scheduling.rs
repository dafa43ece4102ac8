//! Where a pod may run: selectors, affinity, tolerations and spread.

use super::is_pod;
use crate::field::Field;
use crate::rules::selectors::{label_selector, node_selector, node_selector_term};
use crate::rules::{Audit, Format, metadata};
use crate::selector::{PREFERRED, REQUIRED};

pub(super) fn scheduling(audit: &mut Audit, spec: Field<'_>) {
    metadata::labels(audit, spec.get("nodeSelector"));
    audit.format(spec.get("nodeName"), Format::DnsName);
    node_affinity(audit, spec.at("affinity.nodeAffinity"));
    pod_affinity(audit, spec.at("affinity.podAffinity"));
    pod_affinity(audit, spec.at("affinity.podAntiAffinity"));
    tolerations(audit, spec.get("tolerations"));

    let constraints = spec.get("topologySpreadConstraints");
    constraints.items().for_each(|constraint| spread(audit, constraint));
    let keyed = constraints
        .items()
        .map(|it| (it, ["topologyKey", "whenUnsatisfiable"].map(|key| it.get(key).text())));
    audit.unique_by(keyed, "`topologyKey` and `whenUnsatisfiable`");

    let gates = || spec.get("schedulingGates").items().map(|gate| gate.get("name"));
    gates().for_each(|name| audit.required_format(name, Format::LabelKey));
    audit.unique(gates());
}

fn node_affinity(audit: &mut Audit, affinity: Field<'_>) {
    if affinity.get(REQUIRED).is_present() {
        node_selector(audit, affinity.get(REQUIRED));
    }
    for term in affinity.get(PREFERRED).items() {
        weight(audit, term);
        node_selector_term(audit, term.get("preference"));
    }
}

fn pod_affinity(audit: &mut Audit, affinity: Field<'_>) {
    affinity.get(REQUIRED).items().for_each(|term| pod_term(audit, term));
    for term in affinity.get(PREFERRED).items() {
        weight(audit, term);
        if audit.required(term.get("podAffinityTerm")) {
            pod_term(audit, term.get("podAffinityTerm"));
        }
    }
}

fn weight(audit: &mut Audit, term: Field<'_>) {
    audit.required_when(term.get("weight"), "(from 1 to 100)");
    audit.within(term.get("weight"), 1..=100);
}

fn pod_term(audit: &mut Audit, term: Field<'_>) {
    audit.required_format(term.get("topologyKey"), Format::LabelKey);
    label_selector(audit, term.get("labelSelector"));
    label_selector(audit, term.get("namespaceSelector"));
    audit.each_format(term.get("namespaces"), Format::DnsLabel);
    if audit.minor >= 31 {
        let (same, different) = (term.get("matchLabelKeys"), term.get("mismatchLabelKeys"));
        label_keys(audit, same, term);
        label_keys(audit, different, term);
        for key in same.items() {
            let is_in_both = different.strings().any(|other| other == key.text());
            audit.ensure(!is_in_both, key, "not be in `mismatchLabelKeys` too");
        }
    }
}

/// Keys whose values come from the pod's own labels, and add to the owner's `labelSelector`.
fn label_keys(audit: &mut Audit, keys: Field<'_>, owner: Field<'_>) {
    let selector = owner.get("labelSelector");
    if !selector.is_present() {
        audit.unset(keys, "without a `labelSelector`");
    }
    audit.each_format(keys, Format::LabelKey);
    // Only in a pod has the server added the keys to the selector before it looks.
    let labels = owner.root().at("metadata.labels");
    let is_spread = owner.get("maxSkew").is_written();
    for key in keys.items().filter(|_| keys.key() == "matchLabelKeys") {
        let expressions = selector.get("matchExpressions").items();
        let uses = expressions.filter(|it| it.get("key").text() == key.text()).count()
            + usize::from(selector.get("matchLabels").get(key.text()).is_written());
        let is_added =
            is_pod(owner) && labels.get(key.text()).is_written() || is_spread && audit.minor < 34;
        audit.ensure(uses + usize::from(is_added) <= 1, key, "not be in the `labelSelector` too");
    }
}

pub(in crate::rules) fn tolerations(audit: &mut Audit, tolerations: Field<'_>) {
    for toleration in tolerations.items() {
        let [key, operator, value, effect] =
            ["key", "operator", "value", "effect"].map(|it| toleration.get(it));
        audit.format(key, Format::LabelKey);
        audit.one_of(operator, &["Equal", "Exists"]);
        audit.one_of(effect, &["NoSchedule", "PreferNoSchedule", "NoExecute"]);
        if operator.text() == "Exists" {
            audit.unset(value, "with the operator `Exists`");
        } else {
            audit.required_when(key, "unless the operator is `Exists`");
            audit.format(value, Format::LabelValue);
        }
        if effect.text() != "NoExecute" {
            audit
                .forbidden(toleration.get("tolerationSeconds"), "unless the effect is `NoExecute`");
        }
    }
}

fn spread(audit: &mut Audit, constraint: Field<'_>) {
    audit.all_required(constraint, &["maxSkew", "topologyKey"]);
    audit.at_least(constraint.get("maxSkew"), 1);
    let when = constraint.get("whenUnsatisfiable");
    audit.required_one_of(when, &["DoNotSchedule", "ScheduleAnyway"]);
    if audit.minor < 27 {
        return;
    }
    audit.at_least(constraint.get("minDomains"), 1);
    if when.text() == "ScheduleAnyway" {
        audit.forbidden(constraint.get("minDomains"), "with `ScheduleAnyway`");
    }
    audit.strictly_one_of(constraint.get("nodeAffinityPolicy"), &["Honor", "Ignore"]);
    audit.strictly_one_of(constraint.get("nodeTaintsPolicy"), &["Honor", "Ignore"]);
    label_selector(audit, constraint.get("labelSelector"));
    label_keys(audit, constraint.get("matchLabelKeys"), constraint);
}
