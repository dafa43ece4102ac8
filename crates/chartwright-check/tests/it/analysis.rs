//! What a check renders, what it says that it looked at, and how the policy is applied.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use chartwright::{Chart, ReleaseBuilder};
use chartwright_check::{Checker, Code, Report};

const MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n";
const WIDGETS: &str = "\
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
    - name: v1
      served: true
      storage: true
      schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer}}}}
";

fn release(files: &[(&str, &str)]) -> ReleaseBuilder {
    let metadata = ("Chart.yaml", "apiVersion: v2\nname: app\nversion: 1.0.0");
    let chart = Chart::from_files([&[metadata], files].concat()).unwrap();
    chart.release("r").kube_version("1.34.0".parse().unwrap())
}

fn check(files: &[(&str, &str)]) -> Report {
    Checker::new().release(&release(files))
}

/// Each finding as `code file:line`.
fn found(report: &Report) -> Vec<String> {
    let findings = report.diagnostics().iter().map(|it| {
        let place = it.location.as_ref().map(ToString::to_string).unwrap_or_default();
        format!("{} {}", it.code, place.trim_start_matches("app/templates/")).trim().to_owned()
    });
    let mut findings = Vec::from_iter(findings);
    findings.sort();
    findings
}

fn has(checker: &Checker, release: ReleaseBuilder, api: &str) -> bool {
    let text = format!(
        "{{{{ if .Capabilities.APIVersions.Has {api:?} }}}}{{{{ fail \"it has\" }}}}{{{{ end }}}}"
    );
    checker.release(&release.extra_template("templates/ask.yaml", text)).has_errors()
}

#[test]
fn the_chart_sees_what_the_cluster_serves() {
    let (plain, with_crds) = (Checker::new(), Checker::new().crds("crds.yaml", WIDGETS));
    assert!(has(&plain, release(&[]), "policy/v1/PodDisruptionBudget"));
    assert!(has(&plain, release(&[]), "apiregistration.k8s.io/v1"));
    assert!(!has(&plain, release(&[]), "policy/v1beta1"));
    assert!(!has(&plain, release(&[]), "example.com/v1"));
    assert!(has(&plain, release(&[]).api_versions(["example.com/v1"]), "example.com/v1"));
    assert!(has(&with_crds, release(&[]), "example.com/v1/Widget"));
    assert!(has(&plain, release(&[("crds/a.yaml", WIDGETS)]), "example.com/v1"));
    assert!(!has(&plain, release(&[]).only_api_versions(["v1"]), "policy/v1"));
}

#[test]
fn a_clean_check_renders_once() {
    let calls = Arc::new(AtomicUsize::new(0));
    let counter = calls.clone();
    let settings = release(&[("templates/a.yaml", &format!("{MAP}# {{{{ count }}}}"))])
        .function("count", move |_| Ok((counter.fetch_add(1, Ordering::Relaxed) as i64).into()));
    assert_eq!(found(&Checker::new().release(&settings)), [""; 0]);
    assert_eq!(calls.load(Ordering::Relaxed), 1);
}

#[test]
fn each_broken_template_is_a_finding() {
    let report = check(&[
        ("templates/a.yaml", "a: {{ .Values.a.b }}"),
        ("templates/b.yaml", "a: 1\nb: {{ if }}"),
        ("templates/c.yaml", "a: b\n c: d\n"),
        ("templates/d.yaml", &format!("{MAP}dta: {{}}")),
    ]);
    let expected = [
        "invalid-yaml c.yaml:2",
        "render-failed a.yaml:1",
        "render-failed b.yaml:2",
        "unknown-field d.yaml:5",
    ];
    assert_eq!(found(&report), expected);
}

#[test]
fn what_follows_from_a_broken_helper_is_no_finding() {
    for helper in ["{{ .Values.a.b }}", "{{ if }}"] {
        let report = check(&[
            ("templates/_h.tpl", &format!("{{{{ define \"h\" }}}}{helper}{{{{ end }}}}")),
            ("templates/a.yaml", "a: {{ include \"h\" . }}"),
            ("templates/b.yaml", "b: {{ include \"h\" . }}"),
        ]);
        assert_eq!(found(&report), ["render-failed _h.tpl:1"]);
    }
}

#[test]
fn objects_are_counted() {
    let hook = format!("{MAP}  annotations: {{helm.sh/hook: test}}");
    let widget = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w}";
    let files =
        [("templates/a.yaml", MAP), ("templates/b.yaml", &hook), ("templates/c.yaml", widget)];
    let report = Checker::new().skip_tests(true).release(&release(&files));
    let counts = "1 object checked, 1 not checked for want of a schema, 1 hook left out\n1 note\n";
    assert!(report.to_text(false).ends_with(counts), "{}", report.to_text(false));
    assert_eq!(found(&check(&[("template/a.yaml", MAP)])), ["no-objects"]);
    assert!(Checker::new().manifests([("a.yaml", "# nothing\n")]).has_errors());
}

#[test]
fn a_hook_that_helm_drops_is_named() {
    let hook = |name| format!("{MAP}  annotations:\n    helm.sh/hook: {name}");
    let report = check(&[("templates/a.yaml", &hook("post-install,pre-upgrad"))]);
    assert_eq!(found(&report), ["unknown-hook a.yaml:6"]);
    assert_eq!(report.diagnostics()[0].help.as_deref(), Some("did you mean `pre-upgrade`?"));
    assert_eq!(found(&check(&[("templates/a.yaml", &hook("Pre-Install"))])), [""; 0]);

    let spare =
        WIDGETS.replace("example.com}", "example.com, annotations: {helm.sh/hook: crd-install}}");
    assert_eq!(found(&check(&[("templates/a.yaml", &spare), ("crds/a.yaml", WIDGETS)])), [""; 0]);
}

#[test]
fn allowing_a_cause_does_not_hide_its_consequence() {
    let objects = "apiVersion: v1\nkind: Service\nmetadata: {name: a}\nspec:\n  ports:\n  - port: {{ .Values.port }}\n---\n\
        apiVersion: v1\nkind: ConfigMap\nmetadata: {name: \"{{ .Values.port }}\"}";
    let settings = release(&[("values.yaml", "port: -1"), ("templates/a.yaml", objects)]);
    let codes = |checker: Checker| {
        Vec::from_iter(checker.release(&settings).diagnostics().iter().map(|it| it.code))
    };
    assert_eq!(codes(Checker::new()), [Code::InvalidName]);
    assert_eq!(codes(Checker::new().allow(Code::InvalidName)), [Code::InvalidValue]);
}

#[test]
fn a_fingerprint_survives_moved_lines_and_tells_findings_apart() {
    let prints = |head: &str| {
        let report = check(&[("templates/a.yaml", &format!("{head}{MAP}dta: {{}}\nother: 1"))]);
        Vec::from_iter(report.diagnostics().iter().map(|it| it.fingerprint.clone()))
    };
    let [one, other] = &prints("")[..] else { panic!() };
    assert_ne!(one, other);
    assert_eq!(prints("# a comment\n\n"), prints(""));
}

#[test]
fn columns_count_characters_on_a_long_line() {
    let text = format!(
        r#"{{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {{"name": "a"}}, "data": {{"a": "{}"}}, "dta": 1}}"#,
        "é".repeat(300)
    );
    let report = Checker::new().manifests([("a.json", &text)]);
    let place = report.diagnostics()[0].location.as_ref().unwrap();
    let column = text[..text.find("\"dta").unwrap()].chars().count() + 1;
    assert_eq!((place.column, place.end_column), (column, column + 5));
}
