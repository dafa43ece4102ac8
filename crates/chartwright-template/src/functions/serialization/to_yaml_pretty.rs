//! `toYamlPretty`: go-yaml 3, which sees Go's values themselves rather than their JSON.

use std::borrow::Cow;

use bstr::ByteSlice;
use chartwright_yaml::{Dialect, Emitter, sort_by_key};

use super::{Meter, call_method, finish_yaml, is_type, spend_on_sorting};
use crate::{Context, Data, Error, Function, Map, Result, Struct, Value, function};

pub(super) static FUNCTIONS: &[Function] = &[function!("toYamlPretty", to_yaml_pretty)];

fn to_yaml_pretty<'a>(cx: Context<'a>, value: Value<'a>) -> Result<&'a [u8]> {
    let mut writer = Writer { cx, emitter: Emitter::new(Dialect::V3), meter: Meter::default() };
    writer.value(value)?;
    finish_yaml(cx, writer.emitter)
}

struct Writer<'a> {
    cx: Context<'a>,
    emitter: Emitter,
    meter: Meter,
}

impl<'a> Writer<'a> {
    fn value(&mut self, value: Value<'a>) -> Result<()> {
        let cx = self.cx;
        self.meter.count(cx, self.emitter.size_with(value.as_str().unwrap_or_default()))?;
        match value.data {
            Data::NoValue | Data::Nil => self.emitter.null(),
            Data::Bool(truth) => self.emitter.bool(truth),
            Data::Int(..) if is_type(cx, value, "time.Duration") => {
                self.emitter.string(crate::format::text_of(cx, value)?);
            }
            Data::Int(number, _) => self.emitter.int(number),
            Data::Uint(number, _) => self.emitter.int(number),
            Data::Float(number) => self.emitter.float(number),
            Data::Complex(..) => return Err(Error::new("a complex number has no YAML form")),
            Data::Str(text) => self.emitter.string(text),
            Data::Bytes(bytes) => self.list(bytes.iter().map(|&byte| u64::from(byte).into()))?,
            Data::List(list) => cx.descend(|| self.list(list.iter()))?,
            Data::Map(map) => cx.descend(|| self.map(map))?,
            Data::Struct(object, _) => match call_method(cx, value, "MarshalText")? {
                Some(text) if is_type(cx, value, "time.Time") => {
                    self.emitter.verbatim(text.as_bstr())
                }
                Some(text) => self.emitter.string(text),
                None => cx.descend(|| self.object(object))?,
            },
        }
        Ok(())
    }

    fn list(&mut self, mut items: impl Iterator<Item = Value<'a>>) -> Result<()> {
        self.emitter.begin_list();
        items.try_for_each(|item| self.value(item))?;
        self.emitter.end();
        Ok(())
    }

    fn map(&mut self, map: Map<'a>) -> Result<()> {
        let mut entries = map.entries();
        spend_on_sorting(self.cx, &entries)?;
        sort_by_key(&mut entries, Dialect::V3, |(key, _)| key);
        self.entries(entries.into_iter().map(|(key, value)| (key.into(), value)))
    }

    fn object(&mut self, object: &Struct<'a>) -> Result<()> {
        let fields = object.fields.iter().filter(|field| field.is_exported());
        // Of Helm's structs, this one alone has the same names in YAML as in JSON.
        if object.go_type.name(self.cx.helm()) == "chart.Dependency" {
            let shown = fields.filter(|field| !field.omit_empty || field.value.is_true());
            return self
                .entries(shown.map(|field| (field.json_name.as_bytes().into(), field.value)));
        }
        self.entries(
            fields.map(|field| (field.name.to_lowercase().into_bytes().into(), field.value)),
        )
    }

    fn entries(&mut self, entries: impl Iterator<Item = (Cow<'a, [u8]>, Value<'a>)>) -> Result<()> {
        self.emitter.begin_map();
        for (key, value) in entries {
            self.meter.count(self.cx, self.emitter.size_with(&key))?;
            self.emitter.key(&key);
            self.value(value)?;
        }
        self.emitter.end();
        Ok(())
    }
}
