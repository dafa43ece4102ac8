//! What the walk knows of an expression, and of its fields.

use chartwright::internal::TreeInternals;

use super::builtins::{CONTEXT_KEYS, is_among};
use super::walk::Walk;
use super::{DefaultKind, PathId};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Value<'c> {
    /// Anything, also the top context.
    Unknown,
    /// Another chart's context, or something in it.
    Foreign,
    /// Anything but a context.
    Data,
    /// The top context.
    Root,
    Path(PathId),
    /// The position of a `dict` with literal keys.
    Dict(usize),
    /// A key that a `dict` or the top context lacks.
    Absent,
    Text(&'c [u8]),
    Bool(bool),
    Integer,
    /// The key or the item of a loop over [`Data`](Value::Data).
    Item,
    Release,
    Chart,
    /// A name or a version of the release or the chart.
    Identity,
    Files,
    Capabilities,
    KubeVersion,
    /// The version of Kubernetes with its suffix.
    KubeVersionText,
}

pub(super) type Entries<'c> = Vec<(&'c [u8], Value<'c>)>;

pub(super) struct Dict<'c> {
    pub entries: Entries<'c>,
    pub is_changed: bool,
}

impl Value<'_> {
    pub fn truth(self) -> Option<bool> {
        match self {
            Value::Absent => Some(false),
            Value::Bool(value) => Some(value),
            _ => None,
        }
    }

    fn may_hold_context(self) -> bool {
        matches!(self, Value::Unknown | Value::Root | Value::Dict(_))
    }
}

impl<'c> Walk<'_, 'c> {
    /// The empty key stands for any item.
    pub(super) fn child(&mut self, parent: PathId, key: &'c [u8]) -> PathId {
        *self.children.entry((parent, key)).or_insert_with(|| {
            let key = String::from_utf8_lossy(key).into_owned();
            let default = self.defaults[parent.index()].and_then(|it| it.as_map()?.get(&key));
            self.defaults.push(default);
            self.usage.paths.add(Some(parent), key, default)
        })
    }

    pub(super) fn field(&mut self, owner: Value<'c>, key: &'c [u8]) -> Value<'c> {
        match (owner, key) {
            (Value::Foreign, _) | (Value::Root | Value::Unknown, b"Subcharts") => Value::Foreign,
            (Value::Root | Value::Unknown, b"Values") => Value::Path(PathId::ROOT),
            (Value::Root, b"Files") => Value::Files,
            (Value::Root | Value::Unknown, b"Capabilities") => Value::Capabilities,
            (Value::Root, b"Release") => Value::Release,
            (Value::Root, b"Chart") => Value::Chart,
            (
                Value::Release | Value::Chart,
                b"Name" | b"Namespace" | b"Version" | b"AppVersion",
            ) => Value::Identity,
            (Value::Root, _) if is_among(key, &CONTEXT_KEYS) => Value::Data,
            (Value::Root, _) if !self.is_root_changed => Value::Absent,
            (Value::Root | Value::Unknown, _) => Value::Unknown,
            (Value::Path(PathId::ROOT), b"AsMap") => owner,
            (Value::Path(id), _) => Value::Path(self.child(id, key)),
            (Value::Dict(number), _) if self.dicts[number].is_changed => self.lose(&[owner]),
            (Value::Dict(number), _) => {
                let entry = self.dicts[number].entries.iter().rfind(|(own, _)| *own == key);
                entry.map_or(Value::Absent, |(_, value)| *value)
            }
            (Value::Absent, _) => Value::Absent,
            (Value::Capabilities, b"KubeVersion") => Value::KubeVersion,
            (Value::KubeVersion, b"Version" | b"GitVersion") => Value::KubeVersionText,
            _ => Value::Data,
        }
    }

    /// Any item of a list or a map.
    pub(super) fn item(&mut self, owner: Value<'c>) -> Value<'c> {
        match (owner, self.lose(&[owner])) {
            (Value::Path(id), _) => Value::Path(self.child(id, b"")),
            (_, Value::Data) => Value::Item,
            (_, unknown) => unknown,
        }
    }

    /// Whether a value surely has no such field of the top context.
    pub(super) fn lacks(&mut self, owner: Value<'c>, key: &'c [u8]) -> bool {
        match owner {
            Value::Path(id) => {
                let child = self.child(id, key);
                self.usage.paths[child].default == DefaultKind::Undeclared
            }
            Value::Dict(_) => self.field(owner, key) == Value::Absent,
            Value::Data | Value::Item | Value::Absent | Value::Text(_) | Value::Bool(_) => true,
            Value::Integer | Value::Identity | Value::Release | Value::Chart => true,
            _ => false,
        }
    }

    /// Gives up following some values: all of them counts as used. Returns what is still known of
    /// something that is made of them.
    pub(super) fn lose(&mut self, values: &[Value<'c>]) -> Value<'c> {
        let mut result = Value::Data;
        for &value in values {
            if result == Value::Data && value.may_hold_context() {
                result = Value::Unknown;
            }
            match value {
                Value::Path(id) => self.usage.paths[id].is_used_whole = true,
                Value::Foreign => result = Value::Foreign,
                Value::Dict(number) if self.spend() => {
                    for (key, inner) in self.dicts[number].entries.clone() {
                        let has_other_values =
                            key == b"Values" && inner != Value::Path(PathId::ROOT);
                        if self.nested(|it| it.lose(&[inner])) == Some(Value::Foreign)
                            || has_other_values
                        {
                            result = Value::Foreign;
                        }
                    }
                }
                _ => {}
            }
        }
        result
    }

    /// Equal ones share a number, so that a definition is walked once for equal arguments.
    pub(super) fn dict(&mut self, entries: Entries<'c>) -> Value<'c> {
        Value::Dict(*self.dict_numbers.entry(entries).or_insert_with_key(|entries| {
            self.dicts.push(Dict { entries: entries.clone(), is_changed: false });
            self.dicts.len() - 1
        }))
    }

    /// Notes that `set` or `merge` changes a map.
    pub(super) fn change(&mut self, map: Value<'c>) {
        match map {
            Value::Path(id) => self.usage.paths[id].is_changed = true,
            Value::Dict(number) => self.dicts[number].is_changed = true,
            Value::Root | Value::Release => self.is_root_changed = true,
            _ => {}
        }
    }
}
