//! The same in a repository: its settings, its GitOps objects, and charts that share files.

use serde_json::{Value, json};

use super::{CURSOR, cursor_in, items};
use crate::editor::Editor;

const TEMPLATE: &str = "shop/templates/map.yaml";
const RELEASE: &str = "\
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: a}
spec:
  chart: {spec: {chart: ./shop, sourceRef: {kind: GitRepository, name: flux-system}}}
";
const RESOURCES: (&str, &str) = ("apps/kustomization.yaml", "resources: [release.yaml]");

/// The chart of [`Editor::new`] with other files around it, one of which has the cursor.
struct Repository {
    editor: Editor,
    cursor: Value,
}

fn repository(files: &[(&str, &str)]) -> Repository {
    let saved = Vec::from_iter(files.iter().map(|(name, text)| (*name, text.replace(CURSOR, ""))));
    let mut editor =
        Editor::new(&Vec::from_iter(saved.iter().map(|(name, text)| (*name, &**text))));
    let (name, text) = files.iter().find(|it| it.1.contains(CURSOR)).unwrap();
    editor.open(name);
    let position = cursor_in(text);
    Repository { cursor: editor.at(name, position.line, position.character), editor }
}

impl Repository {
    fn ask(&mut self, method: &str, mut params: Value) -> Result<Value, String> {
        params.as_object_mut().unwrap().extend(self.cursor.as_object().unwrap().clone());
        self.editor.request(method, params).map_err(|it| it.message)
    }

    fn hover(&mut self) -> String {
        let hover = self.ask("textDocument/hover", json!({})).unwrap();
        hover["contents"]["value"].as_str().unwrap_or_default().to_owned()
    }

    fn labels(&mut self) -> Vec<Value> {
        let found = items(self.ask("textDocument/completion", json!({})).unwrap());
        found.iter().map(|it| it["label"].clone()).collect()
    }

    fn place(&self, uri: &str, range: &Value) -> String {
        format!("{}:{}", self.editor.name(uri), range["start"]["line"].as_u64().unwrap() + 1)
    }

    fn uses(&mut self) -> Vec<String> {
        let found =
            self.ask("textDocument/references", json!({"context": {"includeDeclaration": false}}));
        items(found.unwrap())
            .iter()
            .map(|it| self.place(it["uri"].as_str().unwrap(), &it["range"]))
            .collect()
    }

    /// The file and the line of each edit.
    fn rename(&mut self) -> Result<Vec<String>, String> {
        let edit = self.ask("textDocument/rename", json!({"newName": "other"}))?;
        let files = edit["changes"].as_object().unwrap().iter();
        let edits =
            files.flat_map(|(uri, all)| items(all.clone()).into_iter().map(move |it| (uri, it)));
        let mut places = Vec::from_iter(edits.map(|(uri, it)| self.place(uri, &it["range"])));
        places.sort();
        Ok(places)
    }

    fn choose(&mut self, label: &str) {
        let offers = items(self.ask("chartwright/releases", json!({})).unwrap());
        let offer = offers.iter().find(|it| it["label"] == label);
        let mut argument = self.cursor.clone();
        argument["release"] = offer.unwrap_or_else(|| panic!("{offers:?}"))["id"].clone();
        let params = json!({"command": "chartwright.choose", "arguments": [argument]});
        self.editor.request("workspace/executeCommand", params).unwrap();
    }
}

#[test]
fn hover_and_marks_follow_the_chosen_environment() {
    let settings = "environments:\n  prod:\n    values: {size: 3}\n";
    let mut it = repository(&[("chartwright.yaml", settings), (TEMPLATE, "# {{ .Values.si‸ze }}")]);
    assert!(it.hover().contains("Prints `1`."));
    it.editor.findings();
    it.editor.asked.clear();
    it.choose("shop in prod");
    it.editor.findings();
    assert_eq!(it.editor.asked, ["workspace/semanticTokens/refresh"]);
    let hover = it.hover();
    assert!(hover.contains("Prints `3`.\n\nFrom `size` in `chartwright.yaml:3`."), "{hover}");
}

#[test]
fn the_settings_have_values_only_where_they_say_so() {
    let settings = |rest: &str| {
        let text = format!("releases:\n  - name: a\n    chart: shop\n{rest}");
        repository(&[("chartwright.yaml", &text)])
    };
    assert_eq!(settings("    values:\n      name: b\n      ‸").labels(), ["size", "global"]);
    assert_eq!(settings("    values:\n      - name: b\n        ‸").labels(), ["size", "global"]);
    assert!(settings("    values: {name: b}\n    ‸").labels().is_empty());
    let environment = "environments:\n  prod:\n    values:\n      name: b\n      si‸: 1";
    let mut it = repository(&[("chartwright.yaml", environment)]);
    it.editor.findings();
    it.editor.edit("chartwright.yaml", "si: 1", "si");
    assert_eq!(it.labels(), ["size", "global"]);
    let mut it = settings("    values: {na‸me: b}\n");
    assert!(it.hover().starts_with("`name` is `b`"));
    assert_eq!(
        it.rename().unwrap(),
        ["chartwright.yaml:4", "shop/templates/map.yaml:4", "shop/values.yaml:1"]
    );
}

#[test]
fn a_helm_release_has_the_keys_of_its_chart_while_it_does_not_parse() {
    let text = format!("{RELEASE}  values:\n    na‸me: a\n");
    let mut it = repository(&[("apps/release.yaml", &text), RESOURCES]);
    assert_eq!(it.uses(), ["shop/templates/map.yaml:4"]);
    it.editor.edit("apps/release.yaml", "    name: a\n", "    si\n    name: a\n");
    assert_eq!(it.labels(), ["size", "global"]);
    let labels = |rest| {
        repository(&[("apps/release.yaml", &format!("{RELEASE}{rest}")), RESOURCES]).labels()
    };
    assert_eq!(labels("  values:\n    ‸"), ["name", "size", "global"]);
    assert!(labels("  ‸").is_empty());
}

#[test]
fn an_application_has_values_in_a_map_or_in_a_string() {
    let application = |helm: &str| {
        let text = format!(
            "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: a}}\nspec:\n  destination: {{namespace: a, server: 'https://kubernetes.default.svc'}}\n  \
             sources:\n  - repoURL: https://example.com/own.git\n    path: shop\n    helm:\n      {helm}\n"
        );
        repository(&[
            ("apps/a.yaml", &text),
            ("chartwright.yaml", "sources: {'https://example.com/own.git': .}"),
        ])
    };
    for key in ["valuesObject:", "values: |"] {
        assert_eq!(
            application(&format!("{key}\n        name: b\n        ‸")).labels(),
            ["size", "global"]
        );
        let mut it = application(&format!("{key}\n        si‸ze: 2"));
        assert!(it.hover().starts_with("`size` is `2`, from `a.yaml:11`."));
        assert_eq!(
            it.rename().unwrap(),
            ["apps/a.yaml:11", "shop/templates/map.yaml:6", "shop/values.yaml:2"]
        );
    }
}

#[test]
fn a_value_that_kustomize_may_set_is_not_renamed() {
    let release = format!("{RELEASE}  values:\n    si‸ze: 2\n");
    let beside =
        |name, text| repository(&[("apps/release.yaml", &release), RESOURCES, (name, text)]);
    for (name, text) in [
        ("prod/a.yaml", "kind: HelmRelease\nspec: {values: {size: 3}}"),
        ("prod/a.yaml", "kind: ConfigMap\ndata: {values.yaml: 'size: 3'}"),
        ("prod/shop-values.yaml", "\nsize: 3"),
        (
            "prod/kustomization.yaml",
            "patches:\n- patch: '[{op: add, path: /spec/values/size, value: 3}]'",
        ),
    ] {
        let refusal = beside(name, text).rename().unwrap_err();
        assert!(
            refusal.starts_with(&format!("{name}:2 may set `size` for default/a")),
            "{refusal}"
        );
    }
    let mut it =
        beside("prod/a.yaml", "kind: Cake\nsize: 3\n---\nkind: ConfigMap\ndata: {max-size: size}");
    assert!(it.hover().contains("A patch, a ConfigMap or a Secret may set it too"));
    assert_eq!(
        it.rename().unwrap(),
        ["apps/release.yaml:7", "shop/templates/map.yaml:6", "shop/values.yaml:2"]
    );
}

#[test]
fn a_name_in_a_shared_file_is_followed_into_each_chart_that_reads_it() {
    let metadata = |name| {
        format!(
            "apiVersion: v2\nname: {name}\nversion: 1.0.0\ndependencies: [{{name: lib, version: 1.0.0, repository: 'file://../lib'}}]"
        )
    };
    let mut it = repository(&[
        ("lib/Chart.yaml", "apiVersion: v2\nname: lib\nversion: 1.0.0\ntype: library"),
        ("lib/templates/_a.tpl", "{{ define \"lib.a\" }}{{ end }}"),
        ("shop/Chart.yaml", &metadata("shop")),
        (TEMPLATE, "{{ include \"lib.‸a\" . }}"),
        ("blog/Chart.yaml", &metadata("blog")),
        ("blog/templates/a.yaml", "{{ if false }}{{ include \"lib.a\" . }}{{ end }}"),
    ]);
    assert_eq!(it.uses(), ["blog/templates/a.yaml:1", "shop/templates/map.yaml:1"]);
    assert_eq!(
        it.rename().unwrap(),
        ["blog/templates/a.yaml:1", "lib/templates/_a.tpl:1", "shop/templates/map.yaml:1"]
    );

    for (settings, file) in
        [("values: common.yaml", "common.yaml:1"), ("values: {size: 2}", "chartwright.yaml:1")]
    {
        let mut it = repository(&[
            ("chartwright.yaml", &format!("environments: {{prod: {{{settings}}}}}")),
            ("common.yaml", "size: 2"),
            (TEMPLATE, "# {{ .Values.si‸ze }}"),
            ("blog/Chart.yaml", "apiVersion: v2\nname: blog\nversion: 1.0.0"),
            ("blog/templates/a.yaml", "{{ if false }}{{ .Values.size }}{{ end }}"),
        ]);
        assert_eq!(
            it.rename().unwrap(),
            ["blog/templates/a.yaml:1", file, "shop/templates/map.yaml:1", "shop/values.yaml:2"]
        );
    }
}

#[test]
fn a_byte_order_mark_in_a_closed_file_moves_no_edit() {
    let values = ("shop/ci/a-values.yaml", "\u{feff}size: 2\r\n");
    let mut it = repository(&[values, (TEMPLATE, "# {{ .Values.si‸ze }}")]);
    let edit = it.ask("textDocument/rename", json!({"newName": "other"})).unwrap();
    let range = &edit["changes"][it.editor.uri(values.0).as_str()][0]["range"];
    assert_eq!([&range["start"]["character"], &range["end"]["character"]], [0, 4]);
}

#[test]
fn a_chart_whose_dependencies_are_not_fetched_has_its_own_names() {
    let metadata = "apiVersion: v2\nname: shop\nversion: 1.0.0\ndependencies: [{name: db, version: 1.0.0, repository: 'oci://example.com/charts'}]";
    let mut it = repository(&[
        ("shop/Chart.yaml", metadata),
        (TEMPLATE, "# {{ include \"db.name\" . }} {{ .Values.si‸ze }}"),
    ]);
    assert!(it.hover().contains("Prints `1`."));
    assert!(it.labels().contains(&json!("name")));
    assert!(it.rename().unwrap_err().contains("lacks a dependency"));
}

#[test]
fn a_library_that_no_chart_uses_is_served_too() {
    let metadata = "apiVersion: v2\nname: lib\nversion: 1.0.0\ntype: library";
    let helper = "{{ define \"a\" }}{{ end }}\n{{ include \"‸";
    assert_eq!(
        repository(&[("lib/Chart.yaml", metadata), ("lib/templates/_a.tpl", helper)]).labels(),
        ["a"]
    );
}

#[test]
fn what_helmignore_names_is_taken_for_what_its_place_says() {
    let labels =
        |name, text| repository(&[("shop/.helmignore", "tests/\nci/"), (name, text)]).labels();
    assert_eq!(labels("shop/ci/a.yaml", "‸"), ["name", "size", "global"]);
    assert_eq!(labels("shop/templates/tests/a.yaml", "{{ .Values.‸"), ["name", "size", "global"]);
    assert!(labels("shop/templates/tests/a.yaml", "‸").is_empty());
    assert!(labels("shop/tests/a_test.yaml", "‸").is_empty());
}
