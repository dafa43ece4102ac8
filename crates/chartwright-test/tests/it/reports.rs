use chartwright_test::XmlFormat;
use pretty_assertions::assert_eq;

use crate::scratch::Scratch;

const HOSTILE: &str = "<a> & \"b\" ]]>";

fn mixed() -> Scratch {
    let suite = format!(
        "suite: '{HOSTILE}'
tests:
- {{it: good, asserts: [isKind: {{of: Pod}}]}}
- {{it: '{HOSTILE}', asserts: [matchRegex: {{path: kind, pattern: \"</failure>\\e\"}}]}}
- {{it: later, skip: {{reason: '{HOSTILE}'}}}}
- {{it: malformed}}
---
suite: empty"
    );
    Scratch::new("kind: Pod", &suite)
}

#[test]
fn a_failure_shows_the_diff_and_the_lines_behind_the_value() {
    let suite = "suite: pod
tests:
  - it: has labels
    set: {tier: web}
    asserts:
      - equal:
          path: metadata.labels
          value: {app: shop, tier: api}
      - exists: {path: metadata.name}";
    let chart =
        Scratch::new("metadata:\n  labels:\n    {{- include `labels` . | nindent 4 }}\n", suite);
    chart.write(
        "templates/_a.tpl",
        "{{ define `labels` -}}\napp: shop\ntier: {{ .Values.tier }}\n{{- end }}",
    );
    let report = chart.shorten(chart.run()).replace('\t', "  ");
    let expected = "
### Chart [ app ] .
";
    assert_eq!(report.split("Time:").next().unwrap(), expected);
}

#[test]
fn output_that_is_not_yaml_is_blamed_on_its_template_line() {
    let chart = Scratch::new(
        "{{/* a\nb */}}\nkind: Pod\n  name: x\n",
        "tests: [asserts: [isKind: {of: Pod}]]",
    );
    let report = chart.shorten(chart.run());
    assert!(report.contains("templates/a.yaml:4"), "{report}");
}

#[test]
fn the_totals_count_every_outcome_and_colour_is_asked_for() {
    let report = mixed().run();
    assert!(
        report
            .to_string()
            .contains("Tests:       2 failed, 1 errored, 1 passed, 1 skipped, 4 total")
    );
    assert!(!report.to_string().contains("\x1b["));
    assert!(format!("{report:#}").contains("\x1b[31m2 failed"));
}

#[test]
fn xml_reports_hold_every_job_and_keep_text_as_text() {
    let report = mixed().run();
    for (name, root, case, failures) in [
        ("xunit", "assemblies", "test", 3),
        ("JUnit", "testsuites", "testcase", 1),
        ("NUNIT", "test-results", "test-case", 3),
        ("Sonar", "testExecutions", "testCase", 1),
    ] {
        let text = report.to_xml(name.parse().unwrap());
        let document = roxmltree::Document::parse(&text).unwrap();
        assert!(text.starts_with(&format!("<{root}")), "{text}");
        let tagged = |tag| document.descendants().filter(move |node| node.has_tag_name(tag));
        let names: Vec<_> = tagged(case).filter_map(|node| node.attribute("name")).collect();
        assert_eq!(names, ["good", HOSTILE, "later", "malformed", "Execution Error"]);
        assert_eq!((tagged("failure").count(), tagged("error").count()), (failures, 3 - failures));
        assert!(
            document
                .descendants()
                .any(|node| node.text().is_some_and(|it| it.contains("</failure>")))
        );
    }
    assert!("tap".parse::<XmlFormat>().is_err());
}
