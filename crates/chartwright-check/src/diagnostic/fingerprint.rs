//! A name for a finding that survives edits elsewhere in its file.

use std::collections::HashMap;

use sha2::{Digest, Sha256};

use super::Diagnostic;

/// Findings that are alike in all that counts are numbered in their order.
pub(crate) fn set_fingerprints(diagnostics: &mut [Diagnostic]) {
    let mut seen = HashMap::<_, usize>::new();
    for diagnostic in diagnostics {
        let digest = digest(diagnostic);
        let count = seen.entry(digest).or_default();
        *count += 1;
        diagnostic.fingerprint = format!("{digest:016x}-{count}");
    }
}

/// Positions, and the text of the line, are left out: the one moves, and the other may be secret.
fn digest(diagnostic: &Diagnostic) -> u64 {
    let file = diagnostic.location.as_ref().map_or("", |it| &it.file);
    let subject = diagnostic.field.as_ref().unwrap_or(&diagnostic.message);
    let parts = [
        diagnostic.code.name(),
        &stable_path(file),
        diagnostic.object.as_deref().unwrap_or_default(),
        &subject.replace(|it: char| it.is_ascii_digit(), ""),
    ];
    let hash = Sha256::digest(parts.join("\0"));
    hash.first_chunk().map_or(0, |bytes| u64::from_be_bytes(*bytes))
}

/// The path without the names of archives, which hold a version.
fn stable_path(file: &str) -> String {
    let steps = file.split(['/', '\\']).filter(|step| *step != "." && !step.ends_with(".tgz"));
    Vec::from_iter(steps).join("/")
}
