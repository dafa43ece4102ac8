//! Reads template text in one pass, with no tokens in between.

mod blocks;
mod cursor;
mod literals;
mod pipelines;
mod scope;

use blocks::OpenBlock;
use cursor::{Cursor, is_space};
use foldhash::HashMap;
use memchr::memchr;
use scope::Scope;

use crate::format::unicode;
use crate::syntax::{Node, NodeKind, Operand, Span, Template};
use crate::{Error, ErrorKind, Result};

struct Parser<'t> {
    cursor: Cursor<'t>,
    template: Template,
    /// The blocks that still need their `end`, outermost first.
    open: Vec<OpenBlock<'t>>,
    scope: Scope<'t>,
    /// The operands of the pipelines being read; each moves its own to the template when it ends.
    pending_operands: Vec<Operand>,
    /// For each name defined so far, its place among the template's definitions.
    defined: HashMap<Vec<u8>, usize>,
    parentheses: usize,
    /// Where the action being read starts.
    action_start: usize,
}

impl Template {
    /// Parses a template. The error has no frame yet: see [`Error::in_source`].
    ///
    /// Whether the functions exist is not decided here, because it depends on the render.
    pub fn parse(text: &[u8]) -> Result<Self> {
        if u32::try_from(text.len()).is_err() {
            return Err(syntax_error("a template must be smaller than 4 GiB", 0, 0));
        }
        let mut parser = Parser::new(text);
        parser.parse_file()?;
        let mut template = parser.template;
        template.nodes.shrink_to_fit();
        template.pipelines.shrink_to_fit();
        template.operands.shrink_to_fit();
        Ok(template)
    }
}

impl<'t> Parser<'t> {
    fn new(text: &'t [u8]) -> Self {
        // Sized for dense real templates, because growing a vector costs more than shrinking it.
        let template = Template {
            nodes: Vec::with_capacity(text.len() / 32),
            pipelines: Vec::with_capacity(text.len() / 48),
            operands: Vec::with_capacity(text.len() / 20),
            unescaped: Vec::new(),
            constants: Vec::new(),
            definitions: Vec::new(),
            uncertain_functions: Vec::new(),
            is_blank: true,
        };
        Self {
            cursor: Cursor::new(text),
            template,
            open: Vec::new(),
            scope: Scope::default(),
            pending_operands: Vec::new(),
            defined: HashMap::default(),
            parentheses: 0,
            action_start: 0,
        }
    }

    fn parse_file(&mut self) -> Result<()> {
        let text = self.cursor.text;
        while let Some(start) = find_action(text, self.cursor.at) {
            let trims = matches!(text[start + 2..], [b'-', next, ..] if is_space(next));
            let spaces = if trims {
                text[self.cursor.at..start].iter().rev().take_while(|&&b| is_space(b)).count()
            } else {
                0
            };
            self.push_text(start - spaces);
            self.action_start = start;
            self.cursor.at = start + if trims { 4 } else { 2 };
            if self.cursor.eat(b"/*") { self.skip_comment()? } else { self.parse_action()? }
        }
        self.push_text(text.len());
        self.expect_no_open_block()?;
        self.template.is_blank = self.is_blank(Span::new(0, self.template.nodes.len()));
        Ok(())
    }

    fn push_text(&mut self, end: usize) {
        if self.cursor.at < end {
            self.push(NodeKind::Text, Span::new(self.cursor.at, end));
        }
    }

    fn push(&mut self, kind: NodeKind, span: Span) {
        self.template.nodes.push(Node { kind, span });
    }

    fn skip_comment(&mut self) -> Result<()> {
        let opening = (self.action_start, self.cursor.at);
        let rest = self.cursor.rest();
        let length = memchr::memchr_iter(b'*', rest)
            .find(|&star| rest.get(star + 1) == Some(&b'/'))
            .ok_or_else(|| syntax_error("this comment is never closed", opening.0, opening.1))?;
        self.cursor.at += length + 2;
        if !self.cursor.is_at_action_end() {
            let error = syntax_error(
                "the comment ends before the action does",
                self.cursor.at - 2,
                self.cursor.at,
            );
            return Err(error.with_help("end a comment with `*/}}` or `*/ -}}`"));
        }
        self.close_action().map(drop)
    }

    /// Reads the closing braces and the white space that they trim. Gives the action's span.
    fn close_action(&mut self) -> Result<Span> {
        self.cursor.skip_spaces();
        if !self.cursor.is_at_action_end() {
            return Err(self.unexpected());
        }
        let trims = self.cursor.peek() != Some(b'}');
        self.cursor.at += if trims { 4 } else { 2 };
        let span = Span::new(self.action_start, self.cursor.at);
        if trims {
            self.cursor.skip_while(is_space);
        }
        Ok(span)
    }

    fn is_blank(&self, body: Span) -> bool {
        let mut index = body.start;
        while index < body.end {
            let Node { kind, span } = self.template.nodes[index as usize];
            index = match kind {
                NodeKind::Define { end } => end,
                NodeKind::Text
                    if unicode::chars(span.of(self.cursor.text)).all(char::is_whitespace) =>
                {
                    index + 1
                }
                _ => return false,
            };
        }
        true
    }

    /// The error for whatever stands at the cursor.
    #[cold]
    fn unexpected(&self) -> Error {
        let Cursor { at, .. } = self.cursor;
        let rest = self.cursor.rest();
        let Some(found) = unicode::chars(rest).next().filter(|_| !rest.starts_with(b"{{")) else {
            return syntax_error(
                "this action is never closed",
                self.action_start,
                self.action_start + 2,
            )
            .with_help("end it with `}}`");
        };
        let end = (at + found.len_utf8()).min(self.cursor.text.len());
        let error =
            syntax_error(format!("unexpected `{}` in this action", found.escape_debug()), at, end);
        match hint(rest) {
            Some(help) => error.with_help(help),
            None => error,
        }
    }
}

/// Help for syntax that comes from other languages.
fn hint(rest: &[u8]) -> Option<&'static str> {
    Some(match rest {
        [b'-', b'}', b'}', ..] => "a trim marker needs a space before it: ` -}}`",
        [b'-', ..] => "a key with a dash needs `index`: `index .Values \"my-key\"`",
        [b'[', ..] | [b'.', b'0'..=b'9', ..] => "pick an item with `index`: `index .Values.list 0`",
        [b'=' | b'!', b'=', ..] | [b'<' | b'>', ..] => {
            "compare with a function: `eq a b`, `ne a b`, `lt a b`"
        }
        [b'&', b'&', ..] | [b'|', b'|', ..] => {
            "combine conditions with a function: `and a b`, `or a b`"
        }
        [b'/', b'*', ..] => "a comment is an action of its own, and starts with `{{/*` or `{{- /*`",
        [b',', ..] => "separate arguments with spaces",
        [b'(', ..] => "put a space before the parenthesis",
        _ => return None,
    })
}

fn find_action(text: &[u8], mut from: usize) -> Option<usize> {
    loop {
        from += memchr(b'{', &text[from..])? + 1;
        if text.get(from) == Some(&b'{') {
            return Some(from - 1);
        }
    }
}

#[cold]
fn syntax_error(message: impl Into<String>, start: usize, end: usize) -> Error {
    Error::of_kind(ErrorKind::Syntax, message).at(Span::new(start, end))
}
