//! Loads a [`Chart`] from a folder, an archive or memory.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::allowance::Allowance;
use super::links::{LinkPolicy, LinkRules};
use super::overlay::Overlay;
use super::parses::{Parse, Parses};
use super::{archive, assemble, folder};
use crate::real_path::real_path;
use crate::{Chart, Error, ErrorKind, Limits, Metadata, Result};

/// A file that is read, but not yet part of a chart.
pub(super) struct RawFile {
    pub name: String,
    pub bytes: Arc<[u8]>,
    /// Its parse, if its name shows that it is a template.
    pub parse: Option<Arc<Parse>>,
}

/// The files of a chart, with those of the dependencies that are not in its `charts/`.
pub(super) struct RawChart {
    /// What the paths of its files start with.
    pub prefix: String,
    pub files: Vec<RawFile>,
    pub dependencies: Vec<RawChart>,
}

impl RawFile {
    pub fn new(name: String, bytes: &[u8]) -> Self {
        Self { name, bytes: bytes.into(), parse: None }
    }
}

/// Loads charts with other than the default options.
///
/// ```no_run
/// use chartwright::Loader;
///
/// let chart = Loader::new().confine_links(true).load("uploads/chart")?;
/// # Ok::<(), chartwright::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Loader {
    pub(super) limits: Limits,
    confine_links: bool,
    follow_links: bool,
    /// The chart by whose folder links are judged, if not the one being loaded.
    pub(super) outer_chart: Option<PathBuf>,
    label: Option<String>,
    pub(crate) overlay: Overlay,
    /// Further subcharts, each with the loader that reads it.
    pub(crate) dependencies: Vec<(Loader, PathBuf)>,
}

impl Loader {
    /// A loader with the default limits.
    ///
    /// It follows a symbolic link that stays inside the chart, or inside the git work tree around
    /// the chart without passing through a hidden file or folder there. It refuses any other.
    pub fn new() -> Self {
        Self::default()
    }

    /// A loader for charts from strangers. It has [`Limits::untrusted`], which also bound each render
    /// of the chart, and it [confines links](Self::confine_links).
    pub fn untrusted() -> Self {
        Self::new().limits(Limits::untrusted()).confine_links(true)
    }

    /// Bounds what loading may cost, and each render of the chart that sets no limits of its own.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Refuses symbolic links that lead out of the chart's folder. Use it for charts from others.
    pub fn confine_links(mut self, confine: bool) -> Self {
        self.confine_links = confine;
        self
    }

    /// Follows symbolic links wherever they lead, as Helm does, so that the chart can read any file
    /// that the process can. [`confine_links`](Self::confine_links) takes precedence.
    pub fn follow_links(mut self, follow: bool) -> Self {
        self.follow_links = follow;
        self
    }

    /// The folder name under which messages show the chart's files.
    ///
    /// The default is the path that is loaded or, for a chart from memory, its name.
    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.label = Some(label.into());
        self
    }

    /// Loads a folder or a `.tgz`.
    pub fn load(&self, path: impl AsRef<Path>) -> Result<Chart> {
        let path = path.as_ref();
        let (mut allowance, mut parses) = (Allowance::new(&self.limits), Parses::new());
        let real = real_path(path);
        let chart = self.read(path, &real, &mut allowance, &mut parses)?;
        assemble::chart(chart, allowance, parses, &self.limits, Some(real))
    }

    /// Loads the bytes of a `.tgz`.
    pub fn load_archive(&self, bytes: impl AsRef<[u8]>) -> Result<Chart> {
        let mut allowance = Allowance::new(&self.limits);
        let files = self.read_archive(bytes.as_ref(), &mut allowance)?;
        self.assemble(files, allowance)
    }

    /// Builds a chart of files in memory. `.helmignore` plays no part.
    pub fn load_files(
        &self,
        files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>,
    ) -> Result<Chart> {
        let mut allowance = Allowance::new(&self.limits);
        let read = |(name, bytes): (_, _)| {
            let (name, bytes): (&str, &[u8]) = (AsRef::as_ref(&name), AsRef::as_ref(&bytes));
            let outside =
                || Error::new(ErrorKind::Chart, format!("{name} is outside the chart's folder"));
            let clean_name = archive::clean_name(name).ok_or_else(outside)?;
            Ok(RawFile::new(clean_name, allowance.read(name, Ok(bytes))?))
        };
        let files = files.into_iter().map(read).collect::<Result<_>>()?;
        self.assemble(files, allowance)
    }

    pub(super) fn link_rules(&self, real_chart: &Path) -> io::Result<LinkRules> {
        let policy = match (self.confine_links, self.follow_links) {
            (true, _) => LinkPolicy::Chart,
            (false, false) => LinkPolicy::WorkTree,
            (false, true) => LinkPolicy::Anywhere,
        };
        let outer = self.outer_chart.as_ref().map(fs::canonicalize).transpose()?;
        Ok(LinkRules::new(policy, outer.unwrap_or_else(|| real_chart.to_owned())))
    }

    fn read(
        &self,
        path: &Path,
        real: &Path,
        allowance: &mut Allowance,
        parses: &mut Parses,
    ) -> Result<RawChart> {
        let label = self.label.clone().unwrap_or_else(|| path.display().to_string());
        let unreadable = |cause| Error::io("read the chart", &label, cause);
        let prefix = prefix(&label);
        let files = if fs::metadata(path).map_err(unreadable)?.is_dir() {
            let links = self.link_rules(real).map_err(unreadable)?;
            folder::read(real, &prefix, &links, &self.overlay, allowance, parses)?
        } else {
            let file = File::open(path).map_err(unreadable)?;
            archive::read(&label, BufReader::new(file), allowance)?
        };
        let dependencies = self.dependencies.iter();
        let dependencies = dependencies
            .map(|(loader, path)| loader.read(path, &real_path(path), allowance, parses));
        Ok(RawChart { prefix, files, dependencies: dependencies.collect::<Result<_>>()? })
    }

    fn read_archive(&self, bytes: impl BufRead, allowance: &mut Allowance) -> Result<Vec<RawFile>> {
        archive::read(self.label.as_deref().unwrap_or("the archive"), bytes, allowance)
    }

    fn assemble(&self, files: Vec<RawFile>, allowance: Allowance) -> Result<Chart> {
        let own_name = || {
            let file = files.iter().rfind(|file| file.name == "Chart.yaml")?;
            Some(Metadata::from_yaml(&file.bytes).ok()?.name)
        };
        let label = self.label.clone().or_else(own_name).unwrap_or_default();
        let chart = RawChart { prefix: prefix(&label), files, dependencies: Vec::new() };
        assemble::chart(chart, allowance, Parses::new(), &self.limits, None)
    }
}

fn prefix(label: &str) -> String {
    match label.trim_start_matches("./") {
        "" | "." => String::new(),
        folder => format!("{}/", folder.trim_end_matches('/')),
    }
}
