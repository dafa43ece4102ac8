//! A key of the user's that is nearly a real one, in values that the chart hands on whole.
//!
//! Such a key is read, by `toYaml` or `tpl`, so only its spelling tells that it is a mistake.

use chartwright::internal::{ChartInstance, TreeMap, ValuesInternals};
use chartwright::{Origin, Tree, Values};
use chartwright_kube::spelling::nearest;
use chartwright_yaml::spelling::is_one_edit_apart;
use foldhash::HashMap;

use super::documented::{is_documented, text_of};
use super::values::{descendants, each_entry};
use crate::analysis::{Analysis, Rendering, Usage, Written, family};

/// Each is compared with its map's defaults.
const MOST_EXAMINED: usize = 1000;

pub(super) struct Misspelt {
    pub path: Vec<String>,
    pub origin: Origin,
    /// The key that was meant in its place.
    pub meant: String,
}

pub(super) fn find(
    analysis: &Analysis,
    written: Written<'_>,
    rendering: &Rendering,
) -> Vec<Misspelt> {
    let given = written.settings.user_values().as_map();
    let mut undeclared = Vec::new();
    each_entry(given, |path, value| {
        let is_new = written.defaults.get_path(path.iter().copied()).is_none() && !value.is_null();
        if is_new && undeclared.len() < MOST_EXAMINED {
            undeclared.push((path.to_vec(), value.origin));
        }
    });
    if undeclared.is_empty() {
        return Vec::new();
    }
    let defaults = analysis.once_per_chart("merged defaults", || {
        let merged = written.settings.clone().values(Values::new()).merged_values();
        merged.map(|it| it.values).unwrap_or_default()
    });
    let mut usages = HashMap::<&str, Option<Usage>>::default();
    let judge = |(path, origin): (Vec<&str>, Origin)| {
        let (key, above) = path.split_last()?;
        let map = defaults.get_path(above.iter().copied()).filter(|it| it.get(key).is_none())?;
        let unset = map.entries().map(|(key, _)| key).filter(|it| !is_given(given, above, it));
        let meant = nearest(key, unset)?;
        let is_owner = |it: &&ChartInstance| {
            it.section.len() < path.len()
                && it.section.iter().zip(&path).all(|(one, other)| one == other)
        };
        let owner = rendering.charts().iter().filter(is_owner).max_by_key(|it| it.section.len())?;
        let usage = match owner.parent {
            None => written.usage,
            Some(_) => usages
                .entry(&owner.path)
                .or_insert_with(|| Usage::of(&family(&owner.chart), written.helm))
                .as_ref()?,
        };
        let own_path = &path[owner.section.len()..];
        let (last, is_named) = usage.paths.follow(own_path);
        let is_free = usage.paths.is_passed_on(last) || own_path[0] == "global";
        let is_known = is_named
            || written.usage.paths.follow(&path).1
            || is_documented(
                &owner.chart,
                owner.chart.default_values(written.helm).ok()?,
                own_path,
            )
            || is_in_a_template_string(key, given, text_of(&owner.chart, "values.yaml"));
        let path = path.iter().map(|&key| key.to_owned()).collect();
        (!is_known && (!is_free || is_slip(key, meant))).then(|| Misspelt {
            path,
            origin,
            meant: meant.to_owned(),
        })
    };
    undeclared.into_iter().filter_map(judge).collect()
}

fn is_given(given: &TreeMap, map: &[&str], key: &str) -> bool {
    let mut keys = map.iter().copied().chain([key]);
    keys.next().and_then(|first| given.get(first)?.get_path(keys)).is_some()
}

/// A map of free form may well have `https_port` beside `http_port`, or `zone2` beside `zone1`.
fn is_slip(key: &str, meant: &str) -> bool {
    let letters =
        |name: &str| name.replace(|it: char| it == 's' || it == 'S' || it.is_ascii_digit(), "");
    let is_wrong_case = key.eq_ignore_ascii_case(meant)
        && key != key.to_uppercase()
        && meant != meant.to_uppercase();
    let has_variant_mark =
        |name: &str| name.rsplit(['-', '_', '.']).next().is_some_and(|it| it.len() < 3);
    let is_typo = key.len() > 5
        && is_one_edit_apart(key, meant)
        && letters(key) != letters(meant)
        && !has_variant_mark(meant)
        && key.get(..1) == meant.get(..1);
    is_wrong_case || is_typo
}

/// `tpl` lets users refer to keys of their own.
fn is_in_a_template_string(key: &str, given: &TreeMap, defaults: &str) -> bool {
    let field = format!(".{key}");
    let has_field = |text: &str| {
        let mut ends = text.match_indices(&field).map(|(at, _)| &text[at + field.len()..]);
        text.contains("{{") && ends.any(|rest| !rest.starts_with(char::is_alphanumeric))
    };
    let mut texts = descendants(given).map(|(_, value)| value).filter_map(Tree::as_str);
    defaults.lines().any(has_field) || texts.any(has_field)
}
