//! One manifest on several versions of Kubernetes.

use chartwright_check::{Checker, Code};
use chartwright_kube::schema::Catalog;

use crate::findings::findings_on;

fn messages(minor: u64, manifest: &str) -> Vec<String> {
    findings_on(minor, manifest).into_iter().map(|finding| finding.message).collect()
}

#[test]
fn an_api_version_is_served_from_its_arrival_to_its_removal() {
    let budget = |version| {
        format!("apiVersion: policy/{version}\nkind: PodDisruptionBudget\nmetadata: {{name: a}}")
    };
    assert!(messages(24, &budget("v1beta1")).is_empty());
    assert!(messages(25, &budget("v1beta1"))[0].ends_with("it was removed in 1.25"));
    assert!(messages(20, &budget("v1"))[0].ends_with("it arrives in 1.21"));
    assert_eq!(findings_on(20, &budget("v1"))[0].help.as_deref(), Some("use `policy/v1beta1`"));
}

#[test]
fn a_beta_api_that_is_off_by_default_can_be_switched_on() {
    let class = "apiVersion: storage.k8s.io/v1beta1\nkind: VolumeAttributesClass\nmetadata: {name: a}\n\
                 driverName: a\nparameters: {a: b}";
    assert!(messages(31, class)[0].ends_with("by default"));
    let checker = Checker::new()
        .kube_version("1.31".parse().unwrap())
        .api_versions(["storage.k8s.io/v1beta1"]);
    assert_eq!(checker.manifests([("m.yaml", class)]).diagnostics(), []);
}

#[test]
fn a_field_that_is_too_new_says_when_it_arrives() {
    let service = "apiVersion: v1\nkind: Service\nmetadata: {name: a}\n\
                   spec: {clusterIP: None, trafficDistribution: PreferClose}";
    assert!(messages(29, service)[0].ends_with("it arrives in 1.30"));
    assert!(messages(31, service).is_empty());
}

#[test]
fn a_version_outside_the_table_uses_the_nearest_and_says_so() {
    let ingress = "apiVersion: extensions/v1beta1\nkind: Ingress\nmetadata: {name: a}\n\
                   spec: {backend: {serviceName: a, servicePort: 80}}";
    let check = |version: &str| {
        Checker::new().kube_version(version.parse().unwrap()).manifests([("m.yaml", ingress)])
    };
    let old = check("1.16");
    assert_eq!(old.diagnostics().len(), 1);
    assert_eq!(old.diagnostics()[0].message, "Kubernetes 1.16 was checked as 1.20");
    let codes: Vec<_> = check("2.0").diagnostics().iter().map(|finding| finding.code).collect();
    assert_eq!(codes, [Code::UnservedApi, Code::NearestVersion]);
}

#[test]
fn a_handler_whose_feature_is_off_says_when_it_comes_on() {
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\n\
               spec: {containers: [{name: a, image: a, lifecycle: {preStop: {sleep: {seconds: 1}}}}]}";
    assert_eq!(messages(29, pod), ["`sleep` is not allowed before Kubernetes 1.30"]);
    assert!(messages(30, pod).is_empty());
}

#[test]
fn a_label_named_like_a_dropped_field_is_still_checked() {
    let account =
        "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: a, labels: {timeZone: a/b}}";
    assert_eq!(findings_on(20, account)[0].code, Code::InvalidName);
}

#[test]
fn a_kind_whose_rules_are_not_known_is_not_passed_off_as_checked() {
    let policy = "apiVersion: policy/v1beta1\nkind: PodSecurityPolicy\nmetadata: {name: a}";
    let report =
        Checker::new().kube_version("1.20".parse().unwrap()).manifests([("m.yaml", policy)]);
    let codes: Vec<_> = report.diagnostics().iter().map(|finding| finding.code).collect();
    assert_eq!(codes, [Code::UncheckedRule]);
}

fn codes_on(version: &str, manifest: &str) -> Vec<Code> {
    let checker = Checker::new().kube_version(version.parse().unwrap());
    let report = checker.manifests([("m.yaml", manifest)]);
    let about_objects = report.diagnostics().iter().filter(|it| it.location.is_some());
    about_objects.map(|it| it.code).collect()
}

#[test]
fn a_kind_that_a_newer_kubernetes_may_have_gets_a_note() {
    let object =
        |api: &str, kind: &str| format!("apiVersion: {api}\nkind: {kind}\nmetadata: {{name: a}}");
    for (api, kind) in [("apps/v1", "Fleet"), ("v1", "Gadget"), ("apps/v2beta1", "Deployment")] {
        assert_eq!(codes_on("1.99", &object(api, kind)), [Code::NearestVersion], "{api} {kind}");
        assert_eq!(codes_on("1.37", &object(api, kind)), [Code::UnservedApi], "{api} {kind}");
    }
    for (api, kind) in [
        ("policy/v1beta1", "PodDisruptionBudget"),
        ("policy/v1", "PodSecurityPolicy"),
        ("apps/v1beta2", "Deployment"),
        ("extensions/v1beta1", "Deployment"),
        ("v1", "Deployment"),
        ("apps/v1", "deployment"),
        ("app/v1", "Fleet"),
        ("apps/1", "Deployment"),
    ] {
        assert_eq!(codes_on("1.99", &object(api, kind)), [Code::UnservedApi], "{api} {kind}");
    }
}

#[test]
fn a_field_that_a_newer_kubernetes_may_have_gets_a_note_and_hides_no_error() {
    let pod = |container: &str| {
        let spec = format!("{{containers: [{{name: a, image: a, {container}}}]}}");
        format!("apiVersion: v1\nkind: Pod\nmetadata: {{name: a}}\nspec: {spec}")
    };
    let codes = |container| codes_on("1.99", &pod(container));
    assert_eq!(codes_on("1.37", &pod("warp: 9")), [Code::UnknownField]);
    assert_eq!(codes("warp: 9"), [Code::NearestVersion]);
    assert_eq!(codes("env: [{name: A, valueFrom: {vaultRef: {}}}]"), [Code::NearestVersion]);
    assert_eq!(codes("warp: 9, tty: 1"), [Code::WrongType, Code::NearestVersion]);
    assert_eq!(codes("warp: 9, imagePullPolicy: a"), [Code::InvalidValue, Code::NearestVersion]);
    assert_eq!(codes("Command: [a]"), [Code::UnknownField]);
    let removed = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, clusterName: a}";
    assert_eq!(codes_on("1.99", removed), [Code::UnknownField]);
}

/// Each line has a minor version, and the `.Capabilities.APIVersions` of `helm install` on it.
#[test]
fn the_served_apis_are_those_that_helm_gets_from_real_servers() {
    for line in include_str!("../../../../testdata/objects/discovery.jsonl").lines() {
        let (minor, recorded): (u64, Vec<String>) = serde_json::from_str(line).unwrap();
        assert_eq!(Catalog::new(1, minor, &[]).served_apis(), recorded, "1.{minor}");
    }
}

#[test]
fn a_given_kind_brings_its_api_version() {
    let given = ["example.com/v1/Thing".to_owned()];
    let served = Catalog::new(1, 34, &given).served_apis();
    assert!(served.contains(&given[0]) && served.contains(&"example.com/v1".to_owned()));
}
