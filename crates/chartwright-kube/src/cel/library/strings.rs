//! The functions of strings. Positions count characters.

use super::{Answer, printing};
use crate::cel::CelValue::{self, Bool, Int, List, Text};
use crate::cel::error::{EvalError, EvalResult};
use crate::cel::eval::Evaluator;
use crate::cel::value::Sourced;

pub(super) fn call(
    evaluator: &mut Evaluator<'_>,
    function: &str,
    arguments: &[CelValue],
) -> Answer {
    let (text, others) = match (function, arguments) {
        ("join", [List(items)]) => return Some(join(evaluator, items, "")),
        ("join", [List(items), Text(glue)]) => return Some(join(evaluator, items, glue)),
        (_, [Text(text), others @ ..]) => (&**text, others),
        _ => return None,
    };
    let length = || text.chars().count() as i64;
    Some(match (function, others) {
        ("size", []) => Ok(Int(length())),
        ("contains", [Text(part)]) => evaluator
            .charge(text.len().saturating_mul(part.len()) / 500)
            .map(|()| Bool(text.contains(&**part))),
        ("startsWith", [Text(part)]) => Ok(Bool(text.starts_with(&**part))),
        ("endsWith", [Text(part)]) => Ok(Bool(text.ends_with(&**part))),
        ("lowerAscii", []) => Ok(CelValue::text(&text.to_ascii_lowercase())),
        ("upperAscii", []) => Ok(CelValue::text(&text.to_ascii_uppercase())),
        ("trim", []) => Ok(CelValue::text(text.trim())),
        ("strings.quote", []) => Ok(CelValue::text(&printing::quote(text))),
        ("format", [List(values)]) => printing::format(evaluator, text, values),
        ("charAt", &[Int(at)]) => substring(text, at, at.saturating_add(1).min(length())),
        ("substring", &[Int(start)]) => substring(text, start, length()),
        ("substring", &[Int(start), Int(end)]) => substring(text, start, end),
        ("indexOf", [Text(part)]) => index_of(text, part, 0),
        ("indexOf", [Text(part), Int(start)]) => index_of(text, part, *start),
        ("lastIndexOf", [Text(part)]) => Ok(position(text, text.rfind(&**part))),
        ("lastIndexOf", [Text(part), Int(last)]) => last_index_of(text, part, *last),
        ("split", [Text(separator)]) => split(evaluator, text, separator, usize::MAX),
        ("split", [Text(separator), Int(most)]) => split(evaluator, text, separator, limit(*most)),
        ("replace", [Text(old), Text(new)]) => replace(evaluator, text, [old, new], usize::MAX),
        ("replace", [Text(old), Text(new), Int(most)]) => {
            replace(evaluator, text, [old, new], limit(*most))
        }
        _ => return None,
    })
}

/// A negative count means all.
pub(super) fn limit(count: i64) -> usize {
    usize::try_from(count).unwrap_or(usize::MAX)
}

fn out_of_range() -> EvalError {
    EvalError::new("a position is outside its string")
}

/// The byte at which a character starts, or the string ends.
fn offset(text: &str, position: i64) -> Option<usize> {
    let mut offsets = text.char_indices().map(|(at, _)| at).chain([text.len()]);
    offsets.nth(usize::try_from(position).ok()?)
}

fn position(text: &str, offset: Option<usize>) -> CelValue {
    Int(offset.map_or(-1, |at| text[..at].chars().count() as i64))
}

fn substring(text: &str, start: i64, end: i64) -> EvalResult<CelValue> {
    let part = offset(text, start).zip(offset(text, end)).and_then(|(from, to)| text.get(from..to));
    part.map(CelValue::text).ok_or_else(out_of_range)
}

fn index_of(text: &str, part: &str, start: i64) -> EvalResult<CelValue> {
    match offset(text, start) {
        _ if part.is_empty() => Ok(Int(start)),
        _ if start < 0 => Err(out_of_range()),
        from => Ok(position(text, from.and_then(|from| Some(from + text[from..].find(part)?)))),
    }
}

fn last_index_of(text: &str, part: &str, last: i64) -> EvalResult<CelValue> {
    let before = |last: usize| &text[..text.floor_char_boundary(last + part.len())];
    match offset(text, last).filter(|at| *at < text.len()) {
        _ if part.is_empty() => Ok(Int(last)),
        _ if last < 0 => Err(out_of_range()),
        last => Ok(position(text, last.and_then(|last| before(last).rfind(part)))),
    }
}

fn split(
    evaluator: &mut Evaluator<'_>,
    text: &str,
    separator: &str,
    most: usize,
) -> EvalResult<CelValue> {
    evaluator.charge(text.matches(separator).take(most).count())?;
    if !separator.is_empty() {
        return Ok(CelValue::list(text.splitn(most, separator).map(CelValue::text)));
    }
    let starts = Vec::from_iter(text.char_indices().map(|(at, _)| at).take(most));
    let ends = starts.iter().copied().skip(1).chain([text.len()]);
    Ok(CelValue::list(starts.iter().zip(ends).map(|(&from, to)| CelValue::text(&text[from..to]))))
}

fn replace(
    evaluator: &mut Evaluator<'_>,
    text: &str,
    [old, new]: [&str; 2],
    most: usize,
) -> EvalResult<CelValue> {
    evaluator.charge(text.matches(old).take(most).count().saturating_mul(1 + new.len() / 16))?;
    Ok(CelValue::text(&text.replacen(old, new, most)))
}

fn join(evaluator: &mut Evaluator<'_>, items: &[Sourced], glue: &str) -> EvalResult<CelValue> {
    evaluator.charge(items.len().saturating_mul(glue.len() / 16))?;
    let parts = items.iter().map(|item| match &item.value {
        Text(text) => Ok(&**text),
        other => Err(EvalError::mismatch("join", [other]).at(&item.source)),
    });
    Ok(CelValue::text(&parts.collect::<EvalResult<Vec<_>>>()?.join(glue)))
}
