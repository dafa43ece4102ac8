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
    let name = String::from_utf8_lossy(name);
    let meant = spelling::nearest(&name, others.iter().copied())
        .or_else(|| with_other_prefix(&name, &others))
        .or_else(|| shortened(&name, &others));
    match meant {
        Some(meant) => error.with_help(format!("did you mean `{meant}`?")).with_meant(meant),
        None => error,
    }
}

/// The only one that differs before the first dot alone, as in a template from another chart.
fn with_other_prefix<'c>(name: &str, candidates: &[&'c str]) -> Option<&'c str> {
    let (_, rest) = name.split_once('.').filter(|_| !name.contains('/'))?;
    let mut alike =
        candidates.iter().filter(|it| it.split_once('.').is_some_and(|it| it.1 == rest));
    alike.next().copied().filter(|_| alike.next().is_none())
}

/// The longest one that is left when a few adjacent letters go, as `lower` is of `lowercase`.
fn shortened<'c>(name: &str, candidates: &[&'c str]) -> Option<&'c str> {
    const MOST_DROPPED: usize = 4;
    let is_left = |candidate: &&str| {
        let kept = name.bytes().zip(candidate.bytes()).take_while(|(a, b)| a == b).count();
        let dropped = name.len().saturating_sub(candidate.len());
        (1..=MOST_DROPPED.min(kept)).contains(&dropped)
            && name.as_bytes().ends_with(&candidate.as_bytes()[kept..])
    };
    candidates.iter().copied().filter(is_left).max_by_key(|it| it.len())
}
