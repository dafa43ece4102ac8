//! One generated value, and what the renders so far have taught about it.

use chartwright::Tree;
use chartwright::internal::{TreeData, TreeInternals};
use chartwright_yaml::{KeyPath, PathStep};

use super::charts::Charts;
use super::shapes::candidates;
use super::target_field::{Part, TargetField};
use super::trees::{block, is_collection, is_word, json, map_of};
use super::uses::Uses;

pub(super) struct GeneratedValue {
    pub marker: String,
    /// The first is in use.
    candidates: Vec<Tree>,
    failed: Vec<Failure>,
    /// Whether nothing has said yet what shape it has.
    is_open: bool,
    /// Whether its default is an empty list or map.
    is_collection: bool,
    /// Whether it has been printed and the output could be read.
    has_worked: bool,
    /// Whether it is what Kubernetes expects in its target field.
    pub is_typed: bool,
    /// Whether it is printed beside the key that it belongs under.
    pub is_misplaced: bool,
}

/// A shape with which the chart did not render.
struct Failure {
    shape: Tree,
    /// Whether an error named the value.
    is_to_blame: bool,
}

impl GeneratedValue {
    pub fn new(charts: &Charts, path: &KeyPath, marker: String) -> GeneratedValue {
        GeneratedValue {
            candidates: candidates(charts, path, &marker),
            marker,
            failed: Vec::new(),
            is_open: !charts.has_type(path),
            is_collection: charts.default(path).is_some_and(is_collection),
            has_worked: false,
            is_typed: false,
            is_misplaced: false,
        }
    }

    pub fn value(&self) -> &Tree {
        &self.candidates[0]
    }

    /// The value, into which others are about to be put at `inner`.
    pub fn value_around(&self, inner: &[&PathStep]) -> Tree {
        let mut value = self.value().clone();
        // The marker only keeps a map from being empty.
        if let Some(map) = value.as_map_mut().filter(|_| !inner.is_empty() && !self.is_typed)
            && !inner.contains(&&PathStep::Key(self.marker.clone()))
        {
            map.shift_remove(&self.marker);
        }
        value
    }

    /// The other values that a user might as well write. A list or map of the right type has none.
    pub fn alternatives(&self) -> &[Tree] {
        if self.is_typed && is_collection(self.value()) { &[] } else { &self.candidates[1..] }
    }

    /// Takes the next shape. If all fail, the value is not the cause, and it keeps the first shape
    /// that no error named.
    pub fn try_next_shape(&mut self, is_to_blame: bool) -> bool {
        if self.has_failed(self.value()) || self.has_worked && !is_to_blame {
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
    pub fn learn(&mut self, uses: Uses, target_fields: Vec<TargetField>) -> bool {
        let current = self.value().clone();
        let better = target_fields.into_iter().filter_map(|target_field| {
            Some((self.fitted(&target_field, uses)?, target_field.part == Part::MisplacedKey))
        });
        // Some fields take any text, so a field that asks for a change says more.
        let best = better.min_by_key(|(value, _)| *value == current);
        self.has_worked |= uses.is_consumed || best.is_some();
        let Some((value, is_misplaced)) = best else {
            return false;
        };
        (self.is_typed, self.is_misplaced) = (true, is_misplaced);
        if value == current {
            return false;
        }
        self.prefer(value);
        true
    }

    /// Learns what functions take the value for, and says whether it has changed.
    pub fn adapt_to_uses(&mut self, uses: Uses) -> bool {
        // Nobody gives `toYaml` a text in the place of a list or a map.
        if uses.is_serialized && self.is_collection && is_collection(self.value()) {
            self.candidates.retain(is_collection);
        }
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

    /// Whether it has had a shape with which the chart did not render.
    pub fn has_failed_before(&self) -> bool {
        !self.failed.is_empty()
    }

    fn has_failed(&self, shape: &Tree) -> bool {
        self.failed.iter().any(|it| it.shape == *shape)
    }

    fn prefer(&mut self, value: Tree) {
        self.candidates.retain(|it| *it != value);
        self.candidates.insert(0, value);
    }

    /// The current value, changed so that it prints as its target field expects.
    fn fitted(&self, target_field: &TargetField, uses: Uses) -> Option<Tree> {
        let current = self.value();
        let TargetField { part, sample } = target_field;
        let is_scalar = matches!(part, Part::Scalar { .. });
        match &current.data {
            TreeData::List(_) if *part == Part::Item => uses.is_serialized.then(|| sample.clone()),
            TreeData::List(items) => {
                Some(vec![self.fitted_part(items.first()?, target_field, uses)?].into())
            }
            TreeData::Map(map) if is_scalar => {
                let value = self.fitted_part(map.get(&self.marker)?, target_field, uses)?;
                Some(map_of([(&self.marker, value)]))
            }
            _ => self.fitted_part(current, target_field, uses),
        }
    }

    /// The same for the text or map that has the marker in it.
    fn fitted_part(
        &self,
        current: &Tree,
        TargetField { part, sample }: &TargetField,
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
