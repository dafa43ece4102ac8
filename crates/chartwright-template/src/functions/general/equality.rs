//! Deep equality, and the list functions that search with it. Types must be identical, so the
//! literal `1` is not among the numbers of a values file.

use hashbrown::HashSet;

use super::lists::{AnyList, as_list, filtered, not_a_list};
use crate::format::text_of;
use crate::{Context, Data, Function, List, Map, Rest, Result, Struct, Value, function};

pub(super) static FUNCTIONS: &[Function] = &[
    function!("deepEqual", equal),
    function!("has", has),
    function!("mustHas", has),
    function!("mustUniq", unique),
    function!("mustWithout", without),
    function!("uniq", unique),
    function!("without", without),
];

fn has<'a>(cx: Context<'a>, wanted: Value<'a>, items: Value<'a>) -> Result<bool> {
    match as_list(cx, items)? {
        Some(list) => is_among(cx, wanted, list.iter()),
        None if items.is_nil() => Ok(false),
        None => Err(not_a_list(cx, items)),
    }
}

fn without<'a>(
    cx: Context<'a>,
    AnyList(list): AnyList<'a>,
    unwanted: Rest<'a, '_>,
) -> Result<List<'a>> {
    filtered(cx, list, |item| Ok(!is_among(cx, item, unwanted.iter())?))
}

/// Keeps the first of equal items. Strings and numbers are hashed; the others are searched for.
fn unique<'a>(cx: Context<'a>, AnyList(list): AnyList<'a>) -> Result<List<'a>> {
    let (mut texts, mut numbers, mut others) = (HashSet::new(), HashSet::new(), Vec::new());
    filtered(cx, list, |item| {
        let bits = match item.data {
            Data::Str(text) => return cx.spend_bytes(text.len()).map(|()| texts.insert(text)),
            Data::Int(number, _) => number.cast_unsigned(),
            // Adding zero turns a negative zero into the zero that it equals.
            Data::Float(number) if !number.is_nan() => (number + 0.0).to_bits(),
            _ => {
                let is_new = !is_among(cx, item, others.iter().copied())?;
                others.extend(is_new.then_some(item));
                return Ok(is_new);
            }
        };
        Ok(numbers.insert((item.go_type().map(std::ptr::from_ref), bits)))
    })
}

fn is_among<'a>(
    cx: Context<'a>,
    wanted: Value<'a>,
    items: impl Iterator<Item = Value<'a>>,
) -> Result<bool> {
    for item in items {
        if equal(cx, wanted, item)? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn all_equal<'a>(
    cx: Context<'a>,
    pairs: impl Iterator<Item = (Value<'a>, Value<'a>)>,
) -> Result<bool> {
    cx.descend(|| {
        for (left, right) in pairs {
            if !equal(cx, left, right)? {
                return Ok(false);
            }
        }
        Ok(true)
    })
}

fn equal<'a>(cx: Context<'a>, left: Value<'a>, right: Value<'a>) -> Result<bool> {
    cx.spend(1)?;
    if left.go_type() != right.go_type() {
        return Ok(false);
    }
    Ok(match (left.boxed().data, right.boxed().data) {
        (Data::Nil, Data::Nil) => true,
        (Data::Bool(a), Data::Bool(b)) => a == b,
        (Data::Int(a, _), Data::Int(b, _)) => a == b,
        (Data::Uint(a, _), Data::Uint(b, _)) => a == b,
        (Data::Float(a), Data::Float(b)) => a == b,
        (Data::Complex(a, ai), Data::Complex(b, bi)) => a == b && ai == bi,
        (Data::Str(a), Data::Str(b)) | (Data::Bytes(a), Data::Bytes(b)) => {
            cx.spend_bytes(a.len().min(b.len()))?;
            a == b
        }
        (Data::List(a), Data::List(b)) => equal_lists(cx, a, b)?,
        (Data::Map(a), Data::Map(b)) => equal_maps(cx, a, b)?,
        (Data::Struct(a, held), Data::Struct(b, also)) if held == also => {
            equal_fields(cx, a, b)?
                && (a.payload.is_none() || text_of(cx, left)? == text_of(cx, right)?)
        }
        _ => false,
    })
}

fn equal_lists<'a>(cx: Context<'a>, left: List<'a>, right: List<'a>) -> Result<bool> {
    if left.is_nil() != right.is_nil() || left.len() != right.len() {
        return Ok(false);
    }
    Ok(std::ptr::eq(left.slots(), right.slots()) || all_equal(cx, left.iter().zip(right.iter()))?)
}

fn equal_maps<'a>(cx: Context<'a>, left: Map<'a>, right: Map<'a>) -> Result<bool> {
    if left.id() == right.id() {
        return Ok(true);
    }
    if left.is_nil() != right.is_nil() || left.len() != right.len() {
        return Ok(false);
    }
    cx.spend(left.len())?;
    let pairs: Option<Vec<_>> =
        left.iter().map(|(key, value)| Some((value, right.get(key)?))).collect();
    pairs.map_or(Ok(false), |pairs| all_equal(cx, pairs.into_iter()))
}

fn equal_fields<'a>(cx: Context<'a>, left: &Struct<'a>, right: &Struct<'a>) -> Result<bool> {
    all_equal(cx, left.fields.iter().zip(right.fields).map(|(a, b)| (a.value, b.value)))
}
