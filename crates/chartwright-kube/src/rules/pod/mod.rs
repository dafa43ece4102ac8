//! Pods, and the templates that workloads make them from.

mod annotations;
mod container;
mod dns;
mod env;
mod mounts;
mod probes;
mod projections;
mod resources;
mod scheduling;
mod security;
mod volumes;

use std::collections::HashMap;

pub(super) use probes::port_or_name;
pub(super) use scheduling::tolerations;

use super::{Audit, Format, metadata};
use crate::containers::containers;
use crate::field::Field;
use crate::object::Object;
use crate::reason::Reason;

pub(super) const PROTOCOLS: [&str; 3] = ["TCP", "UDP", "SCTP"];
const LONGEST_DEADLINE: i64 = i32::MAX as i64;

/// What the rules of a container need to know of its pod.
struct Pod<'a> {
    spec: Field<'a>,
    /// By name. A StatefulSet's claim templates are among them.
    volumes: HashMap<&'a str, Field<'a>>,
}

/// A pod of its own.
pub(super) fn pod(audit: &mut Audit, object: &Object<'_>) {
    spec(audit, object.root, None);
    rules_of_created_pods(audit, object.root.get("spec"));
}

/// A workload's template. `claims` is a StatefulSet's list of claim templates.
pub(super) fn template<'a>(audit: &mut Audit, template: Field<'a>, claims: Option<Field<'a>>) {
    metadata::labels_and_annotations(audit, template.get("metadata"));
    spec(audit, template, claims);
    let note = "the workload is accepted, and then cannot create its pods";
    audit.with_reason(Reason::PodsRefused, note, |audit| {
        rules_of_created_pods(audit, template.get("spec"))
    });
}

/// The rules that apply to a pod, but not yet to a template.
fn rules_of_created_pods(audit: &mut Audit, spec: Field<'_>) {
    for image in containers(spec).map(|container| container.get("image")) {
        audit.ensure(image.text().trim() == image.text(), image, "have no space at either end");
    }
    if spec.get("schedulingGates").is_set() {
        audit.unset(spec.get("nodeName"), "together with `schedulingGates`");
    }
}

fn spec<'a>(audit: &mut Audit, template: Field<'a>, claims: Option<Field<'a>>) {
    let spec = template.get("spec");
    let volumes = spec.get("volumes").items().map(|volume| (volume.get("name").text(), volume));
    let claim_templates = claims.into_iter().flat_map(Field::items);
    let claims: HashMap<_, _> =
        claim_templates.map(|claim| (claim.at("metadata.name").text(), claim)).collect();
    volumes::volumes(audit, spec.get("volumes"), &claims);
    let pod = Pod { spec, volumes: volumes.chain(claims).collect() };

    container::all(audit, &pod);
    settings(audit, spec);
    resources::of_pod(audit, spec);
    security::of_pod(audit, spec);
    dns::dns(audit, spec);
    scheduling::scheduling(audit, spec);
    annotations::annotations(audit, template);
}

fn settings(audit: &mut Audit, spec: Field<'_>) {
    audit.one_of(spec.get("restartPolicy"), &["Always", "OnFailure", "Never"]);
    audit.within(spec.get("activeDeadlineSeconds"), 1..=LONGEST_DEADLINE);
    audit.unset(spec.get("ephemeralContainers"), "in a new pod");
    let account = spec.get("serviceAccountName");
    audit.format(
        if account.is_set() { account } else { spec.get("serviceAccount") },
        Format::DnsName,
    );
    audit.format(spec.get("priorityClassName"), Format::DnsName);
    audit.strict_format(spec.get("runtimeClassName"), Format::DnsName);
    audit.strictly_one_of(spec.get("preemptionPolicy"), &["PreemptLowerPriority", "Never"]);
    for gate in spec.get("readinessGates").items() {
        audit.required_format(gate.get("conditionType"), Format::LabelKey);
    }
    if spec.get("os").is_present() {
        audit.required_one_of(spec.at("os.name"), &["linux", "windows"]);
    }
}

/// Whether `field` is in a pod of its own, to which the server gives more defaults than to a template.
fn is_pod(field: Field<'_>) -> bool {
    field.object_kind() == "Pod"
}
