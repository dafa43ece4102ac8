//! What is wrong in one suite file, by line, for an editor.

use std::path::Path;

use chartwright::Chart;
use chartwright::internal::{Overlay, real_path};

use super::job::Runner;
use super::snapshots::SnapshotFiles;
use crate::files::Files;
use crate::report::JobResult;
use crate::suite::{self, Plan, Suite};
use crate::{Error, Options};

/// What is wrong at one line of a suite.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SuiteFault {
    /// What sort of fault it is.
    pub kind: FaultKind,
    /// The line, from 1.
    pub line: usize,
    /// As `render test` says it.
    pub message: String,
}

/// The sorts of [`SuiteFault`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// The suite or a job is malformed, or does not render.
    Error,
    /// A key is unknown, and ignored.
    IgnoredKey,
    /// An assertion does not hold.
    FailedAssertion,
}

/// Runs the suites in `file` with unsaved texts. It is a real path, and among the
/// [files](Options::files) of `chart` or a subchart. No snapshot is written, and jobs with a
/// post-renderer are left out.
pub fn suite_faults(
    chart: &Chart,
    file: &Path,
    overlay: &Overlay,
    options: &Options,
) -> Result<Vec<SuiteFault>, Error> {
    let folder = Path::new(chart.path());
    let files = Files::new(&options.loader, folder)?.with_overlay(overlay.clone());
    let mut suites = suite::discover(chart, folder, &files, options)?.suites;
    suites.retain(|suite| real_path(&suite.source.file) == file);
    let snapshots = SnapshotFiles::load(&mut suites, &files);
    let runner = Runner { chart, options, files: &files, coverage: None };
    Ok(suites.iter().flat_map(|suite| faults(suite, &runner, &snapshots)).collect())
}

fn faults(suite: &Suite, runner: &Runner<'_>, snapshots: &SnapshotFiles) -> Vec<SuiteFault> {
    let fault = |kind, error: &Error, offset: usize| match error
        .line()
        .filter(|_| error.file() == Some(&suite.source.file))
    {
        Some(line) => SuiteFault { kind, line, message: error.message().to_owned() },
        None => SuiteFault { kind, line: suite.source.line(offset), message: error.to_string() },
    };
    let mut faults = Vec::new();
    faults.extend(suite.warnings.iter().map(|it| fault(FaultKind::IgnoredKey, it, 0)));
    faults.extend(suite.jobs.as_ref().err().map(|it| fault(FaultKind::Error, it, 0)));
    for job in suite.jobs.iter().flatten() {
        let runs_program = matches!(&job.plan, Plan::Run(it) if it.setup.post_renderer.is_some());
        if runs_program || runner.options.cancellation.is_cancelled() {
            continue;
        }
        let result = runner.run(suite, (0, 0), job, snapshots.entries(suite, job)).report.result;
        match (result, &job.plan) {
            (JobResult::Errored(it), _) => faults.push(fault(FaultKind::Error, &it, job.offset)),
            (JobResult::Failed(failures), Plan::Run(test)) => {
                faults.extend(failures.iter().map(|failure| SuiteFault {
                    kind: FaultKind::FailedAssertion,
                    line: suite.source.line(test.assertions[failure.index].offset),
                    message: failure.without_place(),
                }));
            }
            _ => {}
        }
    }
    faults
}
