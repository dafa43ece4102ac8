//! A scenario as Helm's flags. Every render goes through them, so that what is reported is what ran.

use chartwright::{ReleaseBuilder, SourceKind, Tree, TreeData};

use super::inventor::Inventor;
use super::path::{self, Path, Step, escaped};
use super::scenario::{Change, Scenario, Wish, json};

/// In the order in which Helm applies them, whatever their order on the command line.
const SETTERS: [&str; 3] = ["--set-json", "--set", "--set-string"];

pub(super) struct Flags {
    pub words: Vec<String>,
    /// The user's release with these flags.
    pub release: ReleaseBuilder,
}

impl Flags {
    /// `None` if no flags after the user's own can say it.
    pub fn new(
        scenario: &Scenario,
        inventor: &mut Inventor,
        given: &ReleaseBuilder,
    ) -> Option<Flags> {
        let mut values = given.user_values().clone();
        let mut words = Vec::new();
        for (path, tree) in assignments(scenario, inventor, given) {
            let (rank, text) = spell(&tree);
            if users_rank(&path, given).is_some_and(|theirs| theirs > rank) {
                return None;
            }
            let assignment = format!("{path}={text}");
            values = match rank {
                0 => values.set_json(&assignment),
                1 => values.set(&assignment),
                _ => values.set_string(&assignment),
            }
            .ok()?;
            words.extend([SETTERS[rank].to_owned(), assignment]);
        }
        let mut release = given.clone().values(values);
        for change in &scenario.changes {
            match change {
                Change::Value(..) => {}
                Change::Api(api) => {
                    release = release.api_versions([api]);
                    words.extend(["--api-versions".to_owned(), api.clone()]);
                }
                Change::Upgrade => {
                    release = release.upgrade(true);
                    words.push("--is-upgrade".to_owned());
                }
            }
        }
        Some(Flags { words, release })
    }
}

/// The outermost values that change, each with the changes inside it.
fn assignments(
    scenario: &Scenario,
    inventor: &mut Inventor,
    given: &ReleaseBuilder,
) -> Vec<(Path, Tree)> {
    let mut wishes: Vec<_> = scenario.wishes().collect();
    wishes.sort_by_key(|(path, _)| *path);
    let mut outermost: Vec<(Path, Tree)> = Vec::new();
    for &(path, wish) in &wishes {
        let value = match wish {
            Wish::Exactly(tree) | Wish::Emptied(tree) | Wish::Guessed(tree) => tree.clone(),
            Wish::Filled => {
                let inner = wishes.iter().filter(|(_, wish)| !matches!(wish, Wish::Emptied(_)));
                let keys = inner.filter_map(|(inner, _)| inner.below(path)?.first());
                inventor.value(path, &keys.collect::<Vec<_>>())
            }
        };
        // A flag changes an item of the user's list, but replaces the whole of the chart's.
        if outermost.last().is_none_or(|(outer, _)| !path.is_within(outer))
            && let Some(list) = path.list().filter(|list| users_value(list, given).is_none())
        {
            let items = inventor.family.default(&list).cloned().unwrap_or_default();
            outermost.push((list, items));
        }
        match outermost.last_mut().and_then(|(outer, tree)| Some((path.below(outer)?, tree))) {
            Some((steps, tree)) => path::put(tree, steps, value),
            None => outermost.push((path.clone(), value)),
        }
    }
    outermost
}

/// The position in [`SETTERS`] of the flag for a value, and what follows its `=`.
fn spell(tree: &Tree) -> (usize, String) {
    match (&tree.data, tree.as_str()) {
        (TreeData::Null | TreeData::Bool(_) | TreeData::Int(_), _) => (1, json(tree)),
        (_, Some(text)) if !text.contains(char::is_control) => {
            let is_word = ["true", "false", "null"].iter().any(|it| text.eq_ignore_ascii_case(it));
            let is_typed = is_word || text.parse::<i64>().is_ok();
            (if is_typed { 2 } else { 1 }, escaped(text, r"\,{"))
        }
        _ => (0, json(tree)),
    }
}

fn users_value<'g>(path: &Path, given: &'g ReleaseBuilder) -> Option<&'g Tree> {
    let [Step::Key(first), rest @ ..] = path.0.as_slice() else { return None };
    path::find(given.user_values().as_map().get(first)?, rest)
}

/// How late Helm applies the flag with which the user set a value.
fn users_rank(path: &Path, given: &ReleaseBuilder) -> Option<usize> {
    let origin = users_value(path, given)?.origin;
    let sources = given.sources();
    let flag = sources.get(origin.source).filter(|source| source.kind() == SourceKind::Flag)?;
    Some(SETTERS.iter().position(|name| *name == flag.path()).unwrap_or(SETTERS.len()))
}
