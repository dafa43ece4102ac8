//! Pipelines, commands and operands.

use super::Engine;
use crate::syntax::{Literal, Operand, PipelineId, Term, Variable};
use crate::trace::Tracer;
use crate::{Data, Error, Result, Value};

/// What a function or method is called with, before any of it is evaluated.
#[derive(Clone, Copy)]
pub(super) struct Given<'a> {
    pub operands: &'a [Operand],
    /// The value of the command before, which comes last.
    pub piped: Option<Value<'a>>,
}

impl Given<'_> {
    pub const NOTHING: Self = Self { operands: &[], piped: None };

    pub fn is_empty(&self) -> bool {
        self.operands.is_empty() && self.piped.is_none()
    }
}

impl<'a, T: Tracer<'a>> Engine<'a, '_, T> {
    pub(super) fn eval_pipeline(&mut self, id: PipelineId, dot: Value<'a>) -> Result<Value<'a>> {
        let template = self.file.template;
        let pipeline = template.pipeline(id);
        let mut rest = pipeline.operands.of(&template.operands);
        let mut piped = None;
        while let [head, tail @ ..] = rest {
            let operands;
            (operands, rest) = tail.split_at(head.arguments as usize);
            if matches!(head.term, Term::Literal(Literal::Nil)) {
                return Err(Error::new("nil is not a command").at(head.span));
            }
            piped = Some(unboxed(self.eval_command(head, &Given { operands, piped }, dot)?));
        }
        let value = piped.unwrap_or(Value::NIL);
        for target in pipeline.targets.into_iter().flatten() {
            self.set_variable(target, value)?;
        }
        Ok(value)
    }

    #[inline]
    pub(super) fn eval_operand(&mut self, operand: &Operand, dot: Value<'a>) -> Result<Value<'a>> {
        self.eval_command(operand, &Given::NOTHING, dot)
    }

    /// The arguments go to the last field if there are fields, and otherwise to the term.
    fn eval_command(
        &mut self,
        head: &Operand,
        given: &Given<'a>,
        dot: Value<'a>,
    ) -> Result<Value<'a>> {
        if !head.has_fields() {
            return self.eval_term(head, given, dot);
        }
        let receiver = match head.term {
            Term::Dot => dot,
            _ => self.eval_term(head, &Given::NOTHING, dot)?,
        };
        self.eval_fields(receiver, head, given, dot)
    }

    #[inline]
    fn eval_term(
        &mut self,
        operand: &Operand,
        given: &Given<'a>,
        dot: Value<'a>,
    ) -> Result<Value<'a>> {
        let span = operand.term_span();
        match operand.term {
            Term::Function(callee) => self.eval_call(callee, span, given, dot),
            _ if !given.is_empty() => Err(Error::new(format!(
                "`{}` is not a function, but is given arguments",
                self.excerpt(span)
            ))),
            Term::Dot => Ok(dot),
            Term::Variable(variable) => self.variable(variable),
            Term::Parenthesised(pipeline) => {
                self.nested(|engine| engine.eval_pipeline(pipeline, dot))
            }
            Term::Literal(literal) => self
                .eval_literal(literal)
                .map(|data| Value { data, origin: self.site(span).origin() }),
        }
        .map_err(|error| error.at(span))
    }

    #[inline]
    fn eval_literal(&self, literal: Literal) -> Result<Data<'a>> {
        let template = self.file.template;
        Ok(match literal {
            Literal::Nil => Data::NoValue,
            Literal::Bool(truth) => Data::Bool(truth),
            Literal::Int(number) => Value::int(number).data,
            Literal::Overflow => return Err(Error::new("the number overflows int")),
            Literal::Float(number) => Data::Float(number),
            Literal::Complex(index) => {
                let (real, imaginary) = template.complex_numbers[index as usize];
                Data::Complex(real, imaginary)
            }
            Literal::String(text) => Data::Str(template.content(text, self.file.text)),
        })
    }

    pub(super) fn variable(&self, variable: Variable) -> Result<Value<'a>> {
        match variable {
            Variable::Slot(slot) => self.variables.get(self.frame + slot as usize).copied(),
            Variable::Undefined => None,
        }
        .ok_or_else(undefined_variable)
    }

    pub(super) fn set_variable(&mut self, variable: Variable, value: Value<'a>) -> Result<()> {
        let Variable::Slot(slot) = variable else {
            return Err(undefined_variable());
        };
        let index = self.frame + slot as usize;
        if index >= self.variables.len() {
            // Deep recursion in a definition with many variables adds up.
            self.cx.check_room(index * size_of::<Value<'_>>())?;
            self.cx.spend(index - self.variables.len())?;
            self.variables.resize(index + 1, value);
        }
        self.variables[index] = value;
        Ok(())
    }
}

/// A value taken out of its `interface {}`, which leaves a nil with no type at all.
#[inline]
pub(super) fn unboxed(value: Value<'_>) -> Value<'_> {
    match value.data {
        Data::Nil => Value { data: Data::NoValue, ..value },
        _ => value,
    }
}

#[cold]
fn undefined_variable() -> Error {
    Error::new("undefined variable")
        .with_help("declare it with `:=` before it is used or assigned with `=`")
}
