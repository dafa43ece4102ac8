//! The cluster's own admission: Pod Security, limit ranges, quotas and policies.

mod blame;
mod doubts;
mod limits;
mod recorded;
mod releases;

use chartwright::{Chart, ReleaseBuilder, Values};
use chartwright_check::{Checker, Cluster, Code, Report};

/// The chart `shop` has this template, and `VALUES`.
const DEPLOYMENT: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: {{ .Values.replicas }}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - name: web
          image: {{ .Values.image }}
          resources: {{- toYaml .Values.resources | nindent 12 }}
          {{- with .Values.securityContext }}
          securityContext: {{- toYaml . | nindent 12 }}
          {{- end }}
";
const VALUES: &str = "\
replicas: 2
image: registry.example.com/web:1.0
resources:
  requests:
    cpu: 500m
securityContext: {}
";
const CONFIG: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: web}\ndata: {a: b}\n";

/// A later file replaces an earlier one.
fn release(files: &[(&str, &str)], values: &str) -> ReleaseBuilder {
    let usual = [
        ("Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0"),
        ("values.yaml", VALUES),
        ("templates/web.yaml", DEPLOYMENT),
    ];
    let files = std::collections::BTreeMap::from_iter(usual.iter().chain(files).copied());
    let values = Values::new().yaml("prod.yaml", values).unwrap();
    Chart::from_files(files).unwrap().release("shop").values(values)
}

/// The policy `rule`, with one validation, and a binding that denies.
fn policy(resource: &str, expression: &str) -> String {
    let expression = serde_json::Value::from(expression);
    format!(
        "---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {{name: rule}}
spec:
  matchConstraints:
    resourceRules: [{{apiGroups: ['*'], apiVersions: ['*'], operations: [CREATE, UPDATE], resources: [{resource}]}}]
  validations:
    - expression: {expression}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {{name: rule}}
spec:
  policyName: rule
  validationActions: [Deny]
"
    )
}

/// The same, with the ConfigMap `limits` as its parameter.
fn policy_with_parameter(resource: &str, expression: &str) -> String {
    let kind = "  paramKind: {apiVersion: v1, kind: ConfigMap}\n  validations:";
    policy(resource, expression).replace("  validations:", kind)
        + "  paramRef: {name: limits, parameterNotFoundAction: Deny}\n"
}

fn namespace(labels: &str) -> String {
    format!(
        "---\n{{apiVersion: v1, kind: Namespace, metadata: {{name: default, labels: {{{labels}}}}}}}\n"
    )
}

fn quota(hard: &str) -> String {
    format!(
        "---\napiVersion: v1\nkind: ResourceQuota\nmetadata: {{name: budget}}\nspec: {{hard: {{{hard}}}}}\n"
    )
}

fn in_cluster(description: &str) -> Checker {
    let cluster = Cluster::from_yaml(description).unwrap().named("cluster.yaml");
    Checker::new().kube_version("1.34.0".parse().unwrap()).cluster(cluster)
}

fn codes(report: &Report) -> Vec<Code> {
    report.diagnostics().iter().map(|it| it.code).collect()
}

#[track_caller]
fn assert_says(report: &Report, words: &str) {
    let text = report.to_text(false);
    assert!(text.contains(words), "no `{words}` in\n{text}");
}
