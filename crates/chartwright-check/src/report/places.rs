//! Where a finding goes in a form of report that can only point at files that exist.

use std::path::Path;

use chartwright_project::ReleaseSpec;

use super::text::{releases, reproduction};
use super::{CheckedRelease, Report};
use crate::diagnostic::{Diagnostic, Location};

/// A range on one line of a file.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub file: &'a Path,
    pub line: usize,
    pub column: usize,
    pub end_column: usize,
}

impl<'a> Place<'a> {
    pub fn of(location: &'a Location) -> Place<'a> {
        let &Location { ref file, line, column, end_column, .. } = location;
        Place { file: Path::new(file), line, column, end_column }
    }

    /// The location itself, if it is in a file that exists.
    pub fn exact(location: &'a Location) -> Option<Place<'a>> {
        Some(Place::of(location)).filter(|it| !location.is_flag && it.file.is_file())
    }

    pub fn top_of(file: &'a Path) -> Place<'a> {
        Place { file, line: 1, column: 1, end_column: 1 }
    }

    /// What stands for a finding that is in no file of its own: its archive, a related place, its
    /// release, or a file that stands for all that was checked.
    pub fn stand_in(diagnostic: &'a Diagnostic, report: &'a Report) -> Option<Place<'a>> {
        let top_of_file_around = |path: &'a String| {
            Path::new(path).ancestors().find(|it| it.is_file()).map(Place::top_of)
        };
        let archive = diagnostic.location.as_ref().and_then(|it| top_of_file_around(&it.file));
        let related = || diagnostic.related.iter().find_map(|it| Place::exact(&it.location));
        let release = || {
            let place = report.release_places.get(diagnostic.releases.as_ref()?.first()?)?;
            let top = place.file.ancestors().find(|it| it.is_file()).map(Place::top_of)?;
            Some(Place { line: place.line, ..top })
        };
        let any = || report.files.iter().find_map(top_of_file_around);
        archive.or_else(related).or_else(release).or_else(any)
    }
}

impl Report {
    /// Records where each release is declared, or else its chart's `Chart.yaml`.
    pub(crate) fn place_releases(&mut self, described: &[CheckedRelease], specs: &[ReleaseSpec]) {
        let place = |spec: &ReleaseSpec| {
            let file = spec.chart.path.join("Chart.yaml");
            spec.declared_at.clone().unwrap_or(chartwright_project::Place {
                file,
                line: 1,
                column: 1,
            })
        };
        let ids = described.iter().map(|it| it.id.clone());
        self.release_places = ids.zip(specs.iter().map(place)).collect();
    }
}

/// The message and its details, a line for each. `places` are those that the form cannot point at.
pub(super) fn in_lines(
    diagnostic: &Diagnostic,
    own_place: Option<&Location>,
    places: impl IntoIterator<Item = String>,
) -> String {
    let own_place = own_place.map(|it| format!("at {it}"));
    let object = diagnostic.object.iter().map(|object| format!("in {object}"));
    let notes = diagnostic.notes.iter().cloned().chain(reproduction(diagnostic));
    let details = own_place.into_iter().chain(object).chain(places).chain(notes);
    let details = details.chain(releases(diagnostic)).chain(diagnostic.help.clone());
    details.fold(diagnostic.message.clone(), |text, detail| text + "\n" + &detail)
}
