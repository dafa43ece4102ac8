//! Functions that are built on a library: patterns, versions, dates, cryptography and URLs.

#[cfg(feature = "crypto")]
mod crypto;
mod hashes;
mod random;
pub mod regex;
pub mod semver;
#[cfg(test)]
mod tests;
mod time;
mod url;

pub use time::parse_duration;
#[cfg(feature = "toml")]
pub(super) use time::parse_time;
pub use url::is_absolute_url;

#[cfg(feature = "crypto")]
pub(super) use self::crypto::FAMILIES as CRYPTO;
#[cfg(not(feature = "crypto"))]
pub(super) use super::left_out::CRYPTO;
use crate::Function;

pub(super) static FAMILIES: &[&[Function]] = &[
    hashes::FUNCTIONS,
    random::FUNCTIONS,
    regex::FUNCTIONS,
    semver::FUNCTIONS,
    time::FUNCTIONS,
    url::FUNCTIONS,
];
