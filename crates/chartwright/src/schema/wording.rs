//! What a broken rule is called. Test suites compare these words with Helm's.

use std::fmt::Display;

use boon::{ErrorKind, Type};
use serde_json::Value as Json;

/// Leaves out the offending text, which may be a secret.
pub(super) fn without_value(kind: &ErrorKind<'_, '_>) -> String {
    match kind {
        ErrorKind::Pattern { want, .. } => format!("does not match pattern {}", quoted(want)),
        ErrorKind::Format { want, .. } => format!("is not a valid {want}"),
        _ => as_helm(kind),
    }
}

pub(super) fn as_helm(kind: &ErrorKind<'_, '_>) -> String {
    let bound = |keyword, got: &dyn Display, want: &dyn Display| {
        format!("{keyword}: got {got}, want {want}")
    };
    match kind {
        ErrorKind::Type { got, want } => {
            let got = if *got == Type::Integer {
                Type::Number
            } else {
                *got
            };
            format!("got {got}, want {}", joined(want.iter(), " or "))
        }
        ErrorKind::Required { want } if want.len() == 1 => {
            format!("missing property {}", names(want))
        }
        ErrorKind::Required { want } => format!("missing properties {}", names(want)),
        ErrorKind::AdditionalProperties { got } => {
            format!("additional properties {} not allowed", names(got))
        }
        ErrorKind::Enum { want } if want.iter().any(|it| it.is_array() || it.is_object()) => {
            "'enum' failed".into()
        }
        ErrorKind::Enum { want } if want.len() == 1 => format!("value must be {}", shown(&want[0])),
        ErrorKind::Enum { want } => format!(
            "value must be one of {}",
            joined(want.iter().map(shown), ", ")
        ),
        ErrorKind::Const { want } if want.is_array() || want.is_object() => "'const' failed".into(),
        ErrorKind::Const { want } => format!("value must be {}", shown(want)),
        ErrorKind::Pattern { got, want } => {
            format!("{} does not match pattern {}", quoted(got), quoted(want))
        }
        ErrorKind::Minimum { got, want } => bound("minimum", got, want),
        ErrorKind::Maximum { got, want } => bound("maximum", got, want),
        ErrorKind::ExclusiveMinimum { got, want } => bound("exclusiveMinimum", got, want),
        ErrorKind::ExclusiveMaximum { got, want } => bound("exclusiveMaximum", got, want),
        ErrorKind::MultipleOf { got, want } => bound("multipleOf", got, want),
        ErrorKind::MinLength { got, want } => bound("minLength", got, want),
        ErrorKind::MaxLength { got, want } => bound("maxLength", got, want),
        ErrorKind::MinItems { got, want } => bound("minItems", got, want),
        ErrorKind::MaxItems { got, want } => bound("maxItems", got, want),
        ErrorKind::MinProperties { got, want } => bound("minProperties", got, want),
        ErrorKind::MaxProperties { got, want } => bound("maxProperties", got, want),
        ErrorKind::Not => "'not' failed".into(),
        ErrorKind::AllOf => "'allOf' failed".into(),
        ErrorKind::AnyOf => "'anyOf' failed".into(),
        ErrorKind::OneOf(None) => "'oneOf' failed, none matched".into(),
        ErrorKind::OneOf(Some((one, other))) => {
            format!("'oneOf' failed, subschemas {one}, {other} matched")
        }
        other => other.to_string(),
    }
}

fn names(names: &[impl AsRef<str>]) -> String {
    joined(names.iter().map(|name| quoted(name.as_ref())), ", ")
}

fn joined(items: impl Iterator<Item = impl ToString>, separator: &str) -> String {
    items
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(separator)
}

fn shown(value: &Json) -> String {
    match value {
        Json::String(text) => quoted(text),
        Json::Null => "<nil>".into(),
        other => other.to_string(),
    }
}

fn quoted(text: &str) -> String {
    format!(
        "'{}'",
        text.escape_debug().to_string().replace("\\\"", "\"")
    )
}
