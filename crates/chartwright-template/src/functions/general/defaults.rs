//! Choosing between values, and requiring one. Zero, `false` and nil count as empty.

use crate::{Error, ErrorKind, Function, Rest, Result, Str, Value, function};

pub(super) static FUNCTIONS: &[Function] = &[
    function!("all", all),
    function!("any", any),
    function!("coalesce", coalesce),
    function!("default", default),
    function!("empty", empty),
    function!("fail", fail),
    function!("required", required),
    function!("ternary", ternary),
];

fn default<'a>(fallback: Value<'a>, given: Rest<'a, '_>) -> Value<'a> {
    given.get(0).filter(Value::is_true).unwrap_or(fallback)
}

fn empty(value: Value<'_>) -> bool {
    !value.is_true()
}

fn coalesce<'a>(values: Rest<'a, '_>) -> Value<'a> {
    values.iter().find(Value::is_true).unwrap_or(Value::NIL)
}

fn all(values: Rest<'_, '_>) -> bool {
    values.iter().all(|value| value.is_true())
}

fn any(values: Rest<'_, '_>) -> bool {
    values.iter().any(|value| value.is_true())
}

fn ternary<'a>(if_true: Value<'a>, if_false: Value<'a>, condition: bool) -> Value<'a> {
    if condition { if_true } else { if_false }
}

/// Only nil and the empty string are missing: zero, `false` and empty lists pass.
fn required<'a>(message: Str<'a>, value: Value<'a>) -> Result<Value<'a>> {
    if value.is_nil() || value.as_str() == Some(b"") { fail(message) } else { Ok(value) }
}

fn fail(message: Str<'_>) -> Result<Value<'_>> {
    Err(Error::of_kind(ErrorKind::Failed, String::from_utf8_lossy(message)))
}
