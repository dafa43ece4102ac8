//! Requests, limits and resource claims.

use std::collections::HashSet;

use super::{Pod, is_pod};
use crate::containers::is_sidecar;
use crate::field::Field;
use crate::finding::Finding;
use crate::phrases::quoted;
use crate::quantity::Quantity;
use crate::reason::Reason;
use crate::rules::resource_names::{can_overcommit, container_resource_name, resource_amount};
use crate::rules::{Audit, Format};

pub(super) fn of_container(audit: &mut Audit, pod: &Pod<'_>, container: Field<'_>) {
    let resources = container.get("resources");
    requirements(audit, resources);
    let claims = resources.get("claims");
    if !claims.is_empty() {
        let declared: HashSet<_> =
            pod.spec.get("resourceClaims").items().map(|it| it.get("name").text()).collect();
        for claim in claims.items() {
            let name = claim.get("name");
            if audit.required(name) && !declared.contains(name.text()) {
                let message = format!("the pod's `resourceClaims` has none named {name}");
                audit.report(Finding::new(Reason::UnknownReference, name, message));
            }
            audit.format(claim.get("request"), Format::DnsLabel);
        }
        let keyed =
            claims.items().map(|it| (it, (it.get("name").text(), it.get("request").text())));
        audit.unique_by(keyed, "name and request");
    }
    let policies = container.get("resizePolicy");
    for policy in policies.items() {
        audit.required_one_of(policy.get("resourceName"), &["cpu", "memory"]);
        let restart = policy.get("restartPolicy");
        audit.required_one_of(restart, &["NotRequired", "RestartContainer"]);
        if pod.spec.get("restartPolicy").text() == "Never" {
            audit.one_of(restart, &["NotRequired"]);
        }
    }
    audit.unique(policies.items().map(|policy| policy.get("resourceName")));
}

pub(super) fn of_pod(audit: &mut Audit, spec: Field<'_>) {
    for (_, amount) in spec.get("overhead").entries() {
        container_resource_name(audit, amount);
        resource_amount(audit, amount);
    }

    let claims = spec.get("resourceClaims");
    for claim in claims.items() {
        audit.required_format(claim.get("name"), Format::DnsLabel);
        if let Some(source) =
            audit.exactly_one(claim, &["resourceClaimName", "resourceClaimTemplateName"])
        {
            audit.strict_format(source, Format::DnsName);
        }
    }
    audit.unique(claims.items().map(|claim| claim.get("name")));
    if audit.minor >= 34 && spec.get("resources").is_present() {
        pod_budget(audit, spec);
    }
}

/// The pod's own `resources`, which bound those of its containers.
fn pod_budget(audit: &mut Audit, spec: Field<'_>) {
    let budget = spec.get("resources");
    audit.forbidden(budget.get("claims"), "in the resources of a pod");
    for (name, amount) in budget.get("limits").entries().chain(budget.get("requests").entries()) {
        if !matches!(name, "cpu" | "memory") && !name.starts_with("hugepages-") {
            audit.forbidden(amount, "in the resources of a pod");
        }
    }
    requirements(audit, budget);
    for (name, request) in budget.get("requests").entries() {
        let total = requested_by_containers(spec, name);
        audit.ensure(
            total <= amount_of(request),
            request,
            format_args!("cover the {total} that the containers request"),
        );
    }
    for (name, limit) in budget.get("limits").entries() {
        for inner in spec.get("containers").items().map(|it| it.at("resources.limits").get(name)) {
            audit.ensure(amount_of(inner) <= amount_of(limit), inner, "not exceed the pod's limit");
        }
    }
}

/// The most that a pod's containers ask for at one time.
fn requested_by_containers<'a>(spec: Field<'a>, name: &'a str) -> Quantity {
    let request = |container: Field<'a>| {
        let [request, limit] =
            ["requests", "limits"].map(|side| container.get("resources").get(side).get(name));
        amount_of(if is_pod(spec) && !request.is_written() { limit } else { request })
    };
    let (mut sidecars, mut starting) = (Quantity::ZERO, Quantity::ZERO);
    for container in spec.get("initContainers").items() {
        starting = starting.max(sidecars + request(container));
        if is_sidecar(container) {
            sidecars += request(container);
        }
    }
    starting.max(sidecars + spec.get("containers").items().map(request).sum())
}

/// A pod with limits of its own, but not a template, is given the requests of its containers.
fn inherits_requests(resources: Field<'_>) -> bool {
    let spec = resources.parent().filter(|owner| owner.key() == "spec" && is_pod(*owner));
    spec.is_some_and(|spec| {
        ["cpu", "memory"].iter().any(|name| requested_by_containers(spec, name) > Quantity::ZERO)
    })
}

fn requirements(audit: &mut Audit, resources: Field<'_>) {
    let (limits, requests) = (resources.get("limits"), resources.get("requests"));
    let amounts = || limits.entries().chain(requests.entries());
    for (name, amount) in amounts() {
        container_resource_name(audit, amount);
        resource_amount(audit, amount);
        if let Some(size) = name.strip_prefix("hugepages-") {
            let page = Quantity::parse(size).map(Quantity::millis).filter(|page| *page > 0);
            let is_whole_pages = page.is_some_and(|page| amount_of(amount).millis() % page == 0);
            audit.ensure(is_whole_pages || audit.minor < 22, amount, "be a whole number of pages");
            let has_ordinary = inherits_requests(resources)
                || amounts().any(|(name, _)| matches!(name, "cpu" | "memory"));
            audit.ensure(has_ordinary, resources, "name `cpu` or `memory` beside huge pages");
        }
    }
    for (name, request) in requests.entries() {
        request_against_limit(audit, request, limits.get(name));
    }
}

fn request_against_limit(audit: &mut Audit, request: Field<'_>, limit: Field<'_>) {
    let name = request.key();
    let can_overcommit = can_overcommit(name);
    let (wanted, most) = (amount_of(request), amount_of(limit));
    if !limit.is_written() {
        if !can_overcommit {
            audit.missing(limit, "for a resource that cannot be overcommitted");
        }
    } else if wanted.millis() > most.millis() || !can_overcommit && wanted != most {
        let relation = if can_overcommit { "exceeds" } else { "must equal" };
        let message =
            format!("the request for {}, {wanted}, {relation} its limit, {most}", quoted(name));
        let finding =
            Finding::new(Reason::InvalidValue, request, message).related(limit, "the limit");
        audit.report(if limit.is_present() {
            finding
        } else {
            finding.note("a null limit is a limit of 0")
        });
    }
}

fn amount_of(field: Field<'_>) -> Quantity {
    field.quantity().unwrap_or_default()
}
