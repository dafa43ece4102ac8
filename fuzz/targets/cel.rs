//! The input is an expression of an admission policy, and its message. It is run on a Deployment.
#![no_main]

use chartwright_kube::admission::Admission;
use chartwright_kube::schema::Catalog;
use chartwright_kube::{ObjectSet, Text};

const OBJECTS: &str = "
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, labels: {app: web}, annotations: {owner: Zoë}}
spec:
  template:
    spec:
      containers: [{name: a, image: 'a:1', args: [b, a], resources: {limits: {cpu: 0.5}}}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: rule}
spec: {policyName: rule, validationActions: [Deny]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: rule}
spec:
  matchConstraints:
    resourceRules: [{apiGroups: [apps], apiVersions: [v1], operations: [CREATE], resources: [deployments]}]
  variables: [{name: input, expression: INPUT}]
  validations: [{expression: variables.input, messageExpression: variables.input}]
";

libfuzzer_sys::fuzz_target!(|expression: &str| {
    let objects = OBJECTS.replace("INPUT", &serde_json::Value::from(expression).to_string());
    let release = &ObjectSet::new(vec![Text::parse(0, "objects", objects)], "default");
    let admission = Admission {
        release,
        helm_release: None,
        cluster: None,
        neighbours: None,
        pod_security: None,
    };
    admission.install(&Catalog::new(1, 34, &[]), &[]);
});
