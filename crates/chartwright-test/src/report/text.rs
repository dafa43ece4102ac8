//! The report for a terminal, laid out as helm-unittest's is.

use std::fmt::{self, Display, Formatter};

use super::{
    ChartReport, Counts, JobReport, JobResult, Outcome, Report, SnapshotCounts, SuiteReport,
};
use crate::style::{BAD, DOUBTFUL, FAINT, GOOD, PLAIN, STRONG, paint, paint_lines};

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut snapshots = SnapshotCounts::default();
        for chart in &self.charts {
            write_chart(f, chart)?;
            snapshots += chart.snapshots;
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
    writeln!(f, "{}\n", chart.folder.display())?;
    chart.suites.iter().try_for_each(|it| write_suite(f, it))?;
    match &chart.error {
        Some(error) => paint_lines(f, 0, BAD, format!("### Error: {error}")),
        None if chart.suites.is_empty() => paint_lines(f, 0, DOUBTFUL, "No tests found."),
        None => Ok(()),
    }
}

fn write_suite(f: &mut Formatter<'_>, suite: &SuiteReport) -> fmt::Result {
    let (style, label) = match suite.outcome() {
        Outcome::Passed => (GOOD, " PASS "),
        Outcome::Skipped => (DOUBTFUL, " SKIP "),
        Outcome::Failed | Outcome::Errored => (BAD, " FAIL "),
    };
    paint(f, style.invert(), label)?;
    write!(f, " {}\t", suite.name)?;
    paint(f, FAINT, suite.file.display())?;
    writeln!(f)?;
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
            return paint_lines(f, 1, DOUBTFUL, format!("- SKIPPED '{}': {reason}", job.name));
        }
        JobResult::Errored(_) => {
            paint_lines(f, 1, STRONG, format!("- {}", job.name))?;
            paint_lines(f, 2, PLAIN, job.explanation())?;
        }
        JobResult::Failed(failures) => {
            paint_lines(f, 1, STRONG, format!("- {}", job.name))?;
            for failure in failures {
                writeln!(f)?;
                failure.write(f, 2)?;
            }
        }
    }
    writeln!(f)
}

fn write_counts(f: &mut Formatter<'_>, label: &str, counts: Counts) -> fmt::Result {
    write_tally(f, label, counts)?;
    writeln!(f)
}

fn write_tally(f: &mut Formatter<'_>, label: &str, counts: Counts) -> fmt::Result {
    write!(f, "{label:13}")?;
    let parts = [
        (BAD, counts.failed, "failed"),
        (BAD, counts.errored, "errored"),
        (GOOD, counts.passed, "passed"),
        (DOUBTFUL, counts.skipped, "skipped"),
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
    write_tally(f, "Snapshot:", counts)?;
    if snapshots.written + snapshots.removed > 0 {
        write!(f, " ({} written, {} removed)", snapshots.written, snapshots.removed)?;
    }
    if snapshots.failed > 0 {
        f.write_str(" (check the changes, then accept them with -u)")?;
    }
    writeln!(f)
}
