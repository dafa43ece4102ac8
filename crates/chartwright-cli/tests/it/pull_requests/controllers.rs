//! `diff --base` judges an upgrade as Argo CD applies it. Flux is in `.ci/checks/flux-upgrades`.

use super::{NONE, config};
use crate::project::Project;

const URL: &str = "https://git.example.com/acme/gitops.git";
const PRUNE: &str = "automated: {prune: true}";

/// An Application with these fields in its `syncPolicy`.
fn argo(policy: &str) -> String {
    format!(
        "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {{name: web}}\nspec:\n  \
        destination: {{name: in-cluster, namespace: shop}}\n  syncPolicy: {{{policy}}}\n  \
        source: {{repoURL: '{URL}', path: a, helm: {{releaseName: web, values: 'a: one'}}}}\n"
    )
}

/// A repository in which `object` has installed a chart with this further template.
fn installed(object: &str, template: &str) -> Project {
    let project = Project::under_git(&["a"]);
    project.write("deploy/web.yaml", object);
    project.write("a/templates/more.yaml", template);
    project.commit();
    project
}

/// The errors and warnings of the declared release.
fn faults(project: &Project) -> Vec<String> {
    let mut codes = project.codes("diff --base HEAD deploy");
    codes.retain(|it| !it.starts_with("note"));
    codes
}

/// The same when the value `a` goes from `one` to `two`.
fn change(object: &str, template: &str) -> Vec<String> {
    let project = installed(object, template);
    project.edit("deploy/web.yaml", "a: one", "a: two");
    faults(&project)
}

fn claim(name: &str, annotations: &str) -> String {
    format!(
        "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {{name: {name}, annotations: {{{annotations}}}}}\n\
        spec: {{accessModes: [ReadWriteOnce], resources: {{requests: {{storage: 1Gi}}}}}}\n"
    )
}

#[test]
fn argo_cd_deletes_only_what_it_may_prune() {
    let renamed = |annotations| claim("{{ .Values.a }}", annotations);
    let (kept, unpruned) =
        ("helm.sh/resource-policy: keep", "argocd.argoproj.io/sync-options: Prune=false");
    assert_eq!(change(&argo(PRUNE), &renamed("")), ["error data-loss"]);
    assert_eq!(change(&argo(PRUNE), &renamed(kept)), ["error data-loss"]);
    for (object, annotations) in [(argo(""), ""), (argo(PRUNE), unpruned)] {
        let project = installed(&object, &renamed(annotations));
        project.edit("deploy/web.yaml", "a: one", "a: two");
        let output = project.run("diff --base HEAD deploy").1;
        assert!(!output.contains("is deleted") && output.contains("is created"), "{output}");
    }
}

#[test]
fn argo_cd_has_no_lookup_and_never_upgrades() {
    let secret = "apiVersion: v1\nkind: Secret\nmetadata: {name: auth}\ndata:\n  password: \
        {{ dig \"data\" \"password\" (randAlphaNum 9 | b64enc) (lookup \"v1\" \"Secret\" .Release.Namespace \"auth\") }}\n";
    assert_eq!(change(&argo(""), secret), ["error data-loss"]);
    let at_install = format!("{{{{ if .Release.IsInstall }}}}\n{}{{{{ end }}}}", claim("data", ""));
    assert_eq!(change(&argo(PRUNE), &at_install), NONE);
}

#[test]
fn argo_cd_runs_install_hooks_at_every_sync() {
    let hook = claim("data", "helm.sh/hook: pre-install");
    assert_eq!(change(&argo(""), &hook), ["error data-loss"]);
}

#[test]
fn sync_options_get_past_an_immutable_field() {
    let frozen = config("frozen", "immutable: true\ndata: {a: {{ .Values.a }}}");
    assert_eq!(change(&argo(""), &frozen), ["error immutable-field"]);
    assert_eq!(change(&argo("syncOptions: [Replace=true]"), &frozen), ["error immutable-field"]);
    assert_eq!(change(&argo("syncOptions: [Force=true, Replace=true]"), &frozen), NONE);
    let ignoring = argo("syncOptions: [RespectIgnoreDifferences=true]")
        + "  ignoreDifferences: [{kind: ConfigMap, jsonPointers: [/data]}]\n";
    assert_eq!(change(&ignoring, &frozen), NONE);
}

#[test]
fn a_new_crd_is_applied_before_its_objects() {
    let crd = "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n\
        metadata: {name: things.example.com}\nspec:\n  group: example.com\n  scope: Namespaced\n  \
        names: {plural: things, kind: Thing}\n  \
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]\n";
    let project = installed(&argo(""), "");
    project.write("a/crds/things.yaml", crd);
    project.write(
        "a/templates/more.yaml",
        "apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: a}",
    );
    assert_eq!(faults(&project), NONE);
    assert!(project.prints("diff --base HEAD deploy").contains("things.example.com is created"));
}

#[test]
fn a_release_that_is_renamed_in_its_application_is_still_one_sync() {
    let project =
        installed(&argo(""), &config("frozen", "immutable: true\ndata: {a: {{ .Release.Name }}}"));
    project.edit("deploy/web.yaml", "releaseName: web", "releaseName: store");
    assert_eq!(faults(&project), ["error immutable-field"]);
}

#[test]
fn another_destination_prunes_what_is_in_the_old_one() {
    let project = installed(&argo(PRUNE), &claim("data", ""));
    project.edit("deploy/web.yaml", "namespace: shop", "namespace: store");
    assert_eq!(faults(&project), ["error data-loss"]);
}
