//! The keys and values of a text that is meant as YAML or JSON, however broken it is.
//!
//! Errors quote the very texts that the real reader refuses, so this one refuses nothing.

use std::ops::Range;

use super::scope::is_block_header;
use super::shapes::end_of;

/// Stands for each byte of a template's actions.
pub(super) const ACTION: u8 = 0;

/// A key with its value, an item of a list, or a line that is neither.
pub(super) struct Entry {
    /// The entry in whose value this one stands. It comes earlier.
    pub parent: Option<usize>,
    pub role: Role,
    /// From the key to the end of the value's first line.
    pub whole: Range<usize>,
    /// Empty unless the role is `Pair`.
    pub key: Range<usize>,
    /// The scalar on the key's line, if there is one.
    pub value: Range<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Pair,
    /// An item of a list, or a document.
    Item,
    /// Text with no key, which may go on from the entry before it.
    Text,
}

#[derive(Default)]
struct Reader<'t> {
    text: &'t [u8],
    entries: Vec<Entry>,
    /// The open entries of block style, each with its column.
    blocks: Vec<(usize, usize)>,
    /// The entries whose `{` or `[` is open.
    flows: Vec<usize>,
    /// The indentation of the line that opened the first of `flows`.
    flow_indent: usize,
    document: Option<usize>,
}

pub(super) fn read(text: &[u8]) -> Vec<Entry> {
    let mut reader = Reader { text, ..Reader::default() };
    reader.start_document(0);
    let mut start = if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    while start < text.len() {
        let end = end_of(text, start, |byte| byte == b'\n' || byte == b'\r');
        reader.text = &text[..start + text[start..end].trim_ascii_end().len()];
        reader.line(start);
        start = end + 1;
    }
    reader.entries
}

/// `text` ends where the current line does.
impl Reader<'_> {
    fn start_document(&mut self, at: usize) {
        self.blocks.clear();
        self.flows.clear();
        self.document = Some(self.add(None, Role::Item, at..at, at..at));
    }

    fn add(
        &mut self,
        parent: Option<usize>,
        role: Role,
        key: Range<usize>,
        value: Range<usize>,
    ) -> usize {
        self.entries.push(Entry { parent, role, whole: key.start..value.end, key, value });
        self.entries.len() - 1
    }

    fn skip_blanks(&self, at: usize) -> usize {
        end_of(self.text, at, |byte| byte != b' ' && byte != b'\t')
    }

    fn line(&mut self, start: usize) {
        let indent = self.skip_blanks(start) - start;
        let at = end_of(self.text, start, |byte| !matches!(byte, b' ' | b'\t' | ACTION));
        match self.text[at..] {
            [] => {}
            [b'-', b'-', b'-'] | [b'-', b'-', b'-', b' ', ..] if indent == 0 => {
                self.start_document(at);
                self.block(at + 3, 0);
            }
            [b'#', ..] => self.comment(at, indent),
            [first, ..]
                if !self.flows.is_empty()
                    && (indent > self.flow_indent || b"\"{}[],".contains(&first)) =>
            {
                self.flow(at);
            }
            _ => {
                self.flows.clear();
                self.block(at, indent);
            }
        }
    }

    /// A comment may be an entry that was switched off. It opens and closes nothing.
    fn comment(&mut self, at: usize, indent: usize) {
        let outer = &self.blocks[..self.blocks.partition_point(|it| it.0 < indent)];
        let parent = outer.last().map(|it| it.1);
        let at = end_of(self.text, at, |byte| !b"#- \t".contains(&byte));
        let end = self.text.len();
        match self.key_at(at, false) {
            Some((key, value)) => self.add(parent, Role::Pair, key, value..end),
            None => self.add(parent, Role::Item, at..at, at..end),
        };
    }

    fn block(&mut self, start: usize, indent: usize) {
        let mut at = self.skip_blanks(start);
        while let [b'-'] | [b'-', b' ' | b'\t', ..] = self.text[at..] {
            self.open(indent + at - start, Role::Item, at..at, at..at);
            at = self.skip_blanks(at + 1);
        }
        let (column, end) = (indent + at - start, self.text.len());
        let (role, key, value) = match self.key_at(at, false) {
            Some((key, value)) => (Role::Pair, key, value),
            None if at == end => return,
            None if at > start => (Role::Item, at..at, at),
            None => (Role::Text, at..at, at),
        };
        let content = self.after_properties(value);
        match self.text[content..] {
            [b'{', b'{', ..] => _ = self.open(column, role, key, value..end),
            [b'{' | b'[', ..] => {
                self.open(column, role, key, value..value);
                self.flow_indent = indent;
                self.flow(content);
            }
            [] | [b'#', b' ', ..] => _ = self.open(column, role, key, end..end),
            _ if str::from_utf8(&self.text[content..]).is_ok_and(is_block_header) => {
                self.open(column, role, key, content..end);
            }
            _ => _ = self.open(column, role, key, value..end),
        }
    }

    /// Skips an anchor or a tag that something follows. Alone, it may be an unquoted password.
    fn after_properties(&self, at: usize) -> usize {
        let next = self.skip_blanks(end_of(self.text, at, |byte| byte == b' '));
        let is_property = matches!(self.text[at..], [b'&' | b'!', ..]) && next < self.text.len();
        if is_property { next } else { at }
    }

    fn open(&mut self, column: usize, role: Role, key: Range<usize>, value: Range<usize>) -> usize {
        while let Some(&(open_column, open)) = self.blocks.last() {
            // A list may stand in the column of its key.
            let holds_list = role == Role::Item && self.entries[open].role == Role::Pair;
            if open_column < column || (open_column == column && holds_list) {
                break;
            }
            self.blocks.pop();
        }
        let entry = self.add(self.blocks.last().map(|it| it.1).or(self.document), role, key, value);
        self.blocks.push((column, entry));
        entry
    }

    fn flow(&mut self, mut at: usize) {
        let mut awaiting_value = self.flows.is_empty().then(|| self.entries.len() - 1);
        while let Some(&byte) = self.text.get(at) {
            let parent = self.flows.last().copied();
            match byte {
                b' ' | b'\t' => {}
                b',' => awaiting_value = None,
                b'}' | b']' => _ = self.flows.pop(),
                b'{' | b'[' => {
                    let owner = awaiting_value.take();
                    let owner =
                        owner.unwrap_or_else(|| self.add(parent, Role::Item, at..at, at..at));
                    self.flows.push(owner);
                }
                _ => {
                    at = self.flow_scalar(at, &mut awaiting_value);
                    continue;
                }
            }
            at += 1;
        }
    }

    /// Reads a key or a scalar, and says where it ends.
    fn flow_scalar(&mut self, at: usize, awaiting_value: &mut Option<usize>) -> usize {
        let parent = self.flows.last().copied().or(Some(self.entries.len() - 1));
        if let Some((key, value)) = self.key_at(at, true) {
            let parent = awaiting_value.or(parent);
            *awaiting_value = Some(self.add(parent, Role::Pair, key, value..value));
            return value;
        }
        let end = end_of(self.text, self.after_quoted(at), |byte| b",]}".contains(&byte));
        match awaiting_value.take() {
            Some(pair) => self.entries[pair].value = at..end,
            None => _ = self.add(parent, Role::Text, at..at, at..end),
        }
        end
    }

    /// The key that starts at `at`, and the start of its value.
    fn key_at(&self, at: usize, is_flow: bool) -> Option<(Range<usize>, usize)> {
        let after_quoted = self.after_quoted(at);
        let is_colon = |colon: usize| {
            let is_spaced = matches!(self.text.get(colon + 1), None | Some(b' ' | b'\t'));
            self.text[colon] == b':' && (is_spaced || (colon == after_quoted && colon > at))
        };
        let stops: &[u8] = if is_flow { b",{}[]" } else { b"{[" };
        let mut key =
            (after_quoted..self.text.len()).take_while(|&it| !stops.contains(&self.text[it]));
        let colon = key.find(|&it| is_colon(it))?;
        Some((at..colon, self.skip_blanks(colon + 1)))
    }

    /// The end of the quoted text at `at`, or `at` if there is none.
    fn after_quoted(&self, at: usize) -> usize {
        let Some(&quote @ (b'"' | b'\'')) = self.text.get(at) else {
            return at;
        };
        let mut next = at + 1;
        while self.text.get(next).is_some_and(|&byte| byte != quote) {
            next += if quote == b'"' && self.text[next] == b'\\' { 2 } else { 1 };
        }
        self.text.len().min(next + 1)
    }
}
