//! A parsed template: flat vectors that point into each other and into the text.
//!
//! It holds no text and no name, so one parse serves every file with the same content. Its parts are
//! small, because fresh memory costs a short process more than parsing does.

use std::num::NonZero;
use std::ops::Range;

use crate::functions::FunctionId;

/// A parsed template file. It is of use only together with its text.
pub struct Template {
    /// In the order of the text. A block's node is followed by the nodes inside it.
    pub(crate) nodes: Vec<Node>,
    pub(crate) pipelines: Vec<Pipeline>,
    pub(crate) operands: Vec<Operand>,
    /// The content of the string literals that have escapes.
    pub(crate) unescaped: Vec<u8>,
    pub(crate) constants: Vec<Constant>,
    pub(crate) definitions: Vec<Definition>,
    /// The names of called functions whose existence depends on the render.
    pub(crate) uncertain_functions: Vec<Span>,
    /// Whether there is only white space outside the definitions.
    pub(crate) is_blank: bool,
}

/// A run of bytes in a text, or of items in one of a [`Template`]'s vectors.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: u32,
    pub end: u32,
}

/// What `define` or `block` defines.
pub(crate) struct Definition {
    pub name: Text,
    pub body: Span,
    /// A blank definition never replaces another.
    pub is_blank: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub kind: NodeKind,
    /// The text that is printed, or the action with its braces.
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(crate) enum NodeKind {
    Text,
    /// Prints the pipeline's value, unless the pipeline sets a variable.
    Action(PipelineId),
    Control(Control),
    Call {
        name: Text,
        argument: Option<PipelineId>,
    },
    /// A definition, which is skipped when the file runs.
    Define {
        end: u32,
    },
    /// Gives a variable that is declared in parentheses the value of the one it hides, because
    /// `and` or `or` may skip the declaration.
    Inherit {
        hidden: Variable,
        declared: Variable,
    },
    Break,
    Continue,
}

/// The body runs from the next node up to `otherwise`, and the `else` part from there to `end`.
#[derive(Clone, Copy)]
pub(crate) struct Control {
    pub keyword: Keyword,
    pub pipeline: PipelineId,
    pub otherwise: u32,
    pub end: u32,
}

/// The keyword of a block that may have an `else` part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Keyword {
    /// `if`
    If,
    /// `with`
    With,
    /// `range`
    Range,
}

#[derive(Clone, Copy)]
pub(crate) struct PipelineId(pub u32);

#[derive(Clone, Copy)]
pub(crate) struct Pipeline {
    /// Its commands, one after the other: each is a head operand and that operand's arguments.
    pub operands: Span,
    /// The variables that it declares or assigns.
    pub targets: [Option<Variable>; 2],
}

/// A place in the frame of the running definition, counted from 1.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Variable(NonZero<u32>);

#[derive(Clone, Copy)]
pub(crate) struct Operand {
    pub term: Term,
    pub span: Span,
    /// Where the chain `.a.b` starts, which runs to the end of the span and may be empty.
    pub fields_start: u32,
    /// For the head of a command, how many operands after it are its arguments.
    pub arguments: u32,
}

#[derive(Clone, Copy)]
pub(crate) enum Term {
    Dot,
    Variable(Variable),
    Function(Callee),
    Parenthesised(PipelineId),
    Literal(Literal),
}

#[derive(Clone, Copy)]
pub(crate) enum Literal {
    Nil,
    Bool(bool),
    /// A string that is what stands between its quotes.
    Verbatim,
    /// A place among the template's constants.
    Constant(u32),
}

/// A literal that is too large for an [`Operand`].
#[derive(Clone, Copy)]
pub(crate) enum Constant {
    Int(i64),
    /// A whole number that only an unsigned type could hold.
    Overflow,
    Float(f64),
    Complex(f64, f64),
    Unescaped(Span),
}

#[derive(Clone, Copy)]
pub(crate) enum Callee {
    Plain(FunctionId),
    And,
    Or,
    Include,
    Tpl,
    /// One of the host's, found by name when it is called.
    Host,
}

/// The content of a string literal.
#[derive(Clone, Copy)]
pub(crate) enum Text {
    Verbatim(Span),
    Unescaped(Span),
}

impl Span {
    /// Sizes fit: [`Template::parse`] refuses a text of 4 GiB.
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn of<T>(self, items: &[T]) -> &[T] {
        &items[self.range()]
    }

    pub fn unquoted(self) -> Self {
        Self { start: self.start + 1, end: self.end - 1 }
    }
}

impl Variable {
    /// `$`, in slot 0.
    pub const ROOT: Self = Self(NonZero::<u32>::MIN);
    /// Known well enough to parse, but an error when it is reached.
    pub const UNDEFINED: Self = Self(NonZero::<u32>::MAX);

    pub fn in_slot(slot: usize) -> Self {
        Self(Self::ROOT.0.saturating_add(slot as u32))
    }

    pub fn slot(self) -> Option<usize> {
        (self != Self::UNDEFINED).then_some(self.0.get() as usize - 1)
    }
}

impl Operand {
    pub fn joint_span(operands: &[Self]) -> Option<Span> {
        Some(Span { start: operands.first()?.span.start, end: operands.last()?.span.end })
    }

    pub fn term_span(&self) -> Span {
        Span { start: self.span.start, end: self.fields_start }
    }

    pub fn has_fields(&self) -> bool {
        self.fields_start < self.span.end
    }
}

impl Keyword {
    /// The word itself.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::If => "if",
            Self::With => "with",
            Self::Range => "range",
        }
    }
}

impl Template {
    pub(crate) const EMPTY: &'static Self = &Self {
        nodes: Vec::new(),
        pipelines: Vec::new(),
        operands: Vec::new(),
        unescaped: Vec::new(),
        constants: Vec::new(),
        definitions: Vec::new(),
        uncertain_functions: Vec::new(),
        is_blank: true,
    };

    /// Each branch of an `if`, `with` or `range`: the number of its node, its offset, and whether
    /// it enters the body. A `range` has a second branch only if it has an `else`.
    pub fn branches(&self) -> impl Iterator<Item = (u32, u32, bool)> {
        (0..).zip(&self.nodes).flat_map(|(index, node)| {
            let count = match node.kind {
                NodeKind::Control(it) if it.keyword == Keyword::Range && it.otherwise == it.end => {
                    1
                }
                NodeKind::Control(_) => 2,
                _ => 0,
            };
            [true, false]
                .into_iter()
                .take(count)
                .map(move |enters| (index, node.span.start, enters))
        })
    }

    pub(crate) fn size_in_memory(&self) -> usize {
        self.nodes.capacity() * size_of::<Node>()
            + self.pipelines.capacity() * size_of::<Pipeline>()
            + self.operands.capacity() * size_of::<Operand>()
            + self.constants.capacity() * size_of::<Constant>()
            + self.unescaped.capacity()
    }

    pub(crate) fn pipeline(&self, id: PipelineId) -> &Pipeline {
        &self.pipelines[id.0 as usize]
    }

    /// Where the pipeline's commands are written.
    pub(crate) fn span_of(&self, pipeline: &Pipeline) -> Span {
        Operand::joint_span(pipeline.operands.of(&self.operands)).unwrap_or_default()
    }

    /// The content of the operand, if it is a string literal.
    pub(crate) fn string<'a>(&'a self, operand: &Operand, text: &'a [u8]) -> Option<&'a [u8]> {
        match operand.term {
            Term::Literal(Literal::Verbatim) => Some(operand.span.unquoted().of(text)),
            Term::Literal(Literal::Constant(index)) => match self.constants[index as usize] {
                Constant::Unescaped(span) => Some(span.of(&self.unescaped)),
                _ => None,
            },
            _ => None,
        }
    }

    pub(crate) fn content<'a>(&'a self, literal: Text, text: &'a [u8]) -> &'a [u8] {
        match literal {
            Text::Verbatim(span) => span.of(text),
            Text::Unescaped(span) => span.of(&self.unescaped),
        }
    }
}

const _: () = assert!(size_of::<Operand>() == 24 && size_of::<Pipeline>() == 16);
