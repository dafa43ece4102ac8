//! Autoscalers that measure use against a request which the pods do not make.

use super::index::Index;
use super::table::{Purpose, Reference, pod_template};
use super::{BrokenLink, Holds, at_link};
use crate::containers::is_sidecar;
use crate::field::Field;
use crate::phrases::quoted;
use crate::reason::Reason;

pub(super) fn check<'a>(index: &Index<'a>) -> Vec<BrokenLink<'a>> {
    // A LimitRange gives requests to the containers that have none.
    if index.objects.all().iter().chain(&index.existing).any(|it| it.kind == "LimitRange") {
        return Vec::new();
    }
    let scaling = index.references.iter().filter(|it| it.purpose == Purpose::Scales);
    scaling.filter_map(|it| missing_request(index, it)).collect()
}

fn missing_request<'a>(index: &Index<'a>, reference: &Reference<'a>) -> Option<BrokenLink<'a>> {
    let workload = index.target(reference)?;
    let spec = pod_template(workload)?.get("spec");
    let sidecars = spec.get("initContainers").items().filter(|it| is_sidecar(*it));
    let containers = spec.get("containers").items().chain(sidecars);
    let has = |holder: Field<'a>, resource| {
        ["resources.requests", "resources.limits"]
            .iter()
            .any(|it| holder.at(it).get(resource).is_present())
    };
    utilizations(reference.from.root.get("spec")).find_map(|(target, resource, only)| {
        let is_measured = |it: &Field<'a>| only.is_none_or(|name| it.get("name").text() == name);
        let lacking = containers.clone().filter(is_measured).find(|it| !has(*it, resource));
        let container = lacking.filter(|_| !has(spec, resource))?;
        let message = format!(
            "the container {} of {} requests no {}, so the autoscaler cannot compute its use",
            container.get("name"),
            workload.id(),
            quoted(resource)
        );
        let finding = at_link(Reason::MissingRequest, target, message)
            .related(
                container.entry("resources").unwrap_or(container.get("name")),
                "its resources belong here",
            )
            .help(format!(
                "set {} for every container",
                quoted(&format!("resources.requests.{resource}"))
            ));
        Some(BrokenLink::new(reference.from, Holds::Always, finding))
    })
}

/// Each percentage, with its resource and the one container that it is about, if any.
fn utilizations(spec: Field<'_>) -> impl Iterator<Item = (Field<'_>, &str, Option<&str>)> {
    let sources = spec
        .get("metrics")
        .items()
        .flat_map(|it| [it.get("resource"), it.get("containerResource")]);
    let targets = sources.flat_map(|source| {
        let (resource, container) =
            (source.get("name").text(), source.get("container").non_empty());
        ["target.averageUtilization", "targetAverageUtilization"]
            .map(|it| (source.at(it), resource, container))
    });
    let oldest = (spec.get("targetCPUUtilizationPercentage"), "cpu", None);
    targets.chain([oldest]).filter(|(target, ..)| target.is_set())
}
