//! Findings in what Flux and Argo CD read.

use crate::editor::Editor;
use crate::findings::NONE;

const FILE: &str = "apps/shop.yaml";
const HELM_RELEASE: &str = "\
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: shop, namespace: apps}
spec:
  interval: 1h
  chart:
    spec:
      chart: ./shop
      sourceRef: {kind: GitRepository, name: flux-system, namespace: flux-system}
  values:
    name: store
    size: 2
";
const APPLICATION: &str = "\
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop, namespace: argocd}
spec:
  project: default
  destination: {name: in-cluster, namespace: apps}
  source:
    repoURL: https://git.invalid/fleet.git
    path: shop
    helm:
      valuesObject:
        name: store
        size: 2
";
const SETTINGS: (&str, &str) =
    ("chartwright.yaml", "sources: {'https://git.invalid/fleet.git': .}\n");

#[test]
fn the_values_of_a_declared_release_are_checked_and_fixed_unsaved() {
    for (text, line) in [(HELM_RELEASE, 11), (APPLICATION, 12)] {
        let mut editor = Editor::new(&[(FILE, text), SETTINGS]);
        editor.open(FILE);
        assert_eq!(editor.findings(), NONE);
        editor.edit(FILE, "store", "Not_A_Name");
        assert_eq!(editor.findings(), [format!("{FILE}:{line} invalid-name")]);
        editor.edit(FILE, "Not_A_Name", "store");
        editor.edit(FILE, "size", "sise");
        assert_eq!(editor.findings(), [format!("{FILE}:{} unread-value", line + 1)]);
        let actions = editor.actions(FILE, line + 1, "quickfix");
        editor.apply(&actions[0]["edit"]);
        assert_eq!(editor.text(FILE), text);
        assert_eq!(editor.findings(), NONE);
    }
}

#[test]
fn an_edit_of_a_chart_is_checked_with_the_releases_that_use_it() {
    for (text, line) in [(HELM_RELEASE, 11), (APPLICATION, 12)] {
        let text = text.replace("name: store", "other: Not_A_Name");
        let values = ("shop/values.yaml", "name: shop\nsize: 1\nother: fine\n");
        let mut editor = Editor::new(&[(FILE, &text), values, SETTINGS]);
        editor.edit("shop/templates/map.yaml", ".Values.name", ".Values.other");
        assert_eq!(editor.findings(), [format!("{FILE}:{line} invalid-name")]);
    }
}

#[test]
fn a_declaration_that_does_not_parse_says_so() {
    for text in [HELM_RELEASE, APPLICATION] {
        let mut editor = Editor::new(&[(FILE, text), SETTINGS]);
        editor.edit(FILE, "size: 2", "size: a: b");
        assert_eq!(editor.findings(), [format!("{FILE}:{} bad-input", text.lines().count())]);
    }
}

#[test]
fn a_release_that_cannot_be_checked_has_a_note_while_its_file_is_open() {
    let mut editor = Editor::new(&[(FILE, &HELM_RELEASE.replace("./shop", "./patched-later"))]);
    editor.open("shop/values.yaml");
    assert!(editor.diagnostics(FILE).is_empty());
    editor.open(FILE);
    assert_eq!(editor.findings(), NONE);
    assert!(editor.diagnostics(FILE)[0].message.contains("not checked"));
}
