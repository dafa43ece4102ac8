//! Finds the releases that charts' folders imply, and those that the settings list.

mod charts;
pub(crate) mod environments;
pub(crate) mod listed;
mod walk;

pub use self::charts::LocalChart;
pub(crate) use self::charts::charts;
pub use self::walk::files;
