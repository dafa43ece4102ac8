//! What a stranger's suite may read, write and run.

use std::fs;

use chartwright::Loader;
use chartwright_test::Report;

use crate::scratch::{Scratch, run};

const MARKER: &str = "outside-marker";

/// A chart in `repository/chart` with this suite, and files around it.
fn surrounded(suite: &str) -> Scratch {
    let scratch = Scratch::new("", "");
    scratch.write("repository/chart/Chart.yaml", "{apiVersion: v2, name: app, version: 1.0.0}");
    scratch.write("repository/chart/.helmignore", "tests");
    scratch.write("repository/chart/templates/a.yaml", "kind: {{ .Values.kind | default `Pod` }}");
    scratch.write("repository/chart/tests/a_test.yaml", suite);
    scratch.write("repository/.git/config", "");
    for file in ["far.yaml", "repository/near.yaml", "repository/.env"] {
        scratch.write(file, format!("kind: {MARKER}"));
    }
    scratch
}

fn run_with(scratch: &Scratch, loader: Loader) -> Report {
    run(&scratch.path("repository/chart"), |options| options.loader = loader)
}

#[test]
fn a_suite_reads_only_where_a_link_may_lead() {
    let suite = |file| format!("values: [{file}]\ntests: [asserts: [isKind: {{of: {MARKER}}}]]");
    let near = surrounded(&suite("../../near.yaml"));
    assert!(run_with(&near, Loader::new()).passed());
    assert!(!run_with(&near, Loader::new().confine_links(true)).passed());
    for file in ["../../../far.yaml", "../../.env"] {
        let scratch = surrounded(&suite(file));
        let report = run_with(&scratch, Loader::new()).to_string();
        assert!(report.contains("--follow-links") && !report.contains(MARKER), "{report}");
        assert!(run_with(&scratch, Loader::new().follow_links(true)).passed());
    }
    for assertion in ["isValid: {crds: [../../../far.yaml]}", "fitsCluster: {cluster: ../../.env}"]
    {
        let scratch = surrounded(&format!("tests: [asserts: [{assertion}]]"));
        assert!(run_with(&scratch, Loader::new()).to_string().contains("--follow-links"));
    }
}

#[test]
fn a_suite_that_the_user_names_may_read_its_own_folder() {
    let scratch = surrounded("");
    scratch.write(
        "a.yaml",
        format!("values: [far.yaml]\ntests: [asserts: [isKind: {{of: {MARKER}}}]]"),
    );
    let pattern = scratch.path("a.yaml").display().to_string();
    let report = run(&scratch.path("repository/chart"), |options| options.files = vec![pattern]);
    assert!(report.passed(), "{report}");
}

#[cfg(unix)]
#[test]
fn no_link_leads_a_suite_or_a_snapshot_outside() {
    for (link, target) in [("b_test.yaml", "far.yaml"), ("__snapshot__", "empty")] {
        let scratch = surrounded("tests: [{it: a, asserts: [matchSnapshot: {}]}]");
        fs::create_dir(scratch.path("empty")).unwrap();
        let link = scratch.path("repository/chart/tests").join(link);
        std::os::unix::fs::symlink(scratch.path(target), link).unwrap();
        let report = run_with(&scratch, Loader::new());
        assert!(!report.passed() && report.to_string().contains("symbolic link"), "{report}");
        assert_eq!(fs::read_dir(scratch.path("empty")).unwrap().count(), 0);
    }
}

#[cfg(unix)]
#[test]
fn a_pattern_neither_follows_a_circle_of_links_nor_lists_a_folder_outside() {
    let scratch = surrounded("tests: [asserts: [isKind: {of: Pod}]]");
    let link = |name, target: &std::path::Path| {
        let link = scratch.path("repository/chart/tests").join(name);
        std::os::unix::fs::symlink(target, link).unwrap();
    };
    let run =
        || run(&scratch.path("repository/chart"), |it| it.files = vec!["tests/**/*.yaml".into()]);
    link("one", ".".as_ref());
    link("two", ".".as_ref());
    assert_eq!(run().job_counts().total(), 1);
    link("out", &scratch.path(""));
    let report = run().to_string();
    assert!(report.contains("out is a symbolic link") && !report.contains("far.yaml"), "{report}");
}

#[test]
fn a_post_renderer_runs_only_if_it_is_allowed() {
    let chart = Scratch::new("kind: Pod", "");
    let command = format!("{{cmd: touch, args: [{:?}]}}", chart.path("marker"));
    let suite = format!("postRenderer: {command}\ntests: [asserts: [notExists: {{path: a}}]]");
    chart.write("tests/a_test.yaml", suite);
    let report = chart.run();
    assert!(!report.passed() && report.to_string().contains("--allow-post-renderer"), "{report}");
    assert!(!chart.path("marker").exists());
}
