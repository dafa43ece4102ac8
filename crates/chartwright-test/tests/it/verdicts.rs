//! The suites in `testdata/suites`, where the first word of each job says how it must end.

use chartwright_test::{Outcome, Report};

use crate::scratch::{in_repository, run};

fn assert_jobs_end_as_named(report: &Report, suites: usize) {
    assert_eq!(report.suites().count(), suites, "{report}");
    assert!(report.suites().all(|suite| suite.error.is_none()), "{report}");
    let mut surprises = String::new();
    for job in report.jobs() {
        let word = match job.outcome() {
            Outcome::Passed => "passes ",
            Outcome::Failed => "fails ",
            Outcome::Errored => "errors ",
            _ => "skips ",
        };
        if !job.name.starts_with(word) {
            surprises += &format!("`{}` {word}\n{}\n", job.name, job.explanation());
        }
    }
    assert!(surprises.is_empty(), "{surprises}");
}

#[test]
fn an_application_chart() {
    let report = run(&in_repository("testdata/suites/shop"), |options| options.strict = true);
    assert_jobs_end_as_named(&report, 13);
}

#[test]
fn a_library_chart() {
    assert_jobs_end_as_named(&run(&in_repository("testdata/suites/library"), |_| {}), 1);
}

#[test]
fn subcharts_can_be_left_out() {
    let report = run(&in_repository("testdata/suites/shop"), |options| {
        options.files = vec!["tests/db_test.yaml".into()];
        options.with_subcharts = false;
    });
    assert_eq!(report.suites().count(), 0);
}
