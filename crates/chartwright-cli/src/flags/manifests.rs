//! Reads the manifests that a flag names.

use std::path::Path;

use anyhow::{Context, ensure};
use chartwright_project::manifest_files;

use crate::chart_source::read_local;

/// The name and the content of each manifest in a folder, or of what [`read_manifests`] reads.
pub fn read_manifest_files(path: &str) -> anyhow::Result<Vec<(String, Vec<u8>)>> {
    match Path::new(path).is_dir() {
        true => read_folder(path),
        false => Ok(vec![(path.to_owned(), read_manifests(path)?)]),
    }
}

/// The content of a file, or of standard input for `-`.
pub fn read_manifests(path: &str) -> anyhow::Result<Vec<u8>> {
    let bytes = read_local(path)?;
    ensure!(
        path != "-" || !bytes.is_empty(),
        "standard input is empty: did the command before the pipe fail?"
    );
    Ok(bytes)
}

fn read_folder(folder: &str) -> anyhow::Result<Vec<(String, Vec<u8>)>> {
    ensure!(
        !Path::new(folder).join("Chart.yaml").is_file(),
        "{folder} is a chart, not a folder of manifests: name it without --manifests"
    );
    let mut files = Vec::new();
    for path in manifest_files(folder.as_ref()).with_context(|| format!("cannot list {folder}"))? {
        let name = path.strip_prefix(".").unwrap_or(&path).display().to_string();
        let bytes = read_local(&name)?;
        if may_have_objects(&bytes) {
            files.push((name, bytes));
        }
    }
    ensure!(!files.is_empty(), "{folder} has no YAML or JSON file with an `apiVersion` in it");
    Ok(files)
}

/// Values files and the settings of other programs lie in such folders too.
fn may_have_objects(file: &[u8]) -> bool {
    let text = chartwright_yaml::utf8_form(file);
    let has = |word: &[u8]| text.windows(word.len()).any(|it| it == word);
    has(b"apiVersion") || has(b"kind") && has(b"metadata")
}
