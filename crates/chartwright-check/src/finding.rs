//! A fault as the checks see it: at a span of manifest text, not yet traced to a source file.

use std::ops::Range;

use crate::code::Code;
use crate::field::Field;
use crate::object::Object;

/// A run of bytes in one of the texts being checked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Span {
    /// The position of the text among the inputs.
    pub input: usize,
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn new(input: usize, bytes: Range<usize>) -> Span {
        Span { input, start: bytes.start, end: bytes.end }
    }
}

/// What is wrong with the text at a finding's span, which decides who is to blame for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Culprit {
    /// The span is a value, and another value would do.
    Value,
    /// The span is a plain scalar that would do in quotes.
    Unquoted,
    /// The span is a key that should not be there, or not so spelt.
    Key,
    /// The span is a key that is close to a known one.
    Misspelt,
    /// The span is a key that belongs this many columns to the right (or left, if negative).
    Misplaced { columns: isize },
    /// Something is absent, and the span is the nearest key that is written.
    Missing,
    /// The span is where the YAML reader gave up.
    Syntax,
}

/// Another place that explains a finding.
#[derive(Clone, Debug)]
pub(crate) struct Remark {
    pub span: Span,
    pub note: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub code: Code,
    pub message: String,
    /// A few words to print under the span.
    pub label: Option<String>,
    pub help: Option<String>,
    /// For a misplaced key, the part of `help` that says where it belongs.
    pub home: Option<String>,
    pub notes: Vec<String>,
    /// `Kind/name`.
    pub object: Option<String>,
    /// The path of the field within the object.
    pub field: Option<String>,
    pub span: Option<Span>,
    /// All of the map or list whose key is at `span`.
    pub body: Option<Span>,
    pub culprit: Culprit,
    pub related: Vec<Remark>,
    /// The text at the span may be a secret: neither it nor its source line may be quoted.
    pub confidential: bool,
}

impl Finding {
    /// A finding about the release as a whole.
    pub fn general(code: Code, message: impl Into<String>) -> Finding {
        Finding {
            code,
            message: message.into(),
            label: None,
            help: None,
            home: None,
            notes: Vec::new(),
            object: None,
            field: None,
            span: None,
            body: None,
            culprit: Culprit::Value,
            related: Vec::new(),
            confidential: false,
        }
    }

    /// A finding about a field's value, or about its absence.
    pub fn new(code: Code, field: Field<'_>, message: impl Into<String>) -> Finding {
        Finding {
            field: Some(field.path()).filter(|path| !path.is_empty()),
            span: Some(field.focus()),
            body: body_of(field),
            culprit: if field.is_present() { Culprit::Value } else { Culprit::Missing },
            confidential: field.is_near_secret(),
            ..Finding::general(code, message)
        }
    }

    /// A finding about a field's key.
    pub fn at_key(code: Code, field: Field<'_>, message: impl Into<String>) -> Finding {
        Finding {
            span: Some(field.key_span()),
            body: None,
            culprit: Culprit::Key,
            ..Finding::new(code, field, message)
        }
    }

    pub fn culprit(mut self, culprit: Culprit) -> Finding {
        self.culprit = culprit;
        self
    }

    pub fn label(mut self, label: impl Into<String>) -> Finding {
        self.label = Some(label.into());
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Finding {
        self.help = Some(help.into());
        self
    }

    pub fn note(mut self, note: impl Into<String>) -> Finding {
        self.notes.push(note.into());
        self
    }

    pub fn related(mut self, field: Field<'_>, note: impl Into<String>) -> Finding {
        self.related.push(Remark { span: field.focus(), note: note.into() });
        self
    }

    pub fn about(mut self, object: &Object<'_>) -> Finding {
        self.object = Some(object.id());
        self
    }
}

/// The collection that is at a field or, if the field is absent, nearest above it.
fn body_of(field: Field<'_>) -> Option<Span> {
    let written = std::iter::once(field).chain(field.ancestors()).find(|it| it.is_written())?;
    written.is_collection().then(|| written.span())
}
