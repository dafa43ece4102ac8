//! The field in which a generated value is printed, and what Kubernetes expects there.

use chartwright::Tree;

use super::samples::Slot;
use super::trees::map_of;
use chartwright_kube::Field;
use chartwright_kube::Object;
use chartwright_kube::schema::{Catalog, Form, Resource, Type};

/// What is sought: the marker that a generated value holds, and the value's name.
pub(super) struct Marker<'m> {
    pub text: &'m str,
    pub name: &'m str,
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

/// Every place of known type at which a marker stands.
pub(super) fn find<'a>(
    marker: &Marker<'_>,
    objects: &[Object<'a>],
    catalog: &Catalog<'a>,
) -> Vec<TargetField> {
    let mut target_fields = Vec::new();
    for object in objects {
        // An API that is no longer served still says what its fields are.
        let former = |api_version, kind| {
            let resource = Resource::find(api_version, kind)?;
            Some(Slot::root(Type::Builtin(resource.shape(resource.known.last()?))))
        };
        if object.root.entry(marker.text).is_some() && object.kind.is_empty() {
            let metadata = map_of([("name", marker.text.into())]);
            let sample = map_of([
                ("apiVersion", "v1".into()),
                ("kind", "ConfigMap".into()),
                ("metadata", metadata),
            ]);
            target_fields.push(TargetField { part: Part::Key, sample });
        }
        let defined = catalog.define(object).ok().map(|it| Slot::root(it.root));
        if let Some(slot) = defined.or_else(|| former(object.api_version, object.kind)) {
            marker.search(object.root, slot, &mut target_fields);
        } else if let Some(slot) = former("v1", "Pod").and_then(|pod| pod.child("metadata")) {
            marker.search(object.root.get("metadata"), slot, &mut target_fields);
        }
    }
    target_fields
}

impl Marker<'_> {
    fn search<'a>(&self, field: Field<'a>, slot: Slot<'a>, target_fields: &mut Vec<TargetField>) {
        let is_marker =
            |field: Field<'_>| matches!(field.text().strip_prefix(self.text), Some("" | "-value"));
        let is_list = matches!(slot.expected.form(), Form::List(_));
        if is_marker(field) {
            let before = field.content().text().get(..field.span().start).unwrap_or_default();
            let starts_line = before.trim_end_matches(' ').ends_with('\n');
            target_fields.extend(self.target_field(Part::Scalar { starts_line }, slot, &[]));
        } else if field.entry(self.text).is_some() {
            target_fields.extend(self.as_key(field, slot));
        } else if !is_list && field.items().any(is_marker) {
            target_fields.extend(self.target_field(Part::Item, slot, &[]));
        } else {
            for (key, inner) in field.entries().chain(field.items().map(|item| ("", item))) {
                if let Some(slot) = slot.child(key) {
                    self.search(inner, slot, target_fields);
                }
            }
        }
    }

    fn as_key<'a>(&self, map: Field<'a>, slot: Slot<'a>) -> Option<TargetField> {
        let before = map.entries().take_while(|(key, _)| *key != self.text).last();
        let meant = before.and_then(|(key, value)| {
            let meant = slot.child(key)?;
            let is_named = self.name.to_lowercase().ends_with(&key.to_lowercase());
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
