//! CEL's values, each with the field that it comes from.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::net::IpAddr;
use std::rc::Rc;

use super::library::{Amount, Cidr, Semver, Url};

/// Longer lists are not searched for each other's items.
const LONGEST_SEARCHED: usize = 32;

#[derive(Clone, Debug)]
pub(crate) enum CelValue {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    Text(Rc<str>),
    Bytes(Rc<[u8]>),
    /// In nanoseconds.
    Duration(i64),
    Time(jiff::Timestamp),
    /// By its name.
    Type(&'static str),
    List(Rc<[Sourced]>),
    Map(Rc<BTreeMap<Key, Sourced>>),
    Optional(Option<Rc<Sourced>>),
    Quantity(Rc<Amount>),
    Ip(IpAddr),
    Cidr(Cidr),
    Url(Rc<Url>),
    Semver(Rc<Semver>),
    /// One of the `format` library, by its name.
    Format(&'static str),
    /// A value that only the cluster knows, and what it is. Nothing can be done with it.
    Opaque(&'static str),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Key {
    Bool(bool),
    Int(i64),
    Text(Rc<str>),
}

/// A value, and where it comes from.
#[derive(Clone, Debug)]
pub(crate) struct Sourced {
    pub value: CelValue,
    pub source: Source,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Source {
    /// The field that decided the value, by a number that the caller gave it.
    pub field: Option<u32>,
    /// The key that was looked for in that field, and is not there.
    pub absent_key: Option<Rc<str>>,
    /// Whether a secret went into the value.
    pub is_secret: bool,
}

impl Source {
    /// This one's field or, if it has none, the other's.
    pub(super) fn or(self, other: &Source) -> Source {
        let is_secret = self.is_secret || other.is_secret;
        Source { is_secret, ..if self.field.is_some() { self } else { other.clone() } }
    }

    pub(super) fn lacking(&self, key: &CelValue) -> Source {
        let key = if let CelValue::Text(key) = key { Some(key.clone()) } else { None };
        Source { field: self.field, absent_key: self.absent_key.clone().or(key), is_secret: false }
    }
}

impl Sourced {
    /// The value as an entry under this key. In a map that holds a secret, the keys of the entries
    /// that come from no field count as secrets.
    pub(super) fn under(self, key: &Sourced) -> Sourced {
        match key.source.is_secret {
            true => self.value.with(Source { is_secret: true, ..Source::default() }),
            false => self,
        }
    }
}

impl From<CelValue> for Sourced {
    fn from(value: CelValue) -> Sourced {
        value.with(Source::default())
    }
}

impl From<&str> for Key {
    fn from(text: &str) -> Key {
        Key::Text(text.into())
    }
}

impl Key {
    pub(super) fn new(value: &CelValue) -> Option<Key> {
        match *value {
            CelValue::Bool(value) => Some(Key::Bool(value)),
            CelValue::Int(value) => Some(Key::Int(value)),
            CelValue::Uint(value) => value.try_into().ok().map(Key::Int),
            CelValue::Double(value) if value.fract() == 0.0 => Some(Key::Int(value as i64)),
            CelValue::Text(ref text) => Some(Key::Text(text.clone())),
            _ => None,
        }
    }

    pub(super) fn value(&self) -> CelValue {
        match self {
            Key::Bool(value) => CelValue::Bool(*value),
            Key::Int(value) => CelValue::Int(*value),
            Key::Text(text) => CelValue::Text(text.clone()),
        }
    }
}

impl CelValue {
    pub fn text(text: &str) -> CelValue {
        CelValue::Text(text.into())
    }

    pub fn list(items: impl IntoIterator<Item = impl Into<Sourced>>) -> CelValue {
        CelValue::List(items.into_iter().map(Into::into).collect())
    }

    pub fn map<'k, V: Into<Sourced>>(entries: impl IntoIterator<Item = (&'k str, V)>) -> CelValue {
        CelValue::Map(Rc::new(
            entries.into_iter().map(|(key, it)| (key.into(), it.into())).collect(),
        ))
    }

    pub fn optional(self) -> CelValue {
        CelValue::Optional(Some(Rc::new(self.into())))
    }

    pub fn with(self, source: Source) -> Sourced {
        Sourced { value: self, source }
    }

    pub(super) fn type_name(&self) -> &'static str {
        match self {
            CelValue::Null => "null_type",
            CelValue::Bool(_) => "bool",
            CelValue::Int(_) => "int",
            CelValue::Uint(_) => "uint",
            CelValue::Double(_) => "double",
            CelValue::Text(_) => "string",
            CelValue::Bytes(_) => "bytes",
            CelValue::Duration(_) => "google.protobuf.Duration",
            CelValue::Time(_) => "google.protobuf.Timestamp",
            CelValue::Type(_) => "type",
            CelValue::List(_) => "list",
            CelValue::Map(_) => "map",
            CelValue::Optional(_) => "optional_type",
            CelValue::Quantity(_) => "kubernetes.Quantity",
            CelValue::Ip(_) => "net.IP",
            CelValue::Cidr(_) => "net.CIDR",
            CelValue::Url(_) => "kubernetes.URL",
            CelValue::Semver(_) => "kubernetes.Semver",
            CelValue::Format(_) => "kubernetes.NamedFormat",
            CelValue::Opaque(_) => "dyn",
        }
    }

    /// The order of two scalars that `<` takes.
    pub(super) fn order(&self, other: &CelValue) -> Option<Ordering> {
        use CelValue::{Bool, Bytes, Double, Duration, Int, Text, Time, Uint};
        match (self, other) {
            (Bool(left), Bool(right)) => Some(left.cmp(right)),
            (Int(left), Int(right)) | (Duration(left), Duration(right)) => Some(left.cmp(right)),
            (Uint(left), Uint(right)) => Some(left.cmp(right)),
            (Int(left), Uint(right)) => Some(i128::from(*left).cmp(&i128::from(*right))),
            (Double(left), Double(right)) => left.partial_cmp(right),
            (Int(left), Double(right)) => (*left as f64).partial_cmp(right),
            (Uint(left), Double(right)) => (*left as f64).partial_cmp(right),
            (Uint(_), Int(_)) | (Double(_), Int(_) | Uint(_)) => {
                other.order(self).map(Ordering::reverse)
            }
            (Text(left), Text(right)) => Some(left.cmp(right)),
            (Bytes(left), Bytes(right)) => Some(left.cmp(right)),
            (Time(left), Time(right)) => Some(left.cmp(right)),
            _ => None,
        }
    }

    /// Equality, where it is certain. If lists `may_be_sets`, their order may not count.
    pub(super) fn equals(&self, other: &CelValue, may_be_sets: bool) -> Option<bool> {
        use CelValue::{Cidr, Format, Ip, List, Map, Null, Opaque, Optional, Quantity};
        let all_equal = |pairs: &mut dyn Iterator<Item = (&Sourced, &Sourced)>| {
            let mut so_far = Some(true);
            for (left, right) in pairs {
                match left.value.equals(&right.value, may_be_sets) {
                    Some(false) => return Some(false),
                    answer => so_far = so_far.and(answer),
                }
            }
            so_far
        };
        Some(match (self, other) {
            (Opaque(_), _) | (_, Opaque(_)) => return None,
            (Null, Null) | (Optional(None), Optional(None)) => true,
            (Optional(Some(left)), Optional(Some(right))) => {
                left.value.equals(&right.value, may_be_sets)?
            }
            (List(left), List(right)) if left.len() == right.len() => {
                let are_equal = all_equal(&mut left.iter().zip(right.iter()))?;
                (are_equal || !may_be_sets || differ_as_sets(left, right)).then_some(are_equal)?
            }
            (Map(left), Map(right)) if left.keys().eq(right.keys()) => {
                all_equal(&mut left.values().zip(right.values()))?
            }
            (Quantity(left), Quantity(right)) => left.quantity == right.quantity,
            (Ip(left), Ip(right)) => left == right,
            (Cidr(left), Cidr(right)) => left == right,
            (CelValue::Url(left), CelValue::Url(right)) => left == right,
            (CelValue::Semver(left), CelValue::Semver(right)) => left == right,
            (CelValue::Type(left), CelValue::Type(right)) | (Format(left), Format(right)) => {
                left == right
            }
            _ => self.order(other) == Some(Ordering::Equal),
        })
    }

    fn is_flat(&self) -> bool {
        match self {
            CelValue::List(_) | CelValue::Optional(_) => false,
            CelValue::Map(entries) => entries.values().all(|it| it.value.is_flat()),
            _ => true,
        }
    }

    /// Roughly what it costs to go through the value once.
    pub(super) fn weight(&self) -> usize {
        1 + match self {
            CelValue::Text(text) => text.len() / 16,
            CelValue::Bytes(bytes) => bytes.len() / 16,
            CelValue::Url(url) => url.size() / 16,
            CelValue::Semver(version) => version.size(),
            CelValue::List(items) => items.iter().map(|it| it.value.weight()).sum(),
            CelValue::Map(entries) => {
                entries.iter().map(|(key, it)| key.value().weight() + it.value.weight()).sum()
            }
            CelValue::Optional(Some(inner)) => inner.value.weight(),
            _ => 0,
        }
    }
}

/// Only items that hold no list are searched for, so the cost does not multiply.
fn differ_as_sets(left: &[Sourced], right: &[Sourced]) -> bool {
    let is_flat = left.len() <= LONGEST_SEARCHED && left.iter().all(|it| it.value.is_flat());
    let is_missing =
        |item: &Sourced| right.iter().all(|it| item.value.equals(&it.value, true) == Some(false));
    left.len() == 1 || is_flat && left.iter().any(is_missing)
}

/// The key that a field's name stands for in a CRD's rule, which escapes punctuation and reserved words.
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
