//! Whether a value has its field's type, and what to say when it has not.

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};

use crate::content::Value;
use crate::field::Field;
use crate::finding::{Cure, Finding, SourceOfFault};
use crate::quantity::Quantity;
use crate::reason::Reason;
use crate::schema::Form;

pub(super) fn fits(field: Field<'_>, form: Form<'_>) -> bool {
    match (form, field.value()) {
        (Form::Any | Form::Lenient(_), _)
        | (Form::Bool, Value::Bool(_))
        | (Form::Int64, Value::Int(_))
        | (Form::Number, Value::Int(_) | Value::Float(_))
        | (Form::String | Form::IntOrString, Value::String(_)) => true,
        (Form::Int32 | Form::IntOrString, Value::Int(number)) => i32::try_from(*number).is_ok(),
        (Form::Base64, Value::String(text)) => base64_bytes(text).is_some(),
        // Go reads bytes from a list of numbers too.
        (Form::Base64, Value::List(_)) => {
            field.items().all(|byte| matches!(byte.int(), Some(0..=255)))
        }
        (Form::Time, Value::String(text)) => is_time(text),
        (Form::Quantity, _) => field.quantity().is_some(),
        _ => false,
    }
}

/// Decodes padded base64, which may be wrapped over lines.
pub(crate) fn base64_bytes(text: &str) -> Option<Vec<u8>> {
    const BASE64: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
    );
    BASE64.decode(text.replace(['\r', '\n'], "")).ok()
}

/// RFC 3339, with a capital `T` and seconds.
pub(crate) fn is_time(text: &str) -> bool {
    let is_laid_out = text.get(10..11) == Some("T") && text.get(16..17) == Some(":");
    let has_offset = text.ends_with('Z') || text.bytes().nth_back(2) == Some(b':');
    is_laid_out && has_offset && text.parse::<jiff::Timestamp>().is_ok()
}

/// The finding for a value that does not fit.
pub(super) fn wrong_type(field: Field<'_>, form: Form<'_>) -> Finding {
    let name = field.name();
    let wanted = form.description();
    match (form, field.value()) {
        (_, Value::String(text)) if text.starts_with("map[") => {
            Finding::new(Reason::WrongType, field, format!("{name} is a map as Go prints it"))
                .help("print it with `toYaml` and `nindent`")
        }
        (Form::Quantity, Value::String(text)) => {
            let message = format!("{} is not a quantity", field.stated("which"));
            let finding = Finding::new(Reason::InvalidQuantity, field, message);
            match meant_quantity(text).filter(|_| !field.is_confidential()) {
                Some(meant) => finding.suggest(&meant),
                None => finding.help(
                    "write a number with an optional suffix: m, k, M, G, T, Ki, Mi, Gi or Ti",
                ),
            }
        }
        (Form::Base64, Value::String(_)) => {
            let help = match field.parent().map(Field::key) {
                Some("data") => "encode it with `b64enc`, or move it to `stringData`",
                _ => "encode it with `b64enc`",
            };
            Finding::new(Reason::InvalidBase64, field, format!("{name} is not base64"))
                .help(help)
                .cure(Cure::Encode)
        }
        (Form::Int32 | Form::IntOrString, Value::Int(_)) => Finding::new(
            Reason::WrongType,
            field,
            format!("{name} must fit in 32 bits, and {field} does not"),
        ),
        _ => {
            let message = format!("{name} must be {wanted}, not {}", description(field));
            with_advice(Finding::new(Reason::WrongType, field, message), field, form)
        }
    }
}

fn description(field: Field<'_>) -> String {
    let kind = match field.value() {
        Value::Bool(_) => "boolean",
        Value::Int(_) | Value::Float(_) => "number",
        Value::String(text) if !text.is_empty() => "string",
        _ => return field.to_string(),
    };
    if field.is_confidential() { format!("a {kind}") } else { format!("the {kind} {field}") }
}

fn with_advice(finding: Finding, field: Field<'_>, form: Form<'_>) -> Finding {
    match (form, field.value()) {
        // In quotes, `4711` would pass for base64.
        (Form::String | Form::Base64, Value::Bool(_) | Value::Int(_) | Value::Float(_)) => finding
            .at_fault(SourceOfFault::Unquoted)
            .cure(if matches!(form, Form::Base64) { Cure::Encode } else { Cure::Quote })
            .help("put it in quotes, or print it with `quote`"),
        (Form::Int32 | Form::Int64 | Form::Number, Value::String(text))
            if text.parse::<f64>().is_ok() =>
        {
            finding.help("remove the quotes").cure(Cure::Unquote)
        }
        (Form::Int32 | Form::Int64, Value::String(text)) if field.key().ends_with("Seconds") => {
            match text.parse::<jiff::SignedDuration>().ok().filter(|it| it.subsec_nanos() == 0) {
                Some(duration) => finding.suggest(&duration.as_secs().to_string()),
                None => finding,
            }
        }
        (Form::Bool, Value::String(text)) if text.parse::<bool>().is_ok() => {
            finding.help("remove the quotes").cure(Cure::Unquote)
        }
        (Form::String, Value::Map(_)) if field.key() == "matchLabels" => {
            finding.help("this selector is a plain map of labels: drop `matchLabels`")
        }
        (Form::String, Value::Map(_) | Value::List(_)) => {
            finding.help("if it is meant as text, write `|` after the key or put it in quotes")
        }
        (Form::List(_), Value::Map(_)) if field.is_empty() => finding.help("an empty list is `[]`"),
        (Form::List(_), Value::Map(_)) => {
            finding.help("start each item with `- `").cure(Cure::StartItem)
        }
        (Form::Map(_) | Form::Struct, Value::List(_)) if field.is_empty() => {
            finding.help("an empty map is `{}`")
        }
        _ => finding,
    }
}

fn meant_quantity(text: &str) -> Option<String> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let number = number.trim();
    let corrected = match unit.trim().to_ascii_uppercase().trim_end_matches('B') {
        "K" => format!("{number}k"),
        unit => format!("{number}{}", unit.replace('I', "i")),
    };
    Some(corrected).filter(|it| !number.is_empty() && Quantity::parse(it).is_some())
}
