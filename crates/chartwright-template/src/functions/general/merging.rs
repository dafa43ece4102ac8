//! Merging maps into the first one. Nested maps are shared with their source, not copied, and lists
//! are never joined.

use crate::format::quoted;
use crate::{
    Access, Context, Data, Dict, Element, Error, Function, Map, Result, Str, Value, function,
};

pub(super) static FUNCTIONS: &[Function] = &[
    function!("merge", merge),
    function!("mergeOverwrite", merge_overwriting),
    function!("mustMerge", merge),
    function!("mustMergeOverwrite", merge_overwriting),
];

/// Which side is kept where both have a key.
#[derive(Clone, Copy, PartialEq)]
enum Winner {
    /// Unless its value is empty, which `false` and zero are.
    Target,
    Source,
}

fn merge<'a>(cx: Context<'a>, target: Dict<'a>, sources: Vec<Dict<'a>>) -> Result<Dict<'a>> {
    merge_all(cx, target, &sources, Winner::Target)
}

fn merge_overwriting<'a>(
    cx: Context<'a>,
    target: Dict<'a>,
    sources: Vec<Dict<'a>>,
) -> Result<Dict<'a>> {
    merge_all(cx, target, &sources, Winner::Source)
}

fn merge_all<'a>(
    cx: Context<'a>,
    target: Dict<'a>,
    sources: &[Dict<'a>],
    winner: Winner,
) -> Result<Dict<'a>> {
    let needs_a_map = target.is_nil() && sources.iter().any(|source| !source.is_nil());
    let target = if needs_a_map { Map::new(cx) } else { target };
    sources.iter().try_for_each(|&source| merge_maps(cx, target, source, winner))?;
    Ok(target)
}

fn merge_maps<'a>(cx: Context<'a>, target: Map<'a>, source: Map<'a>, winner: Winner) -> Result<()> {
    if target.id() == source.id() || target.is_nil() {
        return Ok(());
    }
    let holds = target.go_type().element();
    let fits = holds == Element::Any || holds == source.go_type().element();
    cx.spend(source.len() * 2)?;
    for (key, new) in source.iter() {
        cx.spend_bytes(key.len())?;
        if replaces(cx, key, target.get(key), new, winner)? {
            if !fits {
                return Err(mismatch(cx, key, target.into(), source.into()));
            }
            target.insert(key, new);
        }
    }
    Ok(())
}

/// Whether `new` takes the place of `old`. If both are maps, this merges them first.
fn replaces<'a>(
    cx: Context<'a>,
    key: Str<'a>,
    old: Option<Value<'a>>,
    new: Value<'a>,
    winner: Winner,
) -> Result<bool> {
    let old = old.unwrap_or(Value::NIL);
    match (old.data, new.data) {
        (_, Data::Nil) => Ok(winner == Winner::Source),
        (Data::Map(target), Data::Map(source)) => {
            cx.descend(|| merge_maps(cx, target, source, winner))?;
            Ok(target.is_empty())
        }
        (Data::Struct(fields, access), Data::Map(_)) => {
            let clashes = match access {
                Access::Pointer => winner == Winner::Target,
                _ => fields.fields.iter().any(|field| field.is_exported()),
            };
            if clashes { Err(mismatch(cx, key, old, new)) } else { Ok(winner == Winner::Source) }
        }
        _ => Ok(winner == Winner::Source || !old.is_true()),
    }
}

fn mismatch(cx: Context<'_>, key: Str<'_>, target: Value<'_>, source: Value<'_>) -> Error {
    let (target, source) = (target.type_name(cx.helm()), source.type_name(cx.helm()));
    Error::new(format!("cannot merge a {source} into a {target}, at the key {}", quoted(key)))
}
