//! The wording of a suggestion for a misspelt name.

pub use chartwright_yaml::spelling::nearest;

use crate::phrases::quoted;

/// The help that names what was probably meant.
pub fn did_you_mean(meant: &str) -> String {
    format!("did you mean {}?", quoted(meant))
}
