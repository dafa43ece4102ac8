//! Functions that are built on a library: patterns, versions, dates, cryptography and URLs.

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
pub(super) use time::parse_time;
pub use url::is_absolute_url;

use crate::Function;

pub(super) static FAMILIES: &[&[Function]] = &[
    crypto::CERTIFICATES,
    crypto::ENCRYPTION,
    crypto::PASSWORDS,
    hashes::FUNCTIONS,
    random::FUNCTIONS,
    regex::FUNCTIONS,
    semver::FUNCTIONS,
    time::FUNCTIONS,
    url::FUNCTIONS,
];
