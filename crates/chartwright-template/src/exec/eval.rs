//! Pipelines, commands and operands.
//!
//! Most of a render's time goes here, and much of that would go into copying values from call to
//! call. So the dot is passed by reference, and the dispatch is inlined into its three callers.

use super::Engine;
use crate::syntax::{Constant, Literal, Operand, PipelineId, Span, Term, Variable};
use crate::trace::Tracer;
use crate::{Data, Error, Result, Value};

/// What a function or method is called with, before any of it is evaluated.
pub(super) struct Given<'a, 'p> {
    pub operands: &'a [Operand],
    /// The value of the command before, which comes last.
    pub piped: Option<&'p Value<'a>>,
}

impl Given<'_, '_> {
    pub const NOTHING: Self = Self { operands: &[], piped: None };

    pub fn is_empty(&self) -> bool {
        self.operands.is_empty() && self.piped.is_none()
    }
}

impl<'a, T: Tracer<'a>> Engine<'a, '_, T> {
    pub(super) fn eval_pipeline(&mut self, id: PipelineId, dot: &Value<'a>) -> Result<Value<'a>> {
        let template = self.file.template;
        let pipeline = template.pipeline(id);
        let mut rest = pipeline.operands.of(&template.operands);
        let (mut value, mut is_piped) = (Value::NIL, false);
        while let [head, tail @ ..] = rest {
            let operands;
            (operands, rest) = tail.split_at(head.arguments as usize);
            let given = Given { operands, piped: is_piped.then_some(&value) };
            value = unboxed(self.eval_command(head, &given, dot)?);
            is_piped = true;
        }
        if let [Some(first), second] = pipeline.targets {
            self.set_variable(first, &value)?;
            second.map_or(Ok(()), |second| self.set_variable(second, &value))?;
        }
        Ok(value)
    }

    /// The arguments go to the last field if there are fields, and otherwise to the term.
    #[inline(always)]
    fn eval_command(
        &mut self,
        head: &'a Operand,
        given: &Given<'a, '_>,
        dot: &Value<'a>,
    ) -> Result<Value<'a>> {
        match head.term {
            _ if head.has_fields() => self.eval_chain(head, given, dot),
            Term::Function(callee) => self.eval_call(callee, head.span, given, dot),
            Term::Literal(Literal::Nil) => Err(Error::new("nil is not a command").at(head.span)),
            _ if given.is_empty() => self.eval_term(head, dot),
            _ => Err(self.not_a_function(head.span)),
        }
    }

    #[inline(always)]
    pub(super) fn eval_operand(
        &mut self,
        operand: &'a Operand,
        dot: &Value<'a>,
    ) -> Result<Value<'a>> {
        if operand.has_fields() {
            self.eval_chain(operand, &Given::NOTHING, dot)
        } else {
            self.eval_term(operand, dot)
        }
    }

    #[inline(always)]
    pub(super) fn eval_term(&mut self, operand: &'a Operand, dot: &Value<'a>) -> Result<Value<'a>> {
        let span = operand.term_span();
        match &operand.term {
            Term::Dot => Ok(*dot),
            Term::Literal(Literal::Verbatim) => {
                let data = Data::Str(span.unquoted().of(self.file.text));
                Ok(Value { data, origin: self.site(span).origin() })
            }
            Term::Literal(literal) => self.eval_literal(literal, span),
            Term::Variable(variable) => {
                self.variable(*variable).copied().ok_or_else(|| undefined_variable().at(span))
            }
            Term::Parenthesised(pipeline) => self.eval_parenthesised(*pipeline, span, dot),
            Term::Function(callee) => self.eval_call(*callee, span, &Given::NOTHING, dot),
        }
    }

    #[inline(never)]
    fn eval_parenthesised(
        &mut self,
        pipeline: PipelineId,
        span: Span,
        dot: &Value<'a>,
    ) -> Result<Value<'a>> {
        self.nested(|engine| engine.eval_pipeline(pipeline, dot)).map_err(|error| error.at(span))
    }

    fn eval_literal(&self, literal: &Literal, span: Span) -> Result<Value<'a>> {
        let template = self.file.template;
        let data = match *literal {
            Literal::Nil => Data::NoValue,
            Literal::Bool(truth) => Data::Bool(truth),
            Literal::Verbatim => Data::Str(span.unquoted().of(self.file.text)),
            Literal::Constant(index) => match template.constants[index as usize] {
                Constant::Int(number) => Value::int(number).data,
                Constant::Overflow => return Err(Error::new("the number overflows int").at(span)),
                Constant::Float(number) => Data::Float(number),
                Constant::Complex(real, imaginary) => Data::Complex(real, imaginary),
                Constant::Unescaped(content) => Data::Str(content.of(&template.unescaped)),
            },
        };
        Ok(Value { data, origin: self.site(span).origin() })
    }

    #[inline]
    pub(super) fn variable(&self, variable: Variable) -> Option<&Value<'a>> {
        self.variables.get(self.frame + variable.slot()?)
    }

    pub(super) fn set_variable(&mut self, variable: Variable, value: &Value<'a>) -> Result<()> {
        let index = self.frame + variable.slot().ok_or_else(undefined_variable)?;
        if index >= self.variables.len() {
            // Variables take much memory when a definition with many of them recurses deeply.
            self.cx.check_room(index * size_of::<Value<'_>>())?;
            self.cx.spend(index - self.variables.len())?;
            self.variables.resize(index + 1, *value);
        }
        self.variables[index] = *value;
        Ok(())
    }

    #[cold]
    fn not_a_function(&self, span: Span) -> Error {
        let term = self.excerpt(span);
        Error::new(format!("`{term}` is not a function, but is given arguments")).at(span)
    }
}

/// A value taken out of its `interface {}`, which leaves a nil with no type at all.
#[inline]
pub(super) fn unboxed(mut value: Value<'_>) -> Value<'_> {
    if let Data::Nil = value.data {
        value.data = Data::NoValue;
    }
    value
}

#[cold]
fn undefined_variable() -> Error {
    Error::new("undefined variable")
        .with_help("declare it with `:=` before it is used or assigned with `=`")
}
