//! Replica counts that cannot be placed one by one.

use chartwright_check::Code;

use super::{CLAIM_SPEC, check, codes, pending, workload};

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
