//! The controllers that keep pods running.

use super::selectors::label_selector;
use super::{Audit, Format, claim, metadata, pod};
use crate::field::Field;
use crate::finding::{Cure, Finding};
use crate::object::{LONGEST_STATEFUL_SET_NAME, Object};
use crate::phrases::quoted;
use crate::reason::Reason;
use crate::selector::{LabelSelector, Requirement, label};

const DEFAULT_PROGRESS_DEADLINE: i64 = 600;

pub(super) fn pod_template(audit: &mut Audit, object: &Object<'_>) {
    pod::template(audit, object.root.get("template"), None);
}

pub(super) fn replica_set(audit: &mut Audit, object: &Object<'_>) {
    let spec = object.root.get("spec");
    if controller(audit, spec) {
        pod::template(audit, spec.get("template"), None);
    }
}

pub(super) fn replication_controller(audit: &mut Audit, object: &Object<'_>) {
    let spec = object.root.get("spec");
    let (selector, template) = (spec.get("selector"), spec.get("template"));
    audit.none_negative(spec, &["replicas", "minReadySeconds"]);
    if !audit.required(template) {
        return;
    }
    if selector.is_empty() && template.at("metadata.labels").is_empty() {
        audit.missing(selector, "when the pods have no labels");
    }
    let requirements =
        selector.entries().map(|(key, value)| Requirement::equals(key, value.text()));
    selects_its_pods(audit, &LabelSelector { requirements: requirements.collect() }, spec);
    metadata::labels(audit, selector);
    runs_for_ever(audit, template.get("spec"));
    pod::template(audit, template, None);
}

pub(super) fn deployment(audit: &mut Audit, object: &Object<'_>) {
    replica_set(audit, object);
    let spec = object.root.get("spec");
    audit.at_least(spec.get("revisionHistoryLimit"), 0);
    let (deadline, ready) = (spec.get("progressDeadlineSeconds"), spec.get("minReadySeconds"));
    if deadline.int().unwrap_or(DEFAULT_PROGRESS_DEADLINE) <= ready.int().unwrap_or(0) {
        match deadline.int() {
            Some(_) => audit.invalid(deadline, "exceed `minReadySeconds`"),
            None => {
                audit.invalid(ready, "be below `progressDeadlineSeconds`, which is 600 by default")
            }
        }
    }

    let (kind, rolling) = (spec.at("strategy.type"), spec.at("strategy.rollingUpdate"));
    audit.one_of(kind, &["RollingUpdate", "Recreate"]);
    if kind.text() == "Recreate" {
        return audit.forbidden(rolling, "when `type` is `Recreate`");
    }
    let (surge, unavailable) = (rolling.get("maxSurge"), rolling.get("maxUnavailable"));
    if (count_or_percent(audit, surge, None), count_or_percent(audit, unavailable, Some(100)))
        == (Some(0), Some(0))
    {
        audit.invalid(unavailable, "not be 0 when `maxSurge` is 0");
    }
}

pub(super) fn daemon_set(audit: &mut Audit, object: &Object<'_>) {
    replica_set(audit, object);
    let spec = object.root.get("spec");
    audit.at_least(spec.get("revisionHistoryLimit"), 0);
    let (kind, rolling) = (spec.at("updateStrategy.type"), spec.at("updateStrategy.rollingUpdate"));
    audit.one_of(kind, &["RollingUpdate", "OnDelete"]);
    if kind.text() == "OnDelete" {
        return;
    }
    let (surge, unavailable) = (rolling.get("maxSurge"), rolling.get("maxUnavailable"));
    let surges = count_or_percent(audit, surge, Some(100)).unwrap_or(0) != 0;
    match count_or_percent(audit, unavailable, Some(100)).unwrap_or(1) {
        0 => audit.ensure(surges, unavailable, "not be 0 when `maxSurge` is 0"),
        _ => audit.ensure(!surges, surge, "be 0 unless `maxUnavailable` is 0"),
    }
}

pub(super) fn stateful_set(audit: &mut Audit, object: &Object<'_>) {
    let spec = object.root.get("spec");
    if !controller(audit, spec) {
        return;
    }
    let claims = spec.get("volumeClaimTemplates");
    if audit.minor == 33 {
        audit.format(spec.get("serviceName"), Format::DnsLabel);
    }
    let pods_and_claims = |audit: &mut Audit| {
        audit.format(spec.get("serviceName"), Format::DnsLabel);
        for template in claims.items() {
            audit.required_format(template.at("metadata.name"), Format::DnsLabel);
            claim::spec(audit, template.get("spec"));
        }
        pod::template(audit, spec.get("template"), Some(claims));
    };
    if audit.minor >= 34 {
        pods_and_claims(audit);
    } else {
        metadata::labels_and_annotations(audit, spec.at("template.metadata"));
        let note =
            "before Kubernetes 1.34 the StatefulSet is accepted, and then cannot create its pods";
        audit.with_reason(Reason::PodsRefused, note, pods_and_claims);
    }
    stateful_set_policies(audit, spec);

    let name = object.root.at("metadata.name");
    let note = "a label of each pod holds the name and a hash of the revision; \
        with 53 characters, only about one revision in four has a hash that is short enough";
    audit.with_reason(Reason::PodsRefused, note, |audit| {
        audit.at_most_bytes(name, LONGEST_STATEFUL_SET_NAME)
    });
}

fn stateful_set_policies(audit: &mut Audit, spec: Field<'_>) {
    audit.one_of(spec.get("podManagementPolicy"), &["OrderedReady", "Parallel"]);
    let (kind, rolling) = (spec.at("updateStrategy.type"), spec.at("updateStrategy.rollingUpdate"));
    audit.one_of(kind, &["RollingUpdate", "OnDelete"]);
    if kind.text() == "OnDelete" {
        audit.forbidden(rolling, "when `type` is `OnDelete`");
    }
    audit.at_least(rolling.get("partition"), 0);
    audit.at_least(spec.at("ordinals.start"), 0);
    for (_, policy) in spec.get("persistentVolumeClaimRetentionPolicy").entries() {
        audit.one_of(policy, &["Retain", "Delete"]);
    }
}

/// What every controller in `apps` needs. Tells whether there is a pod template to go on with.
fn controller(audit: &mut Audit, spec: Field<'_>) -> bool {
    if !audit.required(spec) {
        return false;
    }
    audit.at_least(spec.get("replicas"), 0);
    if audit.minor >= 23 || spec.object_kind() != "StatefulSet" {
        audit.at_least(spec.get("minReadySeconds"), 0);
    }
    let (selector, template) = (spec.get("selector"), spec.get("template"));
    let has_template = audit.required(template);
    if audit.required(selector) {
        let parsed = LabelSelector::new(selector);
        let is_valid = audit.passes(|audit| {
            audit.ensure(!parsed.requirements.is_empty(), selector, "select by at least one label");
            label_selector(audit, selector);
        });
        if has_template && is_valid {
            selects_its_pods(audit, &parsed, spec);
        }
    }
    runs_for_ever(audit, template.get("spec"));
    has_template
}

pub(super) fn selects_its_pods(audit: &mut Audit, selector: &LabelSelector<'_>, spec: Field<'_>) {
    let labels = spec.at("template.metadata.labels");
    let Some(unmet) = selector.first_unmet(|key| label(labels, key)) else {
        return;
    };
    let (actual, wanted) = (labels.get(unmet.key), spec.at("selector.matchLabels").get(unmet.key));
    let key = quoted(unmet.key);
    let message = match (actual.is_written(), wanted.is_written()) {
        (true, true) => {
            format!("the selector wants {key} to be {wanted}, but the pods have {actual}")
        }
        (true, false) => format!("the selector does not admit the pods' label {key}"),
        (false, _) => format!("the selector needs the label {key}, which the pods lack"),
    };
    let finding =
        Finding::new(Reason::SelectorMismatch, actual, message).related(wanted, "selected here");
    audit.report(finding.help("print both from one named template"));
}

fn runs_for_ever(audit: &mut Audit, pod_spec: Field<'_>) {
    audit.one_of(pod_spec.get("restartPolicy"), &["Always"]);
    audit.forbidden(pod_spec.get("activeDeadlineSeconds"), "in the pods of this kind");
}

/// Reads a count, or a percentage of up to `most_percent`.
pub(super) fn count_or_percent(
    audit: &mut Audit,
    field: Field<'_>,
    most_percent: Option<i64>,
) -> Option<i64> {
    let Some(text) = field.str() else {
        audit.at_least(field, 0);
        return field.int();
    };
    let digits =
        text.strip_suffix('%').filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()));
    let percent = digits.and_then(|digits| digits.parse().ok());
    if percent.is_none() {
        let demand = "must be a number without quotes, or a percentage such as `25%`";
        let message = format!("{} {demand}", field.stated("but"));
        let mut finding = Finding::new(Reason::InvalidValue, field, message);
        finding.cure = text.parse::<u32>().is_ok().then_some(Cure::Unquote);
        audit.report(finding);
    }
    audit.ensure(
        percent.zip(most_percent).is_none_or(|(it, most)| it <= most),
        field,
        "be at most 100%",
    );
    percent
}
