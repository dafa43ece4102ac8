//! Rules that a release brings itself, and admission in upgrades and explorations.

use chartwright_check::diff::Upgrade;
use chartwright_check::{Checker, Code, Exploration, PodSecurity};

use super::{DEPLOYMENT, VALUES, codes, in_cluster, namespace, policy, quota, release};

const RESTRICTED: &str = "pod-security.kubernetes.io/enforce: restricted";

#[test]
fn a_release_is_held_against_its_own_rules() {
    for (rule, code) in [
        (namespace(RESTRICTED), Code::PodSecurity),
        (quota("pods: 1"), Code::ResourceQuota),
        (policy("pods", "has(object.spec.affinity)"), Code::PolicyDenied),
    ] {
        let report = Checker::new().release(&release(&[("templates/rule.yaml", &rule)], ""));
        assert_eq!(codes(&report), [code]);
    }
}

#[test]
fn its_own_namespace_keeps_the_labels_that_the_cluster_has() {
    let own = namespace("team: shop");
    let release = release(&[("templates/namespace.yaml", &own)], "");
    let rule = policy("pods", "namespaceObject.metadata.labels.size() == 3");
    let report = in_cluster(&(namespace(RESTRICTED) + &rule)).release(&release);
    assert_eq!(codes(&report), [Code::PodSecurity]);
}

#[test]
fn a_label_wins_over_the_level_for_all() {
    let checker = in_cluster(&namespace("pod-security.kubernetes.io/enforce: baseline"));
    let report = checker.pod_security(PodSecurity::RESTRICTED).release(&release(&[], ""));
    assert_eq!(codes(&report), []);
}

#[test]
fn a_server_without_pod_security_ignores_the_label() {
    let old = release(&[], "").kube_version("1.22.0".parse().unwrap());
    let checker = in_cluster(&namespace(RESTRICTED)).kube_version("1.22.0".parse().unwrap());
    assert_eq!(codes(&checker.release(&old)), []);
}

#[test]
fn policies_see_the_label_that_helm_adds() {
    let rule =
        policy("deployments", "object.metadata.labels['app.kubernetes.io/managed-by'] == 'Helm'");
    assert_eq!(codes(&in_cluster(&rule).release(&release(&[], ""))), []);
}

#[test]
fn a_hook_before_the_install_is_outside_the_releases_quota() {
    let codes_at = |event| {
        let hook = format!(
            "{{apiVersion: v1, kind: Pod, metadata: {{name: job, annotations: {{helm.sh/hook: {event}}}}}, \
             spec: {{restartPolicy: Never, containers: [{{name: job, image: job}}]}}}}"
        );
        let files = [("templates/hook.yaml", &*hook), ("templates/quota.yaml", &quota("cpu: 4"))];
        codes(&Checker::new().release(&release(&files, "")))
    };
    assert_eq!(codes_at("pre-install"), []);
    assert_eq!(codes_at("post-install"), [Code::ResourceQuota]);
}

#[test]
fn an_upgrade_shows_policies_the_old_object() {
    let rule = policy(
        "deployments",
        "oldObject == null || object.spec.replicas >= oldObject.spec.replicas",
    );
    let upgraded = |values| {
        let upgrade = Upgrade::new(release(&[], ""), release(&[], values));
        codes(in_cluster(&rule).upgrade(&upgrade).report())
    };
    assert_eq!(upgraded("replicas: 3"), []);
    assert_eq!(upgraded("replicas: 1"), [Code::PolicyDenied]);
}

#[test]
fn an_upgrade_is_judged_by_the_pods_that_it_makes() {
    let upgraded = |cluster: &str, values| {
        let upgrade = Upgrade::new(release(&[], ""), release(&[], values));
        codes(in_cluster(cluster).upgrade(&upgrade).report())
    };
    assert_eq!(upgraded(&namespace(RESTRICTED), ""), []);
    assert_eq!(upgraded(&namespace(RESTRICTED), "image: web:2"), [Code::PodSecurity]);
    let budget = quota("cpu: 2") + "status: {used: {cpu: 1500m}}\n";
    assert_eq!(upgraded(&budget, "replicas: 3"), []);
    assert_eq!(upgraded(&budget, "replicas: 4"), [Code::ResourceQuota]);
}

#[test]
fn exploring_finds_an_optional_container_that_lacks_something_and_spares_switches() {
    let template = format!(
        "{DEPLOYMENT}        {{{{- if .Values.metrics }}}}
        - name: metrics
          image: metrics
        {{{{- end }}}}
      hostNetwork: {{{{ .Values.onHost }}}}"
    );
    let values = format!("{VALUES}metrics: false\nonHost: false\n");
    let release = release(&[("templates/web.yaml", &template), ("values.yaml", &values)], "");
    let checker = in_cluster(&quota("cpu: 4")).pod_security(PodSecurity::BASELINE);
    assert_eq!(codes(&checker.release(&release)), []);
    let report = checker.explore(&release, &Exploration::new());
    assert_eq!(codes(&report), [Code::ResourceQuota], "{}", report.to_text(false));
}
