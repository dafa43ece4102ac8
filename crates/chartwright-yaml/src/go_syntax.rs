//! Nodes as Go literals, the way go-yaml's messages quote them.

use unicode_general_category::{GeneralCategory, get_general_category};

use crate::{Kind, Node, Scalar, float, stack};

pub(crate) fn describe(node: Node<'_>) -> String {
    match node.scalar() {
        Some(Scalar::Null) => "<nil>".to_owned(),
        _ => literal(node),
    }
}

fn literal(node: Node<'_>) -> String {
    match node.scalar() {
        Some(Scalar::Null) => "interface {}(nil)".to_owned(),
        Some(Scalar::Bool(value)) => value.to_string(),
        Some(Scalar::Int(value)) => value.to_string(),
        Some(Scalar::Uint(value)) => format!("{value:#x}"),
        Some(Scalar::Float(value)) if value.is_nan() => "NaN".to_owned(),
        Some(Scalar::Float(f64::INFINITY)) => "+Inf".to_owned(),
        Some(Scalar::Float(f64::NEG_INFINITY)) => "-Inf".to_owned(),
        Some(Scalar::Float(value)) => float::to_yaml(value),
        Some(Scalar::String(text)) => quoted(text),
        None => stack::guarded(|| collection(node)),
    }
}

pub(crate) fn quoted(text: &str) -> String {
    format!(
        "\"{}\"",
        text.chars()
            .map(|character| escaped(character, '"'))
            .collect::<String>()
    )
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

fn collection(node: Node<'_>) -> String {
    if node.kind() == Kind::List {
        let items: Vec<_> = node.items().map(literal).collect();
        return format!("[]interface {{}}{{{}}}", items.join(", "));
    }
    let mut entries: Vec<_> = node.entries().collect();
    entries.sort_by_cached_key(|entry| (!entry.key.is_null(), entry.name()));
    let entries: Vec<_> = entries
        .iter()
        .map(|entry| literal(entry.key) + ":" + &literal(entry.value))
        .collect();
    format!(
        "map[interface {{}}]interface {{}}{{{}}}",
        entries.join(", ")
    )
}
