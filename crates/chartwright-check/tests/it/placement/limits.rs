//! Very many replicas, and more nodes than are compared for one pod.

use chartwright_check::Code;

use super::{CLAIM_SPEC, apart_by, check, codes, pending, workload};

#[test]
fn two_billion_replicas() {
    let manifest = workload("Deployment", "web", "replicas: 2000000000", "");
    assert_eq!(pending(&check(&manifest, "minikube")), 2_000_000_000 - 110);
}

#[test]
fn two_billion_claims() {
    let templates =
        format!("volumeClaimTemplates: [{{metadata: {{name: data}}, spec: {{{CLAIM_SPEC}}}}}]");
    let own = format!("replicas: 2000000000, podManagementPolicy: Parallel, {templates}");
    let report = check(&workload("StatefulSet", "db", &own, ""), "kind");
    assert_eq!(pending(&report), 2_000_000_000 - 110);
    assert_eq!(report.placement().unwrap().claims.len(), 10_000);
}

#[test]
fn replicas_past_the_limit_are_pending_only_where_that_is_certain() {
    let node =
        "{apiVersion: v1, kind: Node, metadata: {name: big}, status: {allocatable: {pods: 20000}}}";
    let with_replicas =
        |count| check(&workload("Deployment", "web", &format!("replicas: {count}"), ""), node);
    let (fitting, excessive) = (with_replicas(15_000), with_replicas(50_000));
    assert_eq!((pending(&fitting), codes(&fitting)), (0, vec![Code::ClusterNeeds]));
    assert_eq!((pending(&excessive), codes(&excessive)[0]), (30_000, Code::UnschedulablePod));
}

/// So many nodes, spread over three zones.
fn nodes(count: usize) -> String {
    let node = |number: usize| {
        let labels = format!("{{kubernetes.io/hostname: n{number}, zone: z{}}}", number % 3);
        format!(
            "---\n{{apiVersion: v1, kind: Node, metadata: {{name: n{number}, labels: {labels}}}, \
             status: {{allocatable: {{pods: 110}}}}}}\n"
        )
    };
    (0..count).map(node).collect()
}

#[test]
fn a_pod_is_pending_only_if_no_node_of_a_large_cluster_fits() {
    let apart = apart_by("kubernetes.io/hostname", "web");
    let manifest = workload("Deployment", "web", "replicas: 253", &apart);
    assert_eq!(pending(&check(&manifest, &nodes(250))), 3);
}

#[test]
fn spread_and_affinity_hold_in_a_large_cluster() {
    let term = "topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}";
    let spread = format!(
        "topologySpreadConstraints: [{{maxSkew: 1, whenUnsatisfiable: DoNotSchedule, {term}}}]"
    );
    let spread = workload("Deployment", "web", "replicas: 600", &spread);
    assert_eq!(pending(&check(&spread, &nodes(250))), 0);
    let together = apart_by("kubernetes.io/hostname", "web").replace("podAntiA", "podA");
    let together = workload("Deployment", "web", "replicas: 111", &together);
    assert_eq!(pending(&check(&together, &nodes(250))), 1);
}
