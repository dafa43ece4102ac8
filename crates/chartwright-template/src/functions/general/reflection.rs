//! Go's types and kinds by name, and copying a value of any type.

use std::borrow::Cow;

use super::dicts::map_with_room;
use crate::{
    Access, Context, Data, Error, Field, Function, List, Map, Result, Str, Struct, Value, function,
    types,
};

pub(super) static FUNCTIONS: &[Function] = &[
    function!("deepCopy", deep_copy),
    function!("kindIs", kind_is),
    function!("kindOf", kind_of),
    function!("mustDeepCopy", deep_copy),
    function!("typeIs", type_is),
    function!("typeIsLike", type_is_like),
    function!("typeOf", type_of),
];

fn type_of<'a>(cx: Context<'a>, value: Value<'a>) -> Str<'a> {
    match value.type_name(cx.helm()) {
        Cow::Borrowed(name) => name.as_bytes(),
        Cow::Owned(name) => cx.copy(name),
    }
}

fn type_is<'a>(cx: Context<'a>, name: Str<'a>, value: Value<'a>) -> bool {
    type_of(cx, value) == name
}

/// Also true of a pointer to the type.
fn type_is_like<'a>(cx: Context<'a>, name: Str<'a>, value: Value<'a>) -> bool {
    let actual = type_of(cx, value);
    actual == name || actual.strip_prefix(b"*") == Some(name)
}

fn kind_of<'a>(cx: Context<'a>, value: Value<'a>) -> &'a str {
    match value.data {
        Data::NoValue | Data::Nil => "invalid",
        Data::Bool(_) => "bool",
        Data::Int(_, go_type) => match go_type.name(cx.helm()) {
            "int64" | "time.Duration" => "int64",
            _ => "int",
        },
        Data::Uint(_, go_type) if go_type == &types::UINT8 => "uint8",
        Data::Uint(..) => "uint64",
        Data::Float(_) => "float64",
        Data::Complex(..) => "complex128",
        Data::Str(_) => "string",
        Data::Bytes(_) | Data::List(_) => "slice",
        Data::Map(_) => "map",
        Data::Struct(_, Access::Pointer) => "ptr",
        Data::Struct(..) => "struct",
    }
}

fn kind_is<'a>(cx: Context<'a>, name: Str<'a>, value: Value<'a>) -> bool {
    kind_of(cx, value).as_bytes() == name
}

fn deep_copy<'a>(cx: Context<'a>, value: Value<'a>) -> Result<Value<'a>> {
    if value.is_nil() {
        return Err(Error::new("cannot copy nil")
            .with_help("the value is null or not set: give it a default, such as `default dict`"));
    }
    copy(cx, value)
}

fn copy<'a>(cx: Context<'a>, value: Value<'a>) -> Result<Value<'a>> {
    let data = match value.data {
        Data::Map(map) if !map.is_nil() => Data::Map(copy_map(cx, map)?.as_type(map.go_type())),
        Data::List(list) if !list.is_empty() => Data::List(copy_list(cx, list)?),
        Data::Struct(original, access) if original.go_type.name(cx.helm()) != "time.Time" => {
            copy_struct(cx, original)?.into_value(cx, access).data
        }
        unchanging => unchanging,
    };
    Ok(Value { data, ..value })
}

fn copy_map<'a>(cx: Context<'a>, map: Map<'a>) -> Result<Map<'a>> {
    // Most of `.Values` is never read, so it is copied lazily.
    if let Some((tree, first_source)) = map.untouched_tree() {
        return Ok(Map::from_tree(cx, tree, first_source));
    }
    let fresh = map_with_room(cx, map.len())?;
    cx.descend(|| {
        for (key, value) in map.iter() {
            fresh.insert(key, copy(cx, value)?);
        }
        Ok(fresh)
    })
}

fn copy_list<'a>(cx: Context<'a>, list: List<'a>) -> Result<List<'a>> {
    let fresh = List::typed(cx, list.go_type(), list.iter())?;
    cx.descend(|| {
        for slot in fresh.slots() {
            slot.set(copy(cx, slot.get())?);
        }
        Ok(fresh)
    })
}

/// The copy loses what unexported fields held, so that of a version is `0.0.0`.
fn copy_struct<'a>(cx: Context<'a>, original: &Struct<'a>) -> Result<Struct<'a>> {
    let copy_field = |field: &Field<'a>| {
        let value = if field.is_exported() { copy(cx, field.value)? } else { zeroed(field.value) };
        Ok(Field { value, ..*field })
    };
    let fields: Vec<_> = cx.descend(|| original.fields.iter().map(copy_field).collect())?;
    Ok(Struct { payload: original.payload, ..Struct::new(cx, original.go_type, &fields) })
}

fn zeroed(value: Value<'_>) -> Value<'_> {
    Value::new(match value.data {
        Data::Int(_, go_type) => Data::Int(0, go_type),
        Data::Uint(_, go_type) => Data::Uint(0, go_type),
        Data::Str(_) => Data::Str(b""),
        _ => Data::Nil,
    })
}
