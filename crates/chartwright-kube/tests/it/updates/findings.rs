//! What the recorded verdicts do not show: warnings, notes, and what a described cluster settles.

use chartwright_kube::placement::Cluster;
use chartwright_kube::update::{Method, Options, Problem};
use chartwright_kube::{Finding, Reason};

use super::{Files, deployment};

fn findings(old: &str, new: &str, options: Options<'_>) -> Vec<Finding<Problem>> {
    let (old, new) = (Files::of(old), Files::of(new));
    old.to(&new, options).findings().into_iter().map(|it| it.finding).collect()
}

fn problems(old: &str, new: &str, options: Options<'_>) -> Vec<Problem> {
    findings(old, new, options).iter().map(|it| it.code).collect()
}

fn patched<'a>() -> Options<'a> {
    Options { method: Method::ThreeWayPatch, is_helm3: true, ..Options::default() }
}

fn claim(size: &str, more: &str) -> String {
    format!(
        "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {{name: data}}\n\
         spec: {{accessModes: [ReadWriteOnce], resources: {{requests: {{storage: {size}}}}}, {more}}}\n"
    )
}

#[test]
fn a_described_cluster_settles_what_depends_on_it() {
    // Its default class is `standard`, which does not expand.
    let cluster = Cluster::preset("kind");
    let known = Options { cluster: cluster.as_ref(), ..Options::default() };
    for (new, settled) in [
        (claim("2Gi", ""), &[Problem::ImmutableField][..]),
        (claim("1Gi", "storageClassName: fast"), &[Problem::ImmutableField]),
        (claim("1Gi", "storageClassName: standard"), &[]),
    ] {
        assert_eq!(problems(&claim("1Gi", ""), &new, Options::default()), [Problem::MayBeRefused]);
        assert_eq!(problems(&claim("1Gi", ""), &new, known), settled);
    }
}

#[test]
fn a_refusal_says_what_is_applied_all_the_same() {
    let old = [claim("2Gi", ""), deployment("", "")].join("---\n");
    let new = [claim("1Gi", ""), deployment("replicas: 2", "")].join("---\n");
    let [refusal] = &findings(&old, &new, Options::default())[..] else { panic!() };
    assert_eq!(refusal.label.as_deref(), Some("was `2Gi`, is `1Gi`"));
    assert_eq!(refusal.notes, ["Helm changes 1 other object all the same, and does not undo that"]);
}

#[test]
fn a_retained_volume_is_stranded_and_not_destroyed() {
    let class = "apiVersion: storage.k8s.io/v1\nkind: StorageClass\nmetadata: {name: kept}\n\
        provisioner: example.com/disk\nreclaimPolicy: Retain\n";
    for (name, expected) in [("kept", Problem::DataStranded), ("other", Problem::DataDestroyed)] {
        let old = format!("{class}---\n{}", claim("1Gi", &format!("storageClassName: {name}")));
        assert_eq!(problems(&old, class, Options::default()), [expected]);
    }
}

#[test]
fn replicas_beside_an_autoscaler_may_conflict_in_an_apply() {
    let scaler = "apiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\nmetadata: {name: web}\n\
        spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 5}\n";
    let [fixed, free] =
        ["replicas: 2", ""].map(|spec| format!("{}---\n{scaler}", deployment(spec, "")));
    assert_eq!(problems(&fixed, &fixed, Options::default()), [Problem::MayBeRefused]);
    assert_eq!(
        problems(&fixed, &fixed, Options { force_conflicts: true, ..Options::default() }),
        []
    );
    assert_eq!(problems(&fixed, &fixed, patched()), []);
    assert_eq!(problems(&fixed, &free, Options::default()), []);
}

#[test]
fn a_patch_loses_what_an_apply_keeps_or_refuses() {
    let tcp = deployment("", "ports: [{containerPort: 53}]");
    let both = deployment("", "ports: [{containerPort: 53}, {containerPort: 53, protocol: UDP}]");
    assert_eq!(problems(&tcp, &both, patched()), [Problem::IgnoredChange]);
    assert_eq!(problems(&tcp, &both, Options::default()), []);
    let (plain, misspelt) = (deployment("", ""), deployment("replcas: 2", ""));
    assert_eq!(problems(&plain, &misspelt, patched()), [Problem::IgnoredChange]);
    assert_eq!(
        problems(&plain, &misspelt, Options::default()),
        [Problem::Invalid(Reason::UnknownField)]
    );
}

#[test]
fn a_new_order_restarts_pods() {
    let [old, new] =
        ["env: [{name: A}, {name: B}]", "env: [{name: B}, {name: A}]"].map(|it| deployment("", it));
    assert_eq!(problems(&old, &new, Options::default()), [Problem::RestartByOrder]);
}

#[test]
fn an_installed_object_of_a_dropped_api_stops_helm() {
    let budget = |version| {
        format!("apiVersion: policy/{version}\nkind: PodDisruptionBudget\nmetadata: {{name: a}}\n")
    };
    assert_eq!(
        problems(&budget("v1beta1"), &budget("v1"), Options::default()),
        [Problem::UpgradeFails]
    );
}
