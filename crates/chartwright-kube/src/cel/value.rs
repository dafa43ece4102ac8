//! CEL's values.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::rc::Rc;

#[derive(Clone, Debug)]
pub(crate) enum Val {
    Null,
    Bool(bool),
    Int(i64),
    Double(f64),
    Text(Rc<str>),
    /// In nanoseconds.
    Duration(i64),
    List(Rc<[Val]>),
    Map(Rc<BTreeMap<Rc<str>, Val>>),
    Optional(Option<Rc<Val>>),
    /// A value of a type that is not modelled, such as a time. Nothing can be done with it.
    Opaque,
}

impl Val {
    pub fn text(text: &str) -> Val {
        Val::Text(text.into())
    }

    /// The order of two scalars of comparable types.
    pub(super) fn order(&self, other: &Val) -> Option<Ordering> {
        match (self, other) {
            (Val::Bool(left), Val::Bool(right)) => Some(left.cmp(right)),
            (Val::Int(left), Val::Int(right)) | (Val::Duration(left), Val::Duration(right)) => {
                Some(left.cmp(right))
            }
            (Val::Double(left), Val::Double(right)) => left.partial_cmp(right),
            (Val::Int(left), Val::Double(right)) => (*left as f64).partial_cmp(right),
            (Val::Double(left), Val::Int(right)) => left.partial_cmp(&(*right as f64)),
            (Val::Text(left), Val::Text(right)) => Some(left.cmp(right)),
            _ => None,
        }
    }

    /// Equality, where it is certain. A list may be a set, whose order does not count.
    pub(super) fn equals(&self, other: &Val) -> Option<bool> {
        match (self, other) {
            (Val::Opaque, _) | (_, Val::Opaque) => None,
            (Val::Null, Val::Null) | (Val::Optional(None), Val::Optional(None)) => Some(true),
            (Val::Optional(Some(left)), Val::Optional(Some(right))) => left.equals(right),
            (Val::List(left), Val::List(right)) if left.len() == right.len() => {
                let are_equal = all_equal(left.iter().zip(right.iter()))?;
                (are_equal || left.len() == 1).then_some(are_equal)
            }
            (Val::Map(left), Val::Map(right)) if left.keys().eq(right.keys()) => {
                all_equal(left.values().zip(right.values()))
            }
            _ => Some(self.order(other) == Some(Ordering::Equal)),
        }
    }

    /// Roughly what it costs to go through the value once.
    pub(super) fn weight(&self) -> usize {
        match self {
            Val::Text(text) => 1 + text.len() / 16,
            Val::List(items) => 1 + items.iter().map(Val::weight).sum::<usize>(),
            Val::Map(entries) => 1 + entries.values().map(Val::weight).sum::<usize>(),
            Val::Optional(Some(inner)) => inner.weight(),
            _ => 1,
        }
    }
}

fn all_equal<'v>(mut pairs: impl Iterator<Item = (&'v Val, &'v Val)>) -> Option<bool> {
    pairs.try_fold(true, |so_far, (left, right)| Some(so_far && left.equals(right)?))
}

/// The key that a field's name stands for: Kubernetes escapes punctuation and reserved words.
pub(super) fn unescaped(name: &str) -> String {
    let bare = name.strip_prefix("__").and_then(|name| name.strip_suffix("__"));
    match bare.filter(|word| super::RESERVED_WORDS.contains(word)) {
        Some(word) => word.to_owned(),
        None => name
            .replace("__dash__", "-")
            .replace("__dot__", ".")
            .replace("__slash__", "/")
            .replace("__underscores__", "__"),
    }
}
