//! What `helm upgrade` takes over from the values of the installed release.

use std::collections::HashMap;
use std::sync::Arc;

use chartwright_yaml::internal::TreeInternals;
use chartwright_yaml::{TreeData, TreeMap};

use super::{MergedValues, Values, each_node};
use crate::source::FIRST_VALUES_SOURCE;

impl Values {
    /// These values over those that a release was `installed` with. A null removes such a value.
    pub(crate) fn over_installed(self, installed: &Values) -> Values {
        let mut lower = Values { helm: self.helm, ..installed.clone() };
        // Helm stores them as JSON, which has one kind of number.
        each_node(Arc::make_mut(&mut lower.map).values_mut(), |node| {
            if let TreeData::Int(number) = node.data {
                node.data = TreeData::Float(number as f64);
            }
        });
        let given = self.map.clone();
        let mut merged = lower.merge(self);
        remove_nulled(Arc::make_mut(&mut merged.map), &given, &installed.map);
        merged
    }

    /// Puts `defaults` in the place of the root chart's `values.yaml`.
    pub(crate) fn with_defaults(mut self, defaults: MergedValues) -> Values {
        let MergedValues { mut values, sources } = defaults;
        let mut numbers = HashMap::new();
        each_node([&mut values], |node| {
            let Some(source) = sources.get(node.origin.source) else { return };
            node.origin.source = *numbers.entry(node.origin.source).or_insert_with(|| {
                self.sources.push(Arc::new(source.clone()));
                FIRST_VALUES_SOURCE + self.sources.len() as u32 - 1
            });
        });
        self.defaults = values.as_map_mut().map(|map| Arc::new(std::mem::take(map)));
        self
    }

    pub(crate) fn into_defaults(mut self) -> Values {
        self.defaults = Some(std::mem::take(&mut self.map));
        self
    }

    /// What stands in the place of the root chart's `values.yaml`, if anything does.
    pub(crate) fn replaced_defaults(&self) -> Option<&TreeMap> {
        self.defaults.as_deref()
    }
}

/// Removes each key that is null in `given` and that `installed` has.
fn remove_nulled(merged: &mut TreeMap, given: &TreeMap, installed: &TreeMap) {
    for (key, value) in given {
        let Some(old) = installed.get(key) else { continue };
        if value.is_null() {
            merged.shift_remove(key);
        } else if let (Some(inner), Some(given), Some(installed)) =
            (merged.get_mut(key).and_then(|it| it.as_map_mut()), value.as_map(), old.as_map())
        {
            remove_nulled(inner, given, installed);
        }
    }
}
