//! What a file is to its chart, by its path alone.

use std::path::{Path, PathBuf};

pub(super) const METADATA: &str = "Chart.yaml";

/// The folder of the nearest chart around a file.
pub(super) fn own_chart(file: &Path) -> Option<&Path> {
    file.ancestors().skip(1).find(|folder| folder.join(METADATA).is_file())
}

/// That chart, or the outermost one that has it in its `charts/`.
pub(super) fn top_chart(file: &Path) -> Option<&Path> {
    std::iter::successors(own_chart(file), |chart| parent_chart(chart)).last()
}

fn parent_chart(chart: &Path) -> Option<&Path> {
    let parent = chart.parent().filter(|it| it.ends_with("charts"))?.parent()?;
    parent.join(METADATA).is_file().then_some(parent)
}

/// The path of a file from its own chart.
pub(super) fn name_in_chart(file: &Path) -> Option<&Path> {
    file.strip_prefix(own_chart(file)?).ok()
}

pub(crate) fn is_template(file: &Path) -> bool {
    name_in_chart(file).is_some_and(|name| name.starts_with("templates"))
}

pub(super) fn is_suite(file: &Path) -> bool {
    let stem = file.file_stem().and_then(|it| it.to_str());
    is_yaml(file)
        && stem.is_some_and(|it| it.ends_with("_test"))
        && name_in_chart(file).is_some_and(|name| !name.starts_with("templates"))
}

pub(super) fn is_yaml(file: &Path) -> bool {
    file.extension().is_some_and(|it| it == "yaml" || it == "yml")
}

/// The files in a chart that are named like values for `-f`, such as `values-prod.yaml`.
pub(super) fn values_files(chart: &Path) -> Vec<PathBuf> {
    let files = |folder: PathBuf| folder.read_dir().into_iter().flatten().flatten();
    let folders = [chart.to_owned(), chart.join("ci"), chart.join("values")];
    let mut found = Vec::from_iter(folders.into_iter().flat_map(files).map(|it| it.path()));
    found.retain(|file| is_values_file(chart, file) && !file.is_symlink());
    found.sort();
    found
}

pub(super) fn is_values_file(chart: &Path, file: &Path) -> bool {
    let (Some(folder), Some(stem)) = (file.parent(), file.file_stem().and_then(|it| it.to_str()))
    else {
        return false;
    };
    let is_named_so = stem.split(['-', '_', '.']).any(|word| word == "values");
    let is_placed_so = match folder.strip_prefix(chart).ok().and_then(Path::to_str) {
        Some("") => is_named_so && stem != "values" && !stem.contains("schema"),
        Some("ci") => is_named_so,
        name => name == Some("values"),
    };
    is_placed_so && is_yaml(file)
}
