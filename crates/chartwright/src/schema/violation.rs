//! Values that break a rule, in our words and in Helm's, which test suites compare.

use std::fmt::Write;
use std::sync::Arc;

use chartwright_yaml::secrets::is_secret_path;
use chartwright_yaml::{KeyPath, PathStep};

use super::library::Library;
use crate::internal::TreeData;
use crate::{Error, ErrorKind, Origin, Sources, Tree};

const HEADLINE: &str =
    "values don't meet the specifications of the schema(s) in the following chart(s)";
const MOST_NOTES: usize = 8;

/// A step with a key that is borrowed from the values.
pub(super) type Step<'a> = PathStep<&'a [u8]>;

pub(super) struct Violation<'a> {
    pub path: Vec<Step<'a>>,
    /// Where the value was written.
    pub value: Origin,
    /// Where in the [`Library`] the rule was written.
    pub rule: Origin,
    pub words: String,
    /// The text at fault. Helm prints it; we do not, since it may be a secret.
    pub subject: Option<&'a [u8]>,
    /// `words` without the value, where they have it.
    pub words_for_secret: Option<String>,
    /// The properties that the rule asks for and the value lacks.
    pub missing: Vec<String>,
    /// The types that the rule asks for.
    pub types: Vec<&'static str>,
    /// The texts that the rule allows, or the keys.
    pub choices: Vec<String>,
    /// A key that is not allowed may be a misspelt `password`, so its value is not shown.
    pub is_about_key: bool,
    pub causes: Vec<Self>,
}

/// A broken rule of a schema, as data.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SchemaViolation {
    /// The name in the render of the chart whose schema it is.
    pub chart: String,
    /// The way from that chart's values to the value at fault.
    pub path: KeyPath,
    /// The properties that the rule asks for and that value lacks.
    pub missing: Vec<String>,
    /// Where that value was written, or the first key that is not allowed in it.
    pub origin: Origin,
    /// Whether a key is at fault, and not a value.
    pub is_about_key: bool,
    /// The types that the rule asks for, if the value has none of them.
    pub types: Vec<&'static str>,
    /// The texts that the rule allows, or the keys.
    pub choices: Vec<String>,
    /// Whether it only sums up the violations after it, as `anyOf` does.
    pub has_causes: bool,
}

/// A chart's name in the render, its schema, and what is wrong.
pub(super) type Failure<'a> = (&'a str, Arc<Library>, Vec<Violation<'a>>);

/// The first violation is the error's message, and the others are its notes.
pub(super) fn refusal(failed: &[Failure<'_>], sources: &Sources) -> Error {
    let mut helm_message = format!("{HEADLINE}:\n");
    let (mut leaves, mut facts) = (Vec::new(), Vec::new());
    for (chart, library, violations) in failed {
        let _ = writeln!(helm_message, "{chart}:");
        let mut pending: Vec<_> = violations.iter().rev().map(|it| (0, it)).collect();
        while let Some((depth, violation)) = pending.pop() {
            facts.push(violation.facts(chart));
            violation.write_as_helm(&mut helm_message, depth);
            pending.extend(violation.causes.iter().rev().map(|cause| (depth + 1, cause)));
            leaves.extend(violation.causes.is_empty().then_some((chart, library, violation)));
        }
    }
    let mut faults = leaves.iter().take(1 + MOST_NOTES).map(|(chart, library, violation)| {
        (
            violation.describe(chart),
            sources
                .locate(violation.value)
                .map(|place| if violation.is_about_key { place.masked() } else { place })
                .or_else(|| library.locate(violation.rule)),
        )
    });
    let (message, place) = faults.next().unwrap_or_default();
    let error = Error::new(ErrorKind::Schema, message)
        .at(place)
        .worded_by_helm(helm_message)
        .with_violations(facts);
    let error = faults.fold(error, |error, (message, place)| error.with_note(message, place));
    match leaves.len().saturating_sub(1 + MOST_NOTES) {
        0 => error,
        unlisted => error.with_note(format!("and {unlisted} more"), None),
    }
}

impl Violation<'_> {
    pub fn set_missing(&mut self, names: &[&[u8]]) {
        self.missing = names.iter().map(|name| String::from_utf8_lossy(name).into()).collect();
    }

    fn key_path(&self) -> KeyPath {
        self.path.iter().copied().collect()
    }

    fn facts(&self, chart: &str) -> SchemaViolation {
        SchemaViolation {
            chart: chart.to_owned(),
            path: self.key_path(),
            missing: self.missing.clone(),
            origin: self.value,
            is_about_key: self.is_about_key,
            types: self.types.clone(),
            choices: self.choices.clone(),
            has_causes: !self.causes.is_empty(),
        }
    }

    /// Any `value` counts, since the name of its variable is not at hand.
    fn may_be_secret(&self) -> bool {
        let path = self.key_path();
        path.last_key() == "value" || is_secret_path(path.keys())
    }

    fn write_as_helm(&self, out: &mut String, depth: usize) {
        let token = |step: &Step<'_>| match step {
            Step::Key(key) => {
                format!("/{}", String::from_utf8_lossy(key).replace('~', "~0").replace('/', "~1"))
            }
            Step::Index(index) => format!("/{index}"),
        };
        let pointer = quoted(self.path.iter().map(token).collect::<String>());
        let subject = self.subject.map(|text| quoted(text) + " ").unwrap_or_default();
        let _ = writeln!(out, "{}- at {pointer}: {subject}{}", "  ".repeat(depth), self.words);
    }

    fn describe(&self, chart: &str) -> String {
        let words = self.words_for_secret.as_ref().filter(|_| self.may_be_secret());
        let words = words.unwrap_or(&self.words);
        match self.key_path().to_string().as_str() {
            "" => format!("the values break the schema of {chart}: {words:.300}"),
            path => {
                format!("`{path:.200}` breaks the schema of {chart}: {words:.300}")
            }
        }
    }
}

pub(super) fn quoted(text: impl AsRef<[u8]>) -> String {
    let escaped = String::from_utf8_lossy(text.as_ref()).escape_debug().to_string();
    format!("'{}'", escaped.replace("\\\"", "\""))
}

pub(super) fn quoted_list(names: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    names.into_iter().map(quoted).collect::<Vec<_>>().join(", ")
}

/// `None` for a list or a map.
pub(super) fn shown(value: &Tree) -> Option<String> {
    Some(match &value.data {
        TreeData::Null => "<nil>".into(),
        TreeData::Bool(truth) => truth.to_string(),
        TreeData::String(text) => quoted(text),
        _ => value.as_f64()?.to_string(),
    })
}
