//! The report for a terminal, laid out as helm-unittest's is.

use std::fmt::{self, Display, Formatter};

use chartwright_yaml::terminal::escape_line;

use super::{
    ChartReport, Counts, JobReport, JobResult, Outcome, Report, SnapshotCounts, SuiteReport,
};
use crate::style::{BAD, FAINT, GOOD, PLAIN, STRONG, WARNING, paint, paint_lines};

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut snapshots = SnapshotCounts::default();
        for chart in &self.charts {
            write_chart(f, chart)?;
            snapshots += chart.snapshots;
        }
        if let Some(error) = self.error() {
            paint_lines(f, 0, BAD, format!("\n### Error: {error}"))?;
        }
        let charts = self.charts.iter().map(ChartReport::outcome).collect();
        let suites = self.suites().map(SuiteReport::outcome).collect();
        writeln!(f)?;
        write_counts(f, "Charts:", charts)?;
        write_counts(f, "Test Suites:", suites)?;
        write_counts(f, "Tests:", self.job_counts())?;
        write_snapshot_counts(f, snapshots)?;
        writeln!(f, "Time:        {:.1?}", self.duration())
    }
}

fn write_chart(f: &mut Formatter<'_>, chart: &ChartReport) -> fmt::Result {
    f.write_str("\n### Chart ")?;
    // A chart that cannot be loaded has no name.
    if !chart.name.is_empty() {
        paint(f, STRONG, format_args!("[ {} ] ", chart.name))?;
    }
    paint(f, PLAIN, chart.folder.display())?;
    f.write_str("\n\n")?;
    chart.suites.iter().try_for_each(|it| write_suite(f, it))?;
    match &chart.error {
        Some(error) => paint_lines(f, 0, BAD, format!("### Error: {error}")),
        None => Ok(()),
    }
}

fn write_suite(f: &mut Formatter<'_>, suite: &SuiteReport) -> fmt::Result {
    let (style, label) = match suite.outcome() {
        Outcome::Passed => (GOOD, " PASS "),
        Outcome::Skipped => (WARNING, " SKIP "),
        Outcome::Failed | Outcome::Errored => (BAD, " FAIL "),
    };
    paint(f, style.invert(), label)?;
    paint(f, PLAIN, format_args!(" {}\t", suite.name))?;
    paint(f, FAINT, suite.file.display())?;
    writeln!(f)?;
    for warning in &suite.warnings {
        paint_lines(f, 1, WARNING, format!("warning: {warning}"))?;
    }
    if let Some(error) = &suite.error {
        paint_lines(f, 1, BAD, "- Execution Error:")?;
        paint_lines(f, 2, PLAIN, error)?;
        writeln!(f)?;
    }
    suite.jobs.iter().try_for_each(|job| write_job(f, job))
}

fn write_job(f: &mut Formatter<'_>, job: &JobReport) -> fmt::Result {
    match &job.result {
        JobResult::Passed => return Ok(()),
        JobResult::Skipped(reason) => {
            return paint_lines(
                f,
                1,
                WARNING,
                format!("- SKIPPED '{}': {reason}", escape_line(&job.name)),
            );
        }
        JobResult::Errored(_) => {
            paint_lines(f, 1, STRONG, format!("- {}", escape_line(&job.name)))?;
            paint_lines(f, 2, PLAIN, job.explanation())?;
        }
        JobResult::Failed(failures) => {
            paint_lines(f, 1, STRONG, format!("- {}", escape_line(&job.name)))?;
            for failure in failures {
                writeln!(f)?;
                failure.write(f, 2)?;
            }
        }
    }
    writeln!(f)
}

fn write_counts(f: &mut Formatter<'_>, label: &str, counts: Counts) -> fmt::Result {
    write_count_line(f, label, counts)?;
    writeln!(f)
}

fn write_count_line(f: &mut Formatter<'_>, label: &str, counts: Counts) -> fmt::Result {
    write!(f, "{label:13}")?;
    let parts = [
        (BAD, counts.failed, "failed"),
        (BAD, counts.errored, "errored"),
        (GOOD, counts.passed, "passed"),
        (WARNING, counts.skipped, "skipped"),
    ];
    for (style, count, word) in parts {
        if count > 0 || word == "passed" {
            paint(f, style, format_args!("{count} {word}"))?;
            f.write_str(", ")?;
        }
    }
    write!(f, "{} total", counts.total())
}

fn write_snapshot_counts(f: &mut Formatter<'_>, snapshots: SnapshotCounts) -> fmt::Result {
    let counts = Counts { passed: snapshots.passed, failed: snapshots.failed, ..Counts::default() };
    write_count_line(f, "Snapshot:", counts)?;
    if snapshots.written + snapshots.removed > 0 {
        write!(f, " ({} written, {} removed)", snapshots.written, snapshots.removed)?;
    }
    if snapshots.obsolete > 0 {
        write!(f, " ({} obsolete, which -u removes)", snapshots.obsolete)?;
    }
    if snapshots.failed > 0 {
        f.write_str(" (check the changes, then accept them with -u)")?;
    }
    writeln!(f)
}
