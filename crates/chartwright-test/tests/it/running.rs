//! Where suites and values come from, and in which order jobs are reported.

use crate::scratch::Scratch;

const TEMPLATE: &str = "kind: {{ .Values.kind }}\n";

fn numbered_jobs(failing: &[usize]) -> Scratch {
    let job = |number| {
        let kind = if failing.contains(&number) { "Job" } else { "Pod" };
        format!("- {{it: {number}, set: {{kind: {kind}}}, asserts: [isKind: {{of: Pod}}]}}\n")
    };
    Scratch::new(TEMPLATE, &format!("tests:\n{}", String::from_iter((0..60).map(job))))
}

#[test]
fn jobs_are_reported_in_the_order_written() {
    let report = numbered_jobs(&[7]).run();
    assert!(report.jobs().map(|job| job.name.parse::<usize>().unwrap()).eq(0..60));
}

#[test]
fn failing_fast_ends_with_the_first_failure_in_that_order() {
    let counts =
        numbered_jobs(&[20, 21, 40]).run_with(|options| options.fail_fast = true).job_counts();
    assert_eq!((counts.passed, counts.failed), (20, 1));
}

#[test]
fn values_of_the_command_line_lie_between_the_suites_and_the_jobs() {
    let suite = "values: [suite.yaml]\ntests:
- {asserts: [isKind: {of: Flag}]}
- {values: [job.yaml], asserts: [isKind: {of: Job}]}";
    let chart = Scratch::new(TEMPLATE, suite);
    chart.write("tests/suite.yaml", "kind: Suite");
    chart.write("tests/job.yaml", "kind: Job");
    chart.write("extra/flag.yaml", "kind: Flag");
    let with = |glob| {
        chart.run_with(|options| options.values = vec![chart.path(glob).display().to_string()])
    };
    assert!(with("extra/*.yaml").passed());
    assert!(with("absent/*.yaml").to_string().contains("no values file matches"));
}

#[test]
fn overlapping_globs_run_a_suite_once() {
    let suite = "tests: [asserts: [exists: {path: kind}]]";
    let chart = Scratch::new(TEMPLATE, suite);
    chart.write("tests/deep/er/b_test.yaml", suite);
    let report = chart.run_with(|options| options.files.push("tests/**/*_test.yaml".into()));
    assert_eq!(report.job_counts().passed, 2);
}

#[test]
fn a_chart_can_write_suites() {
    let chart = Scratch::new(TEMPLATE, "tests: [asserts: [exists: {path: kind}]]");
    chart.write("more/Chart.yaml", "apiVersion: v2\nname: more\nversion: 1.0.0");
    chart.write(
        "more/templates/kinds.yaml",
        "{{ range list `Pod` `Job` }}\n---\nsuite: {{ $.Release.Name }}
tests: [{it: a, set: {kind: {{ . }}}, asserts: [matchSnapshot: {}]}]\n{{ end }}",
    );
    let run = || chart.run_with(|options| options.suite_chart = Some("more".into()));
    let report = run();
    assert!(report.passed() && run().passed(), "{report}");
    assert!(report.suites().map(|suite| &suite.name).eq([
        "",
        "TEST-SUITE-RELEASE",
        "TEST-SUITE-RELEASE"
    ]));
    assert!(chart.read("more/templates/__snapshot__/kinds.yaml_1.snap").contains("kind: Job"));

    chart.write("more/templates/kinds.yaml", "tests: []");
    assert!(run().to_string().contains("needs a name"));
}

#[test]
fn what_a_job_rendered_can_be_kept() {
    let chart = numbered_jobs(&[1]);
    chart.run_with(|options| options.debug_folder = Some(chart.path(".debug")));
    assert_eq!(chart.read(".debug/1-a_test/2/app/templates/a.yaml"), "kind: Job\n");
}

#[cfg(unix)]
#[test]
fn a_post_renderer_rewrites_the_output() {
    let suite = "
postRenderer: {cmd: sed, args: [s/Pod/Job/]}
tests:
- it: keeps the files apart
  asserts:
  - {isKind: {of: Job}, template: a.yaml}
  - {isKind: {of: Secret}, template: b.yaml}
- it: is one stream without the markers
  postRenderer: {cmd: grep, args: [-v, '^#']}
  template: b.yaml
  asserts: [hasDocuments: {count: 2}, {isKind: {of: Pod}, documentIndex: 0}]
- {postRenderer: {cmd: sh, args: [-c, 'echo broken >&2; exit 3']}, asserts: [notExists: {path: a}]}
- {postRenderer: {cmd: no-such-program}, asserts: [notExists: {path: a}]}";
    let chart = Scratch::new("kind: Pod", suite);
    chart.write("templates/b.yaml", "---\nkind: Secret\n");
    let report = chart.run_with(|options| options.allow_post_renderer = true);
    let explanations: Vec<_> = report.jobs().map(|job| job.explanation()).collect();
    assert_eq!(explanations[..2], ["", ""]);
    assert!(explanations[2].contains("3): broken"), "{report}");
    assert!(explanations[3].contains("`no-such-program` cannot be run"), "{report}");
}

#[test]
fn the_placeholders_for_name_and_namespace_are_valid() {
    let template = "apiVersion: v1\nkind: ConfigMap\nmetadata:
  name: {{ .Release.Name }}{{ .Values.suffix }}\n  namespace: {{ .Release.Namespace }}";
    let suite = "tests:
- asserts: [isValid: {}, equal: {path: metadata.name, value: RELEASE-NAME}]
- {set: {suffix: -LOUD}, asserts: [isNotValid: {code: invalid-name}]}
- {release: {namespace: NAMESPACE}, asserts: [isNotValid: {}]}";
    let report = Scratch::new(template, suite).run();
    assert!(report.passed(), "{report}");
}

#[test]
fn crds_from_powershell_are_read() {
    let crd = "\u{feff}apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]";
    let widget = "{apiVersion: example.com/v1, kind: Widget, metadata: {name: a}, size: 1}";
    let chart =
        Scratch::new(widget, "tests: [asserts: [isNotValid: {code: unknown-field, crds: [crd]}]]");
    chart.write("tests/crd", Vec::from_iter(crd.encode_utf16().flat_map(u16::to_le_bytes)));
    let report = chart.run();
    assert!(report.passed(), "{report}");
}
