//! What depends on order: of scheduling, of binding and of hooks.

use chartwright_check::Code::{HookOrder, OrderDependent, StrandedVolume, UnschedulablePod};

use super::{
    MOUNTS_DATA, check, codes, data_claim, job, messages, metadata, pending, requesting, workload,
};

fn secret(events: &str, weight: i64) -> String {
    format!("---\napiVersion: v1\nkind: Secret\n{}\n", metadata("login", events, weight))
}

fn reader(events: &str, reference: &str) -> String {
    let pod = format!(
        "containers: [{{name: main, image: app, envFrom: [{{secretRef: {{{reference}}}}}]}}]"
    );
    job(&metadata("init", events, 0), &pod)
}

#[test]
fn a_pod_that_may_lose_its_only_node_is_a_warning() {
    let pinned = format!("{}, nodeSelector: {{kubernetes.io/hostname: node-a}}", requesting("3"));
    let manifest = workload("Deployment", "any", "", &requesting("3"))
        + &workload("Deployment", "pinned", "", &pinned);
    let report = check(&manifest, "cloud");
    assert_eq!(codes(&report), [OrderDependent]);
    assert!(messages(&report)[0].starts_with("the pod may stay pending"));
}

#[test]
fn two_pods_for_one_place_are_an_error_whichever_loses() {
    let manifest =
        ["a", "b"].map(|name| workload("Deployment", name, "", &requesting("3"))).concat();
    let report = check(&manifest, "minikube");
    assert_eq!((codes(&report), pending(&report)), (vec![UnschedulablePod], 1));
}

#[test]
fn the_higher_priority_gets_the_place() {
    let urgent = format!("{}, priorityClassName: system-cluster-critical", requesting("3"));
    let manifest = workload("Deployment", "a", "", &requesting("3"))
        + &workload("Deployment", "b", "", &urgent);
    let report = check(&manifest, "minikube");
    let pods = &report.placement().unwrap().pending_pods;
    assert_eq!((pods["Deployment/a"], pods["Deployment/b"]), (1, 0));
}

#[test]
fn only_a_pre_install_hook_has_the_cluster_to_itself() {
    for (event, waiting) in [("pre-install", 0), ("post-install", 1)] {
        let hook = job(&metadata("init", event, 0), &requesting("3"));
        let manifest = workload("Deployment", "web", "", &requesting("3")) + &hook;
        assert_eq!(pending(&check(&manifest, "minikube")), waiting, "{event}");
    }
}

#[test]
fn a_cron_job_is_judged_by_one_run() {
    for (suspend, waiting) in [(false, 2), (true, 0)] {
        let run = format!(
            "{{parallelism: 3, template: {{spec: {{restartPolicy: Never, {}}}}}}}",
            requesting("3")
        );
        let spec =
            format!("{{schedule: '@daily', suspend: {suspend}, jobTemplate: {{spec: {run}}}}}");
        let manifest = format!(
            "apiVersion: batch/v1\nkind: CronJob\nmetadata: {{name: nightly}}\nspec: {spec}"
        );
        assert_eq!(pending(&check(&manifest, "minikube")), waiting);
    }
}

#[test]
fn immediate_binding_may_strand_only_a_zoned_pod() {
    let class = "apiVersion: storage.k8s.io/v1\nkind: StorageClass\nmetadata: {name: eager}\nprovisioner: example.com/disk\n";
    let storage = class.to_owned() + &data_claim("storageClassName: eager");
    let zoned = format!("{MOUNTS_DATA}, nodeSelector: {{topology.kubernetes.io/zone: zone-b}}");
    let on_cloud = |pod: &str| {
        codes(&check(&(storage.clone() + &workload("Deployment", "web", "", pod)), "cloud"))
    };
    assert_eq!(on_cloud(&zoned), [StrandedVolume]);
    assert_eq!(on_cloud(MOUNTS_DATA), []);
}

#[test]
fn a_hook_must_come_after_what_it_needs() {
    for (hook, needed, weight, is_early) in [
        ("pre-install", "", 0, true),
        ("pre-install,pre-upgrade", "pre-upgrade", -1, true),
        ("pre-install", "pre-install", 1, true),
        ("pre-install", "pre-install", 0, true),
        ("pre-install", "pre-install", -1, false),
        ("post-install", "", 0, false),
        ("pre-upgrade", "", 0, false),
        ("post-upgrade", "pre-upgrade", 9, false),
    ] {
        let report = check(&(reader(hook, "name: login") + &secret(needed, weight)), "");
        assert_eq!(
            codes(&report),
            Vec::from_iter(is_early.then_some(HookOrder)),
            "{hook} {needed} {weight}"
        );
    }
}

#[test]
fn a_hook_can_do_without_what_is_optional() {
    let manifest = reader("pre-install", "name: login, optional: true") + &secret("", 0);
    assert_eq!(codes(&check(&manifest, "")), []);
}

#[test]
fn a_hook_needs_its_claim_first() {
    let manifest = job(&metadata("init", "pre-install", 0), MOUNTS_DATA) + &data_claim("");
    assert_eq!(
        messages(&check(&manifest, "kind")),
        ["the pre-install hook needs PersistentVolumeClaim/data, which Helm creates after it"]
    );
}
