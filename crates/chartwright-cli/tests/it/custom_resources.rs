//! Where the schemas of custom resources come from.

use serde_json::{Value, json};

use crate::project::Project;

pub const CRD: &str = "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                size: {type: integer, maximum: 9}
      served: true
      storage: true
";
const LOCATION: &str = "schemas/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json";

pub fn widget(spec: &str) -> String {
    format!("apiVersion: example.com/v1\nkind: Widget\nmetadata: {{name: w}}\nspec: {spec}\n")
}

/// The code and the file of each finding.
pub fn findings(project: &Project, arguments: &str) -> Vec<String> {
    let (_, output, errors) = project.run(&format!("{arguments} --output json"));
    let report: Value = serde_json::from_str(&output).expect(&errors);
    let text = |value: &Value| value.as_str().unwrap_or("-").to_owned();
    let found = report["diagnostics"].as_array().unwrap().iter();
    found.map(|it| format!("{} {}", text(&it["code"]), text(&it["file"]))).collect()
}

#[test]
fn crds_come_from_a_folder_or_a_chart() {
    let project = Project::with_chart(&[("templates/w.yaml", &widget("{size: 10}"))]);
    project.write("folder/deep/widgets.yml", CRD);
    project.write("folder/kustomization.yaml", "resources: [deep]");
    for (chart, file) in [("plain", "crds/w.yaml"), ("templated", "templates/w.yaml")] {
        project.write(&format!("{chart}/Chart.yaml"), "name: operator\nversion: 1.0.0");
        project.write(&format!("{chart}/{file}"), CRD);
        project.write(&format!("{chart}/templates/x.yaml"), "{{ required \"a key\" .Values.key }}");
    }
    assert_eq!(findings(&project, "check app"), ["missing-crd app/templates/w.yaml"]);
    for source in ["folder", "plain", "templated"] {
        let found = findings(&project, &format!("check app --crds {source}"));
        assert_eq!(found, ["invalid-value app/templates/w.yaml"], "{source}");
    }
}

#[test]
fn manifests_come_from_a_folder_without_its_charts_and_values() {
    let project = Project::new();
    project.write("a/b/map.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndta: {}");
    project.write("a/values.yaml", "replicas: 2");
    project.write(".github/job.yaml", "apiVersion: 1");
    assert_eq!(findings(&project, "check --manifests ."), ["unknown-field a/b/map.yaml"]);
    project.write("empty/notes.txt", "");
    assert_eq!(findings(&project, "check --manifests empty"), ["bad-input -"]);
}

#[test]
fn a_json_schema_is_read_as_json_schema() {
    let project = Project::new();
    let spec = json!({
        "type": "object",
        "additionalProperties": false,
        "required": ["size"],
        "properties": {
            "size": {"type": "integer", "exclusiveMaximum": 10},
            "port": {"oneOf": [{"type": "string"}, {"type": "integer"}]},
            "note": {"type": ["string", "null"]},
            "open": {"type": "object", "properties": {"a": {"const": "x"}}},
            "labels": {"type": "object", "additionalProperties": {"type": "string"}},
            "inner": {"$ref": "#/properties/spec"},
        },
    });
    let schema = json!({"properties": {"spec": spec}});
    project.write("schemas/example.com/widget_v1.json", &schema.to_string());
    for (spec, code) in [
        ("{size: 9, port: web, note: null, open: {a: x, b: 1}, labels: {a: b}}", None),
        ("{size: 1, port: 80, inner: {size: 2}}", None),
        ("{size: 10}", Some("invalid-value")),
        ("{size: 1, prot: 80}", Some("unknown-field")),
        ("{size: 1, port: [80]}", Some("wrong-type")),
        ("{size: 1, labels: {a: 1}}", Some("wrong-type")),
        ("{size: 1, open: {a: z}}", Some("invalid-value")),
        ("{size: 1, inner: {}}", Some("missing-field")),
    ] {
        project.write("w.yaml", &widget(spec));
        let locations = format!("--schema-location default --schema-location {LOCATION}");
        let found = findings(&project, &format!("check --manifests w.yaml {locations}"));
        assert_eq!(found, Vec::from_iter(code.map(|it| format!("{it} w.yaml"))), "{spec}");
    }
}

#[test]
fn a_schema_that_is_absent_is_a_note_and_one_that_is_broken_an_error() {
    let project = Project::new();
    let check = format!("check --manifests w.yaml --schema-location {LOCATION}");
    project.write("w.yaml", &widget("{}"));
    assert_eq!(findings(&project, &check), ["missing-crd w.yaml"]);
    project.write("schemas/example.com/widget_v1.json", "<html>");
    assert_eq!(findings(&project, &check), ["bad-input w.yaml", "missing-crd w.yaml"]);

    // A kind cannot lead out of the folder.
    project.write("schemas/secret_v1.json", "<html>");
    project.write("w.yaml", &widget("{}").replace("Widget", "../Secret"));
    assert_eq!(findings(&project, &check), ["missing-crd w.yaml"]);
    let (_, output, _) = project.run("check --manifests w.yaml --schema-location {{.Kind}}.json");
    assert!(output.contains(".ResourceKind"), "{output}");
}
