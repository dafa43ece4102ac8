//! A file's text, and the protocol's positions in it.
//!
//! The protocol counts UTF-16 units, and ends a line at LF, CRLF or CR. The engine counts bytes,
//! after any byte order mark.

use std::ops::Range;
use std::sync::Arc;

use lsp_types::{Position, TextDocumentContentChangeEvent, TextEdit};
use memchr::memchr2_iter;

const BOM: &str = "\u{feff}";

/// A clone is cheap.
#[derive(Clone)]
pub(crate) struct Text {
    whole: Arc<str>,
    /// Offsets into `whole`.
    line_starts: Arc<[usize]>,
    /// The same for the lines that messages count, which a CR alone does not end.
    numbered_starts: Arc<[usize]>,
}

impl Text {
    pub fn new(whole: &str) -> Text {
        let bytes = whole.as_bytes();
        let ends =
            memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        let line_starts: Arc<[_]> = [0].into_iter().chain(ends.map(|at| at + 1)).collect();
        let numbered = line_starts.iter().copied().filter(|&at| at == 0 || bytes[at - 1] == b'\n');
        Text { whole: whole.into(), numbered_starts: numbered.collect(), line_starts }
    }

    /// The content of a file, as an editor would show it: without its byte order mark.
    pub fn of_file(bytes: &[u8]) -> Text {
        let decoded = chartwright_yaml::utf8_form(bytes);
        Text::new(String::from_utf8_lossy(&decoded).trim_start_matches(BOM))
    }

    /// What all offsets count in.
    pub fn as_str(&self) -> &str {
        &self.whole[self.start()..]
    }

    fn start(&self) -> usize {
        if self.whole.starts_with(BOM) { BOM.len() } else { 0 }
    }

    pub fn changed(&self, change: &TextDocumentContentChangeEvent) -> Text {
        let Some(range) = change.range else { return Text::new(&change.text) };
        let start = self.whole_offset(range.start);
        let end = self.whole_offset(range.end).max(start);
        Text::new(&[&self.whole[..start], &change.text, &self.whole[end..]].concat())
    }

    /// Replaces the lines from the first to the last that differ.
    pub fn edit_to(&self, new: &str) -> TextEdit {
        fn common<'t>(a: impl Iterator<Item = &'t str>, b: impl Iterator<Item = &'t str>) -> usize {
            a.zip(b).take_while(|(a, b)| a == b).map(|(line, _)| line.len()).sum()
        }
        let old = self.as_str();
        let start = common(old.split_inclusive('\n'), new.split_inclusive('\n'));
        let [old_rest, new_rest] = [old, new].map(|it| it[start..].split_inclusive('\n').rev());
        let end = common(old_rest, new_rest);
        TextEdit::new(self.range(start..old.len() - end), new[start..new.len() - end].to_owned())
    }

    /// A position past the end of its line, or of the text, stands for that end.
    pub fn offset(&self, position: Position) -> usize {
        self.whole_offset(position).saturating_sub(self.start())
    }

    fn whole_offset(&self, position: Position) -> usize {
        let Some(&start) = self.line_starts.get(position.line as usize) else {
            return self.whole.len();
        };
        let mut units = 0;
        let is_there = |character: char| {
            units += character.len_utf16();
            units > position.character as usize || matches!(character, '\n' | '\r')
        };
        self.whole[start..].find(is_there).map_or(self.whole.len(), |length| start + length)
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = self.whole.floor_char_boundary(offset.saturating_add(self.start()));
        let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
        let before = self.whole[self.line_starts[line]..offset].trim_end_matches('\r');
        Position::new(line as u32, before.encode_utf16().count() as u32)
    }

    pub fn range(&self, bytes: Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(bytes.start), self.position(bytes.end))
    }

    /// The bytes of a line as messages count them: from 1, and ended by LF alone.
    pub fn line(&self, number: usize) -> Range<usize> {
        let text = self.as_str();
        let start = self.numbered_starts.get(number.saturating_sub(1));
        let start = start.map_or(text.len(), |at| at.saturating_sub(self.start()));
        start..start + text[start..].lines().next().map_or(0, str::len)
    }

    /// The bytes of some columns of such a line. They count characters, from 1.
    pub fn columns(&self, line: usize, columns: Range<usize>) -> Range<usize> {
        let line = self.line(line);
        let offset = |column: usize| {
            let found = self.as_str()[line.clone()].char_indices().nth(column.saturating_sub(1));
            found.map_or(line.end, |(at, _)| line.start + at)
        };
        offset(columns.start)..offset(columns.end.max(columns.start))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_utf16_units_after_any_line_end() {
        let text = Text::new("a\r\né😀x\rb\nc");
        for (character, line, column) in [('é', 1, 0), ('x', 1, 3), ('b', 2, 0), ('c', 3, 0)] {
            let offset = text.as_str().find(character).unwrap();
            assert_eq!(text.position(offset), Position::new(line, column));
            assert_eq!(text.offset(Position::new(line, column)), offset);
        }
    }

    #[test]
    fn a_position_outside_the_text_is_moved_into_it() {
        let text = Text::new("a\r\n😀");
        assert_eq!(text.offset(Position::new(0, 9)), 1);
        assert_eq!(text.offset(Position::new(1, 1)), 3);
        assert_eq!(text.offset(Position::new(7, 0)), 7);
        assert_eq!(text.position(5), Position::new(1, 0));
        assert_eq!(text.position(usize::MAX), Position::new(1, 2));
    }

    #[test]
    fn offsets_start_after_a_byte_order_mark() {
        let text = Text::new("\u{feff}ab\ncd");
        assert_eq!(text.position(1), Position::new(0, 2));
        assert_eq!(text.offset(Position::new(1, 1)), 4);
        assert_eq!(&text.as_str()[text.columns(2, 2..9)], "d");
        assert_eq!(Text::of_file(b"\xef\xbb\xbfab").position(1), Position::new(0, 1));
    }
}
