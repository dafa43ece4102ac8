//! Reads a file as Kubernetes' own clients do, which is stricter about `---` than rendering is.

use chartwright_yaml::{Document, Kind, Node, ReadOptions};
use serde::de::IgnoredAny;

/// What the rules need of an object.
pub(super) struct Header {
    pub api_version: String,
    pub kind: String,
    pub name: String,
}

/// The header of each document that is not empty, or why the file cannot be read.
pub(super) fn headers(text: &str) -> Result<Vec<Header>, String> {
    let (mut headers, mut line) = (Vec::new(), 0);
    for piece in split(text)? {
        let at_line = |error: chartwright_yaml::Error| {
            format!("line {}: {}", line + error.line(), error.message())
        };
        let document =
            Document::parse_with(piece, ReadOptions::new().keep_depth(3)).map_err(at_line)?;
        document.check_json().map_err(at_line)?;
        if !document.root().is_null() {
            headers.push(
                header(document.root())
                    .map_err(|fault| format!("from line {}: {fault}", line + 1))?,
            );
        }
        line += piece.matches('\n').count();
    }
    Ok(headers)
}

/// Pieces that add up to the text: any JSON objects at its start, then YAML documents.
fn split(mut text: &str) -> Result<Vec<&str>, String> {
    let mut pieces = Vec::new();
    while text.trim_start().starts_with('{') {
        let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
        let Some(Ok(_)) = values.next() else { break };
        let (object, rest) = text.split_at(values.byte_offset());
        pieces.push(object);
        text = rest;
    }
    let (mut start, mut end) = (0, 0);
    for (index, line) in text.split_inclusive('\n').enumerate() {
        if let Some(rest) = line.strip_prefix("---").map(str::trim) {
            if !rest.is_empty() && !rest.starts_with('#') {
                return Err(format!(
                    "line {}: only a comment may follow `---` on its line",
                    index + 1
                ));
            }
            pieces.push(&text[start..end]);
            start = end;
        }
        end += line.len();
    }
    pieces.push(&text[start..]);
    Ok(pieces)
}

fn header(root: Node<'_>) -> Result<Header, String> {
    if root.kind() != Kind::Map {
        return Err("a manifest must be a map".into());
    }
    let metadata = field(root, "metadata");
    if metadata.is_some_and(|metadata| metadata.kind() != Kind::Map) {
        return Err("`metadata` must be a map".into());
    }
    let text = |map: Option<Node<'_>>, key| match map.and_then(|map| field(map, key)) {
        Some(value) => {
            value.to_text().map(String::from).ok_or_else(|| format!("`{key}` must be text"))
        }
        None => Ok(String::new()),
    };
    text(metadata, "namespace")?;
    Ok(Header {
        api_version: text(Some(root), "apiVersion")?,
        kind: text(Some(root), "kind")?,
        name: text(metadata, "name")?,
    })
}

/// A value that is not null, under a key in any letter case.
pub(super) fn field<'d>(map: Node<'d>, key: &str) -> Option<Node<'d>> {
    let entries = map.entries().filter(|entry| entry.name().eq_ignore_ascii_case(key));
    entries.map(|entry| entry.value).filter(|value| !value.is_null()).last()
}
