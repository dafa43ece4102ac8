//! Reads which releases a project has, each as a [`ReleaseSpec`].
//!
//! This crate uses no network and checks no objects. What is not a local file comes from the
//! caller's [`Inputs`]. `chartwright-check` exports the parts that are promised.
//!
//! ```
//! use chartwright_project::batch::{Defaults, Fleet};
//!
//! let text = "releases: [{name: shop, chart: charts/web, set: replicas=2}]";
//! let fleet = Fleet::from_yaml("prod/fleet.yaml", text, &Defaults::default())?;
//! let spec = fleet.entries()[0].spec();
//! assert_eq!(spec.chart.path, std::path::Path::new("prod/charts/web"));
//! # Ok::<(), chartwright_project::batch::FleetError>(())
//! ```

mod assignment;
pub mod baseline;
pub mod batch;
mod changes;
mod declaration;
mod dependencies;
pub mod discovery;
mod found;
pub mod git;
pub mod gitops;
mod inputs;
mod manifest_files;
mod merge_keys;
pub mod paths;
mod project;
mod selection;
mod settings;
pub mod sources;
mod spec;
mod yaml_file;

use assignment::AssignmentKind;
pub use assignment::{Assignment, SuppliedValue};
pub use changes::Changes;
pub use dependencies::load_with_dependencies;
pub use found::{Found, Gap, ManifestSet, Place, Problem, Unknown};
pub use inputs::{CachedDependency, Failure, Inputs, LocalFiles, Workspace};
pub use manifest_files::manifest_files;
pub use paths::Bounds;
pub use project::{Project, Selection};
pub use settings::{
    Cluster, Environment, Label, Level, LevelSetting, NamedFile, Patterns, Settings, Target,
};
pub use spec::{
    ApplyOptions, ChartSource, CrdUpgrade, IgnoredFields, Installer, ReleaseSpec, ValuesLayer,
};
