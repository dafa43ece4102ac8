//! No report holds a secret or a raw control character.

use chartwright_test::{Report, XmlFormat};

use crate::scratch::Scratch;

const TEMPLATE: &str = "kind: Secret
metadata: {name: readable}
data:
  plain: {{ b64enc `marker-literal` }}
---
kind: Pod
env:
- {name: DB_PASSWORD, value: {{ print `marker` `-variable` }} }
args: [{{ .Values.auth.password }}]
token: marker-template
{{ if .Values.stop }}{{ fail .Values.auth.password }}{{ end }}";

fn all_output(report: &Report) -> String {
    let coverage = report.coverage();
    let (xml, lcov) = (report.to_xml(XmlFormat::JUnit), coverage.to_lcov());
    format!("{report}{xml}{coverage}{lcov}{}{}", coverage.to_cobertura(), coverage.to_html())
}

#[test]
fn a_failure_shows_no_secret() {
    for (index, assertion) in [
        (0, "equal: {path: data.plain, value: marker-expected}"),
        (0, "equal: {path: data.plain, value: marker-expected, decodeBase64: true}"),
        (0, "equal: {path: data, value: {plain: marker-expected}}"),
        (0, "isEmpty: {}"),
        (0, "matchSnapshot: {path: data}"),
        (0, "notExists: {path: data.*}"),
        (1, "equal: {path: 'env[0].value', value: marker-expected}"),
        (1, "contains: {path: env, content: {name: A}}"),
        (1, "isEmpty: {path: args}"),
        (1, "isEmpty: {path: token}"),
        (1, "equalRaw: {value: a}"),
    ] {
        let job = format!("{{it: a, documentIndex: {index}, asserts: [{assertion}]}}");
        let stopped = "{set: {stop: true}, asserts: [failedTemplate: {errorMessage: a}]}";
        let chart = Scratch::new(TEMPLATE, &format!("tests: [{job}, {stopped}]"));
        chart.write("values.yaml", "auth: {password: marker-value}");
        chart.write("tests/__snapshot__/a_test.yaml.snap", "a: {1: 'plain: marker-stored'}");
        let report = chart.run_with(|options| options.coverage = true);
        assert_eq!(report.job_counts().failed, 2, "{report}");
        // The template's own code is no secret.
        let output = format!("{}{report:?}", all_output(&report)).replace("`marker", "");
        assert!(
            !output.contains("marker") && !output.contains("bWFya2Vy"),
            "{assertion}: {output}"
        );
    }
}

#[test]
fn what_is_no_secret_stays_readable() {
    let suite = "tests: [{documentIndex: 0, asserts: [equal: {path: metadata.name, value: other},
        equal: {path: data, value: {plain: wrong}}]}]";
    let chart = Scratch::new(TEMPLATE, suite);
    chart.write("values.yaml", "auth: {password: marker-value}");
    let report = chart.run().to_string();
    for text in ["-other", "+readable", "plain: …", "only secrets differ"] {
        assert!(report.contains(text), "{text}: {report}");
    }
}

#[test]
fn control_characters_are_escaped() {
    let suite = r#"suite: "a\e[2J\n PASS"
"key\e": 1
tests:
- {it: "b\a\r", asserts: [equal: {path: "['a\x9b']", value: "\e"}, equalRaw: {value: "\e\n"}]}
- {skip: {reason: "\e"}}
- {values: ["\e"]}"#;
    let chart = Scratch::new("a: 1 {{/* \x1b */}}", suite);
    let output = all_output(&chart.run_with(|options| options.coverage = true));
    assert!(!output.contains(|it: char| it.is_control() && !"\n\t".contains(it)), "{output:?}");
    assert!(output.contains(r"a\u{1b}[2J\n PASS"), "{output}");
}
