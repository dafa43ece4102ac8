//! What depends on how Helm installs. The expectations are those of Helm 3.19 and 4.2 on Kubernetes 1.34.

use chartwright::HelmVersion;
use chartwright_check::{Checker, Code};

/// Whether the install fails with Helm 3, and with Helm 4.
fn fails(manifest: &str) -> [bool; 2] {
    ["3", "4"].map(|helm| {
        let checker = Checker::new().helm_version(helm.parse::<HelmVersion>().unwrap());
        let report = checker.manifests([("m.yaml", manifest)]);
        let codes = Vec::from_iter(report.diagnostics().iter().map(|it| it.code));
        assert!(codes.iter().all(|code| *code == Code::InstallFails), "{codes:?}");
        report.has_errors()
    })
}

#[test]
fn only_server_side_apply_refuses_a_repeat_in_a_keyed_list() {
    for (container, pod) in [
        ("env: [{name: A}, {name: A}]", ""),
        ("ports: [{containerPort: 80}, {containerPort: 80, protocol: TCP}]", ""),
        ("", "imagePullSecrets: [{name: a}, {name: a}]"),
        ("", "imagePullSecrets: [{}, {name: ''}]"),
        ("", "hostAliases: [{ip: 10.0.0.1, hostnames: [a]}, {ip: 10.0.0.1, hostnames: [b]}]"),
    ] {
        let spec = format!("{{containers: [{{name: a, image: a, {container}}}], {pod}}}");
        let manifest = format!("apiVersion: v1\nkind: Pod\nmetadata: {{name: a}}\nspec: {spec}");
        assert_eq!(fails(&manifest), [false, true], "{manifest}");
    }
    let account = |rest| {
        fails(&format!("apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: a\n{rest}"))
    };
    assert_eq!(account("  finalizers: [a.b/c, a.b/c]"), [false, true]);
    assert_eq!(account("secrets: [{name: a}, {name: a}]"), [false, true]);
    assert_eq!(account("imagePullSecrets: [{name: a}, {name: a}]"), [false, false]);
}

#[test]
fn only_a_hook_that_helm_3_does_not_delete_can_do_without_a_name() {
    let with = |annotations: &str| {
        let metadata = format!("{{generateName: a-, annotations: {{{annotations}}}}}");
        fails(&format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {metadata}"))
    };
    let hook = "helm.sh/hook: pre-install";
    assert_eq!(with(""), [true, true]);
    assert_eq!(with(hook), [true, true]);
    assert_eq!(with(&format!("{hook}, helm.sh/hook-delete-policy: hook-succeeded")), [true, true]);
    assert_eq!(with(&format!("{hook}, helm.sh/hook-delete-policy: hook-failed")), [false, true]);
}
