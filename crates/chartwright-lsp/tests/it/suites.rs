//! Findings in test suites.

use crate::editor::Editor;
use crate::findings::NONE;

const FILE: &str = "shop/tests/map_test.yaml";
const SUITE: &str = "\
suite: map
tests:
  - it: has a name
    asserts:
      - equal: {path: metadata.name, value: shop}
      - matchSnapshot: {}
";

#[test]
fn an_open_suite_follows_its_own_text_and_the_templates() {
    let mut editor = Editor::new(&[(FILE, SUITE)]);
    editor.open(FILE);
    assert_eq!(editor.findings(), NONE);
    editor.edit("shop/templates/map.yaml", "name }}", "name }}-a");
    assert_eq!(editor.findings(), ["shop/tests/map_test.yaml:5 failed-assertion"]);
    assert!(editor.diagnostics(FILE)[0].message.contains("shop-a"));
    editor.edit(FILE, "value: shop", "value: shop-a");
    assert_eq!(editor.findings(), NONE);
    editor.edit(FILE, "equal", "eqaul");
    assert_eq!(editor.findings(), ["shop/tests/map_test.yaml:5 invalid-suite"]);
    assert!(!editor.root.join("shop/tests/__snapshot__").exists());
}

#[test]
fn a_post_renderer_is_not_run() {
    let mut editor = Editor::new(&[(FILE, SUITE)]);
    let mark = editor.root.join("ran");
    editor.edit(FILE, "tests:", &format!("postRenderer: {{cmd: touch, args: [{mark:?}]}}\ntests:"));
    assert_eq!(editor.findings(), NONE);
    assert!(!mark.exists());
}
