//! The keys that a map of values has, or may have.

use std::collections::HashMap;
use std::ops::Range;

use chartwright_check::internal::commented_examples;
use chartwright_yaml::PathStep;

use super::{Completion, CompletionKind};
use crate::language::index::paths::is_within;
use crate::language::index::{FileKind, Index, KeyMention, Role};
use crate::language::markdown::block;
use crate::language::syntax::outline::ANY;
use crate::language::values;

/// Those of values files come first, then those that only a schema, a template or a comment has.
pub(super) fn keys_of(index: &Index, owner: &[PathStep], range: &Range<usize>) -> Vec<Completion> {
    let paths = &index.facts.paths;
    // After a block whose `end` is yet to be typed, the dot is not what it will be.
    let is_typed = |it: &KeyMention| {
        let is_later =
            |at| it.span.file == index.current && it.span.start > at && it.role == Role::Uses;
        let is_unfinished = index.facts.unread_file == Some(index.current);
        index
            .cursor
            .is_some_and(|at| it.span.touches(index.current, at) || is_unfinished && is_later(at))
    };
    let mut mentions = HashMap::<&str, Vec<&KeyMention>>::new();
    for mention in index.facts.keys.iter().filter(|it| !is_typed(it)) {
        let path = &paths[mention.path];
        // What is read of any value at all says nothing about this one.
        let is_specific = path.first() != Some(&ANY) || owner.first() == Some(&ANY);
        if path.len() == owner.len() + 1 && is_within(path, owner) && is_specific {
            mentions.entry(path.last_key()).or_default().push(mention);
        }
    }
    let rank = |it: &KeyMention| (it.role, index.files[it.span.file].kind, it.span);
    let mut keys = Vec::from_iter(
        mentions
            .iter()
            .filter_map(|(key, all)| Some((*key, all, all.iter().min_by_key(|it| rank(it))?))),
    );
    keys.sort_by_key(|(key, _, first)| (rank(first), *key));
    let key = |label: &str, detail: String| Completion {
        detail,
        ..Completion::new(CompletionKind::Key, label, range)
    };
    let mut found = Vec::from_iter(keys.into_iter().map(|(label, all, first)| {
        let detail = match first.role {
            Role::Defines => values::summary(index, first.span),
            Role::Describes => "in the schema".to_owned(),
            _ => format!("read in {}", index.short_path(&index.files[first.span.file].path)),
        };
        let description = Some(values::description(index, all)).filter(|it| !it.is_empty());
        let documentation = description.map(|it| block("text", &it)).unwrap_or_default();
        Completion { documentation, ..key(label, detail) }
    }));
    for (chart, section) in index.charts.iter().zip(&paths.sections) {
        if chart.chart.metadata().is_library() {
            continue;
        }
        if paths[*section].split_last().is_some_and(|(_, outer)| outer == owner) {
            found.push(key(chart.name(), "a subchart".to_owned()));
        }
        if *paths[*section] == *owner {
            found.push(key("global", "shared with all subcharts".to_owned()));
        }
    }
    found.extend(in_comments(index, owner).iter().map(|it| key(it, "in a comment".to_owned())));
    found
}

/// The keys of the examples for a value that is empty by default.
fn in_comments(index: &Index, owner: &[PathStep]) -> Vec<String> {
    let mut found = Vec::new();
    for file in index.files.iter().filter(|it| it.kind == FileKind::Defaults) {
        let mut sections = file.sections.iter().map(|it| &index.facts.paths[*it]);
        let below = sections.find_map(|it| owner.strip_prefix(&it[..]));
        let Some(below) = below.filter(|it| !it.is_empty()) else { continue };
        for (path, example) in commented_examples(&file.text) {
            // A comment that reads as a key beside the others is mostly prose.
            let inner =
                is_within(below, &path).then(|| values::values_at(&example, &below[path.len()..]));
            let keys = inner.iter().flatten().flat_map(|(_, it)| it.entries());
            found.extend(keys.map(|(key, _)| key.to_owned()));
        }
    }
    found
}
