//! What a run found, and the forms in which it is given out.

mod failure;
mod text;
mod xml;

use std::collections::BTreeSet;
use std::ops::AddAssign;
use std::path::{Path, PathBuf};
use std::time::Duration;

use chartwright_yaml::terminal::escape_controls;

pub(crate) use self::failure::Failure;
pub use self::xml::XmlFormat;
use crate::coverage::Coverage;
use crate::error::Error;

/// The results of one or more charts.
///
/// `Display` gives the report that `render test` prints, with colours in the alternate form.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// In the order in which they were tested.
    pub charts: Vec<ChartReport>,
}

/// The results of the suites of a chart and its subcharts.
#[derive(Debug)]
#[non_exhaustive]
pub struct ChartReport {
    /// The name in `Chart.yaml`.
    pub name: String,
    /// Where the suites were looked for.
    pub folder: PathBuf,
    /// In the order of their files.
    pub suites: Vec<SuiteReport>,
    /// Why the chart could not be tested at all.
    pub error: Option<Error>,
    /// What the jobs reached, if that was asked for.
    pub coverage: Option<Coverage>,
    /// The results of the snapshot comparisons.
    pub snapshots: SnapshotCounts,
    /// The time that all of it took.
    pub duration: Duration,
    /// The patterns that led to no suite.
    pub(crate) unmatched: BTreeSet<String>,
    pub(crate) inputs: Vec<PathBuf>,
}

/// The results of one suite.
#[derive(Debug)]
#[non_exhaustive]
pub struct SuiteReport {
    /// The suite's `suite`, which may be empty.
    pub name: String,
    /// The file that holds it.
    pub file: PathBuf,
    /// In the order in which they are written.
    pub jobs: Vec<JobReport>,
    /// An error in the suite itself or in its snapshot file.
    pub error: Option<Error>,
    /// The unknown keys, which were ignored.
    pub warnings: Vec<Error>,
}

/// The result of one job.
#[derive(Debug)]
#[non_exhaustive]
pub struct JobReport {
    /// The job's `it`.
    pub name: String,
    /// The time that it took.
    pub duration: Duration,
    pub(crate) result: JobResult,
}

#[derive(Debug)]
pub(crate) enum JobResult {
    Passed,
    Skipped(String),
    Failed(Vec<Failure>),
    Errored(Error),
}

/// How a job, suite or chart ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// Everything that ran held.
    Passed,
    /// Nothing ran.
    Skipped,
    /// An assertion did not hold.
    Failed,
    /// It is malformed, or could not be rendered.
    Errored,
}

/// How many jobs, suites or charts ended in each way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counts {
    /// See [`Outcome::Passed`].
    pub passed: usize,
    /// See [`Outcome::Skipped`].
    pub skipped: usize,
    /// Those that failed or errored.
    pub failed: usize,
    /// See [`Outcome::Errored`].
    pub errored: usize,
}

/// What became of the values that were compared with snapshots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SnapshotCounts {
    /// Those that matched or were new.
    pub passed: usize,
    /// Those that differed, or whose value is no longer rendered.
    pub failed: usize,
    /// Entries that were added or updated.
    pub written: usize,
    /// Entries that were deleted because no job reaches them any more.
    pub removed: usize,
    /// Entries that no job reaches any more, and that an update would delete.
    pub obsolete: usize,
}

impl Report {
    /// Whether some job passed, nothing failed, and every chart and pattern has tests.
    pub fn passed(&self) -> bool {
        let charts: Counts = self.charts.iter().map(ChartReport::outcome).collect();
        charts.failed == 0 && charts.passed > 0 && self.error().is_none()
    }

    /// Why the run fails as a whole: a pattern has no test in any chart, or every job was skipped.
    pub fn error(&self) -> Option<Error> {
        let mut patterns = self.charts.first()?.unmatched.iter();
        let is_unmatched =
            |pattern: &&String| self.charts.iter().all(|it| it.unmatched.contains(*pattern));
        if let Some(pattern) = patterns.find(is_unmatched) {
            return Some(Error::new(format!("no tests found in {pattern}")));
        }
        let is_skipped = self.charts.iter().all(|chart| chart.outcome() == Outcome::Skipped);
        is_skipped.then(|| Error::new("every job was skipped, so nothing was tested"))
    }

    /// The suites and the files that they read or store, which no report should replace.
    pub fn inputs(&self) -> impl Iterator<Item = &Path> {
        self.charts.iter().flat_map(|chart| &chart.inputs).map(PathBuf::as_path)
    }

    /// The suites of all charts.
    pub fn suites(&self) -> impl Iterator<Item = &SuiteReport> {
        self.charts.iter().flat_map(|chart| &chart.suites)
    }

    /// The jobs of all suites.
    pub fn jobs(&self) -> impl Iterator<Item = &JobReport> {
        self.suites().flat_map(|suite| &suite.jobs)
    }

    /// How the jobs ended.
    pub fn job_counts(&self) -> Counts {
        self.jobs().map(JobReport::outcome).collect()
    }

    /// The coverage of all charts together.
    pub fn coverage(&self) -> Coverage {
        let charts = self.charts.iter().filter_map(|it| it.coverage.as_ref());
        Coverage::joined(charts)
    }

    fn duration(&self) -> Duration {
        self.charts.iter().map(|chart| chart.duration).sum()
    }
}

impl From<ChartReport> for Report {
    fn from(chart: ChartReport) -> Self {
        Self { charts: vec![chart] }
    }
}

impl ChartReport {
    /// The report of a chart that could not be loaded.
    pub fn unloadable(folder: impl Into<PathBuf>, why: impl std::fmt::Display) -> Self {
        Self { error: Some(Error::new(why)), ..Self::empty(String::new(), folder.into()) }
    }

    pub(crate) fn empty(name: String, folder: PathBuf) -> Self {
        Self {
            name,
            folder,
            suites: Vec::new(),
            error: None,
            coverage: None,
            snapshots: SnapshotCounts::default(),
            duration: Duration::ZERO,
            unmatched: BTreeSet::new(),
            inputs: Vec::new(),
        }
    }

    /// How the chart's suites ended, taken together.
    pub fn outcome(&self) -> Outcome {
        Outcome::of_whole(self.error.as_ref(), self.suites.iter().map(SuiteReport::outcome))
    }
}

impl SuiteReport {
    /// How the suite's jobs ended, taken together.
    pub fn outcome(&self) -> Outcome {
        Outcome::of_whole(self.error.as_ref(), self.jobs.iter().map(JobReport::outcome))
    }
}

impl JobReport {
    /// How the job ended.
    pub fn outcome(&self) -> Outcome {
        match self.result {
            JobResult::Passed => Outcome::Passed,
            JobResult::Skipped(_) => Outcome::Skipped,
            JobResult::Failed(_) => Outcome::Failed,
            JobResult::Errored(_) => Outcome::Errored,
        }
    }

    /// Why the job failed or was skipped; empty if it passed.
    pub fn explanation(&self) -> String {
        match &self.result {
            JobResult::Passed => String::new(),
            JobResult::Skipped(reason) => escape_controls(reason).into_owned(),
            JobResult::Failed(failures) => {
                let failures: Vec<_> = failures.iter().map(Failure::to_string).collect();
                failures.join("\n")
            }
            JobResult::Errored(error) => format!("Error: {error}\n"),
        }
    }
}

impl Outcome {
    /// Whether this fails the run.
    pub fn is_failure(self) -> bool {
        matches!(self, Self::Failed | Self::Errored)
    }

    fn of_whole(error: Option<&Error>, parts: impl Iterator<Item = Self>) -> Self {
        let parts: Counts = parts.collect();
        match error {
            Some(_) => Self::Errored,
            None if parts.failed > 0 => Self::Failed,
            None if parts.passed > 0 => Self::Passed,
            None => Self::Skipped,
        }
    }
}

impl Counts {
    /// All of them.
    pub fn total(self) -> usize {
        self.passed + self.skipped + self.failed
    }
}

impl FromIterator<Outcome> for Counts {
    fn from_iter<I: IntoIterator<Item = Outcome>>(outcomes: I) -> Self {
        let mut counts = Self::default();
        for outcome in outcomes {
            counts.passed += usize::from(outcome == Outcome::Passed);
            counts.skipped += usize::from(outcome == Outcome::Skipped);
            counts.failed += usize::from(outcome.is_failure());
            counts.errored += usize::from(outcome == Outcome::Errored);
        }
        counts
    }
}

impl SnapshotCounts {
    pub(crate) fn count(&mut self, passed: bool) {
        self.passed += usize::from(passed);
        self.failed += usize::from(!passed);
    }
}

impl AddAssign for SnapshotCounts {
    fn add_assign(&mut self, other: Self) {
        self.passed += other.passed;
        self.failed += other.failed;
        self.written += other.written;
        self.removed += other.removed;
        self.obsolete += other.obsolete;
    }
}
