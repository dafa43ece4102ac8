//! Each document is read into its `k8s-openapi` type and written back. Those types drop unknown
//! fields and fill in required ones, so only a document with all in its place comes back the same.

use std::fs;

use chartwright::{Chart, Release, Values};
use k8s_openapi::api::{admissionregistration, apps, batch, core, policy, rbac, storage};
use k8s_openapi::apiextensions_apiserver::pkg::apis::apiextensions;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_yaml::Value;

use crate::matrix::Case;

fn through<T: Serialize + DeserializeOwned>(document: &Value) -> serde_yaml::Result<Value> {
    serde_yaml::to_value(T::deserialize(document)?)
}

fn round_trip(document: &Value) -> serde_yaml::Result<Value> {
    use admissionregistration::v1::{MutatingWebhookConfiguration, ValidatingWebhookConfiguration};
    let read = match document["kind"].as_str().unwrap() {
        "ClusterRole" => through::<rbac::v1::ClusterRole>,
        "ClusterRoleBinding" => through::<rbac::v1::ClusterRoleBinding>,
        "ConfigMap" => through::<core::v1::ConfigMap>,
        "CustomResourceDefinition" => through::<apiextensions::v1::CustomResourceDefinition>,
        "DaemonSet" => through::<apps::v1::DaemonSet>,
        "Deployment" => through::<apps::v1::Deployment>,
        "Job" => through::<batch::v1::Job>,
        "MutatingWebhookConfiguration" => through::<MutatingWebhookConfiguration>,
        "PersistentVolume" => through::<core::v1::PersistentVolume>,
        "PersistentVolumeClaim" => through::<core::v1::PersistentVolumeClaim>,
        "PodDisruptionBudget" => through::<policy::v1::PodDisruptionBudget>,
        "Role" => through::<rbac::v1::Role>,
        "RoleBinding" => through::<rbac::v1::RoleBinding>,
        "Secret" => through::<core::v1::Secret>,
        "Service" => through::<core::v1::Service>,
        "ServiceAccount" => through::<core::v1::ServiceAccount>,
        "StatefulSet" => through::<apps::v1::StatefulSet>,
        "StorageClass" => through::<storage::v1::StorageClass>,
        "ValidatingWebhookConfiguration" => through::<ValidatingWebhookConfiguration>,
        kind => panic!("no type for {kind}"),
    };
    read(document)
}

/// The paths at which a document and its round trip differ.
fn differences(written: &Value, typed: &Value, path: &str) -> Vec<String> {
    match (written, typed) {
        (Value::Mapping(left), Value::Mapping(right)) => {
            let keys = left.keys().chain(right.keys().filter(|key| !left.contains_key(key)));
            // The types of claim templates write an `apiVersion` and a `kind` of their own accord.
            let keys = keys.filter(|key| {
                left.contains_key(key) || !matches!(key.as_str(), Some("apiVersion" | "kind"))
            });
            keys.flat_map(|key| {
                let path = format!("{path}.{}", key.as_str().unwrap());
                match (left.get(key), right.get(key)) {
                    (Some(left), Some(right)) => differences(left, right, &path),
                    (Some(_), None) => vec![format!("{path} is lost")],
                    (None, _) => vec![format!("{path} is missing")],
                }
            })
            .collect()
        }
        (Value::Sequence(left), Value::Sequence(right)) if left.len() == right.len() => {
            let items = left.iter().zip(right).enumerate();
            items
                .flat_map(|(index, (left, right))| {
                    differences(left, right, &format!("{path}[{index}]"))
                })
                .collect()
        }
        _ if written == typed => Vec::new(),
        _ => vec![format!("{path} changes")],
    }
}

fn faults(documents: &str) -> Vec<String> {
    let documents = serde_yaml::Deserializer::from_str(documents)
        .map(|document| Value::deserialize(document).unwrap());
    let faults = documents.filter(|document| !document.is_null()).flat_map(|document| {
        let kind = document["kind"].as_str().unwrap();
        let mut faults = match round_trip(&document) {
            Ok(typed) => differences(&document, &typed, kind),
            Err(error) => vec![format!("{kind}: {error}")],
        };
        faults
            .extend(bad_requests(&document["spec"]).map(|name| format!("{kind} requests {name}")));
        faults
    });
    faults.collect()
}

/// A quantity is any string to `k8s-openapi`, so a key that is misplaced under `requests` survives.
fn bad_requests(spec: &Value) -> impl Iterator<Item = &str> {
    let templates = spec["volumeClaimTemplates"].as_sequence().into_iter().flatten();
    let claims = templates.map(|template| &template["spec"]).chain([spec]);
    let requests = claims.filter_map(|claim| claim["resources"]["requests"].as_mapping()).flatten();
    requests.filter_map(|(name, _)| name.as_str()).filter(|name| *name != "storage")
}

fn faults_of(release: &Release) -> Vec<String> {
    faults(&String::from_utf8(release.output().to_bytes().unwrap()).unwrap())
}

/// The case's faults when `from` is replaced by `to` in one template.
fn faults_after_edit(case: &str, template: &str, from: &str, to: &str) -> Vec<String> {
    let case = Case::named(case);
    let chart = case.chart();
    let files = chart.files().map(|file| {
        let text = String::from_utf8_lossy(file.bytes()).into_owned();
        (file.name(), if file.name() == template { text.replace(from, to) } else { text })
    });
    faults_of(&case.render_chart(&Chart::from_files(files).unwrap()))
}

#[test]
fn every_golden_document_survives_its_type() {
    for case in Case::all() {
        let golden = fs::read_to_string(case.golden_file()).unwrap();
        assert!(golden.contains("\nkind: "), "{}", case.id);
        assert_eq!(faults(&golden), [""; 0], "{}", case.id);
    }
}

#[test]
fn an_affinity_two_spaces_short_fails() {
    assert_eq!(
        faults_after_edit(
            "consul/default",
            "templates/server-statefulset.yaml",
            "| indent 8",
            "| indent 6"
        ),
        [
            "StatefulSet.spec.template.spec.affinity is lost",
            "StatefulSet.spec.template.spec.podAntiAffinity is lost"
        ]
    );
}

#[test]
fn a_storage_class_four_spaces_too_deep_fails() {
    assert_eq!(
        faults_after_edit(
            "catalog/named-class",
            "templates/migration-claim.yaml",
            "storageClassName:",
            "    storageClassName:"
        ),
        ["PersistentVolumeClaim requests storageClassName"]
    );
}

#[test]
fn a_storage_class_two_spaces_too_deep_fails() {
    assert_eq!(
        faults_after_edit(
            "catalog/named-class",
            "templates/migration-claim.yaml",
            "storageClassName:",
            "  storageClassName:"
        ),
        ["PersistentVolumeClaim.spec.resources.storageClassName is lost"]
    );
}

#[test]
fn a_preferred_term_without_its_wrapper_fails() {
    let values = "
        server:
          affinity: |
            podAntiAffinity:
              preferredDuringSchedulingIgnoredDuringExecution:
                - topologyKey: kubernetes.io/hostname";
    let release =
        chartwright_charts::consul().release("demo").values(Values::from_yaml(values).unwrap());
    let faults = faults_of(&release.render().unwrap());
    let endings: Vec<_> = faults.iter().filter_map(|fault| fault.rsplit('.').next()).collect();
    assert_eq!(endings, ["topologyKey is lost", "podAffinityTerm is missing", "weight is missing"]);
}
