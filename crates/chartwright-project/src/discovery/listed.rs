//! The releases that the settings list, themselves or in batch files.

use std::path::Path;

use chartwright::internal::Overlay;

use crate::batch::{self, Defaults};
use crate::paths::absolute;
use crate::{Found, NamedFile, Problem, ReleaseSpec, Settings};

/// Those that are declared in `folder`, or have their chart or values there.
pub(crate) fn releases(folder: &Path, settings: &Settings, overlay: &Overlay) -> Found {
    let mut found = Found::default();
    for spec in &settings.releases {
        match settings.environment_of(spec) {
            Some(environment) => found.add(environment.release(spec, settings)),
            None => found.releases.push(spec.clone()),
        }
    }
    for file in &settings.batch_files {
        match batch_file(file, settings, overlay) {
            Ok(releases) => found.releases.extend(releases),
            Err(problem) => found.problems.push(problem),
        }
    }
    let folder = absolute(folder);
    found.releases.retain(|spec| {
        let declared = spec.declared_at.iter().map(|place| place.file.as_path());
        let mut paths = declared.chain([spec.chart.path.as_path()]).chain(spec.values_files());
        paths.any(|path| absolute(path).starts_with(&folder))
    });
    found
}

fn batch_file(
    file: &NamedFile,
    settings: &Settings,
    overlay: &Overlay,
) -> Result<Vec<ReleaseSpec>, Problem> {
    let text = settings.read_file(&file.path, overlay);
    let text = text.map_err(|reason| Problem::at(file.place.clone(), reason))?;
    let entries = batch::read(&file.path, &text, &Defaults::default(), Some(&settings.bounds))?;
    Ok(entries.iter().map(|entry| entry.spec().clone()).collect())
}
