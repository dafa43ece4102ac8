//! Fixes as code actions.

use crate::editor::{Editor, MAP};
use crate::findings::NONE;

const TEMPLATE: &str = "shop/templates/map.yaml";

#[test]
fn a_fix_cures_the_unsaved_text_and_keeps_its_line_ends() {
    let sound = format!("# 😀\n{MAP}").replace('\n', "\r\n");
    let mut editor = Editor::new(&[(TEMPLATE, &sound)]);
    editor.edit(TEMPLATE, "\ndata:", "\ndta:");
    assert!(editor.actions(TEMPLATE, 5, "quickfix").is_empty());
    let actions = editor.actions(TEMPLATE, 6, "quickfix");
    assert_eq!(actions[0]["diagnostics"][0]["code"], "unknown-field");
    editor.apply(&actions[0]["edit"]);
    assert_eq!(editor.text(TEMPLATE), sound);
    assert_eq!(editor.findings(), NONE);
}

#[test]
fn a_fix_may_be_in_a_file_that_is_not_open() {
    let values = "\u{feff}name: shop\r\nsize: 1\r\n";
    let map = MAP.replace(" | quote", "");
    let mut editor = Editor::new(&[("shop/values.yaml", values), (TEMPLATE, &map)]);
    editor.open(TEMPLATE);
    let [finding] = &editor.findings()[..] else { panic!("not one finding") };
    let (file, line) = finding.split(' ').next().unwrap().split_once(':').unwrap();
    let actions = editor.actions(file, line.parse().unwrap(), "quickfix");
    assert_eq!(actions[0]["isPreferred"], true);
    editor.apply(&actions[0]["edit"]);
    assert_eq!(editor.findings(), NONE);
}

#[test]
fn an_edit_that_would_bring_another_fault_is_not_offered() {
    let mut editor = Editor::new(&[]);
    editor.edit(TEMPLATE, "data:\n  size", "immutabel:\n  size");
    assert!(editor.diagnostics(TEMPLATE)[0].message.contains("did you mean `immutable`?"));
    assert!(editor.actions(TEMPLATE, 5, "quickfix").is_empty());
}
