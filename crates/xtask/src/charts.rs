//! The charts that a task runs on.

use std::path::{Path, PathBuf};

use anyhow::Result;
use walkdir::WalkDir;

/// The outermost folders that hold a Chart.yaml.
pub fn find_charts(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut charts = Vec::new();
    let mut entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    while let Some(entry) = entries.next() {
        let path = entry?.into_path();
        if path.join("Chart.yaml").is_file() {
            charts.push(path);
            entries.skip_current_dir();
        }
    }
    Ok(charts)
}
