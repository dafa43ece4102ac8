//! A packaged chart in memory.

use std::path::{Component, Path, PathBuf};
use std::{fmt, fs};

use chartwright::internal::{PackageInternals, TEMPORARY_PREFIX};
use chartwright::{Chart, Loader};

use crate::contents::ChartId;
use crate::{Error, ErrorKind, Result, files};

/// A packaged chart that has been downloaded and verified.
#[derive(Clone)]
pub struct Archive {
    pub(crate) file_name: String,
    pub(crate) chart: ChartId,
    pub(crate) bytes: Vec<u8>,
    pub(crate) provenance: Option<Vec<u8>>,
}

impl Archive {
    /// Refuses anything but a whole chart archive.
    pub(crate) fn downloaded(file_name: &str, bytes: Vec<u8>, source: &str) -> Result<Self> {
        let chart = ChartId::of_archive(&bytes, source)?;
        let usual_name = format!("{}-{}.tgz", chart.name, chart.version);
        let mut archive = Self { file_name: "chart.tgz".into(), chart, bytes, provenance: None };
        archive.rename(&usual_name);
        archive.rename(file_name);
        Ok(archive)
    }

    /// A server may have chosen `file_name`, so only its last segment is taken, and not if that
    /// is hidden or has control characters.
    pub(crate) fn rename(&mut self, file_name: &str) {
        if let Some(name) = Path::new(file_name).file_name().and_then(|name| name.to_str())
            && !name.starts_with('.')
            && !name.contains(char::is_control)
        {
            name.clone_into(&mut self.file_name);
        }
    }

    pub(crate) fn packed(chart: &Chart) -> Result<Self> {
        let (package, metadata) = (chart.package().allow_missing_dependencies(), chart.metadata());
        Ok(Self {
            file_name: package.file_name(),
            chart: ChartId { name: metadata.name.clone(), version: metadata.version.clone() },
            bytes: package.to_bytes()?,
            provenance: None,
        })
    }

    /// The name under which Helm would save it.
    pub fn file_name(&self) -> &str {
        &self.file_name
    }

    /// The content of the `.tgz` file.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Reads the chart.
    pub fn load(&self) -> Result<Chart> {
        Ok(Loader::new().label(&self.file_name).load_archive(&self.bytes)?)
    }

    /// Writes the archive into `folder`, with its provenance file if that was asked for.
    pub fn save_in(&self, folder: impl AsRef<Path>) -> Result<PathBuf> {
        let path = folder.as_ref().join(&self.file_name);
        files::write(&path, &self.bytes)?;
        if let Some(provenance) = &self.provenance {
            files::write(&path.with_added_extension("prov"), provenance)?;
        }
        Ok(path)
    }

    /// Unpacks the chart into a new folder of its name in `parent`: all of it, or nothing.
    pub fn unpack_in(&self, parent: impl AsRef<Path>) -> Result<PathBuf> {
        let (parent, chart) = (parent.as_ref(), self.load()?);
        let target = below(parent, chart.name())?;
        if target.symlink_metadata().is_ok() {
            let message = format!("cannot unpack the chart: {} already exists", target.display());
            return Err(Error::new(ErrorKind::Io, message));
        }
        files::create_folder(parent)?;
        let failed = |error| Error::io("unpack the chart into", &target, error);
        let scratch =
            tempfile::Builder::new().prefix(TEMPORARY_PREFIX).tempdir_in(parent).map_err(failed)?;
        let staged = scratch.path().join("chart");
        for file in chart.files() {
            let path = below(&staged, file.name())?;
            fs::create_dir_all(path.parent().unwrap_or(&staged)).map_err(failed)?;
            fs::write(path, file.bytes()).map_err(failed)?;
        }
        fs::rename(staged, &target).map_err(failed)?;
        Ok(target)
    }
}

/// Leaves out the bytes.
impl fmt::Debug for Archive {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Archive({:?})", self.file_name)
    }
}

fn below(folder: &Path, name: &str) -> Result<PathBuf> {
    let mut parts = Path::new(name).components();
    if name.is_empty() || !parts.all(|part| matches!(part, Component::Normal(_))) {
        let message = format!("the archive names {name:?}, which is outside the chart");
        return Err(Error::invalid(message));
    }
    Ok(folder.join(name))
}
