//! What the other chartwright crates need of [`HelmVersion`](crate::HelmVersion), which
//! `chartwright` shows to its users.

pub use crate::helm_version::commands::CommandDifferences;
pub use crate::helm_version::rendering::RenderingDifferences;
