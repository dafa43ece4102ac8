//! Malformed suites.

use chartwright::Limits;
use chartwright_test::{Adjustment, XmlFormat};

use crate::scratch::{SUITE, Scratch};

fn assert_says(suite: &str, message: &str) {
    let chart = Scratch::new("kind: Pod", suite);
    let report = chart.run_with(|options| options.strict = true);
    assert!(!report.passed());
    assert!(chart.shorten(&report).contains(&format!("{SUITE}{message}")), "{report}");
}

#[test]
fn every_fault_has_its_file_and_line() {
    for (suite, message) in [
        ("suite: a\ntests: [\n", ":3: "),
        ("suite: a\nsuite: b\n", ":2: "),
        ("- a\n", ":1: `suite` must be a map, but it is a list"),
        ("suite: a\n", ":1: no tests found"),
        ("suite: a\ntests: []\n", ":2: `tests` is empty"),
        ("suite: a\ntempltes: []\n", ":2: unknown key `templtes`; did you mean `templates`?"),
        ("tests: [{}]\ntemplates: a.yaml\n", ":2: `templates` must be a list, but it is text"),
        ("tests: [{}]\nsnapshotId: ../x\n", ":2: `snapshotId` is part of a file's name"),
        ("tests:\n- it: a\n", ":2: no asserts found"),
        ("tests:\n- it: a\n  release:\n    nmae: x\n", ":4: unknown key `nmae`"),
        ("tests:\n- it: a\n  values: [gone.yaml]\n", ":3: cannot read tests/gone.yaml"),
        ("tests:\n- set:\n    a[x]: 1\n", ":3: cannot set `a[x]`: `x` is not an index"),
        ("tests:\n- set:\n    a[99999999]: 1\n", ":3: cannot set `a[99999999]`: an index cannot"),
        (
            "tests:\n- asserts:\n  - isKnd: {}\n",
            ":3: unknown assertion `isKnd`; did you mean `isKind`?",
        ),
        ("tests:\n- asserts:\n  - isKind: {}\n", ":3: `isKind` needs `of`"),
        ("tests:\n- asserts:\n  - exists:\n      path: a[\n", ":4: `a[` is not a path"),
        (
            "tests:\n- asserts:\n  - hasDocuments:\n      count: x\n",
            ":4: `count` must be a whole number",
        ),
    ] {
        assert_says(suite, message);
    }
}

#[test]
fn a_pattern_without_tests_fails_unless_another_chart_has_some() {
    let suite = "tests: [asserts: [isKind: {of: Pod}]]";
    let (first, second) = (Scratch::new("kind: Pod", suite), Scratch::new("kind: Pod", suite));
    second.write("more/a.yaml", suite);
    let run = |chart: &Scratch| chart.run_with(|options| options.files.push("more/*".into()));
    let mut report = run(&first);
    assert!(!report.passed());
    assert!(report.to_string().contains("no tests found in more/*"), "{report}");
    assert!(report.to_xml(XmlFormat::JUnit).contains("errors=\"1\""));
    report.charts.extend(run(&second).charts);
    assert!(report.passed(), "{report}");
    assert!(!first.run_with(|options| options.suite_chart = Some("absent".into())).passed());
}

#[test]
fn a_run_that_skips_everything_fails() {
    let report = Scratch::new("", "tests: [skip: {reason: later}]").run();
    assert!(!report.passed());
    assert!(report.to_string().contains("every job was skipped"), "{report}");
}

#[test]
fn a_run_without_tests_says_so_and_fails() {
    let report = Scratch::new("", "").run_with(|options| options.files = vec!["none/*".into()]);
    assert!(!report.passed());
    assert!(report.to_string().contains("no tests found in none/*"));
}

#[test]
fn a_file_that_is_commented_out_holds_no_test() {
    let chart = Scratch::new("kind: Pod", "# tests: []\n");
    assert!(!chart.run().passed());
    chart.write("tests/b_test.yaml", "tests: [asserts: [isKind: {of: Pod}]]");
    assert!(chart.run().passed());
}

#[test]
fn a_backslash_that_starts_no_escape_stands_for_itself() {
    let suite = r#"tests: [asserts: [matchRegex: {path: a, pattern: "^\(\d\.\)\t$"}]]"#;
    assert!(Scratch::new(r#"a: "(1.)\t""#, suite).run().passed());
    assert!(!Scratch::new(r#"a: "(1x)\t""#, suite).run().passed());
}

#[test]
fn a_key_with_dots_is_set_in_brackets_or_with_backslashes() {
    let suite = r"tests:
- set: {'a.[b.c=d]': 1, 'a.e\.f/g\,h': 2}
  asserts: [equal: {path: a, value: {b.c=d: 1, 'e.f/g,h': 2}}]";
    let report = Scratch::new("{{ toYaml .Values }}", suite).run();
    assert!(report.passed(), "{report}");
}

#[test]
fn a_suite_may_be_saved_as_windows_saves_it() {
    let suite = "\u{feff}tests:\r\n- asserts:\r\n  - equal:\r\n      path: a\r\n      value: |\r\n        x\r\n";
    let chart = Scratch::new("a: |\n  x\n", suite);
    assert!(chart.run().passed());
    chart.write(SUITE, Vec::from_iter(suite.encode_utf16().flat_map(u16::to_le_bytes)));
    assert!(chart.run().passed());
}

#[test]
fn runaway_paths_are_refused() {
    let suite = |path: String| format!("tests:\n- asserts:\n  - notExists: {{path: '{path}'}}\n");
    assert_says(&suite(format!("a[?({}@)]", "!".repeat(100_000))), ":3: ");
    assert_says(&suite(format!("a[?({}", "@[?(".repeat(100_000))), ":3: ");
    let nested = format!("a: {}{}", "[".repeat(40), "]".repeat(40));
    let report = Scratch::new(&nested, &suite(format!("a{}.b", "[0,0]".repeat(39)))).run();
    assert!(report.to_string().contains("visits more than"), "{report}");
}

#[test]
fn a_limit_is_not_the_error_that_a_job_expects() {
    let chart =
        Scratch::new("{{ range until 5000 }}#{{ end }}", "tests: [asserts: [failedTemplate: {}]]");
    let mut limits = Limits::default();
    limits.steps = 1000;
    let limited = Adjustment::new(move |release| release.limits(limits));
    let report = chart.run_with(|options| options.adjustment = limited);
    assert_eq!(report.job_counts().errored, 1, "{report}");
}

/// As Helm 3.19.0 words them.
#[test]
fn errors_are_expected_in_helms_words_and_belong_to_the_file_that_it_names() {
    for (action, message) in [
        ("template `refuse` .", "no"),
        ("template `deep` .", "nil pointer evaluating interface {}.b"),
        (".Release.Name.b", "can't evaluate field b in type interface {}"),
    ] {
        let suite = format!(
            "templates: [a.yaml{}]\ntests: [asserts: [failedTemplate: {{errorMessage: {message:?}}}]]",
            if action.starts_with("template") { ", b.yaml" } else { "" }
        );
        let chart = Scratch::new(&format!("{{{{ {action} }}}}"), &suite);
        chart.write("templates/b.yaml", "");
        chart.write(
            "templates/_a.tpl",
            "{{ define `refuse` }}{{ fail `no` }}{{ end }}{{ define `deep` }}{{ .Values.a.b }}{{ end }}",
        );
        let report = chart.run();
        assert!(report.passed(), "{report}");
    }
}

#[test]
fn a_template_that_is_not_there_gets_the_likely_cause() {
    let suite = "tests: [{template: b.yml, asserts: [exists: {}]}, {template: charts/db/templates/a.yaml, asserts: [exists: {}]}]";
    let chart = Scratch::new("", suite);
    chart.write("templates/b.yaml", "");
    chart.write(
        "Chart.yaml",
        "{apiVersion: v2, name: app, version: 1.0.0, dependencies: [name: db]}",
    );
    let report = chart.run().to_string();
    assert!(report.contains("did you mean `b.yaml`?"), "{report}");
    assert!(report.contains("directory: db; run `render dependency build`"), "{report}");
    chart.write("templates/b.yaml", "{{ include `db.name` . }}");
    assert!(chart.run().to_string().contains("note: found in Chart.yaml, but missing"));
}

#[test]
fn a_difference_in_line_endings_is_named() {
    let suite = r#"tests: [asserts: [equalRaw: {value: "a: 1\nb: 2"}]]"#;
    let report = Scratch::new("a: 1\r\nb: 2", suite).run();
    assert!(report.to_string().contains("only the line endings differ"), "{report}");
}
