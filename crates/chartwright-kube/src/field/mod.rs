//! A cursor into a manifest.

mod secrets;
mod wording;

use std::fmt::{self, Write};
use std::ops::Range;

use crate::content::{Content, Node, Value};
use crate::finding::Span;
use crate::quantity::Quantity;

/// How many absent keys a path remembers. No rule reaches further below what is written.
const ABSENT_KEYS: usize = 4;

/// A place in a manifest, which knows its path and its span.
///
/// A field need not be present: stepping into what is absent or null gives another absent field,
/// whose span is that of the nearest key that is written. Reading a field as a type that it does
/// not have reads as absent too.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    content: &'a Content<'a>,
    /// This field's node or, if `absent` has keys, its nearest written ancestor.
    index: usize,
    /// The node of the object, where paths start.
    root: usize,
    absent: [Option<&'a str>; ABSENT_KEYS],
}

impl<'a> Field<'a> {
    /// The object at node `root`.
    pub(crate) fn new(content: &'a Content<'a>, root: usize) -> Field<'a> {
        Field { content, index: root, root, absent: [None; ABSENT_KEYS] }
    }

    /// The same place as an object of its own, such as an item of a List.
    pub(crate) fn into_root(self) -> Field<'a> {
        Field { root: self.index, ..self }
    }

    /// The place of another node of the same object.
    pub(crate) fn moved_to(self, index: usize) -> Field<'a> {
        Field { index, absent: [None; ABSENT_KEYS], ..self }
    }

    /// The object that the field is in.
    pub fn root(self) -> Field<'a> {
        self.moved_to(self.root)
    }

    /// The `kind` of the object that the field is in.
    pub fn object_kind(self) -> &'a str {
        self.root().get("kind").text()
    }

    /// The documents that the field is among.
    pub fn content(self) -> &'a Content<'a> {
        self.content
    }

    fn node(self) -> &'a Node<'a> {
        self.content.node(self.index)
    }

    pub(crate) fn value(self) -> &'a Value<'a> {
        if self.is_written() { &self.node().value } else { &Value::Null }
    }

    /// Whether the key stands in the text, even with a null value.
    pub fn is_written(self) -> bool {
        self.absent[0].is_none()
    }

    /// Whether the field is written and not null.
    pub fn is_present(self) -> bool {
        !matches!(self.value(), Value::Null)
    }

    /// Whether the field differs from `""`, `0`, `false` and `[]`, which Go cannot tell from absence.
    pub fn is_set(self) -> bool {
        match self.value() {
            Value::Null | Value::Bool(false) | Value::Int(0) => false,
            Value::String(text) => !text.is_empty(),
            Value::List(items) => !items.is_empty(),
            _ => true,
        }
    }

    /// Whether the value is a map.
    pub fn is_map(self) -> bool {
        matches!(self.value(), Value::Map(_))
    }

    /// Whether the value is a list.
    pub fn is_list(self) -> bool {
        matches!(self.value(), Value::List(_))
    }

    /// Whether the value is a map or a list.
    pub fn is_collection(self) -> bool {
        matches!(self.value(), Value::Map(_) | Value::List(_))
    }

    /// Whether the field is an item of a list, even a null one.
    pub fn is_item(self) -> bool {
        self.parent().is_some_and(Field::is_list)
    }

    /// The entry of a map, if it is written.
    pub fn entry(self, key: &str) -> Option<Field<'a>> {
        let Value::Map(entries) = self.value() else {
            return None;
        };
        Some(self.moved_to(self.content.find(entries.clone(), key)?))
    }

    /// The entry of a map, written or not.
    pub fn get(mut self, key: &'a str) -> Field<'a> {
        if let Some(entry) = self.entry(key) {
            return entry;
        }
        if let Some(free) = self.absent.iter_mut().find(|slot| slot.is_none()) {
            *free = Some(key);
        }
        self
    }

    /// Steps through keys that are joined by dots.
    pub fn at(self, path: &'a str) -> Field<'a> {
        path.split('.').fold(self, Field::get)
    }

    /// The map or list that holds this field.
    pub fn parent(mut self) -> Option<Field<'a>> {
        match self.absent.iter_mut().rfind(|slot| slot.is_some()) {
            Some(last) => *last = None,
            None if self.index == self.root => return None,
            None => self.index = self.node().parent?,
        }
        Some(self)
    }

    /// The parent, its parent and so on, up to the object.
    pub fn ancestors(self) -> impl Iterator<Item = Field<'a>> {
        std::iter::successors(self.parent(), |field| field.parent())
    }

    /// The value, if it is a string.
    pub fn str(self) -> Option<&'a str> {
        match self.value() {
            Value::String(text) => Some(text),
            _ => None,
        }
    }

    /// The string, or `""`.
    pub fn text(self) -> &'a str {
        self.str().unwrap_or_default()
    }

    /// The string, or the server's default where it is absent or empty.
    pub fn text_or(self, default: &'a str) -> &'a str {
        self.non_empty().unwrap_or(default)
    }

    /// The string, unless it is absent or empty.
    pub fn non_empty(self) -> Option<&'a str> {
        self.str().filter(|text| !text.is_empty())
    }

    /// The value, if it is a whole number.
    pub fn int(self) -> Option<i64> {
        match self.value() {
            Value::Int(number) => Some(*number),
            _ => None,
        }
    }

    /// The value, if it is a number.
    pub fn number(self) -> Option<f64> {
        match self.value() {
            Value::Int(number) => Some(*number as f64),
            Value::Float(number) => Some(*number),
            _ => None,
        }
    }

    /// The value, if it is a boolean.
    pub fn bool(self) -> Option<bool> {
        match self.value() {
            Value::Bool(value) => Some(*value),
            _ => None,
        }
    }

    /// Whether the value is the boolean `true`.
    pub fn is_true(self) -> bool {
        self.bool() == Some(true)
    }

    /// The value, if it is a resource quantity.
    pub fn quantity(self) -> Option<Quantity> {
        match self.value() {
            Value::String(text) => Quantity::parse(text),
            Value::Int(number) => Some(Quantity::whole(*number)),
            Value::Float(number) => Quantity::parse(&format!("{number:e}")),
            _ => None,
        }
    }

    /// The number of items or entries.
    pub fn len(self) -> usize {
        match self.value() {
            Value::List(children) | Value::Map(children) => children.len(),
            _ => 0,
        }
    }

    /// Whether there are no items or entries.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The items of a list.
    pub fn items(self) -> impl DoubleEndedIterator<Item = Field<'a>> + ExactSizeIterator + Clone {
        let items = if let Value::List(items) = self.value() { items.clone() } else { 0..0 };
        items.map(move |index| self.moved_to(index))
    }

    /// The entries of a map in the order written, those with a null value too.
    pub fn entries(self) -> impl DoubleEndedIterator<Item = (&'a str, Field<'a>)> + Clone {
        let entries = if let Value::Map(entries) = self.value() { entries.clone() } else { 0..0 };
        entries.map(move |index| (&*self.content.node(index).key, self.moved_to(index)))
    }

    /// This field and all that are under it, in the order written.
    pub fn descendants(self) -> impl Iterator<Item = Field<'a>> {
        let children = |field: Field<'_>| match field.value() {
            Value::List(children) | Value::Map(children) => children.clone(),
            _ => 0..0,
        };
        let mut open = vec![children(self)];
        std::iter::once(self).chain(std::iter::from_fn(move || {
            while open.last()?.is_empty() {
                open.pop();
            }
            let field = self.moved_to(open.last_mut()?.next()?);
            open.push(children(field));
            Some(field)
        }))
    }

    /// The items of a list of strings, where null is `""`.
    pub fn strings(self) -> impl Iterator<Item = &'a str> + Clone {
        self.items().map(Field::text)
    }

    /// The last key of the path, which is empty for a list item and for the object itself.
    pub fn key(self) -> &'a str {
        self.absent.iter().rev().find_map(|key| *key).unwrap_or(&self.node().key)
    }

    /// The key or, for the `value` of a variable and its like, the `name` beside it.
    pub fn own_name(self) -> &'a str {
        match self.key() {
            "value" => self.parent().map_or("", |pair| pair.get("name").text()),
            key => key,
        }
    }

    /// Such as `spec.containers[0].name` or `metadata.labels[app.kubernetes.io/name]`.
    pub fn path(self) -> String {
        let Some(parent) = self.parent() else {
            return String::new();
        };
        let mut path = parent.path();
        let key = self.key();
        let _ = match parent.value() {
            Value::List(items) if self.is_written() => {
                write!(path, "[{}]", self.index - items.start)
            }
            _ if path.is_empty() => write!(path, "{key}"),
            _ if key.contains(['.', '/']) => write!(path, "[{key}]"),
            _ => write!(path, ".{key}"),
        };
        path
    }

    /// The value, or the nearest key if there is no value.
    pub fn span(self) -> Span {
        if self.is_present() {
            self.content.span(self.node().span.clone())
        } else {
            self.key_span()
        }
    }

    /// Some bytes of the value's [`source`](Self::source).
    pub fn part(self, bytes: Range<usize>) -> Span {
        let whole = self.span();
        Span::new(whole.input, whole.start + bytes.start..whole.start + bytes.end)
    }

    /// The key, or the start of a list item.
    pub fn key_span(self) -> Span {
        self.content.span(self.node().key_span.clone())
    }

    /// What a finding underlines: a scalar's value, and the key of anything else.
    pub fn focus(self) -> Span {
        if self.is_collection() { self.key_span() } else { self.span() }
    }

    /// The column of the key, from 0, if only indentation and list dashes precede it on its line.
    pub fn column(self) -> Option<usize> {
        let before = self.content.text().get(..self.node().key_span.start)?;
        let line = before.trim_end_matches([' ', '-']);
        (line.is_empty() || line.ends_with('\n')).then_some(before.len() - line.len())
    }

    /// The value as it stands in the manifest.
    pub fn source(self) -> &'a str {
        let span = self.span();
        self.content.text().get(span.start..span.end).unwrap_or_default()
    }
}

impl fmt::Debug for Field<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Field({})", self.path())
    }
}
