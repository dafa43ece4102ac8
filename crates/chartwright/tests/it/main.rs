//! The library, through its public API. Helm's recorded answers are checked by the command's tests.

mod applying;
mod callers;
mod embedding;
mod errors;
mod helm_releases;
mod known_objects;
mod links;
mod loading;
mod merging;
mod packaging;
mod post_rendering;
mod reuse;
mod schemas;
mod secrets;
mod source_maps;
mod steady;
mod writing;

use std::fs;
use std::path::Path;

use chartwright::{Chart, ReleaseBuilder};

const CHART_YAML: &str = "apiVersion: v2\nname: app\nversion: 1.0.0\n";

/// A chart named `app`, unless `files` has its own `Chart.yaml`.
fn chart(files: &[(&str, &str)]) -> Chart {
    Chart::from_files([("Chart.yaml", CHART_YAML)].iter().chain(files).copied()).unwrap()
}

fn release_of(template: &str) -> ReleaseBuilder {
    chart(&[("templates/t.txt", template)]).release("r")
}

/// What the first template writes.
fn text(release: &ReleaseBuilder) -> String {
    String::from_utf8(release.render_files().unwrap()[0].bytes().to_vec()).unwrap()
}

fn write_chart(folder: &Path, files: &[(&str, &str)]) {
    for (name, text) in [("Chart.yaml", CHART_YAML)].iter().chain(files) {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
}
