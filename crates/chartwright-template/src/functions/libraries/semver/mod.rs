//! Versions and version constraints, as Helm reads them.
//!
//! ```
//! use chartwright_template::semver::{Constraint, Version};
//!
//! let cluster = Version::parse("v1.27.3-gke.100")?;
//! assert!(Constraint::parse(">=1.19-0")?.matches(&cluster));
//! // A prerelease only meets a constraint that names one.
//! assert!(!Constraint::parse(">=1.19")?.matches(&cluster));
//! # Ok::<(), chartwright_template::semver::SemverError>(())
//! ```

mod constraint;
mod functions;
mod version;

use std::fmt;

pub use constraint::Constraint;
pub(super) use functions::FUNCTIONS;
pub use version::Version;

/// Why a text is not a version or a constraint.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SemverError {
    message: String,
}

impl SemverError {
    fn version(text: &str, reason: &str) -> Self {
        let message = format!("invalid semantic version {text:?}: {reason}");
        Self { message }
    }

    fn constraint(text: &str, reason: &str) -> Self {
        let message = format!("improper constraint {text:?}: {reason}");
        Self { message }
    }
}

impl fmt::Display for SemverError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for SemverError {}
