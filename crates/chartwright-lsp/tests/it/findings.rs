//! Findings on unsaved text.

use lsp_types::{Position, Range};
use serde_json::json;

use crate::editor::{Editor, MAP, METADATA};

const TEMPLATE: &str = "shop/templates/map.yaml";
pub const NONE: [&str; 0] = [];

#[test]
fn a_fault_shows_as_it_is_typed_and_goes_when_it_is_undone() {
    let mut editor = Editor::new(&[]);
    editor.edit(TEMPLATE, "data:\n  size", "dta:\n  size");
    editor.await_findings(&["shop/templates/map.yaml:5 unknown-field"]);
    assert!(editor.diagnostics(TEMPLATE)[0].message.contains("help: did you mean `data`?"));
    editor.edit(TEMPLATE, "\ndta:", "\ndata:");
    editor.await_findings(&[]);
}

#[test]
fn a_finding_is_published_for_the_file_to_blame_though_it_is_closed() {
    let mut editor =
        Editor::new(&[("shop/values.yaml", "name: shop\nsize: 1\nother: Not_A_Name\n")]);
    editor.edit(TEMPLATE, ".Values.name", ".Values.other");
    assert_eq!(editor.findings(), ["shop/values.yaml:3 invalid-name"]);
    editor.close(TEMPLATE);
    assert_eq!(editor.findings(), NONE);
}

#[test]
fn helpers_values_and_new_files_count_unsaved() {
    let helper = "{{ define \"name\" }}shop{{ end }}\n";
    let template = MAP.replace(".Values.name", "include \"name\" .");
    let mut editor = Editor::new(&[("shop/templates/_name.tpl", helper), (TEMPLATE, &template)]);
    editor.edit("shop/templates/_name.tpl", "shop", "Sh_p");
    assert_eq!(editor.findings(), ["shop/templates/_name.tpl:1 invalid-name"]);
    editor.edit("shop/templates/_name.tpl", "Sh_p", "{{ .Values.name }}");
    editor.edit("shop/values.yaml", "shop", "Sh_p");
    assert_eq!(editor.findings(), ["shop/values.yaml:1 invalid-name"]);
    editor.edit("shop/values.yaml", "Sh_p", "shop");
    editor.edit("shop/templates/new.yaml", "", "\n{{ if }}");
    assert_eq!(editor.findings(), ["shop/templates/new.yaml:2 render-failed"]);
}

#[test]
fn an_ignore_file_counts_unsaved() {
    let map = MAP.replace(".Values.size", ".Files.Get \"run.sh\"");
    let mut editor = Editor::new(&[(TEMPLATE, &map), ("shop/run.sh", "true")]);
    editor.edit("shop/.helmignore", "", "*.sh\n");
    assert_eq!(editor.findings(), ["shop/templates/map.yaml:6 missing-file"]);
    editor.edit("shop/.helmignore", "*.sh", "*.bak");
    assert_eq!(editor.findings(), NONE);
}

#[test]
fn an_error_is_shown_before_the_other_rules_have_run_and_takes_no_warning_away() {
    let mut editor = Editor::new(&[]);
    editor.edit(TEMPLATE, ".Values.size", ".Values.sise");
    let warning = editor.findings().remove(0);
    editor.edit(TEMPLATE, "metadata:", "metadata:\n  nmae: a");
    editor.await_findings(&["shop/templates/map.yaml:4 unknown-field", &warning]);
    let moved = warning.replace(":6", ":7");
    editor.await_findings(&["shop/templates/map.yaml:4 unknown-field", &moved]);
}

#[test]
fn a_template_that_does_not_parse_hides_no_other_finding() {
    let mut editor = Editor::new(&[("shop/templates/b.yaml", "")]);
    editor.edit(TEMPLATE, "\ndata:", "\ndta:");
    editor.edit("shop/templates/b.yaml", "", "{{ .Values.");
    let both = ["shop/templates/b.yaml:1 render-failed", "shop/templates/map.yaml:5 unknown-field"];
    assert_eq!(editor.findings(), both);
}

#[test]
fn columns_count_utf16_units_whatever_ends_the_lines() {
    let map =
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a, annotations: {a: 😀é}, labels: {}}\n";
    for (start, end) in [("", "\n"), ("", "\r\n"), ("\u{feff}", "\r\n")] {
        let mut editor = Editor::new(&[(TEMPLATE, &format!("{start}{}", map.replace('\n', end)))]);
        editor.edit(TEMPLATE, "labels", "lables");
        let range = Range::new(Position::new(2, 43), Position::new(2, 49));
        assert_eq!(editor.diagnostics(TEMPLATE)[0].range, range);
    }
}

#[test]
fn the_options_give_values_and_the_version_of_kubernetes() {
    let job = "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: a}\n";
    let files =
        [("my.yaml", "name: fine\n"), ("old/Chart.yaml", METADATA), ("old/templates/a.yaml", job)];
    let mut editor = Editor::start(&files[..1], json!({"values": ["my.yaml"]}), Default::default());
    editor.edit("my.yaml", "fine", "Not_Fine");
    assert_eq!(editor.findings(), ["my.yaml:1 invalid-name"]);

    let mut editor = Editor::start(&files, json!({"kubeVersion": "1.24"}), Default::default());
    editor.open("old/templates/a.yaml");
    let is_unserved =
        |editor: &mut Editor| editor.findings().iter().any(|it| it.ends_with("unserved-api"));
    assert!(!is_unserved(&mut editor));
    let settings = json!({"settings": {"chartwright": {"kubeVersion": "1.25"}}});
    editor.notify("workspace/didChangeConfiguration", settings);
    assert!(is_unserved(&mut editor));
}

#[test]
fn a_change_on_disk_is_noticed_without_a_word_from_the_editor() {
    let mut editor = Editor::new(&[]);
    editor.open(TEMPLATE);
    assert_eq!(editor.findings(), NONE);
    editor.write("shop/values.yaml", "name: Not_A_Name\nsize: 1\n");
    editor.await_findings(&["shop/values.yaml:1 invalid-name"]);
    editor.write("chartwright.yaml", "levels: {invalid-name: off}\n");
    editor.await_findings(&[]);
    editor.write("shop/templates/more/b.yaml", "{{ end }}");
    editor.await_findings(&["shop/templates/more/b.yaml:1 render-failed"]);
}

#[test]
fn a_finding_in_an_archive_is_shown_in_a_file_that_can_be_opened() {
    let metadata = METADATA.replace("shop", "db");
    let packed = chartwright::Chart::from_files([
        ("Chart.yaml", &*metadata),
        ("templates/a.yaml", "{{ end }}"),
    ]);
    let mut editor = Editor::new(&[("shop/charts/.keep", "")]);
    let archive = packed.unwrap().package().to_bytes().unwrap();
    std::fs::write(editor.root.join("shop/charts/db-1.0.0.tgz"), archive).unwrap();
    editor.open(TEMPLATE);
    assert_eq!(editor.findings(), ["shop/Chart.yaml:1 render-failed"]);
    let message = &editor.diagnostics("shop/Chart.yaml")[0].message;
    assert!(message.contains("at shop/charts/db-1.0.0.tgz/templates/a.yaml:1"), "{message}");
}

#[cfg(unix)]
#[test]
fn findings_come_under_the_name_by_which_a_file_was_opened() {
    let mut editor = Editor::new(&[]);
    std::os::unix::fs::symlink("shop", editor.root.join("a link é")).unwrap();
    editor.edit("a link é/templates/map.yaml", "\ndata:", "\ndta:");
    assert_eq!(editor.findings(), ["a link é/templates/map.yaml:5 unknown-field"]);
}
