//! What only the cluster knows is a note, and what may be refused is a warning.

use chartwright_check::{Checker, Code, PodSecurity};

use super::{
    CONFIG, assert_says, codes, in_cluster, namespace, policy, policy_with_parameter, quota,
    release,
};

/// As if kubectl had printed the objects.
fn from_server(objects: &str) -> String {
    objects.replace("metadata: {", "metadata: {uid: 1a2b, ")
}

fn codes_in(cluster: &str, values: &str) -> Vec<Code> {
    codes(&in_cluster(cluster).release(&release(&[], values)))
}

#[test]
fn who_asks_matters_only_if_the_object_does_not_decide() {
    let rule =
        policy("deployments", "object.spec.replicas > 1 || 'ops' in request.userInfo.groups");
    assert_eq!(codes_in(&rule, "replicas: 2"), []);
    assert_eq!(codes_in(&rule, "replicas: 1"), [Code::UncheckedPolicy]);
}

#[test]
fn a_selector_on_an_undescribed_namespace_is_noted() {
    let rule = policy("deployments", "object.spec.replicas > 2")
        + "  matchResources: {namespaceSelector: {matchLabels: {env: prod}}}\n";
    assert_eq!(codes_in(&rule, ""), [Code::UncheckedPolicy]);
    assert_eq!(codes_in(&rule, "replicas: 3"), []);
    assert_eq!(codes_in(&(rule.clone() + &namespace("env: prod")), ""), [Code::PolicyDenied]);
    assert_eq!(codes_in(&(rule + &namespace("env: test")), ""), []);
}

#[test]
fn a_namespace_that_the_file_lacks_is_noted() {
    let other = namespace("pod-security.kubernetes.io/enforce: restricted").replace("default", "a");
    assert_eq!(codes_in(&other, ""), [Code::UncheckedPolicy]);
}

#[test]
fn parameters_that_kubectl_was_not_asked_for_are_noted() {
    let rule = policy_with_parameter("deployments", "true");
    assert_eq!(codes_in(&rule, ""), [Code::PolicyDenied]);
    assert_eq!(codes_in(&from_server(&rule), ""), [Code::UncheckedPolicy]);
    assert_eq!(codes_in(&from_server(&(rule + "---\n" + CONFIG)), ""), [Code::PolicyDenied]);
}

#[test]
fn what_a_server_counts_as_used_may_be_the_release_itself() {
    let full = quota("cpu: 2") + "status: {used: {cpu: 1500m}}\n";
    assert_eq!(codes_in(&full, ""), [Code::ResourceQuota]);
    assert_eq!(codes_in(&from_server(&full), ""), [Code::AdmissionWarning]);
    assert_eq!(codes_in(&from_server(&full), "replicas: 1"), []);
}

#[test]
fn a_workload_without_replicas_gets_a_warning() {
    let checker = Checker::new().pod_security(PodSecurity::RESTRICTED);
    assert_eq!(codes(&checker.release(&release(&[], "replicas: 0"))), [Code::AdmissionWarning]);
}

#[test]
fn a_rule_that_checks_nothing_is_never_a_silent_pass() {
    let rule = policy("deployments", "object.spec.replicas > 2");
    let (policy, binding) = rule.rsplit_once("---").unwrap();
    for (cluster, words) in [
        (policy.to_owned(), "has no binding"),
        (binding.to_owned(), "is not at hand"),
        (rule.replace("> 2", ">"), "not valid CEL"),
        (rule.replace("validations", "validation"), "did you mean `validations`"),
        (rule.replace("[Deny]", "[deny]"), "`deny`"),
        (rule.replace("Binding", "Bindings"), "has no binding"),
        (namespace("pod-security.kubernetes.io/enforce: restrictd"), "`restrictd`"),
        (namespace("a: b").replace("Namespace", "NAMESPACE"), "`NAMESPACE`"),
        (quota("cpu: 1").replace("hard", "hards"), "did you mean `hard`"),
        (quota("cpu: 1m").replace("ResourceQuota", "ResourceQuotas"), "`ResourceQuota`"),
    ] {
        assert_says(&in_cluster(&cluster).release(&release(&[], "")), words);
    }
}
