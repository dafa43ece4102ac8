//! Finds what Kubernetes will refuse or leave pending in a chart, and the line to blame.
//!
//! ```
//! use chartwright_check::{Checker, Code};
//!
//! let claim = "\
//! apiVersion: v1
//! kind: PersistentVolumeClaim
//! metadata:
//!   name: data
//! spec:
//!   accessModes: [ReadWriteOnce]
//!   resources:
//!     requests:
//!       storage: 1Gi
//!       storageClassName: fast
//! ";
//! let report = Checker::new().manifests([("claim.yaml", claim)]);
//!
//! let finding = &report.diagnostics()[0];
//! assert_eq!(finding.code, Code::UnknownField);
//! assert_eq!(finding.location.as_ref().unwrap().line, 10);
//! assert_eq!(finding.help.as_deref(), Some("it belongs under `spec`: remove 4 spaces"));
//! ```

mod adjustment;
mod analysis;
pub mod batch;
mod blame;
mod checker;
mod code;
pub mod custom;
mod diagnostic;
pub mod diff;
mod edits;
mod explore;
mod finding;
pub mod fix;
#[doc(hidden)]
pub mod internal;
pub mod lint;
mod parallel;
mod policy;
mod registry;
mod report;
pub mod repository;
mod rules;
mod surroundings;

pub use adjustment::Adjustment;
pub use chartwright_kube::admission::{PodSecurity, UnknownPodSecurity};
pub use chartwright_kube::placement::{Binding, Cluster, ClusterError, Placement};
pub use checker::Checker;
pub use code::{Code, CustomCode, Severity, UnknownCode};
pub use diagnostic::{Diagnostic, Edit, Fix, Location, Related};
pub use explore::Exploration;
pub use report::{CheckedRelease, MissedBranch, ObjectCounts, Reach, Report};
pub use surroundings::{BadSchemaLocation, SchemaLocations};
