//! A position in the text, and the rules for words and spaces inside an action.

use crate::format::unicode;

#[derive(Clone, Copy)]
pub(super) struct Cursor<'t> {
    pub text: &'t [u8],
    pub at: usize,
}

pub(super) fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | b'\n')
}

static IS_ASCII_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

impl<'t> Cursor<'t> {
    pub fn new(text: &'t [u8]) -> Self {
        Self { text, at: 0 }
    }

    #[inline]
    pub fn rest(&self) -> &'t [u8] {
        &self.text[self.at..]
    }

    #[inline]
    pub fn peek(&self) -> Option<u8> {
        self.text.get(self.at).copied()
    }

    /// Most tests fail at the first byte, which is cheaper to get than [`rest`](Self::rest).
    #[inline]
    fn is_at<const N: usize>(&self, expected: &[u8; N]) -> bool {
        self.peek() == Some(expected[0]) && (N == 1 || self.rest().first_chunk() == Some(expected))
    }

    #[inline]
    pub fn eat<const N: usize>(&mut self, expected: &[u8; N]) -> bool {
        let found = self.is_at(expected);
        self.at += if found { N } else { 0 };
        found
    }

    pub fn eat_one_of(&mut self, set: &[u8]) -> bool {
        let found = self.peek().is_some_and(|byte| set.contains(&byte));
        self.at += usize::from(found);
        found
    }

    #[inline]
    pub fn skip_while(&mut self, skips: impl Fn(u8) -> bool) {
        let mut at = self.at;
        while self.text.get(at).is_some_and(|&byte| skips(byte)) {
            at += 1;
        }
        self.at = at;
    }

    /// Skips white space, but not the one space that belongs to a closing ` -}}`.
    #[inline]
    pub fn skip_spaces(&mut self) {
        if self.peek().is_some_and(is_space) {
            self.at += 1;
            self.skip_while(is_space);
            self.at -= usize::from(self.is_at(b"-}}"));
        }
    }

    #[inline]
    pub fn is_at_action_end(&self) -> bool {
        match self.peek() {
            Some(b'}') => self.is_at(b"}}"),
            Some(byte) => is_space(byte) && self.rest()[1..].starts_with(b"-}}"),
            None => false,
        }
    }

    /// Reads letters, digits and underscores, of any script.
    #[inline]
    pub fn word(&mut self) -> &'t [u8] {
        let start = self.at;
        self.skip_word();
        &self.text[start..self.at]
    }

    #[inline(always)]
    pub fn skip_word(&mut self) {
        self.skip_while(|byte| IS_ASCII_WORD[usize::from(byte)]);
        if self.peek().is_some_and(|byte| !byte.is_ascii()) {
            self.skip_wide_word();
        }
    }

    #[cold]
    fn skip_wide_word(&mut self) {
        let is_word = |&c: &char| c == '_' || unicode::is_letter(c) || unicode::is_digit(c);
        self.at +=
            unicode::chars(self.rest()).take_while(is_word).map(char::len_utf8).sum::<usize>();
    }

    /// Whether a word may end here.
    #[inline]
    pub fn is_at_word_end(&self) -> bool {
        match self.peek() {
            None | Some(b'.' | b',' | b'|' | b':' | b'(' | b')') => true,
            Some(byte) => is_space(byte) || self.is_at(b"}}"),
        }
    }

    /// Whether a field such as `.name` starts here, rather than a dot or a number.
    #[inline]
    pub fn is_at_field(&self) -> bool {
        let starts_name =
            |next: &u8| next.is_ascii_alphabetic() || *next == b'_' || !next.is_ascii();
        self.is_at(b".") && self.text.get(self.at + 1).is_some_and(starts_name)
    }
}
