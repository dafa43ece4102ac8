//! Turns plain typed Rust functions into template functions and methods.
//!
//! The types of a function's parameters stand for Go's, so arguments are checked here, once.

mod parameter;
mod result;

pub use parameter::{Dict, Int, Parameter, Rest, Str};
pub use result::Return;

use crate::syntax::{Operand, Term};
use crate::{Context, Error, HelmVersion, Result, Value};

type Call = for<'a, 'b> fn(Arguments<'a, 'b>) -> Result<Value<'a>>;

/// A function or method that templates can call. Make one with [`function!`](crate::function!).
pub struct Function {
    name: &'static str,
    call: Call,
    exists_in: Option<fn(HelmVersion) -> bool>,
    pub(crate) is_random: bool,
}

/// Makes a [`Function`] of a Rust function whose parameters are [`Parameter`]s and whose result is
/// a [`Return`].
///
/// ```
/// use chartwright_template::{Function, Str, function};
///
/// fn has_prefix(prefix: Str<'_>, text: Str<'_>) -> bool {
///     text.starts_with(prefix)
/// }
///
/// static FUNCTIONS: &[Function] = &[function!("hasPrefix", has_prefix)];
/// ```
#[macro_export]
macro_rules! function {
    ($name:literal, $body:expr) => {
        $crate::Function::new($name, |arguments| $crate::Signature::call($body, arguments))
    };
}

impl Function {
    /// A function that takes its arguments apart itself.
    pub const fn new(name: &'static str, call: Call) -> Self {
        Self { name, call, exists_in: None, is_random: false }
    }

    /// Keeps the function from the Helm versions that lack it.
    #[must_use]
    pub const fn only_if(self, exists_in: fn(HelmVersion) -> bool) -> Self {
        Self { exists_in: Some(exists_in), ..self }
    }

    /// Says that it draws random numbers, so that it can be given a stream of its own.
    #[must_use]
    pub const fn random(self) -> Self {
        Self { is_random: true, ..self }
    }

    /// The name that templates use.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// Calls the function. A method's first argument is its receiver.
    pub fn call<'a>(&self, cx: Context<'a>, values: &[Value<'a>]) -> Result<Value<'a>> {
        self.call_with(Arguments::new(cx, values, &[], 0))
    }

    #[inline]
    pub(crate) fn call_with<'a>(&self, arguments: Arguments<'a, '_>) -> Result<Value<'a>> {
        (self.call)(arguments)
    }

    pub(crate) fn exists_everywhere(&self) -> bool {
        self.exists_in.is_none()
    }

    pub(crate) fn exists_in(&self, helm: HelmVersion) -> bool {
        self.exists_in.is_none_or(|exists_in| exists_in(helm))
    }
}

/// The arguments of a call, which [`Parameter`]s take from the front.
pub struct Arguments<'a, 'b> {
    cx: Context<'a>,
    values: &'b [Value<'a>],
    /// How the arguments after the receiver are written. A literal adapts to its parameter.
    operands: &'b [Operand],
    taken: usize,
    /// 1 for a method, whose receiver a message does not count.
    receivers: usize,
}

impl<'a, 'b> Arguments<'a, 'b> {
    pub(crate) fn new(
        cx: Context<'a>,
        values: &'b [Value<'a>],
        operands: &'b [Operand],
        receivers: usize,
    ) -> Self {
        Self { cx, values, operands, taken: 0, receivers }
    }

    /// The render that makes the call.
    pub fn context(&self) -> Context<'a> {
        self.cx
    }

    /// Takes the next argument through `convert`, which is told whether it is a literal.
    /// If that gives `None`, the error says that a value of type `wanted` is needed.
    #[inline]
    pub fn take<T>(
        &mut self,
        wanted: &str,
        convert: impl FnOnce(Value<'a>, bool) -> Option<T>,
    ) -> Result<T> {
        let index = self.taken;
        self.taken += 1;
        let value = self.values.get(index).copied().unwrap_or(Value::NIL);
        let operand = self.operands.get(index.wrapping_sub(self.receivers));
        let is_literal = operand.is_some_and(|operand| matches!(operand.term, Term::Literal(_)));
        convert(value, is_literal)
            .ok_or_else(|| parameter::mismatch(self.cx, wanted, value).in_argument(index))
    }

    #[inline]
    pub(crate) fn expect_count(&self, fixed: usize, variadic: bool) -> Result<()> {
        let given = self.values.len();
        if given == fixed || (variadic && given > fixed) {
            Ok(())
        } else {
            Err(wrong_count(fixed.saturating_sub(self.receivers), variadic, given - self.receivers))
        }
    }
}

#[cold]
fn wrong_count(fixed: usize, variadic: bool, given: usize) -> Error {
    let at_least = if variadic { "at least " } else { "" };
    Error::new(format!("wrong number of arguments: it takes {at_least}{fixed} and gets {given}"))
}

/// A Rust function that can serve as a template function. `P` is the tuple of its parameters.
pub trait Signature<'a, 'b, P> {
    /// Checks and converts the arguments, and calls the function.
    fn call(self, arguments: Arguments<'a, 'b>) -> Result<Value<'a>>;
}

macro_rules! signature {
    ($($parameter:ident)*) => {
        impl<'a, 'b, Body, Output, $($parameter),*> Signature<'a, 'b, ($($parameter,)*)> for Body
        where
            Body: FnOnce($($parameter),*) -> Output,
            Output: Return<'a>,
            $($parameter: Parameter<'a, 'b>,)*
        {
            #[inline]
            #[allow(unused_mut, reason = "a function may have no parameters")]
            fn call(self, mut arguments: Arguments<'a, 'b>) -> Result<Value<'a>> {
                arguments.expect_count(0 $(+ $parameter::ARGUMENTS)*, false $(|| $parameter::VARIADIC)*)?;
                self($($parameter::take(&mut arguments)?),*).into_value(arguments.cx)
            }
        }
    };
}

signature!();
signature!(A);
signature!(A B);
signature!(A B C);
signature!(A B C D);
signature!(A B C D E);
signature!(A B C D E F);
signature!(A B C D E F G);
