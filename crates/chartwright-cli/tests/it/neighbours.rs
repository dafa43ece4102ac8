//! What the releases of a repository supply for each other, and what only their cluster knows.

use serde_json::Value;

use crate::project::Project;

const CRD: &str = "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: caches.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Cache, plural: caches}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: {type: object, properties: {size: {type: integer}}}
";
const CACHE: &str =
    "apiVersion: example.com/v1\nkind: Cache\nmetadata: {name: c}\nspec: {sise: 1}\n";

fn chart(project: &Project, name: &str, files: &[(&str, &str)]) {
    let metadata = format!("apiVersion: v2\nname: {name}\nversion: 1.0.0\n");
    project.write(&format!("charts/{name}/Chart.yaml"), &metadata);
    files.iter().for_each(|(path, text)| project.write(&format!("charts/{name}/{path}"), text));
}

/// A HelmRelease of a chart, with more lines of its `spec`.
fn release(project: &Project, cluster: &str, name: &str, more: &str) {
    let text = format!(
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\n\
         metadata: {{name: {name}, namespace: apps}}\nspec:\n  interval: 1h\n  chart:\n    spec:\n      \
         chart: ./charts/{name}\n      \
         sourceRef: {{kind: GitRepository, name: flux-system, namespace: flux-system}}\n{more}"
    );
    project.write(&format!("clusters/{cluster}/{name}.yaml"), &text);
}

/// The severity, the code and the file of each finding. Flux's own kinds are left aside.
fn findings(project: &Project, arguments: &str) -> Vec<String> {
    let (_, output, errors) = project.run(&format!("{arguments} --output json"));
    let report: Value = serde_json::from_str(&output).expect(&errors);
    let all = report["diagnostics"].as_array().unwrap().iter();
    let own = all.filter(|it| !it["message"].as_str().unwrap().contains("toolkit.fluxcd.io"));
    let line =
        |it: &Value| ["severity", "code", "file"].map(|key| it[key].as_str().unwrap()).join(" ");
    own.map(line).collect()
}

#[test]
fn the_crds_of_one_chart_serve_the_others() {
    let guarded = format!("{{{{ if .Values.crds }}}}\n{CRD}{{{{ end }}}}");
    let in_folder = [("crds/cache.yaml", CRD)];
    let in_test_values = [
        ("templates/cache.yaml", &*guarded),
        ("values.yaml", "crds: false"),
        ("ci/crds-values.yaml", "crds: true"),
    ];
    for operator in [&in_folder[..], &in_test_values] {
        let project = Project::new();
        project.write("chartwright.yaml", "include: charts");
        chart(&project, "operator", operator);
        let asking = "{{ if .Capabilities.APIVersions.Has \"example.com/v1\" }}";
        chart(
            &project,
            "shop",
            &[("templates/c.yaml", &format!("{asking}\n{CACHE}{{{{ end }}}}"))],
        );
        let found = findings(&project, "check --allow no-objects");
        assert_eq!(found, ["error unknown-field charts/shop/templates/c.yaml"]);
    }
}

#[test]
fn the_settings_name_crds_and_schemas() {
    let schema = r#"{"type": "object", "properties": {"spec": {"type": "object",
        "additionalProperties": false, "properties": {"size": {"type": "integer"}}}}}"#;
    let template = "schemaLocations: 'schemas/{{.ResourceKind}}.json'";
    for settings in ["crds: vendor/cache.yaml", "crds: [vendor]", "crds: charts/operator", template]
    {
        let project = Project::new();
        project.write("chartwright.yaml", &format!("include: charts/shop\n{settings}\n"));
        project.write("vendor/cache.yaml", CRD);
        project.write("schemas/cache.json", schema);
        chart(&project, "operator", &[("crds/cache.yaml", CRD)]);
        chart(&project, "shop", &[("templates/c.yaml", CACHE)]);
        for command in ["check", "check charts/shop"] {
            let found = findings(&project, command);
            assert_eq!(found, ["error unknown-field charts/shop/templates/c.yaml"], "{settings}");
        }
    }
}

#[test]
fn the_settings_name_no_crds_outside_the_repository() {
    for settings in ["crds: ../crds", "crds: absent", "schemaLocations: ['../{{.Group}}.json']"] {
        let project = Project::new();
        project.write("chartwright.yaml", settings);
        chart(&project, "shop", &[("templates/c.yaml", CACHE)]);
        assert_eq!(findings(&project, "check"), ["error bad-input chartwright.yaml"], "{settings}");
    }
}

#[test]
fn clusters_are_kept_apart() {
    let project = Project::new();
    chart(&project, "operator", &[("crds/cache.yaml", CRD)]);
    chart(&project, "shop", &[("templates/c.yaml", CACHE)]);
    release(&project, "one", "operator", "");
    release(&project, "one", "shop", "");
    release(&project, "two", "shop", "");
    let of = |cluster| findings(&project, &format!("check clusters/{cluster} --allow no-objects"));
    assert_eq!(of("one"), ["error unknown-field charts/shop/templates/c.yaml"]);
    assert_eq!(of("two"), ["note missing-crd charts/shop/templates/c.yaml"]);
}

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

fn shop(spec: &str) -> Project {
    let project = Project::new();
    chart(&project, "shop", &[("templates/pod.yaml", POD), ("values.yaml", DEFAULTS)]);
    release(&project, "main", "shop", spec);
    project
}

#[test]
fn a_link_is_followed_into_another_release_and_into_plain_manifests() {
    let map = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: database, namespace: apps}\ndata: {url: x}";
    for is_chart in [true, false] {
        for (key, wanted) in
            [("url", &[][..]), ("uri", &["warning missing-key clusters/main/shop.yaml"])]
        {
            let project = shop(&format!("  values: {{tag: v1, key: {key}}}"));
            if is_chart {
                chart(&project, "database", &[("templates/map.yaml", map)]);
                release(&project, "main", "database", "");
            } else {
                project.write("clusters/main/map.yaml", map);
            }
            assert_eq!(findings(&project, "check clusters/main"), wanted);
        }
    }
}

const FROM_SECRET: &str = "  valuesFrom: [{kind: Secret, name: elsewhere}]\n";
const NOTE: &str = "note unchecked-input clusters/main/shop.yaml";

#[test]
fn unknown_values_may_hold_what_the_chart_requires() {
    assert_eq!(findings(&shop(FROM_SECRET), "check clusters/main"), [NOTE]);
    let refused = findings(&shop(""), "check clusters/main");
    assert!(refused[0].starts_with("error render-failed"), "{refused:?}");

    let project = shop(FROM_SECRET);
    let schema =
        r#"{"required": ["host"], "properties": {"host": {"pattern": "^[a-z]{9}[.]org$"}}}"#;
    project.write("charts/shop/values.schema.json", schema);
    assert_eq!(findings(&project, "check clusters/main"), [NOTE]);

    project.write("chartwright.yaml", "levels: {unchecked-input: error}");
    assert_eq!(findings(&project, "check clusters/main"), [NOTE.replace("note", "error")]);
}

#[test]
fn the_rest_is_checked_beside_unknown_values() {
    let project = shop(&format!("{FROM_SECRET}  values: {{pullPolicy: Alway, replicsa: 2}}"));
    let own = |what: &str| format!("{what} clusters/main/shop.yaml");
    let wanted = [own("error invalid-value"), own("warning unread-value"), NOTE.to_owned()];
    assert_eq!(findings(&project, "check clusters/main"), wanted);
}

#[test]
fn a_placeholder_is_no_fault_of_type_or_of_schema() {
    let from = |path: &str| {
        format!(
            "  valuesFrom: [{{kind: Secret, name: elsewhere, valuesKey: a, targetPath: {path}}}]\n"
        )
    };
    let schema = r#"{"properties": {"replicas": {"type": "integer"},
        "pullPolicy": {"enum": ["Always", "Never"]}, "key": {"pattern": "^[a-z]{3}$"}}}"#;
    for path in ["replicas", "pullPolicy", "key"] {
        let project = shop(&format!("{}  values: {{tag: v1}}", from(path)));
        assert_eq!(findings(&project, "check clusters/main"), [NOTE], "{path}");
        project.write("charts/shop/values.schema.json", schema);
        assert_eq!(findings(&project, "check clusters/main"), [NOTE], "{path}");
    }
    // It says nothing of the other values.
    let found = findings(&shop(&from("replicas")), "check clusters/main");
    assert!(found[0].starts_with("error render-failed"), "{found:?}");
}
