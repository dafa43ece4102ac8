//! A value that the user gave and that no template can read: as a rule, a misspelt or misplaced key.

use std::cell::LazyCell;

use chartwright::internal::{ErrorInternals, TreeInternals, ValuesInternals};
use chartwright::trace::UnreadValue;
use chartwright::{Chart, Error, ErrorKind, ReleaseBuilder, Sources, Tree, Values};
use chartwright_kube::phrases::quoted;
use chartwright_kube::spelling::{did_you_mean, nearest};

use super::values::{at_key, each_entry, holds_anchor, replace_key, shares_stem};
use super::{Findings, boolean_key, misspelt_value};
use crate::analysis::{Analysis, Written};
use crate::code::Code;
use crate::diagnostic::{Diagnostic, Fix, Related};
use crate::edits::{applied, in_source, yaml};
use crate::finding::Finding;

/// A file with more is meant for another chart, and the first ones show that.
const MOST_REPORTED: usize = 50;

pub(super) struct Unread {
    diagnostic: Diagnostic,
    /// The path of the key that was probably meant.
    meant: Option<String>,
    /// Whether the chart's own values have the key. It is then a template that misspells it.
    has_default: bool,
}

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    if analysis.settings().is_none_or(|it| it.user_values().as_map().is_empty()) {
        return;
    }
    let suspect = analysis.settings().filter(|_| !analysis.written().is_some_and(reads_all));
    let unread = suspect.into_iter().flat_map(find).map(|it| it.diagnostic);
    let unread = Vec::from_iter(unread);
    let mut misspelt = handed_on(analysis);
    misspelt.retain(|it| !unread.iter().any(|other| other.location == it.location));
    findings.add_placed(unread.into_iter().chain(misspelt));
}

/// Whether the templates plainly read every value of the user's, which saves the full search.
fn reads_all(written: Written<'_>) -> bool {
    let mut is_read = true;
    each_entry(written.settings.user_values().as_map(), |path, value| {
        let has_entries = value.as_map().is_some_and(|it| !it.is_empty());
        is_read &= has_entries || written.usage.paths.is_surely_read(path);
    });
    is_read
}

/// The misspelt keys that only `toYaml` or the like reads.
fn handed_on(analysis: &Analysis) -> Vec<Diagnostic> {
    let Some((written, rendering)) = analysis.written().zip(analysis.rendering()) else {
        return Vec::new();
    };
    let sources = rendering.release.sources();
    let describe = |value: misspelt_value::Misspelt| {
        let (key, above) = value.path.split_last()?;
        // Where the key gets into an object, the API server's verdict says more.
        let mut fields = analysis.validation().iter().filter_map(|it| it.field.as_deref());
        if fields.any(|field| field.rsplit('.').next() == Some(key)) {
            return None;
        }
        let meant = [above, std::slice::from_ref(&value.meant)].concat().join(".");
        let message = format!("the chart knows no {}", quoted(&value.path.join(".")));
        let finding = Finding::general(Code::UnreadValue, message).help(did_you_mean(&meant));
        let finding = finding.label("no template asks for this key");
        let fix = replace_key(value.origin, key, &value.meant, sources, false);
        Some(Diagnostic { fix, ..at_key(&finding, value.origin, sources) })
    };
    misspelt_value::find(analysis, written, rendering)
        .into_iter()
        .filter_map(describe)
        .take(MOST_REPORTED)
        .collect()
}

pub(super) fn find(settings: &ReleaseBuilder) -> Vec<Unread> {
    let sources = settings.sources();
    let defaults = LazyCell::new(|| {
        let merged = settings.clone().values(Values::new()).merged_values();
        merged.map(|merged| merged.values).unwrap_or_default()
    });
    let describe = |value: UnreadValue| {
        let message = format!("no template reads {}", quoted(&value.path.join(".")));
        let has_default = defaults.get_path(value.path.iter().map(String::as_str)).is_some();
        // The other defaults may be just as dead.
        let known = if has_default { &Tree::default() } else { &*defaults };
        let meant = meant(&value, known, settings.chart());
        let help = meant.as_deref().map(|path| match has_default {
            true => {
                format!("the chart has a default for it, but its templates read {}", quoted(path))
            }
            false => did_you_mean(path),
        });
        let finding = Finding { help, ..Finding::general(Code::UnreadValue, message) };
        let mut diagnostic = at_key(&finding.label("this has no effect"), value.origin, &sources);
        diagnostic.fix = meant.as_deref().filter(|_| !has_default).and_then(|meant| {
            rename(&value, meant, &sources).or_else(|| reindent(&value, meant, &sources))
        });
        Unread { diagnostic, meant, has_default }
    };
    let unread = settings.unread_values().into_iter();
    let unread = unread.filter(|value| {
        let key = value.path.last().map_or("", String::as_str);
        // Such a key is unread because it became a boolean, and `boolean-key` says so.
        !boolean_key::is_respelt(key, value.origin, &sources)
            && !is_for_a_parent(value)
            && !given(value, settings.user_values()).is_some_and(|it| holds_anchor(it, &sources))
    });
    unread.take(MOST_REPORTED).map(describe).collect()
}

impl Unread {
    /// Whether the render failed for want of the key that was meant.
    pub fn explains(&self, error: &Error) -> bool {
        let Some(key) = self.meant.as_deref().and_then(|path| path.rsplit('.').next()) else {
            return false;
        };
        let is_named = match (error.kind(), error.location()) {
            (ErrorKind::Schema, _) => {
                let first = error.violations().iter().find(|it| !it.has_causes);
                first.is_some_and(|violation| violation.missing.iter().any(|name| name == key))
            }
            (_, Some(place)) => place.excerpt.contains(&format!(".{key}")),
            _ => false,
        };
        is_named && !self.has_default
    }

    pub fn take_blame(self, failure: &mut Diagnostic) {
        let Diagnostic { location, message, help, label, fix, .. } = self.diagnostic;
        let former = std::mem::replace(&mut failure.location, location);
        let note = "the value is missed here".to_owned();
        failure.related.splice(..0, former.map(|location| Related { location, note }));
        failure.notes.push(message);
        (failure.help, failure.label, failure.fix) = (help, label, fix);
    }
}

/// A key can be renamed only if the one that was meant is in the same map.
fn rename(value: &UnreadValue, meant: &str, sources: &Sources) -> Option<Fix> {
    let (key, above) = value.path.split_last()?;
    let new = above
        .iter()
        .try_fold(meant, |rest, key| rest.strip_prefix(key.as_str())?.strip_prefix('.'))?;
    replace_key(value.origin, key, new, sources, false).filter(|_| !new.contains('.'))
}

/// Moves a key to the left or the right, if that gives it the path that was meant.
fn reindent(value: &UnreadValue, meant: &str, sources: &Sources) -> Option<Fix> {
    let text = sources.get(value.origin.source)?.text();
    let has_meant = |text: &[u8]| Values::from_yaml(text).is_ok_and(|it| it.get(meant).is_some());
    if meant.rsplit('.').next() != value.path.last().map(String::as_str) || has_meant(text) {
        return None;
    }
    let shifts = |columns| yaml::shifts(text, value.origin.offset as usize, columns);
    let moves = [-2, 2, -4, 4].into_iter().flat_map(shifts).flatten();
    let moves = moves.filter(|changes| applied(text, changes).is_some_and(|it| has_meant(&it)));
    let fix = |changes| Fix::in_sources(&in_source(value.origin.source, changes), sources, false);
    Fix::first_of(moves.take(2).map(fix))
}

/// A chart's `enabled` is there for the `condition` of a parent.
fn is_for_a_parent(value: &UnreadValue) -> bool {
    value.path == ["enabled"]
}

fn given<'v>(value: &UnreadValue, values: &'v Values) -> Option<&'v Tree> {
    let mut keys = value.path.iter().map(String::as_str);
    values.as_map().get(keys.next()?)?.get_path(keys)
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
    nearest(key, siblings()).map(beside).or_else(|| namesake(&value.path, defaults)).or_else(|| {
        siblings().filter(|it| shares_stem(key, it)).min_by_key(|it| it.len()).map(beside)
    })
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
