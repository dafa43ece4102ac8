//! Names that no object of the release has.

use super::index::{Index, is_headless};
use super::likeness::{Likeness, likeness};
use super::spares::spare;
use super::table::{CLAIM, Purpose, Reference, pod_template};
use super::{BrokenLink, End, Holds, MOST_EXPLAINED, at_link, name_of, namespaces};
use crate::finding::{Cure, Finding};
use crate::object::Object;
use crate::phrases::quoted;
use crate::reason::Reason;

pub(super) fn check<'a>(index: &Index<'a>) -> Vec<BrokenLink<'a>> {
    let is_absent = |it: &&Reference<'a>| {
        let (namespace, name) = (index.namespace_of(it), it.name.text());
        index.get(it.kind, namespace, name).is_none()
            && !index.is_in_cluster(it.kind, namespace, name)
            && !is_no_object_of_a_release(it)
    };
    let absent = index.references.iter().filter(is_absent).take(MOST_EXPLAINED);
    let absent = absent.filter(|it| !it.is_in_unused_volume());
    let explained = absent.filter_map(|it| {
        elsewhere(index, it).or_else(|| other_kind(index, it)).or_else(|| missing(index, it))
    });
    let resolved = index.references.iter().filter_map(|it| {
        let target = index.target(it)?;
        other_group(it, target).or_else(|| other_pods(index, it, target))
    });
    explained.chain(resolved.take(MOST_EXPLAINED)).collect()
}

fn is_no_object_of_a_release(reference: &Reference<'_>) -> bool {
    let name = reference.name.text();
    match reference.kind {
        "User" | "Group" | "TraefikService" | "StorageClass" => true,
        "ServiceAccount" => name == "default",
        "ConfigMap" => matches!(name, "kube-root-ca.crt" | "openshift-service-ca.crt"),
        "PriorityClass" => name.starts_with("system-"),
        "Role" | "ClusterRole" => {
            name.starts_with("system:")
                || matches!(name, "cluster-admin" | "admin" | "edit" | "view")
                || name == "extension-apiserver-authentication-reader"
        }
        // The API server, a service of Traefik's own, or an action of the AWS load balancer.
        "Service" => {
            let ports = ["port.name", "servicePort"];
            name == "kubernetes"
                || name.contains('@')
                || ports.iter().any(|it| reference.beside(it).text() == "use-annotation")
        }
        _ => false,
    }
}

fn elsewhere<'a>(index: &Index<'a>, reference: &Reference<'a>) -> Option<BrokenLink<'a>> {
    let twin = index.of_kind(reference.kind).find(|it| it.name == reference.name.text())?;
    let link =
        namespaces::crossing(index, End::at(index, reference.from, reference.namespace()), twin);
    Some(BrokenLink { names: vec![reference.name.span()], ..link })
}

/// The name is right, and the `kind` beside it is wrong.
fn other_kind<'a>(index: &Index<'a>, reference: &Reference<'a>) -> Option<BrokenLink<'a>> {
    let (kind, name) = (reference.beside("kind"), reference.name.text());
    let could_serve = |it: &Object<'_>| match reference.purpose {
        Purpose::Scales => {
            pod_template(it).is_some() && !matches!(it.kind, "Pod" | "Job" | "CronJob")
        }
        _ => it.kind.trim_start_matches("Cluster") == reference.kind.trim_start_matches("Cluster"),
    };
    let twin = index.objects.all().iter().find(|it| it.name == name && could_serve(it))?;
    let message = format!("{} is a {}, not a {}", quoted(name), twin.kind, quoted(reference.kind));
    let field = if kind.is_set() { kind } else { reference.name };
    let finding = at_link(Reason::MissingObject, field, message)
        .related(twin.root.get("kind"), "its kind is written here")
        .help(format!("write `kind: {}`, or choose both kinds by one condition", twin.kind));
    let is_misspelt = twin.kind.eq_ignore_ascii_case(kind.text());
    let finding = if is_misspelt { finding.suggest(twin.kind) } else { finding };
    let holds = match reference.purpose {
        Purpose::Scales => Holds::Always,
        _ => Holds::UnlessUsers,
    };
    let link = BrokenLink::new(reference.from, holds, finding);
    Some(BrokenLink { names: vec![reference.name.span()], ..link })
}

/// An autoscaler finds its target by group and kind, whatever the version.
fn other_group<'a>(reference: &Reference<'a>, target: &Object<'a>) -> Option<BrokenLink<'a>> {
    let written =
        Some(reference.beside("apiVersion")).filter(|_| reference.purpose == Purpose::Scales)?;
    let group = written.non_empty()?.split_once('/').map_or("", |(group, _)| group);
    (group != target.group()).then(|| {
        let message = format!("{} is not in {written}, so nothing is scaled", target.id());
        let finding = at_link(Reason::MissingObject, written, message)
            .related(target.root.get("apiVersion"), "its `apiVersion` is written here")
            .suggest(target.api_version);
        BrokenLink::new(reference.from, Holds::Always, finding)
    })
}

/// A StatefulSet names a Service that is there, but for other pods.
fn other_pods<'a>(
    index: &Index<'a>,
    reference: &Reference<'a>,
    service: &'a Object<'a>,
) -> Option<BrokenLink<'a>> {
    let selected =
        Some(index.selected_by(service)).filter(|_| reference.purpose == Purpose::NamesPods)?;
    if selected.is_empty() || selected.iter().any(|it| std::ptr::eq(it.object, reference.from)) {
        return None;
    }
    let meant = headless_service(index, reference.from)?;
    let message = format!("{} selects other pods, so these get no DNS names", service.id());
    let finding = with_meant(at_link(Reason::MissingObject, reference.name, message), meant);
    Some(BrokenLink::new(reference.from, Holds::UnlessUsers, finding))
}

fn missing<'a>(index: &Index<'a>, reference: &Reference<'a>) -> Option<BrokenLink<'a>> {
    let (kind, name) = (reference.kind, reference.name.text());
    if index.run_time.may_make(kind, name) || index.of_kind(kind).any(|it| it.name.is_empty()) {
        return None;
    }
    let alike = index.in_reach_of(reference);
    let alike =
        alike.filter_map(|it| Some((likeness(name, it.name)?, index.is_referenced(it), it)));
    let alike = alike.min_by_key(|&(likeness, is_used, it)| (likeness, is_used, it.name.len()));
    let (holds, meant) = match (alike, spare(index, reference)) {
        (Some((Likeness::Misspelt, false, meant)), _) => (Holds::Always, Some(meant)),
        (Some((Likeness::Misspelt, _, meant)), _) => (Holds::UnlessUsers, Some(meant)),
        _ if reference.beside("optional").is_true() => return None,
        (Some((Likeness::OtherPrefix, false, meant)), _) => (Holds::UnlessUsers, Some(meant)),
        (_, None) if reference.is_optional() => return None,
        (Some((Likeness::OtherPrefix, _, meant)), _) => (Holds::UnlessUsers, Some(meant)),
        // Many sets have no use for their pods' DNS names, and so no Service for them.
        _ if reference.purpose == Purpose::NamesPods => {
            match headless_service(index, reference.from) {
                Some(meant) => (Holds::UnlessUsers, Some(meant)),
                None if name.ends_with("headless")
                    && reference.beside("replicas").int() != Some(1) =>
                {
                    (Holds::IfComputed, None)
                }
                None => return None,
            }
        }
        (_, Some(spare)) => (Holds::UnlessValue, Some(spare)),
        (alike, None) => (Holds::IfComputed, alike.filter(|it| !it.1).map(|it| it.2)),
    };

    let message = format!("the release has no {kind} {}, so {}", quoted(name), outcome(reference));
    let mut finding = at_link(Reason::MissingObject, reference.name, message);
    finding = match meant {
        // That it is left over is no proof that it is meant.
        Some(spare) if holds == Holds::UnlessValue => {
            finding.related(name_of(spare), format!("{} is named here", spare.id())).help(format!(
                "name one that exists, such as {}, or make the {kind} whenever it is used",
                quoted(spare.name)
            ))
        }
        Some(meant) => with_meant(finding, meant),
        None => with_namesake(finding, index, reference),
    };
    if let Some((Likeness::Misspelt, _, meant)) = alike {
        finding = finding.cure(Cure::Replace(meant.name.to_owned()));
    }
    let absent = Some((kind, name.to_owned()));
    Some(BrokenLink { absent, ..BrokenLink::new(reference.from, holds, finding) })
}

fn with_meant(finding: Finding, meant: &Object<'_>) -> Finding {
    finding
        .related(name_of(meant), format!("{} is named here", meant.id()))
        .help(format!("did you mean {}? Write both names in the same way", quoted(meant.name)))
}

/// A Secret is taken for a ConfigMap or for its Certificate.
fn with_namesake(finding: Finding, index: &Index<'_>, reference: &Reference<'_>) -> Finding {
    let (kind, name) = (reference.kind, reference.name.text());
    let namesake = |kind| index.of_kind(kind).find(|it| it.name == name);
    let certificate = namesake("Certificate").filter(|_| kind == "Secret");
    if let Some(secret) = certificate.map(|it| it.root.at("spec.secretName")) {
        let help = format!("that is a Certificate's name: use its `secretName`, {secret}");
        return finding.related(secret, "the Secret is named here").help(help);
    }
    let other = match kind {
        "Secret" => namesake("ConfigMap"),
        "ConfigMap" => namesake("Secret"),
        _ => None,
    };
    let finding =
        finding.help(format!("make the {kind} whenever it is used, or name one that exists"));
    match other.filter(|it| !index.is_referenced(it)) {
        Some(other) => finding
            .related(other.root.get("kind"), "its kind is written here")
            .help(format!("{} is a {}: refer to it as one", quoted(name), other.kind)),
        None => finding,
    }
}

/// One that selects the pods of a StatefulSet, and that no other set has taken.
fn headless_service<'a>(index: &Index<'a>, set: &Object<'a>) -> Option<&'a Object<'a>> {
    let services = index.subjects_of("Service");
    let mut free = services.filter(|it| is_headless(it.from) && !index.is_referenced(it.from));
    Some(free.find(|it| it.matched.iter().any(|pods| std::ptr::eq(pods.object, set)))?.from)
}

fn outcome(reference: &Reference<'_>) -> &'static str {
    match (reference.purpose, reference.kind) {
        (Purpose::Scales, _) => "nothing is scaled",
        (Purpose::NamesPods, _) => "the pods get no DNS names",
        (Purpose::Calls(_), _) => "requests to it fail",
        _ if reference.is_optional() => "it is not used",
        _ if reference.from.kind.ends_with("Binding") => "the binding grants nothing",
        (_, "ServiceAccount" | "PriorityClass" | "RuntimeClass") => "no pod is created",
        (_, CLAIM) => "the pods stay pending",
        _ if pod_template(reference.from).is_some() => "the pods cannot start",
        _ => "this has no effect",
    }
}
