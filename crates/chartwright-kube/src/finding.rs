//! A fault as the checks see it: at a span of manifest text, not yet traced to a source file.

use std::ops::Range;

use crate::field::Field;
use crate::object::Object;
use crate::reason::Reason;
use crate::spelling::did_you_mean;

/// A run of bytes in one of the texts being checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The position of the text among the inputs.
    pub input: usize,
    /// The offset of the first byte.
    pub start: usize,
    /// The offset after the last byte.
    pub end: usize,
}

impl Span {
    /// These bytes of that input.
    pub fn new(input: usize, bytes: Range<usize>) -> Span {
        Span { input, start: bytes.start, end: bytes.end }
    }
}

/// What is wrong with the text at a finding's span, which decides who is to blame for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceOfFault {
    /// The span is a value, and another value would do.
    Value,
    /// The span is a plain scalar that would do in quotes.
    Unquoted,
    /// The span is a key that should not be there, or not so spelt.
    Key,
    /// The span is a key that is close to a known one.
    Misspelt,
    /// The span is a key that belongs this many columns to the right (or left, if negative).
    Misplaced {
        /// How far it must move.
        columns: isize,
    },
    /// Something is absent, and the span is the nearest key that is written.
    Missing,
    /// The span is a name, a label or a port that does not fit another object.
    Link {
        /// The offset of the key that it is written under.
        holder: usize,
    },
    /// The span starts with Go's complaint about a value that it was to print, such as `%!d(`.
    Misformatted,
    /// The span starts a `{{ }}` that was printed and not run.
    Unexpanded,
    /// The span is where a reader gave up.
    Syntax,
}

/// What to write in place of the word at a finding's span.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cure {
    /// Another word.
    Replace(String),
    /// The name that the same API has now.
    Rename(String),
    /// The same, in quotes.
    Quote,
    /// The same, without its quotes.
    Unquote,
    /// The same, in base64.
    Encode,
    /// The same key, with a `-` before the map under it.
    StartItem,
    /// The same key, after a line `---`.
    Separate,
}

/// Another place that explains a finding.
#[derive(Clone, Debug)]
pub struct Remark {
    /// Where it is.
    pub span: Span,
    /// What it has to do with the finding.
    pub note: String,
}

/// A fault in an object. `C` is the type of its code.
#[derive(Clone, Debug)]
pub struct Finding<C = Reason> {
    /// What kind of fault it is.
    pub code: C,
    /// What is wrong, in one line.
    pub message: String,
    /// A few words to print under the span.
    pub label: Option<String>,
    /// What to do about it.
    pub help: Option<String>,
    /// The same as an edit, if it is one.
    pub cure: Option<Cure>,
    /// For a misplaced key, the part of `help` that says where it belongs.
    pub right_place: Option<String>,
    /// Further facts that have no place of their own.
    pub notes: Vec<String>,
    /// `Kind/name`.
    pub object: Option<String>,
    /// The path of the field within the object.
    pub field: Option<String>,
    /// The text at fault.
    pub span: Option<Span>,
    /// All of the map or list whose key is at `span`.
    pub body: Option<Span>,
    /// What is wrong with that text.
    pub at_fault: SourceOfFault,
    /// Other places that explain it.
    pub related: Vec<Remark>,
    /// The text at the span may be a secret: neither it nor its source line may be quoted.
    pub confidential: bool,
}

impl<C> Finding<C> {
    /// A finding about the release as a whole.
    pub fn general(code: C, message: impl Into<String>) -> Self {
        Finding {
            code,
            message: message.into(),
            label: None,
            help: None,
            cure: None,
            right_place: None,
            notes: Vec::new(),
            object: None,
            field: None,
            span: None,
            body: None,
            at_fault: SourceOfFault::Value,
            related: Vec::new(),
            confidential: false,
        }
    }

    /// A finding about a field's value, or about its absence.
    pub fn new(code: C, field: Field<'_>, message: impl Into<String>) -> Self {
        Finding {
            field: Some(field.path()).filter(|path| !path.is_empty()),
            span: Some(field.focus()),
            body: body_of(field),
            at_fault: if field.is_present() {
                SourceOfFault::Value
            } else {
                SourceOfFault::Missing
            },
            confidential: field.is_confidential(),
            ..Finding::general(code, message)
        }
    }

    /// A finding about a field's key.
    pub fn at_key(code: C, field: Field<'_>, message: impl Into<String>) -> Self {
        Finding {
            span: Some(field.key_span()),
            body: None,
            at_fault: SourceOfFault::Key,
            ..Finding::new(code, field, message)
        }
    }

    /// The same finding under a code of the caller's.
    pub fn with_code<D>(self, code: D) -> Finding<D> {
        Finding {
            code,
            message: self.message,
            label: self.label,
            help: self.help,
            cure: self.cure,
            right_place: self.right_place,
            notes: self.notes,
            object: self.object,
            field: self.field,
            span: self.span,
            body: self.body,
            at_fault: self.at_fault,
            related: self.related,
            confidential: self.confidential,
        }
    }

    /// Says what is wrong with the text at the span.
    pub fn at_fault(mut self, at_fault: SourceOfFault) -> Self {
        self.at_fault = at_fault;
        self
    }

    /// Sets the words under the span.
    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.label = Some(label.into());
        self
    }

    /// Sets the cure.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Sets the edit that cures it.
    pub fn cure(mut self, cure: Cure) -> Self {
        self.cure = Some(cure);
        self
    }

    /// Proposes another word for the one at the span.
    pub fn suggest(self, meant: &str) -> Self {
        self.help(did_you_mean(meant)).cure(Cure::Replace(meant.to_owned()))
    }

    /// Adds a fact.
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Adds a field that explains the finding.
    pub fn related(mut self, field: Field<'_>, note: impl Into<String>) -> Self {
        self.related.push(Remark { span: field.focus(), note: note.into() });
        self
    }

    /// Names the object.
    pub fn about(mut self, object: &Object<'_>) -> Self {
        self.object = Some(object.id());
        self
    }
}

/// The collection that is at a field or, if the field is absent, nearest above it.
fn body_of(field: Field<'_>) -> Option<Span> {
    let written = std::iter::once(field).chain(field.ancestors()).find(|it| it.is_written())?;
    written.is_collection().then(|| written.span())
}
