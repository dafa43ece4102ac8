//! A scenario as Helm's flags. Every render goes through them, so that what is reported is what ran.

use chartwright::internal::{TreeData, ValuesInternals};
use chartwright::{ReleaseBuilder, SourceKind, Tree, Values, internal};
use chartwright_yaml::{KeyPath, PathStep, value_at};

use super::generator::ValueGenerator;
use super::scenario::{Change, RequiredValue, Scenario};
use super::trees::{json, put, repeated};
use crate::analysis::STAND_IN;

const NAMESPACE: &str = "my-namespace";
/// 53 characters, the most that Helm allows.
const LONG_NAME: &str = "my-release-with-the-longest-name-that-helm-will-allow";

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
    assignments: Vec<(KeyPath, Tree)>,
    /// The user's values with those assignments.
    values: Values,
    /// The changes that are not to values.
    others: Vec<Change>,
    /// The source numbers of the flags that set a [name](RequiredValue::Name).
    pub name_sources: Vec<u32>,
}

impl Flags {
    /// `None` if no flags after the user's own can say it.
    pub fn new(
        scenario: &Scenario,
        generator: &mut ValueGenerator,
        given: &ReleaseBuilder,
    ) -> Option<Flags> {
        let mut assignments = assignments(scenario, generator, given);
        for change in &scenario.changes {
            if let Change::Repeat(path) = change {
                repeat(path, &mut assignments, generator, given)?;
            }
        }
        let values = values_with(&assignments, given)?;
        let names = scenario.required_values().filter(|it| matches!(it.1, RequiredValue::Name(_)));
        let name_sources = names.filter_map(|(path, _)| value_in(&values, path));
        let name_sources = name_sources.map(|it| it.origin.source).collect();
        let others = scenario.changes.iter().filter(|it| it.path().is_none()).cloned().collect();
        Some(Flags { assignments, values, others, name_sources })
    }

    /// The user's release with these flags.
    pub fn applied_to(&self, release: &ReleaseBuilder) -> ReleaseBuilder {
        let mut release = release.clone().values(self.values.clone());
        for change in &self.others {
            match change {
                Change::Api(api) => release = release.api_versions(with_group_version(api)),
                Change::Upgrade => release = release.upgrade(true),
                Change::Namespace => release = release.namespace(NAMESPACE),
                Change::LongName => internal::rename(&mut release, LONG_NAME),
                Change::Value(..) | Change::Repeat(_) => {}
            }
        }
        release
    }

    /// The same flags, with other values.
    pub fn edited(&self, given: &ReleaseBuilder, edit: impl Fn(&mut Tree)) -> Option<Flags> {
        let mut assignments = self.assignments.clone();
        assignments.iter_mut().for_each(|(_, tree)| edit(tree));
        let values = values_with(&assignments, given)?;
        Some(Flags { assignments, values, others: self.others.clone(), name_sources: Vec::new() })
    }

    pub fn words(&self) -> Vec<String> {
        let mut words = Vec::new();
        for (path, tree) in &self.assignments {
            let (setter, assignment) = spell(path, tree);
            words.extend([setter.flag().to_owned(), assignment]);
        }
        for change in &self.others {
            let more = match change {
                Change::Api(api) => {
                    with_group_version(api).flat_map(|it| ["--api-versions", it]).collect()
                }
                Change::Upgrade => vec!["--is-upgrade"],
                Change::Namespace => vec!["--namespace", NAMESPACE],
                Change::LongName => vec!["--name-template", LONG_NAME],
                Change::Value(..) | Change::Repeat(_) => Vec::new(),
            };
            words.extend(more.into_iter().map(str::to_owned));
        }
        words
    }
}

/// The user's values, after the flags for some assignments.
fn values_with(assignments: &[(KeyPath, Tree)], given: &ReleaseBuilder) -> Option<Values> {
    assignments.iter().try_fold(given.user_values().clone(), |values, (path, tree)| {
        let (setter, assignment) = spell(path, tree);
        (!is_overruled(setter, path, given)).then(|| setter.apply(values, &assignment).ok())?
    })
}

/// A cluster that serves `group/version/Kind` also lists `group/version`.
fn with_group_version(api: &str) -> impl Iterator<Item = &str> {
    let group_version = api.rsplit_once('/').map(|it| it.0).filter(|it| it.contains('/'));
    group_version.into_iter().chain([api])
}

/// The outermost values that change, each with the changes inside it.
fn assignments(
    scenario: &Scenario,
    generator: &mut ValueGenerator,
    given: &ReleaseBuilder,
) -> Vec<(KeyPath, Tree)> {
    let mut sorted: Vec<_> = scenario.required_values().collect();
    sorted.sort_by_key(|(path, _)| *path);
    let mut outermost = Vec::new();
    for (position, &(path, required)) in sorted.iter().enumerate() {
        let value = required.tree().cloned().unwrap_or_else(|| {
            let inner = sorted[position..].iter().take_while(|it| it.0.is_within(path));
            let inner = inner.filter(|it| !matches!(it.1, RequiredValue::Empty(_)));
            let keys = inner.filter_map(|(inner, _)| inner.below(path)?.first());
            generator.value(path, &keys.collect::<Vec<_>>())
        });
        assign(&mut outermost, path, value, generator, given);
    }
    outermost
}

/// Adds a value to the last assignment if it lies inside that, and else as a new one.
fn assign(
    outermost: &mut Vec<(KeyPath, Tree)>,
    path: &KeyPath,
    value: Tree,
    generator: &ValueGenerator,
    given: &ReleaseBuilder,
) {
    // A flag changes an item of the user's list, but replaces the whole of the chart's.
    if outermost.last().is_none_or(|(outer, _)| !path.is_within(outer))
        && let Some(list) = outermost_list(path)
        && value_in(given.user_values(), &list).is_none()
    {
        let items = generator.charts.default(&list).cloned().unwrap_or_default();
        outermost.push((list, items));
    }
    match outermost.last_mut().and_then(|(outer, tree)| Some((path.below(outer)?, tree))) {
        Some((steps, tree)) => put(tree, steps, value),
        None => outermost.push((path.clone(), value)),
    }
}

/// `None` for a value of the user's, which flags must not restate.
fn repeat(
    path: &KeyPath,
    assignments: &mut Vec<(KeyPath, Tree)>,
    generator: &ValueGenerator,
    given: &ReleaseBuilder,
) -> Option<()> {
    let outer = assignments.iter_mut().find_map(|(outer, tree)| Some((path.below(outer)?, tree)));
    if let Some((steps, tree)) = outer
        && let Some(value) = value_at(tree, steps).map(repeated)
    {
        put(tree, steps, value);
        return Some(());
    }
    let is_users = value_in(given.user_values(), path).is_some();
    let mut value = generator.charts.default(path).filter(|_| !is_users)?.clone();
    for (inner, tree) in assignments.extract_if(.., |it| it.0.is_within(path)) {
        put(&mut value, inner.below(path)?, tree);
    }
    assign(assignments, path, repeated(&value), generator, given);
    Some(())
}

/// The flag for a value, and its argument.
fn spell(path: &KeyPath, tree: &Tree) -> (Setter, String) {
    let (setter, text) = match (&tree.data, tree.as_str()) {
        (TreeData::Null | TreeData::Bool(_) | TreeData::Int(_), _) => (Setter::Typed, json(tree)),
        (_, Some(text)) if !text.contains(char::is_control) => {
            let is_word = ["true", "false", "null"].iter().any(|it| text.eq_ignore_ascii_case(it));
            let is_typed = is_word || text.parse::<i64>().is_ok();
            (if is_typed { Setter::Text } else { Setter::Typed }, escaped(text, r"\,{"))
        }
        _ => (Setter::Json, json(tree)),
    };
    let step = |step: &PathStep| match step {
        PathStep::Key(key) => PathStep::Key(escaped(key, r"\.,=[{")),
        index => index.clone(),
    };
    (setter, format!("{}={text}", KeyPath::from_iter(path.iter().map(step))))
}

pub(super) fn value_in<'v>(values: &'v Values, path: &KeyPath) -> Option<&'v Tree> {
    let (first, rest) = path.split_first()?;
    value_at(values.as_map().get(first.key()?)?, rest)
}

/// Whether the user set the value with a flag that Helm applies after `setter`.
fn is_overruled(setter: Setter, path: &KeyPath, given: &ReleaseBuilder) -> bool {
    let Some(value) = value_in(given.user_values(), path) else { return false };
    let sources = given.sources();
    let flag = sources.get(value.origin.source).filter(|it| it.kind() == SourceKind::Flag);
    // `--set-file` and `--set-literal` come after them all.
    let name = flag.map(|it| it.path().trim_end_matches(STAND_IN));
    name.is_some_and(|name| !Setter::ALL.iter().any(|it| *it <= setter && it.flag() == name))
}

fn outermost_list(path: &KeyPath) -> Option<KeyPath> {
    Some(path[..path.iter().position(|step| step.key().is_none())?].into())
}

/// `text` with a backslash before each of `marks`.
fn escaped(text: &str, marks: &str) -> String {
    let escape = |mark| marks.contains(mark).then_some('\\').into_iter().chain([mark]);
    text.chars().flat_map(escape).collect()
}
