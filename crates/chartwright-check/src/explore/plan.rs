//! One invented value, and what the renders so far have taught about it.

use chartwright::{Tree, TreeData};

use super::family::Family;
use super::landing::{Landing, Part};
use super::path::{Path, Step};
use super::shapes::candidates;
use super::trees::{block, is_collection, is_word, json, map_of};
use super::watcher::Uses;

pub(super) struct Plan {
    pub marker: String,
    /// The first is in use.
    candidates: Vec<Tree>,
    failed: Vec<Failure>,
    /// Whether nothing has said yet what shape it has.
    is_open: bool,
    /// Whether it has been printed and the output could be read.
    is_proven: bool,
    /// Whether it is what Kubernetes expects where it lands.
    pub is_typed: bool,
    /// Whether it lands beside the key that it belongs under.
    pub is_astray: bool,
}

/// A shape that gave way.
struct Failure {
    shape: Tree,
    /// Whether an error named the value.
    is_to_blame: bool,
}

impl Plan {
    pub fn new(family: &Family, path: &Path, marker: String) -> Plan {
        Plan {
            candidates: candidates(family, path, &marker),
            marker,
            failed: Vec::new(),
            is_open: !family.has_type(path),
            is_proven: false,
            is_typed: false,
            is_astray: false,
        }
    }

    pub fn value(&self) -> &Tree {
        &self.candidates[0]
    }

    /// The value, into which others are about to be put at `inner`.
    pub fn value_around(&self, inner: &[&Step]) -> Tree {
        let mut value = self.value().clone();
        // The marker only keeps a map from being empty.
        if let Some(map) = value.as_map_mut().filter(|_| !inner.is_empty() && !self.is_typed)
            && !inner.contains(&&Step::Key(self.marker.clone()))
        {
            map.shift_remove(&self.marker);
        }
        value
    }

    /// The other values that a user might as well write. A list or map of the right type has none.
    pub fn rivals(&self) -> &[Tree] {
        if self.is_typed && is_collection(self.value()) { &[] } else { &self.candidates[1..] }
    }

    /// Takes the next shape. If none does better, the fault is not its own, and the first that no
    /// error named stays for good.
    pub fn give_way(&mut self, is_to_blame: bool) -> bool {
        if self.has_failed(self.value()) || self.is_proven && !is_to_blame {
            return false;
        }
        self.failed.push(Failure { shape: self.value().clone(), is_to_blame });
        let untried = self.candidates.iter().find(|shape| !self.has_failed(shape));
        let least_bad = self.failed.iter().min_by_key(|it| it.is_to_blame).map(|it| &it.shape);
        if let Some(next) = untried.or(least_bad).cloned() {
            self.prefer(next);
        }
        self.is_typed = false;
        true
    }

    /// Takes the first shape that `fits`, and says whether that is a change.
    pub fn take(&mut self, fits: impl Fn(&Tree) -> bool) -> bool {
        let position =
            self.candidates.iter().position(|it| fits(it) && !self.has_failed(it)).unwrap_or(0);
        self.candidates[..=position].rotate_right(1);
        position > 0
    }

    /// Learns from a render that went well, and says whether the value has changed.
    pub fn learn(&mut self, uses: Uses, landings: Vec<Landing>) -> bool {
        let current = self.value().clone();
        let better = landings.into_iter().filter_map(|landing| {
            Some((self.fitted(&landing, uses)?, landing.part == Part::StrayKey))
        });
        // Any text would do in some places, and says least.
        let best = better.min_by_key(|(value, _)| *value == current);
        self.is_proven |= uses.is_consumed || best.is_some();
        let Some((value, is_astray)) = best else {
            return false;
        };
        (self.is_typed, self.is_astray) = (true, is_astray);
        if value == current {
            return false;
        }
        self.prefer(value);
        true
    }

    /// Learns what functions take the value for, and says whether it has changed.
    pub fn heed(&mut self, uses: Uses) -> bool {
        if self.value().as_str() != Some(&self.marker) || self.is_typed {
            return false;
        }
        if uses.is_version {
            self.prefer("99.0.0".into());
        }
        let is_first_use = uses.is_consumed && std::mem::take(&mut self.is_open);
        uses.is_version
            || uses.is_number && self.take(|it| it.as_i64().is_some())
            || is_first_use && uses.is_serialized && self.take(|it| it.is_map())
    }

    fn has_failed(&self, shape: &Tree) -> bool {
        self.failed.iter().any(|it| it.shape == *shape)
    }

    fn prefer(&mut self, value: Tree) {
        self.candidates.retain(|it| *it != value);
        self.candidates.insert(0, value);
    }

    /// The current value, changed so that it prints as a landing asks.
    fn fitted(&self, landing: &Landing, uses: Uses) -> Option<Tree> {
        let current = self.value();
        let Landing { part, sample } = landing;
        let is_scalar = matches!(part, Part::Scalar { .. });
        match &current.data {
            TreeData::List(_) if *part == Part::Item => uses.is_serialized.then(|| sample.clone()),
            TreeData::List(items) => {
                Some(vec![self.fitted_part(items.first()?, landing, uses)?].into())
            }
            TreeData::Map(map) if is_scalar => {
                let value = self.fitted_part(map.get(&self.marker)?, landing, uses)?;
                Some(map_of([(&self.marker, value)]))
            }
            _ => self.fitted_part(current, landing, uses),
        }
    }

    /// The same for the text or map that has the marker in it.
    fn fitted_part(
        &self,
        current: &Tree,
        Landing { part, sample }: &Landing,
        uses: Uses,
    ) -> Option<Tree> {
        let is_marker =
            current.as_str().is_some_and(|text| text.starts_with(&self.marker)) && is_word(current);
        match (part, current.as_str()) {
            (Part::Scalar { starts_line }, _) if is_marker => Some(match starts_line {
                _ if uses.is_serialized || !is_collection(sample) => sample.clone(),
                true => block(sample),
                false => json(sample).into(),
            }),
            (Part::Scalar { .. }, Some(text)) if text.starts_with("- ") => {
                Some(block(&vec![sample.clone()].into()))
            }
            (Part::Scalar { .. }, _) => None,
            (_, _) if is_marker => Some(sample.as_map()?.keys().next()?.as_str().into()),
            (_, Some(_)) => Some(block(sample)),
            (_, None) => {
                let is_flat = sample.as_map().is_some_and(|it| !it.values().any(is_collection));
                (uses.is_serialized || is_flat).then(|| sample.clone())
            }
        }
    }
}
