//! `matchSnapshot` and `matchSnapshotRaw`.

use chartwright::internal::TreeInternals;
use chartwright_template::regex::Regex;
use chartwright_yaml::Dialect;

use super::document::{each_result, first_difference};
use super::select::Selected;
use super::value::normalised;
use crate::mismatch::Mismatch;
use crate::path::{Found, JsonPath};
use crate::snapshot::Recorder;
use crate::yaml;

pub(super) enum SnapshotCheck {
    Raw,
    Value {
        path: JsonPath,
        /// Patterns, and whether each must match. With any, the stored text is not compared.
        patterns: Vec<(Regex, bool)>,
    },
}

impl SnapshotCheck {
    /// Whether it says that some text is there.
    pub fn needs_a_document(&self, negated: bool) -> bool {
        let Self::Value { patterns, .. } = self else { return false };
        !negated && patterns.iter().any(|&(_, must_match)| must_match)
    }

    pub fn check(
        &self,
        template: &Selected<'_>,
        snapshots: &mut Recorder<'_>,
        negated: bool,
    ) -> Vec<Mismatch> {
        let Self::Value { path, patterns } = self else {
            return Vec::from_iter(check_raw(template, snapshots, negated));
        };
        template.each_document(|root| {
            each_result(path, root, negated, |found| {
                let actual = yaml::snapshot_of(found.value);
                if patterns.is_empty() {
                    return compare(&actual, snapshots, negated).map(|it| blame(it, found));
                }
                snapshots.record(&actual);
                let mismatch = test_patterns(patterns, &actual, negated);
                snapshots.counts.count(mismatch.is_none());
                mismatch.map(|mismatch| mismatch.at_offset(found.offset()).showing(found.value))
            })
        })
    }
}

fn check_raw(
    template: &Selected<'_>,
    snapshots: &mut Recorder<'_>,
    negated: bool,
) -> Option<Mismatch> {
    let text = normalised(&template.text());
    if template.documents.is_empty() && text.is_empty() {
        return None;
    }
    let mismatch = compare(&yaml::string(text).to_yaml(Dialect::V3), snapshots, negated)?;
    let stored = mismatch.expected.as_deref().and_then(yaml::parse_value);
    Some(mismatch.about_text(template.file.text, stored.as_ref()))
}

fn compare(actual: &str, snapshots: &mut Recorder<'_>, negated: bool) -> Option<Mismatch> {
    let mismatch = match snapshots.record(actual) {
        Some((counter, stored)) if !negated => {
            let relation = format!("to match snapshot {counter}");
            Some(Mismatch::expected(&relation, stored, false).with_diff(true))
        }
        None if negated => Some(Mismatch::expecting("to match the snapshot", true)),
        _ => None,
    };
    snapshots.counts.count(mismatch.is_none());
    mismatch.map(|mismatch| mismatch.actual(actual))
}

fn blame(mismatch: Mismatch, found: Found<'_>) -> Mismatch {
    let stored = mismatch.expected.as_deref().and_then(yaml::parse_value);
    let at_fault = stored.map_or(found, |stored| first_difference(found, &stored));
    mismatch.at_offset(at_fault.offset()).showing(found.value)
}

fn test_patterns(patterns: &[(Regex, bool)], actual: &str, negated: bool) -> Option<Mismatch> {
    let broken =
        patterns.iter().find(|(pattern, must_match)| pattern.is_match(actual) != *must_match);
    let (pattern, must_match) = match broken {
        Some(broken) if !negated => broken,
        None if negated => &patterns[0],
        _ => return None,
    };
    Some(Mismatch::expected("to match", pattern.as_str(), *must_match == negated).actual(actual))
}
