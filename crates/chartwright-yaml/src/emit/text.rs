//! Writing a text in its style: quoting, escaping and folding.

use std::fmt::Write;

use super::Emitter;
use super::style::{BINARY_TAG, Text, is_break, is_printable};
use crate::lines::count_characters;
use crate::{Dialect, Style};

/// go-yaml 2 folds a line at the first space past this column.
pub(super) const WIDTH: usize = 80;

/// The letters that follow a backslash, and what they stand for.
pub(crate) const NAMED_ESCAPES: [(u8, char); 15] = [
    (b'n', '\n'),
    (b'"', '"'),
    (b'\\', '\\'),
    (b't', '\t'),
    (b'r', '\r'),
    (b'0', '\0'),
    (b'a', '\x07'),
    (b'b', '\x08'),
    (b'v', '\x0B'),
    (b'f', '\x0C'),
    (b'e', '\x1B'),
    (b'N', '\u{85}'),
    (b'_', '\u{A0}'),
    (b'L', '\u{2028}'),
    (b'P', '\u{2029}'),
];

/// The column of the output, counted as it grows so that a long line is read only once.
#[derive(Default)]
struct Column {
    counted_to: usize,
    characters: usize,
}

/// `text` in double quotes, on one line.
pub(crate) fn double_quoted(text: &str) -> String {
    let mut emitter = Emitter::new(Dialect::V3);
    let mut text = Text::analyse(text.as_bytes(), Dialect::V3);
    text.style = Style::DoubleQuoted;
    emitter.write_text(&text, false);
    emitter.out
}

impl Emitter {
    #[inline]
    pub(super) fn write_text(&mut self, text: &Text<'_>, may_fold: bool) {
        if text.is_binary {
            self.out.extend([BINARY_TAG, " "]);
        }
        let content = &*text.content;
        let may_fold = may_fold && self.dialect == Dialect::V2;
        match text.style {
            Style::Plain
                if !may_fold || self.out.len() - self.line_start + content.len() <= WIDTH =>
            {
                self.out.push_str(content);
            }
            Style::Plain => self.write_words(content, Style::Plain, may_fold),
            Style::Literal => self.write_literal(content),
            style => {
                let quote = if style == Style::SingleQuoted { '\'' } else { '"' };
                self.out.push(quote);
                if content.starts_with('\u{FEFF}') {
                    // A leading byte order mark makes go-yaml escape every character.
                    content.chars().for_each(|character| self.write_escape(character));
                } else {
                    self.write_words(content, style, may_fold);
                }
                self.out.push(quote);
            }
        }
    }

    fn write_words(&mut self, text: &str, style: Style, may_fold: bool) {
        let mut column = Column::default();
        let mut start = 0;
        for space in memchr::memchr_iter(b' ', text.as_bytes()).filter(|_| may_fold) {
            let next = text.as_bytes().get(space + 1);
            // Only double quotes can keep a space that follows the fold, by escaping it.
            let keeps_next = next.is_some_and(|&next| next != b' ' || style == Style::DoubleQuoted);
            if !keeps_next || space == 0 || text.as_bytes()[space - 1] == b' ' {
                continue;
            }
            self.write_piece(&text[start..space], style);
            start = space;
            if self.is_past_width(&mut column) {
                self.new_line(self.inner_indent());
                start += 1;
                if next == Some(&b' ') {
                    self.out.push('\\');
                }
            }
        }
        self.write_piece(&text[start..], style);
    }

    fn is_past_width(&self, column: &mut Column) -> bool {
        if self.out.len() - self.line_start <= WIDTH {
            return false;
        }
        if column.counted_to <= self.line_start {
            *column = Column { counted_to: self.line_start, characters: 0 };
        }
        column.characters += count_characters(&self.out.as_bytes()[column.counted_to..]);
        column.counted_to = self.out.len();
        column.characters > WIDTH
    }

    fn write_piece(&mut self, piece: &str, style: Style) {
        let is_ordinary =
            |byte: u8| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\'' | b'\\');
        if style == Style::Plain || piece.bytes().all(is_ordinary) {
            return self.out.push_str(piece);
        }
        for character in piece.chars() {
            if style == Style::SingleQuoted {
                self.write_single_quoted(character);
            } else if matches!(character, '"' | '\\')
                || is_break(character)
                || !is_printable(character)
            {
                self.write_escape(character);
            } else {
                self.out.push(character);
            }
        }
    }

    fn write_single_quoted(&mut self, character: char) {
        if is_break(character) {
            return self.line_break(character);
        }
        if self.out.len() == self.line_start {
            self.pad_to(self.inner_indent());
        }
        if character == '\'' {
            self.out.push('\'');
        }
        self.out.push(character);
    }

    fn write_escape(&mut self, character: char) {
        let name = NAMED_ESCAPES.iter().find(|(_, meaning)| *meaning == character);
        // Writing to a string cannot fail.
        let _ = match (name, u32::from(character)) {
            (Some(&(name, _)), _) => write!(self.out, "\\{}", char::from(name)),
            (None, code @ ..=0xFF) => write!(self.out, "\\x{code:02X}"),
            (None, code @ ..=0xFFFF) => write!(self.out, "\\u{code:04X}"),
            (None, code) => write!(self.out, "\\U{code:08X}"),
        };
    }

    fn write_literal(&mut self, text: &str) {
        self.out.push('|');
        if text.starts_with(' ') || text.starts_with(is_break) {
            self.out.push(char::from(b'0' + self.step as u8));
        }
        match text.strip_suffix(is_break) {
            None => self.out.push('-'),
            Some(rest) if rest.is_empty() || rest.ends_with(is_break) => self.out.push('+'),
            Some(_) => {}
        }
        self.line_break('\n');
        let indent = self.inner_indent();
        let mut start = 0;
        for at in memchr::memchr2_iter(b'\n', 0xE2, text.as_bytes()) {
            if let Some(character) = text[at..].chars().next().filter(|&next| is_break(next)) {
                self.write_line(&text[start..at], indent);
                self.line_break(character);
                start = at + character.len_utf8();
            }
        }
        self.write_line(&text[start..], indent);
    }

    fn write_line(&mut self, line: &str, indent: usize) {
        if !line.is_empty() {
            self.pad_to(indent);
            self.out.push_str(line);
        }
    }
}
