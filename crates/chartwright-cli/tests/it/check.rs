//! `render check`: its exit status, and a report whatever goes wrong.

use std::io::{Seek, Write};
use std::process::Command;

use serde_json::Value;

const NAMELESS: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  generateName: a-\n";

/// The exit status and the JSON report.
fn check(arguments: &str, input: &str) -> (i32, Value) {
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input.as_bytes()).unwrap();
    stdin.rewind().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_render"));
    command.args(["check", "--output", "json"]).args(arguments.split(' '));
    // The settings of this repository deny warnings.
    let folder = tempfile::tempdir().unwrap();
    let ended = command.current_dir(&folder).stdin(stdin).output().unwrap();
    (ended.status.code().unwrap(), serde_json::from_slice(&ended.stdout).unwrap())
}

#[test]
fn only_errors_fail() {
    let warned = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {on: a}\n";
    let (status, report) = check("--manifests -", warned);
    assert_eq!((status, &report["diagnostics"][0]["line"]), (0, &4.into()));
    assert_eq!(check("--manifests - --deny-warnings", warned).0, 1);
    assert_eq!(check("--manifests - --deny-warnings --allow boolean-key", warned).0, 0);
    assert_eq!(check("--manifests -", NAMELESS).0, 1);
    assert_eq!(check("--manifests - --allow bad-input", "\n# nothing\n").0, 1);
}

#[test]
fn a_chart_in_the_place_of_the_name_is_refused() {
    let project = crate::project::Project::with_chart(&[]);
    project.write("web/Chart.yaml", "apiVersion: v2\nname: web\nversion: 1.0.0");
    let (status, output, _) = project.run("check web app");
    assert!(status == 1 && output.contains("`web` is a chart"), "{output}");
    project.prints("check app app");
}

#[test]
fn sarif_places_every_result_in_a_file_that_exists() {
    let project = crate::project::Project::with_chart(&[("templates/a.yaml", "")]);
    project.write("db/Chart.yaml", "apiVersion: v2\nname: db\nversion: 1.0.0");
    project.write(
        "db/templates/a.yaml",
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndta: {}",
    );
    project.prints("package db -d app/charts");
    let (_, log, _) = project.run("check ./app --kube-version 1.99 --set unread=1 -o sarif");
    let log: Value = serde_json::from_str(&log).unwrap();
    let uri =
        |it: &Value| it["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].clone();
    let mut uris = Vec::from_iter(log["runs"][0]["results"].as_array().unwrap().iter().map(uri));
    uris.sort_by_key(Value::to_string);
    assert_eq!(uris, ["app/Chart.yaml", "app/Chart.yaml", "app/charts/db-1.0.0.tgz"]);
}

#[test]
fn unreadable_input_is_still_a_report() {
    for (arguments, named) in [
        ("r ./no-such-chart", "no-such-chart"),
        ("builtin:consul -f no-such.yaml", "no-such.yaml"),
        ("--manifests no-such.yaml", "no-such.yaml"),
        ("--manifests - --crds no-such.yaml", "no-such.yaml"),
        ("--manifests - --cluster minicube", "minicube"),
        ("--manifests - --kube-version new", "new"),
    ] {
        let (status, report) = check(arguments, NAMELESS);
        let finding = &report["diagnostics"][0];
        assert_eq!((status, finding["code"].as_str()), (1, Some("bad-input")), "{arguments}");
        assert!(finding["message"].as_str().unwrap().contains(named), "{finding}");
    }
}

#[test]
fn a_cluster_adds_the_placement() {
    assert_eq!(check("builtin:catalog", "").1.get("placement"), None);
    let (status, report) = check("builtin:catalog --cluster cloud", "");
    assert_eq!(status, 0);
    assert!(report["placement"]["pending_pods"].is_object());
}

#[test]
fn manifests_from_powershell_are_read() {
    let folder = tempfile::tempdir().unwrap();
    let text = format!("\u{feff}{}", NAMELESS.replace('\n', "\r\n"));
    let bytes: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(folder.path().join("m.yaml"), bytes).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_render"));
    let ended = command.args(["check", "--manifests", "m.yaml"]).current_dir(&folder).output();
    assert!(String::from_utf8(ended.unwrap().stdout).unwrap().contains("m.yaml:4:3"));
}

#[test]
fn an_empty_pipe_does_not_pass() {
    let (status, report) = check("--manifests -", "");
    assert_eq!((status, report["diagnostics"][0]["code"].as_str()), (1, Some("bad-input")));
}
