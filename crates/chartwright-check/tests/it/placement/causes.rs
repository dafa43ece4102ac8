//! Each finding names the real cause, at the field that a person would edit.

use chartwright_check::Code::{
    self, ClusterNeeds, HeldPod, IgnoredVolume, MissingClaim, SharedClaim, UnboundClaim,
    UnknownField, UnschedulablePod,
};

use super::recorded::Scenario;
use super::{check, codes, data_claim, messages, workload};

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";

/// The scenario has one finding, at a field whose path ends so, and its text has these words.
#[track_caller]
fn assert_cause(scenario: &str, code: Code, field: &str, words: &str) {
    let report = Scenario::named(scenario).check();
    let text = report.to_text(false);
    let [finding] = report.diagnostics() else { panic!("not one finding:\n{text}") };
    assert_eq!(finding.code, code, "{text}");
    assert!(finding.field.as_ref().unwrap().ends_with(field), "{:?}", finding.field);
    assert!(finding.location.is_some() && finding.help.is_some(), "{text}");
    assert!(text.contains(words), "{text}");
}

#[track_caller]
fn assert_unschedulable(scenario: &str, field: &str, words: &str) {
    assert_cause(scenario, UnschedulablePod, field, words);
}

#[test]
fn anti_affinity_is_blamed_and_not_the_claims() {
    assert_unschedulable(
        "story1-required-1-node",
        REQUIRED,
        "3 replicas need 3 nodes, and the cluster has 1",
    );
    assert_unschedulable(
        "statefulset-waiting-claims-of-pending-pods",
        REQUIRED,
        "add 1 node, lower the replicas to 2",
    );
    assert_unschedulable("anti-affinity-by-zone", REQUIRED, "zones, and the cluster has");
    assert_unschedulable("statefulset-ordered-stops", REQUIRED, "never makes the other 2");
}

#[test]
fn other_pods() {
    assert_unschedulable("anti-affinity-namespaces-list", REQUIRED, "a pod that matches `app=old`");
    assert_unschedulable(
        "anti-affinity-of-existing-pod-in-zone",
        "labels",
        "the anti-affinity of Pod/old",
    );
    assert_unschedulable("pod-affinity-target-absent", REQUIRED, "there is none near");
    assert_unschedulable("hostport-3-on-2", "hostPort", "is taken on `node-1` and `node-2`");
    assert_unschedulable("spread-min-domains", "maxSkew", "`minDomains` asks for");
    assert_unschedulable(
        "spread-tainted-zone-counts",
        "maxSkew",
        "the taint `dedicated=db:NoSchedule` rules out `n2`",
    );
}

#[test]
fn nodes() {
    assert_unschedulable("taint-no-execute", "tolerations", "`n1` has the taint `a:NoExecute`");
    assert_unschedulable("node-cordoned", "tolerations", "`n1` is cordoned");
    assert_unschedulable("node-fields-and-expressions", REQUIRED, "no node matches");
    assert_unschedulable(
        "job-default",
        "requests.cpu",
        "requests 9 of `cpu`, and `n1` has at most 4",
    );
    assert_unschedulable("fit-init-limit-only", "limits.memory", "other pods leave less");
    assert_unschedulable("fit-pod-count", "replicas", "no room for more pods");
}

#[test]
fn a_wrong_label_or_node_name_lists_the_right_ones() {
    let labelled =
        workload("Deployment", "web", "", "nodeSelector: {topology.kubernetes.io/zone: b}");
    assert!(check(&labelled, "cloud").to_text(false).contains("`zone-a`, `zone-b` and `zone-c`"));
    let named = workload("Deployment", "web", "", "nodeName: laptop");
    assert_eq!(
        messages(&check(&named, "minikube")),
        ["1 pod will never start: there is no node `laptop`"]
    );
}

#[test]
fn volumes_out_of_reach() {
    assert_unschedulable("story3-immediate-other-zone", "claimName", "WaitForFirstConsumer");
    assert_unschedulable("story3-static-other-pool", "claimName", "and the pod can run only on");
    assert_unschedulable("story3-wait-zone-not-allowed", "claimName", "allowedTopologies");
    assert_unschedulable("class-no-provisioner-waiting", "claimName", "provisions nothing");
    assert_unschedulable("read-write-once-pod", "claimName", "ReadWriteOncePod");
}

#[test]
fn claims_that_get_no_volume() {
    for (scenario, field, words) in [
        (
            "story2-volumename-absent-with-default",
            "storageClassName",
            "set `storageClassName: \"\"`",
        ),
        ("story4-hook-claim-no-default", "storageClassName", "Helm waits for a hook"),
        ("story1-required-3-nodes-no-default-class", "storageClassName", "and `data-kv-server-2`"),
        ("class-missing", "storageClassName", "there is no storage class `fast`"),
        ("pv-too-small", "requests.storage", "holds 4Gi, and the claim asks for 5Gi"),
        ("pv-released", "storageClassName", "volume `v` is Released"),
        ("pv-reserved-without-namespace", "storageClassName", "has no namespace"),
        ("volumename-missing", "volumeName", "there is no volume `v`"),
        ("volumename-wrong-access", "accessModes", "offers `ReadOnlyMany`"),
        ("node-name-never-binds-waiting-claim", "storageClassName", "`nodeName`"),
    ] {
        assert_cause(scenario, UnboundClaim, field, words);
    }
    assert_cause("claim-in-other-namespace", MissingClaim, "claimName", "is in `other`");
}

#[test]
fn results_that_are_wrong_with_nothing_at_fault() {
    assert_cause(
        "story5-absent-with-default",
        IgnoredVolume,
        "storageClassName",
        "`registry-pv` stays unused",
    );
    assert_cause("story5-named-pv-has-none", IgnoredVolume, "storageClassName", "has no class");
    assert_cause("pv-reserved-too-small", IgnoredVolume, "requests.storage", "holds 1Gi");
    assert_cause(
        "claim-once-on-many-nodes",
        SharedClaim,
        "accessModes",
        "may run on different nodes",
    );
    assert_cause("scheduler-gate", HeldPod, "name", "the gate `example.com/quota`");
}

#[test]
fn the_cures_have_no_findings() {
    for scenario in [
        "story1-preferred-1-node",
        "story1-required-3-nodes",
        "story2-volumename-empty-with-default",
        "story3-wait-follows-pod",
        "story4-hook-claim-named-class",
        "story5-empty-with-default",
    ] {
        assert_eq!(messages(&Scenario::named(scenario).check()), [""; 0], "{scenario}");
    }
}

#[test]
fn a_disk_that_the_pod_names_itself() {
    assert_unschedulable("inline-disk-writable", "pdName", "another pod has the disk `a` on `n1`");
}

#[test]
fn an_autoscaler_is_named_as_the_source_of_the_replicas() {
    let scenario = Scenario::named("autoscaler-raises-replicas");
    let report = scenario.check();
    let line = report.diagnostics()[0].related[0].location.line;
    assert_eq!(scenario.manifest.lines().nth(line - 1), Some("  minReplicas: 3"));
}

#[test]
fn evictions_are_told() {
    let report = Scenario::named("preempts-for-room").check();
    assert_eq!(codes(&report), [ClusterNeeds]);
    assert!(messages(&report)[0].ends_with("evicting others of lower priority, such as `old`"));
}

#[test]
fn a_misread_claim_is_one_fault() {
    let claim = data_claim("storageClassName: absent, volumeNme: a");
    assert_eq!(codes(&check(&claim, "kind")), [UnknownField]);
}
