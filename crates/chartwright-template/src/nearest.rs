//! "Did you mean" for misspelt names.

use crate::Error;

/// Longer names are not typed by hand, and comparing them costs the square of their length.
const LONGEST_NAME: usize = 200;

/// Adds the candidate nearest to `name` as help, if one is near enough to be what was meant.
pub(crate) fn suggest<'c>(
    error: Error,
    name: &[u8],
    candidates: impl Iterator<Item = &'c [u8]>,
) -> Error {
    if name.len() > LONGEST_NAME {
        return error;
    }
    let allowed = (name.len() / 4).clamp(1, 3);
    let folded = |name: &[u8]| String::from_utf8_lossy(name).to_lowercase();
    let wanted = folded(name);
    let nearest = candidates
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= allowed && *candidate != name)
        .map(|candidate| (strsim::osa_distance(&wanted, &folded(candidate)), candidate))
        .min();
    match nearest {
        Some((distance, candidate)) if distance <= allowed => {
            error.with_help(format!("did you mean `{}`?", String::from_utf8_lossy(candidate)))
        }
        _ => error,
    }
}
