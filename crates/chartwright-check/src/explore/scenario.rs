//! A set of changes to the release that the user described.

use chartwright::Tree;

use super::path::Path;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Change {
    Value(Path, Wish),
    /// The cluster has this API too.
    Api(String),
    Upgrade,
}

/// What a value is to be, and how far a fault that needs it can be laid at the chart's door.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Wish {
    /// A boolean, or something that the chart or its schema names.
    Exactly(Tree),
    /// Whatever the [`Inventor`](super::inventor::Inventor) holds plausible by now.
    Filled,
    /// Null, zero or the empty string, in place of something.
    Emptied(Tree),
    /// It reaches a branch, but nothing says that a user would write it.
    Guessed(Tree),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Scenario {
    /// The oldest first.
    pub changes: Vec<Change>,
}

impl Change {
    pub fn path(&self) -> Option<&Path> {
        match self {
            Change::Value(path, _) => Some(path),
            _ => None,
        }
    }

    /// Whether making this change takes back `earlier`.
    pub fn replaces(&self, earlier: &Change) -> bool {
        match (self, earlier) {
            (Change::Value(own, Wish::Filled), Change::Value(other, _)) => own == other,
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

    pub fn filling(&self, paths: impl IntoIterator<Item = Path>) -> Scenario {
        paths
            .into_iter()
            .fold(self.clone(), |all, path| all.with(Change::Value(path, Wish::Filled)))
    }

    /// Without a change, and without those inside the value that it sets.
    pub fn without(&self, change: &Change) -> Scenario {
        let is_inside =
            |it: &Change| it.path().zip(change.path()).is_some_and(|(it, own)| it.is_within(own));
        let kept = self.changes.iter().filter(|it| *it != change && !is_inside(it));
        Scenario { changes: kept.cloned().collect() }
    }

    pub fn wishes(&self) -> impl DoubleEndedIterator<Item = (&Path, &Wish)> {
        self.changes.iter().filter_map(|change| match change {
            Change::Value(path, wish) => Some((path, wish)),
            _ => None,
        })
    }

    pub fn filled(&self) -> impl DoubleEndedIterator<Item = &Path> {
        self.wishes().filter(|(_, wish)| **wish == Wish::Filled).map(|(path, _)| path)
    }

    /// Whether a change is new, and takes back none of the `aims`.
    pub fn is_open_to(&self, change: &Change, aims: &[Change]) -> bool {
        !self.changes.contains(change) && !aims.iter().any(|aim| change.replaces(aim))
    }

    pub fn sets(&self, path: &Path) -> bool {
        self.wishes().any(|(own, _)| own == path)
    }

    /// Whether the value at `path` is invented, or part of one that is.
    pub fn invents(&self, path: &Path) -> bool {
        self.filled().any(|own| path.is_within(own))
    }
}
