//! What values files and schemas say of a value, with no secret in it.

use chartwright::Tree;
use chartwright::internal::TreeInternals;
use chartwright_yaml::secrets::{MASK, mask_text, mask_yaml};
use chartwright_yaml::{Dialect, PathStep};

use super::index::paths::dotted;
use super::index::{Index, KeyMention, Role, Span};
use super::markdown::dedent;
use super::syntax::line_at;

const MOST_COMMENT_LINES: usize = 30;
const LONGEST_SUMMARY: usize = 60;

/// The values at a path that may have steps to any item. Each has its own path.
pub fn values_at<'t>(tree: &'t Tree, path: &[PathStep]) -> Vec<(Vec<PathStep>, &'t Tree)> {
    path.iter().fold(vec![(Vec::new(), tree)], |outer, step| {
        let inner = outer.into_iter().flat_map(|(path, tree)| {
            let items = tree.as_list().unwrap_or_default().iter().enumerate();
            let items =
                items.filter(|_| step.key().is_none()).map(|(at, it)| (PathStep::Index(at), it));
            let entries = tree.entries().filter(|(key, _)| step.key().is_none_or(|it| it == *key));
            let entries = entries.map(|(key, it)| (PathStep::Key(key.to_owned()), it));
            items.chain(entries).map(move |(step, it)| ([&path[..], &[step]].concat(), it))
        });
        inner.collect()
    })
}

pub fn to_yaml(value: &Tree) -> String {
    match value.as_str() {
        Some(MASK) => MASK.to_owned(),
        _ => value.to_yaml(Dialect::V2).trim_end().to_owned(),
    }
}

/// The value of a key in a values file, on one short line.
pub fn summary(index: &Index, key: Span) -> String {
    let file = &index.files[key.file];
    let Some(value) = index.facts.written_values.get(&key) else { return String::new() };
    let written = file.text.get(value.clone()).unwrap_or_default();
    let is_inline = value.start <= line_at(&file.text, key.end).end && !written.contains('\n');
    match written.chars().next() {
        None => "null".to_owned(),
        _ if is_inline => {
            let shown = file.secrets().mask(file.text.as_bytes(), value.clone());
            let end = shown.floor_char_boundary(LONGEST_SUMMARY);
            if end < shown.len() { format!("{}...", &shown[..end]) } else { shown }
        }
        Some('-' | '[') => "a list".to_owned(),
        Some('|' | '>' | '"' | '\'') => "a text".to_owned(),
        _ => "a map".to_owned(),
    }
}

/// The comment on a value, or else what its schema says. `mentions` are those of its key.
pub fn description(index: &Index, mentions: &[&KeyMention]) -> String {
    let mut declared = Vec::from_iter(mentions.iter().filter(|it| it.role == Role::Defines));
    declared.sort_by_key(|it| index.files[it.span.file].kind);
    let comments = declared.into_iter().map(|it| comment(index, it));
    let properties = mentions.iter().filter_map(|it| index.facts.properties.get(&it.span));
    let mut all = comments.chain(properties.map(|it| it.description.clone()));
    all.find(|it| !it.is_empty()).map(|it| mask_yaml(&mask_text(&it))).unwrap_or_default()
}

/// The values that the schema allows.
pub fn choices<'i>(index: &'i Index, path: &[PathStep]) -> &'i [String] {
    let mut properties = index.mentions(path).filter_map(|it| index.facts.properties.get(&it.span));
    properties.find(|it| !it.choices.is_empty()).map_or(&[], |it| &it.choices)
}

fn comment(index: &Index, key: &KeyMention) -> String {
    let file = &index.files[key.span.file];
    let (text, path) = (&*file.text, &index.facts.paths[key.path]);
    // Bitnami's charts describe several keys above the map that holds them.
    let mut sections = file.sections.iter().map(|it| &index.facts.paths[*it]);
    let own_path = sections.find_map(|it| path.below(it)).unwrap_or(path);
    let tag = format!("@param {} ", dotted(own_path));
    if let Some(at) = text.find(&tag) {
        return text[at + tag.len()..].lines().next().unwrap_or_default().trim().to_owned();
    }
    let line = line_at(text, key.span.start);
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_own =
        |it: &&str| it.trim_start().starts_with('#') && indent(it) == indent(&text[line.clone()]);
    let mut lines = Vec::new();
    for line in text[..line.start].lines().rev().take_while(is_own).take(MOST_COMMENT_LINES) {
        let content = line.trim_start().trim_start_matches('#');
        // helm-docs starts a description so. What is above belongs to the key before.
        let start = content.strip_prefix(" --").filter(|it| it.starts_with(' '));
        if !content.trim_start().starts_with('@') {
            lines.push(start.unwrap_or(content));
        }
        if start.is_some() {
            break;
        }
    }
    lines.reverse();
    let value_end = index.facts.written_values.get(&key.span).map_or(line.end, |it| it.end);
    let rest = text.get(value_end..line.end).and_then(|it| it.trim_start().strip_prefix('#'));
    lines.extend(rest.filter(|it| !it.trim_start().starts_with('@')));
    dedent(&lines.join("\n"))
}
