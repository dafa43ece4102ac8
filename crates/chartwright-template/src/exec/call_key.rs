//! Describes an `include` in bytes that only a call with the same name and the same dot has.
//!
//! Nothing is freed during a render, so an address stands for one thing throughout.

use std::ptr;

use crate::{Data, GoType, Value};

/// What is larger is known by its address.
const MOST_ITEMS: usize = 8;
const MOST_BYTES: usize = 256;
/// Making a key is not charged for, so it must take little.
const LONGEST_KEY: usize = 768;

/// The key of a call of the definition with this number, unless the dot is too large to describe.
///
/// Most helpers get a `dict` that is made for the call, which is best known `by_entries`.
/// A map in it is known by its address: changing one of two equal maps tells them apart.
pub(super) fn write(
    key: &mut Vec<u8>,
    definition: usize,
    dot: &Value<'_>,
    by_entries: bool,
) -> Option<()> {
    key.clear();
    push_words(key, b'd', [definition as u64]);
    match dot.data {
        Data::Map(map) if by_entries && !map.is_nil() && map.len() <= MOST_ITEMS => {
            push_words(key, b'M', [type_id(map.go_type())]);
            map.iter().try_for_each(|(name, value)| {
                push_value(key, &name.into())?;
                push_argument(key, &value)
            })
        }
        _ => push_argument(key, dot),
    }
}

fn push_argument(key: &mut Vec<u8>, value: &Value<'_>) -> Option<()> {
    match value.data {
        Data::List(list) if !list.is_nil() && !list.is_resliced() && list.len() <= MOST_ITEMS => {
            push_words(key, b'L', [type_id(list.go_type()), list.len() as u64]);
            list.iter().try_for_each(|item| push_value(key, &item))
        }
        _ => push_value(key, value),
    }
}

fn push_value(key: &mut Vec<u8>, value: &Value<'_>) -> Option<()> {
    let place = |bytes: &[u8]| [bytes.as_ptr().addr() as u64, bytes.len() as u64];
    match value.data {
        Data::NoValue => key.push(b'-'),
        Data::Nil => key.push(b'0'),
        Data::Bool(truth) => key.push(if truth { b'y' } else { b'n' }),
        Data::Int(number, go_type) => push_words(key, b'i', [number as u64, type_id(go_type)]),
        Data::Uint(number, go_type) => push_words(key, b'u', [number, type_id(go_type)]),
        // A list that holds one equals itself, but not its copy.
        Data::Float(number) if number.is_nan() => return None,
        Data::Float(number) => push_words(key, b'f', [number.to_bits()]),
        Data::Complex(re, im) => push_words(key, b'c', [re.to_bits(), im.to_bits()]),
        Data::Str(text) if text.len() <= MOST_BYTES => {
            push_words(key, b'S', [text.len() as u64]);
            key.extend_from_slice(text);
        }
        Data::Str(text) => push_words(key, b's', place(text)),
        Data::Bytes(bytes) => push_words(key, b'b', place(bytes)),
        Data::List(list) => push_words(key, b'l', list.id()),
        Data::Map(map) => push_words(key, b'm', [map.id() as u64, type_id(map.go_type())]),
        Data::Struct(fields, access) => {
            push_words(key, b't', [ptr::from_ref(fields).addr() as u64, access as u64]);
        }
    }
    (key.len() <= LONGEST_KEY).then_some(())
}

fn push_words<const N: usize>(key: &mut Vec<u8>, tag: u8, words: [u64; N]) {
    key.push(tag);
    key.extend_from_slice(words.map(u64::to_ne_bytes).as_flattened());
}

fn type_id(go_type: &'static GoType) -> u64 {
    ptr::from_ref(go_type).addr() as u64
}
