//! The manifests in a folder.

use std::io;
use std::path::{Path, PathBuf};

use ignore::{DirEntry, WalkBuilder};

/// These are YAML, and no objects.
const OTHER_FILES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "chartwright.yaml"];

/// The YAML and JSON files in and below `folder`, in the order of their paths.
///
/// Hidden files, symbolic links and the folders of charts are left out. `.gitignore` plays no
/// part, since a folder of rendered output is often listed there.
pub fn manifest_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let is_no_chart = |entry: &DirEntry| !entry.path().join("Chart.yaml").is_file();
    let mut walk = WalkBuilder::new(folder);
    walk.standard_filters(false).hidden(true).filter_entry(is_no_chart).sort_by_file_name(Ord::cmp);
    let mut files = Vec::new();
    for entry in walk.build() {
        let entry = entry.map_err(io::Error::other)?;
        let extension = entry.path().extension().and_then(|it| it.to_str());
        if entry.file_type().is_some_and(|it| it.is_file())
            && matches!(extension, Some("yaml" | "yml" | "json"))
            && !OTHER_FILES.iter().any(|it| entry.file_name() == *it)
        {
            files.push(entry.into_path());
        }
    }
    Ok(files)
}
