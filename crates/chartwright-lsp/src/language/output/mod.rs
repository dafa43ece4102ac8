//! What the chosen values make of the templates.

pub mod kubernetes;
mod run;
mod sketch;

pub use self::run::{Record, Run};
pub use self::sketch::{Place, places};
