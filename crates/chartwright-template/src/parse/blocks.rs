//! Actions that start with a keyword. Open blocks are kept on a stack, so nesting needs no recursion.

use std::mem;

use super::scope::{Mark, Scope};
use super::{Parser, syntax_error};
use crate::syntax::{Control, Definition, Keyword, NodeKind, Span, Text};
use crate::{Error, Result, format};

/// A block whose `end` has not been read yet.
pub(super) struct OpenBlock<'t> {
    node: usize,
    /// Whether `break` and `continue` are allowed inside.
    in_loop: bool,
    kind: BlockKind<'t>,
}

enum BlockKind<'t> {
    Control {
        keyword: Keyword,
        /// The variables before the action, and after it.
        outside: Mark,
        inside: Mark,
        has_else: bool,
        /// An `else if` or `else with`, whose `end` also ends the block before it.
        is_chained: bool,
    },
    Definition {
        name: Text,
        outer_scope: Box<Scope<'t>>,
    },
}

impl Parser<'_> {
    pub(super) fn parse_action(&mut self) -> Result<()> {
        self.cursor.skip_spaces();
        let before_word = self.cursor;
        let word = self.cursor.word();
        match if self.cursor.is_at_word_end() { word } else { b"" } {
            b"end" => self.parse_end(),
            b"if" => self.open_control(Keyword::If, false),
            b"with" => self.open_control(Keyword::With, false),
            b"range" => self.open_control(Keyword::Range, false),
            b"else" => self.parse_else(),
            b"define" => self.parse_define(),
            b"block" => self.parse_block(),
            b"template" => self.parse_call(),
            b"break" => self.parse_jump(NodeKind::Break, "break"),
            b"continue" => self.parse_jump(NodeKind::Continue, "continue"),
            _ => {
                self.cursor = before_word;
                let pipeline = self.parse_pipeline(1)?;
                let span = self.close_action()?;
                self.push(NodeKind::Action(pipeline), span);
                Ok(())
            }
        }
    }

    fn open_control(&mut self, keyword: Keyword, is_chained: bool) -> Result<()> {
        let outside = self.scope.mark();
        let pipeline = self.parse_pipeline(if keyword == Keyword::Range { 2 } else { 1 })?;
        let span = self.close_action()?;
        let kind = BlockKind::Control {
            keyword,
            outside,
            inside: self.scope.mark(),
            has_else: false,
            is_chained,
        };
        let in_loop = keyword == Keyword::Range || self.is_in_loop();
        self.open.push(OpenBlock { node: self.template.nodes.len(), in_loop, kind });
        self.push(NodeKind::Control(Control { keyword, pipeline, otherwise: 0, end: 0 }), span);
        Ok(())
    }

    fn is_in_loop(&self) -> bool {
        self.open.last().is_some_and(|block| block.in_loop)
    }

    fn parse_else(&mut self) -> Result<()> {
        let in_outer_loop = self.open.iter().nth_back(1).is_some_and(|block| block.in_loop);
        let (keyword, node) = match self.open.last_mut() {
            Some(OpenBlock {
                node,
                in_loop,
                kind: BlockKind::Control { keyword, inside, has_else, .. },
            }) => {
                if mem::replace(has_else, true) {
                    return Err(self.misplaced("this block already has an `else`"));
                }
                *in_loop = in_outer_loop;
                self.scope.demote(*inside);
                (*keyword, *node)
            }
            _ => return Err(self.misplaced("this `else` has no `if`, `with` or `range`")),
        };
        let here = self.template.nodes.len() as u32;
        if let NodeKind::Control(control) = &mut self.template.nodes[node].kind {
            control.otherwise = here;
        }
        self.parse_else_condition(keyword)
    }

    fn parse_else_condition(&mut self, keyword: Keyword) -> Result<()> {
        self.cursor.skip_spaces();
        let before_word = self.cursor;
        let word = self.cursor.word();
        if !matches!(word, b"if" | b"with") || !self.cursor.is_at_word_end() {
            self.cursor = before_word;
            return self.close_action().map(drop);
        }
        if word != keyword.as_str().as_bytes() {
            let message =
                format!("`else {}` cannot follow `{}`", word.escape_ascii(), keyword.as_str());
            return Err(self
                .misplaced(message)
                .with_help("nest it in a plain `else`, with an `end` of its own"));
        }
        self.open_control(keyword, true)
    }

    fn parse_end(&mut self) -> Result<()> {
        let span = self.close_action()?;
        let end = self.template.nodes.len() as u32;
        loop {
            let Some(OpenBlock { node, kind, .. }) = self.open.pop() else {
                return Err(syntax_error(
                    "this `end` has no block to end",
                    span.range().start,
                    span.range().end,
                ));
            };
            match kind {
                BlockKind::Control { outside, has_else, is_chained, .. } => {
                    self.scope.restore(outside);
                    if let NodeKind::Control(control) = &mut self.template.nodes[node].kind {
                        control.end = end;
                        control.otherwise = if has_else { control.otherwise } else { end };
                    }
                    if !is_chained {
                        return Ok(());
                    }
                }
                BlockKind::Definition { name, outer_scope } => {
                    self.scope = *outer_scope;
                    return self.close_definition(name, node);
                }
            }
        }
    }

    fn parse_define(&mut self) -> Result<()> {
        if let Some(error) = self.missing_end() {
            return Err(
                error.with_help("a `define` follows, and it cannot stand inside another block")
            );
        }
        let name = self.parse_name()?;
        let span = self.close_action()?;
        self.open_definition(name, span);
        Ok(())
    }

    fn parse_block(&mut self) -> Result<()> {
        let name = self.parse_name()?;
        let argument = Some(self.parse_pipeline(1)?);
        let span = self.close_action()?;
        self.push(NodeKind::Call { name, argument }, span);
        self.open_definition(name, span);
        Ok(())
    }

    fn parse_call(&mut self) -> Result<()> {
        let name = self.parse_name()?;
        self.cursor.skip_spaces();
        let argument =
            if self.cursor.is_at_action_end() { None } else { Some(self.parse_pipeline(1)?) };
        let span = self.close_action()?;
        self.push(NodeKind::Call { name, argument }, span);
        Ok(())
    }

    fn parse_name(&mut self) -> Result<Text> {
        self.cursor.skip_spaces();
        match self.cursor.peek() {
            Some(b'"' | b'`') => self.parse_string(),
            _ => Err(self
                .misplaced("the name of a template must follow, in quotes")
                .with_help("only `include` takes a computed name")),
        }
    }

    fn open_definition(&mut self, name: Text, span: Span) {
        let kind =
            BlockKind::Definition { name, outer_scope: Box::new(mem::take(&mut self.scope)) };
        self.open.push(OpenBlock { node: self.template.nodes.len(), in_loop: false, kind });
        self.push(NodeKind::Define { end: 0 }, span);
    }

    fn close_definition(&mut self, name: Text, node: usize) -> Result<()> {
        let body = Span::new(node + 1, self.template.nodes.len());
        self.template.nodes[node].kind = NodeKind::Define { end: body.end };
        let is_blank = self.is_blank(body);
        let content = self.template.content(name, self.cursor.text);
        let count = self.template.definitions.len();
        let place = *self.defined.entry(content.to_vec()).or_insert(count);
        let definition = Definition { name, body, is_blank };
        match self.template.definitions.get(place) {
            None => self.template.definitions.push(definition),
            Some(earlier) if earlier.is_blank => self.template.definitions[place] = definition,
            Some(_) if is_blank => {}
            Some(_) => {
                let action = self.template.nodes[node].span.range();
                let message =
                    format!("template {} is defined twice in this file", format::quoted(content));
                return Err(syntax_error(message, action.start, action.end));
            }
        }
        Ok(())
    }

    fn parse_jump(&mut self, kind: NodeKind, word: &str) -> Result<()> {
        if !self.is_in_loop() {
            return Err(self.misplaced(format!("`{word}` is outside the body of a `range`")));
        }
        let span = self.close_action()?;
        self.push(kind, span);
        Ok(())
    }

    pub(super) fn expect_no_open_block(&self) -> Result<()> {
        self.missing_end()
            .map_or(Ok(()), |error| Err(error.with_help("add `{{ end }}` where the block stops")))
    }

    /// The error for the innermost block, if one is open.
    fn missing_end(&self) -> Option<Error> {
        let (word, node) = self.open.iter().rev().find_map(|block| match block.kind {
            BlockKind::Control { is_chained: true, .. } => None,
            BlockKind::Control { keyword, .. } => Some((keyword.as_str(), block.node)),
            BlockKind::Definition { .. } => Some(("define", block.node)),
        })?;
        let action = self.template.nodes[node].span.range();
        Some(syntax_error(format!("this `{word}` has no `end`"), action.start, action.end))
    }

    /// An error about the action as far as it has been read.
    fn misplaced(&self, message: impl Into<String>) -> Error {
        syntax_error(message, self.action_start, self.cursor.at)
    }
}
