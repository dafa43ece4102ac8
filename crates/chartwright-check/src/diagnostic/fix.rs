//! The cure of a finding, as edits to source files.

use std::ops::Range;

use chartwright::internal::SourceEdit;
use chartwright::{SourceKind, Sources};
use serde::Serialize;

use super::Location;

pub(crate) const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Edits that together cure a finding. They do not overlap, and are in one file, in its order.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Fix {
    /// Whether the edits follow from the fault, as a number of spaces does. The nearest spelling
    /// of a name is a guess.
    #[serde(rename = "safe")]
    pub is_safe: bool,
    /// The edits.
    pub edits: Vec<Edit>,
    /// What to try if these edits prove wrong, the likelier first.
    #[serde(skip)]
    others: Vec<Fix>,
}

/// Other text for a part of one line. It never repeats a value, which might be a secret.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Edit {
    /// The file, the line and the columns that are replaced. An insertion has no width.
    #[serde(flatten)]
    pub location: Location,
    /// The same as offsets into the file's text, in UTF-8 and after any byte order mark.
    #[serde(skip)]
    pub bytes: Range<usize>,
    /// What takes their place.
    pub replacement: String,
}

impl Fix {
    /// There is none without edits, and none in a flag.
    pub(crate) fn in_sources(
        edits: &[SourceEdit],
        sources: &Sources,
        is_safe: bool,
    ) -> Option<Fix> {
        let located = |edit: &SourceEdit| {
            let source = sources.get(edit.source).filter(|it| it.kind() != SourceKind::Flag)?;
            let location = Location::of_bytes(source.path(), source.text(), edit.start..edit.end)?;
            Some(Edit::new(location, edit.start..edit.end, &edit.replacement, source.text()))
        };
        Fix::new(edits.iter().map(located).collect::<Option<_>>()?, is_safe)
    }

    pub(crate) fn new(edits: Vec<Edit>, is_safe: bool) -> Option<Fix> {
        (!edits.is_empty()).then_some(Fix { is_safe, edits, others: Vec::new() })
    }

    /// The edits of the likeliest repair of some output. Those of the others are guesses.
    pub(crate) fn of_repairs(repairs: &[Vec<SourceEdit>], sources: &Sources) -> Option<Fix> {
        let (first, others) = repairs.split_first()?;
        let others = others.iter().map(|edits| Fix::in_sources(edits, sources, false));
        Fix::first_of([Some(Fix::in_sources(first, sources, true)?)].into_iter().chain(others))
    }

    /// The first of these, with the others to fall back on.
    pub(crate) fn first_of(choices: impl IntoIterator<Item = Option<Fix>>) -> Option<Fix> {
        let mut all = Vec::<Fix>::new();
        for choice in choices.into_iter().flatten() {
            let new = choice.choices().filter(|it| all.iter().all(|known| known.edits != it.edits));
            all.extend(Vec::from_iter(new.map(Fix::alone)));
        }
        let mut all = all.into_iter();
        all.next().map(|first| Fix { others: all.collect(), ..first })
    }

    /// This fix, and those to fall back on.
    pub(crate) fn choices(&self) -> impl Iterator<Item = &Fix> {
        [self].into_iter().chain(&self.others)
    }

    pub(crate) fn alone(&self) -> Fix {
        Fix { is_safe: self.is_safe, edits: self.edits.clone(), others: Vec::new() }
    }

    pub(crate) fn safe(self, is_safe: bool) -> Fix {
        Fix { is_safe, ..self }
    }

    pub(crate) fn file(&self) -> &str {
        self.edits.first().map_or("", |edit| &edit.location.file)
    }
}

impl Edit {
    /// `bytes` count from the start of `text`, whose line ends the replacement takes.
    pub(crate) fn new(place: Location, bytes: Range<usize>, new: &str, text: &[u8]) -> Edit {
        let mut location = place.without_excerpt();
        let mark = if text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        if mark > 0 && location.line == 1 && location.column > 1 {
            (location.column, location.end_column) = (location.column - 1, location.end_column - 1);
        }
        let has_crlf = || memchr::memchr(b'\n', text).is_some_and(|at| text[..at].ends_with(b"\r"));
        let replacement = match new.contains('\n') && has_crlf() {
            true => new.replace('\n', "\r\n"),
            false => new.to_owned(),
        };
        let bytes = bytes.start.saturating_sub(mark)..bytes.end.saturating_sub(mark);
        Edit { location, bytes, replacement }
    }
}
