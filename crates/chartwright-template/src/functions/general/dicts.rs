//! Maps. `set` and `unset` change their argument; `pick` and `omit` copy one level.

use crate::format::{quoted, text_of};
use crate::{Context, Dict, Error, Function, List, Map, Rest, Result, Str, Value, function, types};

pub(super) static FUNCTIONS: &[Function] = &[
    function!("dict", dict),
    function!("dig", dig),
    function!("get", get),
    function!("hasKey", has_key),
    function!("keys", keys),
    function!("omit", omit),
    function!("pick", pick),
    function!("pluck", pluck),
    function!("set", set),
    function!("unset", unset),
    function!("values", values),
];

/// An empty map with room for `entries`, if the budget has it.
pub(super) fn map_with_room(cx: Context<'_>, entries: usize) -> Result<Map<'_>> {
    cx.reserve(entries * size_of::<(Str<'_>, Value<'_>)>())?;
    cx.spend(entries)?;
    Ok(Map::with_capacity(cx, entries))
}

/// Any value serves as a key. A last key with no value gets the empty string.
fn dict<'a>(cx: Context<'a>, arguments: Rest<'a, '_>) -> Result<Dict<'a>> {
    let map = Map::with_capacity(cx, arguments.len().div_ceil(2));
    let mut arguments = arguments.iter();
    while let Some(key) = arguments.next() {
        let key = text_of(cx, key)?;
        cx.spend_bytes(key.len())?;
        map.insert(key, arguments.next().unwrap_or("".into()));
    }
    Ok(map)
}

fn get<'a>(map: Dict<'a>, key: Str<'a>) -> Value<'a> {
    map.get(key).unwrap_or("".into())
}

fn has_key(map: Dict<'_>, key: Str<'_>) -> bool {
    map.get(key).is_some()
}

fn set<'a>(map: Dict<'a>, key: Str<'a>, value: Value<'a>) -> Result<Dict<'a>> {
    if map.is_nil() {
        return Err(
            Error::new("the map is nil").with_help("start from an empty one: `default dict`")
        );
    }
    map.insert(key, value);
    Ok(map)
}

fn unset<'a>(map: Dict<'a>, key: Str<'a>) -> Dict<'a> {
    map.remove(key);
    map
}

fn pluck<'a>(cx: Context<'a>, key: Str<'a>, maps: Vec<Dict<'a>>) -> Result<List<'a>> {
    List::new(cx, maps.iter().filter_map(|map| map.get(key)).collect::<Vec<_>>())
}

/// Go lists a map in a new order each time. Ours is always that of the keys.
fn listed<'a>(cx: Context<'a>, map: Dict<'a>) -> Result<Vec<(Str<'a>, Value<'a>)>> {
    cx.spend(map.len() * map.len().max(2).ilog2() as usize)?;
    Ok(map.sorted_entries())
}

fn keys<'a>(cx: Context<'a>, maps: Vec<Dict<'a>>) -> Result<List<'a>> {
    cx.check_room(maps.iter().map(|map| map.len() * size_of::<Value<'_>>()).sum())?;
    let mut keys = Vec::new();
    for map in maps {
        keys.extend(listed(cx, map)?.into_iter().map(|(key, _)| Value::from(key)));
    }
    List::typed(cx, &types::STRING_LIST, keys)
}

fn values<'a>(cx: Context<'a>, map: Dict<'a>) -> Result<List<'a>> {
    List::new(cx, listed(cx, map)?.into_iter().map(|(_, value)| value))
}

fn pick<'a>(cx: Context<'a>, map: Dict<'a>, keys: Vec<Str<'a>>) -> Dict<'a> {
    Map::from_entries(cx, keys.into_iter().filter_map(|key| Some((key, map.get(key)?))))
}

fn omit<'a>(cx: Context<'a>, map: Dict<'a>, keys: Vec<Str<'a>>) -> Result<Dict<'a>> {
    let rest = map_with_room(cx, map.len())?;
    map.iter().for_each(|(key, value)| rest.insert(key, value));
    for key in keys {
        rest.remove(key);
    }
    Ok(rest)
}

/// Takes keys, a fallback and a map. Only a missing key gives the fallback: a nil on the way fails.
fn dig<'a>(cx: Context<'a>, arguments: Rest<'a, '_>) -> Result<Value<'a>> {
    let mut arguments = arguments.iter();
    let (Some(mut found), Some(fallback), 1..) =
        (arguments.next_back(), arguments.next_back(), arguments.len())
    else {
        return Err(Error::new("it takes at least a key, a default and a map"));
    };
    let Some(keys) = arguments.map(|key| key.as_str()).collect::<Option<Vec<_>>>() else {
        return Err(Error::new("every key must be a string"));
    };
    for key in keys {
        let map = found.as_map().filter(|map| map.go_type() == &types::MAP);
        cx.spend_bytes(key.len())?;
        match map.ok_or_else(|| cannot_dig(cx, found, key))?.get(key) {
            Some(inner) => found = inner,
            None => return Ok(fallback),
        }
    }
    Ok(found)
}

fn cannot_dig(cx: Context<'_>, value: Value<'_>, key: Str<'_>) -> Error {
    let type_name = value.type_name(cx.helm());
    let error =
        Error::new(format!("cannot look for {} in a value of type {type_name}", quoted(key)));
    match value.method(b"AsMap") {
        Some(_) => error.with_help("pass a plain map, such as `.Values.AsMap`"),
        None => error,
    }
}
