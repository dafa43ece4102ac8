//! Lays out lists, maps and their comments.

use std::mem::take;

use super::{StyledDocument, StyledNode};
use crate::scalar::CORE_TAGS;
use crate::{Kind, Style, stack};

pub(super) const STEP: usize = 2;
const MAX_INLINE_KEY: usize = 128;

/// What a node is to its parent.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Root,
    Item,
    InlineKey,
    /// A value, or a key after `?`.
    Value,
}

/// A comment that has no place at its own node waits here for the next place of its kind.
#[derive(Default)]
pub(super) struct Writer<'n> {
    pub out: String,
    max_bytes: usize,
    line_start: usize,
    pub indent: usize,
    /// Whether the line holds more than spaces and the `-`, `?` and `:` that open a block.
    pub has_content: bool,
    pub in_flow: bool,
    /// The next line at this column is set off by a blank one, since a comment ended above it.
    blank_line_at: Option<usize>,
    above: &'n str,
    pub beside: &'n str,
    beside_key: &'n str,
}

pub(super) fn documents(documents: &[StyledDocument], max_bytes: usize) -> Option<String> {
    let mut writer = Writer { max_bytes, ..Writer::default() };
    for (number, document) in documents.iter().enumerate() {
        if number > 0 {
            writer.word("---");
            writer.line_break();
        }
        writer.document(document);
    }
    (!writer.is_full()).then_some(writer.out)
}

impl<'n> Writer<'n> {
    fn document(&mut self, document: &'n StyledDocument) {
        replace_unless_empty(&mut self.above, &document.comments.above);
        if !self.above.is_empty() {
            self.comments_above();
            self.line_break();
        }
        self.prepare(&document.root);
        self.comments_above();
        self.node(&document.root, Role::Root);
        self.blank_line_at = Some(0);
        self.comment_lines(&document.comments.below);
        self.blank_line_at = None;
        self.start_line();
    }

    fn prepare(&mut self, node: &'n StyledNode) {
        replace_unless_empty(&mut self.above, &node.comments.above);
        if node.kind == Kind::Scalar {
            replace_unless_empty(&mut self.beside, &node.comments.beside);
        }
    }

    /// Writes a node that was prepared, with the comments after it unless it is a key.
    fn node(&mut self, node: &'n StyledNode, role: Role) {
        self.content(node, role);
        if node.kind == Kind::Scalar || self.is_flow(node) {
            replace_unless_empty(&mut self.beside, collection_comment(node));
            self.comment_beside();
            self.comment_below(&node.comments.below);
        }
    }

    fn content(&mut self, node: &'n StyledNode, role: Role) {
        if node.is_alias {
            return self.word(&["*", &node.text].concat());
        }
        self.properties(node);
        let outer = self.indent;
        // A list stands at the column of its key.
        let is_compact = node.kind == Kind::List
            && role == Role::Value
            && (self.has_content || self.is_at_line_start());
        if node.kind == Kind::Scalar || self.is_flow(node) || !(is_compact || role == Role::Root) {
            self.indent += STEP;
        }
        match node.kind {
            Kind::Scalar => self.scalar(node, role),
            _ if self.is_flow(node) => stack::guarded(|| self.flow(node, outer)),
            Kind::List => stack::guarded(|| self.block_list(node)),
            Kind::Map => stack::guarded(|| self.block_map(node)),
        }
        self.indent = outer;
    }

    fn properties(&mut self, node: &StyledNode) {
        if let Some(anchor) = &node.anchor {
            self.word(&["&", anchor].concat());
        }
        match &node.tag {
            Some(tag) if tag.starts_with('!') => self.word(tag),
            Some(tag) => match tag.strip_prefix(CORE_TAGS) {
                Some(name) => self.word(&["!!", name].concat()),
                None => self.word(&["!<", tag, ">"].concat()),
            },
            None if node.style == Style::Plain && node.text == "<<" => self.word("!!merge"),
            None => {}
        }
    }

    fn block_list(&mut self, list: &'n StyledNode) {
        for item in &list.children {
            self.prepare(item);
            self.comments_above();
            self.open_block("-");
            self.node(item, Role::Item);
        }
    }

    fn block_map(&mut self, map: &'n StyledNode) {
        for [key, value] in map.children.as_chunks().0 {
            self.prepare(key);
            self.comments_above();
            replace_unless_empty(&mut self.beside_key, take(&mut self.beside));
            if fits_before_colon(key) {
                self.start_line();
                self.content(key, Role::InlineKey);
                self.mark(':');
            } else {
                self.open_block("?");
                self.content(key, Role::Value);
                self.open_block(":");
            }
            self.prepare(value);
            if value.text().is_some() && self.beside.is_empty() {
                self.beside = take(&mut self.beside_key);
            } else if value.kind != Kind::Scalar && value.style == Style::Block {
                self.beside = take(&mut self.beside_key);
                self.comment_beside();
            }
            self.node(value, Role::Value);
            self.comment_below(&key.comments.below);
        }
        replace_unless_empty(&mut self.beside, &map.comments.beside);
        self.comments_above();
    }

    fn flow(&mut self, node: &'n StyledNode, outer_indent: usize) {
        let is_list = node.kind == Kind::List;
        self.word(if is_list { "[" } else { "{" });
        let outer = std::mem::replace(&mut self.in_flow, true);
        let (mut needs_comma, mut below_key) = (false, "");
        for entry in node.children.chunks(if is_list { 1 } else { 2 }) {
            if needs_comma {
                self.mark(',');
            }
            self.comment_below(below_key);
            self.prepare(&entry[0]);
            self.comments_above();
            if self.is_at_line_start() {
                self.start_line();
            }
            if let [key, value] = entry {
                self.flow_key(key);
                self.prepare(value);
                below_key = &key.comments.below;
            }
            needs_comma = !self.flow_value(&entry[entry.len() - 1]);
        }
        if !is_list {
            if needs_comma && [self.above, below_key, &node.comments.below] != [""; 3] {
                self.mark(',');
            }
            self.comment_below(below_key);
            self.comments_above();
        }
        (self.in_flow, self.indent) = (outer, outer_indent);
        if is_list && self.is_at_line_start() {
            self.start_line();
        }
        self.mark(if is_list { ']' } else { '}' });
    }

    fn flow_key(&mut self, key: &'n StyledNode) {
        if fits_before_colon(key) {
            self.content(key, Role::InlineKey);
            self.mark(':');
        } else {
            self.word("?");
            self.content(key, Role::Value);
            self.word(":");
        }
    }

    /// Returns whether the comma after the value was written, as it is before a comment.
    fn flow_value(&mut self, value: &'n StyledNode) -> bool {
        let has_comment =
            value.kind == Kind::Scalar && [self.beside, &value.comments.below] != [""; 2];
        if !has_comment {
            self.node(value, Role::Item);
            return false;
        }
        self.content(value, Role::Item);
        self.mark(',');
        self.comment_beside();
        self.comment_below(&value.comments.below);
        true
    }

    fn is_flow(&self, node: &StyledNode) -> bool {
        self.in_flow || node.style == Style::Flow || node.children.is_empty()
    }

    fn comments_above(&mut self) {
        let above = take(&mut self.above);
        self.comment_lines(above);
    }

    /// Returns whether there was a comment, which ends the line.
    pub fn comment_beside(&mut self) -> bool {
        let beside = take(&mut self.beside);
        if !beside.is_empty() {
            self.word("");
            self.comment(beside);
        }
        !beside.is_empty()
    }

    fn comment_below(&mut self, comment: &str) {
        if self.comment_lines(comment) {
            self.blank_line_at = Some(self.indent);
        }
    }

    fn comment_lines(&mut self, comment: &str) -> bool {
        if !comment.is_empty() {
            self.start_line();
            self.comment(comment);
        }
        !comment.is_empty()
    }

    fn comment(&mut self, comment: &str) {
        for (number, line) in comment.split_terminator('\n').enumerate() {
            if number > 0 && !line.is_empty() {
                self.start_line();
            }
            self.out.push_str(line);
            self.line_break();
        }
    }

    fn open_block(&mut self, indicator: &str) {
        self.start_line();
        self.out.push_str(indicator);
    }

    /// Writes `text`, after a space unless the line has just begun or a bracket has opened.
    pub fn word(&mut self, text: &str) {
        let is_open = self.in_flow && self.out.ends_with(['[', '{']);
        if !(self.is_at_line_start() || self.out.ends_with(' ') || is_open) {
            self.out.push(' ');
        }
        self.out.push_str(text);
        self.has_content = true;
    }

    fn mark(&mut self, mark: char) {
        self.out.push(mark);
        self.has_content = true;
    }

    /// Moves to the current indentation, on a new line unless this one can still reach it.
    pub fn start_line(&mut self) {
        let column = self.out.len() - self.line_start;
        let is_taken = column == self.indent && column > 0 && !self.out.ends_with(' ');
        if self.has_content || column > self.indent || is_taken {
            self.line_break();
        }
        if self.blank_line_at.take() == Some(self.indent) {
            self.line_break();
        }
        // Indentation is all that can make the output far longer than the input.
        if !self.is_full() {
            let missing = self.line_start + self.indent - self.out.len();
            self.out.extend(std::iter::repeat_n(' ', missing));
        }
    }

    pub fn line_break(&mut self) {
        self.end_line('\n');
    }

    pub fn end_line(&mut self, line_break: char) {
        self.out.push(line_break);
        (self.line_start, self.has_content) = (self.out.len(), false);
    }

    fn is_at_line_start(&self) -> bool {
        self.out.len() == self.line_start
    }

    fn is_full(&self) -> bool {
        self.out.len() > self.max_bytes
    }
}

/// The comment after the closing bracket. That of a scalar is waiting already.
fn collection_comment(node: &StyledNode) -> &str {
    if node.kind == Kind::Scalar { "" } else { &node.comments.beside }
}

fn fits_before_colon(key: &StyledNode) -> bool {
    let length = key.text.len() + key.anchor.as_ref().map_or(0, String::len);
    length <= MAX_INLINE_KEY && !key.text.contains(crate::emit::is_break)
}

fn replace_unless_empty<'n>(waiting: &mut &'n str, comment: &'n str) {
    if !comment.is_empty() {
        *waiting = comment;
    }
}
