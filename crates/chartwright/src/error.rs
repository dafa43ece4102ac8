//! The one error type of this crate.

use std::sync::Arc;
use std::{fmt, io};

use chartwright_yaml::secrets::{SecretValues, mask_text};
use chartwright_yaml::terminal::escape_controls;
use serde::ser::{Serialize, SerializeStruct, Serializer};

use crate::Location;
use crate::schema::SchemaViolation;

/// The result of anything in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a chart could not be loaded or rendered, and where.
///
/// `Display` gives the place and the message, then a line for each [`Note`] and for the help.
/// No part of an error holds a secret, and `Display` shows control characters escaped.
///
/// Its [`source`](std::error::Error::source) is the `io::Error` or the caller's own error behind it,
/// unchanged. It serialises as `kind`, `message`, `location`, `notes`, `help` and `template`.
///
/// ```
/// use chartwright::{ErrorKind, Values, render_text};
///
/// let error = render_text(r#"{{ required "set a host" .Values.host }}"#, Values::new());
/// let error = error.unwrap_err();
/// assert_eq!((error.kind(), error.message()), (ErrorKind::Refused, "set a host"));
/// assert_eq!(error.location().map(|place| place.line), Some(1));
/// ```
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    message: String,
    location: Option<Location>,
    notes: Vec<Note>,
    help: Option<String>,
    template: Option<String>,
    output_offset: Option<usize>,
    helm_message: Option<String>,
    cause: Option<chartwright_template::Error>,
    source: Option<Arc<dyn std::error::Error + Send + Sync>>,
    violations: Vec<SchemaViolation>,
    /// What was taken out of the message, and is still in `helm_message`.
    secrets: Arc<SecretValues>,
}

/// The stage that failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file could not be read or written.
    Io,
    /// The chart's files are not a valid chart.
    Chart,
    /// A dependency that the chart lists is not in its `charts/` folder.
    MissingDependency,
    /// Values, or objects for `lookup`, are malformed or do not fit the chart's subcharts.
    Values,
    /// The values break a `values.schema.json`, or the schema itself is invalid.
    Schema,
    /// The release's name, its Kubernetes version or the choice of output is not acceptable.
    Release,
    /// A template does not parse.
    Syntax,
    /// A template failed while it ran.
    Template,
    /// A template refused its values, with `fail` or `required`.
    Refused,
    /// What a template wrote is not a YAML manifest, or not of the type asked for.
    Manifest,
    /// The caller's own `lookup`, `function` or `schema_loader` failed. Trying again may help.
    Caller,
    /// One of the [`Limits`](crate::Limits) was reached.
    Limit,
    /// The caller cancelled the render.
    Cancelled,
}

/// Something more about an [`Error`]: an `include` or `tpl` call that led to it, or a further fault.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Note {
    /// What there is to say, such as `in include "app.name"`.
    pub message: String,
    /// The place that it is about.
    pub location: Option<Location>,
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Details {
            kind,
            // A chart's own message is masked later, when it is known which words are the chart's.
            message: if kind == ErrorKind::Refused { message } else { mask_text(&message) },
            location: None,
            notes: Vec::new(),
            help: None,
            template: None,
            output_offset: None,
            helm_message: None,
            cause: None,
            source: None,
            violations: Vec::new(),
            secrets: Arc::default(),
        }))
    }

    /// A failure to `action` ("read", "write") the file at `path`.
    pub(crate) fn io(action: &str, path: impl fmt::Display, cause: io::Error) -> Self {
        Self::new(ErrorKind::Io, format!("cannot {action} {path}: {cause}"))
            .with_source(Arc::new(cause))
    }

    pub(crate) fn with_source(mut self, source: Arc<dyn std::error::Error + Send + Sync>) -> Self {
        self.0.source = Some(source);
        self
    }

    pub(crate) fn at(mut self, location: impl Into<Option<Location>>) -> Self {
        self.0.location = location.into();
        self
    }

    pub(crate) fn with_note(
        mut self,
        message: impl Into<String>,
        location: Option<Location>,
    ) -> Self {
        let message = message.into();
        self.0.notes.push(Note { message, location });
        self
    }

    pub(crate) fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    pub(crate) fn in_template(mut self, name: &str) -> Self {
        self.0.template = Some(name.to_owned());
        self
    }

    pub(crate) fn at_output(mut self, offset: usize) -> Self {
        self.0.output_offset = Some(offset);
        self
    }

    pub(crate) fn worded_by_helm(mut self, message: String) -> Self {
        self.0.helm_message = Some(message);
        self
    }

    pub(crate) fn caused_by(mut self, cause: &chartwright_template::Error) -> Self {
        self.0.cause = Some(cause.clone());
        self
    }

    pub(crate) fn with_violations(mut self, violations: Vec<SchemaViolation>) -> Self {
        self.0.violations = violations;
        self
    }

    /// Takes these secrets out of the message, the notes, the help and the excerpts.
    pub(crate) fn without_secrets(mut self, secrets: SecretValues) -> Self {
        let Details { kind, message, location, notes, help, helm_message, .. } = &mut *self.0;
        helm_message.get_or_insert_with(|| message.clone());
        let mut texts = Vec::from_iter(help.iter_mut().chain([message]));
        let mut places = Vec::from_iter(location);
        for note in notes {
            texts.push(&mut note.message);
            places.extend(&mut note.location);
        }
        // A schema's messages quote keys and rules, and no value.
        if *kind != ErrorKind::Schema {
            texts.into_iter().for_each(|text| *text = secrets.mask(text));
        }
        for Location { excerpt, highlight, .. } in places {
            let (line, found) = (excerpt.as_bytes(), secrets.find_known(excerpt));
            (*excerpt, *highlight) = found.excerpt(line, 0..line.len(), highlight.clone());
        }
        self.0.secrets = Arc::new(secrets);
        self
    }

    pub(crate) fn without_help(mut self) -> Self {
        self.0.help = None;
        self
    }

    pub(crate) fn without_notes(mut self) -> Self {
        self.0.notes.clear();
        self
    }

    pub(crate) fn without_notes_at(mut self, place: Option<&Location>) -> Self {
        self.0.notes.retain(|note| note.location.as_ref() != place);
        self
    }

    /// Puts the error at `place`, if there is one. Its former place becomes the first note.
    pub(crate) fn moved(mut self, place: Option<Location>, former: impl Into<String>) -> Self {
        if let Some(place) = place {
            let location = self.0.location.replace(place);
            self.0.notes.insert(0, Note { message: former.into(), location });
        }
        self
    }

    /// Helm's wording stays as it was.
    pub(crate) fn reworded(mut self, message: String) -> Self {
        let former = std::mem::replace(&mut self.0.message, message);
        self.0.helm_message.get_or_insert(former);
        self
    }

    /// The engine's error, with its frames.
    pub(crate) fn cause(&self) -> Option<&chartwright_template::Error> {
        self.0.cause.as_ref()
    }

    /// The stage that failed.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What went wrong, without the place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Where it went wrong.
    pub fn location(&self) -> Option<&Location> {
        self.0.location.as_ref()
    }

    /// The calls that led here, innermost first, or further faults of the same kind.
    pub fn notes(&self) -> &[Note] {
        &self.0.notes
    }

    /// What to do about it.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The file that was being rendered, as in `app/templates/service.yaml`.
    pub fn template(&self) -> Option<&str> {
        self.0.template.as_deref()
    }

    /// For a fault in what that file wrote, its offset in the [`RenderedFile`](crate::RenderedFile).
    pub(crate) fn output_offset(&self) -> Option<usize> {
        self.0.output_offset
    }

    pub(crate) fn helm_message(&self) -> &str {
        self.0.helm_message.as_deref().unwrap_or(&self.0.message)
    }

    pub(crate) fn mask(&self, text: &str) -> String {
        self.0.secrets.mask(text)
    }

    pub(crate) fn missing_field(&self) -> Option<&str> {
        self.cause()?.missing_field()
    }

    pub(crate) fn violations(&self) -> &[SchemaViolation] {
        &self.0.violations
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_located(f, self.location(), self.message())?;
        for note in self.notes() {
            f.write_str("\n  ")?;
            write_located(f, note.location.as_ref(), &note.message)?;
        }
        match self.help() {
            Some(help) => write!(f, "\n  help: {}", escape_controls(help)),
            None => Ok(()),
        }
    }
}

/// What `main` and `unwrap` print. It is `Display` with the kind before it.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{:?}] {self}", self.kind())
    }
}

fn write_located(
    f: &mut fmt::Formatter<'_>,
    location: Option<&Location>,
    message: &str,
) -> fmt::Result {
    let message = escape_controls(message);
    match location {
        Some(location) => write!(f, "{location}: {message}"),
        None => f.write_str(&message),
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.0.source.as_deref()?)
    }
}

impl Serialize for Error {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut error = serializer.serialize_struct("Error", 6)?;
        error.serialize_field("kind", &self.kind())?;
        error.serialize_field("message", self.message())?;
        error.serialize_field("location", &self.location())?;
        error.serialize_field("notes", self.notes())?;
        error.serialize_field("help", &self.help())?;
        error.serialize_field("template", &self.template())?;
        error.end()
    }
}
