//! `check --write-baseline`, and checks under a baseline.

use std::fs;

use super::*;

const FILE: &str = "chartwright-baseline.yaml";
const WRITE: &str = "check --write-baseline";
const FIXTURE: &str = include_str!("../../../../../testdata/baseline-v1.yaml");

/// The repository of the fixture.
fn with_old_faults() -> Project {
    let project = Project::under_git(&["a", "b"]);
    project.write("a/templates/old.yaml", &config("old-{{ .Chart.Version }}", "dta: {}"));
    project.write("b/ci/test-values.yaml", "a: two\nunread: hunter22\n");
    project
        .write("b/templates/twice.yaml", &["x", "z"].map(|it| config(it, "dta: {}")).join("---\n"));
    project
}

#[test]
fn the_format_stays_the_same() {
    let project = with_old_faults();
    assert_eq!(project.codes("check").len(), 4);
    project.write(FILE, FIXTURE);
    assert_eq!(project.last_line("check"), "nothing found; 4 in the baseline");
    fs::remove_file(project.path(FILE)).unwrap();
    project.prints(WRITE);
    assert_eq!(project.read(FILE), FIXTURE.replace('\r', ""));
    assert_eq!(project.codes("check --no-baseline").len(), 4);
}

#[test]
fn entries_survive_moved_lines_versions_and_other_folders() {
    let project = with_old_faults();
    let pack = |version: &str| {
        project.write("sub/Chart.yaml", &format!("apiVersion: v2\nname: sub\nversion: {version}"));
        project.write("sub/templates/a.yaml", &config("sub-{{ randAlpha 5 | lower }}", "dta: {}"));
        let _ = fs::remove_dir_all(project.path("a/charts"));
        project.prints("package sub -d a/charts");
    };
    pack("1.0.0");
    project.prints(WRITE);
    let written = project.read(FILE);
    pack("2.0.0-rc.1");
    project.edit("a/Chart.yaml", "1.0.0", "1.1.0-beta");
    project.edit("a/templates/old.yaml", "apiVersion", "# moved\n\napiVersion");
    project.write("b/ci/more-values.yaml", "a: three");
    for arguments in ["check", "check a"] {
        assert_eq!(project.codes(arguments), NONE);
    }
    let from_below = project.render("check ..").current_dir(project.path("b")).output().unwrap();
    assert!(from_below.status.success(), "{from_below:?}");
    project.prints(WRITE);
    assert_eq!(project.read(FILE), written);
}

#[test]
fn one_more_of_a_kind_is_new() {
    let project = with_old_faults();
    project.prints(WRITE);
    let new = config("new", "dta: {}") + "---\n";
    project.write("b/templates/twice.yaml", &(new + &project.read("b/templates/twice.yaml")));
    project.edit("b/ci/test-values.yaml", "unread", "other");
    let found = project.list("check", "diagnostics", &["code", "object"]);
    assert_eq!(found, ["unknown-field ConfigMap/new", "unread-value null", "stale-baseline null"]);

    project.prints(WRITE);
    project.write("chartwright.yaml", "releases: [{name: prod, chart: a}]");
    assert_eq!(project.list("check", "diagnostics", &["releases"]), [r#"["prod"]"#]);
}

#[test]
fn an_entry_is_stale_only_if_its_releases_were_checked() {
    let project = with_old_faults();
    project.write(FILE, FIXTURE);
    project.write("a/templates/old.yaml", "");
    project.commit();
    assert_eq!(
        project.list("check", "diagnostics", &["code", "file", "line"]),
        [format!("stale-baseline {FILE} 5")]
    );
    assert_eq!(project.codes("check --shard 1/3"), ["note stale-baseline"]);

    project.edit("b/values.yaml", "one", "two");
    let is_kept = |part: &str| {
        assert!(!project.codes(&format!("check {part}")).contains(&"note stale-baseline".into()));
        project.prints(&format!("{WRITE} {part}"));
        assert!(FIXTURE.lines().all(|line| project.read(FILE).contains(line)), "{part}");
        project.write(FILE, FIXTURE);
    };
    ["--changed-since HEAD", "--shard 2/3", "--shard 3/3", "b", "--allow unknown-field"]
        .into_iter()
        .for_each(is_kept);
    project.write("a/values.yaml", "a: [");
    is_kept("--jobs 1");

    fs::remove_dir_all(project.path("a")).unwrap();
    assert_eq!(project.codes("check --changed-since HEAD"), ["note stale-baseline"]);
    project.write("chartwright.yaml", "levels: {stale-baseline: error}");
    assert_eq!(project.codes("check"), ["error stale-baseline"]);
    project.prints(WRITE);
    assert!(!project.read(FILE).contains("old.yaml"));
}

#[test]
fn what_only_exploring_finds_stays_until_an_exploration_misses_it() {
    let project = Project::under_git(&["a"]);
    project.write("a/values.yaml", "a: one\nmore: false");
    project
        .write("a/templates/b.yaml", &config("b", "{{- if .Values.more }}\ndta: {}\n{{- end }}"));
    project.prints("check --explore --write-baseline");
    project.prints(WRITE);
    assert_eq!([project.codes("check"), project.codes("check --explore")], [NONE; 2]);
    project.edit("a/values.yaml", "false", "true");
    assert_eq!(project.codes("check"), ["error unknown-field"]);
}

#[test]
fn it_holds_no_value_and_takes_any_name() {
    let project = Project::under_git(&["a"]);
    let secret =
        "apiVersion: v1\nkind: Secret\nmetadata: {name: 'no'}\ndata:\n  \"é: '#\": hunter22!";
    project.write("a/templates/secret {1}.yaml", secret);
    project.write("a/ci/x-values.yaml", "a: two\npasword: hunter22\n");
    project.write("a/ci/y-values.yaml", "hunter22\n");
    project.write("chartwright.yaml", "baseline: ci/old.yaml");
    assert_eq!(project.codes("check").len(), 3);
    project.prints(WRITE);
    assert!(!project.read("ci/old.yaml").contains("hunter22"));
    assert_eq!(project.codes("check"), ["note bad-input"]);
}

#[test]
fn old_findings_stop_neither_a_diff_nor_a_fix() {
    let project = with_old_faults();
    project.write("b/templates/broken.yaml", "{{ nothing }}");
    project.prints(WRITE);
    project.commit();
    for chart in ["a", "b"] {
        project.write(&format!("{chart}/values.yaml"), "a: two");
    }
    assert_eq!(project.codes("diff --base HEAD"), ["note render-failed"]);
    let all = project.codes("diff --base HEAD --no-baseline");
    assert_eq!(all, ["error render-failed", "warning unknown-field"]);

    project.write("a/templates/new.yaml", &config("new", "dta: {}"));
    project.prints("check --changed-since HEAD --fix --unsafe-fixes");
    let has_fault = |name| project.read(&format!("a/templates/{name}.yaml")).contains("dta");
    assert_eq!(["old", "new"].map(has_fault), [true, false]);
    let (status, _, errors) = project.run(&format!("{WRITE} --fix"));
    assert!(status != 0 && errors.contains("cannot be used with"), "{errors}");
}

#[test]
fn a_baseline_that_cannot_be_read_is_an_error_and_is_not_replaced() {
    let project = Project::under_git(&["a"]);
    for (text, words) in [
        ("version: 2\nother: []", "has version 2, and this `render` reads version 1"),
        ("findings: {}", "needs `version`"),
        ("version: 1\nfindings:\n  a: [{code: x, cuont: 1}]", "did you mean `count`?"),
        ("version: 1\n<<<<<<< HEAD\nfindings: {}\n=======\n", "delete the file"),
    ] {
        project.write(FILE, text);
        for arguments in ["check", WRITE] {
            let (status, output, _) = project.run(arguments);
            assert!(status == 1 && output.contains(words) && output.contains(FILE), "{output}");
        }
        assert_eq!(project.read(FILE), text);
    }
}
