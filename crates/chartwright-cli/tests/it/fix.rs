//! `render check --fix` and `--diff`.

use std::io::Write;

use crate::project::Project;

const MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n";
const TEMPLATE: &str = "app/templates/map.yaml";

/// A chart that prints all its values, after one number.
fn project() -> Project {
    let template = format!("{MAP}  a: 1\n  {{{{- toYaml .Values | nindent 2 }}}}\n");
    let project =
        Project::with_chart(&[("templates/map.yaml", &template), ("values.yaml", "b: c")]);
    project.write("dev.yaml", "b: 2\n");
    project
}

#[test]
fn a_diff_writes_nothing_and_fix_writes_the_same() {
    let project = project();
    let (status, diff, said) = project.run("check app -f dev.yaml --diff");
    assert_eq!((status, project.read("dev.yaml").as_str()), (1, "b: 2\n"), "{said}");
    assert!(
        diff.ends_with("--- a/dev.yaml\n+++ b/dev.yaml\n@@ -1,1 +1,1 @@\n-b: 2\n+b: \"2\"\n"),
        "{diff}"
    );
    assert!(said.contains("would fix wrong-type at dev.yaml:1"), "{said}");

    let (status, report, said) = project.run("check app -f dev.yaml --fix");
    assert_eq!((status, said.lines().count()), (0, 2), "{report}{said}");
    assert_eq!(project.read("dev.yaml"), "b: \"2\"\n");
    assert_eq!(project.run("check app -f dev.yaml --diff"), (0, String::new(), String::new()));
}

#[test]
fn values_from_a_pipe_count_in_every_trial() {
    let project = project();
    project.write(TEMPLATE, &format!("{MAP}  b: {{{{ .Values.b }}}}"));
    let mut child = project.render("check app -f - --fix").spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"b: 2").unwrap();
    assert!(child.wait_with_output().unwrap().status.success());
    assert_eq!(project.read(TEMPLATE), format!("{MAP}  b: {{{{ .Values.b | quote }}}}"));
}

#[test]
fn manifests_are_fixed() {
    let project = project();
    project.write("plain/maps.yaml", &format!("{MAP}  a: 1\n{}", MAP.replace(": a", ": b")));
    assert_eq!(project.run("check --manifests plain --fix").0, 0);
    let fixed = format!("{MAP}  a: \"1\"\n---\n{}", MAP.replace(": a", ": b"));
    assert_eq!(project.read("plain/maps.yaml"), fixed);
}

#[test]
fn a_repository_is_fixed_with_the_values_in_its_settings() {
    let project = project();
    let settings = "releases:\n  - {name: r, chart: ./app, values: [dev.yaml, {c: 3}]}\n";
    project.write("chartwright.yaml", settings);
    let (status, report, _) = project.run("check --fix");
    assert_eq!(status, 0, "{report}");
    assert_eq!(project.read("chartwright.yaml"), settings.replace('3', "\"3\""));
    assert_eq!(project.read("dev.yaml"), "b: \"2\"\n");
    assert!(project.read(TEMPLATE).contains("a: \"1\""));
}

#[test]
fn files_that_are_not_yaml_are_fixed() {
    let (broken, sound) = ("c: d\n  e: f\n", "c: d\ne: f\n");
    for (file, arguments) in [
        ("app/values.yaml", "app"),
        ("app/values.yaml", ""),
        ("first.yaml", "app -f first.yaml -f dev.yaml"),
    ] {
        let project = project();
        project.write(file, broken);
        let (_, report, _) = project.run(format!("check {arguments}").trim_end());
        assert!(report.contains("fixable with `--fix`"), "{report}");
        let (status, report, _) = project.run(format!("check --fix {arguments}").trim_end());
        assert_eq!((status, project.read(file).as_str()), (0, sound), "{report}");
    }

    let (project, first) = (project(), MAP.replace(": a", ": b"));
    project.write("maps.yaml", &format!("{first}---\n{MAP}  a: b\n   c: d\n"));
    assert_eq!(project.run("check --manifests maps.yaml --fix").0, 0);
    assert_eq!(project.read("maps.yaml"), format!("{first}---\n{MAP}  a: b\n  c: d\n"));
}

#[test]
fn the_values_of_an_application_are_fixed() {
    let project = project();
    project.write(TEMPLATE, &format!("{MAP}  {{{{- toYaml .Values | nindent 2 }}}}\n"));
    let release = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: app}\n\
        spec:\n  destination: {name: in-cluster, namespace: shop}\n  source:\n    \
        repoURL: https://git.example.com/acme/gitops.git\n    path: app\n    helm:\n      \
        valuesObject:\n        b: 2 # Two.\n";
    project.write("clusters/prod/app.yaml", release);
    let (status, report, _) = project.run("check --fix");
    assert_eq!(status, 0, "{report}");
    assert_eq!(project.read("clusters/prod/app.yaml"), release.replace(" 2 ", " \"2\" "));
}

#[test]
fn guesses_need_a_flag_that_makes_edits() {
    let (status, _, said) = project().run("check app --unsafe-fixes");
    assert!(status == 1 && said.contains("--fix"), "{said}");
}
