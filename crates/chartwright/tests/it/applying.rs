//! Objects and plans.

use chartwright::{ErrorKind, HookEvent, Limits, ObjectId, Plan, Release, Step};
use pretty_assertions::assert_eq;

use crate::chart;

const CRDS: &str = "# Two kinds.
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: a.example.test}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: b.example.test}}
";

fn hook(kind: &str, name: &str, events: &str, weight: i32, policy: &str) -> String {
    let policy = if policy.is_empty() {
        String::new()
    } else {
        format!(", helm.sh/hook-delete-policy: '{policy}'")
    };
    let annotations = format!("helm.sh/hook: '{events}', helm.sh/hook-weight: '{weight}'{policy}");
    format!(
        "---\n{{apiVersion: v1, kind: {kind}, metadata: {{name: {name}, annotations: {{{annotations}}} }} }}\n"
    )
}

fn release(template: &str, is_upgrade: bool) -> Release {
    let chart = chart(&[("crds/all.yaml", CRDS), ("templates/all.yaml", template)]);
    chart.release("r").namespace("dev").upgrade(is_upgrade).render().unwrap()
}

fn steps(plan: &Plan) -> Vec<String> {
    let step = |step: &Step| match step {
        Step::InstallCrd(it) => format!("crd {}", it.name()),
        Step::RunHook(it) => format!("run {}", it.name()),
        Step::Apply(it) => format!("apply {}", it.name()),
        Step::Delete(it) => format!("delete {}", it.name),
        Step::DeleteIfNamespaced(it) => format!("delete {} in {}", it.name, it.namespace),
    };
    plan.steps().iter().map(step).collect()
}

#[test]
fn lists_are_flattened_and_comments_left_out() {
    let template = "# Nothing here.
---
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Service, metadata: {name: a, labels: {app: shop}, annotations: {k: v}}}
- apiVersion: v1
  kind: SecretList
  items: [{metadata: {name: b, namespace: other}}]
- {apiVersion: v1, kind: List, items: null}
---
{apiVersion: example.test/v1, kind: AllowList, metadata: {name: c}, spec: {size: 3}}";
    let objects = release(template, false).objects().unwrap();
    let ids = Vec::from_iter(objects.iter().map(|it| format!("{} {}", it.id(), it.id().namespace)));
    assert_eq!(ids, ["AllowList/c dev", "Service/a dev", "Secret/b other"]);
    assert_eq!((objects[1].label("app"), objects[1].annotation("k")), (Some("shop"), Some("v")));
    assert_eq!(Vec::from_iter(objects[1].labels()), [("app", "shop")]);
    assert_eq!(serde_json::to_value(&objects[0]).unwrap()["spec"]["size"], 3);
    assert_eq!(
        objects[2].parse::<k8s_openapi::api::core::v1::Secret>().unwrap().metadata.name.unwrap(),
        "b"
    );
}

#[test]
fn an_object_that_cannot_be_applied_is_an_error_at_its_line() {
    let error =
        release("# One.\n---\n\napiVersion: v1\nkind: Service\n", false).objects().unwrap_err();
    assert_eq!((error.kind(), error.location().unwrap().line), (ErrorKind::Manifest, 4));
    assert!(error.message().contains("metadata.name"), "{error}");

    let broken = chart(&[("crds/a.yaml", "a: 1\n---\nb: [")]).release("r").render().unwrap();
    assert!(
        broken.crd_objects().unwrap_err().location().unwrap().file.ends_with("app/crds/a.yaml")
    );
}

#[test]
fn an_install_and_an_upgrade_are_in_helms_order() {
    let template = [
        hook("Job", "migrate", "pre-install,pre-upgrade", 5, "hook-succeeded,hook-failed"),
        hook("Secret", "z", "pre-install", -1, "hook-succeeded"),
        hook("Pod", "a", "pre-install", -1, ""),
        hook(
            "CustomResourceDefinition",
            "late",
            "post-install",
            0,
            "before-hook-creation,hook-succeeded",
        ),
        hook("Pod", "probe", "test", 0, ""),
        "---\n{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}}".into(),
        "\n---\n{apiVersion: v1, kind: Secret, metadata: {name: db}}".into(),
    ]
    .concat();
    let install = release(&template, false).plan(&[]).unwrap();
    assert_eq!(
        steps(&install).join(", "),
        "crd a.example.test, crd b.example.test, delete a, run a, run z, run migrate, \
         delete migrate, delete z, apply db, apply web, run late"
    );
    let names = |ids: Vec<ObjectId>| Vec::from_iter(ids.into_iter().map(|it| it.name));
    assert_eq!(names(install.deletions_after_failure(5)), ["migrate", "z"]);
    assert!(
        install.deletions_after_failure(4).is_empty()
            && install.deletions_after_failure(8).is_empty()
    );

    let upgrade = release(&template, true);
    assert_eq!(
        steps(&upgrade.plan(&install.inventory()).unwrap()),
        ["run migrate", "delete migrate", "apply db", "apply web"]
    );
    assert_eq!(upgrade.hooks(HookEvent::Test).unwrap()[0].name(), "probe");
}

/// Helm 3.19 and 4.2 created and deleted these in this order, on an API server.
#[test]
fn hooks_of_one_weight_go_by_name_and_then_by_kind() {
    let template = [
        hook("Secret", "z", "pre-install", -1, "hook-succeeded"),
        hook("ConfigMap", "a", "pre-install", -1, ""),
        hook("ConfigMap", "m", "pre-install", 5, "hook-succeeded,hook-failed"),
        hook("ConfigMap", "b", "pre-install", 5, "hook-succeeded"),
        hook("Secret", "b", "pre-install", 5, ""),
    ];
    let release = release(&template.concat(), false);
    let hooks = release.hooks(HookEvent::PreInstall).unwrap();
    assert_eq!(
        Vec::from_iter(hooks.iter().map(|it| it.id().to_string())),
        ["ConfigMap/a", "Secret/z", "Secret/b", "ConfigMap/b", "ConfigMap/m"]
    );
    assert!(
        steps(&release.plan(&[]).unwrap())
            .join(", ")
            .ends_with("run m, delete m, delete b, delete z")
    );
}

#[test]
fn objects_that_are_far_larger_than_their_text_are_refused() {
    let list = r#"{kind: SecretList, apiVersion: {{ repeat 100000 "a" }}, items: [{{ repeat 10000 "{metadata: {name: a}}," }}]}"#;
    let aliases = r#"{{ range 100 }}
---
{apiVersion: v1, kind: Secret, metadata: {name: a}, a: &a {{ repeat 2000 "a" }}, b: [{{ repeat 50 "*a," }}]}
{{ end }}"#;
    let mut limits = Limits::default();
    limits.memory = 4 << 20;
    for template in [list, aliases] {
        let release = chart(&[("templates/a.yaml", template)]).release("r").limits(limits);
        assert_eq!(release.render().unwrap().objects().unwrap_err().kind(), ErrorKind::Limit);
    }
}

#[test]
fn an_upgrade_deletes_only_what_is_gone() {
    let old = "{apiVersion: v1, kind: Secret, metadata: {name: gone}}
---
{apiVersion: v1, kind: Secret, metadata: {name: kept, annotations: {helm.sh/resource-policy: keep}}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: moved, namespace: before}}
---
{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: a.example.test}}
---
{apiVersion: autoscaling/v1, kind: HorizontalPodAutoscaler, metadata: {name: newer}}";
    let new = "{apiVersion: v1, kind: ConfigMap, metadata: {name: moved}}
---
{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: newer, namespace: dev}}";
    let stored =
        serde_json::to_string(&release(old, false).plan(&[]).unwrap().inventory()).unwrap();
    let installed: Vec<ObjectId> = serde_json::from_str(&stored).unwrap();
    assert_eq!(
        steps(&release(new, true).plan(&installed).unwrap()),
        ["apply moved", "apply newer", "delete gone", "delete moved in before"]
    );
}

#[test]
fn the_digest_changes_with_what_is_applied_and_nothing_else() {
    let digest = |namespace: &str, files: &[(&str, &str)]| {
        let base = [("templates/a.yaml", "kind: Pod")].iter().chain(files).copied();
        chart(&Vec::from_iter(base)).release("r").namespace(namespace).render().unwrap().digest()
    };
    let plain = digest("dev", &[]);
    assert_eq!(plain.len(), 64);
    assert_eq!(
        digest("dev", &[("templates/NOTES.txt", "{{ now }}"), ("templates/b.yaml", "# none")]),
        plain
    );
    assert_ne!(digest("prod", &[]), plain);
    assert_ne!(digest("dev", &[("crds/a.yaml", CRDS)]), plain);
    assert_ne!(digest("dev", &[("templates/b.yaml", &hook("Job", "a", "test", 0, ""))]), plain);
}
