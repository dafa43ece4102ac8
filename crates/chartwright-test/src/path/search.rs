//! Following a path through a document.

use chartwright_yaml::{Dialect, Entry, Kind, Node, sort_by_key};

use super::{Found, Step, Subscript};

/// Repeated subscripts and nested descents multiply, so a short path could have billions of results.
const MAX_VISITS: usize = 2_000_000;

pub(super) struct Search<'d> {
    pub root: Node<'d>,
    visits: usize,
}

impl<'d> Search<'d> {
    pub fn new(root: Node<'d>) -> Self {
        Self { root, visits: 0 }
    }

    pub fn finish(self) -> Result<(), String> {
        if self.visits > MAX_VISITS {
            return Err(format!("the path visits more than {MAX_VISITS} values"));
        }
        Ok(())
    }

    pub fn follow(&mut self, steps: &[Step], start: Node<'d>) -> Vec<Found<'d>> {
        let start = vec![Found::unkeyed(start)];
        steps.iter().fold(start, |from, step| self.step(step, &from))
    }

    pub fn follow_while_found(&mut self, steps: &[Step]) -> Found<'d> {
        let mut reached = vec![Found::unkeyed(self.root)];
        for step in steps {
            match self.step(step, &reached) {
                next if next.is_empty() => break,
                next => reached = next,
            }
        }
        reached[0]
    }

    fn step(&mut self, step: &Step, from: &[Found<'d>]) -> Vec<Found<'d>> {
        let mut reached = Vec::new();
        for &start in from {
            if self.visits > MAX_VISITS {
                return Vec::new();
            }
            let found = self.step_from(step, start);
            self.visits += 1 + found.len();
            reached.extend(found);
        }
        reached
    }

    fn step_from(&mut self, step: &Step, start: Found<'d>) -> Vec<Found<'d>> {
        let node = start.value;
        let (mut candidates, filter) = match step {
            Step::Children(names) => {
                let entries = names.iter().filter_map(|name| node.entry(name));
                return entries.map(Found::keyed).collect();
            }
            Step::All => return children(node).collect(),
            Step::Items(subscripts) => return items(node, subscripts),
            Step::Key => return start.key.map(Found::unkeyed).into_iter().collect(),
            Step::Descend => return descendants(start),
            Step::DescendFilter(filter) => (descendants(start), filter),
            Step::Filter(filter) if node.kind() == Kind::List => (children(node).collect(), filter),
            Step::Filter(filter) => (vec![start], filter),
        };
        self.visits += candidates.len();
        candidates.retain(|candidate| filter.accepts(self, candidate.value));
        candidates
    }
}

/// A map's values come in the order of their keys, which is the one that snapshots store.
fn children(node: Node<'_>) -> impl Iterator<Item = Found<'_>> {
    let items = node.items().map(Found::unkeyed);
    items.chain(sorted_entries(node).into_iter().map(Found::keyed))
}

/// A map's entries in the order in which go-yaml 3 writes them.
pub(crate) fn sorted_entries(map: Node<'_>) -> Vec<Entry<'_>> {
    let mut entries: Vec<_> = map.entries().collect();
    sort_by_key(&mut entries, Dialect::V3, |entry| entry.key.text().unwrap_or_default().as_bytes());
    entries
}

fn descendants(start: Found<'_>) -> Vec<Found<'_>> {
    let mut found = Vec::new();
    let mut pending = vec![start];
    while let Some(next) = pending.pop() {
        found.push(next);
        let first_child = pending.len();
        pending.extend(children(next.value));
        pending[first_child..].reverse();
    }
    found
}

fn items<'d>(list: Node<'d>, subscripts: &[Subscript]) -> Vec<Found<'d>> {
    let items: Vec<_> = list.items().collect();
    subscripts
        .iter()
        .flat_map(|subscript| subscript.indexes(items.len() as i64))
        .filter_map(|index| items.get(usize::try_from(index).ok()?))
        .map(|&item| Found::unkeyed(item))
        .collect()
}

impl Subscript {
    /// The indexes meant in a list of `length` items. A single one may be out of range.
    fn indexes(&self, length: i64) -> Vec<i64> {
        let absolute = |index: i64| if index < 0 { index + length } else { index };
        match *self {
            Self::Index(index) => vec![absolute(index)],
            Self::Slice { from, to, step } => {
                let stride = usize::try_from(step.unsigned_abs()).unwrap_or(usize::MAX);
                let (from, to) = (from.map(absolute), to.map(absolute));
                if step > 0 {
                    let range = from.unwrap_or(0).max(0)..to.unwrap_or(length).min(length);
                    range.step_by(stride).collect()
                } else {
                    let last = from.unwrap_or(length).min(length - 1);
                    let first = to.unwrap_or(-1).clamp(-1, length) + 1;
                    (first..=last).rev().step_by(stride).collect()
                }
            }
        }
    }
}
