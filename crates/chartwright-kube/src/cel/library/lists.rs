//! The functions of lists, and of lists as sets.

use std::cmp::Ordering;
use std::rc::Rc;

use super::operators::arithmetic;
use super::{Answer, uncertain_equality};
use crate::cel::CelValue::{self, Bool, Double, Duration, Int, List, Optional, Uint};
use crate::cel::error::{EvalError, EvalResult};
use crate::cel::eval::Evaluator;
use crate::cel::value::Sourced;

pub(super) fn call(
    evaluator: &mut Evaluator<'_>,
    function: &str,
    arguments: &[CelValue],
) -> Answer {
    let position = |at: Option<usize>| Int(at.map_or(-1, |at| at as i64));
    let optional = |item: Option<&Sourced>| Ok(Optional(item.cloned().map(Rc::new)));
    Some(match (function, arguments) {
        ("in", [wanted, List(items)]) => evaluator.is_in(wanted, items).map(Bool),
        ("indexOf", [List(items), wanted]) => {
            evaluator.position(wanted, items.iter()).map(position)
        }
        ("lastIndexOf", [List(items), wanted]) => evaluator
            .position(wanted, items.iter().rev())
            .map(|back| position(back.map(|back| items.len() - 1 - back))),
        ("sets.contains", [List(all), List(some)]) => evaluator.has_all(all, some).map(Bool),
        ("sets.equivalent", [List(one), List(other)]) => evaluator
            .has_all(one, other)
            .and_then(|has_all| Ok(Bool(has_all && evaluator.has_all(other, one)?))),
        ("sets.intersects", [List(one), List(other)]) => {
            evaluator.count_in(one, other).map(|count| Bool(count > 0))
        }
        ("distinct", [List(items)]) => evaluator.distinct(items),
        ("isSorted", [List(items)]) => items
            .windows(2)
            .try_fold(true, |so_far, it| Ok(so_far && order(&it[0].value, &it[1].value)?.is_le()))
            .map(Bool),
        ("min", [List(items)]) => extreme(items, Ordering::Less),
        ("max", [List(items)]) => extreme(items, Ordering::Greater),
        ("sum", [List(items)]) => sum(items),
        ("first", [List(items)]) => optional(items.first()),
        ("last", [List(items)]) => optional(items.last()),
        ("reverse", [List(items)]) => Ok(CelValue::list(items.iter().rev().cloned())),
        ("sort", [List(items)]) => sorted(items.iter().map(|it| (it.value.clone(), it.clone()))),
        ("slice", [List(items), Int(start), Int(end)]) => {
            let range = usize::try_from(*start).ok().zip(usize::try_from(*end).ok());
            let part = range.and_then(|(start, end)| items.get(start..end));
            part.map(|it| List(it.into())).ok_or_else(|| EvalError::new("an index is out of range"))
        }
        ("flatten", [List(items)]) => Ok(CelValue::list(flattened(items, 1))),
        ("flatten", [List(items), Int(depth @ 0..)]) => {
            Ok(CelValue::list(flattened(items, *depth)))
        }
        ("lists.range", &[Int(count)]) => evaluator
            .charge(usize::try_from(count).unwrap_or(0))
            .map(|()| CelValue::list((0..count).map(Int))),
        _ => return None,
    })
}

impl Evaluator<'_> {
    fn position<'i>(
        &mut self,
        wanted: &CelValue,
        items: impl Iterator<Item = &'i Sourced>,
    ) -> EvalResult<Option<usize>> {
        let weight = wanted.weight();
        for (at, item) in items.enumerate() {
            self.charge(weight)?;
            if wanted.equals(&item.value, self.is_typed).ok_or_else(uncertain_equality)? {
                return Ok(Some(at));
            }
        }
        Ok(None)
    }

    fn is_in(&mut self, wanted: &CelValue, items: &[Sourced]) -> EvalResult<bool> {
        Ok(self.position(wanted, items.iter())?.is_some())
    }

    /// How many of `some` are among `all`.
    fn count_in(&mut self, all: &[Sourced], some: &[Sourced]) -> EvalResult<usize> {
        some.iter().map(|it| self.is_in(&it.value, all).map(usize::from)).sum()
    }

    fn has_all(&mut self, all: &[Sourced], some: &[Sourced]) -> EvalResult<bool> {
        Ok(self.count_in(all, some)? == some.len())
    }

    fn distinct(&mut self, items: &[Sourced]) -> EvalResult<CelValue> {
        let mut kept = Vec::new();
        for item in items {
            if !self.is_in(&item.value, &kept)? {
                kept.push(item.clone());
            }
        }
        Ok(List(kept.into()))
    }
}

/// What the server makes of a list of mixed types depends on the function and the order.
fn order(left: &CelValue, right: &CelValue) -> EvalResult<Ordering> {
    left.order(right).ok_or_else(|| EvalError::Unknown("it orders values of mixed types".into()))
}

/// The items in the order of their keys.
pub(in crate::cel) fn sorted(
    keyed: impl Iterator<Item = (CelValue, Sourced)>,
) -> EvalResult<CelValue> {
    let mut keyed = Vec::from_iter(keyed);
    for (key, _) in &keyed {
        order(&keyed[0].0, key)?;
        if key.type_name() != keyed[0].0.type_name() {
            return Err(EvalError::mismatch("sort", [&keyed[0].0, key]));
        }
    }
    keyed.sort_by(|(left, _), (right, _)| left.order(right).unwrap_or(Ordering::Equal));
    Ok(CelValue::list(keyed.into_iter().map(|(_, item)| item)))
}

fn extreme(items: &[Sourced], wanted: Ordering) -> EvalResult<CelValue> {
    let mut best = items.first().ok_or_else(|| EvalError::new("a list is empty"))?;
    for item in items {
        if order(&item.value, &best.value)? == wanted {
            best = item;
        }
    }
    Ok(best.value.clone())
}

fn sum(items: &[Sourced]) -> EvalResult<CelValue> {
    let zero = match items.first().map(|it| &it.value) {
        Some(Double(_)) => Double(0.0),
        Some(Uint(_)) => Uint(0),
        Some(Duration(_)) => Duration(0),
        _ => Int(0),
    };
    items.iter().try_fold(zero, |sum, item| match arithmetic("+", &sum, &item.value) {
        Some(next) => next.ok_or_else(|| EvalError::new("a sum overflows")),
        None => Err(EvalError::mismatch("sum", [&sum, &item.value])),
    })
}

fn flattened(items: &[Sourced], depth: i64) -> Vec<Sourced> {
    let (mut flat, mut pending) =
        (Vec::new(), Vec::from_iter(items.iter().rev().map(|it| (it, 0))));
    while let Some((item, level)) = pending.pop() {
        match &item.value {
            List(inner) if level < depth => {
                pending.extend(inner.iter().rev().map(|it| (it, level + 1)));
            }
            _ => flat.push(item.clone()),
        }
    }
    flat
}
