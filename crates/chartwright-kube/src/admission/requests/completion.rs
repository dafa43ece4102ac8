//! What the server makes of an object before the validating steps see it.

use super::controllers::{RANDOM, label_for_job};
use super::{Request, map, pod, push, set};
use crate::admission::contents::Contents;
use crate::object::Object;
use crate::placement::{Class, class_field};
use crate::schema::Type;
use crate::update::data::{Data, Value};
use crate::update::server::{UnknownFields, decoded, type_of};

/// What version 1 of an autoscaler has in place of metrics.
pub(in crate::admission) const CPU_TARGET: &str = "targetCPUUtilizationPercentage";
/// The target of an autoscaler that states none, in percent.
const USUAL_CPU: i64 = 80;

pub(super) fn completed<'a>(mut request: Request<'a>, contents: &Contents<'_, 'a>) -> Request<'a> {
    if request.is_pod() {
        pod::default_requests(&mut request.data);
    }
    request.data = decoded(request.data, request.of, UnknownFields::Dropped);
    let (group, kind) = (request.group(), request.kind);
    let data = &mut request.data;
    identify(data, kind, request.namespace);
    match (group, kind) {
        ("", "Pod") => return pod::admitted(request, contents),
        ("", "PersistentVolumeClaim") => claim(data, contents),
        ("", "PersistentVolume") => protect(data, "kubernetes.io/pv-protection"),
        ("", "Service") => data.at_mut("spec").map_or((), service),
        ("", "LimitRange") => data.items_mut("spec.limits").iter_mut().for_each(limit_range_item),
        ("batch", "Job") => job(data),
        ("apps", "DaemonSet") => {
            set(
                data,
                "metadata.annotations",
                "deprecated.daemonset.template.generation",
                Value::text("1"),
            );
        }
        ("", "ReplicationController") if !data.at("metadata.labels").is_present() => {
            inherit_labels(data)
        }
        ("apps", "StatefulSet") => {
            data.items_mut("spec.volumeClaimTemplates").iter_mut().for_each(claim_template)
        }
        ("autoscaling", "HorizontalPodAutoscaler") if request.api_version == "autoscaling/v1" => {
            data.at_mut("spec").map_or((), |it| it.default(CPU_TARGET, Value::Int(USUAL_CPU)))
        }
        ("autoscaling", "HorizontalPodAutoscaler") => data.at_mut("spec").map_or((), autoscaler),
        ("networking.k8s.io", "Ingress") => ingress(data, contents),
        _ => {}
    }
    request
}

/// An object that the cluster holds, and its type. `namespace` is empty for a kind that has none.
pub(in crate::admission) fn as_stored<'a>(
    object: &Object<'a>,
    namespace: &'a str,
    contents: &Contents<'_, 'a>,
) -> (Data<'a>, Type<'a>) {
    let of = type_of(object, contents.catalog);
    let mut data = decoded(Data::read(object.root), of, UnknownFields::Kept);
    identify(&mut data, object.kind, namespace);
    if object.kind == "LimitRange" {
        data.items_mut("spec.limits").iter_mut().for_each(limit_range_item);
    }
    (data, of)
}

fn identify<'a>(data: &mut Data<'a>, kind: &str, namespace: &'a str) {
    let Some(metadata) = data.map_at("metadata") else { return };
    metadata
        .default("name", Value::text(format!("{}{RANDOM}", metadata.at("generateName").text())));
    if !namespace.is_empty() {
        metadata.default("namespace", Value::text(namespace));
    }
    for key in ["uid", "creationTimestamp", "managedFields"] {
        metadata.default(key, Value::Assigned);
    }
    if kind == "Namespace" {
        let name = Value::text(metadata.at("name").text().to_owned());
        set(metadata, "labels", "kubernetes.io/metadata.name", name);
        if let Some(spec) = data.map_at("spec").filter(|it| !it.has("finalizers")) {
            push(spec, "finalizers", Value::text("kubernetes"));
        }
    } else if !matches!(kind, "Service" | "PersistentVolumeClaim") && data.has("spec") {
        set(data, "metadata", "generation", Value::Assigned);
    }
}

fn protect<'a>(data: &mut Data<'a>, finalizer: &'a str) {
    let is_protected = data.at("metadata.finalizers").items().any(|it| it.text() == finalizer);
    if let Some(metadata) = data.at_mut("metadata").filter(|_| !is_protected) {
        push(metadata, "finalizers", Value::text(finalizer));
    }
}

fn claim<'a>(data: &mut Data<'a>, contents: &Contents<'_, 'a>) {
    protect(data, "kubernetes.io/pvc-protection");
    let classes = contents.all("storage.k8s.io", "StorageClass", "");
    let defaults = classes.filter(|it| Class::new(it.object, false).is_default());
    let newest = defaults.max_by_key(|it| it.object.root.at("metadata.creationTimestamp").text());
    if let Some(class) = newest.filter(|_| !class_field(data.field).is_present()) {
        set(data, "spec", "storageClassName", Value::text(class.object.name));
    }
}

fn claim_template(template: &mut Data<'_>) {
    template.default("apiVersion", Value::text("v1"));
    template.default("kind", Value::text("PersistentVolumeClaim"));
    set(template, "status", "phase", Value::text("Pending"));
}

fn ingress<'a>(data: &mut Data<'a>, contents: &Contents<'_, 'a>) {
    let is_default = |class: &Object<'_>| {
        let annotations = class.root.at("metadata.annotations");
        annotations.get("ingressclass.kubernetes.io/is-default-class").text() == "true"
    };
    let mut classes = contents.all("networking.k8s.io", "IngressClass", "").map(|it| it.object);
    let is_named = data.at("metadata.annotations").get("kubernetes.io/ingress.class").is_present();
    if let Some((class, spec)) =
        classes.find(|it| !is_named && is_default(it)).zip(data.at_mut("spec"))
    {
        spec.default("ingressClassName", Value::text(class.name));
    }
}

/// Addresses and ports are allocated before admission.
fn service(spec: &mut Data<'_>) {
    let kind = spec.at("type").text().to_owned();
    if kind == "ExternalName" {
        return;
    }
    let is_headless = spec.at("clusterIP").text() == "None";
    let policy =
        if is_headless && !spec.has("selector") { "RequireDualStack" } else { "SingleStack" };
    spec.default("ipFamilyPolicy", Value::text(policy));
    spec.default("ipFamilies", Value::Assigned);
    spec.default("clusterIP", Value::Assigned);
    if let Some(address) = spec.at("clusterIP").value().cloned().filter(|_| !spec.has("clusterIPs"))
    {
        push(spec, "clusterIPs", address);
    }
    if kind == "NodePort" || spec.at("allocateLoadBalancerNodePorts").is_true() {
        spec.items_mut("ports").iter_mut().for_each(|it| it.default("nodePort", Value::Assigned));
    }
    if kind == "LoadBalancer" && spec.at("externalTrafficPolicy").text() == "Local" {
        spec.default("healthCheckNodePort", Value::Assigned);
    }
}

fn job(data: &mut Data<'_>) {
    if !data.at("spec.manualSelector").is_true() {
        let name = data.at("metadata.name").text().to_owned();
        // A Job with no labels shares the map of its template, unless that has none.
        let shares_labels = !data.at("metadata.labels").is_present();
        label_for_job(data, "spec.template.metadata.labels", &name);
        set(
            data,
            "spec.selector.matchLabels",
            "batch.kubernetes.io/controller-uid",
            Value::Assigned,
        );
        if shares_labels && data.at("spec.template.metadata.labels").is_written() {
            label_for_job(data, "metadata.labels", &name);
            inherit_labels(data);
        }
    } else if !data.at("metadata.labels").is_present() {
        inherit_labels(data);
    }
}

fn inherit_labels(data: &mut Data<'_>) {
    let labels = data.at("spec.template.metadata.labels").data.cloned();
    if let Some((metadata, labels)) = data.at_mut("metadata").zip(labels) {
        metadata.insert("labels", labels);
    }
}

fn autoscaler(spec: &mut Data<'_>) {
    if !spec.has("metrics") {
        push(spec, "metrics", cpu_metric(spec, USUAL_CPU));
    }
    let Some(behavior) = spec.at_mut("behavior") else { return };
    let policies: [(_, &[_]); 2] =
        [("scaleUp", &[("Pods", 4), ("Percent", 100)]), ("scaleDown", &[("Percent", 100)])];
    for (direction, policies) in policies {
        let Some(rules) = behavior.map_at(direction) else { continue };
        rules.default("selectPolicy", Value::text("Max"));
        if direction == "scaleUp" {
            rules.default("stabilizationWindowSeconds", Value::Int(0));
        }
        for (kind, value) in if rules.has("policies") { &[] } else { policies } {
            let policy = [
                ("type", Value::text(*kind)),
                ("value", Value::Int(*value)),
                ("periodSeconds", Value::Int(15)),
            ];
            push(rules, "policies", map(rules, policy));
        }
    }
}

/// An autoscaler's metric that aims at this percentage of the CPU requests.
pub(in crate::admission) fn cpu_metric<'a>(place: &Data<'a>, percent: i64) -> Value<'a> {
    let target =
        [("type", Value::text("Utilization")), ("averageUtilization", Value::Int(percent))];
    let resource = map(place, [("name", Value::text("cpu")), ("target", map(place, target))]);
    map(place, [("type", Value::text("Resource")), ("resource", resource)])
}

/// For containers, `max` stands in for `default`, and that or else `min` for `defaultRequest`.
fn limit_range_item(item: &mut Data<'_>) {
    if item.at("type").text() != "Container" {
        return;
    }
    for (from, to) in [("max", "default"), ("default", "defaultRequest"), ("min", "defaultRequest")]
    {
        pod::fill_from(item, from, to);
    }
}
