//! In YAML 1.1 the keys `on`, `yes` and `y` are all `true`, and `off`, `no` and `n` all `false`.

use chartwright::{Sources, Tree, TreeData, TreeMap};

use super::{at_key, written_at};
use crate::blame::Evidence;
use crate::code::Code;
use crate::diagnostic::Diagnostic;
use crate::field::Field;
use crate::finding::Finding;

pub(super) fn in_manifest(field: Field<'_>) -> Option<Finding> {
    let span = Some(field).filter(|it| matches!(it.key(), "true" | "false"))?.key_span();
    let (message, help) =
        complaint(field.content().text().as_bytes().get(span.start..)?, field.key())?;
    Some(Finding::at_key(Code::BooleanKey, field, message).help(help))
}

/// Those of the chart, and of the subcharts that are switched on.
pub(super) fn in_defaults(evidence: &Evidence<'_>) -> Vec<Diagnostic> {
    let charts = evidence.charts();
    let defaults = charts.iter().map(|it| it.chart.default_values(evidence.release.helm_version()));
    let maps = defaults.filter_map(|defaults| defaults.ok()?.as_map());
    maps.flat_map(|map| in_values(map, evidence.release.sources())).collect()
}

pub(super) fn in_values(values: &TreeMap, sources: &Sources) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let mut pending: Vec<(&str, &Tree)> =
        values.iter().map(|(key, it)| (key.as_str(), it)).collect();
    while let Some((key, value)) = pending.pop() {
        if matches!(key, "true" | "false") {
            found.extend(
                complaint(written_at(value.origin, sources), key).map(|it| (value.origin, it)),
            );
        }
        match &value.data {
            TreeData::List(items) => pending.extend(items.iter().map(|item| ("", item))),
            TreeData::Map(map) => pending.extend(map.iter().map(|(key, it)| (key.as_str(), it))),
            _ => {}
        }
    }
    found.sort();
    // An alias repeats what its anchor holds.
    found.dedup();
    let placed = |(origin, (message, help)): (_, (String, String))| {
        at_key(&Finding::general(Code::BooleanKey, message).help(help), origin, sources)
    };
    found.into_iter().map(placed).collect()
}

/// A message and its help, if the key at the start of `text` is not written as it is `read`.
fn complaint(text: &[u8], read: &str) -> Option<(String, String)> {
    let length = text.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    let written =
        str::from_utf8(&text[..length]).ok().filter(|it| !it.is_empty() && *it != read)?;
    Some((
        format!("YAML reads the key `{written}` as a boolean, so it becomes `{read}`"),
        format!("put it in quotes: `\"{written}\"`"),
    ))
}
