//! The line that a refusal names, and what it says.

use chartwright_check::{Checker, Code, PodSecurity, Report};

use super::{assert_says, codes, in_cluster, policy, policy_with_parameter, quota, release};

const CONTAINERS: &str = "object.spec.template.spec.containers";

#[track_caller]
fn assert_blames(report: &Report, code: Code, place: &str) {
    assert_eq!(codes(report), [code], "{}", report.to_text(false));
    let location = report.diagnostics()[0].location.as_ref().unwrap();
    let found = format!("{}:{}", location.file, location.line);
    assert!(found.ends_with(place), "not {place}:\n{}", report.to_text(false));
}

#[test]
fn a_policy_blames_the_value_that_decided_it() {
    for (expression, values, place) in [
        ("object.spec.replicas <= 3", "\nreplicas: 5", "prod.yaml:2"),
        ("object.spec.replicas >= 3", "", "values.yaml:1"),
        ("object.metadata.name.startsWith('shop-')", "", "web.yaml:4"),
        ("ALL.all(c, c.image.startsWith('registry.'))", "image: nginx", "prod.yaml:1"),
        ("ALL.filter(c, !c.image.contains(':')).size() == 0", "image: nginx", "prod.yaml:1"),
        ("!ALL.exists(c, has(c.image) && c.image.endsWith('x'))", "image: nginx", "prod.yaml:1"),
        ("ALL.all(c, ['a/', 'b/'].exists(p, c.image.startsWith(p)))", "image: c/d", "prod.yaml:1"),
        ("ALL.map(c, c.image).all(i, i in ['a', 'b'])", "image: nginx", "prod.yaml:1"),
        (
            "ALL.all(c, quantity('100m').isGreaterThan(quantity(c.resources.requests.cpu)))",
            "",
            "values.yaml:5",
        ),
        (
            "ALL.all(c, !c.?securityContext.?privileged.orValue(false))",
            "securityContext:\n  privileged: true",
            "prod.yaml:2",
        ),
        ("ALL.all(c, has(c.readinessProbe))", "", "web.yaml:12"),
    ] {
        let checker = in_cluster(&policy("deployments", &expression.replace("ALL", CONTAINERS)));
        assert_blames(&checker.release(&release(&[], values)), Code::PolicyDenied, place);
    }
}

#[test]
fn a_policy_on_pods_blames_their_template_once() {
    let expression =
        "(object.kind == 'Pod' ? object : object.spec.template).spec.containers[0].image == 'a'";
    for resources in ["pods", "pods, deployments, replicasets"] {
        let report = in_cluster(&policy(resources, expression)).release(&release(&[], "image: b"));
        assert_blames(&report, Code::PolicyDenied, "prod.yaml:1");
        assert_says(&report, "cluster.yaml:9");
    }
}

#[test]
fn a_default_and_a_dropped_value_are_explained() {
    let check = |expression| in_cluster(&policy("pods", expression)).release(&release(&[], ""));
    let report = check("object.spec.containers[0].imagePullPolicy == 'Always'");
    assert_says(&report, "defaults to `IfNotPresent`");
    let report = check("has(object.spec.securityContext.runAsUser)");
    assert_says(&report, "`securityContext.runAsUser` is not set");
    let pod = "{apiVersion: v1, kind: Pod, metadata: {name: a}, \
               spec: {hostPID: false, containers: [{name: a, image: a}]}}";
    let report = in_cluster(&policy("pods", "!object.spec.hostPID")).manifests([("m.yaml", pod)]);
    assert_says(&report, "drops an empty or false");
}

#[test]
fn a_message_is_computed_from_the_parameters() {
    let rule =
        policy_with_parameter("deployments", "object.spec.replicas <= int(params.data.most)");
    let message = "\n      messageExpression: \"'at most ' + params.data.most\"\n---";
    let limits =
        "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: limits}, data: {most: '1'}}";
    let report = in_cluster(&(rule.replace("\n---", message) + limits)).release(&release(&[], ""));
    assert_blames(&report, Code::PolicyDenied, "values.yaml:1");
    assert_says(&report, "refuses this object: at most 1");
}

#[test]
fn no_message_holds_a_secret() {
    let secret =
        "{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {key: hunter22}}";
    for (expression, message) in [
        ("false", "object.data.key"),
        ("false", "object.data.map(k, object.data[k]).join().lowerAscii()"),
        ("false", "'%s'.format([object])"),
        ("false", "object.data.transformMapEntry(k, v, {v: k}).map(k, k)[0]"),
        ("false", "[object.?data.?key.orValue('')].filter(v, true)[0].split('?')[0]"),
        ("false", "{object.data.key: object.type}.transformMap(k, v, object.type).map(k, k)[0]"),
        ("false", "url('/?' + object.data.key).getQuery().map(k, k)[0]"),
        ("false", "url('/?a=' + object.data.key).getQuery().a[0]"),
        ("{'a': true}[object.data.key]", "'a'"),
        ("object.data.key in {'a': 1}", "'a'"),
        ("object.metadata[object.data.key] == 1", "'a'"),
    ] {
        let message = format!("\n      messageExpression: \"{message}\"\n---");
        let checker = in_cluster(&policy("secrets", expression).replace("\n---", &message));
        let report = checker.manifests([("m.yaml", secret)]);
        let said = (report.to_text(false) + &report.to_json()).to_lowercase();
        assert!(report.has_errors() && !said.contains("hunter22"), "{said}");
        assert!(!said.contains("ahvudgvymji"), "{said}");
    }
}

#[test]
fn pod_security_blames_the_value_or_the_container_that_lacks_one() {
    let check = |level, values| Checker::new().pod_security(level).release(&release(&[], values));
    let privileged = "securityContext:\n  privileged: true";
    assert_blames(&check(PodSecurity::BASELINE, privileged), Code::PodSecurity, "prod.yaml:2");
    assert_blames(&check(PodSecurity::RESTRICTED, ""), Code::PodSecurity, "web.yaml:12");
    assert_eq!(codes(&check(PodSecurity::BASELINE, "")), []);
    assert_eq!(codes(&check(PodSecurity::PRIVILEGED, privileged)), []);
}

#[test]
fn a_limit_range_blames_the_amount_and_a_quota_the_replicas() {
    let range = "{apiVersion: v1, kind: LimitRange, metadata: {name: bounds}, \
                 spec: {limits: [{type: Container, min: {cpu: 1}}]}}";
    assert_blames(&in_cluster(range).release(&release(&[], "")), Code::LimitRange, "values.yaml:5");
    let report = in_cluster(&quota("cpu: 2")).release(&release(&[], "replicas: 5"));
    assert_blames(&report, Code::ResourceQuota, "prod.yaml:1");
    assert_says(&report, "5 × 500m");
}
