//! Edits to YAML: quotes, indentation, dashes and separators.

use std::ops::Range;

use chartwright_yaml::{Document, Kind, Node, Style};
use memchr::memmem;

use super::{Change, insert, line_at, remove};
use crate::diagnostic::BYTE_ORDER_MARK;

/// A longer line is generated, and would be read again for each finding.
const LONGEST_LINE: usize = 4096;

/// A scalar that is written on one line.
pub(crate) struct Word {
    /// With its quotes.
    pub bytes: Range<usize>,
    pub text: String,
    pub is_string: bool,
}

/// The scalar at an offset, or the value of the key there. Only its line has to be YAML.
pub(crate) fn value_at(text: &[u8], offset: usize) -> Option<Word> {
    let line = Some(line_at(text, offset)).filter(|it| it.len() <= LONGEST_LINE)?;
    let own = text[line.clone()].strip_prefix(BYTE_ORDER_MARK).unwrap_or(&text[line.clone()]);
    let start = line.end - own.len();
    let document = Document::parse(own.trim_ascii_end().strip_suffix(b",").unwrap_or(own)).ok()?;
    let node = scalar_at(document.root(), offset.checked_sub(start)?)?;
    let is_word = matches!(node.style(), Style::Plain | Style::SingleQuoted | Style::DoubleQuoted);
    let mut bytes = start + node.span().start..start + node.span().end;
    if text.get(bytes.start) == Some(&b'&') {
        bytes.start += text[bytes.clone()].iter().position(|&byte| byte == b' ')? + 1;
    }
    let (text, is_string) = (node.text()?.to_owned(), node.as_str().is_some());
    (is_word && !node.is_null() && node.tag().is_none()).then_some(Word { bytes, text, is_string })
}

/// The last scalar that starts at or before an offset, unless a key has come since.
pub(super) fn scalar_at(mut node: Node<'_>, offset: usize) -> Option<Node<'_>> {
    loop {
        node = match node.kind() {
            Kind::Map => {
                node.raw_entries().take_while(|it| it.key.offset() <= offset).last()?.value
            }
            Kind::List => node.items().take_while(|it| it.offset() <= offset).last()?,
            _ => return Some(node),
        };
    }
}

pub(crate) fn unquoted(word: &[u8]) -> &[u8] {
    match word {
        [b'"', inner @ .., b'"'] | [b'\'', inner @ .., b'\''] => inner,
        _ => word,
    }
}

fn is_quoted(text: &[u8], word: &Range<usize>) -> bool {
    unquoted(&text[word.clone()]).len() < word.len()
}

pub(crate) fn quote(text: &[u8], word: Range<usize>) -> Option<Vec<Change>> {
    (!is_quoted(text, &word)).then(|| vec![insert(word.start, "\""), insert(word.end, "\"")])
}

pub(crate) fn unquote(text: &[u8], word: Range<usize>) -> Option<Vec<Change>> {
    is_quoted(text, &word)
        .then(|| vec![remove(word.start..word.start + 1), remove(word.end - 1..word.end)])
}

/// Any quotes stay.
pub(crate) fn replace(text: &[u8], word: Range<usize>, new: &str) -> Vec<Change> {
    let quotes = usize::from(is_quoted(text, &word));
    vec![(word.start + quotes..word.end - quotes, new.to_owned())]
}

/// Starts a document at the key at `start`, which must start its line.
pub(crate) fn separate(text: &[u8], start: usize) -> Option<Vec<Change>> {
    (line_at(text, start).start == start).then(|| vec![insert(start, "---\n")])
}

/// The document around an offset, with the `---` that starts it.
pub(crate) fn document_at(text: &[u8], offset: usize) -> Range<usize> {
    let start = memmem::rfind(&text[..offset], b"\n---").map_or(0, |at| at + 1);
    start..memmem::find(&text[offset..], b"\n---").map_or(text.len(), |at| offset + at + 1)
}

/// A line that is not blank.
#[derive(Clone, Copy)]
pub(super) struct Line<'t> {
    /// After any byte order mark.
    pub start: usize,
    pub indent: usize,
    pub content: &'t [u8],
}

impl Line<'_> {
    /// A list may be level with its key.
    pub fn is_under(self, other: Line<'_>) -> bool {
        let depth = |line: Line<'_>| (line.indent, line.content.starts_with(b"- "));
        depth(self) > depth(other)
    }

    pub fn is_comment(self) -> bool {
        self.content.starts_with(b"#")
    }

    /// To the right, or to the left if `columns` is negative and there is room.
    pub fn moved(self, columns: isize) -> Option<Change> {
        let (removed, added) = (columns.min(0).unsigned_abs(), columns.max(0).unsigned_abs());
        (removed <= self.indent).then(|| (self.start..self.start + removed, " ".repeat(added)))
    }
}

/// The line of an offset, and those after it.
pub(super) fn lines_from(text: &[u8], offset: usize) -> impl Iterator<Item = Line<'_>> {
    let first = match line_at(text, offset).start {
        0 if text.starts_with(BYTE_ORDER_MARK) => BYTE_ORDER_MARK.len(),
        start => start,
    };
    let lines = text[first..].split_inclusive(|&byte| byte == b'\n').scan(first, |end, line| {
        *end += line.len();
        let indent = line.iter().take_while(|&&byte| byte == b' ').count();
        Some(Line { start: *end - line.len(), indent, content: line.trim_ascii() })
    });
    lines.filter(|line| !line.content.is_empty())
}

/// Makes the map under the key at `start` the one item of a list.
pub(crate) fn start_item(text: &[u8], start: usize) -> Option<Vec<Change>> {
    let mut lines = lines_from(text, start).filter(|line| !line.is_comment());
    let (key, first) = (lines.next()?, lines.next()?);
    let dash = first.start + first.indent.checked_sub(2)?;
    (dash - first.start >= start.saturating_sub(key.start) && !first.content.starts_with(b"- "))
        .then(|| vec![(dash..dash + 1, "-".to_owned())])
}

/// The ways to move the key at `start` with all that is under it: alone, and with the later keys
/// of its map.
pub(crate) fn shifts(text: &[u8], start: usize, columns: isize) -> [Option<Vec<Change>>; 2] {
    let mut lines = lines_from(text, start);
    let Some(key) = lines.next().filter(|key| key.start + key.indent == start) else {
        return [None, None];
    };
    let rest = lines.filter(|line| !line.is_comment() || line.indent >= key.indent);
    let rest = Vec::from_iter(rest.take_while(|line| line.indent >= key.indent));
    let rest = &rest[..rest.iter().position(|it| it.content == b"---").unwrap_or(rest.len())];
    let sibling = rest.iter().position(|line| !line.is_under(key) && !line.is_comment());
    let moved = |lines: &[Line<'_>]| {
        // A comment at the end is about what follows.
        let is_own = |line: &Line<'_>| !line.is_comment() || line.indent > key.indent;
        let lines = &lines[..lines.iter().rposition(is_own).map_or(0, |last| last + 1)];
        [&key].into_iter().chain(lines).map(|line| line.moved(columns)).collect()
    };
    match sibling {
        None => [moved(rest), None],
        // The later keys would be left under the one that has moved out.
        Some(sibling) => [moved(&rest[..sibling]).filter(|_| columns > 0), moved(rest)],
    }
}
