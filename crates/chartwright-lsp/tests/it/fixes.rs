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
