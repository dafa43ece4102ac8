//! An object as a tree that can be changed, in which each node remembers where it was written.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use serde_json::Value as Json;

use crate::content;
use crate::field::Field;
use crate::quantity::Quantity;

/// Equality and hashes take only the value into account.
#[derive(Clone)]
pub(crate) struct Data<'a> {
    pub value: Value<'a>,
    /// Where it is written, or would be.
    pub field: Field<'a>,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    Written,
    Default,
    /// It stays from before the update.
    Kept,
}

pub(crate) type Entries<'a> = BTreeMap<&'a str, Data<'a>>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Value<'a> {
    Null,
    Bool(bool),
    Int(i64),
    /// The bits of an `f64`.
    Float(u64),
    Text(Cow<'a, str>),
    Quantity(Amount<'a>),
    List(Vec<Data<'a>>),
    Map(Entries<'a>),
    /// The cluster chose it, as it chooses a claim's volume.
    Assigned,
}

/// A quantity and its spelling, which does not count.
#[derive(Clone)]
pub(crate) struct Amount<'a>(pub Quantity, pub Cow<'a, str>);

impl<'a> Value<'a> {
    pub fn text(text: impl Into<Cow<'a, str>>) -> Value<'a> {
        Value::Text(text.into())
    }

    pub fn empty_map() -> Value<'a> {
        Value::Map(Entries::new())
    }
}

impl<'a> Data<'a> {
    /// Exactly what is written.
    pub fn read(field: Field<'a>) -> Data<'a> {
        let value = match field.value() {
            content::Value::Null => Value::Null,
            content::Value::Bool(value) => Value::Bool(*value),
            content::Value::Int(value) => Value::Int(*value),
            content::Value::Float(value) => Value::Float(value.to_bits()),
            content::Value::String(text) => Value::text(&**text),
            content::Value::List(_) => Value::List(field.items().map(Data::read).collect()),
            content::Value::Map(_) => {
                Value::Map(field.entries().map(|(key, entry)| (key, Data::read(entry))).collect())
            }
        };
        Data { value, field, origin: Origin::Written }
    }

    /// Another value in the same place.
    pub fn with(&self, value: Value<'a>) -> Data<'a> {
        Data { value, field: self.field, origin: self.origin }
    }

    /// The same value at a place where it is not written.
    pub fn moved(mut self, field: Field<'a>, origin: Origin) -> Data<'a> {
        self.relocate(field, origin);
        self
    }

    fn relocate(&mut self, field: Field<'a>, origin: Origin) {
        (self.field, self.origin) = (field, origin);
        match &mut self.value {
            Value::List(items) => items.iter_mut().for_each(|it| it.relocate(field, origin)),
            Value::Map(entries) => {
                entries.iter_mut().for_each(|(key, it)| it.relocate(field.get(key), origin));
            }
            _ => {}
        }
    }

    pub fn cursor(&self) -> Cursor<'_, 'a> {
        Cursor { data: Some(self), field: self.field }
    }

    /// Steps through keys that are joined by dots.
    pub fn at(&self, path: &'a str) -> Cursor<'_, 'a> {
        self.cursor().at(path)
    }

    pub fn entry(&self, key: &str) -> Option<&Data<'a>> {
        if let Value::Map(entries) = &self.value { entries.get(key) } else { None }
    }

    pub fn has(&self, key: &str) -> bool {
        self.entry(key).is_some()
    }

    pub fn at_mut(&mut self, path: &str) -> Option<&mut Data<'a>> {
        path.split('.').try_fold(self, |data, key| match &mut data.value {
            Value::Map(entries) => entries.get_mut(key),
            _ => None,
        })
    }

    pub fn items_mut(&mut self, path: &str) -> &mut [Data<'a>] {
        match self.at_mut(path).map(|list| &mut list.value) {
            Some(Value::List(items)) => items,
            _ => &mut [],
        }
    }

    pub fn insert(&mut self, key: &'a str, entry: Data<'a>) {
        if let Value::Map(entries) = &mut self.value {
            entries.insert(key, entry);
        }
    }

    /// Gives an absent entry this value.
    pub fn default(&mut self, key: &'a str, value: Value<'a>) {
        if !self.has(key) {
            let field = self.field.get(key);
            let entry = Data { value, field, origin: Origin::Default };
            self.insert(key, entry.moved(field, Origin::Default));
        }
    }

    /// The map at the end of a path. What is absent on the way is added.
    pub fn map_at(&mut self, path: &'a str) -> Option<&mut Data<'a>> {
        path.split('.').try_fold(self, |data, key| {
            data.default(key, Value::empty_map());
            data.at_mut(key)
        })
    }

    pub fn remove(&mut self, path: &str) -> Option<Data<'a>> {
        let (owner, key) = match path.rsplit_once('.') {
            Some((parent, key)) => (self.at_mut(parent)?, key),
            None => (self, path),
        };
        if let Value::Map(entries) = &mut owner.value { entries.remove(key) } else { None }
    }

    /// Without what the cluster assigned.
    pub fn to_json(&self) -> Json {
        match &self.value {
            Value::Null | Value::Assigned => Json::Null,
            Value::Bool(value) => (*value).into(),
            Value::Int(value) => (*value).into(),
            Value::Float(bits) => f64::from_bits(*bits).into(),
            Value::Text(text) | Value::Quantity(Amount(_, text)) => (**text).into(),
            Value::List(items) => items.iter().map(Data::to_json).collect(),
            Value::Map(entries) => {
                let known = entries.iter().filter(|(_, it)| it.value != Value::Assigned);
                known.map(|(key, it)| (*key, it.to_json())).collect()
            }
        }
    }
}

/// A place in a tree. Like a [`Field`], it need not hold anything.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'d, 'a> {
    pub data: Option<&'d Data<'a>>,
    pub field: Field<'a>,
}

impl<'d, 'a> Cursor<'d, 'a> {
    pub fn value(self) -> Option<&'d Value<'a>> {
        self.data.map(|data| &data.value)
    }

    /// The same place, with nothing in it.
    pub fn emptied(self) -> Cursor<'d, 'a> {
        Cursor { data: None, ..self }
    }

    pub fn get(self, key: &'a str) -> Cursor<'d, 'a> {
        match self.data.and_then(|data| data.entry(key)) {
            Some(entry) => entry.cursor(),
            None => Cursor { data: None, field: self.field.get(key) },
        }
    }

    pub fn at(self, path: &'a str) -> Cursor<'d, 'a> {
        path.split('.').fold(self, Cursor::get)
    }

    pub fn items(self) -> impl Iterator<Item = Cursor<'d, 'a>> + Clone {
        self.list().iter().map(Data::cursor)
    }

    pub fn list(self) -> &'d [Data<'a>] {
        if let Some(Value::List(items)) = self.value() { items } else { &[] }
    }

    pub fn keys(self) -> impl Iterator<Item = &'a str> {
        let entries = if let Some(Value::Map(it)) = self.value() { Some(it) } else { None };
        entries.into_iter().flat_map(|entries| entries.keys().copied())
    }

    pub fn is_present(self) -> bool {
        self.data.is_some()
    }

    pub fn is_written(self) -> bool {
        self.data.is_some_and(|data| data.origin == Origin::Written)
    }

    pub fn is_assigned(self) -> bool {
        self.value() == Some(&Value::Assigned)
    }

    pub fn is_true(self) -> bool {
        self.value() == Some(&Value::Bool(true))
    }

    /// The string, or `""`.
    pub fn text(self) -> &'d str {
        if let Some(Value::Text(text)) = self.value() { text } else { "" }
    }

    pub fn int(self) -> Option<i64> {
        if let Some(Value::Int(number)) = self.value() { Some(*number) } else { None }
    }

    pub fn quantity(self) -> Option<Quantity> {
        if let Some(Value::Quantity(amount)) = self.value() { Some(amount.0) } else { None }
    }

    /// A scalar without quotes, for a path or a message.
    pub fn spelling(self) -> Option<Cow<'d, str>> {
        match self.value()? {
            Value::Text(text) | Value::Quantity(Amount(_, text)) => Some(Cow::Borrowed(text)),
            Value::Bool(_) | Value::Int(_) | Value::Float(_) => {
                Some(self.data?.to_json().to_string().into())
            }
            _ => None,
        }
    }
}

impl PartialEq for Data<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl Eq for Data<'_> {}

impl Hash for Data<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.value.hash(state);
    }
}

impl PartialEq for Amount<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Eq for Amount<'_> {}

impl Hash for Amount<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}
