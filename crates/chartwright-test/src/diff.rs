//! Differences between two texts.

use std::ops::Range;
use std::time::Duration;

use similar::{DiffTag, TextDiff};

/// After this the diff is coarser, so that huge and unlike texts do not hold up a report.
const TIME_LIMIT: Duration = Duration::from_millis(500);

/// The runs of lines of `new` that `old` lacks. An empty one stands for lines that only `old` has.
pub(crate) fn changed_lines(old: &str, new: &str) -> Vec<Range<usize>> {
    let [old, new] = [old, new].map(|text| Vec::from_iter(text.lines()));
    let diff = TextDiff::configure().timeout(TIME_LIMIT).diff_slices(&old, &new);
    diff.ops().iter().filter(|it| it.tag() != DiffTag::Equal).map(|it| it.new_range()).collect()
}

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
