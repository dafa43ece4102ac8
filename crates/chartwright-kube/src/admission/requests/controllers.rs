//! The pods, claims, ReplicaSets and Jobs that controllers make of a workload's templates.
//!
//! Where a real name ends in a hash or in random letters, others of the same form stand in.

use super::completion::completed;
use super::{Request, map, push, set};
use crate::admission::contents::Contents;
use crate::field::Field;
use crate::schema::{Resource, Type};
use crate::update::data::{Cursor, Data, Value};

const HASH: &str = "5d8f7c9b64";
pub(super) const RANDOM: &str = "x7k2p";
const MINUTE: &str = "29460000";
const NO_PODS: &str = "no pod is made until the workload is scaled up or resumed";
const BETWEEN: &str =
    "a Deployment gets no pods without its ReplicaSet, which takes the labels of the pods";

pub(super) fn made_for<'a>(own: &Request<'a>, contents: &Contents<'_, 'a>) -> Vec<Request<'a>> {
    if own.origin.pod_template().is_none() {
        return Vec::new();
    }
    let count = pod_count(own, contents);
    let make = |api_version, kind, template: Cursor<'_, 'a>, name: String| {
        let mut data = template.data?.clone();
        let resource = Resource::find(api_version, kind)?;
        data.insert("apiVersion", data.with(Value::text(api_version)));
        data.insert("kind", data.with(Value::text(kind)));
        set(&mut data, "metadata", "name", Value::text(name));
        Some(Request {
            api_version,
            kind,
            of: Type::Builtin(resource.shape(contents.catalog.minor)),
            data,
            old: None,
            is_made: true,
            count,
            doubt: (count.0 == 0).then_some(NO_PODS),
            without_token: None,
            ..*own
        })
    };
    let (name, spec) = (own.name(), own.data.at("spec"));
    let mut made = Vec::new();
    let (owner, template) = match (own.group(), own.kind) {
        ("", "Pod") => (None, spec.emptied()),
        ("apps", "Deployment") => {
            (Some(("ReplicaSet", format!("{name}-{HASH}"))), spec.get("template"))
        }
        ("batch", "CronJob") => {
            (Some(("Job", format!("{name}-{MINUTE}"))), spec.at("jobTemplate.spec.template"))
        }
        (_, kind) => (Some((kind, name.to_owned())), spec.get("template")),
    };
    let mut pod_name = name.to_owned();
    if let Some((kind, owner)) = &owner {
        let first = spec.at("ordinals.start").int().unwrap_or(0).to_string();
        pod_name = format!("{owner}-{}", if *kind == "StatefulSet" { &first } else { RANDOM });
        made.extend(make("v1", "Pod", template, pod_name.clone()).map(|mut pod| {
            own_by(&mut pod.data, kind, owner);
            set(&mut pod.data, "metadata", "generateName", Value::text(format!("{owner}-")));
            add_to_pod(&mut pod.data, own, owner, first);
            pod
        }));
    }

    let pod = if own.is_pod() { spec } else { template.get("spec") };
    let ephemeral = pod.get("volumes").items().map(|volume| {
        let name = format!("{pod_name}-{}", volume.get("name").text());
        (volume.at("ephemeral.volumeClaimTemplate"), name, pod.emptied())
    });
    let of_set = spec.get("volumeClaimTemplates").items().map(|it| {
        (
            it,
            format!("{}-{pod_name}", it.at("metadata.name").text()),
            spec.at("selector.matchLabels"),
        )
    });
    for (template, name, labels) in ephemeral.chain(of_set) {
        made.extend(make("v1", "PersistentVolumeClaim", template, name).map(|mut claim| {
            for key in labels.keys() {
                let value = Value::text(labels.get(key).text().to_owned());
                set(&mut claim.data, "metadata.labels", key, value);
            }
            claim
        }));
    }

    if let Some((kind, between)) = owner.filter(|(kind, _)| *kind != own.kind) {
        let request = match kind {
            "Job" => make("batch/v1", kind, spec.get("jobTemplate"), between),
            _ => make("apps/v1", kind, own.data.cursor(), between).map(replica_set),
        };
        made.extend(request.map(|mut request| {
            own_by(&mut request.data, own.kind, name);
            Request { count: (1, own.count.1), ..request }
        }));
    }
    made.into_iter().map(|it| completed(it, contents)).collect()
}

/// Decoding drops what a ReplicaSet does not have.
fn replica_set(mut request: Request<'_>) -> Request<'_> {
    let data = &mut request.data;
    data.remove("metadata.labels");
    let labels = data.at("spec.template.metadata.labels").data.cloned();
    data.at_mut("metadata")
        .zip(labels)
        .into_iter()
        .for_each(|(it, labels)| it.insert("labels", labels));
    for path in ["metadata.labels", "spec.selector.matchLabels", "spec.template.metadata.labels"] {
        set(data, path, "pod-template-hash", Value::text(HASH));
    }
    Request { doubt: request.doubt.or(Some(BETWEEN)), ..request }
}

/// How many of a workload's pods run at once, at least. One stands for a DaemonSet's or a Job's.
fn pod_count<'a>(own: &Request<'a>, contents: &Contents<'_, 'a>) -> (i64, Field<'a>) {
    let spec = own.origin.root.get("spec");
    let job = if own.kind == "CronJob" { spec.at("jobTemplate.spec") } else { spec };
    let stated = |field: Field<'a>| (field.int().unwrap_or(1), field);
    let count = match (own.kind, contents.autoscaler(own.namespace, own.origin)) {
        ("Job" | "CronJob", _) => (1.min(stated(job.get("parallelism")).0), job.get("parallelism")),
        (_, Some(scaler)) if spec.get("replicas").int() != Some(0) => {
            stated(scaler.root.at("spec.minReplicas"))
        }
        _ => stated(spec.get("replicas")),
    };
    let is_halted = count.0 <= 0 || [spec, job].iter().any(|it| it.get("suspend").is_true());
    if is_halted { (0, count.1) } else { count }
}

fn own_by<'a>(data: &mut Data<'a>, kind: &'a str, name: &str) {
    let api_version = match kind {
        "ReplicationController" => "v1",
        "Job" | "CronJob" => "batch/v1",
        _ => "apps/v1",
    };
    let owner = [
        ("apiVersion", Value::text(api_version)),
        ("kind", Value::text(kind)),
        ("name", Value::text(name.to_owned())),
        ("uid", Value::Assigned),
        ("controller", Value::Bool(true)),
        ("blockOwnerDeletion", Value::Bool(true)),
    ];
    let owner = map(data, owner);
    if let Some(metadata) = data.at_mut("metadata") {
        metadata.remove("ownerReferences");
        push(metadata, "ownerReferences", owner);
    }
}

/// `first` is the ordinal of a StatefulSet's first pod.
fn add_to_pod<'a>(pod: &mut Data<'a>, workload: &Request<'a>, owner: &str, first: String) {
    let name = Value::text(pod.at("metadata.name").text().to_owned());
    let mut label = |key, value| set(pod, "metadata.labels", key, value);
    match workload.kind {
        "Deployment" => label("pod-template-hash", Value::text(HASH)),
        "DaemonSet" => {
            label("controller-revision-hash", Value::text(HASH));
            label("pod-template-generation", Value::text("1"));
            bind_to_node(pod);
        }
        "StatefulSet" => {
            label("controller-revision-hash", Value::text(format!("{owner}-{HASH}")));
            label("statefulset.kubernetes.io/pod-name", name.clone());
            label("apps.kubernetes.io/pod-index", Value::text(first));
            set(pod, "spec", "hostname", name);
            let service = workload.data.at("spec.serviceName").text();
            set(pod, "spec", "subdomain", Value::text(service.to_owned()));
            mount_claims(pod, workload.data.at("spec.volumeClaimTemplates"));
        }
        "Job" | "CronJob" => {
            if workload.kind == "CronJob" {
                label_for_job(pod, "metadata.labels", owner);
            }
            if let Some(metadata) = pod.at_mut("metadata") {
                push(metadata, "finalizers", Value::text("batch.kubernetes.io/job-tracking"));
            }
        }
        _ => {}
    }
}

/// The labels that tie pods to their Job.
pub(super) fn label_for_job<'a>(data: &mut Data<'a>, path: &'a str, job: &str) {
    for key in ["job-name", "batch.kubernetes.io/job-name"] {
        set(data, path, key, Value::text(job.to_owned()));
    }
    for key in ["controller-uid", "batch.kubernetes.io/controller-uid"] {
        set(data, path, key, Value::Assigned);
    }
}

/// A claim template replaces the volume of its name.
fn mount_claims<'a>(pod: &mut Data<'a>, templates: Cursor<'_, 'a>) {
    let pod_name = pod.at("metadata.name").text().to_owned();
    let Some(spec) = pod.at_mut("spec") else { return };
    for name in templates.items().map(|it| it.at("metadata.name").text()) {
        if let Some(Value::List(volumes)) = spec.at_mut("volumes").map(|it| &mut it.value) {
            volumes.retain(|volume| volume.at("name").text() != name);
        }
        let claim = map(spec, [("claimName", Value::text(format!("{name}-{pod_name}")))]);
        let volume = [("name", Value::text(name.to_owned())), ("persistentVolumeClaim", claim)];
        let volume = map(spec, volume);
        push(spec, "volumes", volume);
    }
}

/// A DaemonSet's pod names its node, and stays on it whatever state that is in.
fn bind_to_node(pod: &mut Data<'_>) {
    set(pod, "spec.affinity.nodeAffinity", crate::selector::REQUIRED, Value::Assigned);
    let Some(spec) = pod.at_mut("spec") else { return };
    let conditions = [
        ("node.kubernetes.io/not-ready", "NoExecute"),
        ("node.kubernetes.io/unreachable", "NoExecute"),
        ("node.kubernetes.io/disk-pressure", "NoSchedule"),
        ("node.kubernetes.io/memory-pressure", "NoSchedule"),
        ("node.kubernetes.io/pid-pressure", "NoSchedule"),
        ("node.kubernetes.io/unschedulable", "NoSchedule"),
        ("node.kubernetes.io/network-unavailable", "NoSchedule"),
    ];
    let count = conditions.len() - usize::from(!spec.at("hostNetwork").is_true());
    for (key, effect) in conditions.into_iter().take(count) {
        let toleration = [("key", key), ("operator", "Exists"), ("effect", effect)];
        let toleration = map(spec, toleration.map(|(key, text)| (key, Value::text(text))));
        push(spec, "tolerations", toleration);
    }
}
