//! How suites are found and run.

use std::path::PathBuf;

use chartwright::{Cancellation, Chart, HelmVersion, Loader, ReleaseBuilder};
use chartwright_check::Adjustment;

/// The settings of [`run_suites`](crate::run_suites).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Globs of suite files, from the chart's folder. The default is `tests/*_test.yaml`.
    pub files: Vec<String>,
    /// Globs of values files that every job gets, from the working folder.
    pub values: Vec<String>,
    /// The folder, from the chart's own, of a chart whose templates write more suites.
    pub suite_chart: Option<PathBuf>,
    /// Whether the suites of enabled subcharts run too, as they do by default.
    pub with_subcharts: bool,
    /// Whether an unknown key of a suite or a job is an error, and not a warning.
    pub strict: bool,
    /// Whether a suite's `postRenderer` may run. It is any program, so by default its jobs fail.
    pub allow_post_renderer: bool,
    /// Whether to stop at the first failure.
    pub fail_fast: bool,
    /// Whether snapshots that differ are replaced, and obsolete ones removed.
    pub update_snapshots: bool,
    /// Whether to leave `values.schema.json` unread.
    pub skip_schema_validation: bool,
    /// Whether to measure which lines and branches the jobs reach.
    pub coverage: bool,
    /// A folder in which to keep what each job rendered.
    pub debug_folder: Option<PathBuf>,
    /// The Helm to match. The default is 3.20.2, which helm-unittest 1.1.0 embeds.
    pub helm_version: HelmVersion,
    /// Its link policy and size limits apply to every file that suites read or write.
    pub loader: Loader,
    /// Settings that every render starts from, such as its limits.
    pub adjustment: Adjustment,
    /// Ends every render and every post-renderer.
    pub cancellation: Cancellation,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            files: vec!["tests/*_test.yaml".to_owned()],
            values: Vec::new(),
            suite_chart: None,
            with_subcharts: true,
            strict: false,
            allow_post_renderer: false,
            fail_fast: false,
            update_snapshots: false,
            skip_schema_validation: false,
            coverage: false,
            debug_folder: None,
            helm_version: HelmVersion::V3_20_2,
            loader: Loader::new(),
            adjustment: Adjustment::default(),
            cancellation: Cancellation::new(),
        }
    }
}

impl Options {
    pub(crate) fn release(&self, chart: &Chart, name: &str) -> ReleaseBuilder {
        self.adjustment
            .apply(chart.release(name).cancellation(self.cancellation.clone()))
            .helm_version(self.helm_version)
            .skip_schema_validation(self.skip_schema_validation)
    }
}
