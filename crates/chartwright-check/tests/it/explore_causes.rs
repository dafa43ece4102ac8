//! Which faults exploration lays at the chart's door, and what the flags that show them hold.

use chartwright::{Chart, Values};
use chartwright_check::{Checker, Code, Diagnostic, Exploration, Report};

/// Five lines, which end inside `data`.
const MAP: &str = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: app\ndata:\n";
/// Seven lines, which end before the image of the pod's one container.
const POD: &str =
    "apiVersion: v1\nkind: Pod\nmetadata:\n  name: app\nspec:\n  containers:\n    - name: app\n";
const METADATA: &str = "apiVersion: v2\nname: app\nversion: 1.0.0\n";

fn explore(values: &str, more: &[(&str, &str)]) -> Report {
    let files = [("Chart.yaml", METADATA), ("values.yaml", values)];
    let chart = Chart::from_files(files.iter().chain(more).copied()).unwrap();
    let report = Checker::new().explore(&chart.release("r"), &Exploration::new());
    report.diagnostics().iter().for_each(|it| assert_reproduces(&chart, it));
    report
}

fn assert_reproduces(chart: &Chart, fault: &Diagnostic) {
    let flags = fault.reproduce.as_deref().unwrap();
    let values = flags.chunks(2).try_fold(Values::new(), |values, pair| match pair[0].as_str() {
        "--set-json" => values.set_json(&pair[1]),
        "--set-string" => values.set_string(&pair[1]),
        _ => values.set(&pair[1]),
    });
    let plain = Checker::new().release(&chart.release("r").values(values.unwrap()));
    assert!(plain.diagnostics().iter().any(|it| it.code == fault.code), "{flags:?}");
}

/// The flags of each finding with a code.
fn flags_of(code: Code, report: &Report) -> Vec<String> {
    let found = report.diagnostics().iter().filter(|it| it.code == code);
    found.map(|it| it.reproduce.as_deref().unwrap().join(" ")).collect()
}

fn flags(code: Code, values: &str, template: &str) -> Vec<String> {
    flags_of(code, &explore(values, &[("templates/a.yaml", template)]))
}

fn under(switch: &str, text: &str) -> String {
    format!("{{{{- if .Values.{switch} }}}}\n{text}\n{{{{- end }}}}\n")
}

#[test]
fn an_item_is_not_given_helms_objects() {
    let template = r#"{{- define "space" }}{{ .Values.space }}{{ end }}
{{- range .Values.items }}# {{ include "space" . }}{{ end }}"#;
    assert_eq!(flags(Code::RenderFailed, "space: a\nitems: []\n# - name: a", template).len(), 1);
}

#[test]
fn a_function_that_refuses_the_type_of_a_default_is_a_fault() {
    let template = MAP.to_owned() + &under("a", r#"  a: {{ ternary "x" "y" .Values.name }}"#);
    assert_eq!(flags(Code::RenderFailed, "{a: false, name: ''}", &template), ["--set a=true"]);
    assert!(flags(Code::RenderFailed, "{a: false, name: null}", &template).is_empty());
}

#[test]
fn a_blank_that_has_a_default_elsewhere_is_no_excuse() {
    let image = |tag| format!("{POD}      image: 'app:{{{{ {tag} }}}}'");
    let second = under("a", &image(".Values.tag").replacen("app", "second", 1));
    let found = |tag| {
        let files = [("templates/a.yaml", &*image(tag)), ("templates/b.yaml", &second)];
        flags_of(Code::InvalidImage, &explore("{a: false, tag: ''}", &files))
    };
    assert_eq!(found(".Values.tag | default 1"), ["--set a=true"]);
    assert!(found("1").is_empty());
}

#[test]
fn an_unrelated_option_is_no_excuse() {
    let mount = under("a", "      volumeMounts: [{name: tmp, mountPath: /tmp}]");
    let volume = under("config", "  volumes: [{name: tmp, emptyDir: {}}]");
    let template = format!("{POD}      image: app\n{mount}{volume}");
    assert_eq!(
        flags(Code::UnknownReference, "{a: false, config: ''}", &template),
        ["--set a=true"]
    );
}

#[test]
fn an_argument_that_is_indented_too_far_is_found() {
    let argument = under("cpu", "          - --cpu={{ .Values.cpu }}");
    let template = format!("{POD}      image: app\n      args:\n        - --quiet\n{argument}");
    assert_eq!(flags(Code::JoinedItems, "cpu: ''", &template), ["--set cpu=my-cpu"]);
}

#[test]
fn a_map_or_a_list_without_to_yaml_is_found() {
    let template = format!("{MAP}  a: b\n{}  c: d", under("more", "  {{ .Values.more }}"));
    assert_eq!(flags(Code::InvalidYaml, "more: {}", &template).len(), 1);

    let service =
        "apiVersion: v1\nkind: Service\nmetadata: {name: app}\nspec:\n  ports: [{port: 80}]\n";
    let template = service.to_owned() + &under("ips", "  externalIPs: {{ .Values.ips }}");
    assert_eq!(flags(Code::InvalidValue, "ips: []", &template).len(), 1);
}

#[test]
fn the_error_of_from_yaml_is_found() {
    let template = MAP.to_owned() + &under("a", r#"  {{ fromYaml "word" | toYaml | nindent 2 }}"#);
    assert_eq!(flags(Code::FormatError, "a: false", &template), ["--set a=true"]);
}

#[test]
fn output_that_a_blank_spoils_hides_no_other_fault() {
    let entries = under("a", "  a: b\n  {{- toYaml .Values.more | nindent 2 }}\ntypo: 1");
    let found = flags(Code::UnknownField, "{a: false, more: {}}", &(MAP.to_owned() + &entries));
    assert!(matches!(&found[..], [flags] if flags.contains("more=")), "{found:?}");
}

#[test]
fn a_template_that_lacks_a_value_hides_no_broken_link() {
    let broken = format!("{MAP}  a: {{{{ b64enc .Values.token }}}}");
    let pod = format!(
        "{POD}      image: app\n      envFrom: [{{configMapRef: {{name: {{{{ .Release.Name }}}}-x}}}}]"
    );
    let report = explore("token:", &[("templates/a.yaml", &broken), ("templates/b.yaml", &pod)]);
    assert_eq!(flags_of(Code::MissingObject, &report), ["--set token=my-token"]);
}

#[test]
fn a_switch_that_adds_no_object_is_checked_by_itself() {
    let map = under("b", &MAP.replace("app", "{{ .Release.Name }}-x"));
    let link = under("a", "      envFrom: [{configMapRef: {name: {{ .Release.Name }}-x}}]");
    let pod = format!("{POD}      image: app\n{link}");
    let files = [("templates/a.yaml", &*map), ("templates/b.yaml", &pod)];
    let report = explore("{a: false, b: false}", &files);
    assert_eq!(flags_of(Code::MissingObject, &report), ["--set a=true"]);
}

#[test]
fn a_failure_in_a_library_is_blamed_on_its_call() {
    let call = under("a", r#"# {{ include "lib.check" "word" }}"#);
    let files = [
        ("templates/a.yaml", &*call),
        ("charts/lib/Chart.yaml", "apiVersion: v2\nname: lib\nversion: 1.0.0\ntype: library"),
        ("charts/lib/templates/_a.tpl", r#"{{ define "lib.check" }}{{ semver . }}{{ end }}"#),
    ];
    let report = explore("a: false", &files);
    let failure = report.diagnostics().iter().find(|it| it.code == Code::RenderFailed).unwrap();
    assert_eq!(failure.location.as_ref().unwrap().file, "app/templates/a.yaml");
}

#[test]
fn the_flags_hold_one_item_of_an_example_and_no_secret() {
    let values = "users: []\n# - {name: a}\n# - {name: b, wide: true, password: hunter2hunter2}\n";
    let template = format!(
        "{MAP}{{{{- range .Values.users }}}}\n  {{{{ .name }}}}: {{{{ .wide }}}}\n{{{{- end }}}}"
    );
    let expected = r#"--set-json users=[{"name":"b","wide":true,"password":"redacted"}]"#;
    assert_eq!(flags(Code::WrongType, values, &template), [expected]);
}

#[test]
fn a_blank_map_may_stand_for_a_word() {
    let volume = under(
        "size",
        "  volumes: [{name: a, emptyDir: {}}]\n  overhead:\n    memory: {{ .Values.size }}",
    );
    assert!(
        flags(Code::WrongType, "size: {}", &format!("{POD}      image: a\n{volume}")).is_empty()
    );
    let selector = under("nodes", "  nodeSelector: {{ .Values.nodes }}");
    assert_eq!(
        flags(Code::WrongType, "nodes: {}", &format!("{POD}      image: a\n{selector}")).len(),
        1
    );
}

#[test]
fn an_example_of_the_wrong_form_is_no_fault_of_the_template() {
    let list = under("more", "  tolerations:\n    {{- toYaml .Values.more | nindent 4 }}");
    let template = format!("{POD}      image: a\n{list}");
    assert!(flags(Code::WrongType, "more: {}\n  # operator: Exists\n", &template).is_empty());
}

#[test]
fn nobody_gives_one_thing_in_two_ways() {
    let template = [MAP, &under("rules", "  a: b"), &under("rulesSecret", "  a: c")].concat();
    assert!(flags(Code::DuplicateKey, "{rules: '', rulesSecret: ''}", &template).is_empty());
}

#[test]
fn a_switch_that_is_off_excuses_only_the_links_that_are_there_anyway() {
    let map = under("a", &MAP.replace("app", "{{ .Release.Name }}-x"));
    let found = |name: &str| {
        let link =
            format!("      envFrom: [{{configMapRef: {{name: {{{{ .Release.Name }}}}-{name}}}}}]");
        let pod = format!("{POD}      image: app\n{link}");
        let report = explore("a: true", &[("templates/a.yaml", &map), ("templates/b.yaml", &pod)]);
        flags_of(Code::MissingObject, &report)
    };
    assert!(found("x").is_empty());
    assert_eq!(found("{{ if .Values.a }}x{{ else }}typo{{ end }}"), ["--set a=false"]);
}
