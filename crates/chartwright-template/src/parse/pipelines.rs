//! Pipelines, their commands and their operands.

use chartwright_yaml::stack;

use super::cursor::is_space;
use super::{Parser, syntax_error};
use crate::context::with_stack;
use crate::syntax::{
    Callee, Literal, NodeKind, Operand, Pipeline, PipelineId, Span, Term, Variable,
};
use crate::{Result, functions};

/// Go's own bound.
const DEEPEST_PARENTHESES: usize = stack::allowed_depth(10_000, stack::FIXED_DATA_DEPTH);

/// The variables before a pipeline's `:=` or `=`.
#[derive(Default)]
struct Targets<'t> {
    names: [Option<&'t [u8]>; 2],
    assigns: bool,
}

impl<'t> Parser<'t> {
    /// Reads up to the closing braces or parenthesis, and leaves those.
    pub(super) fn parse_pipeline(&mut self, most_targets: usize) -> Result<PipelineId> {
        self.cursor.skip_spaces();
        let targets = match self.cursor.peek() {
            Some(b'$') => self.parse_targets(most_targets)?,
            _ => Targets::default(),
        };
        let first = self.pending_operands.len();
        while !self.is_at_pipeline_end()
            && self.parse_command(self.pending_operands.len() > first)?
        {}
        let operands = &self.pending_operands[first..];
        let Some(span) = Operand::joint_span(operands) else {
            return Err(syntax_error("a value is missing here", self.action_start, self.cursor.at));
        };
        let start = self.template.operands.len();
        self.template.operands.extend_from_slice(operands);
        self.pending_operands.truncate(first);

        // Declared only now, so that `$x := add $x 1` reads the outer `$x`.
        let targets = targets.names.map(|name| {
            name.map(|name| {
                if targets.assigns { self.scope.mention(name) } else { self.declare(name, span) }
            })
        });
        let operands = Span::new(start, self.template.operands.len());
        self.template.pipelines.push(Pipeline { operands, targets });
        Ok(PipelineId(self.template.pipelines.len() as u32 - 1))
    }

    fn declare(&mut self, name: &'t [u8], span: Span) -> Variable {
        let hidden = if self.parentheses > 0 { self.scope.resolve(name) } else { None };
        let declared = self.scope.declare(name);
        if let Some(hidden) = hidden.filter(|&it| it != Variable::UNDEFINED) {
            self.push(NodeKind::Inherit { hidden, declared }, span);
        }
        declared
    }

    fn is_at_pipeline_end(&self) -> bool {
        self.cursor.peek() == Some(b')') || self.cursor.is_at_action_end()
    }

    fn parse_targets(&mut self, most: usize) -> Result<Targets<'t>> {
        let mut targets = Targets::default();
        for index in 0..most {
            let before = self.cursor;
            if !self.cursor.eat(b"$") {
                return Err(self.unexpected());
            }
            let name = self.parse_word()?;
            self.cursor.skip_spaces();
            targets.assigns = self.cursor.eat(b"=");
            let is_last = targets.assigns || self.cursor.eat(b":=");
            if !is_last && !self.cursor.eat(b",") {
                self.cursor = before;
                return Ok(targets);
            }
            targets.names[index] = Some(name);
            self.scope.mention(name);
            self.cursor.skip_spaces();
            if is_last {
                return Ok(targets);
            }
        }
        let error =
            syntax_error("too many variables are declared here", self.action_start, self.cursor.at);
        Err(error.with_help("`range` declares up to two, and anything else one"))
    }

    /// Reads a command, and answers whether it has also read a `|` after it.
    fn parse_command(&mut self, is_piped_into: bool) -> Result<bool> {
        let head = self.pending_operands.len();
        let has_pipe = loop {
            let operand = self.parse_operand()?;
            self.pending_operands.push(operand);
            let has_space = self.cursor.peek().is_some_and(is_space);
            self.cursor.skip_spaces();
            if self.is_at_pipeline_end() {
                break false;
            }
            if self.cursor.eat(b"|") {
                self.cursor.skip_spaces();
                break true;
            }
            if !has_space {
                return Err(self.unexpected());
            }
        };
        let arguments = self.pending_operands.len() - head - 1;
        let head = &mut self.pending_operands[head];
        head.arguments = arguments as u32;
        if is_piped_into && !head.has_fields() && matches!(head.term, Term::Dot | Term::Literal(_))
        {
            let span = head.span.range();
            return Err(syntax_error(
                "only a function or method can follow `|`",
                span.start,
                span.end,
            ));
        }
        Ok(has_pipe)
    }

    fn parse_operand(&mut self) -> Result<Operand> {
        let start = self.cursor.at;
        let term = if self.cursor.is_at_field() { Term::Dot } else { self.parse_term()? };
        let fields_start = self.cursor.at;
        let takes_fields = fields_start == start || !matches!(term, Term::Dot | Term::Literal(_));
        if takes_fields && self.cursor.is_at_field() {
            self.skip_fields()?;
        }
        Ok(Operand {
            term,
            span: Span::new(start, self.cursor.at),
            fields_start: fields_start as u32,
            arguments: 0,
        })
    }

    #[inline]
    fn skip_fields(&mut self) -> Result<()> {
        loop {
            self.cursor.at += 1;
            self.cursor.skip_word();
            if !self.cursor.is_at_field() {
                return if self.cursor.is_at_word_end() { Ok(()) } else { Err(self.unexpected()) };
            }
        }
    }

    fn parse_term(&mut self) -> Result<Term> {
        Ok(match self.cursor.rest() {
            [b'"' | b'`', ..] => Term::Literal(self.parse_string_literal()?),
            [b'$', ..] => Term::Variable(self.parse_variable()?),
            [b'(', ..] => Term::Parenthesised(self.parse_parenthesised()?),
            [b'\'', ..] => Term::Literal(self.parse_character()?),
            [b'+' | b'-' | b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
                Term::Literal(self.parse_number()?)
            }
            [b'.', ..] => {
                self.cursor.at += 1;
                Term::Dot
            }
            _ => self.parse_identifier()?,
        })
    }

    #[inline]
    fn parse_word(&mut self) -> Result<&'t [u8]> {
        let word = self.cursor.word();
        if self.cursor.is_at_word_end() { Ok(word) } else { Err(self.unexpected()) }
    }

    fn parse_variable(&mut self) -> Result<Variable> {
        let start = self.cursor.at;
        self.cursor.at += 1;
        let name = self.parse_word()?;
        self.scope.resolve(name).ok_or_else(|| {
            let message = format!("undefined variable \"${}\"", String::from_utf8_lossy(name));
            syntax_error(message, start, self.cursor.at)
                .with_help("a variable lives until the `end` of its block, and does not enter a `define` or `tpl`")
        })
    }

    fn parse_parenthesised(&mut self) -> Result<PipelineId> {
        let start = self.cursor.at;
        if self.parentheses >= DEEPEST_PARENTHESES {
            return Err(syntax_error(
                format!("parentheses nest more than {DEEPEST_PARENTHESES} deep"),
                start,
                start + 1,
            ));
        }
        self.cursor.at += 1;
        self.parentheses += 1;
        let pipeline = with_stack(self.parentheses, || self.parse_pipeline(1))?;
        self.parentheses -= 1;
        if self.cursor.eat(b")") {
            Ok(pipeline)
        } else {
            Err(syntax_error("this parenthesis is never closed", start, start + 1))
        }
    }

    fn parse_identifier(&mut self) -> Result<Term> {
        let start = self.cursor.at;
        Ok(match self.parse_word()? {
            b"" => return Err(self.unexpected()),
            b"true" => Term::Literal(Literal::Bool(true)),
            b"false" => Term::Literal(Literal::Bool(false)),
            b"nil" => Term::Literal(Literal::Nil),
            name => Term::Function(self.resolve_function(name, start)?),
        })
    }

    fn resolve_function(&mut self, name: &[u8], start: usize) -> Result<Callee> {
        let callee = functions::find(name).unwrap_or(Callee::Host);
        let is_certain = match callee {
            Callee::Plain(id) => id.function().exists_everywhere(),
            Callee::Host if is_keyword(name) => {
                let message = format!("`{}` can only start an action", name.escape_ascii());
                return Err(syntax_error(message, start, self.cursor.at));
            }
            Callee::Host => false,
            Callee::And | Callee::Or | Callee::Include | Callee::Tpl => true,
        };
        if !is_certain {
            self.template.uncertain_functions.push(Span::new(start, self.cursor.at));
        }
        Ok(callee)
    }
}

fn is_keyword(word: &[u8]) -> bool {
    matches!(
        word,
        b"block"
            | b"break"
            | b"continue"
            | b"define"
            | b"else"
            | b"end"
            | b"if"
            | b"range"
            | b"template"
            | b"with"
    )
}
