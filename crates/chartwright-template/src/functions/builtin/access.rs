//! Looking into values: `index`, `len` and `call`.

use crate::{Context, Data, Error, Function, Int, Rest, Result, Value, function, types};

pub(super) static FUNCTIONS: &[Function] =
    &[function!("call", call), function!("index", index), function!("len", len)];

/// No value that a chart can reach is a function.
fn call<'a>(cx: Context<'a>, callee: Value<'a>, _: Rest<'a, '_>) -> Result<Value<'a>> {
    Err(Error::new(format!("a value of type {} is not a function", callee.type_name(cx.helm()))))
}

fn index<'a>(cx: Context<'a>, collection: Value<'a>, keys: Rest<'a, '_>) -> Result<Value<'a>> {
    if collection.is_nil() {
        return Err(
            Error::new("index of untyped nil").with_help("the collection is null or not set")
        );
    }
    keys.iter().try_fold(collection, |collection, key| item(cx, collection, key))
}

fn item<'a>(cx: Context<'a>, collection: Value<'a>, key: Value<'a>) -> Result<Value<'a>> {
    let type_of = |value: Value<'a>| value.type_name(cx.helm());
    let position = |length: usize| {
        let wanted = match key.data {
            Data::Int(number, _) => i128::from(number),
            Data::Uint(number, _) => i128::from(number),
            _ => {
                return Err(Error::new(format!(
                    "cannot index slice/array with type {}",
                    type_of(key)
                )));
            }
        };
        let found = usize::try_from(wanted).ok().filter(|&position| position < length);
        found.ok_or_else(|| {
            Error::new(format!("index out of range: {wanted}, and the length is {length}"))
        })
    };
    match collection.data {
        Data::Map(map) => {
            let name = key.as_str().ok_or_else(|| {
                Error::new(format!("the key has type {}; should be string", type_of(key)))
            })?;
            cx.spend_bytes(name.len())?;
            Ok(map.get(name).unwrap_or_else(|| map.go_type().missing_entry()))
        }
        Data::List(list) => Ok(list.slots()[position(list.len())?].get()),
        Data::Str(bytes) | Data::Bytes(bytes) => {
            Ok(Data::Uint(bytes[position(bytes.len())?].into(), &types::UINT8).into())
        }
        Data::NoValue | Data::Nil => Err(Error::new("index of nil pointer")
            .with_help("a key on the way is not set; `dig` takes a default")),
        _ => Err(Error::new(format!("can't index item of type {}", type_of(collection)))),
    }
}

fn len(cx: Context<'_>, value: Value<'_>) -> Result<Int> {
    let length = match value.data {
        Data::Str(bytes) | Data::Bytes(bytes) => bytes.len(),
        Data::List(list) => list.len(),
        Data::Map(map) => map.len(),
        Data::NoValue | Data::Nil => {
            return Err(Error::new("len of nil pointer").with_help("the value is null or not set"));
        }
        _ => {
            return Err(Error::new(format!("len of type {}", value.type_name(cx.helm()))));
        }
    };
    Ok(Int(length as i64))
}
