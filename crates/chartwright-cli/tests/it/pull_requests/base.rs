//! `diff --base`.

use std::fs;

use super::*;

const DIFF: &str = "diff --base HEAD";
const CLAIM: &str = "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: data}\n\
    spec:\n  accessModes: [ReadWriteOnce]\n  resources: {requests: {storage: 1Gi}}";

fn statuses(project: &Project) -> Vec<String> {
    project.list(DIFF, "releases", &["id", "status"])
}

#[test]
fn releases_change_come_and_go_and_nothing_is_written() {
    let project = Project::under_git(&["a", "b", "same"]);
    project.write("a/templates/claim.yaml", CLAIM);
    project.write("chartwright.yaml", "releases: [{name: kept, chart: a}, {name: old, chart: a}]");
    project.commit();
    assert_eq!(project.prints(DIFF), "no changes\n");

    project.edit("chartwright.yaml", "old, chart: a", "new, chart: b");
    project.write("b/values.yaml", "a: two");
    project.git("add b");
    project.write("same/values.yaml", &project.read("same/values.yaml"));
    let state = || (fs::read(project.path(".git/index")).unwrap(), project.read("b/values.yaml"));
    let before = state();
    assert_eq!(statuses(&project), ["b changed", "new added", "old removed"]);
    assert_eq!(project.codes(DIFF), ["warning data-loss"]);
    let changes = project.list(DIFF, "changes", &["action", "object", "releases"]);
    assert_eq!(changes[..2], [r#"update ConfigMap/b ["b"]"#, r#"create ConfigMap/b ["new"]"#]);
    assert!(changes.contains(&r#"delete PersistentVolumeClaim/data ["old"]"#.to_owned()));
    for form in ["text", "json", "sarif", "github", "markdown"] {
        let printed = project.prints(&format!("{DIFF} -o {form}"));
        assert!(
            printed.contains("a/templates/claim.yaml") && !printed.contains("-tmp-"),
            "{printed}"
        );
    }
    assert_eq!(project.run(&format!("{DIFF} --exit-code")).0, 1);
    assert_eq!(project.ids(&format!("{DIFF} b")).first().unwrap(), "b");
    assert!(state() == before);
}

#[test]
fn what_many_releases_share_is_shown_once() {
    let project = Project::under_git(&["a", "b", "c"]);
    project.chart("lib", "type: library");
    project.write("lib/templates/_all.tpl", "{{ define \"team\" }}red{{ end }}");
    for name in ["a", "b", "c"] {
        project
            .chart(name, "dependencies: [{name: lib, version: 1.x, repository: 'file://../lib'}]");
        let team = "immutable: true\ndata: {team: {{ include \"team\" . }}, a:";
        project.edit(&format!("{name}/templates/config.yaml"), "data: {a:", team);
    }
    project.commit();
    project.edit("lib/templates/_all.tpl", "red", "blue");
    project.write("b/values.yaml", "a: two");
    let (status, printed, _) = project.run(DIFF);
    let expected = "\
@@ changed, 3 releases: a, b, c @@
~ ConfigMap/*
~   data.team: red → blue
      because of lib/templates/_all.tpl:1

@@ changed: b @@
~ ConfigMap/b
~   data.a: one → two
";
    assert!(status == 1 && printed.starts_with(expected), "{printed}");
    let page = project.run(&format!("{DIFF} -o markdown")).1;
    assert!(page.starts_with("**The upgrade will fail:** 3 releases changed;"), "{page}");
    assert!(page.contains(expected));
}

#[test]
fn one_change_to_many_objects_is_one_paragraph() {
    let project = Project::under_git(&["a", "b"]);
    let object = |kind: &str| {
        let metadata = "{name: {{ .Chart.Name }}-x, labels: {team: {{ .Values.a }}}}";
        format!("---\napiVersion: v1\nkind: {kind}\nmetadata: {metadata}\n")
    };
    let kinds = ["Secret", "ServiceAccount", "ConfigMap", "Namespace"];
    project.write("a/templates/config.yaml", &kinds.map(object).concat());
    project.write("b/templates/config.yaml", &object("Secret"));
    project.commit();
    for chart in ["a", "b"] {
        project.write(&format!("{chart}/values.yaml"), "a: two");
    }
    let expected = "\
@@ changed, 2 releases: a, b @@
~ 5 objects of 4 kinds
~   metadata.labels.team: one → two

Changed defaults that reach this release:
    a: one → two

2 releases changed
";
    assert_eq!(project.prints(DIFF), expected);
}

#[test]
fn what_any_upgrade_does_fails_only_a_release_that_is_installed() {
    let project = Project::under_git(&["a"]);
    let random = config("r", "immutable: true\ndata: {a: {{ randAlpha 9 | quote }}}");
    project.write("a/templates/random.yaml", &random);
    project.commit();
    project.write("a/values.yaml", "a: two");
    assert_eq!(project.codes(DIFF), ["warning immutable-field"]);
    assert_eq!(project.list(DIFF, "changes", &["object"]), ["ConfigMap/a"]);

    project.write("chartwright.yaml", "releases: [{name: x, chart: a}]");
    project.commit();
    project.write("a/values.yaml", "a: three");
    assert_eq!(project.list(DIFF, "diagnostics", &["severity", "releases"]), [r#"error ["x"]"#]);
}

#[test]
fn a_chart_that_moves_is_the_same_and_one_that_is_not_checked_out_stays() {
    let project = Project::under_git(&["a", "b"]);
    project.commit();
    project.git("sparse-checkout set a moved");
    project.git("mv a moved");
    assert_eq!(statuses(&project), NONE);
    project.write("moved/values.yaml", "a: two");
    assert_eq!(statuses(&project), ["moved changed"]);
}

#[test]
fn a_release_with_the_same_inputs_is_not_upgraded() {
    let project = Project::under_git(&["a"]);
    project.write(
        "a/templates/random.yaml",
        &config("r", "immutable: true\ndata: {a: {{ randAlpha 9 }}}"),
    );
    project.write("chartwright.yaml", "releases: [{name: x, chart: a}, {name: z, chart: a}]");
    project.commit();
    project.edit("chartwright.yaml", "z, chart: a", "z, chart: a, set: a=two");
    project.write("a/README.md", "Words.");
    assert_eq!(statuses(&project), ["z changed"]);
}

#[test]
fn a_broken_base_does_not_stop_its_repair() {
    let project = Project::under_git(&["a", "b"]);
    project.write("a/templates/broken.yaml", "{{ nothing }}");
    project.write("chartwright.yaml", "exclued: []");
    project.commit();
    project.write("chartwright.yaml", "");
    project.write("a/values.yaml", "a: two");
    assert_eq!(project.codes(DIFF), ["error render-failed", "warning bad-input"]);
    project.write("a/templates/broken.yaml", "");
    assert_eq!(project.codes(DIFF), ["warning render-failed", "warning bad-input"]);
    project.write("b/templates/broken.yaml", "{{ nothing }}");
    assert_eq!(project.codes(DIFF)[0], "error render-failed");
    assert_eq!(statuses(&project), ["a not-compared", "b not-compared"]);
}

#[test]
fn ignored_values_and_archives_serve_both_sides() {
    let project = Project::under_git(&["a", "sub"]);
    project.chart("a", "dependencies: [{name: sub, version: 1.0.0, repository: '@elsewhere'}]");
    project.prints("package sub -d a/charts");
    project.write("private.yaml", "a: two");
    project.write(".gitignore", "*.tgz\nprivate.yaml");
    project.write("chartwright.yaml", "releases: [{name: x, chart: a, values: private.yaml}]");
    project.commit();
    project.write("a/templates/new.yaml", &config("new", ""));
    let changes = project.list(&format!("{DIFF} --offline"), "changes", &["action", "object"]);
    assert_eq!(changes, ["create ConfigMap/new"]);
    assert_eq!(project.codes(&format!("{DIFF} --offline")), NONE);
}

#[test]
fn a_chart_in_a_submodule_has_an_old_side() {
    let project = Project::under_git(&["a"]);
    project.git("-C a init -q");
    let commit_inside = || ["-C a add -A", "-C a commit -q -m change"].map(|it| project.git(it));
    commit_inside();
    project.write("chartwright.yaml", "releases: [{name: x, chart: a}]");
    project.commit();
    project.write("a/values.yaml", "a: two");
    commit_inside();
    assert!(statuses(&project).contains(&"x changed".to_owned()));
}

#[test]
fn a_release_that_the_settings_now_exclude_is_not_removed() {
    let project = Project::under_git(&["a"]);
    let application = "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: web}\n\
        spec:\n  destination: {name: in-cluster, namespace: shop}\n  \
        source: {repoURL: 'https://git.example.com/acme/gitops.git', path: a}\n";
    project.write("apps/web.yaml", application);
    project.commit();
    project.write("chartwright.yaml", "exclude: apps");
    let is_removed = || statuses(&project).iter().any(|it| it.ends_with("removed"));
    assert!(!is_removed());
    fs::remove_file(project.path("apps/web.yaml")).unwrap();
    assert!(is_removed());
}
