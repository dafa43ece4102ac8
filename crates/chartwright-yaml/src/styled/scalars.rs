//! Writes a scalar in the style that it had, or in the next one that can hold its text.

use super::StyledNode;
use super::write::{Role, STEP, Writer};
use crate::Style;
use crate::emit::{double_quoted, is_break, nearest_style};

impl Writer<'_> {
    pub(super) fn scalar(&mut self, node: &StyledNode, role: Role) {
        let text = node.text.as_str();
        let wanted = match node.style {
            Style::Plain if text.contains('\n') => Style::Literal,
            style => style,
        };
        match nearest_style(text, wanted, self.in_flow, role == Role::InlineKey) {
            Style::Plain if text.is_empty() => {}
            Style::Plain => self.word(text),
            Style::SingleQuoted => {
                self.word("'");
                self.lines(&text.replace('\'', "''"), |_| true);
                self.out.push('\'');
                self.has_content = true;
            }
            Style::Literal => {
                self.block_header('|', text);
                self.lines(text, |_| false);
            }
            Style::Folded => {
                self.block_header('>', text);
                let is_indented = |text: &str| text.starts_with([' ', '\t']);
                let first = text.trim_start_matches(is_break);
                let can_fold = !first.is_empty() && !is_indented(first);
                self.lines(text, |line| can_fold && !line.is_empty() && !is_indented(line));
            }
            _ => self.word(&double_quoted(text)),
        }
    }

    fn block_header(&mut self, indicator: char, text: &str) {
        self.word(indicator.encode_utf8(&mut [0; 4]));
        if text.starts_with(' ') || text.starts_with(is_break) {
            self.out.push(char::from(b'0' + STEP as u8));
        }
        match text.strip_suffix(is_break) {
            None => self.out.push('-'),
            Some(rest) if rest.is_empty() || rest.ends_with(is_break) => self.out.push('+'),
            Some(_) => {}
        }
        if !self.comment_beside() {
            self.line_break();
        }
    }

    /// `folds` says of a line whether a single break after it would be read as a space.
    fn lines(&mut self, text: &str, folds: impl Fn(&str) -> bool) {
        for piece in text.split_inclusive(is_break) {
            let line = piece.trim_end_matches(is_break);
            if !line.is_empty() {
                if !self.has_content {
                    self.start_line();
                }
                self.out.push_str(line);
                self.has_content = true;
            }
            if let Some(line_break) = piece[line.len()..].chars().next() {
                if line_break == '\n' && self.has_content && folds(line) {
                    self.line_break();
                }
                self.end_line(line_break);
            }
        }
    }
}
