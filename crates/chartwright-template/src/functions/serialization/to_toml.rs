//! `toToml`: a table's plain values first, then its tables, each under an indented header.

use super::json_model::Entry;
use super::to_json::push_escape;
use super::{Meter, call_method, is_type};
use crate::format::{push_float_as, text_of};
use crate::internal::RenderingDifferences;
use crate::{Context, Data, Error, Function, HelmVersion, Result, Struct, Value, function};

/// The zones that mark a time as read from TOML without an offset, and how each is written.
pub(super) const LOCAL_ZONES: [(&str, &str); 3] = [
    ("datetime-local", "2006-01-02T15:04:05.999999999"),
    ("date-local", "2006-01-02"),
    ("time-local", "15:04:05.999999999"),
];
pub(super) const WITH_OFFSET: &str = "2006-01-02T15:04:05.999999999Z07:00";

/// Printing the zone of a time, to learn whether it was read from TOML.
const STEPS_PER_TIME: usize = 200;

pub(super) static FUNCTIONS: &[Function] = &[
    function!("toToml", to_toml),
    function!("mustToToml", must_to_toml).only_if(HelmVersion::has_must_serializers),
];

/// Gives the reason, in place of a document, for a value that it cannot write.
fn to_toml<'a>(cx: Context<'a>, value: Value<'a>) -> Result<&'a [u8]> {
    match must_to_toml(cx, value) {
        Err(error) if !error.ends_the_render() && !value.is_nil() => Ok(cx.copy(error.message())),
        result => result,
    }
}

fn must_to_toml<'a>(cx: Context<'a>, value: Value<'a>) -> Result<&'a [u8]> {
    cx.build_string(|out| {
        let mut writer = Writer { cx, out, path: Vec::new(), meter: Meter::default() };
        match Shape::of(value) {
            _ if value.is_nil() => Err(Error::new("nil has no TOML form")),
            Shape::Table => writer.body(value),
            Shape::Absent if value.as_map().is_some() => Ok(()),
            Shape::Tables => Err(Error::new("toml: top-level values must be Go maps or structs")),
            Shape::Absent | Shape::Plain => writer.inline(value),
        }
    })
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    /// Any kind of nil, which a table leaves out.
    Absent,
    Plain,
    Table,
    /// A list of nothing but tables.
    Tables,
}

impl Shape {
    fn of(value: Value<'_>) -> Self {
        let is_table = |value: Value<'_>| match value.data {
            Data::Map(map) => !map.is_nil(),
            Data::Struct(..) => value.method(b"MarshalText").is_none(),
            _ => false,
        };
        match value.data {
            _ if is_table(value) => Self::Table,
            Data::NoValue | Data::Nil | Data::Map(_) => Self::Absent,
            Data::List(list) if list.is_nil() => Self::Absent,
            Data::List(list) if !list.is_empty() && list.iter().all(is_table) => Self::Tables,
            _ => Self::Plain,
        }
    }

    fn has_header(self) -> bool {
        matches!(self, Self::Table | Self::Tables)
    }
}

struct Writer<'a, 'o> {
    cx: Context<'a>,
    out: &'o mut Vec<u8>,
    /// The keys that lead to what is being written.
    path: Vec<&'a [u8]>,
    meter: Meter,
}

impl<'a> Writer<'a, '_> {
    fn body(&mut self, table: Value<'a>) -> Result<()> {
        self.cx.descend(|| {
            for (key, value) in members(table) {
                self.meter.count(self.cx, self.out.len())?;
                self.path.push(key);
                self.member(key, value)?;
                self.path.pop();
            }
            Ok(())
        })
    }

    fn member(&mut self, key: &[u8], value: Value<'a>) -> Result<()> {
        match (Shape::of(value), value.data) {
            (Shape::Absent, _) => Ok(()),
            (Shape::Table, _) => self.table(value, ["[", "]\n"], self.path.len() == 1),
            (Shape::Tables, Data::List(tables)) => {
                tables.iter().try_for_each(|table| self.table(table, ["[[", "]]\n"], true))
            }
            _ => {
                self.indent();
                self.pair(key, value)?;
                self.out.push(b'\n');
                Ok(())
            }
        }
    }

    fn table(
        &mut self,
        table: Value<'a>,
        [open, close]: [&str; 2],
        is_set_off: bool,
    ) -> Result<()> {
        self.meter.count(self.cx, self.out.len())?;
        if is_set_off && !self.out.is_empty() {
            self.out.push(b'\n');
        }
        self.indent();
        self.out.extend(open.as_bytes());
        push_path(self.out, &self.path);
        self.out.extend(close.as_bytes());
        self.body(table)
    }

    fn indent(&mut self) {
        self.out.resize(self.out.len() + 2 * (self.path.len() - 1), b' ');
    }

    fn pair(&mut self, key: &[u8], value: Value<'a>) -> Result<()> {
        push_key(self.out, key);
        self.out.extend(b" = ");
        self.inline(value)
    }

    fn inline(&mut self, value: Value<'a>) -> Result<()> {
        let cx = self.cx;
        self.meter.count(cx, self.out.len() + value.as_str().map_or(0, <[u8]>::len))?;
        match value.data {
            Data::Str(text) => push_string(self.out, text),
            Data::Float(number) => {
                cx.spend(crate::format::steps_to_print(number, None))?;
                push_float(self.out, number, cx.helm());
            }
            Data::Int(..) if is_type(cx, value, "time.Duration") => {
                push_string(self.out, text_of(cx, value)?)
            }
            Data::Int(number, _) => self.out.extend(itoa::Buffer::new().format(number).as_bytes()),
            Data::Complex(..) => return Err(Error::new("unsupported type: complex128")),
            Data::Bytes(bytes) => self.array(bytes.iter().map(|&byte| u64::from(byte).into()))?,
            Data::List(list) => cx.descend(|| self.array(list.iter()))?,
            Data::Struct(..) if is_type(cx, value, "time.Time") => {
                self.out.extend(time_text(cx, value)?)
            }
            Data::Map(_) | Data::Struct(..) => match call_method(cx, value, "MarshalText")? {
                Some(text) => push_string(self.out, text),
                None => cx.descend(|| self.inline_table(value))?,
            },
            _ => crate::format::write_value(cx, self.out, value)?,
        }
        Ok(())
    }

    fn array(&mut self, items: impl Iterator<Item = Value<'a>>) -> Result<()> {
        self.out.push(b'[');
        for (index, item) in items.enumerate() {
            if Shape::of(item) == Shape::Absent {
                return Err(Error::new("toml: cannot encode array with nil element"));
            }
            if index > 0 {
                self.out.extend(b", ");
            }
            self.inline(item)?;
        }
        self.out.push(b']');
        Ok(())
    }

    fn inline_table(&mut self, table: Value<'a>) -> Result<()> {
        self.out.push(b'{');
        let members = members(table);
        for (index, &(key, value)) in members.iter().enumerate() {
            if Shape::of(value) != Shape::Absent {
                self.pair(key, value)?;
                // Helm writes the comma even if all that follows is left out.
                if index + 1 < members.len() {
                    self.out.extend(b", ");
                }
            }
        }
        self.out.push(b'}');
        Ok(())
    }
}

fn members(table: Value<'_>) -> Vec<Entry<'_>> {
    let mut members = Vec::new();
    match table.data {
        Data::Map(map) => members = map.sorted_entries(),
        Data::Struct(object, _) => collect_fields(object, &mut members),
        _ => {}
    }
    members.sort_by_cached_key(|&(_, value)| Shape::of(value).has_header());
    members
}

fn collect_fields<'a>(object: &Struct<'a>, members: &mut Vec<Entry<'a>>) {
    for field in object.fields {
        match field.value.data {
            Data::Struct(inner, _) if field.embedded => collect_fields(inner, members),
            _ if field.is_exported() => members.push((field.name.as_bytes(), field.value)),
            _ => {}
        }
    }
}

fn time_text<'a>(cx: Context<'a>, time: Value<'a>) -> Result<&'a [u8]> {
    cx.spend(STEPS_PER_TIME)?;
    let zone = call_method(cx, time, "Location")?.unwrap_or_default();
    let local = LOCAL_ZONES.iter().find(|(name, _)| name.as_bytes() == zone);
    let layout = local.map_or(WITH_OFFSET, |(_, layout)| layout);
    let format = time.method(b"Format").ok_or_else(|| Error::new("not a time"))?;
    text_of(cx, format.call(cx, &[time, layout.into()])?)
}

fn push_float(out: &mut Vec<u8>, number: f64, helm: HelmVersion) {
    if !number.is_finite() {
        return out.extend(number.to_string().to_lowercase().as_bytes());
    }
    let start = out.len();
    push_float_as(out, number, if helm.writes_toml_exponents() { b'g' } else { b'f' }, None);
    if !out[start..].iter().any(|byte| matches!(byte, b'.' | b'e')) {
        out.extend(b".0");
    }
}

fn push_path(out: &mut Vec<u8>, path: &[&[u8]]) {
    for (index, key) in path.iter().enumerate() {
        if index > 0 {
            out.push(b'.');
        }
        push_key(out, key);
    }
}

fn push_key(out: &mut Vec<u8>, key: &[u8]) {
    let is_bare = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    if !key.is_empty() && key.iter().all(is_bare) { out.extend(key) } else { push_string(out, key) }
}

fn push_string(out: &mut Vec<u8>, text: &[u8]) {
    out.push(b'"');
    for &byte in text {
        match byte {
            0..0x20 | 0x7F | b'"' | b'\\' => push_escape(out, byte.into()),
            _ => out.push(byte),
        }
    }
    out.push(b'"');
}
