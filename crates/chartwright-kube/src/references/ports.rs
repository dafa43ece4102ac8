//! Ports that the pod or the Service at the other end does not have.

use std::collections::HashSet;

use super::index::{Index, Selection, is_headless};
use super::labels::Labelled;
use super::likeness::is_misspelt;
use super::run_time::{inputs, own_numbers};
use super::table::{Purpose, Reference, fields_at};
use super::{BrokenLink, Holds, MOST_EXPLAINED, at_link};
use crate::containers::{containers, protocol};
use crate::field::Field;
use crate::finding::Finding;
use crate::object::Object;
use crate::phrases::listed;
use crate::reason::Reason;

const PROBES: [&str; 3] = ["livenessProbe", "readinessProbe", "startupProbe"];
const PROBED_PORTS: [&str; 3] = ["httpGet.port", "tcpSocket.port", "grpc.port"];
/// Where the API server calls a webhook or an APIService that names no port.
const HTTPS: i64 = 443;

pub(super) fn check<'a>(index: &Index<'a>) -> Vec<BrokenLink<'a>> {
    let is_sound = |it: &&Selection<'a>| {
        !it.matched.is_empty() && !it.matched.iter().any(|it| index.is_refused(it.object))
    };
    let subjects = |kind| index.subjects_of(kind).filter(is_sound);
    let services = subjects("Service").flat_map(|it| target_ports(index, it));
    let monitors = subjects("ServiceMonitor").chain(subjects("PodMonitor"));
    let backends = index.references.iter().filter_map(|it| backend(index, it));
    let links = services.chain(monitors.flat_map(|it| endpoints(index, it))).chain(backends);
    links.take(MOST_EXPLAINED).collect()
}

/// The ports of a pod's containers.
pub(super) fn declared(spec: Field<'_>) -> impl Iterator<Item = Field<'_>> {
    containers(spec).flat_map(|container| container.get("ports").items())
}

pub(super) fn target_of(service_port: Field<'_>) -> Field<'_> {
    let target = service_port.get("targetPort");
    if target.is_set() { target } else { service_port.get("port") }
}

/// The number of a container's port or of a Service's.
pub(super) fn number_of(port: Field<'_>) -> Field<'_> {
    port.entry("containerPort").unwrap_or_else(|| port.get("port"))
}

/// Whether `wanted` is the name or the number of a port.
pub(super) fn is_port(wanted: Field<'_>, port: Field<'_>) -> bool {
    match wanted.str() {
        Some(name) => port.get("name").text() == name,
        None => wanted.int() == number_of(port).int(),
    }
}

/// Whether the pods declare the target of a Service's port.
pub(super) fn serves(pods: &Labelled<'_>, service_port: Field<'_>) -> bool {
    declared(pods.spec).any(|port| is_port(target_of(service_port), port))
}

/// A program can listen on a port that it does not declare, so any mention of the number counts.
pub(super) fn listens_on(pods: &Labelled<'_>, number: i64) -> bool {
    declared(pods.spec).any(|port| number_of(port).int() == Some(number))
        || containers(pods.spec).flat_map(probed).any(|port| port.int() == Some(number))
        || !pods.is_task() && is_told(pods, number)
}

/// Whether a port's name says that it is not the program's main one.
pub(super) fn is_auxiliary(port: Field<'_>) -> bool {
    let name = port.get("name").text();
    ["metric", "prom", "health", "webhook", "debug", "pprof"].iter().any(|it| name.contains(it))
}

pub(super) fn is_told(pods: &Labelled<'_>, number: i64) -> bool {
    inputs(pods.spec).any(|text| own_numbers(text.text()).any(|it| it == number))
}

pub(super) fn probed(container: Field<'_>) -> impl Iterator<Item = Field<'_>> {
    let probes = PROBES.into_iter().filter_map(move |probe| container.entry(probe));
    probes.flat_map(|probe| PROBED_PORTS.into_iter().flat_map(move |it| fields_at(probe, it)))
}

fn target_ports<'a>(index: &Index<'a>, service: &Selection<'a>) -> Vec<BrokenLink<'a>> {
    let known: Vec<_> = service.matched.iter().flat_map(|pods| declared(pods.spec)).collect();
    let ports = service.from.root.at("spec.ports").items();
    let is_targeted = |known: Field<'a>| {
        let mut all = service.matched.iter().flat_map(|it| index.service_ports(it));
        all.any(|it| is_port(target_of(*it), known))
    };
    let broken = ports.clone().take(MOST_EXPLAINED).filter_map(|port| {
        let target = target_of(port);
        let pods = service.matched.iter().find(|it| !it.is_task())?;
        let mut alike = known.iter().filter(|it| is_port(target, **it)).peekable();
        if let Some(&&first) = alike.peek() {
            let differs = target.str().is_some() && alike.all(|it| protocol(*it) != protocol(port));
            return differs.then(|| other_protocol(port, first));
        }
        // Clients of a headless Service connect to the pods, so a port too many does no harm.
 let is_renamed = || target.str().is_some() && known.iter().any(|it| is_port(port.get("port"), *it));
 if is_headless(service.from) && !is_renamed() { return None; }
 let mut free = known.clone();
        if let Some(number) = target.int() {
            let is_namesake =
                |it: Field<'a>| it.get("name").non_empty() == port.get("name").non_empty();
            free.retain(|it| !is_targeted(*it));
            let is_probed = |port| containers(pods.spec).flat_map(probed).any(|it| is_port(it, port));
 if !matches!(free[..], [only] if !is_auxiliary(only) || known.len() == 1 && is_probed(only)) {
                free.retain(|it| is_namesake(*it));
            }
            let is_open = service.matched.iter().any(|it| listens_on(it, number));
            if free.is_empty() || is_open || index.run_time.is_configured(number) {
                return None;
            }
        }
        let message = format!(
            "the pods of {} declare no port {target}, so the Service sends traffic nowhere",
            pods.object.id()
        );
        Some(unknown_port(target, message, &free, pods.spec.get("containers")))
    });
    broken.map(|finding| BrokenLink::new(service.from, Holds::Always, finding)).collect()
}

fn other_protocol(service_port: Field<'_>, declared: Field<'_>) -> Finding {
    let (target, wanted, actual) =
        (target_of(service_port), protocol(service_port), protocol(declared));
    let message =
        format!("the Service's port is {wanted}, but the pods' port {target} is {actual}");
    at_link(Reason::UnknownPort, target, message)
        .related(declared.get("name"), "it is declared here")
        .help("give both the same `protocol`")
}

fn endpoints<'a>(index: &Index<'a>, monitor: &Selection<'a>) -> Vec<BrokenLink<'a>> {
    let root = monitor.from.root;
    let of_pods =
        |pods: &[Labelled<'a>]| Vec::from_iter(pods.iter().flat_map(|it| declared(it.spec)));
    let Some(first) = monitor.matched.first() else { return Vec::new() };
    let behind =
        Vec::from_iter(monitor.matched.iter().flat_map(|it| index.selected_by(it.object)).copied());
    let of_services = monitor.matched.iter().flat_map(|it| it.spec.get("ports").items()).collect();
    let ends = [
        ("spec.endpoints.*.port", of_services, Some(first)),
        ("spec.endpoints.*.targetPort", of_pods(&behind), behind.first()),
        ("spec.podMetricsEndpoints.*.port", of_pods(&monitor.matched), Some(first)),
    ];
    let mut links = Vec::new();
    for (path, known, owner) in ends {
        let Some(owner) = owner else { continue };
        for port in fields_at(root, path).into_iter().take(MOST_EXPLAINED) {
            // Prometheus finds even a numbered `targetPort` only if the pod declares it.
            if port.is_set()
                && (port.str().is_some() || port.key() == "targetPort")
                && !known.iter().any(|it| is_port(port, *it))
            {
                let (id, named) =
                    (owner.object.id(), if port.str().is_some() { "named " } else { "" });
                let message =
                    format!("{id} has no port {named}{port}, so nothing is scraped there");
                let finding = unknown_port(port, message, &known, owner.spec);
                links.push(BrokenLink::new(monitor.from, Holds::Always, finding));
            }
        }
    }
    links
}

fn backend<'a>(index: &Index<'a>, reference: &Reference<'a>) -> Option<BrokenLink<'a>> {
    let Purpose::Calls(keys) = reference.purpose else { return None };
    let service = index.target(reference).filter(|it| has_own_ports(it))?;
    let ports = service.root.at("spec.ports");
    let has_number = |number| ports.items().any(|it| number_of(it).int() == Some(number));
    let finding = match keys.iter().map(|key| reference.beside(key)).find(|it| it.is_set()) {
        Some(port)
            if port.text() == "use-annotation" || port.text().parse().is_ok_and(has_number) =>
        {
            return None;
        }
        Some(port) if !ports.items().any(|it| is_port(port, it)) => {
            let message = format!("{} has no port {port}, so requests to it fail", service.id());
            unknown_port(port, message, &Vec::from_iter(ports.items()), ports)
        }
        None if reference.name.parent()?.key() == "service"
            && reference.from.kind != "Ingress"
            && !has_number(HTTPS) =>
        {
            let message =
                format!("{} has no port {HTTPS}, which is called by default", service.id());
            at_link(Reason::UnknownPort, reference.name, message)
                .related(ports, "its ports are here")
                .help("add the Service's `port` beside its name")
        }
        _ => return None,
    };
    Some(BrokenLink::new(reference.from, Holds::Always, finding))
}

/// Whether it is a Service that passes on only the ports that it lists.
pub(super) fn has_own_ports(service: &Object<'_>) -> bool {
    let spec = service.root.get("spec");
    service.kind == "Service"
        && spec.get("ports").is_set()
        && spec.get("type").text() != "ExternalName"
}

/// Shows the port that was likely meant, or else `owner`, where the ports belong.
pub(super) fn unknown_port(
    wanted: Field<'_>,
    message: String,
    known: &[Field<'_>],
    owner: Field<'_>,
) -> Finding {
    let finding = at_link(Reason::UnknownPort, wanted, message);
    let same_form =
        |port| if wanted.str().is_some() { Field::get(port, "name") } else { number_of(port) };
    let mut choices =
        Vec::from_iter(known.iter().map(|it| same_form(*it)).filter(|it| it.is_set()));
    let mut seen = HashSet::new();
    choices.retain(|it| seen.insert(it.source()));
    let misspelt = choices.iter().find(|it| is_misspelt(wanted.text(), it.text()));
    let behind = known.iter().find(|it| it.get("targetPort").source() == wanted.source());
    let behind = behind.map(|it| same_form(*it)).filter(|it| it.is_set());
    match (misspelt, behind, &choices[..]) {
        (Some(meant), ..) => {
            finding.related(*meant, format!("{meant} is declared here")).suggest(meant.text())
        }
        (_, Some(meant), _) => finding
            .related(meant, format!("{meant} is declared here"))
            .help(format!("use the Service's own port, {meant}, and not its `targetPort`")),
        (.., [only]) => finding
            .related(*only, format!("{only} is declared here"))
            .help(format!("use {only}, or declare the port whenever it is used")),
        (.., []) => finding
            .related(owner, "its ports belong here")
            .help("declare the port whenever it is used"),
        (.., [first, ..]) => {
            finding.related(*first, "the first port is declared here").help(format!(
                "use one of {}, or declare the port whenever it is used",
                listed(choices.iter().map(|it| it.str().unwrap_or(it.source())))
            ))
        }
    }
}
