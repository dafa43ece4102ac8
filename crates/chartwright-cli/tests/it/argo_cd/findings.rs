//! Where findings point, and those that differ from Helm's.

use super::{HEADER, OWN, application, faults, repository, with_helm};
use crate::project::Project;

/// The chart `app` has a Service whose type is the value `type`.
fn with_service() -> Project {
    let project = repository();
    let service = "apiVersion: v1\nkind: Service\nmetadata: {name: web}\n\
        spec:\n  type: {{ .Values.type }}\n  ports: [{port: 80}]\n";
    project.write("app/templates/echo.yaml", service);
    project.write("app/values.yaml", "type: ClusterIP\n");
    project
}

#[test]
fn a_finding_is_at_the_line_of_its_value_however_the_file_is_saved() {
    let project = with_service();
    project.write("app/prod.yaml", "\ntype: Wrong");
    for (helm, place) in [
        ("values: |\n        # The Service\n        type: Wrong", "argocd/web.yaml:13"),
        ("valuesObject:\n        type: Wrong", "argocd/web.yaml:12"),
        ("parameters:\n      - name: type\n        value: Wrong", "argocd/web.yaml:13"),
        ("valueFiles: [prod.yaml]", "app/prod.yaml:2"),
    ] {
        let text = application(
            "web",
            &format!("source:\n    {OWN}\n    path: app\n    helm:\n      {helm}"),
        );
        for text in [format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n")), text] {
            project.write("argocd/web.yaml", &text);
            assert_eq!(faults(&project), [format!("invalid-value {place}")], "{text}");
        }
    }
}

#[test]
fn a_generated_value_is_at_its_parameter_and_its_key_in_the_template() {
    let project = with_service();
    project.write("envs/prod.yaml", "id: web\nkind: Wrong\n");
    let set = format!(
        "{HEADER}\nkind: ApplicationSet\nmetadata: {{name: all}}\nspec:\n  \
        generators: [{{git: {{{OWN}, files: [{{path: 'envs/*.yaml'}}]}}}}]\n  template:\n    \
        metadata: {{name: web}}\n    spec:\n      destination: {{name: in-cluster}}\n      \
        source:\n        {OWN}\n        path: app\n        helm:\n          values: |\n            \
        tpye: {{{{kind}}}}\n            type: {{{{kind}}}}\n"
    );
    for text in [set.replace("{{kind}}", "{{ .kind }}") + "  goTemplate: true", set] {
        project.write("argocd/set.yaml", &text);
        let expected = ["invalid-value envs/prod.yaml:2", "unread-value argocd/set.yaml:15"];
        assert_eq!(faults(&project), expected, "{text}");
    }
}

#[test]
fn a_value_that_a_chart_of_applications_hands_on_is_at_its_first_line() {
    let project = with_service();
    project.write("apps/Chart.yaml", "apiVersion: v2\nname: apps\nversion: 1.0.0");
    project.write("apps/values.yaml", "web:\n  type: Wrong\n");
    let helm = "helm:\n      valuesObject: {{- toYaml .Values.web | nindent 8 }}";
    let child = application("web", &format!("source:\n    {OWN}\n    path: app\n    {helm}"));
    project.write("apps/templates/web.yaml", &child);
    project
        .write("argocd/root.yaml", &application("root", &format!("source: {{{OWN}, path: apps}}")));
    assert_eq!(faults(&project), ["invalid-value apps/values.yaml:2"]);
}

#[test]
fn a_hook_may_leave_its_name_to_argo_cd() {
    let project = repository();
    with_helm(&project, "");
    let generated = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  generateName: once-\n";
    let hook = format!("{generated}  annotations: {{helm.sh/hook: pre-install}}\n");
    project.write("app/templates/once.yaml", &hook);
    assert_eq!(faults(&project), [""; 0]);
    project.write("app/templates/once.yaml", generated);
    assert_eq!(faults(&project), ["install-fails app/templates/once.yaml:4"]);
}

#[test]
fn plain_manifests_are_applied_as_their_application_says() {
    let project = repository();
    let large = "x".repeat(300_000);
    let config =
        format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: a}}\ndata: {{a: {large}}}");
    project.write("plain/large.yaml", &config);
    let web = application("web", &format!("source: {{{OWN}, path: plain}}"));
    project.write("argocd/web.yaml", &web);
    assert_eq!(faults(&project), ["too-large-to-apply plain/large.yaml:3"]);
    project
        .write("argocd/web.yaml", &(web + "  syncPolicy: {syncOptions: [ServerSideApply=true]}"));
    assert_eq!(faults(&project), [""; 0]);
}

#[test]
fn crds_that_are_skipped_have_no_faults() {
    let project = repository();
    let crd = "apiVersion: apiextensions.k8s.io/v1beta1\nkind: CustomResourceDefinition\n\
        metadata: {name: bats.example.com}\n";
    project.write("app/crds/bat.yaml", crd);
    with_helm(&project, "");
    assert_eq!(faults(&project).len(), 1);
    with_helm(&project, "skipCrds: true");
    assert_eq!(faults(&project), [""; 0]);
}
