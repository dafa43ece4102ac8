//! The entries of a map: as written, and as they take effect.

use std::borrow::Cow;

use indexmap::IndexMap;

use crate::{Dialect, Kind, Node, Style, stack};

/// A key of a map and its value.
#[derive(Clone, Copy, Debug)]
pub struct Entry<'d> {
    /// The key, which is always a scalar.
    pub key: Node<'d>,
    /// The value.
    pub value: Node<'d>,
}

impl<'d> Entry<'d> {
    /// The key as JSON has it: `on` is `true` and `0x10` is `16`. A null key is `null`.
    pub fn name(&self) -> Cow<'d, str> {
        self.key.to_text().unwrap_or(Cow::Borrowed("null"))
    }

    /// Whether the key is `<<`, which brings in the entries of other maps.
    pub fn is_merge(&self) -> bool {
        self.key.text() == Some("<<")
            && !self.key.is_alias()
            && match self.key.tag() {
                Some(tag) => matches!(tag, "!" | "tag:yaml.org,2002:merge"),
                None => self.key.style() == Style::Plain,
            }
    }

    /// The maps that a merge entry names, the strongest first.
    pub(crate) fn merged_maps(&self) -> impl Iterator<Item = Node<'d>> + use<'d> {
        let single = (self.value.kind() == Kind::Map).then_some(self.value);
        single.into_iter().chain(self.value.items())
    }
}

impl<'d> Node<'d> {
    /// A map's entries as written, duplicates and `<<` included; none for anything else.
    pub fn raw_entries(self) -> impl Iterator<Item = Entry<'d>> + Clone {
        let mut children = self.children_if(Kind::Map);
        std::iter::from_fn(move || Some(Entry { key: children.next()?, value: children.next()? }))
    }

    /// A map's entries after merges, with each name once; none for anything else.
    pub fn entries(self) -> impl ExactSizeIterator<Item = Entry<'d>> {
        let hasher = foldhash::fast::RandomState::default();
        let mut by_name = IndexMap::with_capacity_and_hasher(self.len(), hasher);
        self.each_assignment(&mut |entry| {
            by_name.insert(entry.name(), entry);
        });
        by_name.into_values()
    }

    /// The entry of a map that takes effect for `name`.
    pub fn entry(self, name: &str) -> Option<Entry<'d>> {
        let mut found = None;
        self.each_assignment(&mut |entry| {
            if entry.name() == name {
                found = Some(entry);
            }
        });
        found
    }

    /// The value that a map has for `name`.
    pub fn get(self, name: &str) -> Option<Self> {
        Some(self.entry(name)?.value)
    }

    /// Visits a map's own and merged entries, each before any that overrides it.
    ///
    /// This is the fastest way to fill another map.
    pub fn each_assignment(self, visit: &mut impl FnMut(Entry<'d>)) {
        let merges_come_first = self.dialect() == Dialect::V3;
        if merges_come_first {
            for merge in self.raw_entries().filter(Entry::is_merge) {
                visit_merged(merge, visit);
            }
        }
        for entry in self.raw_entries() {
            if !entry.is_merge() {
                visit(entry);
            } else if !merges_come_first {
                visit_merged(entry, visit);
            }
        }
    }
}

fn visit_merged<'d>(merge: Entry<'d>, visit: &mut impl FnMut(Entry<'d>)) {
    let maps: Vec<_> = merge.merged_maps().collect();
    for map in maps.into_iter().rev() {
        stack::guarded(|| map.each_assignment(visit));
    }
}
