//! The first line is a version constraint, and the rest a version to hold against it.
#![no_main]

use chartwright::internal::semver::{Constraint, Version};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (constraint, version) = text.split_once('\n').unwrap_or((text, "1.2.3"));
    _ = Version::parse_strict(version);
    if let (Ok(constraint), Ok(version)) = (Constraint::parse(constraint), Version::parse(version))
    {
        constraint.matches(&version);
    }
});
