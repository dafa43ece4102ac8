//! What the recorded cases cannot show: names, folders, streams and our own flags.

use std::io::Write;

use crate::project::Project;

#[test]
fn the_name_and_the_command_can_be_left_out() {
    let project = Project::with_chart(&[(
        "templates/a.yaml",
        "a: {{ .Release.Name }}/{{ .Release.Namespace }}",
    )]);
    for (arguments, expected) in [
        ("app", "a: release-name/default"),
        ("-n dev web app", "a: web/dev"),
        (
            "--kube-context x --kubeconfig y template -g app --wait --timeout 5m",
            "a: release-name/default",
        ),
        ("template app --name-template {{lower(`SHOP`)}}", ""),
        ("template app --name-template {{`SHOP`|lower}}", "a: shop/default"),
    ] {
        let (status, stdout, _) = project.run(arguments);
        assert_eq!(
            (status, stdout.lines().last().unwrap_or("")),
            (i32::from(expected.is_empty()), expected)
        );
    }
}

#[test]
fn switches_take_true_and_false() {
    let project = Project::with_chart(&[("templates/a.yaml", "a: {{ .Release.IsUpgrade }}")]);
    assert_eq!(project.last_line("template app --is-upgrade=true"), "a: true");
    assert_eq!(project.last_line("template app --is-upgrade=false"), "a: false");
}

#[test]
fn misuse_exits_with_1_and_prints_nothing() {
    let project = Project::with_chart(&[]);
    for arguments in [
        "template",
        "template app --nope",
        "template app --helm-version 2",
        "template app --validate",
        "Bad_Name app",
    ] {
        let (status, stdout, stderr) = project.run(arguments);
        assert!(
            status == 1 && stdout.is_empty() && stderr.starts_with("error"),
            "{arguments}: {stderr}"
        );
    }
}

#[test]
fn values_come_from_standard_input() {
    let project = Project::with_chart(&[("values.yaml", "a: 1\nb: 1\n")]);
    let mut child = project.render("values app -f - --origins").spawn().unwrap();
    child.stdin.take().unwrap().write_all(b"b: 2").unwrap();
    assert_eq!(
        child.wait_with_output().unwrap().stdout,
        b"a: 1  # app/values.yaml:1\nb: 2  # <stdin>:1\n"
    );
}

#[test]
fn a_closed_pipe_is_no_error() {
    let project = Project::with_chart(&[("templates/a.yaml", r#"a: {{ repeat 500000 "x" }}"#)]);
    let mut child = project.render("app").spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn an_error_shows_its_line() {
    let project = Project::with_chart(&[("templates/a.yaml", "a: 1\nb: {{ fail \"no\" }}\n")]);
    let (_, _, stderr) = project.run("app");
    assert!(stderr.starts_with("error: no\n --> app/templates/a.yaml:2:7\n"), "{stderr}");
    assert!(stderr.contains("2 | b: {{ fail \"no\" }}"), "{stderr}");
}

#[test]
fn debug_prints_what_is_not_yaml() {
    let project = Project::with_chart(&[("templates/a.yaml", "a: [")]);
    let (status, stdout, _) = project.run("template app --debug");
    assert_eq!((status, stdout.as_str()), (1, "---\n# Source: app/templates/a.yaml\na: [\n"));
}

#[test]
fn each_template_gets_a_file() {
    let project = Project::with_chart(&[
        ("templates/a.yaml", "kind: Pod\n---\nkind: Secret"),
        ("crds/c.yaml", "c: 1"),
    ]);
    let (_, stdout, _) =
        project.run("template r app --output-dir out --release-name --include-crds");
    let wrote = "wrote out/r/app/templates/a.yaml\n";
    assert_eq!(stdout, format!("wrote out/app/crds/c.yaml\n{wrote}{wrote}\n"));
    let heading = "---\n# Source: app/templates/a.yaml\n";
    let written = project.read("out/r/app/templates/a.yaml");
    assert_eq!(written, format!("{heading}kind: Secret\n{heading}kind: Pod\n"));
}

#[test]
fn flags_supply_the_world() {
    let project = Project::with_chart(&[
        (
            "templates/a.yaml",
            r#"a: {{ now | unixEpoch }} {{ (lookup "v1" "Node" "" "n1").kind }} {{ randAlpha 20 }}"#,
        ),
        ("templates/NOTES.txt", "Welcome.\n"),
        ("../cluster.yaml", "{apiVersion: v1, kind: Node, metadata: {name: n1}}"),
    ]);
    let arguments = "app --now 1970-01-01T00:01:00Z --seed 1 --lookup cluster.yaml --show-notes";
    assert!(project.last_line(arguments).starts_with("a: 60 Node "));
    assert_eq!(project.run(arguments), (0, project.run(arguments).1, "NOTES:\nWelcome.\n".into()));
}

#[test]
fn a_refusal_names_the_flag_that_lifts_it() {
    let project = Project::with_chart(&[("templates/a.yaml", r#"a: {{ repeat 2000 "x" }}"#)]);
    let (status, _, stderr) = project.run("app --max-output 1K");
    assert!(status == 1 && stderr.contains("--max-output"), "{stderr}");
    assert_eq!(project.run("app --max-output 3K").0, 0);
}

#[test]
fn a_package_can_be_rendered() {
    let project = Project::with_chart(&[("templates/a.yaml", "a: {{ .Chart.Version }}")]);
    assert!(
        project.last_line("package app -d dist --version 2.0.0").ends_with("dist/app-2.0.0.tgz")
    );
    assert_eq!(project.last_line("dist/app-2.0.0.tgz"), "a: 2.0.0");
}
