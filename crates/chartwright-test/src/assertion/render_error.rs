//! `failedTemplate`: a render error in the form that suites compare, and the one that was expected.

use std::fmt;

use chartwright::internal::ErrorInternals;
use chartwright_template::regex::Regex;

use crate::mismatch::Mismatch;
use crate::suite::TemplateName;

/// How Helm starts an error that has a place.
const PLACE_PREFIXES: [&str; 3] = ["execution error at (", "parse error at (", "template: "];

pub(crate) struct RenderError {
    /// The error for a reader, with its place and the calls that led there.
    report: String,
    /// Helm's message in full.
    whole: String,
    /// The first of `messages`, without secrets.
    shown: String,
    /// The template that Helm names. An error in a `_` file, or in none, belongs to all.
    owner: Option<String>,
    /// Helm's message without the place, in each of the ways that suites cut it off.
    messages: Vec<String>,
}

impl RenderError {
    pub fn new(error: &chartwright::Error) -> Self {
        let whole = error.helm_message();
        let placed = split_place(whole);
        let is_partial = |file: &str| file.rsplit('/').next().is_some_and(|it| it.starts_with('_'));
        let owner = placed.map(|(file, ..)| file).filter(|file| !is_partial(file));
        let mut messages = placed.map_or(Vec::new(), |(.., rest)| {
            let after_action = rest.strip_prefix("executing ").and_then(|it| it.split_once(">: "));
            let cuts = [after_action, rest.split_once('\n')].into_iter().flatten();
            cuts.map(|(_, after)| after).chain([rest]).collect()
        });
        // helm-unittest cuts off only a place that has a column.
        if placed.is_none_or(|(_, position, _)| !position.contains(':')) {
            messages.push(whole);
        }
        Self {
            report: error.to_string(),
            shown: error.mask(messages[0]),
            whole: whole.to_owned(),
            owner: owner.map(str::to_owned),
            messages: messages.into_iter().map(str::to_owned).collect(),
        }
    }
}

impl fmt::Display for RenderError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.report)
    }
}

/// The file that an error names, its `line` or `line:column`, and what follows.
fn split_place(message: &str) -> Option<(&str, &str, &str)> {
    let placed = PLACE_PREFIXES.iter().find_map(|it| message.strip_prefix(it))?;
    let (place, rest) = placed.split_once(": ")?;
    let (file, position) = place.split_once(':')?;
    Some((file, position, rest))
}

pub(super) enum ExpectedError {
    Any,
    Message(String),
    /// Tried as a regular expression, if it is one, and then as plain text.
    Pattern(String, Option<Box<Regex>>),
}

impl ExpectedError {
    pub fn check(
        &self,
        error: &RenderError,
        templates: &[TemplateName],
        negated: bool,
    ) -> Option<Mismatch> {
        let is_unaffected =
            |name: &&TemplateName| error.owner.as_ref().is_some_and(|it| !name.is(it));
        let unaffected = templates.iter().find(is_unaffected);
        if (unaffected.is_none() && self.describes(error)) != negated {
            return None;
        }
        let mut mismatch = match unaffected {
            Some(name) => Mismatch::new("Expected this template to fail, but another did")
                .in_template(&name.to_string()),
            None => self.expectation(negated),
        };
        mismatch.origin = vec![error.report.clone()];
        Some(mismatch.actual(&error.shown))
    }

    pub fn did_not_happen(&self) -> Mismatch {
        self.expectation(false).actual("no error").with_diff(false)
    }

    fn describes(&self, error: &RenderError) -> bool {
        match self {
            Self::Any => true,
            Self::Message(expected) => {
                error.whole == *expected || error.messages.contains(expected)
            }
            Self::Pattern(text, pattern) => error.messages.iter().any(|message| {
                pattern.as_ref().is_some_and(|it| it.is_match(message)) || message.contains(text)
            }),
        }
    }

    fn expectation(&self, negated: bool) -> Mismatch {
        match self {
            Self::Any => Mismatch::expecting("to fail", negated),
            Self::Message(text) => {
                Mismatch::expected("to fail with", text, negated).with_diff(!negated)
            }
            Self::Pattern(text, _) => Mismatch::expected("to fail with a match of", text, negated),
        }
    }
}
