//! YAML reads the tag `1.10` as a number, and so it is printed as `1.1`.

use std::collections::{BTreeMap, HashMap};

use chartwright::internal::ValuesInternals;
use chartwright::trace::Site;
use chartwright::{Origin, Sources};
use chartwright_kube::phrases::quoted;
use chartwright_kube::{Cure, Field};

use super::Findings;
use super::values::descendants;
use crate::analysis::{Analysis, Rendering};
use crate::code::Code;
use crate::finding::{Finding, Span};

/// A field whose name ends in one of these needs its numbers as they were written.
const NAMES: [&str; 3] = ["image", "tag", "version"];
/// A key and its number fit in so many bytes.
const LONGEST_ENTRY: usize = 200;

/// Where each number stands, with its key, and how it is written.
type Entries = BTreeMap<Origin, (Site, String)>;

pub(super) fn check(analysis: &Analysis, findings: &mut Findings) {
    let Some(rendering) = analysis.rendering() else { return };
    let versions = Versions { rendering, altered: altered(rendering) };
    if versions.altered.is_empty() {
        return;
    }
    for (object, field) in analysis.rendered_fields() {
        if let Some(finding) = versions.fault(field) {
            findings.add_cause(finding.about(object));
        }
    }
}

struct Versions<'v> {
    rendering: &'v Rendering,
    /// The numbers among the values that are not printed as they are written, by how they are printed.
    altered: HashMap<String, Entries>,
}

impl Versions<'_> {
    fn fault(&self, field: Field<'_>) -> Option<Finding> {
        if field.is_collection() || !names_a_version(field) || field.is_confidential() {
            return None;
        }
        let (text, whole) = (field.source(), field.span());
        let (span, printed, written) = numbers(text).find_map(|(at, printed)| {
            let suspects = self.altered.get(printed)?;
            let start = whole.start + at;
            let span = Span::new(whole.input, start..start + printed.len());
            let traced = self.rendering.traced(span)?;
            let origin = traced.byte(traced.range(span).start)?.origin();
            // After `toString`, the origin is in the digits rather than at their key.
            let (_, (entry, written)) = suspects.range(..=origin).next_back()?;
            entry.holds(origin).then_some((span, printed, written))
        })?;
        let (shown, name) = (quoted(written), field.name());
        let message = format!("{shown} is read as a number, and printed as `{printed}` in {name}");
        let finding = Finding::new(Code::UnquotedVersion, field, message);
        Some(
            Finding { span: Some(span), ..finding }
                .help(format!("put it in quotes: `\"{written}\"`"))
                .cure(Cure::Quote),
        )
    }
}

fn altered(rendering: &Rendering) -> HashMap<String, Entries> {
    let Rendering { settings, release, .. } = rendering;
    let files = rendering.default_values().chain([settings.user_values().as_map()]);
    let mut altered = HashMap::<_, Entries>::new();
    for (key, value) in files.flat_map(descendants) {
        if let Some(number) = value.as_f64()
            && let Some((entry, written)) = spelling(key, value.origin, release.sources())
            && let printed = number.to_string()
            && printed != written
        {
            altered.entry(printed).or_default().insert(value.origin, (entry, written.to_owned()));
        }
    }
    altered
}

/// Each run of digits and dots, with its offset.
fn numbers(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_numeric = |it: char| it.is_ascii_digit() || it == '.';
    let starts = text.match_indices(is_numeric).map(|(at, _)| at);
    starts
        .filter(move |&at| !text[..at].ends_with(is_numeric))
        .filter_map(move |at| Some((at, text[at..].split(|it| !is_numeric(it)).next()?)))
}

fn names_a_version(field: Field<'_>) -> bool {
    let name = field.own_name().as_bytes();
    let ends_in = |end: &str| {
        let start = name.len().checked_sub(end.len());
        start.is_some_and(|start| name[start..].eq_ignore_ascii_case(end.as_bytes()))
    };
    NAMES.into_iter().any(ends_in) && name != b"apiVersion"
}

/// All from a number's origin, which is its key if it has one, to its end; and the number as written.
fn spelling<'s>(key: &str, origin: Origin, sources: &'s Sources) -> Option<(Site, &'s str)> {
    let text = sources.get(origin.source)?.text().get(origin.offset as usize..)?;
    let entry = text[..text.len().min(LONGEST_ENTRY)].utf8_chunks().next()?.valid();
    let value = if key.is_empty() { entry } else { entry.split_once([':', '='])?.1 };
    let mut words = value.split([' ', '\t', '\r', '\n', ',', ']', '}']);
    let word = words.find(|word| !word.is_empty() && !word.starts_with('&'))?;
    let length = word.as_ptr().addr() - entry.as_ptr().addr() + word.len();
    word.starts_with(|first: char| first.is_ascii_digit())
        .then(|| (Site::new(origin, length), word))
}
