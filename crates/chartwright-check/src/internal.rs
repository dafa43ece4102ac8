//! What the other chartwright crates need and users do not. None of it is promised to stay.

use chartwright::ReleaseBuilder;

use crate::checker::Checker;

/// A release with the `.Capabilities.APIVersions` that a check gives it.
pub fn as_installed(checker: &Checker, settings: &ReleaseBuilder) -> ReleaseBuilder {
    checker.options.with_served_apis(settings).0
}
