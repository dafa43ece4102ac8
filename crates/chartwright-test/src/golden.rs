//! Golden files: the whole output of a release, as it was approved.

use std::fmt::Display;
use std::path::Path;
use std::time::{Duration, SystemTime};
use std::{env, fs};

use chartwright::internal::{ReleaseBuilderInternals, write_file};
use chartwright::{Release, ReleaseBuilder};
use chartwright_yaml::secrets::mask_yaml;
use chartwright_yaml::terminal::escape_controls;

use crate::diff;

/// Set to anything but an empty string, it makes [`assert_golden`] write its file.
const UPDATE_VARIABLE: &str = "UPDATE_GOLDEN";

/// Asserts that `actual` is the text in `file`, whichever line endings the file was checked out with.
///
/// With the environment variable `UPDATE_GOLDEN` set, it writes the file instead.
#[track_caller]
pub fn assert_golden(actual: impl Display, file: impl AsRef<Path>) {
    assert_explained(&actual.to_string(), file.as_ref(), |_| None);
}

/// The same. `explain` is given the expected text, and may know better advice than to update it.
#[track_caller]
pub(crate) fn assert_explained(
    actual: &str,
    file: &Path,
    explain: impl FnOnce(&str) -> Option<&'static str>,
) {
    if env::var_os(UPDATE_VARIABLE).is_some_and(|value| !value.is_empty()) {
        return write_file(file, actual.as_bytes()).unwrap_or_else(|error| panic!("{error}"));
    }
    let advice = format!("run with {UPDATE_VARIABLE}=1 to write it");
    let expected = match fs::read(file) {
        Ok(stored) => String::from_utf8_lossy(&stored).replace("\r\n", "\n"),
        Err(cause) => panic!("cannot read {}: {cause}; {advice}", file.display()),
    };
    let actual = actual.replace("\r\n", "\n");
    if expected != actual {
        let diff = diff::unified(&mask_yaml(&expected), &mask_yaml(&actual));
        let diff =
            if diff.is_empty() { "only secrets differ".into() } else { escape_controls(&diff) };
        let cause = explain(&expected).map(|it| format!(" {it}, and then")).unwrap_or(";".into());
        panic!("the output differs from {}{cause} {advice}\n{diff}", file.display());
    }
}

/// Says so if all that differs from `expected` would differ again at the next render.
pub(crate) fn unsteady_cause(
    settings: &ReleaseBuilder,
    release: &Release,
    has_given_time: bool,
    expected: &str,
) -> Option<&'static str> {
    let is_random = release.used_randomness() && !settings.has_given_randomness();
    let is_timed = release.used_clock() && !has_given_time;
    let advice = match (is_random, is_timed) {
        (true, false) => "only in random text: set a seed with `.seed(1)`",
        (false, true) => "only in the time: set one with `.now(…)`",
        (true, true) => {
            "only in random text and the time: set a seed with `.seed(1)` and a time with `.now(…)`"
        }
        (false, false) => return None,
    };
    // A short random text may come out the same twice, so there are several renders.
    let others = (1..=3).map(|draw| {
        let time = SystemTime::UNIX_EPOCH + Duration::from_secs(draw * 123_456_789);
        let other = if is_random { settings.clone().seed(draw) } else { settings.clone() };
        let other = if is_timed { other.now(time) } else { other };
        Some(other.render().ok()?.to_string())
    });
    let (actual, others) = (release.to_string(), others.collect::<Option<Vec<_>>>()?);
    let unsteady =
        Vec::from_iter(others.iter().flat_map(|other| diff::changed_lines(other, &actual)));
    let is_unsteady = |line| unsteady.iter().any(|lines| lines.contains(&line));
    let mut changed = diff::changed_lines(expected, &actual).into_iter();
    changed.all(|mut lines| !lines.is_empty() && lines.all(is_unsteady)).then_some(advice)
}
