//! In YAML 1.1 the keys `on`, `yes` and `y` are all `true`, and `off`, `no` and `n` all `false`.

use std::collections::BTreeMap;

use chartwright::{Sources, TreeMap};

use super::values::{at_key, descendants, written_at};
use crate::blame::Evidence;
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::field::Field;
use crate::finding::Finding;

pub(super) fn in_manifest(field: Field<'_>) -> Option<Finding> {
    let span = Some(field).filter(|it| matches!(it.key(), "true" | "false"))?.key_span();
    let written = respelt(field.content().text().as_bytes().get(span.start..)?, field.key())?;
    Some(
        Finding::at_key(Code::BooleanKey, field, message(written, field.key())).help(help(written)),
    )
}

/// Those of the chart, and of the subcharts that are switched on.
pub(super) fn in_defaults(evidence: &Evidence<'_>) -> Vec<Diagnostic> {
    evidence.default_values().flat_map(|map| in_values(map, evidence.release.sources())).collect()
}

pub(super) fn in_values(values: &TreeMap, sources: &Sources) -> Vec<Diagnostic> {
    let keys = descendants(values).filter(|(key, _)| matches!(*key, "true" | "false"));
    // An alias repeats what its anchor holds.
    let keys: BTreeMap<_, _> = keys.map(|(key, value)| (value.origin, key)).collect();
    let placed = |(origin, read)| {
        let written = respelt(written_at(origin, sources), read)?;
        let finding = Finding::general(Code::BooleanKey, message(written, read));
        Some(at_key(&finding.help(help(written)), origin, sources))
    };
    keys.into_iter().filter_map(placed).collect()
}

/// The key at the start of `text`, if it is not written as it is `read`.
fn respelt<'t>(text: &'t [u8], read: &str) -> Option<&'t str> {
    let length = text.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    str::from_utf8(&text[..length]).ok().filter(|it| !it.is_empty() && *it != read)
}

fn message(written: &str, read: &str) -> String {
    format!("YAML reads the key `{written}` as a boolean, so it becomes `{read}`")
}

fn help(written: &str) -> String {
    format!("put it in quotes: `\"{written}\"`")
}
