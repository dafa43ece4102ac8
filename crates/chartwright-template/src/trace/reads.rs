//! Which values a render asked for, and under which path.

use std::collections::VecDeque;

use chartwright_yaml::{KeyPath, Origin, PathStep};
use foldhash::HashMap;

use super::Site;
use super::pieces::NO_LINK;
use crate::{Data, Map, Value};

/// A template's request for an entry of a map.
#[derive(Clone, Debug)]
pub struct Read {
    /// The field chain or call that asked.
    pub site: Site,
    /// The path from the root of the values, or `None` for a map that is not part of them.
    pub path: Option<KeyPath>,
    /// Where the entry was written, or `None` if the map has no such entry.
    pub found: Option<Origin>,
}

/// A [`Read`] before the path of its map is known.
#[derive(Clone, Debug)]
pub(super) struct RawRead {
    pub site: Site,
    pub map: usize,
    /// A place in [`Reads::keys`].
    pub key: (u32, u32),
    pub found: Option<Origin>,
}

/// All reads of a render. Paths are spelt out only for those that someone asks about.
#[derive(Clone, Debug, Default)]
pub(super) struct Reads {
    pub list: Vec<RawRead>,
    keys: Vec<u8>,
    /// For each map in the values, the last step of its shortest path.
    maps: HashMap<usize, u32>,
    steps: Vec<(PathStep, u32)>,
}

impl Reads {
    pub fn add(&mut self, site: Site, map: Map<'_>, key: &[u8], found: Option<Origin>) {
        let start = self.keys.len() as u32;
        self.keys.extend_from_slice(key);
        self.list.push(RawRead {
            site,
            map: map.id(),
            key: (start, self.keys.len() as u32),
            found,
        });
    }

    /// Finds the paths of the maps under `values`. An untouched map was not read, nor any inside it.
    pub fn name_maps(&mut self, values: Map<'_>) {
        /// A list can hold one list twice at every level; real values are nowhere near this.
        const MOST_STEPS: usize = 1 << 20;
        let mut queue = VecDeque::from([(Value::from(values), NO_LINK)]);
        while let Some((value, path)) = queue.pop_front().filter(|_| self.steps.len() < MOST_STEPS)
        {
            let children: Vec<_> = match value.data {
                Data::Map(map)
                    if map.untouched_tree().is_none() && !self.maps.contains_key(&map.id()) =>
                {
                    self.maps.insert(map.id(), path);
                    let inner = map.iter().filter(|&(_, item)| may_hold_reads(item));
                    inner
                        .map(|(key, item)| {
                            (PathStep::Key(String::from_utf8_lossy(key).into()), item)
                        })
                        .collect()
                }
                Data::List(list) => {
                    let inner = list.iter().enumerate().filter(|&(_, item)| may_hold_reads(item));
                    inner.map(|(index, item)| (PathStep::Index(index), item)).collect()
                }
                _ => continue,
            };
            for (step, child) in children {
                queue.push_back((child, self.steps.len() as u32));
                self.steps.push((step, path));
            }
        }
    }

    pub fn spell_out(&self, read: &RawRead) -> Read {
        let path = self.maps.get(&read.map).map(|&last| {
            let key = String::from_utf8_lossy(&self.keys[read.key.0 as usize..read.key.1 as usize]);
            let backwards = std::iter::successors(self.steps.get(last as usize), |(_, before)| {
                self.steps.get(*before as usize)
            });
            let mut path = vec![PathStep::Key(key.into())];
            path.extend(backwards.map(|(step, _)| step.clone()));
            path.into_iter().rev().collect()
        });
        Read { site: read.site, path, found: read.found }
    }
}

fn may_hold_reads(value: Value<'_>) -> bool {
    match value.data {
        Data::Map(map) => map.untouched_tree().is_none(),
        Data::List(list) => !list.is_empty(),
        _ => false,
    }
}
