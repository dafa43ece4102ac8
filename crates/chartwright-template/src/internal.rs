//! What the other chartwright crates need and users do not.

pub use crate::helm_version::commands::CommandDifferences;
pub use crate::helm_version::rendering::RenderingDifferences;
pub use crate::host::Variability;
pub use crate::value::size_in_memory;
