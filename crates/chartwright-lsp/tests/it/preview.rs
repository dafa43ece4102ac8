//! The preview, and the sources of its lines.

use serde_json::Value;

use crate::editor::Editor;

const TEMPLATE: &str = "shop/templates/map.yaml";

pub fn preview(editor: &mut Editor, name: &str) -> (String, Vec<Value>) {
    editor.text(name);
    let shown = editor.request("chartwright/preview", editor.at(name, 0, 0)).unwrap();
    let (text, lines) = (shown["text"].as_str().unwrap(), shown["lines"].as_array().unwrap());
    assert_eq!(text.lines().count(), lines.len());
    (text.to_owned(), lines.clone())
}

#[test]
fn each_line_leads_to_its_template_and_its_value() {
    let mut editor = Editor::new(&[("shop/templates/b.yaml", "{{ fail \"elsewhere\" }}")]);
    editor.edit("shop/values.yaml", "size: 1", "\nsize: 7");
    let (text, lines) = preview(&mut editor, TEMPLATE);
    let expected =
        "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: shop\ndata:\n  size: \"7\"\n";
    assert_eq!(text, format!("# Release: shop\n{expected}"));
    let place = |it: &Value| {
        format!("{}:{}", editor.name(it["uri"].as_str().unwrap()), it["range"]["start"]["line"])
    };
    assert_eq!(place(&lines[6]["template"]), "shop/templates/map.yaml:5");
    assert_eq!(place(&lines[6]["value"]), "shop/values.yaml:2");
}

#[test]
fn the_editor_hears_when_a_preview_is_out_of_date() {
    let mut editor = Editor::new(&[]);
    preview(&mut editor, TEMPLATE);
    editor.findings();
    editor.heard.clear();
    editor.edit(TEMPLATE, "| quote", "| qoute");
    editor.findings();
    assert_eq!(editor.heard[0].method, "chartwright/previewsChanged");
    let (text, _) = preview(&mut editor, TEMPLATE);
    assert!(text.lines().all(|it| it.starts_with('#')) && text.contains("qoute"), "{text}");
}

#[test]
fn a_values_file_shows_the_whole_release_without_secrets() {
    let secret = "\
apiVersion: v1
kind: Secret
metadata:
  name: a
  annotations:
    note: uses {{ .Values.dbPassword }}
data:
  plain: {{ .Values.other | b64enc }}
stringData:
  file: |
    first line
    {{ .Values.other }}
";
    let values = "name: shop\nsize: 1\ndbPassword: hunter2hunter2\nother: opensesame\n";
    let mut editor =
        Editor::new(&[("shop/templates/secret.yaml", secret), ("shop/values.yaml", values)]);
    let (text, _) = preview(&mut editor, "shop/values.yaml");
    assert!(
        text.contains("# Source: shop/templates/map.yaml\n") && text.contains("  plain: …\n"),
        "{text}"
    );
    for hidden in ["hunter2", "opensesame", "b3BlbnNlc2FtZQ", "first line"] {
        assert!(!text.contains(hidden), "{text}");
    }
}
