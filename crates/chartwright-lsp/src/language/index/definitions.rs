//! Where a file defines named templates, whether or not it parses.

use std::ops::Range;

use crate::language::syntax::actions::{Nesting, TokenKind, actions, branch_ends};

/// A `define` or a `block`.
pub struct Definition {
    /// Without its quotes.
    pub name: Range<usize>,
    /// From its opening action to its `end`.
    pub extent: Range<usize>,
    /// The text of the comment directly before it.
    pub comment: Range<usize>,
}

pub fn definitions(text: &str) -> Vec<Definition> {
    if !text.contains("define") && !text.contains("block") {
        return Vec::new();
    }
    let actions = actions(text);
    let ends = branch_ends(text, &actions);
    let mut found = Vec::<Definition>::new();
    for (position, action) in actions.iter().enumerate() {
        let name = action.tokens.get(1).filter(|it| it.kind == TokenKind::String);
        let Some(name) = name.filter(|_| action.nesting(text) == Nesting::Defines) else {
            continue;
        };
        let before = actions[..position].last();
        let before = before.filter(|it| text[it.range.end..action.range.start].trim().is_empty());
        let comment = before.and_then(|it| it.tokens.first()).filter(|it| {
            it.kind == TokenKind::Comment
                && it.range.len() >= 4
                && text[it.range.clone()].ends_with("*/")
        });
        if let Some(unended) = found.last_mut().filter(|it| it.extent.end == text.len()) {
            unended.extent.end = action.range.start;
        }
        found.push(Definition {
            name: name.content(),
            extent: action.range.start
                ..ends[position].map_or(text.len(), |it| actions[it].range.end),
            comment: comment.map_or(0..0, |it| it.range.start + 2..it.range.end - 2),
        });
    }
    found
}
