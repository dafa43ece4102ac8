//! Names that no object of the release has.

use super::index::{Index, is_headless};
use super::likeness::{Likeness, likeness};
use super::table::{CLAIM, Purpose, Reference, is_cluster_wide, pod_template};
use super::{BrokenLink, End, Holds, MOST_EXPLAINED, at_link, name_of, namespaces};
use crate::finding::Cure;
use crate::object::Object;
use crate::phrases::quoted;
use crate::reason::Reason;

pub(super) fn check<'a>(index: &Index<'a>) -> Vec<BrokenLink<'a>> {
    let is_absent = |it: &&Reference<'a>| {
        let (namespace, name) = (index.namespace_of(it), it.name.text());
        index.get(it.kind, namespace, name).is_none()
            && !index.is_in_cluster(it.kind, namespace, name)
            && !is_no_object_of_a_release(it)
            && !it.is_in_unused_volume()
    };
    let absent = index.references.iter().filter(is_absent).take(MOST_EXPLAINED);
    let explained = absent.filter_map(|it| {
        elsewhere(index, it).or_else(|| other_kind(index, it)).or_else(|| missing(index, it))
    });
    explained.collect()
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
        // An action of the AWS load balancer, or a service of Traefik's own.
        "Service" => {
            let ports = ["port.name", "servicePort"];
            name.contains('@')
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
        _ => Holds::UnlessSupplied,
    };
    let link = BrokenLink::new(reference.from, holds, finding);
    Some(BrokenLink { names: vec![reference.name.span()], ..link })
}

fn missing<'a>(index: &Index<'a>, reference: &Reference<'a>) -> Option<BrokenLink<'a>> {
    let (kind, name) = (reference.kind, reference.name.text());
    if index.run_time.may_make(kind, name) || index.of_kind(kind).any(|it| it.name.is_empty()) {
        return None;
    }
    let namespace = index.namespace_of(reference);
    let is_in_reach =
        |it: &&Object<'_>| is_cluster_wide(kind) || index.objects.namespace_of(it) == namespace;
    let alike = index.of_kind(kind).filter(is_in_reach);
    let alike =
        alike.filter_map(|it| Some((likeness(name, it.name)?, index.is_referenced(it), it)));
    let alike = alike.min_by_key(|&(likeness, is_used, it)| (likeness, is_used, it.name.len()));
    let mut holds = match alike {
        Some((Likeness::Misspelt, false, _)) => Holds::Always,
        Some((Likeness::Misspelt, ..)) => Holds::UnlessSupplied,
        _ if reference.beside("optional").is_true() => return None,
        Some((Likeness::OtherPrefix, false, _)) => Holds::UnlessSupplied,
        _ if reference.is_optional() => return None,
        Some((Likeness::OtherPrefix, ..)) => Holds::UnlessSupplied,
        _ => Holds::IfComputed,
    };
    let mut meant = alike.filter(|it| it.0 != Likeness::Shortened || !it.1).map(|it| it.2);
    if reference.purpose == Purpose::NamesPods {
        // Many sets have no use for their pods' DNS names, and so no Service for them.
        match headless_service(index, reference.from) {
            Some(service) if holds == Holds::IfComputed => {
                (holds, meant) = (Holds::UnlessSupplied, Some(service));
            }
            None if holds == Holds::IfComputed => return None,
            _ => {}
        }
    }

    let message = format!("the release has no {kind} {}, so {}", quoted(name), outcome(reference));
    let mut finding = at_link(Reason::MissingObject, reference.name, message);
    finding = match meant {
        Some(meant) => finding
            .related(name_of(meant), format!("{} is named here", meant.id()))
            .help(format!("did you mean {}? Write both names in the same way", quoted(meant.name))),
        None => {
            finding.help(format!("make the {kind} whenever it is used, or name one that exists"))
        }
    };
    if let Some((Likeness::Misspelt, _, meant)) = alike {
        finding = finding.cure(Cure::Replace(meant.name.to_owned()));
    }
    Some(BrokenLink {
        absent: Some((kind, name)),
        ..BrokenLink::new(reference.from, holds, finding)
    })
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
