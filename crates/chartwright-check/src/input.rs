//! The texts of one check, and the way from a span in them to a line.

use std::sync::OnceLock;

use chartwright_yaml::LineIndex;

use crate::diagnostic::Location;
use crate::finding::Span;

/// What the objects in a text are there for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// They are checked, and their CRDs apply to the others.
    Checked,
    /// They are in the cluster already, and only their CRDs matter.
    Installed,
}

/// One text. Its position among the inputs is the `input` of spans into it.
pub(crate) struct Input<'a> {
    pub name: &'a str,
    pub text: &'a str,
    pub role: Role,
    lines: OnceLock<LineIndex<'a>>,
}

impl<'a> Input<'a> {
    pub fn new(name: &'a str, text: &'a str, role: Role) -> Input<'a> {
        Input { name, text, role, lines: OnceLock::new() }
    }

    /// The place of a span in this text itself.
    pub fn locate(&self, span: Span) -> Location {
        let line = self.lines.get_or_init(|| LineIndex::new(self.text)).position(span.start).line;
        Location::on_line(self.name, self.text, span.start..span.end, line)
    }
}
