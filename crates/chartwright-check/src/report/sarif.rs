//! Findings in SARIF 2.1.0.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::text::reproduction;
use crate::diagnostic::{Diagnostic, Location};

pub(super) fn log(diagnostics: &[Diagnostic]) -> Value {
    let codes: BTreeSet<_> = diagnostics.iter().map(|diagnostic| diagnostic.code).collect();
    let rules = codes
        .into_iter()
        .map(|code| json!({"id": code, "shortDescription": {"text": code.summary()}}));
    let driver = json!({"name": "chartwright", "version": env!("CARGO_PKG_VERSION"), "rules": Value::from_iter(rules)});
    json!({
        "version": "2.1.0",
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "runs": [{
            "tool": {"driver": driver},
            "columnKind": "unicodeCodePoints",
            "results": Value::from_iter(diagnostics.iter().map(result)),
        }],
    })
}

fn result(diagnostic: &Diagnostic) -> Value {
    let object = diagnostic.object.iter().map(|object| format!("in {object}"));
    let notes = diagnostic.notes.iter().cloned().chain(reproduction(diagnostic));
    let details = object.chain(notes).chain(diagnostic.help.clone());
    let text = details.fold(diagnostic.message.clone(), |text, detail| text + "\n" + &detail);
    let locations =
        diagnostic.location.iter().map(|location| json!({"physicalLocation": physical(location)}));
    let related = diagnostic.related.iter().enumerate().map(|(id, related)| {
        json!({"id": id, "physicalLocation": physical(&related.location), "message": {"text": related.note}})
    });
    json!({
        "ruleId": diagnostic.code,
        "level": diagnostic.severity,
        "message": {"text": text},
        "locations": Value::from_iter(locations),
        "relatedLocations": Value::from_iter(related),
    })
}

fn physical(location: &Location) -> Value {
    json!({
        "artifactLocation": {"uri": uri(&location.file)},
        "region": {"startLine": location.line, "startColumn": location.column},
    })
}

fn uri(path: &str) -> String {
    let escaped = path.bytes().map(|byte| match byte {
        b'\\' => "/".to_owned(),
        _ if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) => {
            char::from(byte).to_string()
        }
        _ => format!("%{byte:02X}"),
    });
    escaped.collect()
}
