//! One way in which the output is not as an assertion says.

use std::fmt::Display;
use std::ops::Range;

use chartwright_yaml::{Node, Tree};

use crate::path::JsonPath;

#[derive(Clone, Debug, Default)]
pub(crate) struct Mismatch {
    /// What was expected or what went wrong, in one line.
    pub headline: String,
    pub expected: Option<String>,
    pub actual: Option<String>,
    /// Whether the two are meant to be the same, so that a diff is useful.
    pub comparable: bool,
    /// Whether the two differ only where secrets were left out.
    pub differs_in_secrets: bool,
    /// The bytes of the node that `actual` shows.
    pub shown_value: Option<Range<usize>>,
    pub template: Option<String>,
    pub document: Option<usize>,
    pub path: Option<String>,
    /// The byte of the template's output that is at fault.
    pub offset: Option<usize>,
    /// The lines that wrote that byte, once it has been traced.
    pub origin: Vec<String>,
}

impl Mismatch {
    pub fn new(headline: impl Display) -> Self {
        Self { headline: headline.to_string(), ..Self::default() }
    }

    /// A mismatch that reads "Expected NOT to contain:" and then shows `value`.
    pub fn expected(relation: &str, value: impl Display, negated: bool) -> Self {
        Self { expected: Some(value.to_string()), ..Self::expecting(relation, negated) }
    }

    pub fn expecting(relation: &str, negated: bool) -> Self {
        let not = if negated { " NOT" } else { "" };
        Self::new(format!("Expected{not} {relation}"))
    }

    pub fn no_document() -> Self {
        Self::new("Expected a document, but there is none")
    }

    pub fn actual(mut self, value: impl Display) -> Self {
        self.actual = Some(value.to_string());
        self
    }

    pub fn showing(mut self, value: Node<'_>) -> Self {
        self.shown_value = Some(value.span());
        self
    }

    pub fn with_diff(mut self, comparable: bool) -> Self {
        self.comparable = comparable;
        self
    }

    pub fn in_template(mut self, name: &str) -> Self {
        self.template = Some(name.to_owned());
        self
    }

    pub fn in_document(mut self, index: usize) -> Self {
        self.document = Some(index);
        self
    }

    pub fn at_path(mut self, path: &JsonPath) -> Self {
        self.path = Some(path.to_string()).filter(|path| !path.is_empty());
        self
    }

    pub fn at_offset(mut self, offset: usize) -> Self {
        self.offset = Some(offset);
        self
    }

    /// Blames the first word of a template's raw `text` that differs from the expected text.
    pub fn about_text(self, text: &[u8], expected: Option<&Tree>) -> Self {
        let expected = expected.and_then(Tree::as_str);
        let mut expected = expected.unwrap_or_default().split_whitespace();
        let text = String::from_utf8_lossy(text);
        let differing = text.split_whitespace().find(|&word| expected.next() != Some(word));
        match differing {
            Some(word) => self.at_offset(word.as_ptr().addr() - text.as_ptr().addr()),
            None => self,
        }
    }
}
