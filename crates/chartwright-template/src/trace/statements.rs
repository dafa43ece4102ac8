//! A parsed template as a tree to read, for analyses that render nothing.

use std::ops::Range;

use crate::Template;
use crate::syntax::{self, Keyword, Literal, NodeKind, PipelineId, Span};

#[derive(Clone, Copy)]
struct Parsed<'t> {
    template: &'t Template,
    text: &'t [u8],
}

/// The statements of a file, a definition or a branch, without the definitions among them.
#[derive(Clone)]
pub struct Statements<'t> {
    parsed: Parsed<'t>,
    nodes: Span,
}

/// Text, an action or a block.
pub struct Statement<'t> {
    /// The text that is left after trimming, or the opening action with its braces.
    pub bytes: Range<usize>,
    /// What it does.
    pub kind: StatementKind<'t>,
}

/// What a [`Statement`] does.
pub enum StatementKind<'t> {
    /// Prints this.
    Text(&'t [u8]),
    /// Prints the pipeline's value, unless the pipeline sets a variable.
    Action(Pipeline<'t>),
    /// An `if`, `with` or `range`.
    Block(Block<'t>),
    /// A `template` action, with the name and the argument.
    Call(&'t [u8], Option<Pipeline<'t>>),
    /// `break` or `continue`.
    Jump,
}

/// An `if`, `with` or `range`.
pub struct Block<'t> {
    /// Which of them.
    pub keyword: Keyword,
    /// What follows the keyword.
    pub condition: Pipeline<'t>,
    /// What runs if that is not empty.
    pub body: Statements<'t>,
    /// The `else` part.
    pub otherwise: Statements<'t>,
}

/// Commands that are joined by `|`.
#[derive(Clone, Copy)]
pub struct Pipeline<'t> {
    parsed: Parsed<'t>,
    pipeline: &'t syntax::Pipeline,
}

/// An operand with its arguments, if it has any.
#[derive(Clone, Copy)]
pub struct Command<'t> {
    /// The first operand.
    pub head: Operand<'t>,
    arguments: &'t [syntax::Operand],
}

/// A term and the chain of fields after it.
#[derive(Clone, Copy)]
pub struct Operand<'t> {
    parsed: Parsed<'t>,
    operand: &'t syntax::Operand,
}

/// What an [`Operand`] starts with.
#[derive(Clone, Copy)]
pub enum Term<'t> {
    /// `.`, written or implied.
    Dot,
    /// The slot of a variable, if it is defined. That of `$` is 0.
    Variable(Option<usize>),
    /// The name of a function.
    Function(&'t [u8]),
    /// A pipeline in parentheses.
    Parenthesised(Pipeline<'t>),
    /// The content of a string literal.
    String(&'t [u8]),
    /// `true` or `false`.
    Bool(bool),
    /// A number or `nil`.
    OtherLiteral,
}

impl Template {
    /// What runs when the file with this `text` does.
    pub fn statements<'t>(&'t self, text: &'t [u8]) -> Statements<'t> {
        let parsed = Parsed { template: self, text };
        Statements { parsed, nodes: Span::new(0, self.nodes.len()) }
    }

    /// The name and the body of each definition, also of the blank ones.
    pub fn defined_statements<'t>(
        &'t self,
        text: &'t [u8],
    ) -> impl Iterator<Item = (&'t [u8], Statements<'t>)> {
        let parsed = Parsed { template: self, text };
        let definitions = self.definitions.iter();
        definitions
            .map(move |it| (self.content(it.name, text), Statements { parsed, nodes: it.body }))
    }
}

impl<'t> Parsed<'t> {
    fn pipeline(self, id: PipelineId) -> Pipeline<'t> {
        Pipeline { parsed: self, pipeline: self.template.pipeline(id) }
    }
}

impl<'t> Iterator for Statements<'t> {
    type Item = Statement<'t>;

    fn next(&mut self) -> Option<Statement<'t>> {
        let parsed = self.parsed;
        while self.nodes.start < self.nodes.end {
            let node = parsed.template.nodes[self.nodes.start as usize];
            self.nodes.start += 1;
            let kind = match node.kind {
                NodeKind::Text => StatementKind::Text(node.span.of(parsed.text)),
                NodeKind::Action(pipeline) => StatementKind::Action(parsed.pipeline(pipeline)),
                NodeKind::Control(control) => {
                    let part = |start, end| Statements { parsed, nodes: Span { start, end } };
                    let start = std::mem::replace(&mut self.nodes.start, control.end);
                    StatementKind::Block(Block {
                        keyword: control.keyword,
                        condition: parsed.pipeline(control.pipeline),
                        body: part(start, control.otherwise),
                        otherwise: part(control.otherwise, control.end),
                    })
                }
                NodeKind::Call { name, argument } => StatementKind::Call(
                    parsed.template.content(name, parsed.text),
                    argument.map(|it| parsed.pipeline(it)),
                ),
                NodeKind::Break | NodeKind::Continue => StatementKind::Jump,
                NodeKind::Define { end } => {
                    self.nodes.start = end;
                    continue;
                }
                NodeKind::Inherit { .. } => continue,
            };
            return Some(Statement { bytes: node.span.range(), kind });
        }
        None
    }
}

impl<'t> Pipeline<'t> {
    /// Its commands, in order.
    pub fn commands(self) -> impl Iterator<Item = Command<'t>> {
        let mut rest = self.pipeline.operands.of(&self.parsed.template.operands);
        std::iter::from_fn(move || {
            let (operand, tail) = rest.split_first()?;
            let arguments;
            (arguments, rest) = tail.split_at(operand.arguments as usize);
            Some(Command { head: Operand { parsed: self.parsed, operand }, arguments })
        })
    }

    /// The slots of the variables that it sets.
    pub fn targets(self) -> [Option<usize>; 2] {
        self.pipeline.targets.map(|target| target?.slot())
    }

    /// Whether it sets them with `:=`, and not with `=`.
    pub fn declares(self) -> bool {
        self.parsed.text[..self.bytes().start].trim_ascii_end().ends_with(b":=")
    }

    /// Where its commands are written.
    pub fn bytes(self) -> Range<usize> {
        self.parsed.template.span_of(self.pipeline).range()
    }
}

impl<'t> Command<'t> {
    /// The operands after the head.
    pub fn arguments(self) -> impl Iterator<Item = Operand<'t>> {
        self.arguments.iter().map(move |operand| Operand { parsed: self.head.parsed, operand })
    }
}

impl<'t> Operand<'t> {
    /// What it starts with.
    pub fn term(self) -> Term<'t> {
        let Parsed { template, text } = self.parsed;
        match self.operand.term {
            syntax::Term::Dot => Term::Dot,
            syntax::Term::Variable(variable) => Term::Variable(variable.slot()),
            syntax::Term::Function(_) => Term::Function(self.operand.term_span().of(text)),
            syntax::Term::Parenthesised(id) => Term::Parenthesised(self.parsed.pipeline(id)),
            syntax::Term::Literal(Literal::Bool(value)) => Term::Bool(value),
            syntax::Term::Literal(_) => {
                template.string(self.operand, text).map_or(Term::OtherLiteral, Term::String)
            }
        }
    }

    /// Each key of the chain, with its offset.
    pub fn fields(self) -> impl Iterator<Item = (usize, &'t [u8])> {
        let chain = Span { start: self.operand.fields_start, end: self.operand.span.end };
        let mut end = chain.start as usize;
        chain.of(self.parsed.text).split(|&byte| byte == b'.').skip(1).map(move |key| {
            end += 1 + key.len();
            (end - key.len(), key)
        })
    }

    /// Where it is written.
    pub fn bytes(self) -> Range<usize> {
        self.operand.span.range()
    }
}
