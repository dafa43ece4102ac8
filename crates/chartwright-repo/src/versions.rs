//! Choosing among the versions of a chart.

use chartwright::internal::semver::{Constraint, Version};

use crate::{Error, Result};

/// The candidate that is spelled as `wanted`, or else the newest that `wanted` allows as a
/// constraint. With nothing wanted, the newest that is no pre-release.
pub(crate) fn choose<'a, T>(
    candidates: &'a [T],
    version_of: impl Fn(&T) -> &str,
    wanted: Option<&str>,
) -> Result<Option<&'a T>> {
    if let Some(exact) = candidates.iter().find(|one| Some(version_of(one)) == wanted) {
        return Ok(Some(exact));
    }
    let constraint = constraint(wanted.unwrap_or("*"))?;
    let parsed =
        candidates.iter().filter_map(|one| Some((Version::parse(version_of(one)).ok()?, one)));
    let allowed = parsed.filter(|(version, _)| constraint.matches(version));
    // Backwards, so that the first of equal versions wins.
    Ok(allowed.rev().max_by(|a, b| a.0.cmp(&b.0)).map(|(_, one)| one))
}

/// Whether it is one whole version, and no range.
pub(crate) fn is_exact(text: &str) -> bool {
    Version::parse_strict(text.trim_start_matches(['=', 'v'])).is_ok()
}

pub(crate) fn constraint(text: &str) -> Result<Constraint> {
    Constraint::parse(text)
        .map_err(|_| Error::invalid(format!("{text:?} is neither a version nor a constraint")))
}

pub(crate) fn allows(constraint_text: &str, version: &str) -> Result<bool> {
    let constraint = constraint(constraint_text)?;
    let matches = Version::parse(version).is_ok_and(|version| constraint.matches(&version));
    Ok(matches || constraint_text == version)
}

/// Whether `actual` is the `stated` version. A leading `v` does not count, nor does build metadata
/// that only one of them has.
pub(crate) fn is_same(stated: &str, actual: &str) -> bool {
    let builds = stated.split_once('+').zip(actual.split_once('+'));
    let is_same_build = builds.is_none_or(|(stated, actual)| stated.1 == actual.1);
    match (Version::parse(stated), Version::parse(actual)) {
        (Ok(stated), Ok(actual)) => stated.cmp(&actual).is_eq() && is_same_build,
        _ => stated == actual,
    }
}

/// The error for a chart whose `available` versions hold none that is wanted.
pub(crate) fn none_matches<'a>(
    chart: &str,
    wanted: Option<&str>,
    available: impl Iterator<Item = &'a str>,
) -> Error {
    let newest = available.max_by_key(|version| Version::parse(version).ok());
    Error::not_found(match (wanted, newest) {
        (_, None) => format!("{chart} has no versions"),
        (Some(wanted), Some(newest)) => {
            format!("{chart} has no version matching {wanted:?} (its newest is {newest})")
        }
        (None, Some(newest)) => {
            format!("{chart} has only pre-releases, such as {newest}; use --devel or --version")
        }
    })
}
