//! Between strings and lists of strings.

use memchr::memmem;

use super::lists::as_list;
use crate::format::text_of;
use crate::format::unicode::char_spans;
use crate::{Context, Function, Int, List, Map, Result, Str, Value, function, types};

pub(super) static FUNCTIONS: &[Function] = &[
    function!("join", join),
    function!("sortAlpha", sort_alpha),
    function!("split", split),
    function!("splitList", split_list),
    function!("splitn", split_at_most),
    function!("toStrings", to_strings),
];

fn split_list<'a>(cx: Context<'a>, separator: Str<'a>, text: Str<'a>) -> Result<List<'a>> {
    let parts = parts(cx, separator, usize::MAX, text)?;
    List::typed(cx, &types::STRING_LIST, parts.into_iter().map(Value::from))
}

fn split<'a>(cx: Context<'a>, separator: Str<'a>, text: Str<'a>) -> Result<Map<'a>> {
    split_at_most(cx, separator, Int(-1), text)
}

/// The parts under the keys `_0`, `_1` and so on. A negative count means all.
fn split_at_most<'a>(
    cx: Context<'a>,
    separator: Str<'a>,
    Int(most): Int,
    text: Str<'a>,
) -> Result<Map<'a>> {
    let parts = parts(cx, separator, most.try_into().unwrap_or(usize::MAX), text)?;
    cx.reserve(parts.len() * 2 * size_of::<Value<'_>>())?;
    cx.spend(parts.len() * 8)?;
    let entry = |(index, part): (usize, Str<'a>)| (cx.copy(format!("_{index}")), part.into());
    Ok(Map::from_entries(cx, parts.into_iter().enumerate().map(entry)).as_type(&types::STRING_MAP))
}

/// An empty separator splits between characters.
fn parts<'a>(
    cx: Context<'a>,
    separator: Str<'a>,
    most: usize,
    text: Str<'a>,
) -> Result<Vec<Str<'a>>> {
    if most == 0 || (separator.is_empty() && text.is_empty()) {
        return Ok(Vec::new());
    }
    let places: &mut dyn Iterator<Item = usize> = match separator {
        [] => &mut char_spans(text).skip(1).map(|(span, _)| span.start),
        _ => &mut memmem::find_iter(text, separator),
    };
    let (mut parts, mut start) = (Vec::new(), 0);
    for place in places.take(most - 1) {
        cx.spend(1)?;
        cx.check_room(parts.len() * size_of::<Value<'_>>())?;
        parts.push(&text[start..place]);
        start = place + separator.len();
    }
    parts.push(&text[start..]);
    Ok(parts)
}

fn join<'a>(cx: Context<'a>, separator: Str<'a>, items: Value<'a>) -> Result<Str<'a>> {
    let Some(list) = as_list(cx, items)? else {
        return if items.is_nil() { Ok(b"") } else { text_of(cx, items) };
    };
    cx.spend(list.len())?;
    cx.build_string(|out| {
        for (index, item) in list.iter().filter(|item| !item.is_nil()).enumerate() {
            let text = text_of(cx, item)?;
            cx.check_room(out.len() + separator.len() + text.len())?;
            out.extend_from_slice(if index == 0 { b"" } else { separator });
            out.extend_from_slice(text);
        }
        Ok(())
    })
}

/// Leaves nils out. A `[]string` is not copied, and what is not a list becomes the only item.
fn to_strings<'a>(cx: Context<'a>, items: Value<'a>) -> Result<List<'a>> {
    let list = match as_list(cx, items)? {
        Some(list) if list.go_type() == &types::STRING_LIST => return Ok(list),
        Some(list) => list,
        None => List::new(cx, [items])?,
    };
    cx.spend(list.len())?;
    let present = list.iter().filter(|item| !item.is_nil());
    let texts = present.map(|item| Ok(Value::from(text_of(cx, item)?).with_origin(item.origin)));
    List::typed(cx, &types::STRING_LIST, texts.collect::<Result<Vec<_>>>()?)
}

/// Sorts a `[]string` in place, so every variable that holds it changes too.
fn sort_alpha<'a>(cx: Context<'a>, items: Value<'a>) -> Result<List<'a>> {
    let list = to_strings(cx, if items.is_nil() { "<nil>".into() } else { items })?;
    let mut sorted: Vec<_> = list.iter().collect();
    let one_pass: usize = sorted.iter().filter_map(Value::as_str).map(|text| 64 + text.len()).sum();
    cx.spend_bytes(one_pass.saturating_mul(sorted.len().max(2).ilog2() as usize))?;
    if sorted.is_sorted_by_key(Value::as_str) {
        return Ok(list);
    }
    if items.as_list().is_some_and(|given| given.id() == list.id()) {
        cx.note_global_change();
    }
    sorted.sort_by_key(Value::as_str);
    list.slots().iter().zip(sorted).for_each(|(slot, item)| slot.set(item));
    Ok(list)
}
