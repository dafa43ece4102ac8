//! Findings in SARIF 2.1.0, with all that GitHub's code scanning requires.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::Report;
use super::text::reproduction;
use crate::code::Code;
use crate::diagnostic::{Diagnostic, Location};

pub(super) fn log(report: &Report) -> Value {
    let codes: BTreeSet<_> = report.diagnostics.iter().map(|diagnostic| diagnostic.code).collect();
    let rules = Value::from_iter(codes.into_iter().map(rule));
    let driver =
        json!({"name": "chartwright", "version": env!("CARGO_PKG_VERSION"), "rules": rules});
    let fallback = report.files.iter().find_map(|path| file_around(Path::new(path)));
    json!({
        "version": "2.1.0",
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "runs": [{
            "tool": {"driver": driver},
            "columnKind": "unicodeCodePoints",
            "results": Value::from_iter(report.diagnostics.iter().map(|it| result(it, fallback, report))),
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

fn result(diagnostic: &Diagnostic, fallback: Option<&Path>, report: &Report) -> Value {
    let own = diagnostic.location.as_ref();
    let (place, elsewhere) = match own.and_then(exact) {
        Some(place) => (place, None),
        None => stand_in(diagnostic, fallback, report),
    };
    let (mut related, mut remarks) = (Vec::new(), Vec::new());
    for remark in &diagnostic.related {
        match exact(&remark.location) {
            Some(place) => related.push(json!({
                "id": related.len(),
                "physicalLocation": place,
                "message": {"text": plain(&remark.note)},
            })),
            None => remarks.push(remark.to_string()),
        }
    }
    let object = diagnostic.object.iter().map(|object| format!("in {object}"));
    let notes = diagnostic.notes.iter().cloned().chain(reproduction(diagnostic));
    let details = elsewhere.into_iter().chain(object).chain(remarks).chain(notes);
    let details = details.chain(diagnostic.help.clone());
    let text = details.fold(diagnostic.message.clone(), |text, detail| text + "\n" + &detail);
    json!({
        "ruleId": diagnostic.code,
        "level": diagnostic.severity,
        "message": {"text": plain(&text)},
        "locations": [{"physicalLocation": place}],
        "relatedLocations": related,
        "partialFingerprints": {"chartwright/v1": diagnostic.fingerprint},
    })
}

/// The place of a finding that is in no file of its own, and a line that says where it really is.
fn stand_in(
    diagnostic: &Diagnostic,
    fallback: Option<&Path>,
    report: &Report,
) -> (Value, Option<String>) {
    let own = diagnostic.location.as_ref();
    let archive = own.and_then(|it| file_around(Path::new(&it.file))).map(top_of);
    let related = || diagnostic.related.iter().find_map(|it| exact(&it.location));
    match (archive.or_else(related).or_else(|| fallback.map(top_of)), own) {
        (Some(place), _) => (place, own.map(|it| format!("at {it}"))),
        // All that was checked came from memory, a server or standard input.
        (None, Some(own)) => (range(own), None),
        (None, None) => (top_of(Path::new(report.files.first().map_or("-", |it| it))), None),
    }
}

/// The file at a path, or the archive that the path leads into.
fn file_around(path: &Path) -> Option<&Path> {
    path.ancestors().find(|it| it.is_file())
}

fn exact(location: &Location) -> Option<Value> {
    (!location.is_flag && Path::new(&location.file).is_file()).then(|| range(location))
}

fn range(&Location { ref file, line, column, end_column, .. }: &Location) -> Value {
    physical(Path::new(file), line, column, end_column)
}

fn top_of(file: &Path) -> Value {
    physical(file, 1, 1, 1)
}

fn physical(file: &Path, line: usize, column: usize, end_column: usize) -> Value {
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
