//! `check --changed-since` and `--shard`.

use std::fs;

use super::*;

const SINCE: &str = "check --changed-since main";

#[test]
fn a_change_counts_whether_it_is_committed_staged_or_neither() {
    let project = Project::under_git(&["a", "b", "c", "d", "e", "f", "g", "same"]);
    project.write("e/templates/moved.yaml", &config("moved", ""));
    project.write("g/templates/gone.yaml", &config("gone", ""));
    project.write(".gitignore", "*.bak");
    project.commit();
    project.git("switch -q -c topic");
    project.write("same/values.bak", "");
    assert_eq!(project.ids(SINCE), NONE);
    project.prints(SINCE);

    project.write("a/values.yaml", "a: two");
    project.git("mv e/templates/moved.yaml f/templates");
    project.commit();
    project.write("b/values.yaml", "a: two");
    project.git("add b");
    project.write("c/values.yaml", "a: two");
    project.write("d/templates/néw file.yaml", &config("new", ""));
    fs::remove_file(project.path("g/templates/gone.yaml")).unwrap();
    assert_eq!(project.ids(SINCE), ["a", "b", "c", "d", "e", "f", "g"]);
    assert_eq!(project.ids("check a --changed-since main"), ["a"]);
}

#[test]
fn what_the_other_branch_has_done_since_is_no_change() {
    let project = Project::under_git(&["a", "b"]);
    project.commit();
    project.git("branch topic");
    project.write("a/values.yaml", "a: two");
    project.commit();
    project.git("switch -q topic");
    project.write("b/values.yaml", "a: two");
    project.commit();
    assert_eq!(project.ids(SINCE), ["b"]);
    assert_eq!(project.ids("check --changed-since main.."), ["a", "b"]);
    assert_eq!(project.ids("diff --base main"), ["b"]);
    assert!(project.prints("diff --base main").contains("where HEAD left main"));
}

#[test]
fn a_change_reaches_releases_through_all_that_they_are_made_of() {
    let project = Project::under_git(&["a", "b", "c"]);
    let uses = |name| {
        format!("dependencies: [{{name: {name}, version: '*', repository: 'file://../{name}'}}]")
    };
    project.chart("base", "type: library");
    project.chart("lib", &format!("type: library\n{}", uses("base")));
    project.chart("a", &uses("lib"));
    for file in ["b/ci/x-values.yaml", "b/ci/y-values.yaml", "prod.yaml", "shared/text"] {
        project.write(file, "");
    }
    project.write("fleet.yaml", "[{name: listed, chart: c, values: prod.yaml}]");
    project.write("chartwright.yaml", "batchFiles: [fleet.yaml]");
    #[cfg(unix)]
    std::os::unix::fs::symlink("../shared", project.path("a/files")).unwrap();
    project.commit();
    let all = project.ids("check");
    let all = Vec::from_iter(all.iter().map(String::as_str));
    let crd = "kind: CustomResourceDefinition";
    for (file, text, affected) in [
        ("base/templates/_new.tpl", "", &["a"][..]),
        #[cfg(unix)]
        ("shared/text", "more", &["a"]),
        ("b/ci/y-values.yaml", "a: two", &["b with ci/y-values.yaml"]),
        ("prod.yaml", "a: two", &["listed"]),
        ("fleet.yaml", "[{name: listed, chart: c}]", &["listed"]),
        ("c/values.yaml", "a: two", &["c", "listed"]),
        ("README.md", "", &[]),
        ("chartwright.yaml", "batchFiles: fleet.yaml", &all),
        ("c/crds/new.yaml", crd, &all),
        ("c/crds/new.yaml", "", &all),
        ("c/crds/new.json", r#"{"kind":"CustomResourceDefinition"}"#, &all),
        ("chartwright-baseline.yaml", "version: 1", &all),
    ] {
        project.write(file, text);
        assert_eq!(project.ids(SINCE), affected, "{file}");
        project.commit();
    }
    project.git("rm -q prod.yaml chartwright.yaml");
    assert_eq!(project.ids(SINCE), project.ids("check"));
}

#[test]
fn files_that_flags_name_and_values_that_are_gone_count_too() {
    let project = Project::under_git(&["a", "b"]);
    project.write("chartwright.yaml", "environments: {prod: {values: prod/$name.yaml}}");
    project.write("prod/a.yaml", "a: two");
    project.write("given.yaml", "a: two");
    project.commit();
    project.write("given.yaml", "a: three");
    assert_eq!(project.ids(SINCE), NONE);
    assert_eq!(project.ids(&format!("{SINCE} -f given.yaml")), project.ids("check"));
    project.git("rm -q prod/a.yaml");
    assert_eq!(project.ids(SINCE), ["a in prod", "b in prod"]);
    assert_eq!(project.ids("diff --base main"), ["a in prod"]);
}

#[test]
fn a_revision_that_cannot_be_used_is_a_clear_error() {
    let project = Project::under_git(&["a"]);
    let says = |arguments: &str, words: &str| {
        let (status, output, _) = project.run(arguments);
        assert!(status == 1 && output.contains(words), "{arguments}: {output}");
    };
    project.commit();
    project.git("tag first");
    project.commit();
    for command in ["check --changed-since", "diff --base"] {
        says(&format!("{command} mian"), "this repository has no revision `mian`");
        says(&format!("{command}=--output=written"), "has no revision `--output=written`");
        says(&format!("{command} main:a"), "has no revision");
    }
    assert!(!project.path("written").exists());

    // This is how git marks a clone of depth 1.
    project.write(".git/shallow", &project.git("rev-parse HEAD"));
    says("check --changed-since HEAD~1", "this shallow clone has no revision");
    says("check --changed-since first", "share no commit in this shallow clone");
    says("diff --base first", "fetch-depth: 0");
    fs::remove_dir_all(project.path(".git")).unwrap();
    says(SINCE, "git failed");
}

#[test]
fn shards_divide_what_is_selected() {
    let project = Project::under_git(&["a", "b", "c", "d"]);
    project.commit();
    for name in ["a", "c", "d"] {
        project.write(&format!("{name}/values.yaml"), "a: two");
    }
    assert_eq!(project.ids("check --shard 1/2"), ["a", "c"]);
    for command in [SINCE, "diff --base main"] {
        assert_eq!(project.ids(&format!("{command} --shard 1/2")), ["a", "d"]);
        assert_eq!(project.ids(&format!("{command} --shard 2/2")), ["c"]);
        project.prints(&format!("{command} --shard 5/5"));
    }
}
