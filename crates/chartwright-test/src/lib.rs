//! Tests for Helm charts: from Rust, or in helm-unittest's suites, with snapshots and coverage.
//!
//! In a `#[test]`, [`render`] a release, pick an object and assert on it:
//!
//! ```
//! use chartwright::{Chart, Values};
//!
//! let chart = Chart::from_files([
//!     ("Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0"),
//!     ("templates/service.yaml", "
//! apiVersion: v1
//! kind: Service
//! metadata:
//!   name: {{ .Release.Name }}
//! spec:
//!   ports:
//!     - port: {{ .Values.port }}"),
//! ])?;
//! let values = Values::from_yaml("port: 8080")?;
//!
//! let rendered = chartwright_test::render(chart.release("web").values(values));
//! rendered
//!     .object("Service", "web")
//!     .assert_eq("spec.ports[0].port", 8080)
//!     .assert_absent("spec.clusterIP");
//! # Ok::<(), chartwright::Error>(())
//! ```
//!
//! [`run_suites`] runs a chart's suites, as `render test` does, and gives a [`Report`].

mod assertion;
mod blame;
mod coverage;
mod diff;
mod error;
mod files;
mod golden;
mod markup;
mod mismatch;
mod options;
mod output;
mod path;
mod patterns;
mod rendered;
mod report;
mod run;
mod secrets;
mod separators;
mod snapshot;
mod style;
mod subcharts;
mod suite;
mod yaml;

pub use chartwright_check::Adjustment;
pub use coverage::{Coverage, Ratio};
pub use error::Error;
pub use golden::assert_golden;
pub use options::Options;
pub use rendered::{Object, Rendered, assert_upgrades, render};
pub use report::{
    ChartReport, Counts, JobReport, Outcome, Report, SnapshotCounts, SuiteReport, XmlFormat,
};
pub use run::run_suites;
pub use suite::has_suites;

/// What the language server needs and users do not. None of it is promised to stay.
#[doc(hidden)]
pub mod internal {
    pub use crate::run::faults::{FaultKind, SuiteFault, suite_faults};
}
