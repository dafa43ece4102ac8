//! How the output of a text or an action starts and ends.

use std::ops::Range;

use chartwright::trace::Site;

use crate::analysis::Body;

/// More ways to start or end than this are not followed.
const MOST_EDGES: usize = 4;

/// A start that needs white space before it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Start {
    /// A key, a list's item or `---`, written at the start of a line.
    Line,
    /// Several lines of YAML.
    Block,
    /// A scalar.
    Word,
}

/// An end in the middle of a line.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    Separator,
    /// A key and its colon.
    Key,
    Other,
}

/// What is known of the output of some statements, over all branches.
#[derive(Clone, Default)]
pub(super) struct Edges {
    pub starts: Vec<(Start, Site)>,
    pub ends: Vec<(End, Site)>,
    pub may_be_empty: bool,
    /// Whether it has the `kind` of an object, and whether it has a `---`.
    pub has_kind: bool,
    pub has_separator: bool,
}

impl Edges {
    pub fn nothing() -> Edges {
        Edges { may_be_empty: true, ..Edges::default() }
    }

    pub fn of_text(body: &Body<'_>, bytes: Range<usize>) -> Edges {
        let (before, text) = (&body.text[..bytes.start], &body.text[bytes.clone()]);
        if text.is_empty() {
            return Edges::nothing();
        }
        let mut edges = Edges::default();
        let mut lines = text.split(|&byte| byte == b'\n');
        let (first, starts_line) = (lines.next().unwrap_or_default(), is_at_line_start(before));
        let start = match first {
            _ if starts_line && is_entry(first) => Some(Start::Line),
            [letter, ..] if letter.is_ascii_alphanumeric() => Some(Start::Word),
            _ => None,
        };
        edges
            .starts
            .extend(start.map(|it| (it, body.site(bytes.start..bytes.start + first.len()))));
        let last = lines.next_back();
        let (is_whole, last) = (last.is_some() || starts_line, last.unwrap_or(first));
        let end = match last.trim_ascii_start() {
            b"---" if is_whole && last.len() == 3 => Some(End::Separator),
            line @ [.., b':'] if is_whole && is_key(line.strip_prefix(b"- ").unwrap_or(line)) => {
                Some(End::Key)
            }
            [.., last] if last.is_ascii_alphanumeric() || b"\"']}".contains(last) => {
                Some(End::Other)
            }
            _ => None,
        };
        let length = last.trim_ascii_start().len();
        edges.ends.extend(end.map(|it| (it, body.site(bytes.end - length..bytes.end))));
        edges.has_kind =
            memchr::memchr_iter(b'\n', text).any(|at| text[at + 1..].starts_with(b"kind:"));
        edges.has_separator =
            memchr::memchr_iter(b'-', text).any(|at| text[at..].starts_with(b"---"));
        edges
    }

    /// The same edges, as those of the action that prints them.
    pub fn at(mut self, action: Site) -> Edges {
        self.starts.iter_mut().for_each(|it| it.1 = action);
        self.ends.iter_mut().for_each(|it| it.1 = action);
        self
    }

    /// Adds what is printed next.
    pub fn append(&mut self, next: Edges) {
        if self.may_be_empty {
            add(&mut self.starts, &next.starts);
        }
        let earlier = std::mem::replace(&mut self.ends, next.ends);
        if next.may_be_empty {
            add(&mut self.ends, &earlier);
        }
        self.may_be_empty &= next.may_be_empty;
        self.has_kind |= next.has_kind;
        self.has_separator |= next.has_separator;
    }

    /// Adds what may be printed instead.
    pub fn or(mut self, other: Edges) -> Edges {
        add(&mut self.starts, &other.starts);
        add(&mut self.ends, &other.ends);
        self.may_be_empty |= other.may_be_empty;
        self.has_kind |= other.has_kind;
        self.has_separator |= other.has_separator;
        self
    }
}

fn add<T: Copy>(edges: &mut Vec<T>, more: &[T]) {
    edges.extend(more.iter().take(MOST_EDGES.saturating_sub(edges.len())));
}

/// Whether only indentation follows the last line break.
pub(super) fn is_at_line_start(before: &[u8]) -> bool {
    before.iter().rfind(|byte| !b" \t".contains(byte)).is_none_or(|&byte| byte == b'\n')
}

fn is_entry(line: &[u8]) -> bool {
    line.trim_ascii_end() == b"---" || line.starts_with(b"- ") || is_key(line)
}

/// Whether a line starts with a plain key.
fn is_key(line: &[u8]) -> bool {
    let length =
        line.iter().take_while(|it| it.is_ascii_alphanumeric() || b"_-./".contains(it)).count();
    length > 0 && matches!(line[length..], [b':'] | [b':', b' ' | b'\r', ..])
}
