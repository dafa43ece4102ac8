//! Writes a release to a folder, as `helm template --output-dir` does.

use std::path::{Component, Path, PathBuf};

use indexmap::IndexMap;

use super::output::append;
use crate::{Error, ErrorKind, Output, Result, atomic_file};

impl Output<'_> {
    /// Writes each template's documents to a file of its name under `folder`, and returns the path
    /// of every document. Each file is replaced whole or not at all. Patterns play no part.
    pub fn write_to(&self, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        let folder = folder.as_ref();
        let _ = self.release();
        let (mut paths, mut files) =
            (Vec::new(), IndexMap::<_, _, foldhash::fast::RandomState>::default());
        for (subfolder, section) in self.documents_to_write() {
            let path = folder.join(subfolder).join(confined(section.0)?);
            append(files.entry(path.clone()).or_default(), section);
            paths.push(path);
        }
        files
            .iter()
            .try_for_each(|(path, bytes): (_, &Vec<u8>)| atomic_file::write(path, bytes))?;
        Ok(paths)
    }
}

/// Helm 3 loads a chart that is named `..`.
fn confined(name: &str) -> Result<&Path> {
    let path = Path::new(name);
    if path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        return Ok(path);
    }
    Err(Error::new(ErrorKind::Chart, format!("{name} would be written outside the output folder")))
}
