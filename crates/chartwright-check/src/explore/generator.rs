//! A plausible value for each one that is blank.
//!
//! A first value takes its shape from the schema or from the default, and holds a marker. The type
//! of the field in which the marker is printed then gives a better value. If a shape does not render,
//! the next is tried.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use chartwright::Tree;
use chartwright::internal::TreeData;
use chartwright_yaml::{KeyPath, PathStep};

use super::charts::Charts;
use super::examples::Examples;
use super::generated_value::GeneratedValue;
use super::samples;
use super::scenario::RequiredValue;
use super::target_field::Marker;
use super::trees::is_blank;

/// Every marker starts with this.
pub(super) const MARKER_PREFIX: &str = "my-";
const LONGEST_NAME: usize = 24;

pub(super) struct ValueGenerator {
    pub charts: Charts,
    pub examples: Examples,
    generated: BTreeMap<KeyPath, GeneratedValue>,
    /// How many markers there are for each name.
    markers: HashMap<String, usize>,
    /// The texts that the templates compare each value with.
    pub compared: BTreeMap<KeyPath, BTreeSet<String>>,
}

impl ValueGenerator {
    pub fn new(charts: Charts, examples: Examples) -> ValueGenerator {
        ValueGenerator {
            charts,
            examples,
            generated: BTreeMap::new(),
            markers: HashMap::new(),
            compared: BTreeMap::new(),
        }
    }

    /// The value for `path`, into which the scenario goes on to put others at `inner`.
    pub fn value(&mut self, path: &KeyPath, inner: &[&PathStep]) -> Tree {
        self.generated(path).value_around(inner)
    }

    pub fn generated(&mut self, path: &KeyPath) -> &mut GeneratedValue {
        let ValueGenerator { charts, generated, markers, .. } = self;
        generated.entry(path.clone()).or_insert_with(|| {
            let name = path.last_key().trim_start_matches(MARKER_PREFIX).to_ascii_lowercase();
            let name: String =
                name.chars().filter(char::is_ascii_alphanumeric).take(LONGEST_NAME).collect();
            let name = if name.is_empty() { "value" } else { &name };
            let marker = match markers.entry(name.to_owned()).and_modify(|it| *it += 1).or_insert(1)
            {
                1 => format!("{MARKER_PREFIX}{name}"),
                count => format!("{MARKER_PREFIX}{name}-{count}"),
            };
            GeneratedValue::new(charts, path, marker)
        })
    }

    /// The marker of a value whose target field is not yet known.
    pub fn marker<'m>(&'m self, path: &'m KeyPath) -> Option<Marker<'m>> {
        let generated = self.generated.get(path).filter(|generated| !generated.is_typed)?;
        Some(Marker { text: &generated.marker, path })
    }

    /// Whether a user who reads the chart's values, comments or schema would learn of a key. The
    /// keys in the items of a list are seldom written out.
    pub fn is_known_to_users(&self, path: &KeyPath) -> bool {
        self.charts.default(path).is_some()
            || self.charts.schema(path).is_some()
            || self.examples.are_near(path)
            || path.iter().any(|step| step.key().is_none())
            || self.charts.mentions(path)
    }

    /// Values other than `unwanted`, the most plausible first.
    pub fn unlike(&self, path: &KeyPath, unwanted: &Tree) -> Vec<RequiredValue> {
        match unwanted.data {
            TreeData::Bool(truth) => return vec![RequiredValue::Exact((!truth).into())],
            TreeData::Int(number) => {
                return vec![RequiredValue::Exact(number.saturating_add(1).into())];
            }
            TreeData::Float(number) => return vec![RequiredValue::Exact((number + 1.0).into())],
            _ if is_blank(unwanted) => return vec![RequiredValue::Generated],
            _ => {}
        }
        let compared = self.compared.get(path).into_iter().flatten();
        let compared: Vec<Tree> = compared.map(|text| text.as_str().into()).collect();
        let mut choices = self.charts.schema(path).map(|it| it.choices()).unwrap_or_default();
        let guess = choices.is_empty().then(|| RequiredValue::Guess("example".into()));
        if choices.is_empty() {
            choices = samples::peers_of(unwanted);
            choices.extend(compared.iter().chain(self.charts.default(path)).cloned());
        }
        // One that no condition names leads to the last `else`.
        choices.sort_by_key(|choice| compared.contains(choice));
        let others = choices.into_iter().filter(|it| it != unwanted && !is_blank(it));
        others.take(2).map(RequiredValue::Exact).chain(guess).collect()
    }
}
