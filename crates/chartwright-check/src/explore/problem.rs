//! An error in one render. The chart or the generated values may have caused it.

use std::ops::Range;

use chartwright::{Error, ErrorKind, Release, Tree};

use super::trees::json;
use crate::code::Code;
use crate::finding::{Finding, SourceOfFault, Span};

#[derive(Clone, Debug)]
pub(super) struct Problem {
    pub key: ProblemKey,
    /// What the checker found, unless the render itself failed.
    pub finding: Option<Finding>,
}

/// What makes two problems of one template the same.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ProblemKey {
    pub code: Code,
    /// The field without its indexes, or the place of the action that failed.
    pub place: String,
    /// The line of output. It tells apart the branches that write one field.
    pub line: String,
}

impl Problem {
    pub fn of_finding(finding: Finding, release: &Release) -> Option<Problem> {
        let span = finding.span?;
        let text = release.manifests().get(span.input)?.text();
        let start = text.get(..span.start)?.rfind('\n').map_or(0, |newline| newline + 1);
        let line = text[start..].lines().next().unwrap_or_default().to_owned();
        let place = finding.field.as_deref().unwrap_or_default().replace(char::is_numeric, "");
        Some(Problem {
            key: ProblemKey { code: finding.code, place, line },
            finding: Some(finding),
        })
    }

    /// `None` if the chart or its schema refused the values, or if a limit was reached.
    pub fn of_error(error: &Error) -> Option<Problem> {
        let (code, place, line) = match error.kind() {
            ErrorKind::Template => (Code::RenderFailed, error.location()?.to_string(), ""),
            ErrorKind::Manifest => {
                let line = error.location().map_or("", |it| it.excerpt.as_str());
                (Code::InvalidYaml, error.template()?.to_owned(), line)
            }
            _ => return None,
        };
        Some(Problem { key: ProblemKey { code, place, line: line.to_owned() }, finding: None })
    }

    /// Whether it is about the form of the output, which no choice of values should be able to break.
    pub fn is_structural(&self) -> bool {
        use Code::*;
        matches!(
            self.key.code,
            RenderFailed
                | InvalidYaml
                | NotAnObject
                | UnservedApi
                | UnknownField
                | DuplicateKey
                | WrongType
        )
    }

    pub fn is_misplaced(&self) -> bool {
        self.finding
            .as_ref()
            .is_some_and(|it| matches!(it.at_fault, SourceOfFault::Misplaced { .. }))
    }

    /// Whether a map was printed in Go's notation because `toYaml` is missing.
    pub fn is_raw_map(&self) -> bool {
        self.key.code == Code::WrongType && self.key.line.contains("map[")
    }

    /// Whether a number or a boolean was made into text.
    pub fn quotes(&self, value: &Tree) -> bool {
        let is_scalar = value.as_f64().is_some() || value.as_bool().is_some();
        let text = json(value);
        is_scalar
            && ['"', '\'']
                .iter()
                .any(|mark| self.key.line.ends_with(&format!("{mark}{text}{mark}")))
    }

    /// Whether a switch was printed without quotes where any text would do.
    pub fn is_unquoted_switch(&self) -> bool {
        let ProblemKey { code, place, line } = &self.key;
        let is_free_text = place.ends_with("].value")
            || ["annotations", "labels", "data"].iter().any(|map| place.contains(map));
        *code == Code::WrongType
            && is_free_text
            && (line.ends_with(" true") || line.ends_with(" false"))
    }
}

/// The position among a release's files of the one with a span, and the span's first line in it.
pub(super) fn in_file(span: Span, release: &Release) -> Option<(usize, Range<usize>)> {
    let manifest = release.manifests().get(span.input)?;
    let text = manifest.text().get(span.start..span.end)?;
    let start = manifest.range().start + span.start;
    Some((manifest.file_index(), start..start + text.find('\n').unwrap_or(text.len()).max(1)))
}

/// The first byte of the block under a key.
pub(super) fn under_key(key: Span, release: &Release) -> Option<Span> {
    let text = release.manifests().get(key.input)?.text();
    let (line, rest) = text.get(key.end..)?.split_once('\n')?;
    let start = text.len() - rest.trim_start().len();
    (line.trim_end() == ":").then(|| Span::new(key.input, start..start + 1))
}
