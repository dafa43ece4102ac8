//! Packs a chart into an archive.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use chartwright_yaml::internal::TreeInternals;
use chartwright_yaml::{Dialect, Tree};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::protected::ProtectedPaths;
use crate::real_path::real_path;
use crate::{Chart, Error, ErrorKind, HelmVersion, Metadata, Result, atomic_file};

/// A chart about to be packed. The same files give the same bytes, whatever their times or owner.
///
/// ```
/// # let chart = chartwright::Chart::from_files([("Chart.yaml", "name: app\nversion: 0.1.0")])?;
/// let package = chart.package().version("1.0.0");
/// assert_eq!(package.file_name(), "app-1.0.0.tgz");
/// let unpacked = chartwright::Chart::from_archive(package.to_bytes()?)?;
/// assert_eq!(unpacked.metadata().version, "1.0.0");
/// # Ok::<(), chartwright::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Package {
    chart: Chart,
    metadata: Metadata,
    is_changed: bool,
    needs_dependencies: bool,
    file_time: u64,
}

impl Package {
    pub(super) fn new(chart: Chart) -> Self {
        Self {
            metadata: chart.metadata().clone(),
            chart,
            is_changed: false,
            needs_dependencies: true,
            file_time: 0,
        }
    }

    /// Replaces the chart's version. `Chart.yaml` is then written afresh, without its comments.
    pub fn version(mut self, version: impl Into<String>) -> Self {
        self.metadata.version = version.into();
        self.is_changed = true;
        self
    }

    /// Replaces the version of the application, likewise.
    pub fn app_version(mut self, version: impl Into<String>) -> Self {
        self.metadata.app_version = version.into();
        self.is_changed = true;
        self
    }

    /// Gives every file this time, in seconds since 1970, in place of 0.
    pub fn file_time(mut self, seconds: u64) -> Self {
        self.file_time = seconds;
        self
    }

    pub(crate) fn allow_missing_dependencies(mut self) -> Self {
        self.needs_dependencies = false;
        self
    }

    /// `NAME-VERSION.tgz`.
    pub fn file_name(&self) -> String {
        format!("{}-{}.tgz", self.metadata.name, self.metadata.version)
    }

    /// The archive. A chart that lacks a dependency, or whose values do not parse, is refused.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.pack_without(None)
    }

    /// Writes the archive into `folder`, which is created if need be, and returns its path.
    ///
    /// It never replaces a file that the chart was loaded from, except an earlier archive of the
    /// same name that was written into the chart's folder. That one is not packed.
    pub fn write_to(&self, folder: impl AsRef<Path>) -> Result<PathBuf> {
        let path = folder.as_ref().join(self.file_name());
        let (real, mut earlier_archive) = (real_path(&path), None);
        if let Some(chart) = &self.chart.store().loaded_from {
            let mut protected = ProtectedPaths::default();
            protected.add_chart(chart);
            protected.check(&path, &path, |_| true)?;
            earlier_archive = real.strip_prefix(chart).ok();
        }
        atomic_file::write(&path, &self.pack_without(earlier_archive)?)?;
        Ok(path)
    }

    fn pack_without(&self, left_out: Option<&Path>) -> Result<Vec<u8>> {
        self.chart.check_identity(HelmVersion::default())?;
        if self.needs_dependencies {
            self.chart.check_dependencies()?;
        }
        self.chart.check_defaults(HelmVersion::default())?;
        let mut files: BTreeMap<_, _> =
            self.chart.files().map(|file| (file.name(), Cow::from(file.bytes()))).collect();
        files.retain(|name, _| Some(Path::new(name)) != left_out);
        if self.is_changed {
            files.insert("Chart.yaml", self.chart_file()?.into_bytes().into());
        }
        pack(&self.metadata.name, files, self.file_time)
            .map_err(|cause| Error::io("pack", self.chart.path(), cause))
    }

    fn chart_file(&self) -> Result<String> {
        let invalid = |message| Error::new(ErrorKind::Chart, message);
        let mut metadata = self.metadata.clone();
        metadata.validate().map_err(|(message, _)| invalid(message))?;
        if self.chart.file("requirements.yaml").is_some() && metadata.api_version == "v1" {
            metadata.dependencies.clear();
        }
        let tree = Tree::from_serialize(&metadata).map_err(|cause| invalid(cause.to_string()))?;
        Ok(tree.to_yaml(Dialect::V2))
    }
}

/// Names sort part by part, as a folder is walked, so that CRDs keep their order.
fn pack(top: &str, files: BTreeMap<&str, Cow<'_, [u8]>>, time: u64) -> io::Result<Vec<u8>> {
    let mut files = Vec::from_iter(files);
    files.sort_by_key(|(name, _)| (*name != "Chart.yaml", Path::new(*name)));
    let mut archive = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::default()));
    for (name, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        header.set_mode(0o644);
        header.set_uid(0);
        header.set_gid(0);
        header.set_mtime(time);
        archive.append_data(&mut header, format!("{top}/{name}"), &*bytes)?;
    }
    archive.into_inner()?.finish()
}
