//! Misspelt, misplaced and unknown keys.

use crate::scratch::Scratch;

const TEMPLATE: &str = "kind: Pod\nmetadata: {name: a}\nitems: [1]\n";

/// Whether a job with this assertion passes, and the report.
fn run(assertion: &str) -> (bool, String) {
    let chart = Scratch::new(TEMPLATE, &format!("tests:\n- asserts:\n  - {{{assertion}}}"));
    let report = chart.run();
    (report.passed(), chart.shorten(report))
}

#[test]
fn a_key_that_changes_what_is_checked_fails_the_job() {
    for (assertion, message) in [
        ("notEqual: {path: kind, vaule: Pod}", "did you mean `value`?"),
        ("notEqual: {path: kind, expected: Pod}", "`notEqual` has no `value`"),
        ("notContains: {path: items, pattern: 1}", "`notContains` has no `content`"),
        ("notContains: {path: items}", "needs `content`"),
        ("contains: {path: items, content: 1, cuont: 2}", "did you mean `count`?"),
        ("failedTemplate: {errorMesage: a}", "did you mean `errorMessage`?"),
        ("failedTemplate: , errorMessage: a", "indent `errorMessage` under `failedTemplate`"),
        ("isKind: {of: Pod, not: true}", "`not` belongs beside `isKind`"),
        ("isKind: {of: Pod}, nto: true", "did you mean `not`?"),
        ("isKind: {of: Pod}, documentIndx: 1", "did you mean `documentIndex`?"),
        ("isKind: {of: Pod}, isKnd: {of: Job}", "did you mean `isKind`?"),
        ("isKind: {of: Pod, exists: {path: a}}", "needs an item of its own"),
        ("isKind: {of: Pod}, set: {a: 1}", "`set` belongs in the job"),
        ("isKind: {of: Job, OF: Pod}", "written twice"),
        ("containsDocument: {kind: Pod, metadata: {name: b}}", "`name` belongs directly under"),
        ("exists: {}, documentSelector: {path: kind, vaule: Job}", "did you mean `value`?"),
        ("isKind: {of: Pod, documentIndex: 1}", "out of range"),
        ("isKind: {of: Pod, template: b.yaml}", "does not exist"),
        ("exists: {path: kind, value: Job}", "Expected to equal"),
    ] {
        let (passed, report) = run(assertion);
        assert!(!passed && report.contains(message), "{assertion}: {report}");
    }
}

#[test]
fn any_other_key_of_an_assertion_is_named() {
    for (assertion, key) in [
        ("isKind: {of: Pod, comment: a}", "comment"),
        ("isKind: {of: Pod}, note: a", "note"),
        ("isKind: {of: Pod, asserts: }", "asserts"),
        ("isKind: {of: Pod, documentIndex: 0}", "documentIndex"),
        ("exists: {path: kind, value: Pod}", "value"),
    ] {
        let (passed, report) = run(assertion);
        let warning = report.lines().find(|line| line.contains("warning: tests/a_test.yaml:3: "));
        assert!(passed && warning.is_some_and(|it| it.contains(key)), "{assertion}: {report}");
    }
}

#[test]
fn an_unknown_key_of_a_suite_or_job_is_named_and_fails_only_if_strict() {
    let suite =
        "note: x\ntests: [{sets: {a: 1}, release: {nmae: a}, asserts: [isKind: {of: Pod}]}]";
    let chart = Scratch::new(TEMPLATE, suite);
    let report = chart.run();
    assert!(report.passed());
    assert_eq!(report.charts[0].suites[0].warnings.len(), 3);
    assert!(report.to_string().contains("unknown key `sets`; did you mean `set`?"), "{report}");
    assert!(!chart.run_with(|options| options.strict = true).passed());
}

#[test]
fn assertions_and_jobs_that_would_never_run_are_an_error() {
    let job = "asserts: [isKind: {of: Pod}]";
    for suite in [
        format!("tests: [{{{job}, isKind: {{of: Job}}}}]"),
        format!("tests: [{{{job}, not: true}}]"),
        format!("tests: [{{{job}, assert: [isKind: {{of: Job}}]}}]"),
        format!("tests: [{job}]\ntest: [{job}]"),
        format!("tests: [{job}]\n{job}"),
    ] {
        assert!(!Scratch::new(TEMPLATE, &suite).run().passed(), "{suite}");
    }
}
