//! Exploration, on charts of one template.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use chartwright::{Cancellation, Chart, Limits, Values};
use chartwright_check::{Checker, Code, Diagnostic, Exploration, Report, Severity};

/// Eight lines, which end inside the pod's one container.
const POD: &str = "\
apiVersion: v1
kind: Pod
metadata:
  name: app
spec:
  containers:
    - name: app
      image: app
";
const METADATA: &str = "apiVersion: v2\nname: app\nversion: 1.0.0\n";

fn chart_with(values: &str, rest_of_pod: &str, more: &[(&str, &str)]) -> Chart {
    let pod = format!("{POD}{rest_of_pod}");
    let files = [("Chart.yaml", METADATA), ("values.yaml", values), ("templates/pod.yaml", &pod)];
    Chart::from_files(files.iter().chain(more).copied()).unwrap()
}

fn explore(chart: &Chart) -> Report {
    Checker::new().explore(&chart.release("r"), &Exploration::new())
}

/// Each error's code and flags, once those flags have been seen to bring it about in a plain check.
fn faults(chart: &Chart) -> Vec<(Code, String)> {
    let report = explore(chart);
    let errors = report.diagnostics().iter().filter(|it| it.severity == Severity::Error);
    let replayed = errors.map(|fault| {
        let flags = fault.reproduce.clone().unwrap();
        let values = flags.chunks(2).fold(Values::new(), |values, pair| {
            match pair[0].as_str() {
                "--set-json" => values.set_json(&pair[1]),
                "--set-string" => values.set_string(&pair[1]),
                _ => values.set(&pair[1]),
            }
            .unwrap()
        });
        let plain = Checker::new().release(&chart.release("r").values(values));
        let is_same = |it: &Diagnostic| (it.code, &it.location) == (fault.code, &fault.location);
        assert!(plain.diagnostics().iter().any(is_same), "{flags:?}");
        (fault.code, flags.join(" "))
    });
    replayed.collect()
}

#[track_caller]
fn assert_fault(values: &str, rest_of_pod: &str, code: Code, flags: &str) {
    assert_eq!(faults(&chart_with(values, rest_of_pod, &[])), [(code, flags.to_owned())]);
}

#[track_caller]
fn assert_sound_and_covered(chart: &Chart) {
    let report = explore(chart);
    assert!(!report.has_errors(), "{}", report.to_text(false));
    assert_eq!(report.coverage().unwrap().missed, []);
}

#[test]
fn each_branch_that_misplaces_a_key_is_a_fault() {
    let claim = r#"apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 1Gi
{{- if .Values.class }}
  {{- if eq "-" .Values.class }}
      storageClassName: ""
  {{- else }}
      storageClassName: "{{ .Values.class }}"
  {{- end }}
{{- end }}"#;
    let chart = chart_with("class:", "", &[("templates/claim.yaml", claim)]);
    let expected = ["--set class=-", "--set class=my-class"];
    assert_eq!(faults(&chart), expected.map(|flags| (Code::UnknownField, flags.to_owned())));
}

#[test]
fn conditions_are_flipped_by_what_they_read_and_compare() {
    let cases = [
        ("and .Values.on (not .Values.safe)", "--set on=true --set safe=false"),
        (r#"eq (lower .Values.mode) "ha""#, "--set mode=ha"),
        (r#"has .Values.mode (list "a,b")"#, r"--set mode=a\,b"),
        (r#"eq .Values.mode "7""#, "--set-string mode=7"),
        ("gt (int .Values.count) 3", "--set count=4"),
        ("gt .Values.count 3.0", "--set-json count=4"),
        (r#"include "is-on" (dict "switch" .Values.on)"#, "--set on=true"),
        (r#"(.Values.deep).enabled"#, "--set deep.enabled=true"),
        (r#"index .Values "a.b" | default false"#, r"--set a\.b=true"),
        ("(first .Values.list).on", r#"--set-json list=[{"name":"x","on":true}]"#),
    ];
    let values = "{'on': false, safe: true, mode: one, count: 1, list: [{name: x, 'on': false}]}";
    for (condition, flags) in cases {
        let helper = r#"{{- define "is-on" }}{{ if .switch }}yes{{ end }}{{ end }}"#;
        let rest = format!("{helper}\n{{{{- if {condition} }}}}\n      typo: 1\n{{{{- end }}}}");
        assert_fault(values, &rest, Code::UnknownField, flags);
    }
}

#[test]
fn a_fault_comes_once_without_the_changes_that_it_does_not_need() {
    let rest = "
{{- if .Values.a }}
      stdin: true
{{- end }}
{{- if .Values.b }}
      tty: {{ .Values.c | quote }}
  {{- if .Values.d }}
      workingDir: /
  {{- end }}
{{- end }}";
    let found = faults(&chart_with("{a: false, b: false, c: x, d: false}", rest, &[]));
    assert_eq!(found, [(Code::WrongType, "--set b=true".to_owned())]);
}

#[test]
fn bad_indentation_that_only_a_second_line_shows_is_found() {
    let rest = "      resources:\n        {{ toYaml .Values.resources | indent 8 }}";
    let flags =
        r#"--set-json resources={"limits":{"memory":"128Mi"},"requests":{"memory":"128Mi"}}"#;
    assert_fault("resources: {}", rest, Code::InvalidYaml, flags);
}

#[test]
fn a_value_that_the_template_misprints_is_a_fault() {
    let quoted = "{{- with .Values.user }}\n      securityContext:\n        runAsUser: {{ quote . }}\n{{- end }}";
    assert_fault("user:", quoted, Code::WrongType, "--set user=1");
    let default = "{{- if .Values.pull }}\n      imagePullPolicy: {{ .Values.policy }}\n{{- end }}";
    assert_fault("{pull: false, policy: always}", default, Code::InvalidValue, "--set pull=true");
}

#[test]
fn labels_that_are_indented_too_far_are_found() {
    let map = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: app\n  labels:\n    app: app
{{- with .Values.labels }}\n{{ toYaml . | indent 6 }}\n{{- end }}";
    let found = faults(&chart_with("labels: {}", "", &[("templates/map.yaml", map)]));
    let flags = r#"--set-json labels={"my-labels":"my-labels-value"}"#;
    assert_eq!(found, [(Code::InvalidYaml, flags.to_owned())]);
}

#[test]
fn a_list_may_stand_as_far_left_as_its_key() {
    let rest = "{{- with .Values.more }}\n      env:\n{{ toYaml . | indent 6 }}\n{{- end }}";
    assert_sound_and_covered(&chart_with("more: {}", rest, &[]));
}

#[test]
fn a_value_beside_its_key_is_found() {
    let rest =
        "{{- with .Values.resources }}\n      resources:\n{{ toYaml . | indent 6 }}\n{{- end }}";
    let found = faults(&chart_with("resources: {}", rest, &[]));
    assert!(!found.is_empty() && found.iter().all(|it| it.0 == Code::UnknownField), "{found:?}");
}

#[test]
fn a_template_that_fails_by_itself_is_a_fault() {
    let lost_dot =
        "      args:\n{{- range .Values.args }}\n        - {{ .Release.Name }}\n{{- end }}";
    assert_fault("args: []", lost_dot, Code::RenderFailed, r#"--set-json args=["my-args"]"#);
    let no_default =
        "{{- if .Values.tls }}\n      workingDir: {{ .Values.certs.folder }}\n{{- end }}";
    assert_fault("tls: false", no_default, Code::RenderFailed, "--set tls=true");
}

#[test]
fn values_take_the_type_that_kubernetes_expects() {
    let rest = "
{{- with .Values.policy }}
      imagePullPolicy: {{ . }}
{{- end }}
      ports:
{{- range .Values.listeners }}
        - containerPort: {{ .number }}
  {{- if .transport }}
          protocol: {{ .transport }}
  {{- end }}
{{- end }}
{{- with .Values.extra }}
  tolerations: {{- toYaml . | nindent 4 }}
{{- end }}
{{- with .Values.placement }}
  affinity: {{- tpl . $ | nindent 4 }}
{{- end }}";
    assert_sound_and_covered(&chart_with("{policy: '', listeners: [], extra: {}}", rest, &[]));
}

#[test]
fn a_value_may_be_a_key_or_a_whole_object() {
    let rest = "
  volumes:
{{- range .Values.volumes }}
    - name: {{ .name }}
      {{ .source }}:
        name: app
{{- end }}
{{- range .Values.objects }}
---
{{ tpl . $ }}
{{- end }}";
    assert_sound_and_covered(&chart_with("{volumes: [], objects: []}", rest, &[]));
}

#[test]
fn a_copy_of_the_values_is_followed() {
    let rest = r#"{{- $_ := set . "Values" (toJson .Values | fromJson) }}
{{- if .Values.debug.verbose }}
      typo: 1
{{- end }}"#;
    assert_fault("debug: {verbose: false}", rest, Code::UnknownField, "--set debug.verbose=true");
}

#[test]
fn what_a_user_would_have_to_supply_is_no_fault() {
    let rest = r#"
{{- if .Values.auth }}
      env:
        - name: USER
          value: {{ required "name a user" .Values.user }}
        - name: TOKEN
          value: {{ b64enc .Values.token }}
        - name: PASSWORD
          valueFrom:
            secretKeyRef:
              name: app
              key: {{ .Values.key }}
{{- end }}
{{- if .Values.old }}{{ fail "`old` is gone" }}{{ end }}
{{- with .Values.mounts }}
      volumeMounts: {{- toYaml . | nindent 8 }}
{{- end }}"#;
    assert_sound_and_covered(&chart_with("{auth: false, key: '', mounts: []}", rest, &[]));
}

#[test]
fn the_flags_include_what_other_templates_require() {
    let rest = "{{- if .Values.tls }}\n      typo: 1\n{{- end }}";
    let notes =
        r#"{{ if and .Values.tls (not .Values.issuer) }}{{ fail "name an issuer" }}{{ end }}"#;
    let chart = chart_with("{tls: false, issuer: ''}", rest, &[("templates/NOTES.txt", notes)]);
    let flags = "--set issuer=my-issuer --set tls=true";
    assert_eq!(faults(&chart), [(Code::UnknownField, flags.to_owned())]);
}

#[test]
fn a_refusal_is_an_error_only_for_the_users_own_values() {
    let chart = chart_with("", r#"      workingDir: {{ required "where?" .Values.folder }}"#, &[]);
    assert!(!explore(&chart).has_errors());
    let release = chart.release("r").values(Values::new().set("other=1").unwrap());
    assert!(Checker::new().explore(&release, &Exploration::new()).has_errors());
}

#[test]
fn the_schema_says_what_to_try_and_what_is_out_of_bounds() {
    let schema = r#"{
      "properties": {"mode": {"enum": ["one", "two"]}, "size": {"type": "string"}},
      "if": {"properties": {"mode": {"const": "two"}}},
      "then": {"properties": {"size": {"pattern": "^[0-9]+Gi$"}}}}"#;
    let rest = r#"
{{- if eq .Values.mode "three" }}
      forbidden: 1
{{- else if ne .Values.mode "one" }}
      typo: 1
{{- end }}"#;
    let chart = chart_with("{mode: one, size: ''}", rest, &[("values.schema.json", schema)]);
    assert_eq!(faults(&chart), [(Code::UnknownField, "--set mode=two --set size=1Gi".to_owned())]);
}

#[test]
fn what_the_schema_requires_is_supplied() {
    let schema = r#"{"required": ["size", "tier"], "properties": {
      "size": {"type": "integer", "minimum": 3}, "tier": {"pattern": "^(gold|tin)$"}}}"#;
    let rest = "{{- if .Values.debug }}\n      typo: 1\n{{- end }}";
    let chart = chart_with("debug: false", rest, &[("values.schema.json", schema)]);
    assert_eq!(
        faults(&chart),
        [(Code::UnknownField, "--set debug=true --set size=3 --set tier=gold".to_owned())]
    );
}

#[test]
fn a_subchart_is_switched_on() {
    let metadata = format!(
        "{METADATA}dependencies: [{{name: db, version: 1.0.0, alias: store, condition: store.enabled}}]"
    );
    let pod = format!("{POD}{{{{- if .Values.global.debug }}}}\n      typo: 1\n{{{{- end }}}}");
    let chart = Chart::from_files([
        ("Chart.yaml", metadata.as_str()),
        ("values.yaml", "{store: {enabled: false}, global: {debug: false}}"),
        ("charts/db/Chart.yaml", &METADATA.replace("app", "db")),
        ("charts/db/templates/pod.yaml", &pod),
    ]);
    let flags = "--set global.debug=true --set store.enabled=true";
    assert_eq!(faults(&chart.unwrap()), [(Code::UnknownField, flags.to_owned())]);
}

#[test]
fn an_add_on_and_an_upgrade_are_tried() {
    let rest = r#"{{- if and .Release.IsUpgrade (.Capabilities.APIVersions.Has "example.com/v1") }}
      typo: 1
{{- end }}"#;
    let report = explore(&chart_with("", rest, &[]));
    let flags = report.diagnostics()[0].reproduce.as_deref().unwrap();
    assert_eq!(flags, ["--is-upgrade", "--api-versions", "example.com/v1"]);
}

#[test]
fn an_api_version_is_a_fault_only_if_the_chart_insists_on_it() {
    let codes = |version: &str| {
        let budget = format!(
            "{{{{- if .Values.budget }}}}\napiVersion: {version}\nkind: PodDisruptionBudget
metadata: {{name: app}}\n{{{{- end }}}}"
        );
        let chart =
            chart_with("{budget: false, api: ''}", "", &[("templates/budget.yaml", &budget)]);
        faults(&chart).into_iter().map(|fault| fault.0).collect::<Vec<_>>()
    };
    assert_eq!(codes("policy/v1beta1"), [Code::UnservedApi]);
    assert_eq!(codes("{{ if .Values.api }}{{ .Values.api }}{{ else }}policy/v1{{ end }}"), []);
    let asks = r#".Capabilities.APIVersions.Has "policy/v1/PodDisruptionBudget""#;
    assert_eq!(codes(&format!("policy/v1{{{{ if not ({asks}) }}}}beta1{{{{ end }}}}")), []);
}

#[test]
fn the_users_values_stay_out_of_the_flags() {
    let rest = "{{- range .Values.users }}{{ if .enabled }}\n      typo: 1\n{{- end }}{{ end }}";
    let values = Values::from_yaml("users: [{password: hunter2, enabled: false}]").unwrap();
    let release = chart_with("", rest, &[]).release("r").values(values);
    let report = Checker::new().explore(&release, &Exploration::new());
    assert!(report.to_text(false).contains("with --set 'users[0].enabled=true'"));
    assert!(!report.to_json().contains("hunter2"));
}

#[test]
fn the_budget_ends_it_at_the_same_place_every_time() {
    let block = |n| format!("{{{{ if .Values.v{n} }}}}# {{{{ randAlpha 5 }}}}{{{{ end }}}}\n");
    let chart = chart_with("", &(0..400).map(block).collect::<String>(), &[]);
    let calls = Arc::new(AtomicUsize::new(0));
    let counter = calls.clone();
    let settings = Exploration::new().budget(1).progress(move |_| {
        counter.fetch_add(1, Ordering::Relaxed);
    });
    let [first, second] = [(); 2].map(|()| Checker::new().explore(&chart.release("r"), &settings));
    let reach = first.coverage().unwrap();
    assert!(!reach.is_complete && (401..800).contains(&reach.reached), "{reach}");
    assert_eq!(calls.load(Ordering::Relaxed), 2 * reach.renders);
    assert_eq!(first.to_json(), second.to_json());
}

#[test]
fn the_limits_of_a_render_hold_and_are_no_fault() {
    let rest = "{{ if .Values.spin }}{{ range until 5000 }}{{ range until 5000 }}{{ end }}{{ end }}{{ end }}";
    let mut limits = Limits::default();
    limits.steps = 20_000;
    let release = chart_with("spin: false", rest, &[]).release("r").limits(limits);
    let report = Checker::new().explore(&release, &Exploration::new());
    assert!(!report.has_errors());
    assert_eq!(report.coverage().unwrap().spent, 1);
}

#[test]
fn a_cancelled_exploration_does_not_pass() {
    let switch = Cancellation::new();
    let chart = chart_with("", "{{ if .Values.a }}{{ end }}", &[]);
    let release = chart.release("r").cancellation(switch.clone());
    let settings = Exploration::new().progress(move |_| switch.cancel());
    assert!(Checker::new().explore(&release, &settings).has_errors());
}

#[test]
fn a_mistake_that_misplaces_keys_in_several_branches_comes_once() {
    let branch = |key| format!("{{{{- if .Values.{key} }}}}\n      {key}: true\n{{{{- end }}}}\n");
    let keys = ["privileged", "runAsNonRoot", "readOnlyRootFilesystem"];
    let chart =
        chart_with("", &format!("      securityContext:\n{}", keys.map(branch).concat()), &[]);
    assert_eq!(faults(&chart), [(Code::UnknownField, "--set privileged=true".to_owned())]);
    let text = explore(&chart).to_text(false);
    assert!(
        text.contains("the same goes for `runAsNonRoot` at app/templates/pod.yaml:14"),
        "{text}"
    );
    assert!(text.contains("`readOnlyRootFilesystem` at app/templates/pod.yaml:17"), "{text}");
}

#[test]
fn a_block_that_cuts_an_item_off_from_its_list_comes_once() {
    let rest = "
{{- if .Values.tolerant }}
  tolerations:
    - operator: Exists
{{- end }}
    - name: side
      image: side
      tty: true";
    assert_fault("tolerant: false", rest, Code::UnknownField, "--set tolerant=true");
}

#[test]
fn sarif_has_the_flags_too() {
    let report = explore(&chart_with("", "{{- if .Values.a }}\n      typo: 1\n{{- end }}", &[]));
    assert!(report.to_sarif().contains("reproduce it with --set a=true"));
}
