//! The values in question, the maps and lists that templates put them in, and what was read of each.

use std::collections::BTreeSet;

use chartwright_yaml::internal::TreeInternals;
use chartwright_yaml::{Origin, TreeMap};
use foldhash::HashMap;

/// The holders that an expression may stand for, by number and in order. Most sets are empty.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Set(Vec<usize>);

/// An entry of a map that a template made. Its key is `None` if it was computed, and in a list.
pub(super) type Entry = (Option<Box<[u8]>>, Set);

/// A value of the user's that has no effect, whichever way the chart's conditions go.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct UnreadValue {
    /// The keys that lead to it.
    pub path: Vec<String>,
    /// Where it was written.
    pub origin: Origin,
    /// The keys that the templates do ask for in the map that holds it.
    pub asked: Vec<String>,
}

pub(super) struct Holders {
    /// These have the first numbers.
    given: Vec<Given>,
    /// Each with whether it is consumed.
    made: Vec<(Vec<Entry>, bool)>,
    /// Equal ones share a number, so that a definition is walked once for equal arguments.
    numbers: HashMap<Vec<Entry>, usize>,
}

#[derive(Default)]
struct Given {
    /// Its map, its key there, and its place.
    parent: Option<(usize, String, Origin)>,
    entries: HashMap<Box<[u8]>, usize>,
    asked: BTreeSet<Box<[u8]>>,
    is_reached: bool,
    is_consumed: bool,
}

impl Set {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn with(mut self, other: &Set) -> Set {
        if !other.is_empty() {
            self.0.extend(&other.0);
            self.0.sort();
            self.0.dedup();
        }
        self
    }

    pub fn without(mut self, other: &Set) -> Set {
        self.0.retain(|number| !other.0.contains(number));
        self
    }
}

impl FromIterator<usize> for Set {
    fn from_iter<I: IntoIterator<Item = usize>>(numbers: I) -> Set {
        Set::default().with(&Set(numbers.into_iter().collect()))
    }
}

impl Holders {
    /// Also gives the root of the values.
    pub fn new(values: &TreeMap) -> (Holders, Set) {
        let mut given = vec![Given { is_reached: true, ..Given::default() }];
        let mut pending = vec![(0, values)];
        while let Some((parent, map)) = pending.pop() {
            for (key, value) in map {
                let number = given.len();
                given[parent].entries.insert(key.as_bytes().into(), number);
                let parent = Some((parent, key.clone(), value.origin));
                given.push(Given { parent, ..Given::default() });
                pending.extend(value.as_map().map(|inner| (number, inner)));
            }
        }
        (Holders { given, made: Vec::new(), numbers: HashMap::default() }, Set(vec![0]))
    }

    pub fn dict(&mut self, mut entries: Vec<Entry>) -> Set {
        entries.retain(|(_, held)| !held.is_empty());
        if entries.is_empty() {
            return Set::default();
        }
        let number = self.numbers.entry(entries).or_insert_with_key(|entries| {
            self.made.push((entries.clone(), false));
            self.given.len() + self.made.len() - 1
        });
        Set(vec![*number])
    }

    /// What the holders have under a key, or under any key.
    fn inside(&self, holders: &Set, key: Option<&[u8]>) -> Set {
        let mut found = Vec::new();
        for &number in &holders.0 {
            match (self.given.get(number), key) {
                (Some(given), Some(key)) => found.extend(given.entries.get(key)),
                (Some(given), None) => found.extend(given.entries.values()),
                (None, _) => {
                    let made = &self.made[number - self.given.len()].0;
                    let matching = made.iter().filter(|(own, _)| {
                        own.as_deref().zip(key).is_none_or(|(own, key)| own == key)
                    });
                    found.extend(matching.flat_map(|(_, held)| &held.0));
                }
            }
        }
        found.into_iter().copied().collect()
    }

    /// Looks at an entry, which does not count as reading it.
    pub fn peek(&self, holders: &Set, key: &[u8]) -> Set {
        self.inside(holders, Some(key))
    }

    pub fn field(&mut self, holders: &Set, key: &[u8]) -> Set {
        for &number in &holders.0 {
            if let Some(given) = self.given.get_mut(number).filter(|it| !it.asked.contains(key)) {
                given.asked.insert(key.into());
            }
        }
        self.reach(self.peek(holders, key))
    }

    pub fn items(&mut self, holders: &Set) -> Set {
        self.reach(self.inside(holders, None))
    }

    fn reach(&mut self, found: Set) -> Set {
        for &number in &found.0 {
            if let Some(given) = self.given.get_mut(number) {
                given.is_reached = true;
            }
        }
        found
    }

    /// Counts the holders as read, with all that is in them.
    pub fn consume(&mut self, holders: &Set) {
        let mut pending = holders.0.clone();
        while let Some(number) = pending.pop() {
            let made = number.checked_sub(self.given.len());
            let is_consumed = match made {
                Some(index) => &mut self.made[index].1,
                None => &mut self.given[number].is_consumed,
            };
            if !std::mem::replace(is_consumed, true) {
                pending.extend(self.items(&Set(vec![number])).0);
            }
        }
    }

    pub fn unread(&self) -> Vec<UnreadValue> {
        /// Enough to find a key in any real map, and a bound on the copying.
        const MOST_ASKED: usize = 1000;
        const MOST_UNREAD: usize = 1000;
        let unread = self.given.iter().filter(|it| !it.is_reached).filter_map(|given| {
            let (parent, _, origin) = given.parent.as_ref()?;
            let map = Some(&self.given[*parent]).filter(|it| it.is_reached)?;
            let links = std::iter::successors(given.parent.as_ref(), |(above, ..)| {
                self.given[*above].parent.as_ref()
            });
            let mut path: Vec<_> = links.map(|(_, key, _)| key.clone()).collect();
            path.reverse();
            let asked = map.asked.iter().take(MOST_ASKED);
            let asked = asked.map(|key| String::from_utf8_lossy(key).into_owned()).collect();
            Some(UnreadValue { path, origin: *origin, asked })
        });
        unread.take(MOST_UNREAD).collect()
    }
}
