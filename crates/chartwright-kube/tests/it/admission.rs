//! Admission by what other releases of the cluster install.

use chartwright_kube::admission::{Admission, borrowed_objects};
use chartwright_kube::references::{Neighbour, Neighbours};
use chartwright_kube::schema::Catalog;
use chartwright_kube::{ObjectSet, Reason, Text};

const POD: &str =
    "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: a, image: a}]}}";
const QUOTA: &str =
    "{apiVersion: v1, kind: ResourceQuota, metadata: {name: none}, spec: {hard: {pods: 0}}}";

/// What the pod meets in `shop`, beside texts that another release installs, each in a namespace.
fn reasons(texts: &[(&str, &str)]) -> Vec<Reason> {
    let mut neighbours = Neighbours::default();
    for (namespace, text) in texts {
        let text = Text::parse(0, "platform.yaml", text.to_string());
        neighbours.add(Neighbour::new("platform".into(), &text, namespace));
    }
    let release = &ObjectSet::new(vec![Text::parse(0, "pod.yaml", POD.into())], "shop");
    let borrowed = borrowed_objects(&neighbours, "shop", release, None);
    let neighbours = Some(&borrowed);
    let admission =
        Admission { release, helm_release: None, cluster: None, neighbours, pod_security: None };
    admission.install(&Catalog::new(1, 34, &[]), &[]).iter().map(|it| it.code).collect()
}

#[test]
fn namespaces_and_their_rules_count_for_their_own_pods() {
    let namespace = "{apiVersion: v1, kind: Namespace, metadata: \
                     {name: shop, labels: {pod-security.kubernetes.io/enforce: restricted}}}";
    assert_eq!(reasons(&[("other", namespace)]), [Reason::PodSecurity]);
    assert_eq!(reasons(&[("shop", &namespace.replace("shop", "other"))]), []);
    assert_eq!(reasons(&[("shop", QUOTA)]), [Reason::ResourceQuota]);
    assert_eq!(reasons(&[("other", QUOTA)]), []);
}

#[test]
fn a_policy_finds_its_parameters_in_another_text() {
    let head = "apiVersion: admissionregistration.k8s.io/v1, metadata: {name: rule}";
    for (kind, namespace, reference) in [
        ("apiVersion: v1, kind: ConfigMap", "shop", "name: limits"),
        ("apiVersion: v1, kind: ConfigMap", "rules", "selector: {}, namespace: rules"),
        ("apiVersion: example.com/v1, kind: Setting", "rules", "name: limits, namespace: rules"),
        ("apiVersion: example.com/v1, kind: ClusterSetting", "rules", "name: limits"),
    ] {
        let policy = format!(
            "{{{head}, kind: ValidatingAdmissionPolicy, spec: {{paramKind: {{{kind}}}, \
             matchConstraints: {{resourceRules: [{{apiGroups: [''], apiVersions: [v1], \
             operations: [CREATE], resources: [pods]}}]}}, \
             validations: [{{expression: object.metadata.name == params.data.name}}]}}}}"
        );
        let binding = format!(
            "{{{head}, kind: ValidatingAdmissionPolicyBinding, spec: {{policyName: rule, \
             validationActions: [Deny], paramRef: {{{reference}, parameterNotFoundAction: Deny}}}}}}"
        );
        let with = |name| {
            let limits = format!("{{{kind}, metadata: {{name: limits}}, data: {{name: {name}}}}}");
            reasons(&[("rules", &policy), ("rules", &binding), (namespace, &limits)])
        };
        // Without its CRD, a custom resource is taken to be in the namespace of its release.
        if kind.contains("Cluster") {
            assert_eq!(with("api"), [Reason::UncheckedPolicy]);
        } else {
            assert_eq!((with("web"), with("api")), (vec![], vec![Reason::PolicyDenied]), "{kind}");
        }
    }
}
