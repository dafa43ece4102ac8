//! A scenario as Helm's flags. Every render goes through them, so that what is reported is what ran.

use chartwright::{ReleaseBuilder, SourceKind, Tree, TreeData, Values};
use chartwright_yaml::{KeyPath, PathStep, value_at};

use super::generator::ValueGenerator;
use super::scenario::{Change, RequiredValue, Scenario};
use super::trees::{json, put};

/// In the order in which Helm applies them, whatever their order on the command line.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Setter {
    Json,
    Typed,
    Text,
}

impl Setter {
    const ALL: [Setter; 3] = [Setter::Json, Setter::Typed, Setter::Text];

    fn flag(self) -> &'static str {
        match self {
            Setter::Json => "--set-json",
            Setter::Typed => "--set",
            Setter::Text => "--set-string",
        }
    }

    fn apply(self, values: Values, assignment: &str) -> chartwright::Result<Values> {
        match self {
            Setter::Json => values.set_json(assignment),
            Setter::Typed => values.set(assignment),
            Setter::Text => values.set_string(assignment),
        }
    }
}

pub(super) struct Flags {
    pub words: Vec<String>,
    /// The user's release with these flags.
    pub release: ReleaseBuilder,
}

impl Flags {
    /// `None` if no flags after the user's own can say it.
    pub fn new(
        scenario: &Scenario,
        generator: &mut ValueGenerator,
        given: &ReleaseBuilder,
    ) -> Option<Flags> {
        let mut values = given.user_values().clone();
        let mut words = Vec::new();
        for (path, tree) in assignments(scenario, generator, given) {
            let (setter, text) = spell(&tree);
            if is_overruled(setter, &path, given) {
                return None;
            }
            let assignment = format!("{}={text}", flag_key(&path));
            values = setter.apply(values, &assignment).ok()?;
            words.extend([setter.flag().to_owned(), assignment]);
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
    generator: &mut ValueGenerator,
    given: &ReleaseBuilder,
) -> Vec<(KeyPath, Tree)> {
    let mut required_values: Vec<_> = scenario.required_values().collect();
    required_values.sort_by_key(|(path, _)| *path);
    let mut outermost: Vec<(KeyPath, Tree)> = Vec::new();
    for &(path, required) in &required_values {
        let value = match required {
            RequiredValue::Exact(tree)
            | RequiredValue::Empty(tree)
            | RequiredValue::Guess(tree) => tree.clone(),
            RequiredValue::Generated => {
                let inner = required_values
                    .iter()
                    .filter(|(_, required)| !matches!(required, RequiredValue::Empty(_)));
                let keys = inner.filter_map(|(inner, _)| inner.below(path)?.first());
                generator.value(path, &keys.collect::<Vec<_>>())
            }
        };
        // A flag changes an item of the user's list, but replaces the whole of the chart's.
        if outermost.last().is_none_or(|(outer, _)| !path.is_within(outer))
            && let Some(list) =
                outermost_list(path).filter(|list| users_value(list, given).is_none())
        {
            let items = generator.charts.default(&list).cloned().unwrap_or_default();
            outermost.push((list, items));
        }
        match outermost.last_mut().and_then(|(outer, tree)| Some((path.below(outer)?, tree))) {
            Some((steps, tree)) => put(tree, steps, value),
            None => outermost.push((path.clone(), value)),
        }
    }
    outermost
}

/// The flag for a value, and what follows its `=`.
fn spell(tree: &Tree) -> (Setter, String) {
    match (&tree.data, tree.as_str()) {
        (TreeData::Null | TreeData::Bool(_) | TreeData::Int(_), _) => (Setter::Typed, json(tree)),
        (_, Some(text)) if !text.contains(char::is_control) => {
            let is_word = ["true", "false", "null"].iter().any(|it| text.eq_ignore_ascii_case(it));
            let is_typed = is_word || text.parse::<i64>().is_ok();
            (if is_typed { Setter::Text } else { Setter::Typed }, escaped(text, r"\,{"))
        }
        _ => (Setter::Json, json(tree)),
    }
}

fn users_value<'g>(path: &KeyPath, given: &'g ReleaseBuilder) -> Option<&'g Tree> {
    let [PathStep::Key(first), rest @ ..] = &path[..] else { return None };
    value_at(given.user_values().as_map().get(first)?, rest)
}

/// Whether the user set the value with a flag that Helm applies after `setter`.
fn is_overruled(setter: Setter, path: &KeyPath, given: &ReleaseBuilder) -> bool {
    let Some(value) = users_value(path, given) else { return false };
    let sources = given.sources();
    let flag = sources.get(value.origin.source).filter(|it| it.kind() == SourceKind::Flag);
    // `--set-file` and `--set-literal` come after them all.
    flag.is_some_and(|flag| !Setter::ALL.iter().any(|it| *it <= setter && it.flag() == flag.path()))
}

/// A path as `--set` takes it.
fn flag_key(path: &KeyPath) -> String {
    let step = |step: &PathStep| match step {
        PathStep::Key(key) => PathStep::Key(escaped(key, r"\.,=[{")),
        index => index.clone(),
    };
    KeyPath::from_iter(path.iter().map(step)).to_string()
}

fn outermost_list(path: &KeyPath) -> Option<KeyPath> {
    Some(path[..path.iter().position(|step| step.key().is_none())?].into())
}

/// `text` with a backslash before each of `marks`.
fn escaped(text: &str, marks: &str) -> String {
    let escape = |mark| marks.contains(mark).then_some('\\').into_iter().chain([mark]);
    text.chars().flat_map(escape).collect()
}
