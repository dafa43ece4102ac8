//! The cure of a finding, as edits to source files.

use std::ops::Range;

use chartwright::internal::SourceEdit;
use chartwright::{SourceKind, Sources};
use serde::Serialize;

use super::Location;

/// Edits that together cure a finding. They do not overlap, and are in the order of their file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Fix {
    /// Whether the edits follow from the fault, as a number of spaces does. The nearest spelling
    /// of a name is a guess.
    #[serde(rename = "safe")]
    pub is_safe: bool,
    /// The edits.
    pub edits: Vec<Edit>,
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
            let location = Location::from_source(source.locate(edit.start, edit.end - edit.start));
            Some(Edit::new(location, edit.start..edit.end, &edit.replacement))
        };
        Fix::new(edits.iter().map(located).collect::<Option<_>>()?, is_safe)
    }

    pub(crate) fn new(edits: Vec<Edit>, is_safe: bool) -> Option<Fix> {
        (!edits.is_empty()).then_some(Fix { is_safe, edits })
    }
}

impl Edit {
    pub(crate) fn new(location: Location, bytes: Range<usize>, replacement: &str) -> Edit {
        Edit { location: location.without_excerpt(), bytes, replacement: replacement.to_owned() }
    }
}
