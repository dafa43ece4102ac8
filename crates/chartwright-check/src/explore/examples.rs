//! The values that a chart's authors wrote down as examples: in comments, and for their own tests.

use std::collections::{BTreeMap, HashSet};

use chartwright::internal::{TreeInternals, TreeMap, ValuesInternals};
use chartwright::{Tree, Values};
use chartwright_yaml::KeyPath;

use super::charts::Charts;
use super::comments;
use super::scenario::{Change, RequiredValue, Scenario};
use super::trees::is_blank;

/// Each file costs a check of the whole release.
const MOST_FILES: usize = 32;

#[derive(Default)]
pub(super) struct Examples {
    by_path: BTreeMap<KeyPath, Tree>,
    /// Every path that has an example, even a blank one.
    shown: HashSet<KeyPath>,
    files: Vec<Scenario>,
    values: Vec<Values>,
}

impl Examples {
    /// Reads each chart's `values.yaml`, the root's `ci/` and the caller's `files`.
    pub fn new(charts: &Charts, files: &[Values]) -> Examples {
        let mut examples = Examples::default();
        for member in &charts.members {
            let file = member.chart.file("values.yaml");
            let text = String::from_utf8_lossy(file.as_ref().map_or(&[], |it| it.bytes()));
            for (path, value) in comments::examples(&text) {
                examples.add(charts, charts.as_set_by_user(member.section.join(&path)), value);
            }
        }
        let own = charts.members.iter().take(1).flat_map(|it| it.chart.files());
        let own = own.filter(|it| it.name().starts_with("ci/") && it.name().ends_with(".yaml"));
        let own = own.filter_map(|it| Values::from_yaml(it.bytes()).ok());
        for values in own.chain(files.iter().cloned()).take(MOST_FILES) {
            let mut scenario = Scenario::default();
            examples.add_map(charts, &KeyPath::default(), values.as_map(), &mut scenario.changes);
            if !scenario.changes.is_empty() && !examples.files.contains(&scenario) {
                examples.files.push(scenario);
                examples.values.push(values);
            }
        }
        examples
    }

    pub fn get(&self, path: &KeyPath) -> Option<&Tree> {
        self.by_path.get(path)
    }

    /// Whether a value has an example, or lies inside one.
    pub fn are_near(&self, path: &KeyPath) -> bool {
        (1..=path.len()).any(|length| self.shown.contains(&KeyPath::from(&path[..length])))
    }

    /// What each file of test values changes.
    pub fn files(&self) -> &[Scenario] {
        &self.files
    }

    /// The same files as they were read.
    pub fn values(&self) -> &[Values] {
        &self.values
    }

    /// An example for a map that has defaults is one for each of its entries.
    fn add(&mut self, charts: &Charts, path: KeyPath, value: Tree) {
        let default = charts.default(&path);
        match value.as_map() {
            Some(map) if default.is_some_and(|it| it.is_map() && !is_blank(it)) => {
                for (key, inner) in map {
                    self.add(charts, path.with_keys([key.as_str()]), inner.clone());
                }
            }
            _ => {
                self.shown.insert(path.clone());
                if !is_blank(&value) && default != Some(&value) {
                    self.by_path.entry(path).or_insert(value);
                }
            }
        }
    }

    fn add_map(&mut self, charts: &Charts, at: &KeyPath, map: &TreeMap, changes: &mut Vec<Change>) {
        for (key, value) in map {
            let path = at.with_keys([key.as_str()]);
            let default = charts.default(&path);
            match value.as_map() {
                Some(inner) if default.is_some_and(|it| it.is_map() && !is_blank(it)) => {
                    self.add_map(charts, &path, inner, changes);
                }
                _ if default == Some(value) => {}
                _ => {
                    self.add(charts, path.clone(), value.clone());
                    let required = match value.as_bool() {
                        Some(_) => RequiredValue::Exact(value.clone()),
                        None => RequiredValue::Example(value.clone()),
                    };
                    changes.push(Change::Value(path, required));
                }
            }
        }
    }
}
