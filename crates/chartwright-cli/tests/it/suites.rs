//! `render test`: its flags, its files and its exit status.

use crate::project::Project;

fn with_suite(kind: &str) -> Project {
    let project = Project::new();
    let assertion = format!("{{isKind: {{of: {kind}}}, documentIndex: 0}}");
    project.write("app/tests/a_test.yaml", &format!("tests: [{{it: a, asserts: [{assertion}]}}]"));
    project
}

#[test]
fn the_exit_status_is_the_verdict() {
    assert!(with_suite("ConfigMap").prints("unittest app").contains("1 passed, 1 total"));
    assert_eq!(with_suite("Secret").run("test app").0, 1);
    assert_eq!(with_suite("ConfigMap").run("test app absent").0, 1);
    let (status, report, _) = Project::new().run("test app");
    assert!(status == 1 && report.contains("no tests found"), "{report}");
}

#[test]
fn the_flags_are_spelled_as_for_helm_unittest() {
    let project = with_suite("ConfigMap");
    let flags =
        "-u -q -d --strict --with-subchart=false -f tests/*.yaml -t junit -o out/report.xml";
    assert!(!project.prints(&format!("test {flags} app")).contains('\x1b'));
    assert!(project.read("out/report.xml").contains("file=\"app/tests/a_test.yaml\""));
    for coloured in ["--color app", "app --color", "--color -u app", "--color=true app"] {
        assert!(project.prints(&format!("test {coloured}")).contains('\x1b'), "{coloured}");
    }
}

#[test]
fn coverage_is_written_even_when_it_is_too_low() {
    let project = with_suite("ConfigMap");
    project.prints("test app --fail-under 100");
    project.write("app/templates/_unused.tpl", "{{ define `a` }}a{{ end }}");
    let (status, _, errors) =
        project.run("test app --fail-under 100 --lcov a --cobertura b --html c");
    assert!(status == 1 && errors.contains("coverage is under 100%"), "{errors}");
    for file in ["a", "b", "c"] {
        assert!(project.read(file).contains("_unused.tpl"), "{file}");
    }
}

#[test]
fn no_report_replaces_a_file_that_a_suite_reads() {
    let project = with_suite("ConfigMap");
    project.write("shared.values", "a: 1");
    for output in ["-o ./shared.values", "--lcov app/tests/__snapshot__/a_test.yaml.snap"] {
        let (status, _, errors) = project.run(&format!("test app -v shared.values {output}"));
        assert!(status == 1 && errors.contains("an input of the suites"), "{errors}");
    }
    assert_eq!(project.read("shared.values"), "a: 1");
}

#[test]
fn only_cluster_files_may_be_outside_the_chart_in_the_working_folder() {
    let project = Project::new();
    project.write("outside.yaml", "");
    let run = |job: &str, flags: &str| {
        project.write("app/tests/a_test.yaml", &format!("tests: [{{{job}}}]"));
        project.run(&format!("test app{flags}")).1
    };
    let crds = "asserts: [isValid: {crds: [../../outside.yaml]}]";
    assert!(!run(crds, "").contains("leaves the chart"));
    assert!(run(crds, " --confine-links").contains("leaves the chart"));
    let values = "values: [../../outside.yaml], asserts: [notFailedTemplate: {}]";
    assert!(run(values, "").contains("leaves the chart"));
}

#[test]
fn a_closed_pipe_leaves_the_verdict_and_the_report_file() {
    for (kind, status) in [("ConfigMap", 0), ("Secret", 1)] {
        let project = with_suite(kind);
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ended = project.render("test app -o report.xml").stdout(writer).status().unwrap();
        assert_eq!(ended.code(), Some(status));
        assert!(project.read("report.xml").contains("<assemblies"));
    }
}

#[test]
fn limits_and_permissions_reach_the_jobs() {
    let project = with_suite("ConfigMap");
    assert!(project.run("test app --max-output 10").1.contains("--max-output"));
    project.write("schema.json", "{}");
    let schema = project.path("schema.json").display().to_string().replace('\\', "/");
    project.write("app/values.schema.json", &format!(r#"{{"$ref": "file://{schema}"}}"#));
    assert!(project.run("test app").1.contains("--allow-remote-schemas"));
    project.prints("test app --allow-remote-schemas");
}

#[cfg(unix)]
#[test]
fn the_deadline_ends_a_post_renderer() {
    let project = Project::new();
    let job = "{postRenderer: {cmd: sleep, args: [600]}, asserts: [notExists: {path: a}]}";
    project.write("app/tests/a_test.yaml", &format!("tests: [{job}]"));
    assert!(project.run("test app --allow-post-renderer --max-time 0.5").1.contains("--max-time"));
}
