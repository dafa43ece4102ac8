//! The changed lines of a text, such as a file in a ConfigMap.

use chartwright_yaml::secrets::mask_yaml;

use super::align;
use super::data::Cursor;
use crate::finding::Span;

/// How many unchanged lines are shown on each side of a change.
const CONTEXT: usize = 2;

/// A line that is removed or added, or that stands near one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// Its number in the old text, from 1, unless it is added.
    pub old_number: Option<usize>,
    /// Its number in the new text, unless it is removed.
    pub new_number: Option<usize>,
    /// The line without its end, and with its secrets masked.
    pub text: String,
    /// Where it is in the new manifest, or in the old if it is removed. Only a literal block has one.
    pub span: Option<Span>,
}

pub(super) fn changed(old: Cursor<'_, '_>, new: Cursor<'_, '_>) -> Vec<Line> {
    let [old_lines, new_lines] =
        [old, new].map(|it| Vec::from_iter(it.text().split_inclusive('\n')));
    let masked = [old, new].map(|it| mask_yaml(it.text()));
    let [old_shown, new_shown] = [(old, &masked[0]), (new, &masked[1])].map(|(it, text)| {
        let mut spans = spans(it).into_iter();
        Vec::from_iter(text.lines().map(|line| (line, spans.next())))
    });
    let common = align::common(&old_lines, &new_lines);
    let mut places = Vec::new();
    for (removed, added, same) in align::gaps(&common, old_lines.len(), new_lines.len()) {
        places.extend(removed.map(|at| (Some(at), None)).chain(added.map(|at| (None, Some(at)))));
        places.extend(same.map(|(old, new)| (Some(old), Some(new))));
    }
    let is_near_change = |at: usize| {
        let near = &places[at.saturating_sub(CONTEXT)..places.len().min(at + CONTEXT + 1)];
        near.iter().any(|(old, new)| old.is_none() || new.is_none())
    };
    let line = |at: usize| {
        let (old, new) = places[at];
        let (text, span) = *new.map_or_else(|| old_shown.get(old?), |at| new_shown.get(at))?;
        let [old_number, new_number] = [old, new].map(|at| at.map(|at| at + 1));
        Some(Line { old_number, new_number, text: text.to_owned(), span })
    };
    (0..places.len()).filter(|at| is_near_change(*at)).filter_map(line).collect()
}

/// The span of each line of a literal block, without its indentation.
fn spans(text: Cursor<'_, '_>) -> Vec<Span> {
    let source = text.field.source();
    if !source.starts_with('|') {
        return Vec::new();
    }
    let mut end = 0;
    let span = |line: &str| {
        end += line.len();
        let start = end - line.trim_start().len();
        text.field.part(start..start + line.trim().len())
    };
    source.split_inclusive('\n').map(span).collect::<Vec<_>>().split_off(1)
}
