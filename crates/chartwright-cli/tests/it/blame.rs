//! `render template` names the source of each line, and of each error.

use std::fs;
use std::process::Command;

const CHART: [(&str, &str); 5] = [
    ("shop/Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n"),
    ("shop/values.yaml", "rollout:\n  minReadySeconds: 5\n"),
    (
        "shop/templates/_names.tpl",
        "{{- define \"name\" -}}\nname: {{ .Release.Name }}-web\n{{- end }}",
    ),
    (
        "shop/templates/web.yaml",
        "kind: Deployment\nmetadata:\n  {{- include \"name\" . | nindent 2 }}\nspec:\n  \
         replicas: {{ .Values.replicas }}\n  {{- tpl (toYaml .Values.rollout) . | nindent 2 }}\n",
    ),
    ("dev.yaml", "rollout:\n  paused: true\n"),
];
const COMMAND: &str = "render template r shop -f dev.yaml --set replicas=2";

/// Standard output and standard error, with one file added to the chart or replaced.
fn run(flags: &[&str], changed: Option<(&str, &str)>) -> (String, String) {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in CHART.into_iter().chain(changed) {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_render"));
    let ended =
        command.args(COMMAND.split(' ').skip(1)).args(flags).current_dir(&folder).output().unwrap();
    (String::from_utf8(ended.stdout).unwrap(), String::from_utf8(ended.stderr).unwrap())
}

#[test]
fn the_manuals_listing_is_what_it_prints() {
    let example = format!("$ {COMMAND} --blame\n{}```", run(&["--blame"], None).0);
    let manual = include_str!("../../../../docs/command-line.md").replace('\r', "");
    assert!(manual.contains(&example), "{example}");
}

#[test]
fn errors_point_at_the_line_to_edit() {
    let schema = r#"{"properties": {"rollout": {"properties": {"paused": {"type": "string"}}}}}"#;
    let ragged = "a:\n  b: c\n  {{- toYaml .Values.rollout | nindent 4 }}";
    for (file, phrases) in [
        (("shop/values.schema.json", schema), &["dev.yaml:2:3", "paused: true"][..]),
        (("dev.yaml", "rollout:\n  a: b\n  c: '{{ nope }}'"), &["dev.yaml:3:10", "web.yaml:6"]),
        (
            ("shop/templates/a.yaml", ragged),
            &["a.yaml:3:32", "`nindent 2`", "3 |     minReadySeconds: 5"],
        ),
    ] {
        for flags in [&[][..], &["--blame"]] {
            let (output, errors) = run(flags, Some(file));
            assert!(output.is_empty() && phrases.iter().all(|it| errors.contains(it)), "{errors}");
        }
    }
}
