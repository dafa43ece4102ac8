//! What the cluster adds to an object that is in it, and what it keeps through an update.

use std::collections::HashSet;

use crate::object::Object;
use crate::placement::class_field;
use crate::update::data::{Cursor, Data, Origin, Value};
use crate::update::surroundings::Surroundings;

const JOB_LABELS: [&str; 4] = [
    "batch.kubernetes.io/controller-uid",
    "batch.kubernetes.io/job-name",
    "controller-uid",
    "job-name",
];

/// `live` is `object`, decoded.
pub(in crate::update) fn assign<'a>(
    live: &mut Data<'a>,
    object: &Object<'a>,
    namespace: Option<&'a str>,
    around: &Surroundings<'a>,
) {
    let described = around.described(object, namespace).map(|it| it.root.get("spec"));
    let Some(spec) = live.at_mut("spec") else {
        return;
    };
    let mut fill = |key, otherwise: Option<Value<'a>>| {
        let known = described.map(|spec| Some(spec.get(key)).filter(|it| it.is_present()));
        if let Some(value) = known.map_or(otherwise, |it| it.map(|it| Data::read(it).value)) {
            spec.default(key, value);
        }
    };
    match (object.group(), object.kind) {
        ("", "PersistentVolumeClaim") => {
            fill("volumeName", Some(Value::Assigned));
            if !class_field(object.root).is_present() {
                let class = around.default_class();
                fill(
                    "storageClassName",
                    class.map_or(Some(Value::Assigned), |it| it.map(Value::text)),
                );
            }
        }
        ("", "Service") => {
            ["clusterIP", "ipFamilies", "healthCheckNodePort"]
                .into_iter()
                .for_each(|key| fill(key, None));
        }
        ("batch", "Job") if !spec.at("manualSelector").is_true() => {
            if let Some(labels) = spec.map_at("template.metadata.labels") {
                JOB_LABELS.into_iter().for_each(|key| labels.default(key, Value::Assigned));
            }
            if let Some(labels) = spec.map_at("selector.matchLabels") {
                labels.default(JOB_LABELS[0], Value::Assigned);
            }
        }
        _ => {}
    }
}

/// A Service keeps its addresses, and loses those unchanged fields that its new type cannot have.
pub(in crate::update) fn carry_over<'a>(
    live: &Data<'a>,
    updated: &mut Data<'a>,
    object: &Object<'_>,
) {
    let (("", "Service"), Some(spec)) = ((object.group(), object.kind), updated.at_mut("spec"))
    else {
        return;
    };
    let was = live.at("spec");
    let members = [
        "clusterIP",
        "clusterIPs",
        "ipFamilies",
        "ipFamilyPolicy",
        "internalTrafficPolicy",
        "externalTrafficPolicy",
        "healthCheckNodePort",
        "allocateLoadBalancerNodePorts",
        "loadBalancerClass",
    ];
    for key in members.into_iter().filter(|key| applies(was, key)) {
        let old = was.get(key);
        if !applies(spec.cursor(), key) {
            if spec.at(key).value() == old.value() {
                spec.remove(key);
            }
        } else if let Some(old) = old.data
            && matches!(key, "clusterIP" | "healthCheckNodePort")
            && !spec.has(key)
        {
            spec.insert(key, old.clone().moved(spec.field.get(key), Origin::Kept));
        }
    }
    let (had, has) = (node_ports(was), node_ports(spec.cursor()));
    if !applies(spec.cursor(), "nodePort") && has.is_subset(&had) {
        spec.items_mut("ports").iter_mut().for_each(|port| drop(port.remove("nodePort")));
    }
}

fn node_ports(spec: Cursor<'_, '_>) -> HashSet<i64> {
    spec.get("ports").items().filter_map(|port| port.get("nodePort").int()).collect()
}

/// Whether a Service of this `spec` can have the member `key`.
fn applies(spec: Cursor<'_, '_>, key: &str) -> bool {
    let kind = spec.get("type").text();
    let has_node_ports = matches!(kind, "NodePort" | "LoadBalancer");
    match key {
        "nodePort" => has_node_ports,
        "externalTrafficPolicy" => {
            has_node_ports || kind == "ClusterIP" && spec.get("externalIPs").is_present()
        }
        "healthCheckNodePort" => {
            kind == "LoadBalancer" && spec.get("externalTrafficPolicy").text() == "Local"
        }
        "allocateLoadBalancerNodePorts" | "loadBalancerClass" => kind == "LoadBalancer",
        _ => kind != "ExternalName",
    }
}
