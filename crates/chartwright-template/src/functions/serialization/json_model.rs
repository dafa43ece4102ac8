//! A value as Go's JSON encoder sees it, which is also how `toYaml` sees it.

use base64::prelude::{BASE64_STANDARD, Engine};
use chartwright_yaml::internal::TreeInternals;
use chartwright_yaml::{Tree, TreeOptions};

use super::{Meter, call_method, spend_on_sorting};
use crate::format::steps_to_print;
use crate::{Context, Data, Error, List, Map, Result, Struct, Value};

/// A map that holds itself repeats without end, so checking at some depths is enough.
const CYCLE_CHECK_INTERVAL: usize = 16;

pub(super) type Entry<'a> = (&'a [u8], Value<'a>);

/// Writes JSON's data types in some notation.
pub(super) trait Encoder {
    fn null(&mut self);
    fn bool(&mut self, truth: bool);
    fn int(&mut self, number: i128);
    /// The number is finite.
    fn float(&mut self, number: f64);
    fn string(&mut self, text: &[u8]) -> Result<()>;
    fn begin_list(&mut self);
    fn item(&mut self) {}
    fn end_list(&mut self);
    /// Puts the entries in the order in which they are to be written.
    fn begin_map(&mut self, entries: &mut [Entry<'_>], is_struct: bool);
    fn key(&mut self, key: &[u8]) -> Result<()>;
    fn end_map(&mut self);
    /// How many bytes have been written, or will have been at most once `text` has.
    fn size_with(&self, text: &[u8]) -> usize;
}

pub(super) fn encode<'a>(
    cx: Context<'a>,
    value: Value<'a>,
    encoder: &mut impl Encoder,
) -> Result<()> {
    Walk { cx, encoder, meter: Meter::default(), open_maps: Vec::new() }.value(value)
}

struct Walk<'a, 'e, E> {
    cx: Context<'a>,
    encoder: &'e mut E,
    meter: Meter,
    open_maps: Vec<usize>,
}

impl<'a, E: Encoder> Walk<'a, '_, E> {
    fn value(&mut self, value: Value<'a>) -> Result<()> {
        self.count(value.as_str().unwrap_or_default())?;
        match value.data {
            Data::NoValue | Data::Nil => self.encoder.null(),
            Data::Bool(truth) => self.encoder.bool(truth),
            Data::Int(number, _) => self.encoder.int(number.into()),
            Data::Uint(number, _) => self.encoder.int(number.into()),
            Data::Float(number) if number.is_finite() => {
                self.cx.spend(steps_to_print(number, None))?;
                self.encoder.float(number);
            }
            Data::Float(_) => return Err(Error::new("NaN and infinity have no JSON form")),
            Data::Complex(..) => return Err(Error::new("a complex number has no JSON form")),
            Data::Str(text) => self.encoder.string(text)?,
            Data::Bytes(bytes) => self.encoder.string(BASE64_STANDARD.encode(bytes).as_bytes())?,
            Data::List(list) if list.is_nil() => self.encoder.null(),
            Data::Map(map) if map.is_nil() => self.encoder.null(),
            Data::List(list) => self.cx.descend(|| self.list(list))?,
            Data::Map(map) => self.cx.descend(|| self.map(map))?,
            Data::Struct(object, _) => self.cx.descend(|| self.object(value, object))?,
        }
        Ok(())
    }

    fn count(&mut self, next_text: &[u8]) -> Result<()> {
        self.meter.count(self.cx, self.encoder.size_with(next_text))
    }

    fn list(&mut self, list: List<'a>) -> Result<()> {
        self.encoder.begin_list();
        for item in list.iter() {
            self.encoder.item();
            self.value(item)?;
        }
        self.encoder.end_list();
        Ok(())
    }

    fn map(&mut self, map: Map<'a>) -> Result<()> {
        if self.open_maps.len().is_multiple_of(CYCLE_CHECK_INTERVAL)
            && self.open_maps.contains(&map.id())
        {
            return Err(Error::new("the map holds itself"));
        }
        self.open_maps.push(map.id());
        self.entries(&mut map.entries(), false)?;
        self.open_maps.pop();
        Ok(())
    }

    fn object(&mut self, value: Value<'a>, object: &Struct<'a>) -> Result<()> {
        if let Some(json) = call_method(self.cx, value, "MarshalJSON")? {
            let tree = Tree::from_json(json, TreeOptions::new())
                .map_err(|error| Error::new(error.message()))?;
            return self.value(Value::from_owned_tree(self.cx, tree)?);
        }
        let mut entries = Vec::new();
        collect_fields(object, &mut entries);
        self.entries(&mut entries, true)
    }

    fn entries(&mut self, entries: &mut [Entry<'a>], is_struct: bool) -> Result<()> {
        spend_on_sorting(self.cx, entries)?;
        self.encoder.begin_map(entries, is_struct);
        for &(key, value) in &*entries {
            self.count(key)?;
            self.encoder.key(key)?;
            self.value(value)?;
        }
        self.encoder.end_map();
        Ok(())
    }
}

fn collect_fields<'a>(object: &Struct<'a>, entries: &mut Vec<Entry<'a>>) {
    for field in object.fields {
        match field.value.data {
            Data::Struct(inner, _) if field.embedded => collect_fields(inner, entries),
            _ if !field.is_exported() || field.json_name == "-" => {}
            _ if field.omit_empty && !field.value.is_true() => {}
            _ => entries.push((field.json_name.as_bytes(), field.value)),
        }
    }
}
