//! What an expression may be.

use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::HashMap;

use crate::language::index::{PathId, Span};

/// No real expression may be so many things. The rest are unknown.
const MOST_ATOMS: usize = 256;

/// One thing that an expression may be. The numbers are positions in the [`Store`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Atom {
    Unknown,
    Path(PathId),
    Map(usize),
    List(usize),
    /// One of Helm's objects, or a field of one.
    Object(&'static str),
    /// The text of a value, as `toYaml` makes it.
    Printed(PathId),
    Text(usize),
    Number(usize),
}

/// Any of some atoms, which are sorted. None stands for a nil.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Value(Rc<[Atom]>);

/// A `dict`, a top context, or a copy of some values. It only ever grows.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Map {
    pub entries: BTreeMap<String, Value>,
    /// What was copied or merged into it: values, and what is unknown.
    pub merged: Value,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum List {
    /// These items, in this order.
    Written(Vec<Value>),
    /// Any number of items like this.
    Of(Value),
}

/// A string with [`ANY_TEXT`](super::ANY_TEXT) for its unknown parts, and where it is written.
pub type Text = (Rc<str>, Option<Span>);

/// Equal things share a number, so that a definition is walked once for equal arguments.
#[derive(Default)]
pub struct Store {
    pub maps: Vec<Map>,
    pub lists: Vec<List>,
    pub texts: Vec<Text>,
    map_numbers: HashMap<(Span, usize, Map), Value>,
    list_numbers: HashMap<List, usize>,
    pub(super) text_numbers: HashMap<Text, usize>,
}

impl Value {
    pub fn atoms(&self) -> impl Iterator<Item = Atom> + use<> {
        let atoms = self.0.clone();
        (0..atoms.len()).map(move |position| atoms[position])
    }

    pub fn is_nil(&self) -> bool {
        self.0.is_empty()
    }

    pub fn or(&self, other: &Value) -> Value {
        match () {
            () if other.is_nil() || self == other => self.clone(),
            () => self.atoms().chain(other.atoms()).collect(),
        }
    }
}

impl From<Atom> for Value {
    fn from(atom: Atom) -> Value {
        Value(Rc::new([atom]))
    }
}

impl FromIterator<Atom> for Value {
    fn from_iter<I: IntoIterator<Item = Atom>>(atoms: I) -> Value {
        let mut atoms = Vec::from_iter(atoms);
        atoms.sort_unstable();
        atoms.dedup();
        if atoms.len() > MOST_ATOMS {
            atoms.truncate(MOST_ATOMS);
            atoms[0] = Atom::Unknown;
        }
        Value(atoms.into())
    }
}

impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Value {
        values.into_iter().flat_map(|it| it.atoms()).collect()
    }
}

impl Map {
    /// Whether it is a top context, or is made to pass for one.
    pub fn is_context(&self) -> bool {
        self.entries.contains_key("Values")
    }

    pub fn add(&mut self, key: &str, value: &Value) {
        let entry = self.entries.entry(key.to_owned()).or_default();
        *entry = entry.or(value);
    }
}

impl Store {
    pub fn add_map(&mut self, map: Map) -> Value {
        self.maps.push(map);
        Atom::Map(self.maps.len() - 1).into()
    }

    /// The map that the call at `site` makes. Walks with the same `frame` share it.
    pub fn map_at(&mut self, site: Span, frame: usize, map: Map) -> Value {
        let key = (site, frame, map);
        self.map_numbers.get(&key).cloned().unwrap_or_else(|| {
            let value = self.add_map(key.2.clone());
            self.map_numbers.insert(key, value.clone());
            value
        })
    }

    pub fn list(&mut self, list: List) -> Value {
        let number = self.list_numbers.entry(list).or_insert_with_key(|list| {
            self.lists.push(list.clone());
            self.lists.len() - 1
        });
        Atom::List(*number).into()
    }
}
