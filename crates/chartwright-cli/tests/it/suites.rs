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
