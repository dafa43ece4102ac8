//! The JSON Schema and the reader stay in step.

use std::collections::BTreeSet;

use chartwright::{Chart, Values};
use serde_json::Value;

use super::environment::{ENVIRONMENT_KEYS, TARGET_KEYS};
use super::levels::OVERRIDE_KEYS;
use super::read::{ENVIRONMENT, KEYS};
use super::sources::CLUSTER_KEYS;
use super::{Level, Settings};
use crate::declaration;

const SCHEMA: &str = include_str!("../../../../docs/chartwright.schema.json");

#[test]
fn the_schema_has_the_keys_that_are_read() {
    let schema: Value = serde_json::from_str(SCHEMA).unwrap();
    for (pointer, keys) in [
        ("", [KEYS, TARGET_KEYS].concat()),
        ("/definitions/environment", [ENVIRONMENT_KEYS, TARGET_KEYS].concat()),
        ("/definitions/override", OVERRIDE_KEYS.to_vec()),
        ("/definitions/registeredCluster", CLUSTER_KEYS.to_vec()),
        ("/definitions/release", [&declaration::KEYS[..], &[ENVIRONMENT]].concat()),
    ] {
        let described = schema.pointer(pointer).unwrap()["properties"].as_object().unwrap();
        let described = BTreeSet::from_iter(described.keys().map(String::as_str));
        assert_eq!(described, BTreeSet::from_iter(keys), "at #{pointer}");
    }
    let levels = schema["definitions"]["level"]["enum"].as_array().unwrap();
    assert!(levels.iter().filter_map(Value::as_str).eq(Level::NAMES.map(|(name, _)| name)));
}

#[test]
fn the_schema_and_the_reader_give_one_verdict() {
    let metadata = "apiVersion: v2\nname: settings\nversion: 1.0.0";
    let chart =
        Chart::from_files([("Chart.yaml", metadata), ("values.schema.json", SCHEMA)]).unwrap();
    let sound = [
        "",
        "{include: charts, exclude: [a, b], batchFiles: fleet.yaml}",
        "{helmVersion: 3, kubeVersion: [1.30, '1.31'], apiVersions: a/v1, cluster: kind}",
        "{denyWarnings: true, levels: {missing-crd: error, unread-value: off}}",
        "overrides: [{paths: [a], levels: {missing-crd: note}}]",
        "environments: {a: null, b: {charts: x, namespace: n1, values: [a.yaml, {b: 1}]}}",
        "releases: [{name: a, chart: b, values: {c: 1}, set: [d=1], noHooks: true, version: 2}]",
    ];
    let faulty = [
        "excludes: a",
        "exclude: {a: b}",
        "exclude: ['']",
        "denyWarnings: sometimes",
        "kubeVersion: [[1.30]]",
        "cluster: [kind]",
        "levels: [missing-crd]",
        "levels: {missing-crd: fatal}",
        "overrides: [{paths: a}]",
        "overrides: {paths: a, levels: {}}",
        "environments: [prod]",
        "environments: {prod: {value: a.yaml}}",
        "releases: [{name: a}]",
        "releases: [{name: a, chart: b, output: c}]",
    ];
    for text in sound.iter().chain(&faulty) {
        let read = Settings::new("".into(), "".into()).with_text("s.yaml".into(), text.as_bytes());
        let validated = chart.release("r").values(Values::from_yaml(text).unwrap()).render();
        assert_eq!([read.is_ok(), validated.is_ok()], [sound.contains(text); 2], "{text}");
    }
}
