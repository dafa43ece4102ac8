//! `eq`, `lt` and the other comparisons. Only integers of different types can be compared.

use std::cmp::Ordering;
use std::mem::discriminant;

use crate::{Access, Context, Data, Error, Function, Rest, Result, Struct, Value, function};

pub(super) static FUNCTIONS: &[Function] = &[
    function!("eq", eq),
    function!("ge", ge),
    function!("gt", gt),
    function!("le", le),
    function!("lt", lt),
    function!("ne", ne),
    function!("not", not),
];

fn not(value: Value<'_>) -> bool {
    !value.is_true()
}

/// Whether the first argument equals any of the others.
fn eq<'a>(cx: Context<'a>, left: Value<'a>, others: Rest<'a, '_>) -> Result<bool> {
    if others.is_empty() {
        return Err(Error::new("missing argument for comparison"));
    }
    for right in others.iter() {
        if equal(cx, left, right)? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn ne<'a>(cx: Context<'a>, left: Value<'a>, right: Value<'a>) -> Result<bool> {
    Ok(!equal(cx, left, right)?)
}

fn lt<'a>(cx: Context<'a>, left: Value<'a>, right: Value<'a>) -> Result<bool> {
    Ok(order(cx, left, right)?.is_some_and(Ordering::is_lt))
}

fn le<'a>(cx: Context<'a>, left: Value<'a>, right: Value<'a>) -> Result<bool> {
    Ok(order(cx, left, right)?.is_some_and(Ordering::is_le))
}

/// The opposite of `le`, so NaN is greater than anything.
fn gt<'a>(cx: Context<'a>, left: Value<'a>, right: Value<'a>) -> Result<bool> {
    Ok(!le(cx, left, right)?)
}

fn ge<'a>(cx: Context<'a>, left: Value<'a>, right: Value<'a>) -> Result<bool> {
    Ok(!lt(cx, left, right)?)
}

fn order<'a>(cx: Context<'a>, left: Value<'a>, right: Value<'a>) -> Result<Option<Ordering>> {
    if let (Some(left), Some(right)) = (integer(left), integer(right)) {
        return Ok(Some(left.cmp(&right)));
    }
    match (left.data, right.data) {
        (Data::Float(left), Data::Float(right)) => Ok(left.partial_cmp(&right)),
        (Data::Str(left), Data::Str(right)) => {
            cx.spend_bytes(left.len().min(right.len()))?;
            Ok(Some(left.cmp(right)))
        }
        _ if left.is_nil() || right.is_nil() => Err(Error::new("invalid type for comparison")
            .with_help("one of the values is null or not set")),
        (left, right) if discriminant(&left) == discriminant(&right) => {
            Err(Error::new("invalid type for comparison"))
        }
        _ => Err(incompatible(cx, left, right)),
    }
}

fn equal<'a>(cx: Context<'a>, left: Value<'a>, right: Value<'a>) -> Result<bool> {
    match (left.data, right.data) {
        (Data::Str(left), Data::Str(right)) => cx.spend_bytes(left.len()).map(|()| left == right),
        (Data::Bool(left), Data::Bool(right)) => Ok(left == right),
        (Data::Complex(a, b), Data::Complex(c, d)) => Ok(a == c && b == d),
        _ if left.is_nil() || right.is_nil() => Ok(is_nil_inside(left) == is_nil_inside(right)),
        (Data::Struct(left, Access::Pointer), Data::Struct(right, Access::Pointer)) => {
            Ok(std::ptr::eq(left, right))
        }
        (Data::Struct(left, Access::Copy), Data::Struct(right, Access::Copy)) => {
            equal_structs(cx, left, right)
        }
        (Data::Map(_), Data::Map(_))
        | (Data::List(_) | Data::Bytes(_), Data::List(_) | Data::Bytes(_)) => {
            if is_nil_inside(left) || is_nil_inside(right) {
                return Ok(is_nil_inside(left) == is_nil_inside(right));
            }
            let error = Error::new(format!("non-comparable type {}", right.type_name(cx.helm())));
            Err(error.with_help("`deepEqual` compares lists and maps"))
        }
        (Data::Int(..) | Data::Uint(..) | Data::Float(_), _) => {
            Ok(order(cx, left, right)?.is_some_and(Ordering::is_eq))
        }
        _ => Err(incompatible(cx, left, right)),
    }
}

fn equal_structs<'a>(cx: Context<'a>, left: &'a Struct<'a>, right: &'a Struct<'a>) -> Result<bool> {
    if left.go_type != right.go_type {
        return Ok(false);
    }
    for (left, right) in left.fields.iter().zip(right.fields) {
        if !equal(cx, left.value, right.value)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn integer(value: Value<'_>) -> Option<i128> {
    match value.data {
        Data::Int(number, _) => Some(number.into()),
        Data::Uint(number, _) => Some(number.into()),
        _ => None,
    }
}

/// Whether the value is nil, or a nil map or list.
fn is_nil_inside(value: Value<'_>) -> bool {
    match value.data {
        Data::List(list) => list.is_nil(),
        Data::Map(map) => map.is_nil(),
        _ => value.is_nil(),
    }
}

#[cold]
fn incompatible(cx: Context<'_>, left: Value<'_>, right: Value<'_>) -> Error {
    let (left_type, right_type) = (left.type_name(cx.helm()), right.type_name(cx.helm()));
    let error =
        Error::new(format!("incompatible types for comparison: {left_type} and {right_type}"));
    match (left.data, right.data) {
        (Data::Float(_), Data::Int(..)) | (Data::Int(..), Data::Float(_)) => {
            error.with_help("a number from a values file is a float64: convert it with `int`")
        }
        (Data::Str(_), _) | (_, Data::Str(_)) => {
            error.with_help("convert the other side with `toString`")
        }
        _ => error,
    }
}
