//! Suggestions for misspelt names.

use crate::phrases::quoted;

/// No real name is longer, and comparing costs the product of the lengths.
const LONGEST_NAME: usize = 100;

/// The candidate that `written` most likely misspells, if any is close enough.
pub fn nearest<'c>(
    written: &str,
    candidates: impl IntoIterator<Item = &'c str>,
) -> Option<&'c str> {
    if written.len() > LONGEST_NAME {
        return None;
    }
    let written = folded(written);
    let allowed_edits = written.len() / 3;
    candidates
        .into_iter()
        .filter(|candidate| candidate.len() <= LONGEST_NAME)
        .map(|candidate| (strsim::osa_distance(&written, &folded(candidate)), candidate))
        .filter(|(edits, _)| *edits <= allowed_edits.min(3))
        .min_by_key(|(edits, _)| *edits)
        .map(|(_, candidate)| candidate)
}

/// The help for a slip of the pen.
pub fn did_you_mean(meant: &str) -> String {
    format!("did you mean {}?", quoted(meant))
}

/// Case and word separators are the commonest slips, so they cost nothing.
fn folded(name: &str) -> String {
    name.replace(['-', '_'], "").to_lowercase()
}
