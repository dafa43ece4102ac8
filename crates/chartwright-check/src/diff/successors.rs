//! The key of the new chart that has taken the place of one of the old chart's.

use std::collections::BTreeSet;

use chartwright::Tree;
use chartwright::internal::TreeInternals;
use chartwright_kube::spelling::nearest;
use chartwright_kube::update::ObjectChange;

use super::causes::Causes;
use super::changed_values::{NEW, OLD};
use crate::rules::each_entry;

/// The value that the new chart prints in a field where the old one printed the value at `path`.
pub(super) fn by_field(
    path: &str,
    differences: &[ObjectChange<'_>],
    causes: &Causes<'_>,
) -> Option<String> {
    let fields = differences.iter().flat_map(|it| &it.fields);
    fields.filter(|it| it.old.is_some() && it.new.is_some()).find_map(|field| {
        let before = causes.printed_paths(OLD, field.old_field);
        let rest = before.iter().find_map(|it| {
            it.strip_prefix(path).filter(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
        })?;
        let after = causes.printed_paths(NEW, field.new_field);
        let [gone, come] = [(&before, &after), (&after, &before)]
            .map(|(own, other)| BTreeSet::from_iter(own.iter().filter(|it| !other.contains(it))));
        // In a field of several such values, nothing says which stands for which.
        let successor = come.first().filter(|_| gone.len() == 1 && come.len() == 1)?;
        successor.strip_suffix(rest).map(str::to_owned)
    })
}

/// Of the keys that only the new chart has `defaults` for, the one nearest to `old`: by its name,
/// by its default, or in spelling.
pub(super) fn by_name(old: &[&str], defaults: &[Tree; 2]) -> Option<String> {
    let (key, above) = old.split_last()?;
    let mut added = Vec::new();
    each_entry(defaults[NEW].as_map()?, |path, default| {
        if defaults[OLD].get_path(path.iter().copied()).is_none() {
            added.push((path.to_vec(), default));
        }
    });
    let words = old.concat().to_lowercase();
    let distance = |path: &[&str]| {
        let foreign = path.iter().filter(|it| !words.contains(&it.to_lowercase())).count();
        let lost = above.iter().filter(|it| !path.contains(it)).count();
        (foreign + lost, path.len())
    };
    // Two keys that fit equally well name no successor.
    let closest = |fits: &dyn Fn(&[&str], &Tree) -> bool| {
        let fitting = added.iter().filter(|(path, default)| fits(path, default));
        let mut ranked = Vec::from_iter(fitting.map(|(path, _)| (distance(path), path)));
        ranked.sort();
        match ranked[..] {
            [(best, _), (second, _), ..] if best == second => None,
            [((0..=2, _), path), ..] => Some(path.join(".")),
            _ => None,
        }
    };
    let last = |path: &[&str]| path.last().map(|it| it.to_lowercase()).unwrap_or_default();
    let is_sibling = |path: &[&str]| path.split_last().is_some_and(|(_, rest)| rest == above);
    let siblings = added.iter().filter(|it| is_sibling(&it.0)).map(|(path, _)| path[above.len()]);
    let (respelt, lower) = (nearest(key, siblings), key.to_lowercase());
    let stem = lower.trim_end_matches('s');
    let old_default = defaults[OLD].get_path(old.iter().copied()).filter(|it| is_telling(it));

    closest(&|path, _| path.concat().to_lowercase() == words || path.ends_with(old))
        .or_else(|| {
            closest(&|path, _| last(path) == lower && distance(path).0 <= 2 && *key != "enabled")
        })
        .or_else(|| closest(&|_, default| Some(default) == old_default))
        .or_else(|| closest(&|path, _| is_sibling(path) && path.last().copied() == respelt))
        .or_else(|| {
            closest(&|path, _| is_sibling(path) && stem.len() > 3 && last(path).contains(stem))
        })
        .or_else(|| closest(&|path, _| last_word(key).is_some_and(|word| last(path) == word)))
}

/// Whether few keys have this default by chance.
fn is_telling(default: &Tree) -> bool {
    default.as_str().is_some_and(|it| !it.is_empty())
        || default.as_f64().is_some_and(|it| it > 1.0)
        || default.entries().next().is_some()
}

/// `password` of `dbPassword`.
fn last_word(key: &str) -> Option<String> {
    Some(key[key.rfind(char::is_uppercase)?..].to_lowercase())
}
