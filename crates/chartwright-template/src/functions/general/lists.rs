//! Lists. These functions take a list of any type, and all but `slice` give a `[]interface {}`.
//!
//! Nothing changes such a list in place, so a result may be a view of the argument.

use std::ops::Range;

use super::conversion::AsInteger;
use crate::{
    Arguments, Context, Data, Error, Function, Int, List, Parameter, Rest, Result, Value, function,
    types,
};

pub(super) static FUNCTIONS: &[Function] = &[
    function!("append", append),
    function!("chunk", chunk),
    function!("compact", compact),
    function!("concat", concat),
    function!("first", first),
    function!("initial", initial),
    function!("last", last),
    function!("list", list),
    function!("mustAppend", append),
    function!("mustChunk", chunk),
    function!("mustCompact", compact),
    function!("mustFirst", first),
    function!("mustInitial", initial),
    function!("mustLast", last),
    function!("mustPrepend", prepend),
    function!("mustPush", append),
    function!("mustRest", rest),
    function!("mustReverse", reverse),
    function!("mustSlice", slice),
    function!("prepend", prepend),
    function!("push", append),
    function!("rest", rest),
    function!("reverse", reverse),
    function!("slice", slice),
    function!("tuple", list),
];

/// A parameter that takes a list of any type, but not nil.
#[derive(Clone, Copy)]
pub(super) struct AnyList<'a>(pub List<'a>);

impl<'a> Parameter<'a, '_> for AnyList<'a> {
    fn take(arguments: &mut Arguments<'a, '_>) -> Result<Self> {
        let cx = arguments.context();
        arguments.take("a list", |value, _| as_list(cx, value).transpose())?.map(Self)
    }
}

/// The items of a list or of a `[]uint8`.
pub(super) fn as_list<'a>(cx: Context<'a>, value: Value<'a>) -> Result<Option<List<'a>>> {
    let Data::Bytes(bytes) = value.data else {
        return Ok(value.as_list());
    };
    let items = bytes.iter().map(|&byte| Data::Uint(byte.into(), &types::UINT8).into());
    List::typed(cx, &types::BYTES, items).map(Some)
}

/// The items for which `keep` holds.
pub(super) fn filtered<'a>(
    cx: Context<'a>,
    list: List<'a>,
    mut keep: impl FnMut(Value<'a>) -> Result<bool>,
) -> Result<List<'a>> {
    cx.spend(list.len())?;
    let mut kept = Vec::new();
    for item in list.iter() {
        kept.extend(keep(item)?.then_some(item));
    }
    List::new(cx, kept)
}

/// The items in `range` as a `[]interface {}`, which is nil if there is no such range.
fn part<'a>(cx: Context<'a>, list: List<'a>, range: Range<usize>) -> Result<List<'a>> {
    match list.slice(range) {
        Some(view) if view.go_type() == &types::LIST => Ok(view),
        Some(view) => List::new(cx, view.iter()),
        None => Ok(List::nil(cx, &types::LIST)),
    }
}

fn list<'a>(cx: Context<'a>, items: Rest<'a, '_>) -> Result<List<'a>> {
    List::new(cx, items.iter())
}

fn first(AnyList(list): AnyList<'_>) -> Value<'_> {
    list.get(0).unwrap_or(Value::NIL)
}

fn last(AnyList(list): AnyList<'_>) -> Value<'_> {
    list.iter().next_back().unwrap_or(Value::NIL)
}

fn rest<'a>(cx: Context<'a>, AnyList(list): AnyList<'a>) -> Result<List<'a>> {
    part(cx, list, 1..list.len())
}

fn initial<'a>(cx: Context<'a>, AnyList(list): AnyList<'a>) -> Result<List<'a>> {
    part(cx, list, 0..list.len().checked_sub(1).unwrap_or(usize::MAX))
}

fn append<'a>(cx: Context<'a>, AnyList(list): AnyList<'a>, item: Value<'a>) -> Result<List<'a>> {
    list.appended(cx, item)
}

fn prepend<'a>(cx: Context<'a>, AnyList(list): AnyList<'a>, item: Value<'a>) -> Result<List<'a>> {
    let item_at = |index: usize| index.checked_sub(1).and_then(|index| list.get(index));
    List::new(cx, (0..list.len() + 1).map(|index| item_at(index).unwrap_or(item)))
}

/// Without any item the result is a nil list.
fn concat<'a>(cx: Context<'a>, lists: Vec<AnyList<'a>>) -> Result<List<'a>> {
    let mut filled = lists.into_iter().map(|AnyList(list)| list).filter(|list| !list.is_empty());
    let Some(head) = filled.next() else {
        return Ok(List::nil(cx, &types::LIST));
    };
    // Appending keeps a loop of `$all = concat $all $more` linear.
    filled.try_fold(part(cx, head, 0..head.len())?, |all, more| {
        cx.spend(more.len())?;
        more.iter().try_fold(all, |all, item| all.appended(cx, item))
    })
}

fn reverse<'a>(cx: Context<'a>, AnyList(list): AnyList<'a>) -> Result<List<'a>> {
    List::new(cx, list.iter().rev())
}

fn compact<'a>(cx: Context<'a>, AnyList(list): AnyList<'a>) -> Result<List<'a>> {
    filtered(cx, list, |item| Ok(item.is_true()))
}

fn chunk<'a>(cx: Context<'a>, Int(size): Int, AnyList(list): AnyList<'a>) -> Result<List<'a>> {
    let Ok(size @ 1..) = usize::try_from(size) else {
        return Err(Error::new(format!("the size {size} is not positive")));
    };
    let all = part(cx, list, 0..list.len())?;
    let chunk_at = |start: usize| all.slice(start..start + size.min(all.len() - start));
    let chunks =
        (0..all.len()).step_by(size).map(|start| chunk_at(start).map_or(Value::NIL, Value::from));
    List::typed(cx, &types::LIST_LIST, chunks)
}

/// A view of the same type. Of an empty list it is nil, whatever the bounds.
fn slice<'a>(cx: Context<'a>, list: Value<'a>, bounds: Vec<AsInteger>) -> Result<Value<'a>> {
    let length = match list.data {
        Data::List(list) => list.len(),
        Data::Bytes(bytes) => bytes.len(),
        _ => return Err(not_a_list(cx, list)),
    };
    let start = bounds.first().map_or(0, |bound| bound.0);
    let end = bounds.get(1).map_or(length as i64, |bound| bound.0);
    let position = |bound| usize::try_from(bound).unwrap_or(usize::MAX);
    let range = position(start)..position(end);
    let view = match list.data {
        _ if length == 0 => Some(Data::Nil),
        Data::Bytes(bytes) => bytes.get(range).map(Data::Bytes),
        _ => list.as_list().and_then(|list| list.resliced(cx, range)).map(Data::List),
    };
    view.map(|data| Value { data, ..list })
        .ok_or_else(|| Error::new(format!("{start} to {end} is not a range in a list of {length}")))
}

pub(super) fn not_a_list(cx: Context<'_>, value: Value<'_>) -> Error {
    Error::new(format!("expected a list, but the value is of type {}", value.type_name(cx.helm())))
}
