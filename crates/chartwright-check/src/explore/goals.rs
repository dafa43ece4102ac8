//! The changes that are still to be tried, and the order in which that happens.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use chartwright_yaml::KeyPath;

use super::generator::ValueGenerator;
use super::scenario::{Change, RequiredValue, Scenario};
use super::tracer::Branch;
use super::trial::{TemplateName, UntakenBranch};
use super::uses::Uses;

/// How many first changes are tried for one branch.
const MOST_TRIES: usize = 10;
/// In how many templates a blank text is filled in. A list or a map is filled in everywhere,
/// because each template indents it anew.
const TEMPLATES_PER_TEXT: usize = 3;

pub(super) struct Goal {
    pub template: TemplateName,
    /// The branch, then those that it lies in. It is empty if the change is all that is wanted.
    pub route: Vec<Branch>,
    pub from: Rc<Scenario>,
    /// There is none for the first render of a template.
    pub change: Option<Change>,
    pub rank: Rank,
}

impl Goal {
    pub fn is_in_root_chart(&self) -> bool {
        self.rank.depth == 0
    }

    pub fn scenario(&self) -> Scenario {
        self.from.with_all(self.change.clone())
    }
}

/// Why a change is tried, in the order in which they are.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Purpose {
    FirstRender,
    /// The first or the second change for a branch.
    Branch(usize),
    Example,
    /// An empty map or list hides wrong indentation, although no branch is missed.
    FillBlank,
    /// A missing separator or line break shows only with a second entry.
    Repeat,
    /// A number from a values file is a float, unlike one from `--set`.
    Float,
    LaterTry(usize),
}

/// A chart comes before its subcharts. Within one purpose, few changes come before many.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    depth: usize,
    purpose: Purpose,
    changes: usize,
    serial: usize,
}

/// A first change that was tried for a branch.
struct Try {
    change: Change,
    /// Whether the scenario that it was made to rendered.
    has_rendered: bool,
}

#[derive(Default)]
pub(super) struct Goals {
    queue: BTreeMap<Rank, Goal>,
    made: usize,
    tried: HashMap<Branch, Vec<Try>>,
    /// The templates in which each value was changed for a purpose other than a branch.
    varied: HashMap<(Purpose, KeyPath), HashSet<TemplateName>>,
}

impl Goals {
    /// The next goal whose branch is not `done`.
    pub fn pop(&mut self, done: &HashSet<Branch>) -> Option<Goal> {
        let goals = std::iter::from_fn(|| self.queue.pop_first());
        goals.map(|(_, goal)| goal).find(|it| it.route.first().is_none_or(|it| !done.contains(it)))
    }

    pub fn put_back(&mut self, goal: Goal) {
        self.queue.insert(goal.rank, goal);
    }

    pub fn add_first_render(&mut self, template: TemplateName, from: &Rc<Scenario>) {
        self.add(Purpose::FirstRender, &template, Vec::new(), from, None);
    }

    pub fn add_branch(
        &mut self,
        template: &TemplateName,
        from: &Rc<Scenario>,
        untaken: &UntakenBranch,
        has_rendered: bool,
    ) {
        for change in untaken.changes.iter().filter(|it| !from.changes.contains(it)) {
            let tried = self.tried.entry(untaken.route[0]).or_default();
            let is_tried =
                tried.iter().any(|it| it.change == *change && it.has_rendered >= has_rendered);
            if is_tried || tried.len() == MOST_TRIES {
                continue;
            }
            let round = tried.len();
            tried.push(Try { change: change.clone(), has_rendered });
            let purpose = if round < 2 { Purpose::Branch(round) } else { Purpose::LaterTry(round) };
            self.add(purpose, template, untaken.route.clone(), from, Some(change.clone()));
        }
    }

    /// Adds what a user might put in the place of a value, whether or not a branch depends on it.
    pub fn add_value(
        &mut self,
        template: &TemplateName,
        from: &Rc<Scenario>,
        (path, uses): (&KeyPath, &Uses),
        generator: &ValueGenerator,
    ) {
        let mut offer = |purpose, most: usize, change: &dyn Fn() -> Option<Change>| {
            let known = self.varied.get(&(purpose, path.clone()));
            if known.is_none_or(|it| it.len() < most && !it.contains(template))
                && let Some(change) = change()
            {
                self.varied.entry((purpose, path.clone())).or_default().insert(template.clone());
                self.add(purpose, template, Vec::new(), from, Some(change));
            }
        };
        let set = |value| Change::Value(path.clone(), value);
        if let Some(example) = generator.examples.get(path) {
            let change = || Some(set(RequiredValue::Example(example.clone())));
            let is_new = || change().filter(|it| !from.changes.contains(it));
            let is_block = example.is_map() || example.as_list().is_some();
            offer(
                Purpose::Example,
                if is_block { usize::MAX } else { TEMPLATES_PER_TEXT },
                &is_new,
            );
        }
        if uses.is_unset {
            let is_block = uses.is_collection || uses.is_serialized;
            let is_offered = uses.is_missed && uses.is_serialized
                || generator.charts.default(path).is_some()
                || generator.examples.get(path).is_some();
            let change = || (is_offered && !from.sets(path)).then(|| set(RequiredValue::Generated));
            let most = if is_block { usize::MAX } else { TEMPLATES_PER_TEXT };
            offer(Purpose::FillBlank, most, &change);
        }
        // The keys of an item, or of a map of maps that is printed whole, are fields and not names.
        let is_record = uses.is_map
            && uses.is_serialized
            && (uses.is_nested || path.last().is_some_and(|it| it.key().is_none()));
        if uses.is_single && (uses.is_collection || uses.is_count) && !is_record {
            offer(Purpose::Repeat, usize::MAX, &|| Some(Change::Repeat(path.clone())));
        }
        if uses.is_number && uses.is_single && !uses.is_collection {
            let change = || from.sets(path).then(|| set(RequiredValue::Exact(1.0.into())));
            offer(Purpose::Float, TEMPLATES_PER_TEXT, &change);
        }
    }

    fn add(
        &mut self,
        purpose: Purpose,
        template: &TemplateName,
        route: Vec<Branch>,
        from: &Rc<Scenario>,
        change: Option<Change>,
    ) {
        let depth = template.matches("/charts/").count();
        let rank = Rank { purpose, depth, changes: from.changes.len(), serial: self.made };
        self.made += 1;
        self.put_back(Goal { template: template.clone(), route, from: from.clone(), change, rank });
    }
}
