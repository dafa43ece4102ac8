//! Findings about what declares a release, and about inputs that cannot be loaded.

use chartwright::internal::Overlay;
use chartwright_project::{Failure, Gap, Place, Problem};
use chartwright_yaml::secrets::{SecretRanges, mask_text};
use chartwright_yaml::{LineIndex, utf8_form};

use super::{Diagnostic, Excerpt, Location};
use crate::code::Code;
use crate::finding::Finding;

/// A longer line is not quoted.
const LONGEST_EXCERPT: usize = 400;

impl Diagnostic {
    pub(crate) fn of_problem(problem: &Problem, overlay: &Overlay) -> Diagnostic {
        Diagnostic {
            location: problem.place.as_ref().map(|place| Location::of_place(place, overlay)),
            help: problem.help.clone(),
            is_failure: true,
            ..Diagnostic::unplaced(&Finding::general(Code::BadInput, mask_text(&problem.message)))
        }
    }

    pub(crate) fn of_gap(gap: &Gap) -> Diagnostic {
        Diagnostic {
            location: gap.place.as_ref().map(|it| Location::of_place(it, &Overlay::default())),
            ..Diagnostic::unplaced(&Finding::general(Code::UncheckedInput, mask_text(&gap.message)))
        }
    }

    /// Why a release's chart or values cannot be loaded, at `declared_at` if it has no place.
    pub(crate) fn of_failure(
        failure: &Failure,
        declared_at: Option<&Place>,
        overlay: &Overlay,
    ) -> Diagnostic {
        let mut diagnostic = match (failure.downcast_ref(), failure.downcast_ref()) {
            (Some(error), _) => Diagnostic::of_error(error),
            (_, Some(problem)) => Diagnostic::of_problem(problem, overlay),
            _ => Diagnostic::of_problem(&Problem::general(failure.to_string()), overlay),
        };
        let declared = || declared_at.map(|place| Location::of_place(place, overlay));
        diagnostic.location = diagnostic.location.or_else(declared);
        diagnostic
    }
}

impl Location {
    /// From a place in a YAML file to the end of the word there.
    pub(crate) fn of_place(place: &Place, overlay: &Overlay) -> Location {
        let excerpt = overlay.read(&place.file).ok().and_then(|it| excerpt(&utf8_form(&it), place));
        let marked = excerpt.as_ref().and_then(|it| it.text.get(it.underline.clone()));
        let end_column = place.column + marked.map_or(0, |it| it.chars().count());
        Location { end_column, excerpt, ..Location::unquoted(place) }
    }

    /// The place alone. Its file is not read.
    pub(crate) fn unquoted(place: &Place) -> Location {
        Location {
            file: place.file.display().to_string(),
            line: place.line,
            column: place.column,
            end_column: place.column,
            excerpt: None,
            is_flag: false,
            is_miscounted: false,
        }
    }
}

fn excerpt(text: &[u8], place: &Place) -> Option<Excerpt> {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    let span = LineIndex::new(text).line_span(place.line)?;
    let line = str::from_utf8(&text[span.clone()]).ok()?.trim_end();
    if line.len() > LONGEST_EXCERPT || line.contains('\r') {
        return None;
    }
    let (start, _) = line.char_indices().nth(place.column.checked_sub(1)?)?;
    let word = line[start..].split([' ', ',', ']', '}']).next()?.trim_end_matches(':');
    let marked = span.start + start..span.start + start + word.len();
    let shown = span.start..span.start + line.len();
    let (text, underline) = SecretRanges::in_yaml(text).excerpt(text, shown, marked);
    Some(Excerpt { text, underline })
}
