//! A finding as its reader sees it: at a line of a file that they can open.

use std::ops::Range;

use serde::Serialize;

use crate::code::{Code, Severity};
use crate::finding::{Finding, Span};
use crate::line_ends::has_lone_cr;

/// A longer line is generated or minified: quoting it would help nobody.
const LONGEST_EXCERPT: usize = 240;

/// One finding of a check.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// What kind of finding it is.
    pub code: Code,
    /// What is wrong, in one line.
    pub message: String,
    /// What to do about it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    /// The object concerned, as `Kind/name`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<String>,
    /// The path of the field in that object.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    /// The place to edit.
    #[serde(flatten)]
    pub location: Option<Location>,
    /// Other places that explain the finding.
    pub related: Vec<Related>,
    /// Further facts that have no place of their own.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// The flags that bring the fault about, if exploration found it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reproduce: Option<Vec<String>>,
    /// A few words to print under the excerpt.
    #[serde(skip)]
    pub(crate) label: Option<String>,
}

/// A place in a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Location {
    /// The path, as the user would open it from the working folder, or a flag such as `--set`.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
    #[serde(skip)]
    pub(crate) excerpt: Option<Excerpt>,
    /// Whether `file` is the name of a flag, such as `--set`.
    #[serde(skip)]
    pub(crate) is_flag: bool,
    /// Whether `line` is really several lines that end in CR alone. None of them is quoted.
    #[serde(skip)]
    pub(crate) is_miscounted: bool,
}

/// The text of a location's line, and the bytes of it to underline.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Excerpt {
    pub text: String,
    pub underline: Range<usize>,
}

/// A place that explains a [`Diagnostic`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Related {
    /// Where it is.
    #[serde(flatten)]
    pub location: Location,
    /// What it has to do with the finding.
    pub note: String,
}

impl Diagnostic {
    /// A finding with each of its spans at the place that `locate` gives.
    pub(crate) fn placed(
        finding: &Finding,
        locate: impl Fn(Span) -> Option<Location>,
    ) -> Diagnostic {
        let locate = |span| {
            locate(span).map(|it| if finding.confidential { it.without_excerpt() } else { it })
        };
        let related = finding.related.iter().filter_map(|remark| {
            Some(Related { location: locate(remark.span)?, note: remark.note.clone() })
        });
        Diagnostic {
            location: finding.span.and_then(locate),
            related: related.collect(),
            ..Diagnostic::unplaced(finding)
        }
    }

    /// Whether both are on one line of one file.
    pub(crate) fn is_on_line_of(&self, other: &Diagnostic) -> bool {
        let places = self.location.as_ref().zip(other.location.as_ref());
        places.is_some_and(|(one, other)| (&one.file, one.line) == (&other.file, other.line))
    }

    /// All that a finding says, with no place yet.
    pub(crate) fn unplaced(finding: &Finding) -> Diagnostic {
        Diagnostic {
            severity: finding.code.severity(),
            code: finding.code,
            message: finding.message.clone(),
            help: finding.help.clone(),
            object: finding.object.clone(),
            field: finding.field.clone(),
            location: None,
            related: Vec::new(),
            notes: finding.notes.clone(),
            reproduce: None,
            label: finding.label.clone(),
        }
    }
}

impl Location {
    /// A place that the renderer found.
    pub(crate) fn from_source(place: chartwright::Location) -> Location {
        let is_flag = place.file.starts_with("--set");
        let is_miscounted = !is_flag && place.excerpt.contains('\r');
        let excerpt = Excerpt { text: place.excerpt, underline: place.highlight };
        Location {
            is_flag,
            is_miscounted,
            file: place.file,
            line: place.line,
            column: place.column,
            excerpt: (!is_miscounted).then_some(excerpt),
        }
    }

    /// The same, with what follows the line's key left out.
    pub(crate) fn masked(place: chartwright::Location) -> Location {
        match Location::from_source(place.clone()) {
            location if location.is_miscounted => location,
            _ => Location::from_source(place.masked()),
        }
    }

    /// The place of some bytes that start on `line` of a file's text. Only that line is kept.
    pub(crate) fn on_line(file: &str, text: &str, bytes: Range<usize>, line: usize) -> Location {
        let start = text.floor_char_boundary(bytes.start);
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line_text = text[line_start..].lines().next().unwrap_or_default();
        let in_line = |offset: usize| line_text.floor_char_boundary(offset - line_start);
        let underline = in_line(start)..in_line(bytes.end.max(start));
        let is_miscounted = has_lone_cr(line_text.as_bytes());
        Location {
            file: file.to_owned(),
            is_flag: false,
            is_miscounted,
            line,
            column: line_text[..underline.start].chars().count() + 1,
            excerpt: (line_text.len() <= LONGEST_EXCERPT && !is_miscounted)
                .then(|| Excerpt { text: line_text.to_owned(), underline }),
        }
    }

    /// The same place, with nothing quoted from the file.
    pub(crate) fn without_excerpt(self) -> Location {
        Location { excerpt: None, ..self }
    }
}
