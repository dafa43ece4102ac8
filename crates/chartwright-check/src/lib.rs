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
pub mod batch;
mod blame;
mod cel;
mod checker;
mod code;
mod containers;
mod content;
mod custom;
mod decode;
mod diagnostic;
mod encoding;
mod explore;
mod field;
mod finding;
mod input;
mod line_ends;
pub mod lint;
mod object;
mod phrases;
mod placement;
mod quantity;
mod report;
mod rules;
mod schema;
mod selector;
mod spelling;
mod traps;
mod validate;

pub use adjustment::Adjustment;
pub use checker::Checker;
pub use code::{Code, Severity, UnknownCode};
pub use diagnostic::{Diagnostic, Location, Related};
pub use explore::{Exploration, MissedBranch, Reach};
pub use placement::{Binding, Cluster, ClusterError, Placement};
pub use report::Report;
