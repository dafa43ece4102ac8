//! Values that break a rule, in our words and in Helm's, which test suites compare.

use std::fmt::Write;
use std::sync::Arc;

use super::library::Library;
use crate::{Error, ErrorKind, Origin, Sources, Tree, TreeData};

const HEADLINE: &str =
    "values don't meet the specifications of the schema(s) in the following chart(s)";
const MOST_NOTES: usize = 8;

/// A step from a value to one inside it.
#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    Key(&'a [u8]),
    Index(usize),
}

pub(super) struct Violation<'a> {
    pub path: Vec<Step<'a>>,
    /// Where the value was written.
    pub value: Origin,
    /// Where in the [`Library`] the rule was written.
    pub rule: Origin,
    pub words: String,
    /// The text at fault. Helm prints it; we do not, since it may be a secret.
    pub subject: Option<&'a [u8]>,
    pub causes: Vec<Self>,
}

/// A chart's name in the render, its schema, and what is wrong.
pub(super) type Failure<'a> = (&'a str, Arc<Library>, Vec<Violation<'a>>);

/// The first violation is the error's message, and the others are its notes.
pub(super) fn refusal(failed: &[Failure<'_>], sources: &Sources) -> Error {
    let mut helm_message = format!("{HEADLINE}:\n");
    let mut leaves = Vec::new();
    for (chart, library, violations) in failed {
        let _ = writeln!(helm_message, "{chart}:");
        let mut pending: Vec<_> = violations.iter().rev().map(|it| (0, it)).collect();
        while let Some((depth, violation)) = pending.pop() {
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
                .map(crate::Location::without_credential)
                .or_else(|| library.locate(violation.rule)),
        )
    });
    let (message, place) = faults.next().unwrap_or_default();
    let error = Error::new(ErrorKind::Schema, message).at(place).worded_by_helm(helm_message);
    let error = faults.fold(error, |error, (message, place)| error.with_note(message, place));
    match leaves.len().saturating_sub(1 + MOST_NOTES) {
        0 => error,
        unlisted => error.with_note(format!("and {unlisted} more"), None),
    }
}

impl Violation<'_> {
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
        let part = |step: &Step<'_>| match step {
            Step::Key(key) => format!(".{}", String::from_utf8_lossy(key)),
            Step::Index(index) => format!("[{index}]"),
        };
        match self.path.iter().map(part).collect::<String>().strip_prefix('.') {
            None => format!("the values break the schema of {chart}: {:.300}", self.words),
            Some(path) => {
                format!("`{path:.200}` breaks the schema of {chart}: {:.300}", self.words)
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
