//! What exploration tries beyond one switch at a time, and what it refuses to rest a finding on.

use chartwright::{Chart, Values};
use chartwright_check::{Checker, Code, Exploration, Report, Severity};

/// Five lines, which end inside `data`.
const MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: app\ndata:\n";
const METADATA: &str = "apiVersion: v2\nname: app\nversion: 1.0.0\n";

fn chart(values: &str, more: &[(&str, &str)]) -> Chart {
    let files = [("Chart.yaml", METADATA), ("values.yaml", values)];
    Chart::from_files(files.iter().chain(more).copied()).unwrap()
}

fn explore(values: &str, template: &str) -> Report {
    explore_chart(&chart(values, &[("templates/a.yaml", template)]))
}

fn explore_chart(chart: &Chart) -> Report {
    Checker::new().explore(&chart.release("r"), &Exploration::new())
}

/// Each finding as `code flags`.
fn found(report: &Report) -> Vec<String> {
    let all = report.diagnostics().iter();
    all.map(|it| format!("{} {}", it.code, it.reproduce.as_deref().unwrap().join(" "))).collect()
}

#[test]
fn objects_of_other_values_are_counted_and_unchecked_ones_named() {
    let widget = "apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: w}";
    let report =
        explore("a: false", &format!("{{{{ if .Values.a }}}}{widget}\n---\n{MAP}{{{{ end }}}}"));
    assert!(found(&report).contains(&"missing-crd --set a=true".to_owned()));
    assert_eq!((report.objects().checked, report.objects().unchecked), (1, 1));
}

#[test]
fn warnings_are_reported() {
    let template =
        format!("{MAP}{{{{- if .Values.a }}}}\n  a: x {{{{ .Values.map }}}}\n{{{{- end }}}}");
    let report = explore("{a: false, map: {k: v}}", &template);
    assert_eq!(found(&report), ["go-notation --set a=true"]);
}

#[test]
fn a_rule_sees_the_whole_release_with_several_switches() {
    let guarded = |key| format!("{{{{ if .Values.{key} }}}}{MAP}{{{{ end }}}}");
    let other = guarded("c").replace("app", "other");
    let files = [
        ("templates/a.yaml", &*guarded("a")),
        ("templates/b.yaml", &guarded("b")),
        ("templates/c.yaml", &other),
    ];
    let report = explore_chart(&chart("{a: false, b: false, c: false}", &files));
    assert!(found(&report).contains(&"duplicate-object --set a=true --set b=true".to_owned()));
}

#[test]
fn two_switches_of_one_template_are_tried_together() {
    let block = |key| format!("{{{{- if .Values.{key} }}}}\n  mode: {key}\n{{{{- end }}}}\n");
    let report = explore("{a: false, b: false}", &format!("{MAP}{}{}", block("a"), block("b")));
    assert_eq!(found(&report), ["duplicate-key --set a=true --set b=true"]);
}

#[test]
fn a_second_item_shows_a_missing_separator() {
    let item = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: {{ . }}\n";
    let report =
        explore("names: [a]", &format!("{{{{- range .Values.names }}}}\n{item}{{{{- end }}}}"));
    assert_eq!(found(&report)[0], r#"duplicate-key --set-json names=["a","a-2"]"#);
}

#[test]
fn a_joined_line_is_a_fault_although_a_text_would_pass() {
    let template = format!(
        "{MAP}  a: b\n  {{{{- with .Values.more }}}}\n  {{{{- toYaml . | indent 2 }}}}\n  {{{{- end }}}}"
    );
    assert_eq!(found(&explore("more: {}", &template)).len(), 1);
}

#[test]
fn examples_come_from_comments_and_test_values() {
    let template =
        format!("{MAP}{{{{- range .Values.list }}}}\n  a: {{{{ .wide }}}}\n{{{{- end }}}}");
    let expected = [r#"wrong-type --set-json list=[{"wide":true}]"#];
    assert_eq!(found(&explore("list: []\n# - wide: true\n", &template)), expected);

    let (example, template) = ("list: [{wide: true}]", ("templates/a.yaml", &*template));
    let with_file = chart("list: []", &[template, ("ci/wide-values.yaml", example)]);
    assert_eq!(found(&explore_chart(&with_file)), expected);

    let settings = Exploration::new().example(Values::from_yaml(example).unwrap());
    let report = Checker::new().explore(&chart("list: []", &[template]).release("r"), &settings);
    assert_eq!(found(&report), expected);
}

#[test]
fn a_secret_in_test_values_is_not_printed() {
    let template =
        format!("{MAP}{{{{- range .Values.list }}}}\n  a: {{{{ .wide }}}}\n{{{{- end }}}}");
    let example = ("ci/a-values.yaml", "list: [{wide: true, password: hunter2hunter2}]");
    let report = explore_chart(&chart("list: []", &[("templates/a.yaml", &template), example]));
    assert!(report.has_errors() && !report.to_json().contains("hunter2"));
}

#[test]
fn a_number_is_also_tried_as_a_values_file_gives_it() {
    let template = "{{ with .Values.count }}{{ if gt . 0 }}{{ end }}{{ end }}";
    let report = explore("count:", &format!("{MAP}{template}"));
    assert_eq!(found(&report), ["render-failed --set-json count=1"]);
}

#[test]
fn a_long_release_name_gives_one_warning() {
    let service = |suffix| {
        format!(
            "apiVersion: v1\nkind: Service\nmetadata:\n  name: {{{{ .Release.Name }}}}-{suffix}\n\
             spec: {{type: ExternalName, externalName: example.com}}\n---\n"
        )
    };
    let report = explore("", &(service("app-headless") + &service("app-metrics")));
    let [finding] = report.diagnostics() else { panic!("{}", report.to_text(false)) };
    assert_eq!((finding.severity, finding.code), (Severity::Warning, Code::InvalidName));
    assert_eq!(finding.related.len(), 1);
    assert_eq!(finding.reproduce.as_ref().unwrap()[1].len(), 53);
}

#[test]
fn a_name_override_is_tried() {
    let named = |default| {
        MAP.replace("app", &format!("{{{{ default {default:?} .Values.fullnameOverride }}}}"))
    };
    let report = explore("fullnameOverride: ''", &format!("{}---\n{}", named("a"), named("b")));
    assert!(found(&report).iter().all(|it| it.contains("fullnameOverride")));
}

#[test]
fn nothing_rests_on_a_cluster_that_is_not_there() {
    let template = r#"{{- $version := default .Capabilities.KubeVersion.Version .Values.kubeVersion }}
apiVersion: policy/v1{{ if semverCompare "<1.21-0" $version }}beta1{{ end }}
kind: PodDisruptionBudget
metadata: {name: app}
{{- if or .Values.kubeVersion (.Capabilities.APIVersions.Has "extensions/v1beta1") }}
typo: 1
{{- end }}"#;
    assert!(!explore("kubeVersion: ''", template).has_errors());
}

#[test]
fn a_kind_comes_with_its_group_version() {
    let template =
        r#"{{ if .Capabilities.APIVersions.Has "example.com/v1/Widget" }}typo: 1{{ end }}"#;
    let flags = "--api-versions example.com/v1 --api-versions example.com/v1/Widget";
    assert_eq!(
        found(&explore("", &format!("{MAP}{template}"))),
        [format!("unknown-field {flags}")]
    );
}

#[test]
fn a_broken_template_hides_no_other() {
    let typo = format!("{MAP}{{{{ if .Values.a }}}}typo: 1{{{{ end }}}}");
    for broken in [
        "{{ if }}",
        "{{ .Values.no.such }}",
        "a: [",
        "{{ if .Values.a }}{{ .Values.no.such }}{{ end }}",
    ] {
        let files = [("templates/a.yaml", &*typo), ("templates/z.yaml", broken)];
        let found = found(&explore_chart(&chart("a: false", &files)));
        assert!(
            found.len() > 1 && found.contains(&"unknown-field --set a=true".into()),
            "{found:?}"
        );
    }
}

#[test]
fn ten_times_the_chart_takes_few_more_renders() {
    let entry =
        |n| format!("{{{{- with .Values.v{n} }}}}\n  k{n}: {{{{ quote . }}}}\n{{{{- end }}}}\n");
    let one_template = |size| vec![MAP.to_owned() + &(0..size).map(entry).collect::<String>()];
    let many_templates =
        |size| Vec::from_iter((0..size).map(|n| MAP.replace("app", &format!("m{n}")) + &entry(n)));
    let renders = |texts: Vec<String>| {
        let names = Vec::from_iter((0..texts.len()).map(|n| format!("templates/{n}.yaml")));
        let files = Vec::from_iter(names.iter().zip(&texts).map(|(a, b)| (&**a, &**b)));
        let report = explore_chart(&chart("", &files));
        let reach = report.coverage().unwrap();
        assert!(reach.is_complete && reach.missed.is_empty(), "{reach}");
        reach.renders
    };
    assert!(2 * renders(one_template(600)) <= 3 * renders(one_template(60)));
    assert!(2 * renders(many_templates(600)) <= 3 * renders(many_templates(60)));
}
