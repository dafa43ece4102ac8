//! A release with values that only its cluster has.

use std::path::Path;

use chartwright::{Chart, Values};
use chartwright_check::Checker;
use chartwright_check::repository::{Repository, Settings, Workspace};
use chartwright_project::{ChartSource, Gap, ReleaseSpec, Unknown, ValuesLayer};

const POD: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop}
spec:
  replicas: {{ .Values.replicas }}
  selector: {matchLabels: {app: shop}}
  template:
    metadata: {labels: {app: shop}}
    spec:
      containers:
        - name: shop
          image: shop:{{ required \"a tag is needed\" .Values.tag }}
          imagePullPolicy: {{ .Values.pullPolicy }}
          env:
            - name: URL
              valueFrom: {configMapKeyRef: {name: database, key: {{ .Values.key }}}}
";
const DEFAULTS: &str = "replicas: 1\ntag: ''\npullPolicy: Always\nkey: url\n";

const PLACEHOLDER: &str = "unknown-setting-value";
const NOTE: &str = "note unchecked-input";

/// The severity and the code of each finding.
fn findings(unknown: Option<Unknown>, values: &str, schema: &str) -> Vec<String> {
    findings_with_flag(unknown, values, schema, "")
}

fn findings_with_flag(
    unknown: Option<Unknown>,
    values: &str,
    schema: &str,
    set: &str,
) -> Vec<String> {
    let chart = Chart::from_files([
        ("Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0"),
        ("values.yaml", DEFAULTS),
        ("values.schema.json", schema),
        ("templates/pod.yaml", POD),
    ]);
    let mut spec = ReleaseSpec::new("shop", ChartSource::default());
    spec.values.push(ValuesLayer::Inline(Values::new().yaml("own.yaml", values).unwrap()).into());
    spec.gaps.extend(unknown.map(|unknown| Gap {
        place: None,
        message: "it is encrypted".into(),
        unknown,
    }));
    let repository = Repository::new(&Settings::without_file(Path::new("")), Checker::new());
    let mut repository = repository.unwrap();
    repository.values = Values::new().set(set).unwrap();
    let report = repository.check_one(&spec, &chart.unwrap(), &Workspace::default());
    report.diagnostics().iter().map(|it| format!("{} {}", it.severity, it.code)).collect()
}

#[test]
fn a_fault_in_the_users_own_flag_is_found_beside_stand_ins() {
    let found = findings_with_flag(Some(Unknown::Values), "{}", "{}", "pullPolicy=Sometimes");
    assert_eq!(found, ["error invalid-value", NOTE]);
}

#[test]
fn unknown_values_may_hold_what_the_chart_requires() {
    assert_eq!(findings(None, "{}", "{}"), ["error render-failed"]);
    let schema =
        r#"{"required": ["host"], "properties": {"host": {"pattern": "^[a-z]{9}[.]org$"}}}"#;
    for schema in ["{}", schema] {
        assert_eq!(findings(Some(Unknown::Values), "{}", schema), [NOTE]);
    }
}

#[test]
fn the_rest_is_checked_beside_unknown_values() {
    let found = findings(Some(Unknown::Values), "{pullPolicy: Alway, replicsa: 2}", "{}");
    assert_eq!(found, ["error invalid-value", "warning unread-value", NOTE]);
    let schema = r#"{"properties": {"replicas": {"type": "integer"}}}"#;
    assert_eq!(
        findings(Some(Unknown::Values), "replicas: two", schema),
        ["error render-failed", NOTE]
    );
}

#[test]
fn a_placeholder_is_no_fault_of_type_or_of_schema() {
    let unknown = || Some(Unknown::Placeholder(PLACEHOLDER.into()));
    let schema = r#"{"properties": {"replicas": {"type": "integer"},
        "pullPolicy": {"enum": ["Always", "Never"]}, "key": {"pattern": "^[a-z]{3}$"}}}"#;
    for key in ["replicas", "pullPolicy", "key"] {
        for schema in ["{}", schema] {
            let values = format!("{{tag: v1, {key}: {PLACEHOLDER}}}");
            assert_eq!(findings(unknown(), &values, schema), [NOTE], "{key}");
        }
    }
    // It says nothing of the other values.
    let found = findings(unknown(), &format!("replicas: {PLACEHOLDER}"), "{}");
    assert_eq!(found, ["error render-failed", NOTE]);
}
