//! Where two trees differ, with the items of lists matched by their keys.

use std::collections::{BTreeSet, HashMap};

use super::align;
use super::data::{Cursor, Value};

/// The members that may tell the items of a list apart. The first set that does is used.
const KEYS: [&[&str]; 11] = [
    &["mountPath"],
    &["name"],
    &["metadata.name"],
    &["containerPort", "protocol"],
    &["port", "protocol"],
    &["kind", "name"],
    &["host"],
    &["path"],
    &["key"],
    &["ip"],
    &["alert"],
];
/// Maps whose entries are unrelated, so that each is a change of its own.
const COLLECTIONS: [&str; 6] =
    ["metadata", "labels", "annotations", "data", "binaryData", "matchLabels"];

/// One place before and after.
#[derive(Clone, Copy)]
pub(super) struct Pair<'d, 'a> {
    pub old: Cursor<'d, 'a>,
    pub new: Cursor<'d, 'a>,
}

pub(super) struct Difference<'d, 'a> {
    /// From the pair that was compared.
    pub path: String,
    /// Empty for an item of a list.
    pub key: &'a str,
    pub pair: Pair<'d, 'a>,
    /// The pair is a list in which items that stay have changed places.
    pub is_order: bool,
}

impl<'d, 'a> Pair<'d, 'a> {
    pub fn get(self, key: &'a str) -> Pair<'d, 'a> {
        Pair { old: self.old.get(key), new: self.new.get(key) }
    }

    pub fn at(self, path: &'a str) -> Pair<'d, 'a> {
        path.split('.').fold(self, Pair::get)
    }

    pub fn differs(self) -> bool {
        self.old.value() != self.new.value()
    }

    /// There is at least one if the pair [differs](Self::differs).
    pub fn differences(self) -> Vec<Difference<'d, 'a>> {
        let mut found = Vec::new();
        self.compare("", "", &mut found);
        found
    }

    fn compare(self, path: &str, key: &'a str, found: &mut Vec<Difference<'d, 'a>>) {
        let count = found.len();
        match (self.old.value(), self.new.value()) {
            (old, new) if old == new => return,
            (Some(Value::List(_)), Some(Value::List(_))) => self.lists(path, key, found),
            (Some(Value::Map(_)), Some(Value::Map(_))) => self.maps(path, found),
            (Some(Value::Map(_)), None) | (None, Some(Value::Map(_)))
                if COLLECTIONS.contains(&key) =>
            {
                self.maps(path, found);
            }
            _ => {}
        }
        if found.len() == count {
            found.push(Difference { path: path.to_owned(), key, pair: self, is_order: false });
        }
    }

    fn maps(self, path: &str, found: &mut Vec<Difference<'d, 'a>>) {
        let keys = BTreeSet::from_iter(self.old.keys().chain(self.new.keys()));
        let mut entries = Vec::from_iter(keys.into_iter().map(|key| (key, self.get(key))));
        entries.retain(|(_, entry)| entry.differs());
        entries.sort_by_key(|(_, it)| {
            (!it.new.is_written(), it.new.field.span(), it.old.field.span())
        });
        for (key, entry) in entries {
            entry.compare(&joined(path, key), key, found);
        }
    }

    fn lists(self, path: &str, key: &'a str, found: &mut Vec<Difference<'d, 'a>>) {
        let matches =
            KEYS.iter().find_map(|keys| self.by_keys(keys)).unwrap_or_else(|| self.by_content());
        let (old, new) = (self.old.list(), self.new.list());
        for Match { label, old: from, new: to } in &matches {
            let item = Pair {
                old: from.map_or(self.old.emptied(), |at| old[at].cursor()),
                new: to.map_or(self.new.emptied(), |at| new[at].cursor()),
            };
            item.compare(&format!("{path}[{label}]"), "", found);
        }
        if !matches.iter().filter_map(|it| it.new.and(it.old)).is_sorted() {
            found.push(Difference { path: path.to_owned(), key, pair: self, is_order: true });
        }
    }

    fn by_keys(self, keys: &[&'static str]) -> Option<Vec<Match>> {
        let (old, new) = (labels(self.old, keys)?, labels(self.new, keys)?);
        let removed = old.iter().filter(|(label, _)| !new.contains_key(*label));
        let mut matches = Vec::from_iter(new.iter().chain(removed).map(|(label, _)| Match {
            label: label.clone(),
            old: old.get(label).copied(),
            new: new.get(label).copied(),
        }));
        matches.sort_by_key(|it| (it.new.is_none(), it.new, it.old));
        Some(matches)
    }

    /// Equal items first, then those that moved, then the others in their order.
    fn by_content(self) -> Vec<Match> {
        let (old, new) = (self.old.list(), self.new.list());
        let common = align::common(old, new);
        let gaps = Vec::from_iter(align::gaps(&common, old.len(), new.len()));
        let mut left = HashMap::<_, Vec<_>>::new();
        for at in gaps.iter().flat_map(|(old, ..)| old.clone()) {
            left.entry(&old[at]).or_default().push(at);
        }
        let arrived = gaps.iter().flat_map(|(_, new, _)| new.clone());
        let moved: HashMap<_, _> =
            arrived.filter_map(|to| Some((to, left.get_mut(&new[to])?.pop()?))).collect();
        let gone = BTreeSet::from_iter(left.into_values().flatten());
        let mut pairs = Vec::new();
        for (old_gap, new_gap, same) in gaps {
            let mut gone = gone.range(old_gap).copied();
            pairs.extend(
                new_gap.map(|to| (moved.get(&to).copied().or_else(|| gone.next()), Some(to))),
            );
            pairs.extend(gone.map(|from| (Some(from), None)));
            pairs.extend(same.map(|(from, to)| (Some(from), Some(to))));
        }
        let numbered = |(old, new): (Option<usize>, Option<usize>)| Match {
            label: new.or(old).unwrap_or_default().to_string(),
            old,
            new,
        };
        pairs.into_iter().map(numbered).collect()
    }
}

/// The path of an entry, as [`Field::path`](crate::Field::path) spells it.
pub(super) fn joined(path: &str, key: &str) -> String {
    match path {
        "" => key.to_owned(),
        _ if key.contains(['.', '/']) => format!("{path}[{key}]"),
        _ => format!("{path}.{key}"),
    }
}

/// The positions of one item.
struct Match {
    /// What stands between the brackets of its path.
    label: String,
    old: Option<usize>,
    new: Option<usize>,
}

/// The position of each item by a label such as `name=app`, if all have the keys and no two agree.
fn labels(list: Cursor<'_, '_>, keys: &[&'static str]) -> Option<HashMap<String, usize>> {
    let part = |item: Cursor<'_, '_>, key: &'static str| {
        let value = item.at(key);
        let spelling = value.spelling().filter(|_| !value.field.is_confidential())?;
        Some(format!("{}={spelling}", key.trim_start_matches("metadata.")))
    };
    let label = |item| keys.iter().map(|key| part(item, key)).collect::<Option<Vec<_>>>();
    let labelled = list.items().enumerate().map(|(at, item)| Some((label(item)?.join(","), at)));
    labelled.collect::<Option<HashMap<_, _>>>().filter(|labels| labels.len() == list.list().len())
}

/// The names of a list's items, if they have any.
pub(super) fn item_names(list: Cursor<'_, '_>) -> Option<Vec<String>> {
    let mut labels = Vec::from_iter(KEYS.iter().find_map(|keys| labels(list, keys))?);
    labels.sort_by_key(|(_, at)| *at);
    Some(labels.into_iter().map(|(label, _)| label).collect())
}
