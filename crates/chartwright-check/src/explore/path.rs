//! The place of a value among a chart's values.

use std::fmt::{self, Write};

use chartwright::{Tree, TreeData};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Step {
    Key(String),
    Index(usize),
}

/// It displays as `--set` takes it, and sorts before the paths that it leads to.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Path(pub Vec<Step>);

impl Path {
    pub fn with_keys<'k>(&self, keys: impl IntoIterator<Item = &'k str>) -> Path {
        let steps = keys.into_iter().map(|key| Step::Key(key.to_owned()));
        Path(self.0.iter().cloned().chain(steps).collect())
    }

    /// The steps from `ancestor` to here: none if the two are the same.
    pub fn below(&self, ancestor: &Path) -> Option<&[Step]> {
        self.0.strip_prefix(ancestor.0.as_slice())
    }

    pub fn is_within(&self, ancestor: &Path) -> bool {
        self.below(ancestor).is_some()
    }

    /// How many steps two paths share.
    pub fn nearness(&self, other: &Path) -> usize {
        self.0.iter().zip(&other.0).take_while(|(own, other)| own == other).count()
    }

    /// The last key.
    pub fn name(&self) -> &str {
        let mut keys = self.0.iter().filter_map(|step| match step {
            Step::Key(key) => Some(key.as_str()),
            Step::Index(_) => None,
        });
        keys.next_back().unwrap_or_default()
    }

    /// The outermost list on the way here.
    pub fn list(&self) -> Option<Path> {
        let index = self.0.iter().position(|step| matches!(step, Step::Index(_)))?;
        Some(Path(self.0[..index].to_vec()))
    }
}

pub(super) fn find<'t>(tree: &'t Tree, steps: &[Step]) -> Option<&'t Tree> {
    steps.iter().try_fold(tree, |tree, step| match step {
        Step::Key(key) => tree.get(key),
        Step::Index(index) => tree.as_list()?.get(*index),
    })
}

/// Puts `value` into `tree`, with maps and lists in place of whatever is in the way. A null
/// removes an entry.
pub(super) fn put(tree: &mut Tree, steps: &[Step], value: Tree) {
    match (steps, &mut tree.data) {
        ([], _) => *tree = value,
        ([Step::Key(key)], TreeData::Map(map)) if value.is_null() => drop(map.shift_remove(key)),
        ([Step::Key(key), rest @ ..], TreeData::Map(map)) => {
            put(map.entry(key.clone()).or_default(), rest, value);
        }
        ([Step::Index(index), rest @ ..], TreeData::List(items)) => {
            items.resize(items.len().max(index + 1), Tree::default());
            put(&mut items[*index], rest, value);
        }
        ([step, ..], _) => {
            *tree =
                if matches!(step, Step::Key(_)) { Tree::empty_map() } else { Vec::new().into() };
            put(tree, steps, value);
        }
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, step) in self.0.iter().enumerate() {
            match step {
                Step::Index(index) => write!(f, "[{index}]")?,
                Step::Key(key) => {
                    if position > 0 {
                        f.write_char('.')?;
                    }
                    f.write_str(&escaped(key, r"\.,=[{"))?;
                }
            }
        }
        Ok(())
    }
}

/// `text` with a backslash before each of `marks`.
pub(super) fn escaped(text: &str, marks: &str) -> String {
    let escape = |mark| marks.contains(mark).then_some('\\').into_iter().chain([mark]);
    text.chars().flat_map(escape).collect()
}
