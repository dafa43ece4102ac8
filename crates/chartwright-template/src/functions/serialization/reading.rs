//! `fromYaml`, `fromJson` and their variants. Most of them return a failure as data, in Go's words.

use chartwright_yaml::{
    Document, ErrorKind, JsonReader, Kind, Node, ReadOptions, Scalar, TreeOptions,
};

use crate::{
    Context, Data, Error, Function, Limit, List, Map, Result, Str, Value, function, types,
};

/// About what a value takes while it is read and once it is in the arena.
const BYTES_PER_VALUE: usize = 64;
const YAML_TO_JSON: &str = "error converting YAML to JSON: ";
const JSON_TO_GO: &str = "error unmarshaling JSON: while decoding JSON: ";

pub(super) static FUNCTIONS: &[Function] = &[
    function!("fromYaml", |cx, text| from_yaml(cx, text)?.into_map(cx, JSON_TO_GO)),
    function!("fromYamlArray", |cx, text| from_yaml(cx, text)?.into_list(cx, JSON_TO_GO)),
    function!("fromJson", from_json),
    function!("fromJsonArray", from_json_array),
    function!("mustFromJson", must_from_json),
];

/// What could be read, and what went wrong.
#[derive(Default)]
struct Decoded<'a> {
    value: Option<Value<'a>>,
    failure: Option<chartwright_yaml::Error>,
    /// What Go's message starts with.
    stage: &'static str,
}

impl<'a> Decoded<'a> {
    fn go_message(&self) -> Option<String> {
        self.failure.as_ref().map(|error| [self.stage, error.go_message()].concat())
    }

    /// A map, with any failure under the key `Error`.
    fn into_map(self, cx: Context<'a>, stage: &str) -> Result<Map<'a>> {
        let (map, message) = match self.value {
            None => (Map::new(cx), self.go_message()),
            Some(Value { data: Data::Map(map), .. }) => (map, self.go_message()),
            Some(other) => (Map::new(cx), Some(mismatch(stage, other, "map[string]interface {}"))),
        };
        if let Some(message) = message {
            map.insert("Error", cx.copy(message).into());
        }
        Ok(map)
    }

    /// A list, or else one of nothing but the failure.
    fn into_list(self, cx: Context<'a>, stage: &str) -> Result<List<'a>> {
        let message = match (self.value, self.go_message()) {
            (Some(Value { data: Data::List(list), .. }), None) => return Ok(list),
            (Some(other), _) if other.as_list().is_none() => {
                Some(mismatch(stage, other, "[]interface {}"))
            }
            (_, message) => message,
        };
        List::new(cx, message.map(|message| cx.copy(message).into()))
    }

    fn is_null(&self) -> bool {
        self.value.is_some_and(|value| value.is_nil()) && self.failure.is_none()
    }
}

fn mismatch(stage: &str, found: Value<'_>, wanted: &str) -> String {
    let kind = match found.data {
        Data::Bool(_) => "bool",
        Data::Str(_) => "string",
        Data::List(_) => "array",
        Data::Map(_) => "object",
        _ => "number",
    };
    format!("{stage}json: cannot unmarshal {kind} into Go value of type {wanted}")
}

/// Charges the memory and the steps that parsing `text` may take, before it is parsed.
pub(super) fn reserve_for(cx: Context<'_>, text: &[u8]) -> Result<()> {
    let is_separator = |byte: u8| b",:-[{\n=.".iter().fold(false, |is, &it| is | (it == byte));
    // Counted in bytes, this compiles to vector instructions.
    let count = |chunk: &[u8]| chunk.iter().map(|&byte| u8::from(is_separator(byte))).sum::<u8>();
    let separators: usize = text.chunks(128).map(|chunk| usize::from(count(chunk))).sum();
    cx.check_room(text.len().saturating_add(separators.saturating_mul(BYTES_PER_VALUE / 2)))?;
    cx.spend(separators + text.len() / 8)
}

/// A failure as data, unless it is one of our limits, where Helm might succeed.
fn failed<'a>(
    cx: Context<'a>,
    error: chartwright_yaml::Error,
    stage: &'static str,
) -> Result<Decoded<'a>> {
    match error.kind() {
        ErrorKind::DepthLimit => Err(cx.refuse(Limit::DataDepth)),
        ErrorKind::SizeLimit => Err(cx.refuse(Limit::Memory)),
        _ => Ok(Decoded { value: None, failure: Some(error), stage }),
    }
}

fn from_yaml<'a>(cx: Context<'a>, text: Str<'a>) -> Result<Decoded<'a>> {
    reserve_for(cx, text)?;
    let limits = &cx.host().limits;
    let options =
        ReadOptions::new().max_depth(limits.data_depth).max_alias_bytes(limits.memory / 4);
    match Document::parse_with(text, options)
        .and_then(|document| document.check_json().map(|()| document))
    {
        Ok(document) => {
            let value = Some(yaml_value(cx, document.root())?).filter(|value| !value.is_nil());
            Ok(Decoded { value, ..Decoded::default() })
        }
        Err(error) => failed(cx, error, YAML_TO_JSON),
    }
}

fn yaml_value<'a>(cx: Context<'a>, node: Node<'_>) -> Result<Value<'a>> {
    cx.spend(2)?;
    Ok(match node.scalar() {
        Some(Scalar::Bool(truth)) => truth.into(),
        Some(Scalar::String(text)) => {
            cx.reserve(text.len())?;
            cx.copy(text).into()
        }
        Some(other) => other.as_f64().map_or(Value::NIL, Value::from),
        None if node.kind() == Kind::Map => cx.descend(|| yaml_map(cx, node))?.into(),
        None => cx.descend(|| {
            let list = List::new(cx, node.items().map(|_| Value::NIL))?;
            for (slot, item) in list.slots().iter().zip(node.items()) {
                slot.set(yaml_value(cx, item)?);
            }
            Ok(list.into())
        })?,
    })
}

fn yaml_map<'a>(cx: Context<'a>, node: Node<'_>) -> Result<Map<'a>> {
    let map = Map::with_capacity(cx, node.len());
    let mut result = Ok(());
    node.each_assignment(&mut |entry| {
        if result.is_ok() {
            result =
                yaml_value(cx, entry.value).map(|value| map.insert(cx.copy(&*entry.name()), value));
        }
    });
    result.map(|()| map)
}

fn read_json<'a>(cx: Context<'a>, text: Str<'a>) -> Result<Decoded<'a>> {
    reserve_for(cx, text)?;
    let mut reader =
        JsonReader::new(text, TreeOptions::new()).max_depth(cx.host().limits.data_depth);
    match reader.value().and_then(|tree| reader.end().map(|()| tree)) {
        Ok(tree) => {
            let value = Some(Value::from_owned_tree(cx, tree)?);
            Ok(Decoded { value, failure: reader.overflow().cloned(), stage: "" })
        }
        Err(error) => failed(cx, error, ""),
    }
}

fn from_json<'a>(cx: Context<'a>, text: Str<'a>) -> Result<Map<'a>> {
    let outcome = read_json(cx, text)?;
    if outcome.is_null() { Ok(Map::nil(cx)) } else { outcome.into_map(cx, "") }
}

fn from_json_array<'a>(cx: Context<'a>, text: Str<'a>) -> Result<List<'a>> {
    let outcome = read_json(cx, text)?;
    if outcome.is_null() { Ok(List::nil(cx, &types::LIST)) } else { outcome.into_list(cx, "") }
}

fn must_from_json<'a>(cx: Context<'a>, text: Str<'a>) -> Result<Value<'a>> {
    let outcome = read_json(cx, text)?;
    match outcome.failure {
        Some(error) => {
            Err(Error::new(format!("the text is not JSON: {error}"))
                .in_helms_words(error.go_message()))
        }
        None => Ok(outcome.value.unwrap_or(Value::NIL)),
    }
}
