//! Ordinary mistakes in the templates of a sound chart, found without reaching their branches.

mod calls;
mod layout;
mod values;

use std::collections::BTreeMap;

use chartwright::{Chart, Values};
use chartwright_check::{Checker, Code, Diagnostic, Exploration, Report, Severity};

const VALUES: &str = "\
replicaCount: 1
image:
  repository: registry.example.com/web
  tag: \"\"
  pullPolicy: IfNotPresent
podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
resources: {}
env: []
debug: false
livenessProbe: {path: /live, periodSeconds: 10, timeoutSeconds: 1}
readinessProbe: {path: /ready, periodSeconds: 10, timeoutSeconds: 1}
autoscaling:
  enabled: false
  minReplicas: 1
  maxReplicas: 9
  cpuUtilizationPercentage: 80
  # memoryUtilizationPercentage: 80
tenants: []
tenantLabels: {}
";

const HELPERS: &str = r#"{{- define "web.name" -}}
{{ .Release.Name }}-{{ .Chart.Name }}
{{- end }}
{{- define "web.labels" -}}
app: {{ include "web.name" . }}
{{- end }}
{{- define "web.debug" }}{{ if .Values.debug }}true{{ end }}{{ end }}
"#;

const DEPLOYMENT: &str = r#"apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "web.name" . }}
  namespace: {{ .Release.Namespace }}
spec:
  replicas: {{ .Values.replicaCount }}
  selector:
    matchLabels:
      {{- include "web.labels" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "web.labels" . | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      containers:
        - name: web
          image: {{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - --serve
            {{- if include "web.debug" . }}
            - --debug
            {{- end }}
          {{- if .Values.env }}
          env: {{- toYaml .Values.env | nindent 12 }}
          {{- end }}
          livenessProbe:
            httpGet: {port: 80, path: {{ .Values.livenessProbe.path }} }
            periodSeconds: {{ .Values.livenessProbe.periodSeconds }}
            timeoutSeconds: {{ .Values.livenessProbe.timeoutSeconds }}
          readinessProbe:
            httpGet: {port: 80, path: {{ .Values.readinessProbe.path }} }
            periodSeconds: {{ .Values.readinessProbe.periodSeconds }}
            timeoutSeconds: {{ .Values.readinessProbe.timeoutSeconds }}
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
      {{- if .Values.nodeSelector }}
      nodeSelector:
        {{- toYaml .Values.nodeSelector | nindent 8 }}
      {{- end }}
      {{- with .Values.affinity }}
      affinity:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.tolerations }}
      tolerations:
        {{- toYaml . | nindent 8 }}
      {{- end }}
"#;

const SCALING: &str = r#"{{- if .Values.autoscaling.enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "web.name" . }}-scaling
data:
  minReplicas: {{ .Values.autoscaling.minReplicas | quote }}
  maxReplicas: {{ .Values.autoscaling.maxReplicas | quote }}
  {{- if gt (int .Values.autoscaling.maxReplicas) 4 }}
  size: large
  {{- end }}
  {{- if .Values.autoscaling.cpuUtilizationPercentage }}
  cpu: {{ .Values.autoscaling.cpuUtilizationPercentage | quote }}
  {{- end }}
  {{- if .Values.autoscaling.memoryUtilizationPercentage }}
  memory: {{ .Values.autoscaling.memoryUtilizationPercentage | quote }}
  {{- end }}
  sidecars: "{{ semverCompare ">=1.29-0" .Capabilities.KubeVersion.Version }}"
  run.sh: |
    {{- .Files.Get "files/run.sh" | nindent 4 }}
    {{- if .Values.debug }}
    echo done
    {{- end }}
{{- end }}
"#;

const TENANTS: &str = r#"{{- range .Values.tenants }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "web.name" $ }}-{{ .name }}
  labels: {{ merge (dict) $.Values.tenantLabels (dict "tenant" .name) | toJson }}
data:
  replicas: {{ $.Values.replicaCount | quote }}
{{- end }}
"#;

/// The files of a chart, by name.
#[derive(Clone)]
struct Draft(BTreeMap<&'static str, String>);

fn sound() -> Draft {
    let files = [
        ("Chart.yaml", "apiVersion: v2\nname: web\nversion: 1.0.0\nappVersion: v1\n"),
        ("values.yaml", VALUES),
        ("files/run.sh", "#!/bin/sh\nserve"),
        ("templates/_helpers.tpl", HELPERS),
        ("templates/deployment.yaml", DEPLOYMENT),
        ("templates/scaling.yaml", SCALING),
        ("templates/tenants.yaml", TENANTS),
    ];
    Draft(files.into_iter().map(|(name, text)| (name, text.to_owned())).collect())
}

impl Draft {
    /// Replaces the first `old` in the one file that has it.
    #[track_caller]
    fn edit(mut self, old: &str, new: &str) -> Draft {
        let mut texts = self.0.values_mut().filter(|it| it.contains(old));
        let text = texts.next().unwrap_or_else(|| panic!("no file has {old:?}"));
        *text = text.replacen(old, new, 1);
        assert!(texts.next().is_none(), "two files have {old:?}");
        self
    }

    fn with(mut self, name: &'static str, text: &str) -> Draft {
        self.0.entry(name).or_default().push_str(text);
        self
    }

    fn chart(&self) -> Chart {
        Chart::from_files(self.0.iter().map(|(name, text)| (*name, text.as_str()))).unwrap()
    }

    fn check(&self, values: &str) -> Report {
        let values = Values::new().yaml("my.yaml", values).unwrap();
        let release = self.chart().release("r").values(values);
        Checker::new().release(&release.kube_version("1.34.0".parse().unwrap()))
    }

    /// All but the notes on defaults, which many mistakes leave unread.
    fn faults(&self, values: &str) -> Vec<Diagnostic> {
        let report = self.check(values);
        report.diagnostics().iter().filter(|it| it.code != Code::UnusedDefault).cloned().collect()
    }

    fn text_mut(&mut self, file: &str) -> &mut String {
        self.0.get_mut(file.trim_start_matches("web/")).unwrap()
    }

    /// Expects one fault, on the line that has `words`, and that its fix, if any, cures it. The same
    /// holds with CRLF.
    #[track_caller]
    fn has(&self, code: Code, words: &str) -> Diagnostic {
        let crlf = self.0.iter().map(|(name, text)| (*name, text.replace('\n', "\r\n")));
        let [_, fault] = [Draft(crlf.collect()), self.clone()].map(|mut draft| {
            let faults = draft.faults("");
            assert_eq!(Vec::from_iter(faults.iter().map(|it| it.code)), [code], "{faults:#?}");
            let place = faults[0].location.as_ref().unwrap();
            let line = draft.text_mut(&place.file).lines().nth(place.line - 1).unwrap();
            assert!(line.contains(words), "{line:?} is blamed");
            if let Some(fix) = &faults[0].fix {
                for edit in fix.edits.iter().rev() {
                    let text = draft.text_mut(&edit.location.file);
                    text.replace_range(edit.bytes.clone(), &edit.replacement);
                }
                draft.is_sound("");
            }
            faults[0].clone()
        });
        fault
    }

    #[track_caller]
    fn is_sound(&self, values: &str) {
        assert_eq!(self.faults(values), []);
    }

    /// The level of the finding with a code.
    #[track_caller]
    fn level(&self, code: Code, values: &str) -> Severity {
        let report = self.check(values);
        let found = report.diagnostics().iter().find(|it| it.code == code);
        found.unwrap_or_else(|| panic!("{report:#?}")).severity
    }
}

#[test]
fn the_sound_chart_has_no_finding() {
    for values in
        ["", "{debug: true, autoscaling: {enabled: true}, tenants: [{name: a}, {name: b}]}"]
    {
        assert_eq!(sound().check(values).diagnostics(), []);
    }
}

#[test]
fn a_fault_is_a_note_until_the_values_meet_it_or_all_values_count() {
    let draft = sound().edit("Values.autoscaling.minReplicas", "Values.autoscaling.minReplica");
    assert_eq!(draft.level(Code::UndeclaredValue, ""), Severity::Note);
    assert_eq!(
        draft.level(Code::UndeclaredValue, "autoscaling: {enabled: true}"),
        Severity::Warning
    );

    let release = draft.chart().release("r");
    assert!(!Checker::new().deny_warnings(true).release(&release).has_errors());
    let explored = Checker::new().explore(&release, &Exploration::new());
    let found = explored.diagnostics().iter().find(|it| it.code == Code::UndeclaredValue).unwrap();
    assert_eq!((found.severity, found.notes.len()), (Severity::Warning, 0));
}

#[test]
fn a_fault_that_a_render_shows_is_reported_once() {
    let draft = sound().edit("large", "{{ include \"web.size\" . }}");
    let codes = |report: Report| Vec::from_iter(report.diagnostics().iter().map(|it| it.code));
    assert_eq!(codes(draft.check("autoscaling: {enabled: true}")), [Code::RenderFailed]);
    let explored = Checker::new().explore(&draft.chart().release("r"), &Exploration::new());
    assert_eq!(codes(explored), [Code::RenderFailed]);
}

#[test]
fn a_definition_that_wraps_its_argument_for_ever_hides_no_fault() {
    let helper = r#"{{ define "again" }}{{ include "again" (dict "a" . "b" .) }}{{ end }}"#;
    let draft = sound().with("templates/_helpers.tpl", helper);
    let draft = draft.edit("large", "{{ include \"again\" . }}{{ .Release.name }}");
    draft.has(Code::UnknownBuiltin, "again");
}
