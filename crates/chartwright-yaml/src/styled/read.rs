//! Walks a parsed document beside its text, and gives each node its anchor and comments.

use std::mem::take;

use super::comments::{Cursor, Token};
use super::{Comments, StyledDocument, StyledNode};
use crate::{Document, Kind, Node, Style, stack};

struct Reader<'t> {
    cursor: Cursor<'t>,
    /// The column of the innermost block list or map.
    indent: Option<usize>,
    in_flow: bool,
    /// Where the last token starts.
    last_start: usize,
}

pub(super) fn document(document: &Document<'_>) -> StyledDocument {
    let cursor = Cursor::new(document.source());
    let mut reader = Reader { cursor, indent: None, in_flow: false, last_start: 0 };
    let mut comments = Comments::default();
    reader.pass(if document.source().starts_with('\u{FEFF}') { 3 } else { 0 }, None);
    if reader.cursor.rest().starts_with("---") && reader.cursor.at < document.root().offset() {
        reader.pass(3, None);
    } else {
        comments.above = reader.take_heading();
    }
    let root = reader.node(document.root(), false);
    let last = reader.take_comments(usize::MAX);
    comments.below = if last.below.is_empty() { last.above } else { last.below };
    StyledDocument { root, comments }
}

impl Reader<'_> {
    /// The comments above the last blank line before the content, which are the document's own.
    fn take_heading(&mut self) -> String {
        self.cursor.reach(self.cursor.at);
        let above = take(&mut self.cursor.due.above);
        let parts = above.strip_suffix('\n').map(|all| (all, "")).or(above.rsplit_once("\n\n"));
        let (heading, rest) = parts.unwrap_or(("", &above));
        self.cursor.due.above = rest.to_owned();
        heading.to_owned()
    }

    fn node(&mut self, node: Node<'_>, is_key: bool) -> StyledNode {
        let anchor = self.anchor(node);
        let mut styled = match (node.kind(), node.style()) {
            _ if node.is_alias() => self.scalar(node, is_key),
            (Kind::Scalar, _) => self.scalar(node, is_key),
            (_, Style::Flow) => stack::guarded(|| self.flow(node)),
            _ => stack::guarded(|| self.block(node)),
        };
        styled.anchor = anchor;
        styled.tag = node.tag().filter(|&tag| tag != "!" && !node.is_alias()).map(Into::into);
        styled
    }

    /// Passes the node's anchor and tag. Those on the line of a block map's first key are the key's.
    fn anchor(&mut self, node: Node<'_>) -> Option<String> {
        let mut anchor = None;
        while self.cursor.at < node.offset() && self.cursor.rest().starts_with(['&', '!']) {
            let rest = self.cursor.rest();
            let is_block = node.style() == Style::Block && !node.is_alias();
            let before_node = &rest[..node.offset() - self.cursor.at];
            if is_block && !before_node.contains('\n') {
                break;
            }
            let word = before_node.split_ascii_whitespace().next().unwrap_or(before_node);
            anchor = word.strip_prefix('&').map(Into::into).or(anchor);
            self.pass(word.len(), Some(self.cursor.at));
        }
        anchor
    }

    fn scalar(&mut self, node: Node<'_>, is_key: bool) -> StyledNode {
        let span = node.span();
        let mut styled = StyledNode::new(Kind::Scalar, node.style(), node.text().unwrap_or(""));
        if node.is_alias() {
            styled = StyledNode::new(Kind::Scalar, Style::Plain, "");
            styled.text = node.document.source()[span.start + 1..span.end].into();
            styled.is_alias = true;
        }
        let mut token = self.token(span.start, span.end, Some(span.start));
        token.is_plain = styled.style == Style::Plain && !styled.is_alias;
        if matches!(styled.style, Style::Literal | Style::Folded) {
            let header = self.cursor.line_from(span.start);
            if let Some(comment) = header.find('#') {
                self.cursor.add_beside(&header[comment..], span.start);
            }
            (token.end, token.owner) = (span.end.max(span.start + header.len()), None);
        }
        if !span.is_empty() {
            self.pass_token(token);
        }
        // A comment after the `:` or `,` on the same line still belongs to this scalar.
        let colon = self.cursor.at;
        let has_colon = is_key && self.cursor.rest().starts_with(':');
        if has_colon {
            self.pass(1, Some(if self.in_flow { colon } else { span.start }));
        } else if !span.is_empty() {
            self.pass_comma();
        }
        if !span.is_empty() {
            styled.comments = self.take_comments(span.start);
        }
        if has_colon {
            self.cursor.reach(colon);
        }
        styled
    }

    fn block(&mut self, node: Node<'_>) -> StyledNode {
        let column = self.cursor.column();
        let outer = self.indent.replace(column);
        let mut styled = StyledNode::new(node.kind(), Style::Block, "");
        for item in node.items() {
            self.cursor.reach(self.cursor.at);
            let is_block = item.style() == Style::Block && !item.is_alias();
            self.pass_mark('-', false);
            // Comments above the dash stay above it, and those after it go to the first entry.
            let has_properties = self.cursor.rest().starts_with(['&', '!']);
            let above = (is_block && !has_properties).then(|| take(&mut self.cursor.due.above));
            let mut item = self.node(item, false);
            item.comments.above = above.unwrap_or(take(&mut item.comments.above));
            styled.children.push(item);
        }
        self.entries(node, &mut styled);
        self.indent = outer;
        if outer != Some(column) {
            self.cursor.end_block(column);
        }
        if let [.., last_key, _] = &mut styled.children[..]
            && node.kind() == Kind::Map
        {
            let last = take(&mut self.cursor.due);
            styled.comments.beside = last.beside;
            if !last.below.is_empty() {
                last_key.comments.below = last.below;
            }
        }
        styled
    }

    fn flow(&mut self, node: Node<'_>) -> StyledNode {
        let (open, close) = if node.kind() == Kind::List { ('[', ']') } else { ('{', '}') };
        let outer = std::mem::replace(&mut self.in_flow, true);
        let mut styled = StyledNode::new(node.kind(), Style::Flow, "");
        let start = self.cursor.at;
        // A map of one entry in a list needs no braces.
        let has_brackets = self.pass_mark(open, true);
        if has_brackets {
            styled.comments.above = self.take_comments(start).above;
        }
        for item in node.items() {
            styled.children.push(self.node(item, false));
            self.pass_comma();
        }
        self.entries(node, &mut styled);
        self.in_flow = outer;
        let end = self.cursor.at;
        if has_brackets && self.pass_mark(close, true) {
            self.pass_comma();
            let last = self.take_comments(end);
            (styled.comments.beside, styled.comments.below) = (last.beside, last.below);
        }
        styled
    }

    /// A comment below an entry is kept with its key.
    fn entries(&mut self, node: Node<'_>, map: &mut StyledNode) {
        let has_braces = node.document.source()[node.span()].starts_with('{');
        for entry in node.raw_entries() {
            if self.cursor.at < entry.key.offset() {
                self.pass_mark('?', true);
            }
            let mut key = self.node(entry.key, true);
            if let [.., previous, _] = &mut map.children[..]
                && !self.in_flow
                && !key.comments.below.is_empty()
            {
                previous.comments.below = take(&mut key.comments.below);
            }
            let mut value = self.node(entry.value, false);
            if key.comments.below.is_empty() {
                key.comments.below = take(&mut value.comments.below);
            }
            map.children.extend([key, value]);
            if has_braces {
                self.pass_comma();
            }
        }
    }

    fn take_comments(&mut self, offset: usize) -> Comments {
        self.cursor.reach(offset);
        take(&mut self.cursor.due)
    }

    fn pass_comma(&mut self) {
        if self.in_flow && self.cursor.rest().starts_with(',') {
            let owner = self.last_start;
            self.pass_token(self.token(owner, self.cursor.at + 1, Some(owner)));
        }
    }

    fn pass_mark(&mut self, mark: char, takes_comment: bool) -> bool {
        let is_next = self.cursor.rest().starts_with(mark);
        if is_next {
            self.pass(1, takes_comment.then_some(self.cursor.at));
        }
        is_next
    }

    fn pass(&mut self, length: usize, owner: Option<usize>) {
        self.pass_token(self.token(self.cursor.at, self.cursor.at + length, owner));
    }

    fn pass_token(&mut self, token: Token) {
        self.last_start = token.start;
        self.cursor.pass(token);
    }

    fn token(&self, start: usize, end: usize, owner: Option<usize>) -> Token {
        let indent = self.indent.unwrap_or(0);
        Token { start, end, owner, indent, in_flow: self.in_flow, is_plain: false }
    }
}
