//! A value that the user gave and that no template can read: as a rule, a misspelt or misplaced key.

use std::cell::LazyCell;

use chartwright::trace::UnreadValue;
use chartwright::{Chart, ReleaseBuilder, Sources, Tree, Values};

use super::{at_key, each_entry, written_at};
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::field::quoted;
use crate::finding::Finding;
use crate::spelling::nearest;

/// A file with more is meant for another chart, and the first ones show that.
const MOST_REPORTED: usize = 50;

pub(super) fn values(settings: &ReleaseBuilder) -> impl Iterator<Item = Diagnostic> {
    let sources = settings.sources();
    let defaults = LazyCell::new(|| {
        let merged = settings.clone().values(Values::new()).merged_values();
        merged.map(|merged| merged.values).unwrap_or_default()
    });
    let mut unread = settings.unread_values();
    unread.retain(|value| !holds_anchor(value, settings.user_values(), &sources));
    unread.into_iter().take(MOST_REPORTED).map(move |value| {
        let message = format!("no template reads {}", quoted(&value.path.join(".")));
        let finding = Finding::general(Code::UnreadValue, message).label("this has no effect");
        let finding = match meant(&value, &defaults, settings.chart()) {
            Some(path) => finding.help(format!("did you mean {}?", quoted(&path))),
            None => finding,
        };
        at_key(&finding, value.origin, &sources)
    })
}

/// A key that only gives an anchor a place is read through its aliases.
fn holds_anchor(value: &UnreadValue, values: &Values, sources: &Sources) -> bool {
    let is_anchored = |origin| written_at(origin, sources).windows(3).any(|it| it == b": &");
    let mut keys = value.path.iter().map(String::as_str);
    let given = keys.next().and_then(|first| values.as_map().get(first)?.get_path(keys));
    let mut found = is_anchored(value.origin);
    if let Some(map) = given.and_then(Tree::as_map) {
        each_entry(map, |_, entry| found |= is_anchored(entry.origin));
    }
    found
}

/// The path of the real key that is nearest: in spelling, or else in place.
fn meant(value: &UnreadValue, defaults: &Tree, chart: &Chart) -> Option<String> {
    let (key, above) = value.path.split_last()?;
    let beside =
        |key: &str| above.iter().map(String::as_str).chain([key]).collect::<Vec<_>>().join(".");
    let mut aliased = chart.metadata().dependencies.iter().filter(|_| above.is_empty());
    if let Some(subchart) = aliased.find(|it| it.name == *key && it.effective_name() != key) {
        return Some(subchart.effective_name().to_owned());
    }
    let siblings = defaults.get_path(above.iter().map(String::as_str)).and_then(Tree::as_map);
    let siblings = || {
        let all = value.asked.iter().chain(siblings.into_iter().flat_map(|map| map.keys()));
        all.map(String::as_str).filter(|sibling| sibling != key)
    };
    let shares_stem = |sibling: &&str| {
        let stem = key.trim_end_matches('s');
        stem.len().min(sibling.len()) > 3 && (sibling.starts_with(stem) || key.starts_with(sibling))
    };
    nearest(key, siblings())
        .map(beside)
        .or_else(|| namesake(&value.path, defaults))
        .or_else(|| siblings().filter(shares_stem).min_by_key(|it| it.len()).map(beside))
}

/// The default with the same last key that shares the most of the path. `a.b` may be one key by mistake.
fn namesake(path: &[String], defaults: &Tree) -> Option<String> {
    let keys: Vec<_> = path.iter().flat_map(|key| key.split('.')).collect();
    let mut best: Option<(usize, String)> = None;
    each_entry(defaults.as_map()?, |other, _| {
        if other.last() != keys.last() || other == path {
            return;
        }
        let shared = other.iter().filter(|key| keys.contains(key)).count();
        let distance = (other.len() + keys.len()).saturating_sub(2 * shared);
        if distance <= 2 && best.as_ref().is_none_or(|(least, _)| distance < *least) {
            best = Some((distance, other.join(".")));
        }
    });
    Some(best?.1)
}
