//! Values of the user's that the old chart read and the new one ignores.

use chartwright::internal::{TreeInternals, ValuesInternals};
use chartwright::{ReleaseBuilder, Tree, Values};
use chartwright_kube::phrases::{listed, quoted};
use chartwright_kube::update::ObjectChange;

use super::causes::Causes;
use super::changed_values::{NEW, OLD};
use super::sides::Side;
use super::successors::{by_field, by_name};
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::finding::Finding;
use crate::rules::{at_key, each_entry, unread_values};

/// A file with more is meant for another chart, and the first ones show that.
const MOST_REPORTED: usize = 50;
/// A map with more values than this is reported as a whole.
const MOST_APART: usize = 5;

/// Also the values that are given for the first time and that no template reads.
pub(super) fn diagnostics(
    sides: [&Side; 2],
    differences: &[ObjectChange<'_>],
    causes: &Causes<'_>,
) -> Vec<Diagnostic> {
    let (Some(old), Some(new)) = (&sides[OLD].settings, &sides[NEW].settings) else {
        return Vec::new();
    };
    // Most diffs have one chart or the same values, and the search reads every template.
    if old.user_values().as_map() == new.user_values().as_map() && has_same_templates(old, new) {
        return Vec::new();
    }
    let unread = new.unread_values();
    if unread.is_empty() {
        return Vec::new();
    }
    let unread_before = old.clone().values(new.user_values().clone()).unread_values();
    let defaults = [old, new].map(defaults);
    let was_read = |path: &[&str]| {
        let is_read = !unread_before.iter().any(|it| starts_with(path, &it.path));
        let [had_default, has_default] =
            defaults.each_ref().map(|it| it.get_path(path.iter().copied()).is_some());
        match sides[OLD].analysis.rendering() {
            Some(_) => is_read,
            // A release's Secret has the defaults of its subcharts, and not their templates.
            None => had_default && !has_default || is_read && mentions(old, path),
        }
    };
    let sources = new.sources();
    let describe = |path: &[&str], value: &Tree| {
        let key = path.join(".");
        let help = match (by_field(&key, differences, causes), by_name(path, &defaults)) {
            (Some(key), _) => format!("{} has taken its place", quoted(&key)),
            (_, Some(key)) => format!("by its name, {} has taken its place", quoted(&key)),
            _ => "see the chart's release notes for what has become of it".to_owned(),
        };
        let message = format!("the old chart read {}, and the new one ignores it", quoted(&key));
        let finding = Finding::general(Code::DroppedValue, message).help(help);
        at_key(&finding.label("this no longer has an effect"), value.origin, &sources)
    };

    let (mut found, mut added) = (Vec::new(), Vec::new());
    for value in &unread {
        let path = Vec::from_iter(value.path.iter().map(String::as_str));
        let Some(given) = value_at(new.user_values(), &path) else { continue };
        let mut dropped = leaves(&path, given);
        dropped.retain(|(path, _)| was_read(path));
        if dropped.is_empty() && value_at(old.user_values(), &path).is_none() {
            added.extend(sources.locate(value.origin));
        } else if found.len() >= MOST_REPORTED {
            break;
        } else if dropped.len() <= MOST_APART {
            found.extend(dropped.iter().map(|(path, value)| describe(path, value)));
        } else {
            let keys = Vec::from_iter(dropped.iter().map(|(path, _)| path.join(".")));
            let notes = vec![format!("it holds {}", listed(keys.iter().map(String::as_str)))];
            found.push(Diagnostic { notes, ..describe(&path, given) });
        }
    }
    if !added.is_empty() {
        found.extend(unread_values(&sides[NEW].analysis).into_iter().filter(|diagnostic| {
            let mut places = diagnostic.location.iter();
            places.any(|at| added.iter().any(|it| (&it.file, it.line) == (&at.file, at.line)))
        }));
    }
    found
}

/// Whether the two charts are made of the same files, but for their own `Chart.yaml`.
fn has_same_templates(old: &ReleaseBuilder, new: &ReleaseBuilder) -> bool {
    let charts = [old, new].map(|it| (it.chart(), it.sources()));
    let [old_files, new_files] = charts.each_ref().map(|(chart, sources)| {
        let metadata = chart.file("Chart.yaml").map(|it| it.source_number());
        let numbers = (0..).filter(move |&number| Some(number) != metadata);
        numbers.map_while(|number| Some(sources.get(number)?.text()))
    });
    let [old_list, new_list] = charts.each_ref().map(|(chart, _)| {
        chart
            .metadata()
            .dependencies
            .iter()
            .map(|it| (it.effective_name(), &it.condition, &it.tags))
    });
    old_files.eq(new_files) && old_list.eq(new_list)
}

fn starts_with(path: &[&str], start: &[String]) -> bool {
    path.get(..start.len()).is_some_and(|it| it == start)
}

fn mentions(settings: &ReleaseBuilder, path: &[&str]) -> bool {
    let field = format!(".{}", path.join("."));
    settings.chart().templates().any(|it| String::from_utf8_lossy(it.bytes()).contains(&field))
}

fn value_at<'v>(values: &'v Values, path: &[&str]) -> Option<&'v Tree> {
    let (first, rest) = path.split_first()?;
    values.as_map().get(*first)?.get_path(rest.iter().copied())
}

/// The value itself or, if it is a map, the values in it that are no maps.
fn leaves<'v>(path: &[&'v str], value: &'v Tree) -> Vec<(Vec<&'v str>, &'v Tree)> {
    let Some(map) = value.as_map().filter(|it| !it.is_empty()) else {
        return vec![(path.to_vec(), value)];
    };
    let mut leaves = Vec::new();
    each_entry(map, |below, value| {
        leaves.extend((!value.is_map()).then(|| ([path, below].concat(), value)));
    });
    leaves
}

fn defaults(settings: &ReleaseBuilder) -> Tree {
    settings.clone().values(Values::new()).merged_values().map(|it| it.values).unwrap_or_default()
}
