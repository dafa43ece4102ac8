//! Finds what Kubernetes will refuse or leave pending in a chart, and the line to blame.

mod code;
mod content;
mod diagnostic;
mod field;
mod finding;
mod object;
mod placement;
mod quantity;
mod selector;
mod spelling;

pub use code::{Code, Severity, UnknownCode};
pub use diagnostic::{Diagnostic, Location, Related};
pub use placement::{Binding, Cluster, ClusterError, Placement};
