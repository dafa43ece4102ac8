//! Calls of functions and methods, and the functions that need the engine itself.

use chartwright_yaml::Origin;

use super::eval::{Given, unboxed};
use super::namespace::Definition;
use super::walk::leaving;
use super::{Engine, File};
use crate::syntax::{Callee, Operand, Span, Term};
use crate::trace::Tracer;
use crate::{Arguments, Error, ErrorKind, Function, Parameter, Result, Str, Template, Value, scan};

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
    /// Where its arguments start on the stack.
    first: usize,
    /// 1 for a method, whose receiver comes before the arguments from `operands`.
    receivers: usize,
}

impl<'a, T: Tracer<'a>> Engine<'a, '_, T> {
    #[inline(always)]
    pub(super) fn eval_call(
        &mut self,
        callee: Callee,
        name: Span,
        given: &Given<'a, '_>,
        dot: &Value<'a>,
    ) -> Result<Value<'a>> {
        match callee {
            Callee::Plain(id) => self.eval_function(id.function(), name, 0, given, dot),
            Callee::And => self.eval_logic(false, name, given, dot),
            Callee::Or => self.eval_logic(true, name, given, dot),
            Callee::Include => self.eval_special(Self::eval_include, name, given, dot),
            Callee::Tpl => self.eval_special(Self::eval_tpl, name, given, dot),
            Callee::Host => self.eval_special(Self::eval_host_function, name, given, dot),
        }
    }

    pub(super) fn eval_method(
        &mut self,
        method: &Function,
        receiver: Value<'a>,
        chain: Span,
        given: &Given<'a, '_>,
        dot: &Value<'a>,
    ) -> Result<Value<'a>> {
        let name = Span { start: chain.end - method.name().len() as u32, end: chain.end };
        self.arguments.push(receiver);
        self.eval_function(method, name, 1, given, dot)
    }

    #[inline(never)]
    fn eval_function(
        &mut self,
        function: &Function,
        name: Span,
        receivers: usize,
        given: &Given<'a, '_>,
        dot: &Value<'a>,
    ) -> Result<Value<'a>> {
        let call = self.eval_arguments(name, receivers, given, dot)?;
        if function.is_random {
            self.choose_stream(function, &call)?;
        }
        let result = function.call_with(self.arguments_of(&call));
        self.finish(&call, result)
    }

    #[inline(never)]
    fn choose_stream(&mut self, function: &Function, call: &Call<'a>) -> Result<()> {
        let Some(sites) = &mut self.call_sites else { return Ok(()) };
        let before_call = &self.file.text[..call.name.start as usize];
        let arguments = &self.arguments[call.first..];
        let key = sites.stream(self.cx, function.name(), arguments, before_call, &self.output)?;
        self.cx.start_stream(key);
        Ok(())
    }

    /// A call of one of the functions that need the engine.
    #[inline(never)]
    fn eval_special(
        &mut self,
        function: fn(&mut Self, &Call<'a>) -> Result<Value<'a>>,
        name: Span,
        given: &Given<'a, '_>,
        dot: &Value<'a>,
    ) -> Result<Value<'a>> {
        let call = self.eval_arguments(name, 0, given, dot)?;
        let result = function(self, &call);
        self.finish(&call, result)
    }

    /// `and` and `or` give the first operand whose truth is `decisive`, or else the last.
    #[inline(never)]
    fn eval_logic(
        &mut self,
        decisive: bool,
        name: Span,
        given: &Given<'a, '_>,
        dot: &Value<'a>,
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
        let value = given.piped.copied().or(last);
        value.ok_or_else(|| Error::new("at least one argument is needed").at(name))
    }

    #[inline(always)]
    fn eval_arguments(
        &mut self,
        name: Span,
        receivers: usize,
        given: &Given<'a, '_>,
        dot: &Value<'a>,
    ) -> Result<Call<'a>> {
        let Given { operands, piped } = *given;
        self.cx.spend(CALL_STEPS + operands.len())?;
        let first = self.arguments.len() - receivers;
        for operand in operands {
            let value = self.eval_operand(operand, dot)?;
            self.arguments.push(value);
        }
        if let Some(piped) = piped {
            self.arguments.push(*piped);
        }
        Ok(Call { name, operands, first, receivers })
    }

    #[inline]
    fn arguments_of(&self, call: &Call<'a>) -> Arguments<'a, '_> {
        Arguments::new(self.cx, &self.arguments[call.first..], call.operands, call.receivers)
    }

    #[inline(always)]
    fn finish(&mut self, call: &Call<'a>, mut result: Result<Value<'a>>) -> Result<Value<'a>> {
        if let Err(error) = result {
            result = self.recover(*call, error);
        }
        if let Ok(value) = &mut result {
            value.origin = self.trace_call(call, *value);
            self.arguments.truncate(call.first);
        }
        result
    }

    #[inline(always)]
    fn trace_call(&mut self, call: &Call<'a>, result: Value<'a>) -> Origin {
        // `get` cannot panic, so the compiler removes all this from an untraced render.
        let name = self.file.text.get(call.name.range()).unwrap_or_default();
        let arguments = self.arguments.get(call.first..).unwrap_or_default();
        self.tracer.called(self.site(call.span()), name, arguments, result)
    }

    #[cold]
    fn recover(&mut self, call: Call<'a>, error: Error) -> Result<Value<'a>> {
        let is_ignored = error.kind() == ErrorKind::Failed && self.cx.host().ignores_failures;
        if is_ignored { Ok("".into()) } else { Err(self.locate_error(&call, error)) }
    }

    /// Points an error at the argument that caused it, or else at the whole call.
    fn locate_error(&mut self, call: &Call<'a>, mut error: Error) -> Error {
        let (argument, arguments) = (error.take_argument(), &self.arguments[call.first..]);
        if error.frames().is_empty() {
            let named = argument.and_then(|index| arguments.get(index..=index));
            self.tracer.failed_on(named.unwrap_or(arguments));
            error = error.with_text_arguments(arguments.iter().filter_map(|it| it.as_str()));
        }
        let position = argument.and_then(|index| index.checked_sub(call.receivers));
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
        let is_dot_computed =
            call.operands.get(1).is_none_or(|it| matches!(it.term, Term::Parenthesised(_)));
        let run = |engine: &mut Self| engine.eval_definition(call, definition, dot);
        let output = self.reuse_or_run(running.0, &dot, is_dot_computed, run);
        self.namespace.leave_include(running);
        output
    }

    fn eval_definition(
        &mut self,
        call: &Call<'a>,
        definition: Definition<'a>,
        dot: Value<'a>,
    ) -> Result<Value<'a>> {
        let start = self.output.len();
        self.tracer.capture_started();
        self.nested(|engine| engine.walk_definition(definition, &dot, call.name.start))?;
        self.capture(start)
    }

    fn eval_tpl(&mut self, call: &Call<'a>) -> Result<Value<'a>> {
        let (text, dot) = self.string_and_dot(call)?;
        let string = self.arguments[call.first];
        if scan::find_text(text, b"{{").is_none() {
            return self.without_no_value(string);
        }
        let (source, origin) = self.tracer.tpl_started(self.site(call.span()), string);
        let unparsed = File { source, text, template: Template::EMPTY };
        let template = self
            .parse_tpl(unparsed)
            .map_err(|error| leaving(error, unparsed, Some(origin), b""))?;
        let whole = Definition::of_file(self.cx, b"", File { template, ..unparsed }, Some(origin));

        self.cx.spend(template.definitions.len() * DEFINITION_STEPS)?;
        let hidden = self.namespace.overlay(whole);
        let output = self.eval_definition(call, whole, dot);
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

    fn eval_host_function(&mut self, call: &Call<'a>) -> Result<Value<'a>> {
        let name = String::from_utf8_lossy(call.name.of(self.file.text));
        self.cx.call_host_function(&name, &self.arguments[call.first..])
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
