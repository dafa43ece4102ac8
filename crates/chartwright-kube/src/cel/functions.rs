//! CEL's operators and functions.

use std::rc::Rc;

use chartwright_template::parse_duration;

use super::CelValue::{self, Bool, Double, Duration, Int, List, Map, Optional, Quantity, Text};
use super::eval::{EvalError, EvalResult};
use crate::phrases::quoted;

pub(super) fn call(function: &str, arguments: &[CelValue]) -> EvalResult {
    let result = match (function, arguments) {
        ("[", [owner, key]) => return index(owner, key),
        ("[?", [owner, key]) => return optional_index(owner, key),
        ("[]", items) => Some(List(items.into())),
        ("{}", parts) => map_literal(parts),
        ("!", [Bool(value)]) => Some(Bool(!value)),
        ("-", [Int(value)]) => value.checked_neg().map(Int),
        ("-", [Double(value)]) => Some(Double(-value)),
        ("==" | "!=", [left, right]) => {
            left.equals(right).map(|equal| Bool(equal == (function == "==")))
        }
        ("<", [left, right]) => left.order(right).map(|order| Bool(order.is_lt())),
        ("<=", [left, right]) => left.order(right).map(|order| Bool(order.is_le())),
        (">", [left, right]) => left.order(right).map(|order| Bool(order.is_gt())),
        (">=", [left, right]) => left.order(right).map(|order| Bool(order.is_ge())),
        ("in", [Text(key), Map(entries)]) => Some(Bool(entries.contains_key(key))),
        ("in", [wanted, List(items)]) => items
            .iter()
            .try_fold(false, |found, item| Some(found || item.equals(wanted)?))
            .map(Bool),
        ("+" | "-" | "*" | "/" | "%", [left, right]) => arithmetic(function, left, right),
        ("size", [List(items)]) => Some(Int(items.len() as i64)),
        ("size", [Map(entries)]) => Some(Int(entries.len() as i64)),
        ("hasValue", [Optional(inner)]) => Some(Bool(inner.is_some())),
        ("value", [Optional(Some(inner))]) => Some(CelValue::clone(inner)),
        ("isLessThan", [Quantity(left), Quantity(right)]) => Some(Bool(left < right)),
        ("isGreaterThan", [Quantity(left), Quantity(right)]) => Some(Bool(left > right)),
        ("compareTo", [Quantity(left), Quantity(right)]) => Some(Int(left.cmp(right) as i64)),
        ("orValue", [Optional(inner), fallback]) => {
            Some(inner.as_deref().unwrap_or(fallback).clone())
        }
        ("int", [Int(value)]) => Some(Int(*value)),
        ("double", [Int(value)]) => Some(Double(*value as f64)),
        ("string", [Int(value)]) => Some(CelValue::text(&value.to_string())),
        ("duration", [Duration(value)]) => Some(Duration(*value)),
        (_, [Text(text), others @ ..]) => of_text(function, text, others),
        _ => None,
    };
    result.ok_or(EvalError::Unsupported)
}

pub(super) fn index(owner: &CelValue, key: &CelValue) -> EvalResult {
    match (owner, optional_index(owner, key)?, key) {
        (Optional(_), found, _) => Ok(found),
        (_, Optional(Some(found)), _) => Ok(CelValue::clone(&found)),
        (_, _, Text(key)) => Err(EvalError::Error(format!("there is no key {}", quoted(key)))),
        _ => Err(EvalError::Error("an index is out of range".to_owned())),
    }
}

fn optional_index(owner: &CelValue, key: &CelValue) -> EvalResult {
    let found = match (owner, key) {
        (Optional(None), _) => None,
        (Optional(Some(inner)), _) => return optional_index(inner, key),
        (Map(entries), Text(key)) => entries.get(key),
        (List(items), Int(position)) => {
            usize::try_from(*position).ok().and_then(|position| items.get(position))
        }
        _ => return Err(EvalError::Unsupported),
    };
    Ok(Optional(found.cloned().map(Rc::new)))
}

fn map_literal(parts: &[CelValue]) -> Option<CelValue> {
    let entries = parts.chunks(2).map(|pair| match pair {
        [Text(key), value] => Some((key.clone(), value.clone())),
        _ => None,
    });
    Some(Map(Rc::new(entries.collect::<Option<_>>()?)))
}

fn arithmetic(operator: &str, left: &CelValue, right: &CelValue) -> Option<CelValue> {
    match (operator, left, right) {
        ("+", Int(left), Int(right)) => left.checked_add(*right).map(Int),
        ("-", Int(left), Int(right)) => left.checked_sub(*right).map(Int),
        ("*", Int(left), Int(right)) => left.checked_mul(*right).map(Int),
        ("/", Int(left), Int(right)) => left.checked_div(*right).map(Int),
        ("%", Int(left), Int(right)) => left.checked_rem(*right).map(Int),
        ("+", Double(left), Double(right)) => Some(Double(left + right)),
        ("-", Double(left), Double(right)) => Some(Double(left - right)),
        ("*", Double(left), Double(right)) => Some(Double(left * right)),
        ("/", Double(left), Double(right)) => Some(Double(left / right)),
        ("+", Text(left), Text(right)) => Some(CelValue::text(&format!("{left}{right}"))),
        ("+", List(left), List(right)) => {
            Some(List(left.iter().chain(right.iter()).cloned().collect()))
        }
        _ => None,
    }
}

fn of_text(function: &str, text: &str, others: &[CelValue]) -> Option<CelValue> {
    Some(match (function, others) {
        ("size", []) => Int(text.chars().count() as i64),
        ("string", []) => CelValue::text(text),
        ("int", []) => Int(text.parse().ok()?),
        ("duration", []) => Duration(parse_duration(text)?),
        ("quantity", []) => Quantity(crate::Quantity::parse(text).filter(|it| it.is_whole())?),
        ("lowerAscii", []) => CelValue::text(&text.to_ascii_lowercase()),
        ("upperAscii", []) => CelValue::text(&text.to_ascii_uppercase()),
        ("trim", []) => CelValue::text(text.trim()),
        ("contains", [Text(part)]) => Bool(text.contains(&**part)),
        ("startsWith", [Text(part)]) => Bool(text.starts_with(&**part)),
        ("endsWith", [Text(part)]) => Bool(text.ends_with(&**part)),
        ("split", [Text(separator)]) if !separator.is_empty() => {
            List(text.split(&**separator).map(CelValue::text).collect())
        }
        _ => return None,
    })
}
