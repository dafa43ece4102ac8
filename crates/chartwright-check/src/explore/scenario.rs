//! A set of changes to the release that the user described.

use std::collections::BTreeMap;

use chartwright::Tree;
use chartwright_yaml::KeyPath;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Change {
    Value(KeyPath, RequiredValue),
    /// A list or map gets a second entry like its first, or a count grows by one.
    Repeat(KeyPath),
    /// The cluster has this API too.
    Api(String),
    Upgrade,
    /// The release goes to a namespace other than `default`.
    Namespace,
    /// The release has the longest name that Helm allows.
    LongName,
}

/// What a value must be. The variant also says how likely a user is to write it.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum RequiredValue {
    /// A boolean, or something that the chart or its schema names.
    Exact(Tree),
    /// What a comment in `values.yaml` or a file of test values shows.
    Example(Tree),
    /// A new name or namespace for all of the chart's objects.
    Name(Tree),
    /// The current choice of the [`ValueGenerator`](super::generator::ValueGenerator).
    Generated,
    /// Null, zero or the empty string, in place of something.
    Empty(Tree),
    /// It reaches a branch, but nothing says that a user would write it.
    Guess(Tree),
}

impl RequiredValue {
    /// The value, unless it is generated.
    pub fn tree(&self) -> Option<&Tree> {
        use RequiredValue::*;
        match self {
            Exact(tree) | Example(tree) | Name(tree) | Empty(tree) | Guess(tree) => Some(tree),
            Generated => None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Scenario {
    /// The oldest first.
    pub changes: Vec<Change>,
}

impl Change {
    pub fn path(&self) -> Option<&KeyPath> {
        match self {
            Change::Value(path, _) | Change::Repeat(path) => Some(path),
            _ => None,
        }
    }

    /// Whether making this change undoes `earlier`.
    pub fn replaces(&self, earlier: &Change) -> bool {
        match (self, earlier) {
            (Change::Value(own, RequiredValue::Generated), Change::Value(other, _)) => own == other,
            (Change::Value(own, _), Change::Value(other, _)) => other.is_within(own),
            _ => self == earlier,
        }
    }

    /// Whether it tells the chart that the cluster is other than it is. Users set such a value to
    /// match their cluster, and exploration keeps the cluster as given.
    pub fn misdescribes_cluster(&self) -> bool {
        self.path().into_iter().flat_map(KeyPath::keys).any(|key| {
            let key = key.to_ascii_lowercase();
            key.contains("kube") && key.contains("version")
                || key.contains("apiversion") && key != "apiversion"
        })
    }

    /// Whether nothing says that a user would make it.
    pub fn is_unlikely(&self) -> bool {
        matches!(self, Change::Value(_, RequiredValue::Guess(_))) || self.misdescribes_cluster()
    }

    /// Whether it turns a switch on, or picks one of the words that the chart names.
    pub fn is_choice(&self) -> bool {
        matches!(self, Change::Value(_, RequiredValue::Exact(it)) if it.as_bool() != Some(false))
    }

    pub fn is_example(&self) -> bool {
        matches!(self, Change::Value(_, RequiredValue::Example(_)))
    }

    pub fn removes_a_value(&self) -> bool {
        matches!(self, Change::Value(_, RequiredValue::Empty(_)))
    }

    pub fn renames(&self) -> bool {
        matches!(
            self,
            Change::Namespace | Change::LongName | Change::Value(_, RequiredValue::Name(_))
        )
    }
}

impl Scenario {
    pub fn with(&self, change: Change) -> Scenario {
        self.with_all([change])
    }

    pub fn with_all(&self, more: impl IntoIterator<Item = Change>) -> Scenario {
        let mut changes = self.changes.clone();
        for change in more {
            changes.retain(|earlier| !change.replaces(earlier));
            changes.push(change);
        }
        Scenario { changes }
    }

    pub fn with_generated(&self, paths: impl IntoIterator<Item = KeyPath>) -> Scenario {
        self.with_all(paths.into_iter().map(|path| Change::Value(path, RequiredValue::Generated)))
    }

    /// Without some changes, and without those inside the values that they set.
    pub fn without(&self, dropped: &[Change]) -> Scenario {
        let is_dropped = |it: &Change| {
            dropped.iter().any(|change| match (change, it.path()) {
                (Change::Value(own, _), Some(path)) => path.is_within(own),
                _ => change == it,
            })
        };
        Scenario { changes: self.changes.iter().filter(|it| !is_dropped(it)).cloned().collect() }
    }

    pub fn required_values(&self) -> impl DoubleEndedIterator<Item = (&KeyPath, &RequiredValue)> {
        self.changes.iter().filter_map(|change| match change {
            Change::Value(path, required) => Some((path, required)),
            _ => None,
        })
    }

    pub fn generated(&self) -> impl DoubleEndedIterator<Item = &KeyPath> {
        let values = self.required_values();
        values.filter(|(_, it)| **it == RequiredValue::Generated).map(|(path, _)| path)
    }

    pub fn has(&self, test: impl Fn(&Change) -> bool) -> bool {
        self.changes.iter().any(test)
    }

    pub fn has_example(&self) -> bool {
        self.has(Change::is_example)
    }

    /// Whether a change is new, and undoes none of the `fixed` ones.
    pub fn is_open_to(&self, change: &Change, fixed: &[Change]) -> bool {
        !self.changes.contains(change) && !fixed.iter().any(|it| change.replaces(it))
    }

    pub fn sets(&self, path: &KeyPath) -> bool {
        self.required_values().any(|(own, _)| own == path)
    }

    /// Whether the value at `path` is generated, or part of one that is.
    pub fn generates(&self, path: &KeyPath) -> bool {
        self.generated().any(|own| path.is_within(own))
    }
}

/// Joins scenarios that agree on every value that they share.
#[derive(Default)]
pub(super) struct Union {
    pub scenario: Scenario,
    values: BTreeMap<KeyPath, RequiredValue>,
}

impl Union {
    /// Says whether `other` agrees with those before it. If not, it is left out.
    pub fn add(&mut self, other: &Scenario) -> bool {
        let agrees = |(path, new)| self.values.get(path).is_none_or(|known| known == new);
        if !other.required_values().all(agrees) {
            return false;
        }
        for change in &other.changes {
            let is_new = match change {
                Change::Value(path, value) => {
                    self.values.insert(path.clone(), value.clone()).is_none()
                }
                _ => !self.scenario.changes.contains(change),
            };
            self.scenario.changes.extend(is_new.then(|| change.clone()));
        }
        true
    }

    pub fn of<'s>(scenarios: impl IntoIterator<Item = &'s Scenario>) -> Scenario {
        let mut union = Union::default();
        scenarios.into_iter().for_each(|it| _ = union.add(it));
        union.scenario
    }
}
