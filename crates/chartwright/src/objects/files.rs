//! `.Files`.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use chartwright_template::functions::serialization::to_yaml;
use chartwright_template::internal::RenderingDifferences;
use chartwright_template::{
    Context, Data, Element, Error, GoType, List, Map, Result, Str, Value, function, types,
};
use chartwright_yaml::Origin;

use crate::chart::{Store, Unit};
use crate::glob::Glob;

static FILES: GoType = GoType::new("engine.files").holding(Element::Bytes).with_methods(&[
    function!("Get", get),
    function!("GetBytes", get_bytes),
    function!("Glob", glob),
    function!("Lines", lines),
    function!("AsConfig", as_config),
    function!("AsSecrets", as_secrets),
]);

pub(crate) fn files<'a>(cx: Context<'a>, store: &'a Store, unit: &'a Unit) -> Value<'a> {
    let entry = |&number| {
        let file = store.file(unit, number);
        (file.name(), Value::new(Data::Bytes(file.bytes())).with_origin(Origin::new(number, 0)))
    };
    Map::from_entries(cx, unit.plain_files.iter().map(entry)).as_type(&FILES).into()
}

fn content(file: Value<'_>) -> &[u8] {
    match file.data {
        Data::Bytes(bytes) => bytes,
        _ => b"",
    }
}

fn as_text(file: Value<'_>) -> Value<'_> {
    Value::from(content(file)).with_origin(file.origin)
}

/// How many times larger than its text a parsed pattern can be.
const GLOB_SIZE_FACTOR: usize = 32;

fn entries<'a>(files: Value<'a>) -> Vec<(&'a [u8], Value<'a>)> {
    files.as_map().map(Map::sorted_entries).unwrap_or_default()
}

fn get_bytes<'a>(files: Value<'a>, name: Str<'a>) -> Value<'a> {
    files.as_map().and_then(|files| files.get(name)).unwrap_or(Data::Bytes(b"").into())
}

fn get<'a>(files: Value<'a>, name: Str<'a>) -> Value<'a> {
    as_text(get_bytes(files, name))
}

fn glob<'a>(cx: Context<'a>, files: Value<'a>, pattern: Str<'a>) -> Result<Map<'a>> {
    cx.spend(pattern.len())?;
    cx.check_room(pattern.len().saturating_mul(GLOB_SIZE_FACTOR))?;
    let glob = Glob::files(&String::from_utf8_lossy(pattern));
    let found = Map::new(cx);
    for (name, file) in entries(files) {
        cx.spend(1 + name.len() * pattern.len() / 4)?;
        if glob.matches(&String::from_utf8_lossy(name)) {
            found.insert(name, file);
        }
    }
    Ok(found.as_type(&FILES))
}

fn lines<'a>(cx: Context<'a>, files: Value<'a>, name: Str<'a>) -> Result<List<'a>> {
    let Some(file) = files.as_map().and_then(|files| files.get(name)) else {
        return List::typed(cx, &types::STRING_LIST, []);
    };
    let text = content(file);
    if text.is_empty() {
        if cx.helm().reads_lines_of_empty_files() {
            return List::typed(cx, &types::STRING_LIST, []);
        }
        return Err(Error::new("the file is empty").with_help("test it first with `if .Files.Get`"));
    }
    let text = text.strip_suffix(b"\n").unwrap_or(text);
    let mut lines = text.split(|&byte| byte == b'\n');
    let mut offset = 0;
    let count = memchr::memchr_iter(b'\n', text).count() + 1;
    let values = (0..count).map(|_| {
        let line = lines.next().unwrap_or_default();
        let origin = Origin { offset, ..file.origin };
        offset += line.len() as u32 + 1;
        Value::from(line).with_origin(origin)
    });
    List::typed(cx, &types::STRING_LIST, values)
}

fn as_config<'a>(cx: Context<'a>, files: Value<'a>) -> Result<Value<'a>> {
    by_base_name(cx, files, |file| Ok(as_text(file)))
}

fn as_secrets<'a>(cx: Context<'a>, files: Value<'a>) -> Result<Value<'a>> {
    by_base_name(cx, files, |file| {
        cx.reserve(content(file).len() / 3 * 4)?;
        Ok(cx.copy(BASE64_STANDARD.encode(content(file))).into())
    })
}

/// The YAML of a map from each file's base name to what `convert` makes of it.
fn by_base_name<'a>(
    cx: Context<'a>,
    files: Value<'a>,
    convert: impl Fn(Value<'a>) -> Result<Value<'a>>,
) -> Result<Value<'a>> {
    let map = Map::new(cx);
    for (name, file) in entries(files) {
        map.insert(name.rsplit(|&byte| byte == b'/').next().unwrap_or(name), convert(file)?);
    }
    to_yaml(cx, map.into()).map(Value::from)
}
