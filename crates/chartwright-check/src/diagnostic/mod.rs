//! A finding as its reader sees it: at a line of a file that they can open.

mod basis;
mod fingerprint;
mod fix;
mod location;
mod problem;
mod secrets;

use std::fmt;

use chartwright::{Error, ErrorKind};
use serde::Serialize;

use self::basis::Basis;
pub(crate) use self::basis::drop_repeats;
pub(crate) use self::fingerprint::set_fingerprints;
pub(crate) use self::fix::BYTE_ORDER_MARK;
pub use self::fix::{Edit, Fix};
pub(crate) use self::location::Excerpt;
pub use self::location::Location;
use crate::code::{Code, Severity};
use crate::finding::{Finding, Span};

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
    /// The same as edits to the source files, if those are known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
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
    /// The [`id`](crate::CheckedRelease::id) of each release that has it, in a repository.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub releases: Option<Vec<String>>,
    /// Tells this finding from the others of its report, and stays the same when lines move.
    /// Nothing that may be a secret goes into it.
    pub fingerprint: String,
    /// The findings of other codes that have the same cause. One of them is reported if this one
    /// is allowed.
    #[serde(skip)]
    pub(crate) consequences: Vec<Diagnostic>,
    /// The objects beside `object` that have the same fault.
    #[serde(skip)]
    pub(crate) other_objects: Vec<String>,
    /// Whether something did not load or render, and so was not checked. No allowance hides that.
    #[serde(skip)]
    pub(crate) is_failure: bool,
    /// Whether the chart refused its values, with `required`, `fail` or its schema.
    #[serde(skip)]
    pub(crate) is_refusal: bool,
    /// Whether it says that the old side of an upgrade does not load or render.
    #[serde(skip)]
    pub(crate) is_of_old_side: bool,
    /// What it rests on.
    #[serde(skip)]
    pub(crate) basis: Basis,
    /// A few words to print under the excerpt.
    #[serde(skip)]
    pub(crate) label: Option<String>,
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
            locate(span).map(|it| if finding.confidential { it.without_value() } else { it })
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

    /// The finding for a chart or values that do not load, or a release that does not render.
    pub(crate) fn of_error(error: &Error) -> Diagnostic {
        let code = match error.kind() {
            ErrorKind::Manifest => Code::InvalidYaml,
            ErrorKind::Io
            | ErrorKind::Chart
            | ErrorKind::MissingDependency
            | ErrorKind::Values
            | ErrorKind::Release => Code::BadInput,
            _ => Code::RenderFailed,
        };
        let place = |place: &chartwright::Location| Location::from_source(place.clone());
        let mut diagnostic = Diagnostic::unplaced(&Finding::general(code, error.message()));
        diagnostic.is_failure = true;
        diagnostic.is_refusal = matches!(error.kind(), ErrorKind::Refused | ErrorKind::Schema);
        diagnostic.location = error.location().map(place);
        diagnostic.help = error.help().map(str::to_owned);
        for note in error.notes() {
            match &note.location {
                Some(location) => diagnostic
                    .related
                    .push(Related { location: place(location), note: note.message.clone() }),
                None => diagnostic.notes.push(note.message.clone()),
            }
        }
        diagnostic
    }

    /// Keeps `other` as a consequence, unless there is one of its code.
    pub(crate) fn absorb(&mut self, other: Diagnostic) {
        if self.consequences.iter().chain([&*self]).all(|known| known.code != other.code) {
            self.consequences.push(other);
        }
    }

    /// Gives a temporary folder another name wherever it is mentioned.
    pub(crate) fn replace_folder(&mut self, folder: &str, name: &str) {
        self.fix.take_if(|fix| fix.edits.iter().any(|it| it.location.file.starts_with(folder)));
        let related = self.related.iter_mut().flat_map(|it| [&mut it.location.file, &mut it.note]);
        let texts = [&mut self.message].into_iter().chain(&mut self.help).chain(&mut self.notes);
        for text in texts.chain(related).chain(self.location.as_mut().map(|it| &mut it.file)) {
            *text = text.replace(folder, name);
        }
    }

    /// Takes over the edits of a finding that is left out for having the same cause.
    pub(crate) fn borrow_fix(&mut self, other: &Diagnostic) {
        let Some(fix) = other.fix.clone() else { return };
        if self.fix.is_none() {
            let helps = Vec::from_iter(other.help.iter().chain(&self.help).map(String::as_str));
            let joint = if helps.first().is_some_and(|it| it.ends_with('?')) {
                " If not, "
            } else {
                "; or "
            };
            self.help = Some(helps.join(joint));
        }
        self.fix = Fix::first_of([self.fix.take(), Some(fix)]);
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
            fix: None,
            location: None,
            related: Vec::new(),
            notes: finding.notes.clone(),
            reproduce: None,
            releases: None,
            fingerprint: String::new(),
            consequences: Vec::new(),
            other_objects: Vec::new(),
            is_failure: false,
            is_refusal: false,
            is_of_old_side: false,
            basis: Basis::Release,
            label: finding.label.clone(),
        }
    }
}

/// The note with its place, which stands in for a final "here".
impl fmt::Display for Related {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Related { location, note } = self;
        match note.strip_suffix(" here") {
            Some(note) if location.is_flag => write!(f, "{note} by {location}"),
            Some(note) => write!(f, "{note} at {location}"),
            None => write!(f, "{note}: {location}"),
        }
    }
}
