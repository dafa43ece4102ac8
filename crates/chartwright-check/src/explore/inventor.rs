//! A plausible value for each one that is blank.
//!
//! A first value takes its shape from the schema or from the default, and holds a marker. Where the
//! marker lands, Kubernetes' type gives a better one. A shape that does not render gives way to the next.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use chartwright::{Tree, TreeData};
use chartwright_yaml::Dialect;

use super::family::Family;
use super::landing::{Landing, Marker, Part};
use super::path::{Path, Step};
use super::samples;
use super::scenario::{Wish, is_blank, is_collection, is_word, json, map_of};
use super::watcher::Uses;

const LONGEST_NAME: usize = 24;

pub(super) struct Inventor {
    pub family: Family,
    plans: BTreeMap<Path, Plan>,
    /// How many markers there are for each name.
    markers: HashMap<String, usize>,
    /// The texts that the templates compare each value with.
    pub compared: BTreeMap<Path, BTreeSet<String>>,
}

pub(super) struct Plan {
    marker: String,
    /// The first is in use.
    candidates: Vec<Tree>,
    /// The candidates that gave way, each with whether an error named it.
    failed: Vec<(Tree, bool)>,
    /// Whether nothing has said yet what shape it has.
    is_open: bool,
    /// Whether it has been printed and the output could be read.
    is_proven: bool,
    /// Whether it is what Kubernetes expects where it lands.
    pub is_typed: bool,
    /// Whether it lands beside the key that it belongs under.
    pub is_astray: bool,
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
        let plan = self.plan(path);
        let mut value = plan.candidates[0].clone();
        // The marker only keeps a map from being empty.
        if let Some(map) = value.as_map_mut().filter(|_| !inner.is_empty() && !plan.is_typed)
            && !inner.contains(&&Step::Key(plan.marker.clone()))
        {
            map.shift_remove(&plan.marker);
        }
        value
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
            let candidates = candidates(family, path, &marker);
            Plan {
                marker,
                failed: Vec::new(),
                candidates,
                is_open: !family.has_type(path),
                is_proven: false,
                is_typed: false,
                is_astray: false,
            }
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

impl Plan {
    pub fn value(&self) -> &Tree {
        &self.candidates[0]
    }
    /// The other values that a user might as well write. A list or map of the right type has none.
    pub fn rivals(&self) -> &[Tree] {
        if self.is_typed && is_collection(&self.candidates[0]) {
            &[]
        } else {
            &self.candidates[1..]
        }
    }

    /// Takes the next shape. If none does better, the fault is not its own, and the first that no
    /// error named stays for good.
    pub fn give_way(&mut self, is_to_blame: bool) -> bool {
        let current = self.candidates[0].clone();
        let has_failed =
            |failed: &[(Tree, bool)], shape: &Tree| failed.iter().any(|it| it.0 == *shape);
        if has_failed(&self.failed, &current) || self.is_proven && !is_to_blame {
            return false;
        }
        self.failed.push((current, is_to_blame));
        let untried = self.candidates.iter().find(|shape| !has_failed(&self.failed, shape));
        let least_bad = self.failed.iter().min_by_key(|it| it.1).map(|it| &it.0);
        if let Some(next) = untried.or(least_bad).cloned() {
            self.prefer(next);
        }
        self.is_typed = false;
        true
    }

    /// Takes the first shape that `fits`, and says whether that is a change.
    pub fn take(&mut self, fits: impl Fn(&Tree) -> bool) -> bool {
        let is_untried = |shape: &Tree| self.failed.iter().all(|it| it.0 != *shape);
        let position =
            self.candidates.iter().position(|it| fits(it) && is_untried(it)).unwrap_or(0);
        self.candidates[..=position].rotate_right(1);
        position > 0
    }

    /// Learns from a render that went well, and says whether the value has changed.
    pub fn learn(&mut self, uses: Uses, landings: Vec<Landing>) -> bool {
        let current = self.candidates[0].clone();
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
        if self.candidates[0].as_str() != Some(&self.marker) || self.is_typed {
            return false;
        }
        if uses.is_version {
            self.prefer("99.0.0".into());
        }
        let is_first_use = uses.is_consumed && std::mem::take(&mut self.is_open);
        uses.is_version
            || uses.is_number && self.take(|it| it.as_i64().is_some())
            || is_first_use && uses.is_serialized && self.take(|it| it.as_map().is_some())
    }

    fn prefer(&mut self, value: Tree) {
        self.candidates.retain(|it| *it != value);
        self.candidates.insert(0, value);
    }

    /// The current value, changed so that it prints as a landing asks.
    fn fitted(&self, landing: &Landing, uses: Uses) -> Option<Tree> {
        let current = &self.candidates[0];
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

fn block(tree: &Tree) -> Tree {
    tree.to_yaml(Dialect::V2).trim_end().into()
}

fn candidates(family: &Family, path: &Path, marker: &str) -> Vec<Tree> {
    let schema = family.schema(path);
    let mut candidates = schema.map(|it| it.examples(marker)).unwrap_or_default();
    if !candidates.is_empty() && schema.is_some_and(|it| !it.choices().is_empty()) {
        return candidates;
    }
    let name = path.name().to_ascii_lowercase();
    let text = Tree::from(marker);
    let map = map_of([(marker, format!("{marker}-value").into())]);
    let list = Tree::from(vec![text.clone()]);
    let number = Tree::from(match &name {
        name if name.contains("nodeport") => 30765,
        name if name.ends_with("port") => 8765,
        _ => 1,
    });
    let is_switch = name.starts_with("enable") || name.ends_with("enabled") || name == "create";
    let first = match family.default(path).map(|it| &it.data) {
        Some(TreeData::Map(_)) => &map,
        Some(TreeData::List(_)) => &list,
        Some(TreeData::Int(_) | TreeData::Float(_)) => &number,
        Some(TreeData::Bool(_)) => &true.into(),
        _ if is_switch => &true.into(),
        _ if name.ends_with("port") => &number,
        _ => &text,
    };
    // Of the types that a schema allows, the default's is the likeliest.
    let is_alike =
        |it: &Tree| std::mem::discriminant(&it.data) == std::mem::discriminant(&first.data);
    candidates.sort_by_key(|it| !is_alike(it));
    let is_map = ["labels", "annotations", "selector"].iter().any(|word| name.ends_with(word));
    // Any other shape could pass for the next line of a text above it, and hide a slip.
    if is_map && family.default(path).is_some_and(|it| it.as_map().is_some()) {
        candidates.retain(is_alike);
        candidates.extend([map.clone(), block(&map)]);
        candidates.dedup();
        return candidates;
    }
    let collections = if is_map { [&map, &list] } else { [&list, &map] };
    let others = [
        text.clone(),
        block(&map),
        block(&list),
        vec![map.clone()].into(),
        vec![block(&map)].into(),
        number.clone(),
        true.into(),
    ];
    for shape in [first].into_iter().chain(collections).chain(&others) {
        if !candidates.contains(shape) {
            candidates.push(shape.clone());
        }
    }
    candidates
}
