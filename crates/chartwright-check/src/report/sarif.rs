//! Findings in SARIF 2.1.0, with all that GitHub's code scanning requires.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::places::{Place, in_lines};
use super::{Report, fixes};
use crate::code::Code;
use crate::diagnostic::{Diagnostic, Edit, Fix};

pub(super) fn log(report: &Report) -> Value {
    let codes: BTreeSet<_> = report.diagnostics.iter().map(|diagnostic| diagnostic.code).collect();
    let rules = Value::from_iter(codes.into_iter().map(rule));
    let driver =
        json!({"name": "chartwright", "version": env!("CARGO_PKG_VERSION"), "rules": rules});
    json!({
        "version": "2.1.0",
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "runs": [{
            "tool": {"driver": driver},
            "columnKind": "unicodeCodePoints",
            "results": Value::from_iter(report.diagnostics.iter().map(|it| result(it, report))),
        }],
    })
}

fn rule(code: Code) -> Value {
    json!({
        "id": code,
        "shortDescription": {"text": code.summary()},
        "fullDescription": {"text": code.summary()},
        "help": {"text": code.page(), "markdown": code.page()},
        "defaultConfiguration": {"level": code.severity()},
    })
}

fn result(diagnostic: &Diagnostic, report: &Report) -> Value {
    let own = diagnostic.location.as_ref();
    let (place, elsewhere) = match own.and_then(Place::exact) {
        Some(place) => (place, None),
        None => match (Place::stand_in(diagnostic, report), own) {
            (Some(place), _) => (place, own),
            // All that was checked came from memory, a server or standard input.
            (None, Some(own)) => (Place::of(own), None),
            (None, None) => {
                (Place::top_of(Path::new(report.files.first().map_or("-", |it| it))), None)
            }
        },
    };
    let (mut related, mut remarks) = (Vec::new(), Vec::new());
    for remark in &diagnostic.related {
        match Place::exact(&remark.location) {
            Some(place) => related.push(json!({
                "id": related.len(),
                "physicalLocation": physical(place),
                "message": {"text": plain(&remark.note)},
            })),
            None => remarks.push(remark.to_string()),
        }
    }
    let text = in_lines(diagnostic, elsewhere, remarks);
    let mut result = json!({
        "ruleId": diagnostic.code,
        "level": diagnostic.severity,
        "message": {"text": plain(&text)},
        "locations": [{"physicalLocation": physical(place)}],
        "relatedLocations": related,
        "partialFingerprints": {"chartwright/v1": diagnostic.fingerprint},
    });
    if let Some(edits) = fixes::on_disk(diagnostic) {
        result["fixes"] = json!([fix(edits, diagnostic)]);
    }
    result
}

fn fix(fix: &Fix, diagnostic: &Diagnostic) -> Value {
    let replacement = |Edit { location: at, replacement, .. }: &Edit| {
        let (line, start, end) = (at.line, at.column, at.end_column);
        json!({
            "deletedRegion": {"startLine": line, "startColumn": start, "endLine": line, "endColumn": end},
            "insertedContent": {"text": replacement},
        })
    };
    json!({
        "description": {"text": plain(diagnostic.help.as_ref().unwrap_or(&diagnostic.message))},
        "artifactChanges": [{
            "artifactLocation": {"uri": uri(Path::new(fix.file()))},
            "replacements": Value::from_iter(fix.edits.iter().map(replacement)),
        }],
        "properties": {"safe": fix.is_safe},
    })
}

fn physical(Place { file, line, column, end_column }: Place<'_>) -> Value {
    json!({
        "artifactLocation": {"uri": uri(file)},
        "region": {"startLine": line, "startColumn": column, "endLine": line, "endColumn": end_column},
    })
}

/// Relative to the working folder where it can be, since that is matched against the repository.
fn uri(file: &Path) -> String {
    let file = file.strip_prefix(env::current_dir().unwrap_or_default()).unwrap_or(file);
    let file = PathBuf::from_iter(file.components().filter(|it| it.as_os_str() != "."));
    let path = file.to_string_lossy();
    let escaped = path.bytes().map(|byte| match byte {
        b'\\' => "/".to_owned(),
        _ if byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte) => {
            char::from(byte).to_string()
        }
        _ => format!("%{byte:02X}"),
    });
    let scheme = if file.has_root() { "file://" } else { "" };
    [scheme.to_owned()].into_iter().chain(escaped).collect()
}

/// SARIF reads `[text](target)` in a message as a link, and a chart's text must not make one.
fn plain(text: &str) -> String {
    text.replace("](", "\\](")
}
