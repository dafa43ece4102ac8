//! A set of changes to the release that the user described.

use chartwright::Tree;
use chartwright_yaml::KeyPath;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Change {
    Value(KeyPath, RequiredValue),
    /// The cluster has this API too.
    Api(String),
    Upgrade,
}

/// What a value must be. The variant also says how likely a user is to write it.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum RequiredValue {
    /// A boolean, or something that the chart or its schema names.
    Exact(Tree),
    /// The current choice of the [`ValueGenerator`](super::generator::ValueGenerator).
    Generated,
    /// Null, zero or the empty string, in place of something.
    Empty(Tree),
    /// It reaches a branch, but nothing says that a user would write it.
    Guess(Tree),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Scenario {
    /// The oldest first.
    pub changes: Vec<Change>,
}

impl Change {
    pub fn path(&self) -> Option<&KeyPath> {
        match self {
            Change::Value(path, _) => Some(path),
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
}

impl Scenario {
    pub fn with(&self, change: Change) -> Scenario {
        let kept = self.changes.iter().filter(|earlier| !change.replaces(earlier));
        let mut changes: Vec<_> = kept.cloned().collect();
        changes.push(change);
        Scenario { changes }
    }

    pub fn with_generated(&self, paths: impl IntoIterator<Item = KeyPath>) -> Scenario {
        paths
            .into_iter()
            .fold(self.clone(), |all, path| all.with(Change::Value(path, RequiredValue::Generated)))
    }

    /// Without a change, and without those inside the value that it sets.
    pub fn without(&self, change: &Change) -> Scenario {
        let is_inside =
            |it: &Change| it.path().zip(change.path()).is_some_and(|(it, own)| it.is_within(own));
        let kept = self.changes.iter().filter(|it| *it != change && !is_inside(it));
        Scenario { changes: kept.cloned().collect() }
    }

    pub fn required_values(&self) -> impl DoubleEndedIterator<Item = (&KeyPath, &RequiredValue)> {
        self.changes.iter().filter_map(|change| match change {
            Change::Value(path, required) => Some((path, required)),
            _ => None,
        })
    }

    pub fn generated(&self) -> impl DoubleEndedIterator<Item = &KeyPath> {
        self.required_values()
            .filter(|(_, required)| **required == RequiredValue::Generated)
            .map(|(path, _)| path)
    }

    /// Whether a change is new, and undoes none of the `fixed`.
    pub fn is_open_to(&self, change: &Change, fixed: &[Change]) -> bool {
        !self.changes.contains(change) && !fixed.iter().any(|fixed| change.replaces(fixed))
    }

    pub fn sets(&self, path: &KeyPath) -> bool {
        self.required_values().any(|(own, _)| own == path)
    }

    /// Whether the value at `path` is generated, or part of one that is.
    pub fn generates(&self, path: &KeyPath) -> bool {
        self.generated().any(|own| path.is_within(own))
    }
}
