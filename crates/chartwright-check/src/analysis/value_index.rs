//! Which value is written at an origin.

use chartwright::internal::TreeData;
use chartwright::{Origin, ReleaseBuilder, Tree};

/// Every value of a release, in the order of their origins.
#[derive(Default)]
pub(crate) struct ValueIndex(Vec<IndexedValue>);

pub(crate) struct IndexedValue {
    pub origin: Origin,
    /// Such as `db.hosts[0]`.
    pub path: String,
    pub shape: Shape,
}

#[derive(PartialEq)]
pub(crate) enum Shape {
    Text(Vec<u8>),
    Scalar,
    Collection,
}

impl ValueIndex {
    pub fn of(release: &ReleaseBuilder) -> ValueIndex {
        let mut settings = Vec::new();
        let root = release.merged_values().map(|merged| merged.values).unwrap_or_default();
        let mut pending = vec![(String::new(), root)];
        while let Some((path, Tree { data, origin })) = pending.pop() {
            let shape = match data {
                TreeData::String(text) => Shape::Text(text),
                TreeData::List(items) => {
                    let items = items.into_iter().enumerate();
                    pending.extend(items.map(|(index, item)| (format!("{path}[{index}]"), item)));
                    Shape::Collection
                }
                TreeData::Map(entries) => {
                    let dot = if path.is_empty() { "" } else { "." };
                    let named = |(key, entry)| (format!("{path:.200}{dot}{key:.200}"), entry);
                    pending.extend(entries.into_iter().map(named));
                    Shape::Collection
                }
                _ => Shape::Scalar,
            };
            settings.extend((!path.is_empty()).then_some(IndexedValue { origin, path, shape }));
        }
        // A global stands in every subchart too, and a flag's keys may all have one origin.
        settings.sort_by_key(|it| {
            (it.origin, it.shape != Shape::Collection, std::cmp::Reverse(it.path.len()))
        });
        ValueIndex(settings)
    }

    /// The value whose key or text is at an origin.
    pub fn at(&self, origin: Origin) -> Option<&IndexedValue> {
        let after = self.0.partition_point(|it| it.origin <= origin);
        self.0[..after].last().filter(|it| it.origin.source == origin.source)
    }

    pub fn all(&self) -> &[IndexedValue] {
        &self.0
    }

    pub fn named(&self, path: &str) -> Option<&IndexedValue> {
        self.0.iter().find(|it| it.path == path)
    }
}
