//! What can be typed at a cursor.
//!
//! A letter is put at the cursor first, so that there is always a name to ask about: `.Values.`
//! does not parse, and a blank line has no key.

mod keys;
mod names;
mod yaml;

use std::ops::Range;

use super::Snapshot;
use super::index::{FileKind, Index};
use super::syntax::actions::{action_at, actions};

const LETTER: &str = "_";

pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    /// One short line.
    pub detail: String,
    /// Markdown.
    pub documentation: String,
    /// The bytes that `text` replaces. They are on the cursor's line.
    pub range: Range<usize>,
    pub text: String,
    /// What those bytes are to be matched against.
    pub filter: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Key,
    Object,
    Variable,
    Function,
    Keyword,
    Template,
    Choice,
}

impl Completion {
    fn new(kind: CompletionKind, label: &str, range: &Range<usize>) -> Completion {
        let (label, range, (detail, documentation)) =
            (label.to_owned(), range.clone(), Default::default());
        Completion {
            text: label.clone(),
            filter: label.clone(),
            label,
            kind,
            detail,
            documentation,
            range,
        }
    }
}

/// The likeliest first. They are not narrowed to what is typed so far: editors do that.
pub fn complete(snapshot: &Snapshot<'_>) -> Vec<Completion> {
    let cursor = snapshot.text.floor_char_boundary(snapshot.cursor);
    let text = [&snapshot.text[..cursor], LETTER, &snapshot.text[cursor..]].concat();
    let snapshot = Snapshot { text: &text, cursor, ..*snapshot };
    let Some(index) = Index::while_typing(&snapshot) else { return Vec::new() };
    let actions = actions(&text);
    let mut found = match (action_at(&actions, cursor), index.file().kind) {
        (Some(action), _) => names::complete(&index, &actions, action, cursor),
        (None, FileKind::Template) => yaml::in_template(&snapshot, &index, cursor),
        (None, FileKind::Other) => Vec::new(),
        (None, _) => yaml::in_values(&snapshot, &index, cursor),
    };
    let mut seen = std::collections::HashSet::new();
    found.retain(|it| it.range.contains(&cursor) && seen.insert(it.label.clone()));
    found.iter_mut().for_each(|it| it.range.end -= LETTER.len());
    found
}
