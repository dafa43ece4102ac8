//! Running the suites of a chart.

pub(crate) mod faults;
mod job;
mod render;
mod snapshots;

use std::path::Path;
use std::time::Instant;

use chartwright::Chart;
use chartwright_template::threads;

use self::job::{Finished, Runner};
use self::snapshots::SnapshotFiles;
use crate::Options;
use crate::coverage::CoverageCounter;
use crate::error::{Error, Result};
use crate::files::Files;
use crate::report::{ChartReport, SuiteReport};
use crate::suite::{self, Discovered, Job, Suite};

/// Runs the suites of `chart` on all cores, and stores their new snapshots.
///
/// They are looked for in the chart's folder, or in the working folder if the chart has none.
/// A chart without suites fails.
///
/// ```no_run
/// use chartwright_test::{Options, Report, run_suites};
///
/// let chart = chartwright::Chart::load("charts/shop")?;
/// let report = Report::from(run_suites(&chart, &Options::default()));
/// assert!(report.passed(), "{report}");
/// # Ok::<(), chartwright::Error>(())
/// ```
pub fn run_suites(chart: &Chart, options: &Options) -> ChartReport {
    let start = Instant::now();
    let folder = Some(Path::new(chart.path())).filter(|path| path.is_dir());
    let mut report = ChartReport::empty(chart.name().to_owned(), chart.path().into());
    let folder = folder.unwrap_or(Path::new("."));
    match Files::new(&options.loader, folder) {
        Ok(files) => {
            report.error = fill(&mut report, chart, folder, &files, options).err();
            report.inputs = files.into_read();
        }
        Err(error) => report.error = Some(error),
    }
    report.duration = start.elapsed();
    report
}

/// One job, or one suite that cannot run.
struct Task<'s> {
    suite: usize,
    job: Option<(usize, &'s Job)>,
}

fn fill(
    report: &mut ChartReport,
    chart: &Chart,
    folder: &Path,
    files: &Files,
    options: &Options,
) -> Result<()> {
    let Discovered { mut suites, tested, release, unmatched } =
        suite::discover(chart, folder, files, options)?;
    if suites.is_empty() {
        return Err(Error::new(format!(
            "no tests found in {}",
            Vec::from_iter(unmatched).join(" or ")
        )));
    }
    report.unmatched = unmatched;
    let snapshots = SnapshotFiles::load(&mut suites, files);
    let runner = Runner {
        chart,
        options,
        files,
        coverage: options.coverage.then(|| CoverageCounter::new(&release)),
    };
    let tasks = tasks(&suites);
    let run = |index: usize| {
        let task = &tasks[index];
        let suite = &suites[task.suite];
        let finished = task.job.map(|(position, job)| {
            let stored = snapshots.entries(suite, job);
            runner.run(suite, (task.suite, position), job, stored)
        });
        (task.suite, finished)
    };
    let stops_run = |(_, finished): &(usize, Option<Finished>)| {
        options.fail_fast && finished.as_ref().is_none_or(Finished::is_failure)
    };
    let mut finished: Vec<Vec<Finished>> = Vec::new();
    for (suite, job) in threads::map_until(threads::cores(), tasks.len(), run, stops_run) {
        finished.resize_with(suite + 1, Vec::new);
        finished[suite].extend(job);
    }
    if !options.update_snapshots {
        snapshots.fail_vanished(&suites, &mut finished);
    }
    let saved = snapshots.save(&suites, &finished, options.update_snapshots, files);
    report.coverage = runner.coverage.map(|counter| counter.finish(&tested));
    for (suite, jobs) in suites.into_iter().zip(finished) {
        jobs.iter().for_each(|job| report.snapshots += job.snapshot_counts);
        report.suites.push(SuiteReport {
            name: suite.name,
            file: suite.source.file.clone(),
            jobs: jobs.into_iter().map(|job| job.report).collect(),
            error: suite.jobs.err(),
            warnings: suite.warnings,
        });
    }
    report.snapshots += saved?;
    Ok(())
}

fn tasks(suites: &[Suite]) -> Vec<Task<'_>> {
    let mut tasks = Vec::new();
    for (index, suite) in suites.iter().enumerate() {
        let task = |job| Task { suite: index, job };
        match &suite.jobs {
            Ok(jobs) => tasks.extend(jobs.iter().enumerate().map(Some).map(task)),
            Err(_) => tasks.push(task(None)),
        }
    }
    tasks
}
