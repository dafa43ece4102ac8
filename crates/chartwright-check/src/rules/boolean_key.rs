//! In YAML 1.1 the keys `on`, `yes` and `y` are all `true`, and `off`, `no` and `n` all `false`.

use std::collections::BTreeMap;

use chartwright::internal::{TreeMap, ValuesInternals};
use chartwright::{Origin, Sources};
use chartwright_kube::{Cure, Field, Text};

use super::Findings;
use super::values::{at_key, descendants, replace_key, written_at};
use crate::analysis::{Analysis, Rendering};
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::finding::Finding;

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    if let Some(settings) = analysis.settings() {
        let defaults = analysis.rendering().into_iter().flat_map(Rendering::default_values);
        let sources = settings.sources();
        for values in [settings.user_values().as_map()].into_iter().chain(defaults) {
            findings.add_placed(in_values(values, &sources));
        }
    }
    let has_such_key = |text: &&Text| text.keys().any(|key| matches!(key, "true" | "false"));
    for text in analysis.objects().texts().iter().filter(has_such_key) {
        for object in text.objects() {
            for finding in object.root.descendants().filter_map(in_manifest) {
                findings.add_cause(finding.about(&object));
            }
        }
    }
}

/// Whether a key among values was written as another word than the boolean that it is `read` as.
pub(super) fn is_respelt(read: &str, origin: Origin, sources: &Sources) -> bool {
    matches!(read, "true" | "false") && respelt(written_at(origin, sources), read).is_some()
}

fn in_manifest(field: Field<'_>) -> Option<Finding> {
    let span = Some(field).filter(|it| matches!(it.key(), "true" | "false"))?.key_span();
    let written = respelt(field.content().text().as_bytes().get(span.start..)?, field.key())?;
    Some(
        Finding::at_key(Code::BooleanKey, field, message(written, field.key()))
            .help(help(written))
            .cure(Cure::Quote),
    )
}

fn in_values(values: &TreeMap, sources: &Sources) -> Vec<Diagnostic> {
    let keys = descendants(values).filter(|(key, _)| matches!(*key, "true" | "false"));
    // An alias repeats what its anchor holds.
    let keys: BTreeMap<_, _> = keys.map(|(key, value)| (value.origin, key)).collect();
    let placed = |(origin, read)| {
        let written = respelt(written_at(origin, sources), read)?;
        let finding = Finding::general(Code::BooleanKey, message(written, read));
        let fix = replace_key(origin, written, &format!("\"{written}\""), sources, true);
        Some(Diagnostic { fix, ..at_key(&finding.help(help(written)), origin, sources) })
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
