//! Changes to an Argo CD repository. Flux needs kustomize, and is in `.ci/checks/pull-requests`.

use std::fs;

use super::*;

const DIFF: &str = "diff --base HEAD";
const CLAIM: &str = "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: data}\n\
    spec:\n  accessModes: [ReadWriteOnce]\n  resources: {requests: {storage: 1Gi}}\n";

/// The chart `a` as the releases `x` and `z`, and the folders `one` and `two` of manifests.
fn repository() -> Project {
    let project = Project::under_git(&["a"]);
    for (name, source) in [
        ("x", "path: a, helm: {parameters: [{name: a, value: two}]}"),
        ("z", "path: a"),
        ("one", "path: one"),
        ("two", "path: two"),
    ] {
        let application = format!(
            "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: {name}}}\nspec:\n  \
             destination: {{server: 'https://kubernetes.default.svc', namespace: {}}}\n  \
             syncPolicy: {{automated: {{prune: true}}}}\n  \
             source: {{repoURL: 'https://example.com/own.git', {source}}}\n",
            if source.starts_with("path: a") { name } else { "shared" }
        );
        project.write(&format!("apps/{name}.yaml"), &application);
    }
    project.git("remote add origin https://example.com/own.git");
    for name in ["one", "two"] {
        project.write(&format!("{name}/config.yaml"), &config(name, "data: {a: b}"));
    }
    project.write("one/claim.yaml", CLAIM);
    project.commit();
    project
}

#[test]
fn a_parameter_reaches_its_own_release() {
    let project = repository();
    project.edit("apps/x.yaml", "two", "three");
    assert_eq!(project.list("check --changed-since HEAD", "releases", &["name"]), ["x"]);
    assert_eq!(project.list(DIFF, "releases", &["name", "status"]), ["x changed"]);
}

#[test]
fn a_manifest_is_diffed_at_its_own_lines() {
    let project = repository();
    project.edit("one/claim.yaml", "ReadWriteOnce", "ReadWriteMany");
    let found = project.list(DIFF, "diagnostics", &["code", "file", "line"]);
    assert_eq!(found, ["immutable-field one/claim.yaml 5"]);
    let printed = project.run(DIFF).1;
    assert!(printed.starts_with("@@ changed manifests: one"), "{printed}");
    assert!(printed.contains("because of one/claim.yaml:5"), "{printed}");
    assert!(printed.ends_with("1 set of manifests changed; 1 error\n"), "{printed}");
}

#[test]
fn a_claim_is_lost_only_if_nothing_else_has_it_and_it_is_pruned() {
    let project = repository();
    project.git("mv one/claim.yaml two");
    assert_eq!(project.prints(DIFF), "no changes\n");
    fs::remove_file(project.path("two/claim.yaml")).unwrap();
    assert_eq!(project.codes(DIFF), ["error data-loss"]);
    project.edit("apps/one.yaml", "prune: true", "prune: false");
    project.prints(DIFF);
}

#[test]
fn a_claim_that_moves_between_the_sources_of_an_application_is_not_lost() {
    let project = repository();
    project.write("b/Chart.yaml", "apiVersion: v2\nname: b\nversion: 1.0.0\n");
    project.write("b/templates/config.yaml", &config("b", ""));
    let source = |path| format!("{{repoURL: 'https://example.com/own.git', path: {path}}}");
    let sources = format!("sources: [{}]", ["one", "a", "b"].map(source).join(", "));
    project.edit("apps/one.yaml", &format!("source: {}", source("one")), &sources);
    project.git("rm -q apps/x.yaml apps/z.yaml");
    project.commit();
    // Whoever installs one of the charts by itself does lose the claim.
    let diff = "diff apps --base HEAD";
    for folders in ["one", "a/templates", "b/templates", "one"].windows(2) {
        project.git(&format!("mv {}/claim.yaml {}", folders[0], folders[1]));
        assert_eq!(project.codes(diff), NONE, "{folders:?}");
        project.commit();
    }
    project.git("mv one/claim.yaml a/templates");
    project.commit();
    project.git("mv a/templates/claim.yaml b/templates");
    project.edit("b/templates/claim.yaml", "{name: data}", "{name: data, namespace: other}");
    assert_eq!(project.codes(diff), ["error data-loss"]);
}

#[test]
fn an_application_that_goes_takes_its_claims_along_only_with_a_finalizer() {
    let project = repository();
    let finalizer = "{name: one, finalizers: [resources-finalizer.argocd.argoproj.io]}";
    project.git("rm -q apps/one.yaml");
    project.prints(DIFF);
    project.git("reset -q --hard");
    project.edit("apps/one.yaml", "{name: one}", finalizer);
    project.commit();
    project.git("rm -q apps/one.yaml");
    assert_eq!(project.codes(DIFF), ["error data-loss"]);
}

#[test]
fn a_quota_reaches_its_whole_cluster() {
    let project = repository();
    project.write("two/more.yaml", &config("more", ""));
    assert_eq!(project.ids("check --changed-since HEAD"), NONE);
    project.edit("two/more.yaml", "ConfigMap", "ResourceQuota");
    assert_eq!(project.list("check --changed-since HEAD", "releases", &["name"]), ["x", "z"]);
}
