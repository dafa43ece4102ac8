//! Outside actions: the keys and values of an object, or of a values file.

use std::ops::Range;

use chartwright_yaml::{Document, PathStep};

use super::keys::keys_of;
use super::{Completion, CompletionKind};
use crate::language::index::{Index, declarations};
use crate::language::output::Place;
use crate::language::output::kubernetes::{self, Field};
use crate::language::syntax::outline::Outline;
use crate::language::syntax::word_at;
use crate::language::{Snapshot, values};

const OBJECT_KEYS: [&str; 3] = ["apiVersion", "kind", "metadata"];

pub(super) fn in_template(
    snapshot: &Snapshot<'_>,
    index: &Index,
    cursor: usize,
) -> Vec<Completion> {
    let range = word_at(snapshot.text, cursor);
    let at = |place: Place| match place.is_in_value {
        true => choices(value_choices(snapshot, &place), &range),
        false if place.key != snapshot.text[range.clone()] => Vec::new(),
        false => {
            let field = kubernetes::field(snapshot, &place, &place.parent);
            let header = OBJECT_KEYS.into_iter().filter(|_| place.parent.is_empty());
            let header = header.map(|it| Completion::new(CompletionKind::Key, it, &range));
            as_keys(snapshot.text, members(field, &range).chain(header), &place.siblings)
        }
    };
    let mut found = kubernetes::places_of_text(snapshot, index, cursor).map(at);
    found.find(|it| !it.is_empty()).unwrap_or_default()
}

fn value_choices(snapshot: &Snapshot<'_>, place: &Place) -> Vec<String> {
    if !place.parent.is_empty() || !matches!(&*place.key, "apiVersion" | "kind") {
        let field = kubernetes::field(snapshot, place, &place.parent.with_keys([&*place.key]));
        return field.map(|it| it.choices).unwrap_or_default();
    }
    // Each of the two narrows the other, once it is written.
    let mut pairs = kubernetes::served_kinds(snapshot);
    let other = if place.key == "kind" { &place.api_version } else { &place.kind };
    if place.key == "kind" {
        pairs.iter_mut().for_each(|(version, kind)| std::mem::swap(version, kind));
    }
    if pairs.iter().any(|it| it.1 == *other) {
        pairs.retain(|it| it.1 == *other);
    }
    pairs.into_iter().map(|it| it.0).collect()
}

pub(super) fn in_values(snapshot: &Snapshot<'_>, index: &Index, cursor: usize) -> Vec<Completion> {
    let is_declaration = index.file().is_declaration;
    let opened = is_declaration.then(|| declarations::open_blocks(snapshot.text));
    let text = opened.as_deref().unwrap_or(snapshot.text);
    let (outline, range) = (Outline::new(text), word_at(text, cursor));
    let Some((entry, is_in_value)) = outline.at(cursor) else { return Vec::new() };
    let mut steps = outline.parent_path(entry);
    if is_in_value {
        steps.push(PathStep::Key(outline.name(entry).to_owned()));
    } else if entry.range != range {
        return Vec::new();
    }
    let steps = if is_declaration { declarations::within_values(&steps) } else { Some(&steps[..]) };
    let (Some(steps), Some(section)) = (steps, index.file().sections.first()) else {
        return Vec::new();
    };
    let path = index.facts.paths.join(*section, steps);
    let field = kubernetes::field_of_value(snapshot, index, &path);
    if is_in_value {
        let is_switch = index
            .declarations(&path)
            .iter()
            .any(|it| ["true", "false"].contains(&&*values::summary(index, *it)));
        let switch = ["true", "false"].into_iter().filter(|_| is_switch).map(str::to_owned);
        let listed = values::choices(index, &path).iter().cloned();
        return choices(
            listed.chain(field.into_iter().flat_map(|it| it.choices)).chain(switch),
            &range,
        );
    }
    let siblings = Vec::from_iter(outline.siblings(entry).map(str::to_owned));
    as_keys(
        snapshot.text,
        keys_of(index, &path, &range).into_iter().chain(members(field, &range)),
        &siblings,
    )
}

fn choices(all: impl IntoIterator<Item = String>, range: &Range<usize>) -> Vec<Completion> {
    all.into_iter().map(|it| Completion::new(CompletionKind::Choice, &it, range)).collect()
}

fn members(field: Option<Field>, range: &Range<usize>) -> impl Iterator<Item = Completion> {
    field.into_iter().flat_map(|it| it.members).map(|member| Completion {
        documentation: member.to_markdown(),
        detail: member.type_name,
        ..Completion::new(CompletionKind::Key, &member.name, range)
    })
}

/// Leaves out the keys that the map has, and gives the others their quotes and their colon.
fn as_keys(
    text: &str,
    all: impl Iterator<Item = Completion>,
    siblings: &[String],
) -> Vec<Completion> {
    let mut found = Vec::from_iter(all.filter(|it| !siblings.contains(&it.label)));
    for key in &mut found {
        let is_plain =
            Document::parse(&key.label).is_ok_and(|it| it.root().as_str() == Some(&key.label));
        if !is_plain && !text[..key.range.start].ends_with(['"', '\'']) {
            key.text = serde_json::to_string(&key.label).unwrap_or_default();
        }
        if !text[key.range.end..].starts_with([':', '"', '\'']) {
            key.text += ": ";
        }
    }
    found
}
