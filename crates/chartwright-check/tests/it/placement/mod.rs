//! Placement: agreement with the real scheduler, and what the findings say.

mod causes;
mod clusters;
mod limits;
mod needs;
mod recorded;
mod warnings;

use chartwright_check::{Checker, Cluster, Code, Report};

/// Checks `manifest` on a preset or a cluster's description, or with no cluster for `""`.
fn check(manifest: &str, cluster: &str) -> Report {
    let mut checker = Checker::new();
    if !cluster.is_empty() {
        let described = || Cluster::from_yaml(cluster).unwrap();
        checker = checker.cluster(Cluster::preset(cluster).unwrap_or_else(described));
    }
    checker.manifests([("m.yaml", manifest)])
}

fn codes(report: &Report) -> Vec<Code> {
    report.diagnostics().iter().map(|finding| finding.code).collect()
}

fn messages(report: &Report) -> Vec<&str> {
    report.diagnostics().iter().map(|finding| finding.message.as_str()).collect()
}

fn pending(report: &Report) -> u64 {
    report.placement().unwrap().pending_pods.values().sum()
}

/// `own` and `pod` are further entries of the workload's spec and of its pods', in flow style.
fn workload(kind: &str, name: &str, own: &str, pod: &str) -> String {
    let template =
        format!("{{metadata: {{labels: {{app: {name}}}}}, spec: {{{}}}}}", pod_spec(pod));
    let spec =
        format!("{{selector: {{matchLabels: {{app: {name}}}}}, template: {template}, {own}}}");
    format!("---\napiVersion: apps/v1\nkind: {kind}\nmetadata: {{name: {name}}}\nspec: {spec}\n")
}

fn pod_spec(entries: &str) -> String {
    if entries.contains("containers:") {
        entries.to_owned()
    } else {
        format!("{}, {entries}", requesting("0"))
    }
}

fn requesting(cpu: &str) -> String {
    format!("containers: [{{name: main, image: app, resources: {{requests: {{cpu: {cpu}}}}}}}]")
}

/// `events` is empty for an object that is not a hook.
fn metadata(name: &str, events: &str, weight: i64) -> String {
    let hook =
        format!(", annotations: {{helm.sh/hook: '{events}', helm.sh/hook-weight: '{weight}'}}");
    format!("metadata: {{name: {name}{}}}", if events.is_empty() { "" } else { &hook })
}

fn job(metadata: &str, pod: &str) -> String {
    let spec = format!("{{template: {{spec: {{restartPolicy: Never, {}}}}}}}", pod_spec(pod));
    format!("---\napiVersion: batch/v1\nkind: Job\n{metadata}\nspec: {spec}\n")
}

const CLAIM_SPEC: &str = "accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}";
const MOUNTS_DATA: &str = "volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]";

fn data_claim(entries: &str) -> String {
    format!(
        "---\napiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {{name: data}}\nspec: {{{CLAIM_SPEC}, {entries}}}\n"
    )
}

fn apart_by(key: &str, app: &str) -> String {
    let term = format!("{{topologyKey: {key}, labelSelector: {{matchLabels: {{app: {app}}}}}}}");
    format!(
        "affinity: {{podAntiAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: [{term}]}}}}"
    )
}
