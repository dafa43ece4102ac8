//! No command prints a secret or a control character, however the chart or its values are broken.

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::project::Project;

/// In every secret. It is digits, so that it can be a number too.
const MARKER: &str = "73914628";

const VALUES: &str = r#"replicas: 1
auth:
  user: app
  password: x73914628y
  apiToken: 73914628
  flow: {host: db, clientSecret: "73914628 z", port: 1}
  privateKey: |
    line73914628
    73914628: more
  passphrase: first
    second73914628
url: postgres://app:p73914628@db/app
secrets:
  db: s73914628
env:
  - name: DB_PASSWORD
    value: v73914628
  - {name: API_KEY, value: "73914628"}
"#;

const POD: &str = r#"apiVersion: v1
kind: Pod
metadata:
  name: app
  annotations:
    url: {{ .Values.url }}
spec:
  priority: {{ .Values.replicas }}
  containers:
    - name: app
      image: app
      args: ["--password={{ .Values.auth.password }}"]
      env:
        - name: PLAIN
          value: {{ .Values.auth.password | quote }}
        {{- toYaml .Values.env | nindent 8 }}
"#;

const SECRET: &str = r#"apiVersion: v1
kind: Secret
metadata:
  name: app
stringData:
  fixed: f73914628
  db: {{ .Values.secrets.db }}
  pem: |
    {{- .Values.auth.privateKey | nindent 4 }}
"#;

const SUITE: &str = "tests:\n- it: renders\n  values: [../../v.yaml]\n  asserts:\n\
    \x20 - failedTemplate: {errorMessage: other}\n  - isKubernetesValid: {}\n";

/// What a template may do with the secret `$v`.
const USES: &[&str] = &[
    "{{ fail (printf \"bad %v\" $v) }}",
    "{{ required (print $v | upper | quote) nil }}",
    "{{ fail (toJson $.Values) }}",
    "{{ fail (print $v | b64enc) }}",
    "{{ fail (print $v | urlquery) }}",
    "{{ semver (print $v \"!\") }}",
    "{{ semverCompare (print \"!\" $v | trunc 12) \"1.0.0\" }}",
    "{{ mustToDate \"2006\" (print $v) }}",
    "{{ mustRegexMatch (print $v \"(\") \"\" }}",
    "{{ include (print $v) . }}",
    "{{ tpl (print \"{{\" $v \"x}}\") . }}",
    "{{ mustFromJson (print \"!\" $v) }}",
    "{{ genSelfSignedCert \"a\" (list (print $v)) nil 1 }}",
    "{{ $v.field }}",
    "{{ len (list $v) | until | first | upper }}",
    "{{ $v }}",
    "  - {{ $v }}: [",
    "  hostname: {{ $v }}_",
    "  hostNetwork: {{ $v }}",
    "  dnsPolicy: {{ $v | quote }}",
    "  nodeSelector: {{ $.Values.auth }}",
    "  volumes: {{ toYaml $.Values.auth | nindent 2 }}",
];

const SECRETS: &[&str] =
    &["auth.password", "auth.apiToken", "auth.flow.clientSecret", "auth.privateKey", "secrets.db"];

const EDITS: &[fn(&str) -> String] = &[
    |line| format!(" {line}"),
    |line| format!("   {line}"),
    |line| format!("\t{line}"),
    |line| line.replacen(' ', "", 1),
    |line| line.replacen(": ", " ", 1),
    |line| line.replacen(": ", ":", 1),
    |line| line.replacen(": ", ": \"", 1),
    |line| line.replacen(": ", ": [", 1),
    |line| line.replacen(": ", ": *", 1),
    |line| line.replacen(": ", ": !!int ", 1),
    |line| line.replacen("value:", "valeu:", 1),
    |line| format!("{line}: x"),
    |line| format!("{line} {{{{"),
    |line| format!("{line}\u{1b}[2J"),
    |line| format!("{line}\n{line}"),
];

/// Runs a command and searches all that it prints, except for a result that was asked for.
fn assert_discreet(project: &Project, arguments: &str) -> String {
    let (_, output, errors) = project.run(arguments);
    let prints_result = ["template", "values", "batch"].iter().any(|it| arguments.starts_with(it));
    let said = if prints_result { errors } else { output + &errors };
    assert!(!said.contains(MARKER), "render {arguments}\n{said}");
    let is_raw = |it: char| it.is_control() && !"\n\t".contains(it);
    assert!(!said.contains(is_raw), "render {arguments}\n{said:?}");
    said
}

fn assert_all_discreet([values, pod, secret]: &[String; 3], in_chart: bool) {
    let project = Project::with_chart(&[
        ("templates/pod.yaml", pod),
        ("templates/secret.yaml", secret),
        ("tests/a_test.yaml", SUITE),
        ("values.yaml", if in_chart { values } else { "replicas: 2" }),
    ]);
    project.write("v.yaml", if in_chart { "replicas: 2" } else { values });
    project.write("all.yaml", "releases: [{name: a, chart: app, values: v.yaml}]");
    for command in ["template", "values", "lint", "check", "check -o json", "check -o sarif"] {
        assert_discreet(&project, &format!("{command} app -f v.yaml"));
    }
    assert_discreet(&project, "check app -f v.yaml --explore --explore-budget 1");
    assert_discreet(&project, "batch all.yaml --check");
    assert_discreet(&project, "test app");

    project.write("sound/Chart.yaml", &project.read("app/Chart.yaml"));
    project.write("sound/values.yaml", &VALUES.replace(MARKER, &format!("{MARKER}0")));
    project.write("sound/templates/pod.yaml", POD);
    project.write("sound/templates/secret.yaml", SECRET);
    assert_discreet(&project, "diff sound app --old-set replicas=1 -f v.yaml");
    assert_discreet(&project, "diff app sound --old-values v.yaml --reset-values -o json");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        max_shrink_iters: 0,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_broken_line_reveals_no_secret(
        file in 0..3_usize,
        line: Index,
        edit in select(EDITS),
        in_chart: bool,
    ) {
        let mut files = [VALUES, POD, SECRET].map(String::from);
        let mut lines = Vec::from_iter(files[file].lines().map(String::from));
        let line = line.get_mut(&mut lines);
        *line = edit(line);
        files[file] = lines.join("\n") + "\n";
        assert_all_discreet(&files, in_chart);
    }

    #[test]
    fn a_failing_use_reveals_no_secret(
        usage in select(USES),
        secret in select(SECRETS),
        in_chart: bool,
    ) {
        let pod = format!("{POD}{{{{- $v := .Values.{secret} }}}}\n{usage}\n");
        assert_all_discreet(&[VALUES.into(), pod, SECRET.into()], in_chart);
    }
}

#[test]
fn a_mistyped_argument_reveals_no_secret() {
    let project = Project::new();
    for arguments in [
        "--set password:73914628",
        "--set password=a,73914628",
        "--set password={73914628",
        "--set auth.password= X73914628",
        "--set password 73914628 more",
        "--set a=1 password=73914628 more",
        "--set-json token=x73914628",
        "--set-json {\"token\":x73914628}",
        "--set-file password=x73914628",
        "--sett=password=73914628",
        "--hide-secret=password=73914628",
        "--kube-version https://a:73914628@b",
        "-f ftp://a:73914628@b/v.yaml",
        "--\u{1b}[2J\u{9b}",
        "-f \u{1b}[2J\u{9b}",
    ] {
        assert_ne!(assert_discreet(&project, &format!("template app {arguments}")), "");
    }
}

#[test]
fn a_schema_violation_reveals_no_secret() {
    let schema = r#"{"additionalProperties": false, "properties": {
        "token": {"maximum": 1}, "password": {"pattern": "^a$"}, "port": {"maximum": 1}}}"#;
    let project = Project::with_chart(&[("values.schema.json", schema), ("values.yaml", "")]);
    project.write("v.yaml", "token: 73914628\npasword: 73914628\nport: 8080\n");
    for command in ["template", "lint", "check"] {
        let arguments = format!("{command} app -f v.yaml --set password=x73914628");
        assert!(assert_discreet(&project, &arguments).contains("got 8080"));
    }
}

#[test]
fn control_characters_of_a_chart_are_escaped() {
    let project = Project::with_chart(&[("templates/NOTES.txt", "a\u{1b}[2J\u{9b}\rb")]);
    assert!(assert_discreet(&project, "template app --show-notes").contains(r"a\u{1b}[2J"));

    project.write("v.yaml", "\"a\\e[2J\\x9b\": 1\n");
    for template in
        [r#"{{ fail "\x1b[2J\u009b" }} # "#, "\"\\e\\x9b\": [\u{9b}", "kind: \"\\e\\x9b\""]
    {
        project.write("app/templates/\u{9b}.yaml", template);
        for command in ["template", "lint", "check", "check -o json", "check -o sarif"] {
            assert_discreet(&project, &format!("{command} app -f v.yaml"));
        }
    }
}

#[test]
fn a_line_without_a_secret_stays_readable() {
    let project = Project::with_chart(&[("templates/a.yaml", "{{ semver .Values.tokenTTL }}")]);
    project.write("v.yaml", "password: x73914628\ntokenTTL: soon\n");
    let said = assert_discreet(&project, "template app -f v.yaml");
    assert!(said.contains("2 | tokenTTL: soon") && said.contains("\"soon\""), "{said}");

    project.write("v.yaml", "persistance:\n  size: 1Gi\npassword: x73914628\ntokenTTL: 1.0.0\n");
    project.write("app/templates/a.yaml", "# {{ (.Values.persistence).size }}");
    assert!(assert_discreet(&project, "check app -f v.yaml").contains("1 | persistance:"));

    project.write("app/templates/a.yaml", r#"{{ fail "try --set password=postgres" }}"#);
    project.refuses("template app --set password=postgres", "error: try --set password=postgres");
}
