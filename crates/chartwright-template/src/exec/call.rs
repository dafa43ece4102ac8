//! Calls of functions and methods, and the functions that need the engine itself.

use memchr::memmem;

use super::eval::{Given, unboxed};
use super::namespace::Definition;
use super::walk::leaving;
use super::{Engine, File};
use crate::syntax::{Callee, Operand, Span, Term};
use crate::trace::Tracer;
use crate::{Arguments, Error, ErrorKind, Function, Parameter, Result, Str, Template, Value};

/// How many times larger than its text a parse can be.
const PARSE_SIZE_FACTOR: usize = 16;

/// The cost of a call and of entering a definition, in steps.
const CALL_STEPS: usize = 2;
const DEFINITION_STEPS: usize = 4;

/// A call whose arguments lie on the engine's stack.
#[derive(Clone, Copy)]
struct Call<'a> {
    name: Span,
    operands: &'a [Operand],
    /// Where its arguments start on the stack, and where those from `operands` do.
    first: usize,
    first_operand: usize,
    literals: u64,
}

impl<'a, T: Tracer<'a>> Engine<'a, '_, T> {
    pub(super) fn eval_call(
        &mut self,
        callee: Callee,
        name: Span,
        given: &Given<'a>,
        dot: Value<'a>,
    ) -> Result<Value<'a>> {
        if let Callee::And | Callee::Or = callee {
            return self.eval_logic(matches!(callee, Callee::Or), given, dot);
        }
        let call = self.eval_arguments(name, None, given, dot)?;
        let result = match callee {
            Callee::Plain(function) => function.call_with(self.arguments_of(&call)),
            Callee::Include => self.eval_include(&call),
            Callee::Tpl => self.eval_tpl(&call),
            _ => self.eval_host_function(&call),
        };
        self.finish(&call, result)
    }

    pub(super) fn eval_method(
        &mut self,
        method: &Function,
        receiver: Value<'a>,
        chain: Span,
        given: &Given<'a>,
        dot: Value<'a>,
    ) -> Result<Value<'a>> {
        let name = Span { start: chain.end - method.name().len() as u32, end: chain.end };
        let call = self.eval_arguments(name, Some(receiver), given, dot)?;
        let result = method.call_with(self.arguments_of(&call).after_receiver());
        self.finish(&call, result)
    }

    /// `and` and `or` give the first operand whose truth is `decisive`, or else the last.
    fn eval_logic(
        &mut self,
        decisive: bool,
        given: &Given<'a>,
        dot: Value<'a>,
    ) -> Result<Value<'a>> {
        let mut last = None;
        for operand in given.operands {
            self.cx.spend(1)?;
            let mut value = self.eval_operand(operand, dot)?;
            if let Some(earlier) = last {
                value.origin = self.tracer.joined(decisive, earlier, value);
            }
            if value.is_true() == decisive {
                return Ok(value);
            }
            last = Some(value);
        }
        given.piped.or(last).ok_or_else(|| Error::new("at least one argument is needed"))
    }

    #[inline]
    fn eval_arguments(
        &mut self,
        name: Span,
        receiver: Option<Value<'a>>,
        given: &Given<'a>,
        dot: Value<'a>,
    ) -> Result<Call<'a>> {
        self.cx.spend(CALL_STEPS + given.operands.len())?;
        let first = self.arguments.len();
        self.arguments.extend(receiver);
        let mut call = Call {
            name,
            operands: given.operands,
            first,
            first_operand: self.arguments.len(),
            literals: 0,
        };
        for operand in given.operands {
            if let (Term::Literal(_), position @ ..64) =
                (operand.term, self.arguments.len() - first)
            {
                call.literals |= 1 << position;
            }
            let value = self.eval_operand(operand, dot)?;
            self.arguments.push(value);
        }
        self.arguments.extend(given.piped);
        Ok(call)
    }

    fn arguments_of(&self, call: &Call<'a>) -> Arguments<'a, '_> {
        Arguments::new(self.cx, &self.arguments[call.first..], call.literals)
    }

    #[inline]
    fn finish(&mut self, call: &Call<'a>, result: Result<Value<'a>>) -> Result<Value<'a>> {
        let mut value = match result {
            Ok(value) => value,
            Err(error) if error.kind() == ErrorKind::Failed && self.cx.host().ignores_failures => {
                "".into()
            }
            Err(error) => return Err(self.blame(call, error)),
        };
        let (site, name) = (self.site(call.span()), call.name.of(self.file.text));
        value.origin = self.tracer.called(site, name, &self.arguments[call.first..], value);
        self.arguments.truncate(call.first);
        Ok(value)
    }

    /// Points an error at the argument that caused it, or else at the whole call.
    #[cold]
    fn blame(&mut self, call: &Call<'a>, mut error: Error) -> Error {
        let (argument, arguments) = (error.take_argument(), &self.arguments[call.first..]);
        if error.frames().is_empty() {
            let named = argument.and_then(|index| arguments.get(index..=index));
            self.tracer.failed_on(named.unwrap_or(arguments));
        }
        let position =
            argument.and_then(|index| (call.first + index).checked_sub(call.first_operand));
        let operand = position.and_then(|position| call.operands.get(position));
        error
            .in_function(&self.excerpt(call.name))
            .at(operand.map_or(call.span(), |operand| operand.span))
    }

    /// The two arguments of `include` and `tpl`: a string, and the new dot.
    fn string_and_dot(&self, call: &Call<'a>) -> Result<(Str<'a>, Value<'a>)> {
        self.cx.spend(DEFINITION_STEPS)?;
        let mut arguments = self.arguments_of(call);
        arguments.expect_count(2, false)?;
        Ok((Str::take(&mut arguments)?, unboxed(Value::take(&mut arguments)?)))
    }

    fn eval_include(&mut self, call: &Call<'a>) -> Result<Value<'a>> {
        let (name, dot) = self.string_and_dot(call)?;
        let (definition, running) = self.namespace.enter_include(name)?;
        let output = self.eval_definition(definition, dot);
        self.namespace.leave_include(running);
        output
    }

    fn eval_definition(&mut self, definition: Definition<'a>, dot: Value<'a>) -> Result<Value<'a>> {
        let start = self.output.len();
        self.tracer.capture_started();
        self.nested(|engine| engine.walk_definition(definition, dot))?;
        self.capture(start)
    }

    fn eval_tpl(&mut self, call: &Call<'a>) -> Result<Value<'a>> {
        let (text, dot) = self.string_and_dot(call)?;
        let string = self.arguments[call.first];
        if memmem::find(text, b"{{").is_none() {
            return self.without_no_value(string);
        }
        let (source, origin) = self.tracer.tpl_started(self.site(call.span()), string);
        let unparsed = File { source, text, template: Template::EMPTY };
        let template = self
            .parse_tpl(unparsed)
            .map_err(|error| leaving(error, Definition::of_file(b"", unparsed, Some(origin))))?;
        let whole = Definition::of_file(b"", File { template, ..unparsed }, Some(origin));

        self.cx.spend(template.definitions.len() * DEFINITION_STEPS)?;
        let hidden = self.namespace.overlay(whole);
        let output = self.eval_definition(whole, dot);
        self.namespace.restore(hidden);
        self.without_no_value(output?)
    }

    fn parse_tpl(&mut self, file: File<'a>) -> Result<&'a Template> {
        if let Some(template) = self.tpl_parses.get(file.text) {
            return Ok(template);
        }
        self.cx.reserve(file.text.len().saturating_mul(PARSE_SIZE_FACTOR))?;
        let parsed = Template::parse(file.text)?;
        let size = parsed.size_in_memory();
        let template = self.cx.keep(parsed, size);
        self.check_functions(File { template, ..file })?;
        self.tpl_parses.insert(file.text, template);
        Ok(template)
    }

    fn eval_host_function(&self, call: &Call<'a>) -> Result<Value<'a>> {
        let cx = self.cx;
        let name = String::from_utf8_lossy(call.name.of(self.file.text));
        let function = cx
            .host()
            .functions
            .get(&*name)
            .ok_or_else(|| Error::new("there is no such function"))?;
        let arguments: Result<Vec<_>> =
            self.arguments[call.first..].iter().map(|value| value.to_tree(cx)).collect();
        Value::from_host(cx, function(&arguments?).map_err(Error::new)?)
    }
}

impl Call<'_> {
    fn span(&self) -> Span {
        Span {
            start: self.name.start,
            end: self.operands.last().map_or(self.name.end, |last| last.span.end),
        }
    }
}
