//! What the releases of a repository supply for each other.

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

/// An Application of a folder, with more lines of its `source`.
fn application(project: &Project, cluster: &str, path: &str, more: &str) {
    let name = path.rsplit('/').next().unwrap();
    let text = format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: {name}-{cluster}}}\n\
         spec:\n  destination: {{name: {cluster}, namespace: apps}}\n  source:\n    \
         repoURL: https://git.example.com/acme/gitops.git\n    path: {path}\n    {more}"
    );
    project.write(&format!("apps/{name}-{cluster}.yaml"), &text);
}

/// The severity, the code and the file of each finding.
fn findings(project: &Project, arguments: &str) -> Vec<String> {
    let (_, output, errors) = project.run(&format!("{arguments} --output json"));
    let report: Value = serde_json::from_str(&output).expect(&errors);
    let all = report["diagnostics"].as_array().unwrap().iter();
    let line =
        |it: &Value| ["severity", "code", "file"].map(|key| it[key].as_str().unwrap()).join(" ");
    all.map(line).collect()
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
    application(&project, "one", "charts/operator", "");
    application(&project, "two", "charts/shop", "");
    assert_eq!(findings(&project, "check apps"), ["note missing-crd charts/shop/templates/c.yaml"]);
    application(&project, "two", "charts/operator", "");
    assert_eq!(
        findings(&project, "check apps"),
        ["error unknown-field charts/shop/templates/c.yaml"]
    );
}

#[test]
fn a_link_is_followed_into_another_release_and_into_plain_manifests() {
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: shop}\nspec:\n  containers:\n    \
        - name: shop\n      image: shop:1\n      env:\n        - name: URL\n          \
        valueFrom: {configMapKeyRef: {name: database, key: {{ .Values.key }}}}\n";
    let map = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: database}\ndata: {url: x}";
    for database in ["charts/database", "plain"] {
        for (key, wanted) in
            [("url", &[][..]), ("uri", &["warning missing-key apps/shop-main.yaml"])]
        {
            let project = Project::new();
            chart(&project, "shop", &[("templates/pod.yaml", pod), ("values.yaml", "key: url")]);
            chart(&project, "database", &[("templates/map.yaml", map)]);
            project.write("plain/map.yaml", map);
            let values = format!("helm: {{valuesObject: {{key: {key}}}}}");
            application(&project, "main", "charts/shop", &values);
            application(&project, "main", database, "");
            assert_eq!(findings(&project, "check apps"), wanted);
            let other_end = if database == "plain" { " plain/map.yaml:4" } else { "output of" };
            let (_, text, _) = project.run("check apps");
            assert_eq!(text.contains(other_end), key == "uri", "{text}");
        }
    }
}

#[test]
fn a_namespace_that_another_release_installs_admits_the_pods_of_its_cluster() {
    let namespace = "apiVersion: v1\nkind: Namespace\n\
                     metadata: {name: apps, labels: {pod-security.kubernetes.io/enforce: baseline}}\n";
    let pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: web}\n\
               spec: {hostPID: true, containers: [{name: web, image: web}]}\n";
    let project = Project::new();
    chart(&project, "platform", &[("templates/namespace.yaml", namespace)]);
    chart(&project, "web", &[("templates/pod.yaml", pod)]);
    application(&project, "prod", "charts/web", "");
    assert_eq!(findings(&project, "check apps"), [""; 0]);
    application(&project, "prod", "charts/platform", "");
    let refused = ["error pod-security charts/web/templates/pod.yaml"];
    assert_eq!(findings(&project, "check apps"), refused);
}
