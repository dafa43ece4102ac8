//! The objects that templates see, with the types and methods that they have in Go.

mod api_versions;
mod capabilities;
mod chart;
mod files;
mod kube_version;
mod values;

pub(crate) use capabilities::{Cluster, capabilities};
pub(crate) use chart::{ChartOverrides, chart};
pub(crate) use files::files;
pub use kube_version::KubeVersion;
pub(crate) use values::VALUES;
