//! A plausible value for each one that is blank.
//!
//! A first value takes its shape from the schema or from the default, and holds a marker. Where the
//! marker lands, Kubernetes' type gives a better one. A shape that does not render gives way to the next.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use chartwright::{Tree, TreeData};

use super::family::Family;
use super::landing::Marker;
use super::path::{Path, Step};
use super::plan::Plan;
use super::samples;
use super::scenario::Wish;
use super::trees::is_blank;

const LONGEST_NAME: usize = 24;

pub(super) struct Inventor {
    pub family: Family,
    plans: BTreeMap<Path, Plan>,
    /// How many markers there are for each name.
    markers: HashMap<String, usize>,
    /// The texts that the templates compare each value with.
    pub compared: BTreeMap<Path, BTreeSet<String>>,
}

impl Inventor {
    pub fn new(family: Family) -> Inventor {
        Inventor {
            family,
            plans: BTreeMap::new(),
            markers: HashMap::new(),
            compared: BTreeMap::new(),
        }
    }

    /// The value for `path`, into which the scenario goes on to put others at `inner`.
    pub fn value(&mut self, path: &Path, inner: &[&Step]) -> Tree {
        self.plan(path).value_around(inner)
    }

    pub fn plan(&mut self, path: &Path) -> &mut Plan {
        let Inventor { family, plans, markers, .. } = self;
        plans.entry(path.clone()).or_insert_with(|| {
            let name = path.name().trim_start_matches("my-").to_ascii_lowercase();
            let name: String =
                name.chars().filter(char::is_ascii_alphanumeric).take(LONGEST_NAME).collect();
            let name = if name.is_empty() { "value" } else { &name };
            let marker = match markers.entry(name.to_owned()).and_modify(|it| *it += 1).or_insert(1)
            {
                1 => format!("my-{name}"),
                count => format!("my-{name}-{count}"),
            };
            Plan::new(family, path, marker)
        })
    }

    /// The marker of a value that has yet to land.
    pub fn marker<'m>(&'m self, path: &'m Path) -> Option<Marker<'m>> {
        let plan = self.plans.get(path).filter(|plan| !plan.is_typed)?;
        Some(Marker { text: &plan.marker, name: path.name() })
    }

    /// Values other than `unwanted`, the most plausible first.
    pub fn unlike(&self, path: &Path, unwanted: &Tree) -> Vec<Wish> {
        match unwanted.data {
            TreeData::Bool(truth) => return vec![Wish::Exactly((!truth).into())],
            TreeData::Int(number) => return vec![Wish::Exactly(number.saturating_add(1).into())],
            TreeData::Float(number) => return vec![Wish::Exactly((number + 1.0).into())],
            _ if is_blank(unwanted) => return vec![Wish::Filled],
            _ => {}
        }
        let compared = self.compared.get(path).into_iter().flatten();
        let compared: Vec<Tree> = compared.map(|text| text.as_str().into()).collect();
        let mut choices = self.family.schema(path).map(|it| it.choices()).unwrap_or_default();
        let guess = choices.is_empty().then(|| Wish::Guessed("example".into()));
        if choices.is_empty() {
            choices = samples::peers_of(unwanted);
            choices.extend(compared.iter().chain(self.family.default(path)).cloned());
        }
        // One that no condition names leads to the last `else`.
        choices.sort_by_key(|choice| compared.contains(choice));
        let others = choices.into_iter().filter(|it| it != unwanted && !is_blank(it));
        others.take(2).map(Wish::Exactly).chain(guess).collect()
    }
}
