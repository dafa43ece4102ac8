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

 FAIL  pod  tests/a_test.yaml
  - has labels

    - asserts[0] `equal` fail
      Assertion:  tests/a_test.yaml:6
      Template:  app/templates/a.yaml
      DocumentIndex:  0
      Path:  metadata.labels
      Expected to equal:
        app: shop
        tier: api
      Actual:
        app: shop
        tier: web
      Diff:
        --- Expected
        +++ Actual
        @@ -1,2 +1,2 @@
         app: shop
        -tier: api
        +tier: web
      Written by:
        templates/_a.tpl:3: tier: {{ .Values.tier }}
        templates/a.yaml:3: {{- include `labels` . | nindent 4 }}
        with the value at tests/a_test.yaml:4

    - asserts[1] `exists` fail
      Assertion:  tests/a_test.yaml:9
      Template:  app/templates/a.yaml
      DocumentIndex:  0
      Path:  metadata.name
      Expected the path to exist
      Actual:
        unknown path: `metadata` has only labels
      Written by:
        templates/a.yaml:1: metadata:


Charts:      1 failed, 0 passed, 1 total
Test Suites: 1 failed, 0 passed, 1 total
Tests:       1 failed, 0 passed, 1 total
Snapshot:    0 passed, 0 total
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
