//! Help for a misspelt name of a function, template or field.

use chartwright_yaml::spelling;

use crate::Error;

/// Adds the candidate nearest to `name` as help, if one is near enough to be what was meant.
pub(crate) fn suggest<'c>(
    error: Error,
    name: &[u8],
    candidates: impl Iterator<Item = &'c [u8]>,
) -> Error {
    let others = candidates.filter(|candidate| *candidate != name);
    let mut others: Vec<_> = others.filter_map(|other| str::from_utf8(other).ok()).collect();
    // The candidates may come from a hash map, and the help must not vary between runs.
    others.sort_unstable();
    match spelling::nearest(&String::from_utf8_lossy(name), others) {
        Some(meant) => error.with_help(format!("did you mean `{meant}`?")),
        None => error,
    }
}
