//! No command reads a file that it was not asked to, loses one, or passes with work undone.

use std::{fs, io};

use crate::project::Project;

const SUITE: &str = "tests: [{it: renders, asserts: [{hasDocuments: {count: 2}}]}]";

/// The exit status when nobody reads standard output or standard error.
fn status_unread(project: &Project, arguments: &str) -> i32 {
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    let mut command = project.render(arguments);
    command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap().code().unwrap()
}

#[test]
fn a_closed_pipe_passes_only_finished_work() {
    let project = Project::new();
    project
        .write("old/Chart.yaml", "{apiVersion: v2, name: old, version: 1.0.0, deprecated: true}");
    project.write("old/templates/a.yaml", "a: 1");
    assert_eq!(status_unread(&project, "package app old"), 0);
    assert_eq!(status_unread(&project, "template old --output-dir out"), 0);
    assert!(project.path("old-1.0.0.tgz").exists() && project.path("out/old").exists());
    assert_eq!(status_unread(&project, "template app"), 0);
    project.write("fleet.yaml", "[{name: a, chart: app}, {name: b, chart: app, output: b}]");
    assert_eq!(status_unread(&project, "batch fleet.yaml"), 1);
}

#[cfg(unix)]
#[test]
fn every_command_refuses_a_link_out_of_the_chart() {
    let project = Project::new();
    project
        .write("outside.yaml", "{apiVersion: v2, name: app, version: 1.0.0, description: OUTSIDE}");
    project.write("fleet.yaml", "[{name: a, chart: app}]");
    fs::remove_file(project.path("app/Chart.yaml")).unwrap();
    std::os::unix::fs::symlink("../outside.yaml", project.path("app/Chart.yaml")).unwrap();
    let commands = ["template", "values", "check", "lint", "test", "package", "show chart"];
    for command in commands.map(|it| format!("{it} app")).iter().chain([&"batch fleet.yaml".into()])
    {
        let (status, output, errors) = project.run(command);
        let text = output + &errors;
        assert!(status == 1 && text.contains("Chart.yaml is a symbolic link"), "{command}: {text}");
        assert!(!text.contains("OUTSIDE"), "{command}: {text}");
        let (_, output, errors) = project.run(&format!("{command} --follow-links"));
        assert!(!(output + &errors).contains("symbolic link"), "{command}");
    }
    assert!(project.prints("show chart app --follow-links").contains("OUTSIDE"));
}

#[cfg(unix)]
#[test]
fn a_subchart_is_linted_with_the_links_that_its_parent_may_have() {
    let project = Project::with_chart(&[
        ("Chart.yaml", "{apiVersion: v2, name: app, version: 1.0.0, dependencies: [{name: db}]}"),
        ("charts/db/Chart.yaml", "{apiVersion: v2, name: db, version: 1.0.0}"),
        ("LICENSE", ""),
    ]);
    std::os::unix::fs::symlink("../../LICENSE", project.path("app/charts/db/LICENSE")).unwrap();
    assert!(project.prints("lint app --with-subcharts").contains("2 chart(s) linted"));
}

#[test]
fn an_output_folder_replaces_no_file_that_a_flag_names() {
    let project = Project::new();
    project.write("out/app/templates/all.yaml", "precious");
    project.refuses("app/ --output-dir out --set-file a=out/app/templates/all.yaml", "will not");
    project.refuses("template app --output-dir .", "will not write");
    assert_eq!(project.read("out/app/templates/all.yaml"), "precious");
}

#[test]
fn a_report_replaces_an_earlier_report_but_no_input_and_no_other_report() {
    let project = Project::new();
    project.write("app/tests/a_test.yaml", SUITE);
    project.write("app/README.md", "precious");
    project.write("ci.yaml", "a: 1");
    for flags in [
        "-o app/tests/a_test.yaml",
        "--html app/README.md",
        "-v ci.yaml -o ci.yaml",
        "-o r --lcov ./r",
    ] {
        let (status, _, errors) = project.run(&format!("test app {flags}"));
        assert!(status == 1 && errors.contains("will not write"), "{flags}: {errors}");
    }
    for format in ["JUnit", "NUnit", "Sonar", "XUnit", "XUnit"] {
        let reports = "-o app/a --html app/b --lcov app/c --cobertura app/d";
        project.prints(&format!("test app -t {format} {reports}"));
    }
}

#[test]
fn two_charts_cannot_share_a_package() {
    let project = Project::new();
    project.write("twin/Chart.yaml", &project.read("app/Chart.yaml"));
    let (status, _, errors) = project.run("package app twin");
    assert!(status == 1 && errors.contains("it is the package of app"), "{errors}");
    project.refuses("package twin app-1.0.0.tgz", "will not write");
    assert!(project.prints("template app-1.0.0.tgz").contains("ConfigMap"));
}

#[test]
fn source_date_epoch_changes_a_package_and_must_be_a_number() {
    let project = Project::new();
    let pack = |time| {
        let ended = project.render("package app").env("SOURCE_DATE_EPOCH", time).output().unwrap();
        ended.status.success().then(|| fs::read(project.path("app-1.0.0.tgz")).unwrap())
    };
    assert_eq!(pack("").unwrap(), pack("0").unwrap());
    assert_ne!(pack("1700000000").unwrap(), pack("0").unwrap());
    assert_eq!(pack("-1"), None);
}

#[test]
fn a_batch_can_skip_the_schema() {
    let project = Project::with_chart(&[("values.schema.json", r#"{"required": ["a"]}"#)]);
    project.write("fleet.yaml", "[{name: a, chart: app}]");
    project.refuses("batch fleet.yaml", "1 of 1 releases failed");
    project.prints("batch fleet.yaml --skip-schema-validation");
}
