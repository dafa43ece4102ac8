//! Indexes, literals of lists and maps, comparisons, arithmetic and optionals.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{Answer, uncertain_equality};
use crate::cel::CelValue::{
    self, Bool, Bytes, Double, Duration, Int, List, Map, Null, Opaque, Optional, Text, Time, Uint,
};
use crate::cel::error::{EvalError, EvalResult};
use crate::cel::value::{Key, Source, Sourced};
use crate::phrases::quoted;

/// A part of a value. One that no field holds comes from where the whole does.
pub(in crate::cel) fn inside(part: &Sourced, whole: &Source) -> Sourced {
    match part.source.field {
        Some(_) => part.clone(),
        None => part.value.clone().with(part.source.clone().or(whole)),
    }
}

/// `owner[key]` and `owner.key`.
pub(in crate::cel) fn index(owner: &Sourced, key: &Sourced) -> EvalResult {
    let found = entry(owner, key)?;
    let message = match (&owner.value, &found.value, &key.value) {
        (Optional(_), ..) => return Ok(found),
        (_, Optional(Some(inner)), _) => return Ok(inner.value.clone().with(found.source)),
        (_, _, Text(name)) if !key.source.is_secret => format!("there is no key {}", quoted(name)),
        (List(_), ..) => "an index is out of range".to_owned(),
        _ => "there is no such key".to_owned(),
    };
    Err(EvalError::Error(message, found.source))
}

/// `owner[?key]` and `owner.?key`.
pub(in crate::cel) fn entry(owner: &Sourced, key: &Sourced) -> EvalResult {
    let mismatch = || EvalError::mismatch("[]", [&owner.value, &key.value]).at(&owner.source);
    let found = match (&owner.value, Key::new(&key.value)) {
        (Optional(None), _) => return Ok(owner.clone()),
        (Optional(Some(inner)), _) => return entry(&inside(inner, &owner.source), key),
        (Map(entries), Some(key)) => entries.get(&key),
        (List(items), Some(Key::Int(at))) => usize::try_from(at).ok().and_then(|at| items.get(at)),
        (Opaque(_) | Map(_) | List(_), _) | (_, None) => return Err(mismatch()),
        _ => None,
    };
    Ok(match found {
        Some(found) => {
            // An entry that names no field, such as `kind`, is never the one to blame.
            let found = match owner.value {
                Map(_) => found.clone(),
                _ => inside(found, &owner.source),
            };
            let source = found.source.clone();
            Optional(Some(Rc::new(found))).with(source)
        }
        None if key.source.is_secret => Optional(None).with(owner.source.lacking(&Null)),
        None => Optional(None).with(owner.source.lacking(&key.value)),
    })
}

/// The functions whose result holds their arguments.
pub(super) fn build(function: &str, arguments: &[Sourced]) -> Answer {
    let present = |it: &Sourced| match &it.value {
        Optional(inner) => Ok(inner.as_ref().map(|inner| inside(inner, &it.source))),
        other => Err(EvalError::mismatch("?", [other])),
    };
    let all_present = |items: &[Sourced]| {
        items.iter().filter_map(|it| present(it).transpose()).collect::<EvalResult<_>>().map(List)
    };
    let map = |is_optional: bool| {
        let mut entries = BTreeMap::new();
        for [key, value] in arguments.as_chunks().0 {
            let known = Key::new(&key.value).filter(|_| !matches!(key.value, Uint(_) | Double(_)));
            let known = known.ok_or_else(|| EvalError::reads("a map with keys of a rare type"))?;
            let value = if is_optional { present(value)? } else { Some(value.clone()) };
            entries.extend(value.map(|value| (known, value.under(key))));
        }
        Ok(Map(Rc::new(entries)))
    };
    Some(match (function, arguments) {
        ("[]", items) => Ok(List(items.into())),
        ("[?]", items) => all_present(items),
        ("optional.unwrap" | "unwrapOpt", [Sourced { value: List(items), .. }]) => {
            all_present(items)
        }
        ("{}" | "{?}", _) => map(function == "{?}"),
        ("optional.of", [inner]) => Ok(Optional(Some(Rc::new(inner.clone())))),
        ("dyn", [inner]) => Ok(inner.value.clone()),
        _ => return None,
    })
}

pub(super) fn call(function: &str, arguments: &[CelValue], may_be_sets: bool) -> Answer {
    let overflow = || EvalError::new("a number overflows, or is divided by zero");
    Some(Ok(match (function, arguments) {
        ("!", [Bool(value)]) => Bool(!value),
        ("-", [Int(value)]) => return Some(value.checked_neg().map(Int).ok_or_else(overflow)),
        ("-", [Double(value)]) => Double(-value),
        ("==", [left, right]) if refuses_comparison(left, right) => {
            return Some(Err(EvalError::mismatch(function, arguments)));
        }
        ("==" | "!=", [left, right]) => {
            let equal = left.equals(right, may_be_sets).ok_or_else(uncertain_equality);
            return Some(equal.map(|equal| Bool(equal == (function == "=="))));
        }
        ("<", [left, right]) => Bool(left.order(right)?.is_lt()),
        ("<=", [left, right]) => Bool(left.order(right)?.is_le()),
        (">", [left, right]) => Bool(left.order(right)?.is_gt()),
        (">=", [left, right]) => Bool(left.order(right)?.is_ge()),
        ("in", [_, Map(_)]) => Bool(false),
        ("+" | "-" | "*" | "/" | "%", [left, right]) => {
            return Some(arithmetic(function, left, right)?.ok_or_else(overflow));
        }
        ("size", [List(items)]) => Int(items.len() as i64),
        ("size", [Map(entries)]) => Int(entries.len() as i64),
        ("size", [Bytes(bytes)]) => Int(bytes.len() as i64),
        ("hasValue", [Optional(inner)]) => Bool(inner.is_some()),
        ("value", [Optional(Some(inner))]) => inner.value.clone(),
        ("value", [Optional(None)]) => return Some(Err(EvalError::new("an optional is empty"))),
        ("optional.none", []) => Optional(None),
        ("optional.ofNonZeroValue", [value]) if is_zero(value) => Optional(None),
        ("optional.ofNonZeroValue", [value]) => value.clone().optional(),
        _ => return None,
    }))
}

/// The types that Kubernetes adds take only their own kind, and null, on the right of `==`.
fn refuses_comparison(left: &CelValue, right: &CelValue) -> bool {
    use CelValue::{Cidr, Ip, Quantity, Semver, Url};
    matches!(left, Quantity(_) | Ip(_) | Cidr(_) | Url(_) | Semver(_))
        && !matches!(right, Null)
        && left.type_name() != right.type_name()
}

fn is_zero(value: &CelValue) -> bool {
    match value {
        Null | Bool(false) | Int(0) | Uint(0) | Duration(0) => true,
        Double(number) => *number == 0.0,
        Text(text) => text.is_empty(),
        Bytes(bytes) => bytes.is_empty(),
        List(items) => items.is_empty(),
        Map(entries) => entries.is_empty(),
        _ => false,
    }
}

/// `None` for other types, and `Some(None)` where there is no result.
pub(super) fn arithmetic(
    operator: &str,
    left: &CelValue,
    right: &CelValue,
) -> Option<Option<CelValue>> {
    let whole = |left: i128, right: i128| match operator {
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => left.checked_mul(right),
        "/" => left.checked_div(right),
        _ => left.checked_rem(right),
    };
    let signed = |left, right| i64::try_from(whole(left, right)?).ok();
    let time = |left, right| jiff::Timestamp::from_nanosecond(whole(left, right)?).ok().map(Time);
    Some(match (operator, left, right) {
        (_, &Int(left), &Int(right)) => signed(left.into(), right.into()).map(Int),
        (_, &Uint(left), &Uint(right)) => {
            whole(left.into(), right.into()).and_then(|it| it.try_into().ok()).map(Uint)
        }
        ("+", Double(left), Double(right)) => Some(Double(left + right)),
        ("-", Double(left), Double(right)) => Some(Double(left - right)),
        ("*", Double(left), Double(right)) => Some(Double(left * right)),
        ("/", Double(left), Double(right)) => Some(Double(left / right)),
        ("+" | "-", &Duration(left), &Duration(right)) => {
            signed(left.into(), right.into()).map(Duration)
        }
        ("+" | "-", &Time(left), &Duration(right)) => time(left.as_nanosecond(), right.into()),
        ("+", &Duration(left), &Time(right)) => time(left.into(), right.as_nanosecond()),
        ("-", Time(left), Time(right)) => {
            signed(left.as_nanosecond(), right.as_nanosecond()).map(Duration)
        }
        ("+", Text(left), Text(right)) => Some(CelValue::text(&format!("{left}{right}"))),
        ("+", Bytes(left), Bytes(right)) => Some(Bytes([&**left, right].concat().into())),
        ("+", List(left), List(right)) => Some(List([&**left, right].concat().into())),
        _ => return None,
    })
}
