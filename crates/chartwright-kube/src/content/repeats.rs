//! Keys that are written twice in one map. A reader keeps only the last value.

use std::collections::HashMap;
use std::ops::Range;

use chartwright_yaml as yaml;

use super::{Content, is_list};
use crate::field::Field;
use crate::finding::{Cure, Finding, Remark};
use crate::object::Object;
use crate::phrases::quoted;
use crate::reason::Reason;

/// A key that an earlier key of the same map already had.
#[derive(Debug)]
pub(super) struct Repeat {
    map: usize,
    key: String,
    first: Range<usize>,
    pub again: Range<usize>,
}

impl Content<'_> {
    /// The first key that is written twice in each object that has one.
    pub(crate) fn first_repeats(&self) -> Vec<Finding> {
        if self.repeats.is_empty() {
            return Vec::new();
        }
        let first = |object: &Object<'_>| {
            let repeats = Vec::from_iter(self.repeated_keys(object.root));
            joined_objects(object, &repeats).or(repeats.into_iter().next())
        };
        self.objects().iter().filter_map(first).collect()
    }

    pub(super) fn repeats_own_key(&self, map: Field<'_>) -> bool {
        self.repeats_in(map).any(|repeat| map.moved_to(repeat.map).parent().is_none())
    }

    fn repeats_in(&self, root: Field<'_>) -> impl Iterator<Item = &Repeat> {
        let object = root.span();
        let first = self.repeats.partition_point(|repeat| repeat.again.start < object.start);
        self.repeats[first..].iter().take_while(move |repeat| repeat.again.start < object.end)
    }

    /// A finding for each key that is written twice in the object at `root`.
    pub(crate) fn repeated_keys(&self, root: Field<'_>) -> impl Iterator<Item = Finding> {
        self.repeats_in(root).map(move |repeat| {
            let field = root.moved_to(repeat.map).get(&repeat.key);
            let message = format!("{} is written twice", quoted(&repeat.key));
            Finding {
                span: Some(self.span(repeat.again.clone())),
                related: vec![Remark {
                    span: self.span(repeat.first.clone()),
                    note: "first written here".to_owned(),
                }],
                ..Finding::at_key(Reason::DuplicateKey, field, message)
            }
            .help("keep one of the two: Helm silently drops the first, and a strict request fails")
        })
    }

    /// Overriding a merged key is deliberate, and no repeat.
    pub(super) fn note_repeats(&mut self, map: usize, written: yaml::Node<'_>) {
        let mut seen = HashMap::new();
        for entry in written.raw_entries().filter(|entry| !entry.is_merge()) {
            if let Some(first) = seen.insert(entry.name(), entry.key.span()) {
                let key = entry.name().into_owned();
                self.repeats.push(Repeat { map, key, first, again: entry.key.span() });
            }
        }
    }
}

/// The finding for two objects or Lists with no `---` between them, or for a List that repeats a key.
pub(crate) fn joined_objects(object: &Object<'_>, repeats: &[Finding]) -> Option<Finding> {
    let repeat_of = |key| repeats.iter().find(|repeat| repeat.field.as_deref() == Some(key));
    let is_joined = repeat_of("kind").and(repeat_of("metadata").or(repeat_of("items"))).is_some();
    if !is_joined {
        return repeats.first().filter(|_| is_list(object.root)).cloned();
    }
    let first = ["apiVersion", "items", "kind"].into_iter().filter_map(repeat_of);
    let help = "put a line with `---` between two objects";
    Some(first.min_by_key(|repeat| repeat.span)?.clone().help(help).cure(Cure::Separate))
}
