//! Writes a release to a folder, as `helm template --output-dir` does, or to one file.

use std::path::{Component, Path, PathBuf};

use indexmap::IndexMap;

use super::output::append;
use crate::protected::{ProtectedPaths, refusal, start_of};
use crate::real_path::real_path;
use crate::stale_files::{self, FolderOwner};
use crate::{Error, ErrorKind, Output, Result, SourceKind, atomic_file};

impl Output<'_> {
    /// Writes each template's documents to a file of its name under `folder`, and returns the path
    /// of every document. Patterns play no part.
    ///
    /// Files that were written earlier for this chart's templates, and that no template renders
    /// now, are removed. They are known by their first lines, so other files stay. On a failure
    /// nothing is changed, and it is one if a file of the chart or a values file would be replaced.
    pub fn write_to(&self, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>> {
        ProtectedPaths::of(self).write_folder(self, folder.as_ref(), FolderOwner::Shared)
    }
}

impl ProtectedPaths {
    /// The chart and the values files of the release that `output` is from.
    pub fn of(output: &Output<'_>) -> Self {
        let (sources, mut protected) = (output.release().sources(), Self::default());
        if let Some(path) = sources.chart.as_ref().and_then(|it| it.store().loaded_from.as_ref()) {
            protected.add_chart(path);
        }
        let files = sources.values.iter().filter(|source| source.kind() == SourceKind::Values);
        for path in files.map(|source| Path::new(source.path())).filter(|path| path.is_file()) {
            protected.add_input(path, "a values file");
        }
        protected
    }

    /// [`Output::write_to`], for a caller that knows of more inputs and outputs.
    pub fn write_folder(
        &self,
        output: &Output<'_>,
        folder: &Path,
        owner: FolderOwner,
    ) -> Result<Vec<PathBuf>> {
        let real_folder = real_path(folder);
        let mut files = IndexMap::<_, Vec<u8>, foldhash::fast::RandomState>::default();
        let mut paths = Vec::new();
        for (subfolder, section) in output.documents_to_write()? {
            let path = folder.join(subfolder).join(confined(section.0)?);
            if !files.contains_key(&path) {
                self.check(&path, folder, stale_files::is_release_output)?;
                check_place(&path, folder, &real_folder)?;
            }
            append(files.entry(path.clone()).or_default(), section);
            paths.push(path);
        }

        let base = folder.join(output.subfolder());
        let chart = output.release().sources().chart.as_ref().map_or("", |chart| chart.name());
        let mut removed = stale_files::written_earlier(&base, confined(chart)?, owner)?;
        // By their real paths, in case the file system ignores letter case.
        let kept: foldhash::HashSet<_> = files.keys().map(|path| real_path(path)).collect();
        removed.retain(|path| {
            let real = real_path(path);
            real.starts_with(&real_folder)
                && !kept.contains(&real)
                && self.check(path, folder, |_| true).is_ok()
        });

        let written = Vec::from_iter(files.iter().map(|(path, bytes)| (&**path, &**bytes)));
        atomic_file::write_all(&written, &removed)?;
        stale_files::remove_emptied_folders(&base, &removed);
        Ok(paths)
    }

    /// Writes what [`Output::to_bytes`] gives to a file, unless that is protected.
    pub fn write_file(&self, output: &Output<'_>, file: &Path) -> Result<()> {
        self.check(file, file, stale_files::is_release_output)?;
        atomic_file::write_file(file, &output.to_bytes()?)
    }
}

/// Refuses a file that a link takes out of `folder`, or that is the source of some other chart.
fn check_place(file: &Path, folder: &Path, real_folder: &Path) -> Result<()> {
    if !file.parent().is_some_and(|parent| real_path(parent).starts_with(real_folder)) {
        return Err(refusal(file, "behind a symbolic link that leaves the output folder"));
    }
    let mut parents = file.ancestors().skip(1).take_while(|parent| *parent != folder);
    let is_source = file.is_file()
        && parents.any(|parent| parent.join("Chart.yaml").exists())
        && !stale_files::is_release_output(&start_of(file));
    if is_source { Err(refusal(file, "part of a chart")) } else { Ok(()) }
}

/// Helm 3 loads a chart that is named `..`.
fn confined(name: &str) -> Result<&Path> {
    let path = Path::new(name);
    if path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir)) {
        return Ok(path);
    }
    Err(Error::new(ErrorKind::Chart, format!("{name} would be written outside the output folder")))
}
