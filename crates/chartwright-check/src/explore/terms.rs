//! How each value of a running template follows from the chart's values.
//!
//! The engine carries an origin with every value. Here the origin names a term.

use std::collections::HashMap;
use std::ops::Range;

use chartwright_template::{Data, Map, Value};
use chartwright_yaml::{KeyPath, Origin, PathStep};

/// The source number of the origins that name terms.
const TERMS: u32 = 0xF000_0000;
/// Bounds the memory. What a render computes after so many terms is not followed.
pub(super) const MOST_TERMS: usize = 1 << 19;

/// `--set` reaches no deeper.
const DEEPEST: u8 = 30;

pub(super) type TermId = usize;

pub(super) type Selector<'a> = PathStep<&'a [u8]>;

#[derive(Clone)]
pub(super) enum Term<'a> {
    /// One of the chart's values, or one that it lacks. Only the root has no place.
    Given {
        place: Option<(TermId, Selector<'a>)>,
        held: Value<'a>,
        depth: u8,
    },
    Call {
        name: &'a [u8],
        arguments: Range<usize>,
    },
    /// `and` or `or`, of which both sides were evaluated.
    Logic {
        is_or: bool,
        sides: Range<usize>,
    },
    /// What `include` or `tpl` wrote, by the decisions taken and the values printed meanwhile.
    Output {
        decisions: Range<usize>,
        printed: Range<usize>,
    },
    /// `.Release.IsUpgrade`, or with `false` its opposite.
    Upgrade(bool),
}

#[derive(Default)]
pub(super) struct Terms<'a> {
    /// Each with the chart's value that it was converted from, if there is one.
    terms: Vec<(Term<'a>, Option<TermId>)>,
    operands: Vec<Value<'a>>,
    /// A subchart's `.Values` has no origin, so maps are known by their identity too.
    maps: HashMap<usize, TermId>,
}

impl<'a> Terms<'a> {
    /// Gives every value a term.
    pub fn label(&mut self, values: Map<'a>) {
        let root = Value::from(values);
        let mut pending = vec![root.with_origin(self.given(None, root))];
        while let Some(value) = pending.pop() {
            let Some(id) = self.id(value) else { continue };
            let mut labelled = |terms: &mut Self, selector, item: Value<'a>| {
                let item = item.with_origin(terms.given(Some((id, selector)), item));
                pending.extend(matches!(item.data, Data::Map(_) | Data::List(_)).then_some(item));
                item
            };
            match value.data {
                Data::Map(map) if *self.maps.entry(map.id()).or_insert(id) == id => {
                    for (key, item) in map.iter() {
                        map.insert(key, labelled(self, Selector::Key(key), item));
                    }
                }
                Data::List(list) => {
                    for (index, slot) in list.slots().iter().enumerate() {
                        slot.set(labelled(self, Selector::Index(index), slot.get()));
                    }
                }
                _ => {}
            }
        }
    }

    pub fn given(&mut self, place: Option<(TermId, Selector<'a>)>, held: Value<'a>) -> Origin {
        let depth = match place.map(|(parent, _)| self.term(parent)) {
            Some(Term::Given { depth: DEEPEST, .. }) => return Origin::NONE,
            Some(Term::Given { depth, .. }) => depth + 1,
            _ => 0,
        };
        self.add(Term::Given { place, held, depth }, Some(self.terms.len()))
    }

    pub fn add(&mut self, term: Term<'a>, source_value: Option<TermId>) -> Origin {
        if self.terms.len() == MOST_TERMS {
            return Origin::NONE;
        }
        self.terms.push((term, source_value));
        Terms::origin(self.terms.len() - 1)
    }

    pub fn origin(id: TermId) -> Origin {
        Origin::new(TERMS, id as u32)
    }

    /// The term of a map that is among the given values.
    pub fn of_map(&self, map: Map<'a>) -> Option<TermId> {
        self.maps.get(&map.id()).copied()
    }

    pub fn keep(&mut self, values: &[Value<'a>]) -> Range<usize> {
        let start = self.operands.len();
        if start + values.len() <= 4 * MOST_TERMS {
            self.operands.extend_from_slice(values);
        }
        start..self.operands.len()
    }

    pub fn len(&self) -> usize {
        self.terms.len()
    }

    pub fn operands(&self, range: &Range<usize>) -> &[Value<'a>] {
        &self.operands[range.clone()]
    }

    pub fn id(&self, value: Value<'a>) -> Option<TermId> {
        if value.origin.source != TERMS {
            return self.of_map(value.as_map()?);
        }
        let id = value.origin.offset as usize;
        match (&self.terms.get(id)?.0, value.as_str()) {
            // In a `range`, an entry's key has the origin of its value.
            (Term::Given { held, .. }, Some(text)) if held.as_str() != Some(text) => None,
            _ => Some(id),
        }
    }

    pub fn term(&self, id: TermId) -> &Term<'a> {
        &self.terms[id].0
    }

    pub fn source_value(&self, value: Value<'a>) -> Option<TermId> {
        self.terms[self.id(value)?].1
    }

    /// What a given value was before any template ran.
    pub fn held(&self, id: TermId) -> Value<'a> {
        match self.term(id) {
            Term::Given { held, .. } => *held,
            _ => Value::NIL,
        }
    }

    pub fn path(&self, mut id: TermId) -> KeyPath {
        let mut steps = Vec::new();
        while let Term::Given { place: Some((parent, selector)), .. } = self.term(id) {
            steps.push(*selector);
            id = *parent;
        }
        steps.into_iter().rev().collect()
    }
}
