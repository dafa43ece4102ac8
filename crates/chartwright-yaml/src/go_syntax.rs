//! Nodes as Go literals, the way go-yaml's messages quote them.

use unicode_general_category::{GeneralCategory, get_general_category};

use crate::{Kind, Node, Scalar, float, stack};

/// Aliases can make a small key stand for a great deal, and no message needs all of it.
const LONGEST: usize = 64 * 1024;

pub(crate) fn describe(node: Node<'_>) -> String {
    if node.is_null() {
        return "<nil>".to_owned();
    }
    let mut text = String::new();
    push_node(&mut text, node);
    text
}

fn push_node(out: &mut String, node: Node<'_>) {
    match node.scalar() {
        _ if out.len() > LONGEST => {}
        Some(scalar) => out.push_str(&literal(scalar)),
        None if node.kind() == Kind::List => stack::guarded(|| push_list(out, node)),
        None => stack::guarded(|| push_map(out, node)),
    }
}

fn push_list(out: &mut String, list: Node<'_>) {
    out.push_str("[]interface {}{");
    for (index, item) in list.items().enumerate() {
        out.push_str(if index > 0 { ", " } else { "" });
        push_node(out, item);
    }
    out.push('}');
}

fn push_map(out: &mut String, map: Node<'_>) {
    let mut entries: Vec<_> = map.entries().collect();
    entries.sort_by_cached_key(|entry| (!entry.key.is_null(), entry.name()));
    out.push_str("map[interface {}]interface {}{");
    for (index, entry) in entries.into_iter().enumerate() {
        out.push_str(if index > 0 { ", " } else { "" });
        push_node(out, entry.key);
        out.push(':');
        push_node(out, entry.value);
    }
    out.push('}');
}

fn literal(scalar: Scalar<'_>) -> String {
    match scalar {
        Scalar::Null => "interface {}(nil)".to_owned(),
        Scalar::Bool(value) => value.to_string(),
        Scalar::Int(value) => value.to_string(),
        Scalar::Uint(value) => format!("{value:#x}"),
        Scalar::Float(value) if value.is_nan() => "NaN".to_owned(),
        Scalar::Float(f64::INFINITY) => "+Inf".to_owned(),
        Scalar::Float(f64::NEG_INFINITY) => "-Inf".to_owned(),
        Scalar::Float(value) => float::to_yaml(value),
        Scalar::String(text) => quoted(&text[..text.floor_char_boundary(LONGEST)]),
    }
}

pub(crate) fn quoted(text: &str) -> String {
    format!("\"{}\"", text.chars().map(|character| escaped(character, '"')).collect::<String>())
}

pub(crate) fn quoted_char(character: char) -> String {
    format!("'{}'", escaped(character, '\''))
}

fn escaped(character: char, quote: char) -> String {
    let is_invisible = character.is_control()
        || (character.is_whitespace() && character != ' ')
        || get_general_category(character) == GeneralCategory::Format;
    match u32::from(character) {
        _ if character == quote || character == '\\' => format!("\\{character}"),
        _ if !is_invisible => character.into(),
        code @ 7..=13 => format!("\\{}", char::from(b"abtnvfr"[code as usize - 7])),
        code @ ..0x80 => format!("\\x{code:02x}"),
        code @ ..0x10000 => format!("\\u{code:04x}"),
        code => format!("\\U{code:08x}"),
    }
}
