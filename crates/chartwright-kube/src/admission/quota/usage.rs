//! What one object takes of a quota, and which quotas it falls under.

use std::collections::HashMap;

use crate::admission::amounts::{self, Amount};
use crate::admission::contents::Contents;
use crate::admission::requests::Request;
use crate::field::Field;
use crate::placement::CLASS_ANNOTATION;
use crate::quantity::Quantity;
use crate::selector::{PREFERRED, REQUIRED, Requirement};
use crate::update::data::{Cursor, Data};

/// The kinds that a quota can count without `count/`.
const COUNTED: [&str; 7] = [
    "configmaps",
    "persistentvolumeclaims",
    "pods",
    "replicationcontrollers",
    "resourcequotas",
    "secrets",
    "services",
];

/// By the names that a quota's `hard` has.
pub(super) type Usage<'a> = HashMap<String, Amount<'a>>;

pub(super) fn usage<'a>(request: &Request<'a>, contents: &Contents<'_, 'a>) -> Usage<'a> {
    let (data, resource) = (&request.data, request.resource(contents));
    let counted = |count: usize, field| Amount::new(Quantity::whole(count as i64), field);
    let one = counted(1, request.origin.root.at("metadata.name"));
    let mut usage = Usage::new();
    if !request.group().is_empty() {
        usage.insert(format!("count/{resource}.{}", request.group()), one);
        return usage;
    }
    usage.insert(format!("count/{resource}"), one);
    if COUNTED.contains(&&*resource) {
        usage.insert(resource.to_string(), one);
    }
    match request.kind {
        "Pod" => {
            for (name, amount) in amounts::with_overhead(data, "requests") {
                usage.insert(format!("requests.{name}"), amount);
                if !name.contains('/') {
                    usage.insert(name.to_owned(), amount);
                }
            }
            for (name, amount) in amounts::with_overhead(data, "limits") {
                if matches!(name, "cpu" | "memory" | "ephemeral-storage") {
                    usage.insert(format!("limits.{name}"), amount);
                }
            }
        }
        "PersistentVolumeClaim" => {
            let size = amounts::amounts(data.at("spec.resources.requests")).remove("storage");
            usage.extend(size.map(|size| ("requests.storage".to_owned(), size)));
            let annotated = data.at("metadata.annotations").get(CLASS_ANNOTATION);
            let class =
                if annotated.is_present() { annotated } else { data.at("spec.storageClassName") };
            let prefix = format!("{}.storageclass.storage.k8s.io", class.text());
            usage.insert(format!("{prefix}/persistentvolumeclaims"), counted(1, class.field));
            usage.extend(size.map(|size| (format!("{prefix}/requests.storage"), size)));
        }
        "Service" => {
            let kind = data.at("spec.type");
            let node_ports =
                data.at("spec.ports").items().filter(|it| it.get("nodePort").is_present());
            usage.insert("services.nodeports".to_owned(), counted(node_ports.count(), kind.field));
            let balancers = usize::from(kind.text() == "LoadBalancer");
            usage.insert("services.loadbalancers".to_owned(), counted(balancers, kind.field));
        }
        _ => {}
    }
    usage
}

/// Whether the object is within all scopes of the quota that has this `spec`.
pub(super) fn is_in_scope(request: &Request<'_>, spec: Field<'_>) -> bool {
    let plain = spec.get("scopes").strings().map(|key| Requirement {
        key,
        operator: "Exists",
        values: vec![],
    });
    let selected = spec.at("scopeSelector.matchExpressions").items();
    let selected =
        selected.map(|it| Requirement { key: it.get("scopeName").text(), ..Requirement::new(it) });
    let data = &request.data;
    let named = |path| Some(data.at(path).text()).filter(|name| !name.is_empty());
    plain.chain(selected).all(|scope| match scope.key {
        "VolumeAttributesClass" => {
            request.is_claim() && scope.admits(named("spec.volumeAttributesClassName"))
        }
        _ if !request.is_pod() => false,
        "Terminating" => data.at("spec.activeDeadlineSeconds").is_present(),
        "NotTerminating" => !data.at("spec.activeDeadlineSeconds").is_present(),
        "BestEffort" => amounts::quality_of_service(data) == "BestEffort",
        "NotBestEffort" => amounts::quality_of_service(data) != "BestEffort",
        "PriorityClass" => scope.admits(named("spec.priorityClassName")),
        "CrossNamespacePodAffinity" => looks_across_namespaces(data),
        _ => false,
    })
}

fn looks_across_namespaces(pod: &Data<'_>) -> bool {
    let is_across = |term: Cursor<'_, '_>| {
        term.get("namespaces").is_present() || term.get("namespaceSelector").is_present()
    };
    ["spec.affinity.podAffinity", "spec.affinity.podAntiAffinity"].into_iter().any(|path| {
        let preferred = pod.at(path).get(PREFERRED).items().map(|it| it.get("podAffinityTerm"));
        pod.at(path).get(REQUIRED).items().chain(preferred).any(is_across)
    })
}
