//! A loaded chart.

mod allowance;
mod archive;
mod assemble;
mod chart_folder;
mod folder;
mod ignore;
mod links;
mod loader;
mod metadata;
mod overlay;
mod package;
mod parses;
mod preconditions;
mod read_metadata;
mod unit;
mod validate;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

pub use chart_folder::ChartFolder;
use chartwright_yaml::{Origin, Tree};
pub(crate) use folder::list_files;
pub(crate) use ignore::ignoring_line;
pub use loader::Loader;
pub use metadata::{Dependency, Maintainer, Metadata};
pub use overlay::Overlay;
pub use package::Package;
pub(crate) use parses::Parse;
pub(crate) use unit::{Store, TemplateFile, Unit};

use crate::{HelmVersion, Location, ReleaseBuilder, Result, Source};

/// A chart with its subcharts.
///
/// It never changes, so any number of threads can render it at once. A clone is a new handle on the
/// same chart. Templates, default values and schemas are parsed once, at the latest when a render
/// first needs them.
#[derive(Clone)]
pub struct Chart {
    store: Arc<Store>,
    unit: usize,
}

/// A file of a [`Chart`].
#[derive(Clone, Copy, Debug)]
pub struct ChartFile<'c> {
    name: &'c str,
    number: u32,
    source: &'c Source,
}

impl Chart {
    /// Loads a folder or a `.tgz`. A [`Loader`] has more options.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Loader::new().load(path)
    }

    /// Loads the bytes of a `.tgz`.
    pub fn from_archive(bytes: impl AsRef<[u8]>) -> Result<Self> {
        Loader::new().load_archive(bytes)
    }

    /// Builds a chart of files in memory, with names such as `Chart.yaml` and `templates/pod.yaml`.
    pub fn from_files(
        files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>,
    ) -> Result<Self> {
        Loader::new().load_files(files)
    }

    /// Starts to describe a release of this chart.
    pub fn release(&self, name: impl Into<String>) -> ReleaseBuilder {
        ReleaseBuilder::new(self.clone(), name.into())
    }

    /// Starts to pack this chart into an archive.
    pub fn package(&self) -> Package {
        Package::new(self.clone())
    }

    /// The name in `Chart.yaml`.
    pub fn name(&self) -> &str {
        &self.metadata().name
    }

    /// The content of `Chart.yaml`.
    pub fn metadata(&self) -> &Metadata {
        &self.unit().metadata
    }

    /// Where the chart was loaded from: its folder or its archive.
    pub fn path(&self) -> &str {
        match self.unit().prefix.trim_end_matches('/') {
            "" => ".",
            path => path,
        }
    }

    /// The charts in `charts/`, listed or not, in the order of their folders' names.
    pub fn subcharts(&self) -> impl ExactSizeIterator<Item = Self> {
        self.unit().subcharts.iter().map(|&unit| self.with_unit(unit))
    }

    /// Every file that was loaded: `Chart.yaml` and those under `charts/` too.
    pub fn files(&self) -> impl ExactSizeIterator<Item = ChartFile<'_>> {
        self.unit().files.iter().map(|&number| self.store.file(self.unit(), number))
    }

    /// The file with a name such as `README.md`.
    pub fn file(&self, name: &str) -> Option<ChartFile<'_>> {
        self.files().filter(|file| file.name == name).last()
    }

    /// The files in the chart's own `templates/`.
    pub fn templates(&self) -> impl ExactSizeIterator<Item = ChartFile<'_>> {
        self.unit().templates.iter().map(|template| self.store.file(self.unit(), template.source))
    }

    /// The YAML and JSON files in the chart's own `crds/`.
    pub fn crds(&self) -> impl Iterator<Item = ChartFile<'_>> {
        self.store.crds(self.unit())
    }

    /// The chart's own `values.yaml`, as that Helm reads it. It is always a map.
    pub fn default_values(&self, helm: HelmVersion) -> Result<&Tree> {
        self.store.defaults(self.unit(), helm)
    }

    /// The same chart with another text for one template. All other parses are shared.
    pub(crate) fn with_template_text(&self, source: u32, text: &[u8]) -> Option<Self> {
        let mut store = Store::clone(&self.store);
        let mut templates = store.units.iter_mut().flat_map(|unit| &mut unit.templates);
        let text = Arc::<[u8]>::from(text);
        templates.find(|it| it.source == source)?.parsed = Parse::new(text.clone());
        let old = &mut store.sources[source as usize];
        *old = Source::new(old.kind(), old.path().to_owned(), text);
        Some(Self { store: Arc::new(store), unit: self.unit })
    }

    pub(crate) fn store(&self) -> &Store {
        &self.store
    }

    pub(crate) fn unit(&self) -> &Unit {
        &self.store.units[self.unit]
    }

    pub(crate) fn unit_index(&self) -> usize {
        self.unit
    }

    /// Another chart that was loaded together with this one.
    pub(crate) fn with_unit(&self, unit: usize) -> Self {
        Self { store: self.store.clone(), unit }
    }

    pub(crate) fn source(&self, number: u32) -> Option<&Source> {
        self.store.sources.get(number as usize)
    }

    pub(crate) fn locate(&self, origin: Option<Origin>) -> Option<Location> {
        self.store.locate(origin?)
    }
}

impl fmt::Debug for Chart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Chart({} {})", self.name(), self.metadata().version)
    }
}

impl<'c> ChartFile<'c> {
    /// The name within its chart, such as `templates/service.yaml`.
    pub fn name(&self) -> &'c str {
        self.name
    }

    /// The path as the user would open it.
    pub fn path(&self) -> &'c str {
        self.source.path()
    }

    /// The content, without a BOM.
    pub fn bytes(&self) -> &'c [u8] {
        self.source.as_saved()
    }

    /// The number by which an [`Origin`] refers to this file.
    pub fn source_number(&self) -> u32 {
        self.number
    }
}
