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

mod charts;
mod file;
mod fleet;
mod ordered;

use std::num::NonZeroUsize;
use std::{io, thread};

use chartwright::{Chart, HelmVersion, Limits, Release, ReleaseBuilder, Values};

use self::charts::Charts;
pub use self::fleet::{ChartSource, Defaults, Entry, Fleet, FleetError, Shard};
use self::fleet::{Destination, ValuesSource};
use crate::{Adjustment, Checker, Report};

/// Why a release failed: a [`chartwright::Error`], or whatever [`Inputs`] returned.
pub type Failure = std::sync::Arc<dyn std::error::Error + Send + Sync>;

/// Where charts and values files come from. By default, the file system.
pub trait Inputs: Sync {
    /// Loads a chart. It is called once for each, however many releases it has.
    fn chart(&self, source: &ChartSource) -> Result<Chart, Failure> {
        Chart::load(&source.path).map_err(failure)
    }

    /// Reads a values file that is given as a URL.
    fn download(&self, _url: &str) -> Result<Vec<u8>, Failure> {
        Err(failure(io::Error::other("values can only come from files here, not from a URL")))
    }
}

/// Charts and values from the file system alone.
#[derive(Clone, Copy, Debug)]
pub struct LocalFiles;

impl Inputs for LocalFiles {}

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
}

/// How one release fared.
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
    /// A release that fails does not stop the others; an error from `receive` does.
    pub fn run<E>(
        &self,
        fleet: &Fleet,
        inputs: &impl Inputs,
        mut receive: impl FnMut(&Entry, Outcome) -> Result<(), E>,
    ) -> Result<(), E> {
        let entries = fleet.entries();
        let charts = Charts::of(entries);
        let jobs = self.jobs.or_else(|| thread::available_parallelism().ok());
        let work = |index: usize| {
            let entry = &entries[index];
            let chart = charts.take(&entry.settings.chart, inputs);
            let release = chart.and_then(|chart| self.describe(entry, &chart, inputs));
            self.finish(entry, release)
        };
        ordered::map(entries.len(), jobs.map_or(1, NonZeroUsize::get), work, |index, outcome| {
            receive(&entries[index], outcome)
        })
    }

    fn describe(
        &self,
        entry: &Entry,
        chart: &Chart,
        inputs: &impl Inputs,
    ) -> Result<ReleaseBuilder, Failure> {
        let settings = &entry.settings;
        let mut release = self.adjustment.apply(chart.release(entry.name()));
        if let Some(namespace) = entry.namespace() {
            release = release.namespace(namespace);
        }
        if let Some(version) = &settings.kube_version {
            release = release.kube_version(version.clone());
        }
        Ok(release
            .helm_version(self.helm_version)
            .api_versions(settings.api_versions.iter())
            .values(self.values(entry, inputs)?))
    }

    fn values(&self, entry: &Entry, inputs: &impl Inputs) -> Result<Values, Failure> {
        let mut values = Values::new().helm_version(self.helm_version).limits(self.limits);
        for source in &entry.settings.values {
            let extended = match &**source {
                ValuesSource::File(path) => values.file(path),
                ValuesSource::Url(url) => values.yaml(file_name(url), inputs.download(url)?),
                ValuesSource::Inline(inline) => Ok(values.merge(inline.clone())),
            };
            values = extended.map_err(failure)?;
        }
        let mut assignments = entry.settings.set.iter();
        assignments.try_fold(values, |values, text| values.set(text)).map_err(failure)
    }

    fn finish(&self, entry: &Entry, release: Result<ReleaseBuilder, Failure>) -> Outcome {
        let checked = self.checker.as_ref().zip(release.as_ref().ok());
        let checked = checked.map(|(checker, release)| for_entry(checker, entry).output(release));
        let (report, rendered) = checked.unzip();
        let result = match rendered.flatten() {
            _ if report.as_ref().is_some_and(Report::has_errors) => Ok(Vec::new()),
            Some(rendered) => write(entry, &rendered),
            None => release.and_then(|it| write(entry, &it.render().map_err(failure)?)),
        };
        Outcome { result, report }
    }
}

/// What is not written is not checked, and the APIs that a release is told of are served.
fn for_entry(checker: &Checker, Entry { settings, .. }: &Entry) -> Checker {
    let mut checker = checker.clone().api_versions(settings.api_versions.iter());
    if settings.no_hooks {
        checker = checker.no_hooks(true);
    }
    if settings.skip_tests {
        checker = checker.skip_tests(true);
    }
    checker
}

fn write(entry: &Entry, release: &Release) -> Result<Vec<u8>, Failure> {
    let settings = &entry.settings;
    let output = release
        .output()
        .include_crds(settings.include_crds)
        .no_hooks(settings.no_hooks)
        .skip_tests(settings.skip_tests);
    match &entry.destination {
        Destination::Caller => return output.to_bytes().map_err(failure),
        Destination::Folder(path) => drop(output.write_to(path).map_err(failure)?),
        Destination::File(path) => {
            let written = output.to_bytes().and_then(|it| chartwright::write_file(path, &it));
            written.map_err(failure)?;
        }
    }
    Ok(Vec::new())
}

/// The rest of a URL may hold credentials.
fn file_name(url: &str) -> &str {
    let path = url.split('?').next().unwrap_or_default();
    path.rsplit(['/', '@']).next().unwrap_or_default()
}

fn failure(error: impl std::error::Error + Send + Sync + 'static) -> Failure {
    std::sync::Arc::new(error)
}
