//! Finds the files that earlier runs wrote to an output folder.
//!
//! No list of them is kept, because the folder must hold exactly what Helm would write. Each starts
//! with a `# Source:` line that names its own path, which a copy or a file of the user's does not.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::protected::{CHART_FOLDERS, start_of};
use crate::release::GENERATED_PREFIX;
use crate::{Error, Result, atomic_file};

/// Who writes to an output folder, which decides where stale files are looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FolderOwner {
    /// Releases of other charts may write there too, so only this chart's subfolder is cleaned.
    Shared,
    /// This release alone, so the files of a chart that it had before are removed too.
    Release,
}

/// The files below `base` that were written for `chart` or, in a release's own folder, for any chart.
pub(crate) fn written_earlier(
    base: &Path,
    chart: &Path,
    owner: FolderOwner,
) -> Result<Vec<PathBuf>> {
    let mut charts = vec![base.join(chart)];
    if owner == FolderOwner::Release {
        let others = entries(base)?.into_iter().filter(|(path, kind)| {
            kind.is_dir() && *path != charts[0] && !path.join("Chart.yaml").exists()
        });
        charts.extend(Vec::from_iter(others.map(|(path, _)| path)));
    }
    let of_chart = |chart: &PathBuf| CHART_FOLDERS.map(|name| chart.join(name));
    let (mut folders, mut found) = (Vec::from_iter(charts.iter().flat_map(of_chart)), Vec::new());
    while let Some(folder) = folders.pop() {
        for (path, kind) in entries(&folder)? {
            if kind.is_dir() {
                folders.push(path);
            } else if kind.is_file() && is_ours(&path, base) {
                found.push(path);
            }
        }
    }
    found.extend(added_by_post_renderer(base, &charts[0], owner)?);
    Ok(found)
}

/// These files name no chart, so they stay if another chart's release may have written them.
fn added_by_post_renderer(base: &Path, chart: &Path, owner: FolderOwner) -> Result<Vec<PathBuf>> {
    let entries = entries(base)?;
    let is_other_chart = |path: &PathBuf| path != chart && path.join("templates").is_dir();
    if owner == FolderOwner::Shared && entries.iter().any(|(path, _)| is_other_chart(path)) {
        return Ok(Vec::new());
    }
    let is_added = |path: &PathBuf| {
        path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(GENERATED_PREFIX))
            && is_ours(path, base)
    };
    let files = entries.into_iter().filter(|(_, kind)| kind.is_file());
    Ok(files.map(|(path, _)| path).filter(is_added).collect())
}

/// Whether a file that starts so can be the output of a release, even of an empty one.
pub(crate) fn is_release_output(start: &[u8]) -> bool {
    matches!(start, b"\n" | b"\r\n") || first_source(start.trim_ascii_start()).is_some()
}

/// Removes the folders below `base` that held nothing but `removed`.
pub(crate) fn remove_emptied_folders(base: &Path, removed: &[PathBuf]) {
    for file in removed {
        let mut folders = file.ancestors().skip(1).take_while(|folder| *folder != base);
        // Fails, and so stops, at the first folder that is not empty.
        let _ = folders.try_for_each(fs::remove_dir);
    }
}

/// A temporary file is what a killed run left.
fn is_ours(file: &Path, base: &Path) -> bool {
    file.file_name().is_some_and(atomic_file::is_temporary)
        || first_source(&start_of(file)).is_some_and(|source| base.join(source) == file)
}

/// The path on the `# Source:` line that opens a file. Git or an editor may have saved it again.
fn first_source(start: &[u8]) -> Option<&str> {
    let text = start.utf8_chunks().next()?.valid();
    let mut lines = text.trim_start_matches('\u{feff}').lines();
    lines.next().filter(|first| *first == "---")?;
    lines.next()?.strip_prefix("# Source: ")
}

/// What is not there, or is not ours to read, holds nothing that was written by us.
fn entries(folder: &Path) -> Result<Vec<(PathBuf, fs::FileType)>> {
    use io::ErrorKind::{NotADirectory, NotFound, PermissionDenied};
    let describe = |entry: io::Result<fs::DirEntry>| {
        entry.and_then(|entry| Ok((folder.join(entry.file_name()), entry.file_type()?)))
    };
    match fs::read_dir(Path::new(".").join(folder)).and_then(|list| list.map(describe).collect()) {
        Err(cause) if matches!(cause.kind(), NotFound | NotADirectory | PermissionDenied) => {
            Ok(Vec::new())
        }
        listed => listed.map_err(|cause| Error::io("read", folder.display(), cause)),
    }
}
