//! Conversions between strings and numbers. What cannot be converted becomes zero.

use std::num::IntErrorKind;

use crate::format::{parse_float, parse_int, text_of, write_value};
use crate::{
    Arguments, Context, Data, Function, GoType, HelmVersion, Int, Parameter, Result, Str, Value,
    function,
};

pub(super) static FUNCTIONS: &[Function] = &[
    function!("atoi", from_decimal),
    function!("float64", |AsFloat(number)| number),
    function!("int", |AsInteger(number)| Int(number)),
    function!("int64", |AsInteger(number)| number),
    function!("toDecimal", from_octal),
    function!("toString", to_string),
];

/// A parameter that takes any value, and converts it as `int64` does.
#[derive(Clone, Copy)]
pub(super) struct AsInteger(pub i64);

/// A parameter that takes any value, and converts it as `float64` does.
#[derive(Clone, Copy)]
pub(super) struct AsFloat(pub f64);

impl Parameter<'_, '_> for AsInteger {
    fn take(arguments: &mut Arguments<'_, '_>) -> Result<Self> {
        Ok(Self(match take_convertible(arguments)? {
            Data::Bool(truth) => truth.into(),
            Data::Int(number, go_type) if !is_duration(go_type) => number,
            Data::Uint(number, _) => number as i64,
            // What x86-64 makes of NaN and of numbers out of range.
            Data::Float(number) if number.is_nan() || number >= i64::MAX as f64 => i64::MIN,
            Data::Float(number) => number as i64,
            Data::Str(text) => parse_int(without_zero_fraction(text)).unwrap_or(0),
            _ => 0,
        }))
    }
}

impl Parameter<'_, '_> for AsFloat {
    fn take(arguments: &mut Arguments<'_, '_>) -> Result<Self> {
        Ok(Self(match take_convertible(arguments)? {
            Data::Bool(truth) => truth.into(),
            Data::Int(number, go_type) if !is_duration(go_type) => number as f64,
            Data::Uint(number, _) => number as f64,
            Data::Float(number) => number,
            Data::Str(text) => parse_float(text).unwrap_or(0.0),
            _ => 0.0,
        }))
    }
}

fn take_convertible<'a>(arguments: &mut Arguments<'a, '_>) -> Result<Data<'a>> {
    let value = Value::take(arguments)?;
    arguments.context().spend(value.as_str().map_or(0, <[u8]>::len) / 4)?;
    Ok(value.data)
}

/// Of the named integer types, months and weekdays convert but durations do not.
fn is_duration(go_type: &GoType) -> bool {
    go_type.name(HelmVersion::default()) == "time.Duration"
}

/// Makes `3` of `3.00`, but not of `3.`.
fn without_zero_fraction(text: &[u8]) -> &[u8] {
    let tail = text.iter().rev().take_while(|byte| matches!(byte, b'0' | b'.')).count();
    let start = text.len() - tail;
    memchr::memmem::rfind(&text[start..], b".0").map_or(text, |point| &text[..start + point])
}

fn to_string<'a>(cx: Context<'a>, value: Value<'a>) -> Result<Value<'a>> {
    Ok(Value::from(text_of(cx, value)?).with_origin(value.origin))
}

/// A number out of range becomes the nearest one in range.
fn from_decimal(cx: Context<'_>, text: Str<'_>) -> Result<Int> {
    cx.spend_characters(text.len())?;
    let (sign, digits) = match text {
        [b'-', digits @ ..] if !digits.starts_with(b"+") => (-1, digits),
        _ => (1, text),
    };
    let magnitude = match String::from_utf8_lossy(digits).parse::<u64>() {
        Err(error) if *error.kind() == IntErrorKind::PosOverflow => u64::MAX,
        parsed => parsed.unwrap_or(0),
    };
    Ok(Int((sign * i128::from(magnitude)).clamp(i64::MIN.into(), i64::MAX.into()) as i64))
}

fn from_octal<'a>(cx: Context<'a>, value: Value<'a>) -> Result<i64> {
    let text = cx.build_string(|out| write_value(cx, out, value))?;
    cx.spend_characters(text.len())?;
    Ok(i64::from_str_radix(&String::from_utf8_lossy(text), 8).unwrap_or(0))
}
