//! YAML, JSON and TOML.

#[cfg(feature = "toml")]
mod from_toml;
mod json_model;
mod reading;
mod to_json;
mod to_toml;
mod to_yaml;
mod to_yaml_pretty;

#[cfg(feature = "toml")]
pub(super) use self::from_toml::FUNCTIONS as FROM_TOML;
pub use self::to_yaml::{must_to_yaml, to_yaml};
#[cfg(not(feature = "toml"))]
use super::left_out::TOML as FROM_TOML;
use crate::{Context, Function, Result, Value};

pub(super) static FAMILIES: &[&[Function]] = &[
    FROM_TOML,
    reading::FUNCTIONS,
    to_json::FUNCTIONS,
    to_toml::FUNCTIONS,
    to_yaml::FUNCTIONS,
    to_yaml_pretty::FUNCTIONS,
];

/// What most encoders do with a value that they cannot write: they give an empty string.
fn or_empty(result: Result<&[u8]>) -> Result<&[u8]> {
    result.or_else(|error| if error.ends_the_render() { Err(error) } else { Ok(b"") })
}

/// What the method `name` makes of `value`, if it has that method.
fn call_method<'a>(cx: Context<'a>, value: Value<'a>, name: &str) -> Result<Option<&'a [u8]>> {
    let method = value.method(name.as_bytes());
    method.map(|method| crate::format::text_of(cx, method.call(cx, &[value])?)).transpose()
}

fn is_type<'a>(cx: Context<'a>, value: Value<'a>, name: &str) -> bool {
    value.go_type().is_some_and(|go_type| go_type.name(cx.helm()) == name)
}

/// Charges for putting the keys of a map in the order of YAML or JSON.
fn spend_on_sorting(cx: Context<'_>, entries: &[(&[u8], Value<'_>)]) -> Result<()> {
    let one_pass: usize = entries.iter().map(|(key, _)| 1 + key.len() / 16).sum();
    cx.spend(one_pass.saturating_mul(entries.len().max(1).ilog2() as usize))
}

/// Counts a growing text against the limits on memory and work.
#[derive(Default)]
struct Meter {
    counted: usize,
}

impl Meter {
    /// Call it for each value, with the length of the text so far.
    #[inline]
    fn count(&mut self, cx: Context<'_>, length: usize) -> Result<()> {
        const STRIDE: usize = 4096;
        if length > self.counted + STRIDE {
            cx.check_room(length)?;
            cx.spend_characters(length - std::mem::replace(&mut self.counted, length))?;
        }
        cx.spend(2)
    }
}

/// A YAML document as the functions return it: in the arena, without its last line break.
fn finish_yaml<'a>(cx: Context<'a>, emitter: chartwright_yaml::Emitter) -> Result<&'a [u8]> {
    let text = emitter.finish();
    cx.reserve(text.len())?;
    Ok(cx.copy(text.strip_suffix('\n').unwrap_or(&text)))
}
