//! `int`, `string` and the other functions that are named for a type.

use chartwright_template::format::{parse_float, push_float};

use super::{Answer, parsed};
use crate::cel::CelValue::{self, Bool, Bytes, Double, Duration, Int, Text, Time, Type, Uint};
use crate::cel::error::EvalError;

pub(super) fn call(function: &str, arguments: &[CelValue]) -> Answer {
    let [value] = arguments else {
        return None;
    };
    let in_range = |it: Option<_>| Some(it.ok_or_else(|| EvalError::new("a number overflows")));
    Some(Ok(match (function, value) {
        ("type", _) => Type(value.type_name()),
        ("int", Int(_)) | ("uint", Uint(_)) | ("double", Double(_)) => value.clone(),
        ("bool", Bool(_)) | ("bytes", Bytes(_)) => value.clone(),
        ("int", &Uint(number)) => return in_range(number.try_into().ok().map(Int)),
        ("int", &Double(number)) => {
            return in_range((number.abs() < i64::MAX as f64).then_some(Int(number as i64)));
        }
        ("int", Text(text)) => return parsed(text.parse().ok().map(Int), "a whole number"),
        ("int", &Duration(nanos)) => Int(nanos),
        ("int", Time(time)) => Int(time.as_second()),
        ("uint", &Int(number)) => return in_range(number.try_into().ok().map(Uint)),
        ("uint", &Double(number)) => {
            let fits = (0.0..u64::MAX as f64).contains(&number);
            return in_range(fits.then_some(Uint(number as u64)));
        }
        ("uint", Text(text)) => {
            let number = text.parse().ok().filter(|_| !text.starts_with('+'));
            return parsed(number.map(Uint), "a whole number");
        }
        ("double", &Int(number)) => Double(number as f64),
        ("double", &Uint(number)) => Double(number as f64),
        ("double", Text(text)) => {
            return parsed(parse_float(text.as_bytes()).map(Double), "a number");
        }
        ("bool", Text(text)) => match &**text {
            "1" | "t" | "true" | "True" | "TRUE" => Bool(true),
            "0" | "f" | "false" | "False" | "FALSE" => Bool(false),
            _ => return parsed(None, "true or false"),
        },
        ("bytes", Text(text)) => Bytes(text.as_bytes().into()),
        ("string", Bytes(bytes)) => {
            return parsed(str::from_utf8(bytes).ok().map(CelValue::text), "in UTF-8");
        }
        ("string", Time(_)) => return Some(Err(EvalError::reads("the offset of a timestamp"))),
        ("string", _) => CelValue::text(&spelling(value)?),
        _ => return None,
    }))
}

/// What `string` makes of a scalar.
pub(super) fn spelling(value: &CelValue) -> Option<String> {
    Some(match value {
        Text(text) => text.to_string(),
        Bool(value) => value.to_string(),
        Int(number) => number.to_string(),
        Uint(number) => number.to_string(),
        Double(number) => {
            let mut text = Vec::new();
            push_float(&mut text, *number);
            String::from_utf8(text).ok()?
        }
        Duration(nanos) => format!("{}s", *nanos as f64 / 1e9),
        CelValue::Ip(address) => address.to_string(),
        CelValue::Cidr(range) => range.to_string(),
        _ => return None,
    })
}
