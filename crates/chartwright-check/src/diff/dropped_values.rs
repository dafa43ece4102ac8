//! Values of the user's that the old chart read and the new one ignores.

use std::collections::BTreeSet;

use chartwright::internal::{TreeInternals, ValuesInternals};
use chartwright::trace::UnreadValue;
use chartwright::{ReleaseBuilder, Tree, Values};
use chartwright_kube::phrases::quoted;
use chartwright_kube::spelling::nearest;
use chartwright_kube::update::ObjectChange;

use super::causes::Causes;
use super::changed_values::{NEW, OLD};
use super::sides::Side;
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::finding::Finding;
use crate::rules::{at_key, each_entry, unread_values};

/// A file with more is meant for another chart, and the first ones show that.
const MOST_REPORTED: usize = 50;

/// Also the values that are given for the first time and that no template reads.
pub(super) fn diagnostics(
    sides: [&Side; 2],
    differences: &[ObjectChange<'_>],
    causes: &Causes<'_>,
) -> Vec<Diagnostic> {
    let (Some(old), Some(new)) = (&sides[OLD].settings, &sides[NEW].settings) else {
        return Vec::new();
    };
    let unread = new.unread_values();
    if unread.is_empty() {
        return Vec::new();
    }
    let unread_before = old.clone().values(new.user_values().clone()).unread_values();
    let defaults = [old, new].map(defaults);
    // A release's Secret has the defaults of its subcharts, and not their templates.
    let is_stored = sides[OLD].analysis.rendering().is_none();
    let was_read = |value: &UnreadValue| {
        let has_default = |side: usize| defaults[side].get_path(keys(value)).is_some();
        !unread_before.iter().any(|it| value.path.starts_with(&it.path))
            && (!is_stored || has_default(OLD) || old.chart().metadata().dependencies.is_empty())
            || is_stored && has_default(OLD) && !has_default(NEW)
    };
    let (dropped, never_read): (Vec<_>, Vec<_>) = unread.iter().partition(|it| was_read(it));
    let sources = new.sources();
    let describe = |value: &UnreadValue| {
        let path = value.path.join(".");
        let successor = printed_in_its_place(&path, differences, causes)
            .or_else(|| new_namesake(value, &defaults));
        let message = format!("the old chart read {}, and the new one ignores it", quoted(&path));
        let help = match successor {
            Some(key) => format!("{} has taken its place", quoted(&key)),
            None => "see the chart's release notes for what has become of it".to_owned(),
        };
        let finding = Finding::general(Code::DroppedValue, message).help(help);
        at_key(&finding.label("this no longer has an effect"), value.origin, &sources)
    };
    let mut found = Vec::from_iter(dropped.into_iter().take(MOST_REPORTED).map(describe));

    let was_given = |value: &UnreadValue| {
        let first = old.user_values().as_map().get(&value.path[0]);
        first.is_some_and(|it| it.get_path(keys(value).skip(1)).is_some())
    };
    let added = never_read.into_iter().filter(|it| !it.path.is_empty() && !was_given(it));
    let added = Vec::from_iter(added.filter_map(|it| sources.locate(it.origin)));
    if !added.is_empty() {
        found.extend(unread_values(&sides[NEW].analysis).into_iter().filter(|diagnostic| {
            let mut places = diagnostic.location.iter();
            places.any(|at| added.iter().any(|it| (&it.file, it.line) == (&at.file, at.line)))
        }));
    }
    found
}

fn keys(value: &UnreadValue) -> impl Iterator<Item = &str> {
    value.path.iter().map(String::as_str)
}

fn defaults(settings: &ReleaseBuilder) -> Tree {
    settings.clone().values(Values::new()).merged_values().map(|it| it.values).unwrap_or_default()
}

/// The value that the new chart prints in a field where the old one printed the value at `path`.
fn printed_in_its_place(
    path: &str,
    differences: &[ObjectChange<'_>],
    causes: &Causes<'_>,
) -> Option<String> {
    let mut fields = differences.iter().flat_map(|it| &it.fields);
    fields.find_map(|field| {
        let before = causes.printed_paths(OLD, field.old_field);
        let rest = before.iter().find_map(|it| {
            it.strip_prefix(path).filter(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
        })?;
        let after = causes.printed_paths(NEW, field.new_field);
        let others = BTreeSet::from_iter(after.into_iter().filter(|it| !before.contains(it)));
        // In a file of many values, nothing says which stands for which.
        let successor = others.first().filter(|_| others.len() == 1)?;
        Some(successor.strip_suffix(rest).unwrap_or(successor).to_owned())
    })
}

/// The key that only the new chart has a default for, and that is nearest: by its name, by its
/// default, or in spelling.
fn new_namesake(value: &UnreadValue, defaults: &[Tree; 2]) -> Option<String> {
    let (key, above) = value.path.split_last()?;
    let old_default = defaults[OLD].get_path(keys(value));
    let mut added = Vec::new();
    each_entry(defaults[NEW].as_map()?, |path, default| {
        if defaults[OLD].get_path(path.iter().copied()).is_none() {
            added.push((path.to_vec(), default));
        }
    });
    let shared =
        |path: &[&str]| path.iter().filter(|it| keys(value).any(|key| key == **it)).count();
    let closest = |fits: &dyn Fn(&[&str], &Tree) -> bool| {
        let fitting = added.iter().filter(|(path, default)| fits(path, default));
        let ranked = fitting.map(|(path, _)| (path.len().abs_diff(shared(path)), path));
        let mut ranked = Vec::from_iter(ranked);
        ranked.sort();
        match ranked[..] {
            [(best, _), (second, _), ..] if best == second => None,
            _ => ranked.first().map(|(_, path)| path.join(".")),
        }
    };
    let is_sibling = |path: &[&str]| path.split_last().is_some_and(|(_, rest)| rest == above);
    let is_telling = |default: &Tree| {
        default.as_str().is_some_and(|it| !it.is_empty())
            || default.as_f64().is_some_and(|it| it > 1.0)
            || default.entries().next().is_some()
    };
    let siblings =
        added.iter().filter(|(path, _)| is_sibling(path)).map(|(path, _)| path[above.len()]);
    let (lower, respelt) = (key.to_lowercase(), nearest(key, siblings));
    let words = value.path.concat().to_lowercase();
    closest(&|path, _| path.last() == Some(&key.as_str()) || path.concat().to_lowercase() == words)
        .or_else(|| closest(&|_, default| is_telling(default) && Some(default) == old_default))
        .or_else(|| {
            closest(&|path, _| {
                let other = path[path.len() - 1];
                let stem = lower.trim_end_matches('s');
                is_sibling(path)
                    && (Some(other) == respelt
                        || stem.len() > 3 && other.to_lowercase().contains(stem))
            })
        })
}
