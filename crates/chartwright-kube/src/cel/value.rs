//! CEL's values.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::rc::Rc;

use crate::quantity::Quantity;

/// Longer lists are not searched for each other's items.
const LONGEST_SEARCHED: usize = 32;

#[derive(Clone, Debug)]
pub(crate) enum CelValue {
    Null,
    Bool(bool),
    Int(i64),
    Double(f64),
    Text(Rc<str>),
    /// In nanoseconds.
    Duration(i64),
    Quantity(Quantity),
    List(Rc<[CelValue]>),
    Map(Rc<BTreeMap<Rc<str>, CelValue>>),
    Optional(Option<Rc<CelValue>>),
    /// A value of a type that is not modelled, such as a time. Nothing can be done with it.
    Opaque,
}

impl CelValue {
    pub fn text(text: &str) -> CelValue {
        CelValue::Text(text.into())
    }

    pub fn optional(self) -> CelValue {
        CelValue::Optional(Some(Rc::new(self)))
    }

    /// The order of two scalars of comparable types.
    pub(super) fn order(&self, other: &CelValue) -> Option<Ordering> {
        match (self, other) {
            (CelValue::Bool(left), CelValue::Bool(right)) => Some(left.cmp(right)),
            (CelValue::Int(left), CelValue::Int(right))
            | (CelValue::Duration(left), CelValue::Duration(right)) => Some(left.cmp(right)),
            (CelValue::Double(left), CelValue::Double(right)) => left.partial_cmp(right),
            (CelValue::Int(left), CelValue::Double(right)) => (*left as f64).partial_cmp(right),
            (CelValue::Double(left), CelValue::Int(right)) => left.partial_cmp(&(*right as f64)),
            (CelValue::Text(left), CelValue::Text(right)) => Some(left.cmp(right)),
            (CelValue::Quantity(left), CelValue::Quantity(right)) => Some(left.cmp(right)),
            _ => None,
        }
    }

    /// Equality, where it is certain. A list may be a set, whose order does not count.
    pub(super) fn equals(&self, other: &CelValue) -> Option<bool> {
        match (self, other) {
            (CelValue::Opaque, _) | (_, CelValue::Opaque) => None,
            (CelValue::Null, CelValue::Null)
            | (CelValue::Optional(None), CelValue::Optional(None)) => Some(true),
            (CelValue::Optional(Some(left)), CelValue::Optional(Some(right))) => left.equals(right),
            (CelValue::List(left), CelValue::List(right)) if left.len() == right.len() => {
                let are_equal = all_equal(left.iter().zip(right.iter()))?;
                // Only items that hold no list are searched for, so the cost does not multiply.
                let is_flat = left.len() <= LONGEST_SEARCHED && left.iter().all(CelValue::is_flat);
                let is_missing =
                    |item: &CelValue| right.iter().all(|other| item.equals(other) == Some(false));
                (are_equal || left.len() == 1 || is_flat && left.iter().any(is_missing))
                    .then_some(are_equal)
            }
            (CelValue::Map(left), CelValue::Map(right)) if left.keys().eq(right.keys()) => {
                all_equal(left.values().zip(right.values()))
            }
            _ => Some(self.order(other) == Some(Ordering::Equal)),
        }
    }

    fn is_flat(&self) -> bool {
        match self {
            CelValue::List(_) | CelValue::Optional(_) => false,
            CelValue::Map(entries) => entries.values().all(CelValue::is_flat),
            _ => true,
        }
    }

    /// Roughly what it costs to go through the value once.
    pub(super) fn weight(&self) -> usize {
        match self {
            CelValue::Text(text) => 1 + text.len() / 16,
            CelValue::List(items) => 1 + items.iter().map(CelValue::weight).sum::<usize>(),
            CelValue::Map(entries) => 1 + entries.values().map(CelValue::weight).sum::<usize>(),
            CelValue::Optional(Some(inner)) => inner.weight(),
            _ => 1,
        }
    }
}

fn all_equal<'v>(mut pairs: impl Iterator<Item = (&'v CelValue, &'v CelValue)>) -> Option<bool> {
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
