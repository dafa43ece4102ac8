//! The CRDs and the schemas that the settings name.

use std::path::Path;
use std::sync::Arc;

use chartwright::Chart;
use chartwright::internal::Overlay;
use chartwright_project::{NamedFile, Problem, Settings, Target, manifest_files};

use crate::Checker;

/// They come after those that `checker` has.
pub(super) fn add(
    mut checker: Checker,
    target: &Target,
    settings: &Settings,
) -> Result<Checker, Problem> {
    for NamedFile { path, place, .. } in &target.crds {
        checker =
            with_crds(checker, path, settings).map_err(|why| Problem::at(place.clone(), why))?;
    }
    let locations = &mut checker.options.surroundings.schema_locations;
    for NamedFile { written, path, place, .. } in &target.schema_locations {
        let is_path = !written.contains("://") && written != "default";
        let template = if is_path { &path.display().to_string() } else { written };
        let more = locations.clone().unwrap_or_default().and(template, &settings.bounds);
        *locations =
            Some(Arc::new(more.map_err(|why| Problem::at(place.clone(), why.to_string()))?));
    }
    Ok(checker)
}

fn with_crds(checker: Checker, path: &Path, settings: &Settings) -> Result<Checker, String> {
    if path.join("Chart.yaml").is_file() || path.extension().is_some_and(|it| it == "tgz") {
        let crds =
            Chart::load(path).and_then(|chart| checker.crds_of(&chart.release(chart.name())));
        return crds
            .map_err(|error| format!("cannot take the CRDs of this chart: {}", error.message()));
    }
    let files = if path.is_dir() { manifest_files(path) } else { Ok(vec![path.to_owned()]) };
    let files = files.map_err(|error| format!("cannot list {}: {error}", path.display()))?;
    if files.is_empty() {
        return Err(format!("{} has no YAML or JSON file", path.display()));
    }
    files.iter().try_fold(checker, |checker, file| {
        Ok(checker.crds(file.display().to_string(), settings.read_file(file, &Overlay::default())?))
    })
}
