use pretty_assertions::assert_eq;

use crate::scratch::{SUITE, Scratch};

const SNAPSHOT: &str = "tests/__snapshot__/a_test.yaml.snap";
const TEMPLATE: &str = "kind: {{ .Values.kind | default `Pod` }}\n";
const ONE: &str = "- {it: one, asserts: [matchSnapshot: {}]}\n";
const STORED: &str = "one:\n  1: |\n    kind: Pod\n  2: |\n    spare\nother:\n  1: |\n    kept\n";

fn with_stored(jobs: &str) -> Scratch {
    let chart = Scratch::new(TEMPLATE, &format!("tests:\n{jobs}"));
    chart.write(SNAPSHOT, STORED);
    chart
}

#[test]
fn new_entries_are_written_as_helm_unittest_writes_them() {
    let suite = "tests:
- {it: job 10, template: a.yaml, asserts: [matchSnapshot: {}, matchSnapshot: {path: 'b[*]'}]}
- {it: job 9, template: NOTES.txt, asserts: [matchSnapshotRaw: {}, matchSnapshot: {}]}";
    let chart = Scratch::new("b: [1.5, 'yes']\na: {8080: \"\\nx\\ny\"}\n", suite);
    chart.write("templates/NOTES.txt", "\nHello\n");
    let report = chart.run();
    assert!(report.passed());
    assert_eq!(report.charts[0].snapshots.written, 5);
    let expected = "\
job 9:
  1: |
    |
      Hello
  2: |
    raw: |
      Hello
job 10:
  1: |
    a:
      8080: |-
        x
        y
    b:
      - 1.5
      - \"yes\"
  2: |
    1.5
  3: |
    \"yes\"
";
    assert_eq!(chart.read(SNAPSHOT), expected);
    assert_eq!(chart.run().charts[0].snapshots.written, 0);
}

#[test]
fn a_change_fails_until_it_is_accepted() {
    let chart = with_stored("- {it: one, set: {kind: Job}, asserts: [matchSnapshot: {}]}");
    let report = chart.run();
    assert!(!report.passed());
    assert!(report.to_string().contains("-kind: Pod\n\t\t\t\t+kind: Job"), "{report}");
    assert_eq!(chart.read(SNAPSHOT), STORED);
    assert!(chart.run_with(|options| options.update_snapshots = true).passed());
    assert_eq!(chart.read(SNAPSHOT), "one:\n  1: |\n    kind: Job\n");
}

#[test]
fn only_an_update_removes_the_entries_of_a_job_that_is_gone() {
    let chart = with_stored("- {it: new, asserts: [matchSnapshot: {}]}");
    let report = chart.run();
    assert!(report.passed() && report.to_string().contains("3 obsolete"), "{report}");
    assert_eq!(chart.read(SNAPSHOT), format!("new:\n  1: |\n    kind: Pod\n{STORED}"));
    let report = chart.run_with(|options| options.update_snapshots = true);
    assert_eq!(report.charts[0].snapshots.removed, 3);
    assert_eq!(chart.read(SNAPSHOT), "new:\n  1: |\n    kind: Pod\n");
}

#[test]
fn a_snapshot_whose_object_is_gone_fails_until_it_is_updated() {
    let selector = "documentSelector: {path: kind, value: Job, skipEmptyTemplates: true}";
    for (job, left) in [
        (ONE, "kind: Pod\n"),
        (ONE, ""),
        ("- {it: one, asserts: [matchSnapshotRaw: {}]}\n", ""),
        (&format!("- {{it: one, {selector}, asserts: [matchSnapshot: {{}}]}}\n"), "kind: Pod\n"),
    ] {
        let suite = format!("tests:\n{job}- {{it: other, asserts: [notFailedTemplate: {{}}]}}");
        let chart = Scratch::new("kind: Pod\n---\nkind: Job\n", &suite);
        assert!(chart.run().passed());
        let stored = chart.read(SNAPSHOT);
        chart.write("templates/a.yaml", left);
        let report = chart.run();
        assert!(!report.passed() && report.to_string().contains("fewer values"), "{report}");
        assert_eq!(chart.read(SNAPSHOT), stored);
        assert!(chart.run_with(|options| options.update_snapshots = true).passed());
        assert!(chart.run().passed());
    }
}

#[test]
fn jobs_of_one_name_share_their_entries() {
    let twice = "- {it: one, asserts: [matchSnapshot: {}, matchSnapshot: {}]}";
    let chart = Scratch::new(TEMPLATE, &format!("tests:\n{ONE}{twice}"));
    assert!(chart.run().passed() && chart.run().passed());
}

#[test]
fn a_job_that_does_not_pass_keeps_its_entries_even_when_updating() {
    for jobs in [
        "- {it: one, set: {kind: Job}, asserts: [matchSnapshot: {}, isKind: {of: Pod}]}",
        "- {it: one, set: {kind: '[broken'}, asserts: [matchSnapshot: {}]}",
        "- {it: one, asserts: [matchSnapshots: {}]}",
        "- {it: one, asserts: [matchSnapshot: {}]",
        "- {it: one, skip: {reason: later}}\n- {it: other, skip: {reason: later}}",
        "- {it: first, asserts: [isKind: {of: Job}]}\n- {it: one, asserts: [matchSnapshot: {}]}",
        "- {it: new, asserts: [isKind: {of: Pod}]}\n---\nsuite: malformed",
    ] {
        let chart = with_stored(jobs);
        chart.run_with(|options| (options.update_snapshots, options.fail_fast) = (true, true));
        assert_eq!(chart.read(SNAPSHOT), STORED, "{jobs}");
    }
}

#[test]
fn a_damaged_file_is_reported_and_left_alone() {
    let chart = with_stored(ONE);
    let conflicted = "one:\n<<<<<<< ours\n  1: a\n";
    chart.write(SNAPSHOT, conflicted);
    let report = chart.run_with(|options| options.update_snapshots = true);
    assert!(chart.shorten(&report).contains(&format!("{SNAPSHOT}:")), "{report}");
    assert!(!report.passed());
    assert_eq!(chart.read(SNAPSHOT), conflicted);
}

#[test]
fn suites_of_one_file_share_it_unless_they_have_an_id() {
    let job = |name| format!("tests: [{{it: {name}, asserts: [matchSnapshot: {{path: kind}}]}}]\n");
    let chart = Scratch::new(TEMPLATE, "");
    chart.write(SUITE, format!("{}---\n{}---\nsnapshotId: x\n{}", job("a"), job("b"), job("c")));
    assert!(chart.run().passed() && chart.run().passed());
    assert_eq!(chart.read(SNAPSHOT), "a:\n  1: |\n    Pod\nb:\n  1: |\n    Pod\n");
    assert_eq!(chart.read("tests/__snapshot__/a_test.yaml_x.snap"), "c:\n  1: |\n    Pod\n");
}

#[test]
fn a_pattern_takes_the_place_of_the_stored_text() {
    let job = |key| {
        format!(
            "- {{it: one, set: {{kind: Job}}, asserts: [matchSnapshot: {{{key}: {{pattern: Job}}}}]}}"
        )
    };
    let chart = with_stored(&job("matchRegex"));
    chart.write(SNAPSHOT, "one: {1: old}");
    assert!(chart.run().passed());
    assert_eq!(chart.read(SNAPSHOT), "one: {1: old}");
    assert!(!with_stored(&job("notMatchRegex")).run().passed());
}
