//! A default that no template reads.

use chartwright::Tree;
use chartwright::internal::{TreeInternals, TreeMap, ValuesInternals, unread_among};
use chartwright_kube::phrases::quoted;

use super::Findings;
use super::documented::is_shared;
use super::values::{at_key, descendants, each_entry, holds_anchor};
use crate::analysis::{Analysis, PathId, Written};
use crate::code::Code;
use crate::finding::Finding;

/// A chart with more shares its `values.yaml` with another program.
const MOST_REPORTED: usize = 20;

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    let Some(Written { chart, usage, defaults, settings, .. }) = analysis.own_chart() else {
        return;
    };
    if usage.paths[PathId::ROOT].is_used_whole || usage.reads.is_empty() {
        return;
    }
    let sources = settings.sources();
    let mut suspects = TreeMap::default();
    for (keys, value) in usage.paths.unnamed(defaults) {
        // `unread-value` reports those that the user has set.
        let is_users = settings.user_values().get(&keys.join(".")).is_some();
        if !is_shared(chart, keys[0])
            && keys != ["enabled"]
            && !is_users
            && !holds_anchor(value, &sources)
        {
            insert(&mut suspects, &keys, value);
        }
    }
    // Strings that go to `tpl`, conditions and subcharts may read them.
    let mut paths = Vec::new();
    each_entry(&suspects, |path, _| paths.push(path.to_vec()));
    let given = descendants(settings.user_values().as_map()).filter_map(|(_, it)| it.as_str());
    let templates = Vec::from_iter(given.filter(|text| text.contains("{{")));
    let unread = analysis.once_per_chart(("unused-default", paths, templates), || {
        let mut unread = unread_among(settings, &suspects);
        unread.sort_by_key(|it| it.origin);
        unread
    });
    let describe = |value: &chartwright::trace::UnreadValue| {
        let message = format!(
            "no template reads {}, so setting it has no effect",
            quoted(&value.path.join("."))
        );
        let finding = Finding::general(Code::UnusedDefault, message)
            .help("use it in a template, or remove it");
        let origin = defaults.get_path(value.path.iter().map(String::as_str))?.origin;
        Some(at_key(&finding, origin, &sources))
    };
    findings.add_placed(unread.iter().take(MOST_REPORTED).filter_map(describe));
}

fn insert(map: &mut TreeMap, keys: &[&str], value: &Tree) {
    let Some((last, above)) = keys.split_last() else {
        return;
    };
    let inner = above.iter().try_fold(map, |map, &key| {
        map.entry(key.to_owned()).or_insert_with(Tree::empty_map).as_map_mut()
    });
    if let Some(inner) = inner {
        inner.insert((*last).to_owned(), value.clone());
    }
}
