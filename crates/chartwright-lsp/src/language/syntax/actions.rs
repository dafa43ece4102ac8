//! Splits any text into actions and their tokens. The engine's parser stops at the first fault,
//! and keeps no `else` and no `end`.

use std::ops::Range;

use super::touches;

/// What stands between `{{` and `}}`.
#[derive(Debug)]
pub struct Action {
    /// With the braces. One that is not closed ends with the last token of its first line.
    pub range: Range<usize>,
    /// Without the braces and the trim markers.
    pub code: Range<usize>,
    pub is_closed: bool,
    pub tokens: Vec<Token>,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub range: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A keyword, a function or a number.
    Word,
    /// A dot, with the name after it if there is one.
    Field,
    Variable,
    String,
    UnclosedString,
    Comment,
    Open,
    Close,
    Pipe,
    Comma,
    /// `:=`
    Declare,
    /// `=`
    Assign,
    /// Nothing that an action may hold.
    Other,
}

/// What an action does to the nesting of blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Nesting {
    /// `if`, `with` or `range`.
    Opens,
    /// `define` or `block`.
    Defines,
    Else,
    End,
    Plain,
}

impl Action {
    /// The text of the token at this position, or the empty text.
    pub fn word<'t>(&self, text: &'t str, position: usize) -> &'t str {
        self.tokens.get(position).map_or("", |it| &text[it.range.clone()])
    }

    pub fn nesting(&self, text: &str) -> Nesting {
        match self.word(text, 0) {
            "if" | "with" | "range" => Nesting::Opens,
            "define" | "block" => Nesting::Defines,
            "else" => Nesting::Else,
            "end" => Nesting::End,
            _ => Nesting::Plain,
        }
    }

    /// The position of the token that a cursor is in, or else directly after.
    pub fn token_at(&self, cursor: usize) -> Option<usize> {
        let inside = self.tokens.iter().position(|it| it.range.contains(&cursor));
        inside.or_else(|| self.tokens.iter().position(|it| it.range.end == cursor))
    }
}

impl Token {
    /// The name or the content, without the dot or the quotes.
    pub fn content(&self) -> Range<usize> {
        let Range { start, end } = self.range;
        match self.kind {
            TokenKind::String => start + 1..end - 1,
            TokenKind::UnclosedString | TokenKind::Field => start + 1..end,
            _ => start..end,
        }
    }
}

/// The action in whose code a cursor is.
pub fn action_at(actions: &[Action], cursor: usize) -> Option<&Action> {
    let after = actions.partition_point(|it| it.code.start <= cursor);
    actions[..after].last().filter(|it| touches(&it.code, cursor))
}

pub fn actions(text: &str) -> Vec<Action> {
    let last_comment_end = text.rfind("*/");
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(start) = text[at..].find("{{").map(|it| at + it) {
        let action = read_action(text, start, last_comment_end);
        at = action.range.end;
        found.push(action);
    }
    found
}

/// For each action that opens a block or a branch of one, the position of the `else` or `end` that
/// follows it in the same block.
pub fn branch_ends(text: &str, actions: &[Action]) -> Vec<Option<usize>> {
    let (mut ends, mut open) = (vec![None; actions.len()], Vec::<usize>::new());
    for (position, action) in actions.iter().enumerate() {
        let nesting = action.nesting(text);
        if matches!(nesting, Nesting::Else | Nesting::End) {
            let Some(opening) = open.pop() else { continue };
            ends[opening] = Some(position);
        }
        if action.word(text, 0) == "define" {
            open.clear();
        }
        if !matches!(nesting, Nesting::End | Nesting::Plain) {
            open.push(position);
        }
    }
    ends
}

fn read_action(text: &str, start: usize, last_comment_end: Option<usize>) -> Action {
    let bytes = text.as_bytes();
    let trims = matches!(bytes[start + 2..], [b'-', next, ..] if next.is_ascii_whitespace());
    let code = start + 2 + usize::from(trims);
    let (mut tokens, mut at, mut line_end) = (Vec::<Token>::new(), code, None);
    loop {
        let spaces = bytes[at..].iter().take_while(|it| it.is_ascii_whitespace()).count();
        line_end = line_end.or(text[at..at + spaces].find(['\r', '\n']).map(|it| at + it));
        at += spaces;
        let close = match bytes[at..] {
            [b'}', b'}', ..] => 2,
            [b'-', b'}', b'}', ..] => 3,
            [] | [b'{', b'{', ..] => break,
            _ => 0,
        };
        if close > 0 {
            return Action { range: start..at + close, code: code..at, is_closed: true, tokens };
        }
        let (kind, length) = read_token(&text[at..], last_comment_end.is_some_and(|it| it > at));
        // That is the YAML after an action whose braces are yet to be typed.
        if kind == TokenKind::Other && line_end.is_some() {
            break;
        }
        tokens.push(Token { kind, range: at..at + length });
        at += length;
    }
    let mut end = line_end.unwrap_or(at);
    let is_outside = |it: &Token| {
        let follows_name = bytes[it.range.start - 1].is_ascii_alphanumeric()
            || b"._".contains(&bytes[it.range.start - 1]);
        it.range.start >= end
            || it.kind == TokenKind::Other
            || it.kind == TokenKind::UnclosedString && follows_name
    };
    if let Some(first) = tokens.iter().position(is_outside) {
        end = end.min(tokens[first].range.start);
        tokens.truncate(first);
    }
    Action { range: start..end, code: code..end, is_closed: false, tokens }
}

fn read_token(rest: &str, has_comment_end: bool) -> (TokenKind, usize) {
    let name = |from: usize| {
        let end = rest[from..].find(|it: char| it != '_' && !it.is_alphanumeric());
        end.map_or(rest.len(), |it| from + it)
    };
    let first = rest.chars().next().unwrap_or_default();
    match (first, rest.as_bytes().get(1)) {
        ('/', Some(b'*')) => {
            let end = has_comment_end.then(|| rest[2..].find("*/")).flatten();
            (TokenKind::Comment, end.map_or_else(|| unclosed_length(rest), |it| it + 4))
        }
        ('"' | '\'' | '`', _) => match string_length(rest.as_bytes()) {
            Some(length) => (TokenKind::String, length),
            None => (TokenKind::UnclosedString, unclosed_length(rest)),
        },
        ('.' | '-' | '+', Some(b'0'..=b'9')) => (TokenKind::Word, name(1)),
        ('.', _) => (TokenKind::Field, name(1)),
        ('$', _) => (TokenKind::Variable, name(1)),
        (':', Some(b'=')) => (TokenKind::Declare, 2),
        ('=', _) => (TokenKind::Assign, 1),
        ('(', _) => (TokenKind::Open, 1),
        (')', _) => (TokenKind::Close, 1),
        ('|', _) => (TokenKind::Pipe, 1),
        (',', _) => (TokenKind::Comma, 1),
        _ if name(0) > 0 => (TokenKind::Word, name(0)),
        _ => (TokenKind::Other, first.len_utf8()),
    }
}

fn string_length(rest: &[u8]) -> Option<usize> {
    let (quote, mut at) = (rest[0], 1);
    loop {
        at += match *rest.get(at)? {
            byte if byte == quote => return Some(at + 1),
            _ if quote == b'`' => 1,
            b'\n' => return None,
            b'\\' => 2,
            _ => 1,
        };
    }
}

/// A string or a comment that is not closed ends before the braces, or with its line.
fn unclosed_length(rest: &str) -> usize {
    let is_end = |at: &usize| {
        matches!(rest.as_bytes()[*at..], [b'\r' | b'\n', ..] | [b'}', b'}', ..] | [b'{', b'{', ..])
    };
    let written = rest[..(1..rest.len()).find(is_end).unwrap_or(rest.len())].trim_end();
    written.strip_suffix(" -").unwrap_or(written).len()
}
