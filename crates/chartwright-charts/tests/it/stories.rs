//! The five stories: each field is where it belongs, and the cluster does what was meant.

use chartwright::Release;
use chartwright_check::{Checker, Cluster, Code, Exploration, Report};
use k8s_openapi::Resource;
use k8s_openapi::api::apps::v1::StatefulSet;
use k8s_openapi::api::core::v1::{
    PersistentVolume, PersistentVolumeClaim, PersistentVolumeClaimSpec,
};
use k8s_openapi::api::storage::v1::StorageClass;
use pretty_assertions::assert_eq;
use serde::de::DeserializeOwned;

use crate::matrix::{Case, bundled};

const CHARTS: &[&str] = chartwright_charts::NAMES;
const SERVERS: &str = "demo-consul-server";
const REQUIRED: &str = "..podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution[0]";
const PREFERRED: &str = "..podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution[0]";

fn first<T: Resource + DeserializeOwned>(release: &Release) -> Option<T> {
    let manifest = release.manifests().iter().find(|manifest| manifest.kind() == T::KIND)?;
    Some(serde_yaml::from_str(manifest.text()).unwrap())
}

fn claim(release: &Release) -> PersistentVolumeClaimSpec {
    let template = || first::<StatefulSet>(release)?.spec.volume_claim_templates?.pop();
    first::<PersistentVolumeClaim>(release).or_else(template).unwrap().spec.unwrap()
}

fn check(release: &Release, cluster: &str) -> Report {
    let output = String::from_utf8(release.output().to_bytes().unwrap()).unwrap();
    let checker = Checker::new().cluster(Cluster::preset(cluster).unwrap());
    checker.manifests([("output.yaml", output.as_str())])
}

fn codes(report: &Report) -> Vec<Code> {
    report.diagnostics().iter().map(|finding| finding.code).collect()
}

fn bindings(report: &Report) -> Vec<String> {
    report.placement().unwrap().claims.values().map(ToString::to_string).collect()
}

#[test]
fn by_default_servers_require_a_node_each() {
    let rendered = Case::under_test("consul/default");
    rendered
        .assert_fits("cloud")
        .object("StatefulSet", SERVERS)
        .assert_eq(&format!("{REQUIRED}.topologyKey"), "kubernetes.io/hostname")
        .assert_eq(&format!("{REQUIRED}..['app.kubernetes.io/instance']"), "demo")
        .assert_eq(&format!("{REQUIRED}..['app.kubernetes.io/component']"), "server");

    let report = check(rendered.release(), "minikube");
    assert_eq!(report.placement().unwrap().pending_pods["StatefulSet/demo-consul-server"], 2);
    assert_eq!(codes(&report), [Code::UnschedulablePod]);
}

#[test]
fn on_minikube_servers_only_prefer_to_be_apart() {
    Case::under_test("consul/minikube")
        .assert_fits("minikube")
        .object("StatefulSet", SERVERS)
        .assert_absent(REQUIRED)
        .assert_eq(&format!("{PREFERRED}.weight"), 100)
        .assert_eq(&format!("{PREFERRED}.podAffinityTerm.topologyKey"), "kubernetes.io/hostname");
}

#[test]
fn affinity_can_be_a_map_or_nothing() {
    Case::under_test("consul/affinity-map")
        .object("StatefulSet", SERVERS)
        .assert_eq(&format!("{REQUIRED}.topologyKey"), "topology.kubernetes.io/zone")
        .assert_eq(&format!("{REQUIRED}..['app.kubernetes.io/instance']"), "demo");
    Case::under_test("consul/no-affinity")
        .object("StatefulSet", SERVERS)
        .assert_absent("..affinity");
}

#[test]
fn a_storage_class_is_unset_empty_or_named() {
    let cases = [
        ("default", None),
        ("no-class", Some("")),
        ("empty-class", Some("")),
        ("named-class", Some("standard")),
    ];
    for chart in CHARTS {
        for (case, class) in cases {
            let claim = claim(&Case::named(&format!("{chart}/{case}")).render());
            assert_eq!(claim.storage_class_name.as_deref(), class, "{chart}/{case}");
        }
    }
}

#[test]
fn static_volumes_bind_despite_a_default_class() {
    for chart in CHARTS {
        for (case, class) in [("host-path", ""), ("nfs", ""), ("nfs-named-class", "shared")] {
            let release = Case::named(&format!("{chart}/{case}")).render();
            let volume = first::<PersistentVolume>(&release).unwrap().spec.unwrap();
            assert_eq!(volume.storage_class_name.as_deref(), Some(class));
            assert_eq!(claim(&release).storage_class_name.as_deref(), Some(class));

            let report = check(&release, "cloud");
            let reserved = format!("bound:apps-demo-{chart}-");
            assert_eq!(codes(&report), [], "{chart}/{case}");
            assert_eq!(bindings(&report).len(), if *chart == "consul" { 3 } else { 1 });
            assert!(bindings(&report).iter().all(|binding| binding.starts_with(&reserved)));
        }
    }
}

#[test]
fn a_zone_holds_both_the_pods_and_their_volumes() {
    for chart in CHARTS {
        let release = Case::named(&format!("{chart}/zone")).render();
        let class: StorageClass = first(&release).unwrap();
        let topology = class.allowed_topologies.unwrap().remove(0);
        assert_eq!(class.volume_binding_mode.as_deref(), Some("WaitForFirstConsumer"));
        assert_eq!(topology.match_label_expressions.unwrap()[0].values, ["zone-b"]);
        assert_eq!(claim(&release).storage_class_name, class.metadata.name);

        let report = check(&release, "cloud");
        assert_eq!(codes(&report), []);
        assert_eq!(bindings(&report), [format!("provisioned:apps-demo-{chart}")]);
    }
}

#[test]
fn exploration_finds_no_fault() {
    for name in CHARTS {
        let release = bundled(name).release("demo");
        let report = Checker::new().explore(&release, &Exploration::new());
        assert!(!report.has_errors(), "{}", report.to_text(false));
        let reach = report.coverage().unwrap();
        assert!(reach.is_complete && 10 * reach.reached >= 9 * reach.branches, "{name}: {reach}");
    }
}
