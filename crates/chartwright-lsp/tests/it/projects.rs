//! Settings, several charts, and the choice among releases.

use lsp_types::DiagnosticSeverity;
use serde_json::{Value, json};

use crate::editor::{Editor, MAP, METADATA};
use crate::findings::NONE;

const TEMPLATE: &str = "shop/templates/map.yaml";

fn choose(
    editor: &mut Editor,
    key: &str,
    choice: Value,
) -> Result<Value, lsp_server::ResponseError> {
    let mut argument = editor.at(TEMPLATE, 0, 0);
    argument[key] = choice;
    editor.request(
        "workspace/executeCommand",
        json!({"command": "chartwright.choose", "arguments": [argument]}),
    )
}

#[test]
fn only_the_charts_with_open_files_are_checked() {
    let broken = [("other/Chart.yaml", METADATA), ("other/templates/a.yaml", "{{ end }}")];
    let mut editor = Editor::new(&broken);
    editor.edit(TEMPLATE, "\ndata:", "\ndta:");
    assert_eq!(editor.findings(), ["shop/templates/map.yaml:5 unknown-field"]);
    editor.open("other/Chart.yaml");
    assert_eq!(editor.findings().len(), 2);
}

#[test]
fn a_subchart_is_checked_within_its_parent() {
    let (metadata, map) = (METADATA.replace("shop", "db"), MAP.replace("name }}", "name }}-db"));
    let mut editor = Editor::new(&[
        ("shop/values.yaml", "name: shop\nsize: 1\ndb: {name: store, size: 2}\n"),
        ("shop/charts/db/Chart.yaml", &metadata),
        ("shop/charts/db/templates/map.yaml", &map),
    ]);
    editor.open("shop/charts/db/templates/map.yaml");
    assert_eq!(editor.findings(), NONE);
    editor.edit("shop/charts/db/templates/map.yaml", "\ndata:", "\ndta:");
    assert_eq!(editor.findings(), ["shop/charts/db/templates/map.yaml:5 unknown-field"]);
}

#[test]
fn a_library_is_checked_through_the_charts_that_use_it() {
    let library = METADATA.replace("shop", "common") + "type: library\n";
    let user = format!(
        "{METADATA}dependencies: [{{name: common, version: 1.0.0, repository: 'file://../common'}}]"
    );
    let helper = ("common/templates/_name.tpl", "{{ define \"name\" }}shop{{ end }}\n");
    let map = MAP.replace(".Values.name", "include \"name\" .");
    let files =
        [("common/Chart.yaml", &*library), helper, ("shop/Chart.yaml", &user), (TEMPLATE, &map)];
    let mut editor = Editor::new(&files);
    editor.open(helper.0);
    assert_eq!(editor.findings(), NONE);
    editor.edit(helper.0, "shop", "Sh_p");
    assert_eq!(editor.findings(), ["common/templates/_name.tpl:1 invalid-name"]);

    let mut unused = Editor::new(&files[..2]);
    unused.open(helper.0);
    assert_eq!(unused.findings(), NONE);
    unused.edit(helper.0, "shop", "{{ nope }}");
    assert_eq!(unused.findings(), ["common/templates/_name.tpl:1 render-failed"]);
}

#[test]
fn the_settings_count_unsaved_and_their_own_faults_are_shown() {
    let mut editor = Editor::new(&[("chartwright.yaml", "levels: {}\n")]);
    editor.edit(TEMPLATE, "\ndata:", "\ndta:");
    editor.edit("chartwright.yaml", "{}", "{unknown-field: warning}");
    assert_eq!(editor.diagnostics(TEMPLATE)[0].severity, Some(DiagnosticSeverity::WARNING));
    editor.edit("chartwright.yaml", "levels", "levles");
    assert_eq!(editor.findings(), ["chartwright.yaml:1 bad-input"]);
    editor.edit("chartwright.yaml", "levles: {unknown-field: warning}", "exclude: [shop]");
    assert_eq!(editor.findings(), NONE);
}

#[test]
fn all_releases_count_until_one_is_chosen() {
    let files = [
        ("shop/ci/a-values.yaml", "name: A_\n"),
        ("shop/values-b.yaml", "name: B_\n"),
        ("c.yaml", "name: C_\n"),
    ];
    let mut editor = Editor::new(&files);
    editor.open(TEMPLATE);
    assert_eq!(editor.findings(), ["shop/ci/a-values.yaml:1 invalid-name"]);

    let offers = editor.request("chartwright/releases", editor.at(TEMPLATE, 0, 0)).unwrap();
    let labels = Vec::from_iter(offers.as_array().unwrap().iter().map(|it| &it["label"]));
    assert_eq!(
        labels,
        ["all releases", "shop", "shop with ci/a-values.yaml", "shop with values-b.yaml"]
    );
    choose(&mut editor, "release", offers[1]["id"].clone()).unwrap();
    assert_eq!(editor.findings(), NONE);
    choose(&mut editor, "release", offers[3]["id"].clone()).unwrap();
    assert_eq!(editor.findings(), ["shop/values-b.yaml:1 invalid-name"]);
    choose(&mut editor, "values", json!(["c.yaml"])).unwrap();
    assert_eq!(editor.findings(), ["c.yaml:1 invalid-name"]);
    editor.edit("c.yaml", "C_", "c");
    assert_eq!(editor.findings(), NONE);

    assert!(
        choose(&mut editor, "values", json!(["d.yaml"]))
            .unwrap_err()
            .message
            .ends_with("is not a file")
    );
    let undo = editor
        .actions(TEMPLATE, 1, "source")
        .into_iter()
        .find(|it| it["title"] == "Render with all releases");
    editor.request("workspace/executeCommand", undo.unwrap()["command"].clone()).unwrap();
    assert_eq!(editor.findings(), ["shop/ci/a-values.yaml:1 invalid-name"]);
}

#[test]
fn a_values_file_in_a_chart_is_checked_while_it_is_open() {
    let mut editor = Editor::new(&[("shop/values-prod.yaml", "size: 2\n")]);
    editor.edit("shop/values-prod.yaml", "size", "sise");
    assert_eq!(editor.findings(), ["shop/values-prod.yaml:1 unread-value"]);
}

#[test]
fn the_options_can_name_one_environment() {
    let settings = "environments:\n  dev: {values: [dev.yaml]}\n  prod: {values: [prod.yaml]}\n";
    let files =
        [("chartwright.yaml", settings), ("dev.yaml", "name: D_\n"), ("prod.yaml", "name: P_\n")];
    let mut editor = Editor::start(&files, json!({"environment": "prod"}), Default::default());
    editor.open(TEMPLATE);
    assert_eq!(editor.findings(), ["prod.yaml:1 invalid-name"]);
}

#[test]
fn a_dependency_that_was_never_fetched_is_only_a_note() {
    let metadata = format!(
        "{METADATA}dependencies: [{{name: db, version: 1.0.0, repository: 'https://charts.invalid'}}]"
    );
    let mut editor = Editor::new(&[("shop/Chart.yaml", &metadata)]);
    editor.open(TEMPLATE);
    assert_eq!(editor.findings(), NONE);
    assert!(editor.diagnostics("shop/Chart.yaml")[0].message.contains("run `render check` once"));
}

#[test]
fn the_crds_of_another_chart_count_and_follow_the_disk() {
    let crd = "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: carts.shop.example}
spec:
  group: shop.example
  scope: Namespaced
  names: {kind: Cart, plural: carts}
  versions:
    - name: v1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, properties: {size: {type: string}}}}
";
    let cart = "apiVersion: shop.example/v1\nkind: Cart\nmetadata: {name: a}\nsize: 1\n";
    let files = [("crds/Chart.yaml", METADATA), ("crds/crds/cart.yaml", crd), (TEMPLATE, cart)];
    let mut editor = Editor::new(&files);
    editor.open(TEMPLATE);
    assert_eq!(editor.findings(), ["shop/templates/map.yaml:4 wrong-type"]);
    editor.write("crds/crds/cart.yaml", &crd.replace("type: string", "type: integer"));
    editor.notify("textDocument/didSave", json!({}));
    editor.await_findings(&[]);
}
