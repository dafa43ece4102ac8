//! Many releases in one process: each chart is parsed once, and all cores render.
//!
//! ```no_run
//! use chartwright_check::batch::{Batch, Defaults, Fleet, LocalFiles};
//!
//! let fleet = Fleet::from_file("fleet.yaml", &Defaults::default())?.shard("1/4".parse()?);
//! Batch::default().run(&fleet, &LocalFiles, |release, outcome| {
//!     if let Err(failure) = outcome.result {
//!         eprintln!("{release}: {failure}");
//!     }
//!     Ok::<(), std::io::Error>(())
//! })?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod outputs;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use chartwright::{Chart, HelmVersion, Limits, ReleaseBuilder, Values};
pub use chartwright_project::batch::{Defaults, Destination, Entry, Fleet, FleetError, Shard};
pub use chartwright_project::{ChartSource, Failure, Inputs, LocalFiles, ReleaseSpec, ValuesLayer};

use self::outputs::Outputs;
use crate::analysis::Memo;
use crate::parallel::{self, Charts};
use crate::repository::Repository;
use crate::{Adjustment, Checker, Report};

/// What is the same for all releases of a run.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Batch {
    /// The Helm to match.
    pub helm_version: HelmVersion,
    /// Checks each release. One with an error is not written.
    pub checker: Option<Checker>,
    /// Settings that every release starts from, before those of the file.
    pub adjustment: Adjustment,
    /// Bounds the values files. A render has the limits of its chart, unless they are adjusted.
    pub limits: Limits,
    /// How many threads render, if not one for each core.
    pub jobs: Option<NonZeroUsize>,
    /// Files that no output may replace, beside the batch file and its charts and values files.
    pub other_inputs: Vec<PathBuf>,
    /// Checks each release in the place of `checker`, with the levels of the repository's
    /// settings and the cluster of the release's environment.
    pub repository: Option<Repository>,
}

/// The result of one release.
#[derive(Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The manifests of a release that has no `output`; nothing if they were written or withheld.
    pub result: Result<Vec<u8>, Failure>,
    /// The findings, if the release was checked.
    pub report: Option<Report>,
}

impl Outcome {
    /// Whether the release could not be rendered or written, or has an error in its report.
    pub fn is_failure(&self) -> bool {
        self.result.is_err() || self.report.as_ref().is_some_and(Report::has_errors)
    }
}

impl Batch {
    /// Renders every release, and hands each outcome to `receive` in the fleet's order.
    ///
    /// A release that fails does not stop the others; an error from `receive` does. One that
    /// would replace an input or another release's output fails.
    pub fn run<E>(
        &self,
        fleet: &Fleet,
        inputs: &dyn Inputs,
        mut receive: impl FnMut(&Entry, Outcome) -> Result<(), E>,
    ) -> Result<(), E> {
        let entries = fleet.entries();
        let charts = Charts::of(entries.iter().map(Entry::spec));
        let outputs = Outputs::of(fleet, &self.other_inputs);
        let work = |index: usize| {
            let entry = &entries[index];
            let memo = charts.take_with_memo(&entry.spec().chart, inputs);
            let release =
                memo.clone().and_then(|it| self.prepare(entry.spec(), it.chart(), inputs));
            self.check_and_write(entry, release, memo.ok(), &outputs)
        };
        parallel::map(entries.len(), self.jobs, work, |index, outcome| {
            receive(&entries[index], outcome)
        })
    }

    fn prepare(
        &self,
        spec: &ReleaseSpec,
        chart: &Chart,
        inputs: &dyn Inputs,
    ) -> Result<ReleaseBuilder, Failure> {
        let no_values = Values::new().helm_version(self.helm_version).limits(self.limits);
        let release = spec.configure(self.adjustment.apply(chart.release(&spec.name)));
        Ok(release.helm_version(self.helm_version).values(spec.read_values(no_values, inputs)?))
    }

    fn checker_of(&self, spec: &ReleaseSpec) -> Option<&Checker> {
        match &self.repository {
            Some(it) => Some(it.checker(it.settings().environment_of(spec))),
            None => self.checker.as_ref(),
        }
    }

    fn check_and_write(
        &self,
        entry: &Entry,
        release: Result<ReleaseBuilder, Failure>,
        memo: Option<Memo>,
        outputs: &Outputs,
    ) -> Outcome {
        let checked = self.checker_of(entry.spec()).zip(release.as_ref().ok());
        let checked =
            checked.map(|(checker, it)| checker.for_spec(entry.spec()).with_memo(memo).output(it));
        let (report, rendered) = checked.unzip();
        let failure = |error| Arc::new(error) as Failure;
        let write = |mut release| {
            let output = entry.spec().installed_output(&mut release);
            outputs.write(entry, output.map_err(|it| Arc::new(it) as Failure)?).map_err(failure)
        };
        let result = match rendered.flatten() {
            _ if report.as_ref().is_some_and(Report::has_errors) => Ok(Vec::new()),
            Some(rendered) => write(rendered),
            None => release.and_then(|it| write(it.render().map_err(failure)?)),
        };
        Outcome { result, report }
    }
}
