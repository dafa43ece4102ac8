//! Go's printing of values, and its spelling of strings and numbers.

mod float;
mod parse_number;
mod printer;
mod printf;
mod quote;
mod scalar;
#[cfg(test)]
mod tests;
pub mod unicode;

pub(crate) use float::steps_to_print;
pub use float::{push_float, push_float_as};
pub use parse_number::{parse_float, parse_int, parse_uint};
use printer::Printer;
pub use printf::write_formatted;
pub use quote::{push_quoted, quoted};
use scalar::Spec;

use crate::{Access, Context, Data, Result, Value, types};

/// Appends `value` as `%v` prints it.
#[inline]
pub fn write_value<'a>(cx: Context<'a>, out: &mut Vec<u8>, value: Value<'a>) -> Result<()> {
    match value.data {
        Data::Str(text) => {
            cx.check_room(out.len() + text.len())?;
            out.extend_from_slice(text);
        }
        Data::Float(number) => {
            cx.spend(steps_to_print(number, None))?;
            push_float(out, number);
        }
        Data::Int(number, go_type) if go_type == &types::INT || go_type == &types::INT64 => {
            out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
        }
        _ => Printer::new(cx, out, Spec::PLAIN).argument(value)?,
    }
    Ok(())
}

/// What an action prints in place of `value`: `<no value>` for nil, and for a pointer the struct
/// that it points to.
pub fn printable(value: Value<'_>) -> Value<'_> {
    match value.data {
        Data::NoValue | Data::Nil => "<no value>".into(),
        Data::Struct(fields, Access::Pointer) => Data::Struct(fields, Access::Addressable).into(),
        _ => value,
    }
}

/// Appends `values` as `print` does, with a space between two of which neither is a string.
pub fn write_values<'a>(
    cx: Context<'a>,
    out: &mut Vec<u8>,
    values: impl Iterator<Item = Value<'a>>,
) -> Result<()> {
    let mut after_string = true;
    for value in values {
        let is_string = value.as_str().is_some();
        if !is_string && !after_string {
            out.push(b' ');
        }
        write_value(cx, out, value)?;
        after_string = is_string;
    }
    Ok(())
}

/// What `toString` gives: strings and bytes as they are, and anything else as `%v` prints it.
#[inline]
pub fn text_of<'a>(cx: Context<'a>, value: Value<'a>) -> Result<&'a [u8]> {
    match value.data {
        Data::Str(text) | Data::Bytes(text) => Ok(text),
        _ => cx.build_string(|out| write_value(cx, out, value)),
    }
}
