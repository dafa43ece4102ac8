//! Differences between two texts.

use std::time::Duration;

use similar::TextDiff;

/// After this the diff is coarser, so that huge and unlike texts do not hold up a report.
const TIME_LIMIT: Duration = Duration::from_millis(500);

pub(crate) fn unified(expected: &str, actual: &str) -> String {
    let only_one_ends_its_line = expected.ends_with('\n') != actual.ends_with('\n');
    TextDiff::configure()
        .timeout(TIME_LIMIT)
        .diff_lines(expected, actual)
        .unified_diff()
        .context_radius(2)
        .missing_newline_hint(only_one_ends_its_line)
        .header("Expected", "Actual")
        .to_string()
}
