//! "Did you mean" for misspelt names.

/// No real name is longer, and comparing costs the product of the lengths.
const LONGEST_NAME: usize = 200;
const MOST_EDITS: usize = 3;

/// The candidate that `written` most likely misspells, if any is close enough.
///
/// Of those that are equally close, it is the first.
pub fn nearest<'c>(
    written: &str,
    candidates: impl IntoIterator<Item = &'c str>,
) -> Option<&'c str> {
    if written.len() > LONGEST_NAME {
        return None;
    }
    let written = folded(written);
    let allowed_edits = (written.len() / 3).min(MOST_EDITS);
    let edits = |candidate: &'c str| {
        let name = folded(candidate);
        let may_be_close = name.len().abs_diff(written.len()) <= allowed_edits;
        may_be_close.then(|| (strsim::osa_distance(&written, &name), candidate))
    };
    candidates
        .into_iter()
        .filter(|candidate| candidate.len() <= LONGEST_NAME)
        .filter_map(edits)
        .filter(|(edits, _)| *edits <= allowed_edits)
        .min_by_key(|(edits, _)| *edits)
        .map(|(_, candidate)| candidate)
}

/// The end of a message about `written`: ``; did you mean `name`?``, or nothing if none is close.
pub fn suggestion<'c>(written: &str, candidates: impl IntoIterator<Item = &'c str>) -> String {
    nearest(written, candidates)
        .map_or_else(String::new, |name| format!("; did you mean `{name}`?"))
}

/// Whether adding, removing, changing or swapping a character turns one name into the other.
pub fn is_one_edit_apart(left: &str, right: &str) -> bool {
    left.len().max(right.len()) <= LONGEST_NAME && strsim::osa_distance(left, right) == 1
}

/// Case and word separators are the commonest mistakes, so they count as no edit.
fn folded(name: &str) -> String {
    name.replace(['-', '_'], "").to_lowercase()
}
