//! Moving through the text: white space, comments, line breaks, and telling what comes next.

use super::{Indent, Reader};
use crate::lines::count_characters;
use crate::{Kind, search};

const BYTE_ORDER_MARK: &str = "\u{FEFF}";
/// How many characters may lie between the start of a key and its `:`.
pub(super) const MAX_KEY_LENGTH: usize = 1024;

#[derive(Clone, Copy)]
pub(super) struct Cursor {
    pub offset: usize,
    pub line_start: usize,
    /// Whether only indentation and indicators such as `- ` lie before the cursor on its line,
    /// so that a key or a list item may start here.
    pub is_fresh: bool,
}

impl Cursor {
    pub fn start_of(text: &str) -> Self {
        let mark = BYTE_ORDER_MARK.len();
        let (offset, column) = match text.strip_prefix(BYTE_ORDER_MARK) {
            None => (0, 0),
            // A second mark is passed over too, but takes up a column.
            Some(rest) if rest.starts_with(BYTE_ORDER_MARK) => (2 * mark, 1),
            Some(_) => (mark, 0),
        };
        Self { offset, line_start: offset - column, is_fresh: true }
    }
}

/// What starts at the cursor.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Token {
    Plain,
    Quoted,
    Alias,
    Anchor,
    Tag,
    Open(Kind),
    BlockScalar,
    Dash,
    Question,
    Colon,
    Comma,
    Close(Kind),
    Invalid,
    Directive,
    DocumentStart,
    DocumentEnd,
    EndOfText,
}

impl Token {
    pub fn ends_document(self) -> bool {
        matches!(self, Self::Directive | Self::DocumentStart | Self::DocumentEnd | Self::EndOfText)
    }

    pub fn may_start_key(self) -> bool {
        use Token::{Alias, Anchor, Open, Plain, Quoted, Tag};
        matches!(self, Plain | Quoted | Alias | Anchor | Tag | Open(_))
    }
}

impl<'s> Reader<'s> {
    #[inline]
    pub(super) fn bytes(&self) -> &'s [u8] {
        self.text.as_bytes()
    }

    /// The byte at `offset`, or 0 past the end; the text itself holds no 0.
    #[inline]
    pub(super) fn byte_at(&self, offset: usize) -> u8 {
        self.bytes().get(offset).copied().unwrap_or(0)
    }

    #[inline]
    pub(super) fn peek(&self) -> u8 {
        self.byte_at(self.at.offset)
    }

    pub(super) fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        self.at.offset += usize::from(found);
        found
    }

    /// Takes a run of ASCII bytes.
    pub(super) fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'s str {
        let start = self.at.offset;
        while wanted(self.peek()) {
            self.at.offset += 1;
        }
        &self.text[start..self.at.offset]
    }

    pub(super) fn skip_blanks(&mut self) {
        self.take_while(is_blank);
    }

    /// The length of the line break at `offset`, or 0. YAML 1.1 counts NEL, LS and PS as breaks.
    #[inline]
    pub(super) fn break_length(&self, offset: usize) -> usize {
        match self.byte_at(offset) {
            b'\n' => 1,
            b'\r' => 1 + usize::from(self.byte_at(offset + 1) == b'\n'),
            0x80.. => match self.bytes()[offset..] {
                [0xC2, 0x85, ..] => 2,
                [0xE2, 0x80, 0xA8 | 0xA9, ..] => 3,
                _ => 0,
            },
            _ => 0,
        }
    }

    #[inline]
    pub(super) fn ends_line(&self, offset: usize) -> bool {
        self.break_length(offset) > 0 || offset >= self.text.len()
    }

    /// Whether white space or the end of the text is at `offset`.
    #[inline]
    pub(super) fn ends_word(&self, offset: usize) -> bool {
        is_blank(self.byte_at(offset)) || self.ends_line(offset)
    }

    /// Moves to the start of the next line, if the cursor is at a line break.
    #[inline]
    pub(super) fn eat_break(&mut self) -> bool {
        let length = self.break_length(self.at.offset);
        if length > 0 {
            self.at.offset += length;
            self.at.line_start = self.at.offset;
        }
        length > 0
    }

    #[inline]
    pub(super) fn skip_spaces(&mut self) {
        self.at.offset = search::end_of_spaces(self.bytes(), self.at.offset);
    }

    #[inline]
    pub(super) fn skip_to_line_end(&mut self) {
        let mut offset = search::next_stop(self.bytes(), self.at.offset, []);
        while !self.ends_line(offset) {
            offset = search::next_stop(self.bytes(), offset + 1, []);
        }
        self.at.offset = offset;
    }

    /// Passes blanks and a comment, and tells whether that was all that the line had left.
    pub(super) fn finish_line(&mut self) -> bool {
        self.skip_blanks();
        if self.peek() == b'#' {
            self.skip_to_line_end();
        }
        self.eat_break() || self.peek() == 0
    }

    /// Passes a one-character indicator.
    #[inline]
    pub(super) fn skip_indicator(&mut self, key_may_follow: bool) {
        self.at.offset += 1;
        self.at.is_fresh = key_may_follow;
    }

    /// Passes `---` or `...`.
    pub(super) fn skip_marker(&mut self) {
        self.at.offset += 3;
        self.at.is_fresh = false;
    }

    #[inline]
    pub(super) fn at_marker(&self) -> bool {
        self.at.offset == self.at.line_start
            && matches!(
                self.bytes()[self.at.offset..],
                [b'-', b'-', b'-', ..] | [b'.', b'.', b'.', ..]
            )
            && self.ends_word(self.at.offset + 3)
    }

    #[inline]
    pub(super) fn column(&self) -> Indent {
        let before = &self.bytes()[self.at.line_start..self.at.offset];
        (if self.at.is_fresh { before.len() } else { count_characters(before) }) as Indent
    }

    /// Whether a `:` at the cursor would be near enough to `start` to make a key of what is between.
    #[inline]
    pub(super) fn key_reaches_from(&self, start: Cursor) -> bool {
        let key = &self.bytes()[start.offset..self.at.offset];
        start.line_start == self.at.line_start
            && (key.len() <= MAX_KEY_LENGTH || count_characters(key) <= MAX_KEY_LENGTH)
    }

    pub(super) fn rewind(&mut self, to: Cursor) {
        self.rewound_from = self.furthest();
        self.at = to;
    }

    pub(super) fn furthest(&self) -> usize {
        self.rewound_from.max(self.at.offset)
    }

    /// Moves to the next token and tells what it is, without taking it.
    #[inline]
    pub(super) fn next_token(&mut self) -> Token {
        loop {
            match self.peek() {
                b'a'..=b'z' => return Token::Plain,
                b' ' => self.skip_spaces(),
                b'#' => self.skip_to_line_end(),
                // A tab separates, but never indents.
                b'\t' if self.flow_depth > 0 || !self.at.is_fresh => self.at.offset += 1,
                _ if self.eat_break() => self.at.is_fresh |= self.flow_depth == 0,
                first => return self.classify(first),
            }
        }
    }

    fn classify(&self, first: u8) -> Token {
        let stands_alone = || self.ends_word(self.at.offset + 1);
        let in_flow = self.flow_depth > 0;
        match first {
            0 => Token::EndOfText,
            b'-' if stands_alone() => Token::Dash,
            b'-' if self.at_marker() => Token::DocumentStart,
            b'.' if self.at_marker() => Token::DocumentEnd,
            b'%' if self.at.offset == self.at.line_start => Token::Directive,
            b':' if in_flow || stands_alone() => Token::Colon,
            b'?' if in_flow || stands_alone() => Token::Question,
            b'|' | b'>' if !in_flow => Token::BlockScalar,
            b'"' | b'\'' => Token::Quoted,
            b'[' => Token::Open(Kind::List),
            b'{' => Token::Open(Kind::Map),
            b']' => Token::Close(Kind::List),
            b'}' => Token::Close(Kind::Map),
            b',' => Token::Comma,
            b'*' => Token::Alias,
            b'&' => Token::Anchor,
            b'!' => Token::Tag,
            b'\t' | b'%' | b'@' | b'`' | b'|' | b'>' => Token::Invalid,
            _ => Token::Plain,
        }
    }
}

#[inline]
pub(super) fn is_blank(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}

/// The line breaks in some white space, as a scalar holds them: all but LS and PS become LF.
pub(super) fn breaks_in(white_space: &str) -> impl Iterator<Item = char> {
    white_space.char_indices().filter_map(move |(at, character)| match character {
        '\r' if white_space[at + 1..].starts_with('\n') => None,
        '\n' | '\r' | '\u{85}' => Some('\n'),
        '\u{2028}' | '\u{2029}' => Some(character),
        _ => None,
    })
}

/// Joins two lines: a single break between them is a space, and of several the first is dropped.
#[inline]
pub(super) fn fold(gap: &str, out: &mut String) {
    if gap == "\n" {
        return out.push(' ');
    }
    let mut breaks = breaks_in(gap).peekable();
    if breaks.next_if_eq(&'\n').is_some() && breaks.peek().is_none() {
        out.push(' ');
    }
    out.extend(breaks);
}
