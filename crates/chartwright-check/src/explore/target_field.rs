//! The field in which a generated value is printed, and what Kubernetes expects there.

use std::collections::HashMap;

use chartwright::Tree;
use chartwright_kube::schema::{Catalog, Form, Resource, Type};
use chartwright_kube::{Field, Object};
use chartwright_yaml::KeyPath;

use super::samples::Slot;
use super::trees::map_of;
use crate::analysis::Analysis;

/// The text that a generated value holds, by which it is found in the output.
pub(super) struct Marker<'m> {
    pub text: &'m str,
    pub path: &'m KeyPath,
}

/// A place where a marker stands, with what Kubernetes expects there.
pub(super) struct TargetField {
    pub part: Part,
    pub sample: Tree,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    /// The marker is a value, which follows a key or a dash or else starts its line.
    Scalar { starts_line: bool },
    /// The marker is a key, and the sample is for its map.
    Key,
    /// The same, but it stands beside the key that it was meant to be under.
    MisplacedKey,
    /// The marker is in a list, and the sample is what should stand in place of that.
    Item,
}

/// For each marker, every place of known type at which it stands.
pub(super) fn find(
    markers: Vec<Marker<'_>>,
    analysis: &Analysis,
) -> Vec<(KeyPath, Vec<TargetField>)> {
    if markers.is_empty() {
        return Vec::new();
    }
    let positions = markers.iter().enumerate().map(|(position, it)| (it.text, position)).collect();
    let found = markers.iter().map(|it| (it.path.clone(), Vec::new())).collect();
    let (mut finder, catalog) = (Finder { markers, positions, found }, analysis.catalog());
    for object in analysis.objects().all() {
        finder.search_object(object, &catalog);
    }
    finder.found
}

struct Finder<'m> {
    markers: Vec<Marker<'m>>,
    /// The position of each marker in `markers` and in `found`.
    positions: HashMap<&'m str, usize>,
    found: Vec<(KeyPath, Vec<TargetField>)>,
}

impl Finder<'_> {
    fn search_object<'a>(&mut self, object: &Object<'a>, catalog: &Catalog<'a>) {
        // An API that is no longer served still says what its fields are.
        let former = |api_version, kind| {
            let resource = Resource::find(api_version, kind)?;
            Some(Slot::root(Type::Builtin(resource.shape(resource.known.last()?))))
        };
        for (key, _) in object.root.entries().filter(|_| object.kind.is_empty()) {
            self.add(self.positions.get(key).copied(), |_| {
                let sample = map_of([
                    ("apiVersion", "v1".into()),
                    ("kind", "ConfigMap".into()),
                    ("metadata", map_of([("name", key.into())])),
                ]);
                Some(TargetField { part: Part::Key, sample })
            });
        }
        let defined = catalog.define(object).ok().map(|it| Slot::root(it.root));
        if let Some(slot) = defined.or_else(|| former(object.api_version, object.kind)) {
            self.search(object.root, slot);
        } else if let Some(slot) = former("v1", "Pod").and_then(|pod| pod.child("metadata")) {
            self.search(object.root.get("metadata"), slot);
        }
    }

    fn search<'a>(&mut self, field: Field<'a>, slot: Slot<'a>) {
        self.add(self.position_of(field), |marker| {
            let before = field.content().text().get(..field.span().start).unwrap_or_default();
            let starts_line = before.trim_end_matches(' ').ends_with('\n');
            marker.target_field(Part::Scalar { starts_line }, slot, &[])
        });
        for (key, inner) in field.entries() {
            match (self.positions.get(key).copied(), slot.child(key)) {
                (None, Some(slot)) => self.search(inner, slot),
                (position, _) => self.add(position, |marker| marker.as_key(field, slot)),
            }
        }
        let is_list = matches!(slot.expected.form(), Form::List(_));
        for item in field.items() {
            match (self.position_of(item).filter(|_| !is_list), slot.child("")) {
                (None, Some(slot)) => self.search(item, slot),
                (position, _) => self.add(position, |it| it.target_field(Part::Item, slot, &[])),
            }
        }
    }

    /// Of the marker that a field holds as its whole value.
    fn position_of(&self, field: Field<'_>) -> Option<usize> {
        let texts = [field.text()].into_iter().chain(field.text().strip_suffix("-value"));
        texts.filter_map(|text| self.positions.get(text).copied()).next()
    }

    fn add(&mut self, position: Option<usize>, find: impl Fn(&Marker<'_>) -> Option<TargetField>) {
        if let Some(position) = position {
            self.found[position].1.extend(find(&self.markers[position]));
        }
    }
}

impl Marker<'_> {
    fn as_key<'a>(&self, map: Field<'a>, slot: Slot<'a>) -> Option<TargetField> {
        let before = map.entries().take_while(|(key, _)| *key != self.text).last();
        let meant = before.and_then(|(key, value)| {
            let meant = slot.child(key)?;
            let is_named = self.path.last_key().to_lowercase().ends_with(&key.to_lowercase());
            match meant.expected.form() {
                // A list may stand as far left as its key.
                Form::List(_) if !value.is_present() => Some((Part::Key, meant)),
                Form::Map(_) | Form::Struct
                    if is_named && (value.is_map() || !value.is_present()) =>
                {
                    Some((Part::MisplacedKey, meant))
                }
                _ => None,
            }
        });
        if let Some((part, meant)) = meant {
            return self.target_field(part, meant, &[]);
        }
        let written: Vec<_> = map.entries().map(|(key, _)| key).collect();
        self.target_field(Part::Key, slot, &written)
    }

    fn target_field(&self, part: Part, slot: Slot<'_>, written: &[&str]) -> Option<TargetField> {
        Some(TargetField { part, sample: slot.sample(self.text, written)? })
    }
}
