//! Where suites must read the output as helm-unittest 1.1.0 does.

use crate::scratch::Scratch;

const SNAPSHOT: &str = "tests/__snapshot__/a_test.yaml.snap";

fn chart(template: &str, assertions: &str) -> Scratch {
    Scratch::new(template, &format!("tests: [{{it: a, asserts: [{assertions}]}}]"))
}

fn assert_passes(chart: &Scratch) {
    let report = chart.run();
    assert!(report.passed(), "{report}");
}

#[test]
fn documents_are_separated_as_helm_separates_them() {
    for separator in ["---", "--- ", "------\n", "--- # a\n"] {
        let template = format!("{separator}kind: A\na: 1\n{separator}kind: A\na: 2\n");
        assert_passes(&chart(&template, "hasDocuments: {count: 2}, isKind: {of: A}"));
    }
}

#[test]
fn a_value_after_such_a_separator_is_traced_to_its_line() {
    let template = format!("{}---a: 1\nb: 2\nc: 3\n", "---b: 1\n".repeat(9));
    let chart = chart(&template, "equal: {path: b, value: 1}");
    let report = chart.shorten(chart.run());
    assert!(report.contains("templates/a.yaml:11: b: 2"), "{report}");
}

#[test]
fn a_snapshot_holds_dates_as_times_and_wildcards_in_the_order_of_the_keys() {
    let template =
        "d: '2024-01-02'\nc: 2024-1-2 3:04:05.10\nb: 2024-01-02t03:04:05+01:00\na: 2024-01-02";
    let chart = chart(template, "matchSnapshot: {path: '*'}");
    assert_passes(&chart);
    let stored = chart.read(SNAPSHOT);
    let values: Vec<_> = stored.lines().filter_map(|line| line.strip_prefix("    ")).collect();
    assert_eq!(
        values,
        [
            "2024-01-02T00:00:00Z",
            "2024-01-02T03:04:05+01:00",
            "2024-01-02T03:04:05.1Z",
            "\"2024-01-02\""
        ]
    );
}

#[test]
fn the_version_of_kubernetes_reaches_templates_as_written() {
    let suite =
        "capabilities: {minorVersion: 29+}\ntests: [asserts: [equal: {path: a, value: 29+}]]";
    assert_passes(&Scratch::new("a: {{ .Capabilities.KubeVersion.Minor }}", suite));
}

#[test]
fn the_release_of_helm_is_the_one_that_it_embeds() {
    let template = "a: {{ .Capabilities.HelmVersion.Version }}";
    assert_passes(&chart(template, "equal: {path: a, value: v3.20.2}"));
}

#[test]
fn a_pattern_sees_all_of_an_error_without_a_column() {
    assert_passes(&chart("{{ nope }}", "failedTemplate: {errorPattern: ^parse error at}"));
}

#[test]
fn the_pattern_of_a_snapshot_is_trimmed() {
    assert_passes(&chart("a: xyz", "matchSnapshot: {matchRegex: {pattern: \"a: x\\n\"}}"));
}
