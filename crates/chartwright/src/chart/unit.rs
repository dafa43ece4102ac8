//! What is kept of a loaded chart: its files by role, and their parsed forms once they are needed.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock, OnceLock};

use chartwright_template::Template;
use chartwright_template::internal::RenderingDifferences;
use chartwright_yaml::{Origin, ReadOptions, Tree};

use super::{ChartFile, Parse};
use crate::schema::Schema;
use crate::values::document;
use crate::{HelmVersion, Limits, Location, Metadata, Result, Source};

/// A chart and all that is nested in it.
#[derive(Clone)]
pub(crate) struct Store {
    /// Every file, by its source number.
    pub sources: Vec<Source>,
    /// Each chart comes after its subcharts.
    pub units: Vec<Unit>,
    /// Those that it was loaded under.
    pub limits: Limits,
    /// The real path of the folder or archive, unless the chart came from memory.
    pub loaded_from: Option<PathBuf>,
}

/// One chart, without its subcharts. Files are given by their source numbers.
#[derive(Clone, Default)]
pub(crate) struct Unit {
    /// What the paths of its files start with.
    pub prefix: String,
    pub metadata: Metadata,
    pub files: Vec<u32>,
    pub templates: Vec<TemplateFile>,
    /// What `.Files` holds.
    pub plain_files: Vec<u32>,
    pub values_file: Option<u32>,
    pub schema: Option<Schema>,
    pub subcharts: Vec<usize>,
    /// `values.yaml`, read as its first document and as all of them.
    pub defaults: Arc<[OnceLock<Result<Tree>>; 2]>,
}

#[derive(Clone)]
pub(crate) struct TemplateFile {
    pub source: u32,
    /// Shared by all files with the same text.
    pub parsed: Arc<Parse>,
}

impl Store {
    pub fn file(&self, unit: &Unit, number: u32) -> ChartFile<'_> {
        let source = &self.sources[number as usize];
        ChartFile { name: &source.path()[unit.prefix.len()..], number, source }
    }

    pub fn crds<'s>(&'s self, unit: &'s Unit) -> impl Iterator<Item = ChartFile<'s>> {
        let files = unit.plain_files.iter().map(|&number| self.file(unit, number));
        files.filter(|file| {
            let extension = file.name.rsplit_once('.').unwrap_or_default().1;
            file.name.starts_with("crds/")
                && ["yaml", "yml", "json"].iter().any(|known| extension.eq_ignore_ascii_case(known))
        })
    }

    pub fn defaults<'s>(&self, unit: &'s Unit, helm: HelmVersion) -> Result<&'s Tree> {
        static NONE: LazyLock<Tree> = LazyLock::new(Tree::empty_map);
        let Some(number) = unit.values_file else {
            return Ok(&NONE);
        };
        let read = || {
            let options = ReadOptions::new().max_depth(self.limits.data_depth);
            let map = document::read(&self.sources[number as usize], number, helm, options)?;
            Ok(Tree { origin: Origin::new(number, 0), ..map.into() })
        };
        let slot = &unit.defaults[usize::from(helm.merges_values_documents())];
        slot.get_or_init(read).as_ref().map_err(Clone::clone)
    }

    pub fn locate(&self, origin: Origin) -> Option<Location> {
        let source = self.sources.get(origin.source as usize)?;
        Some(source.locate(origin.offset as usize, usize::MAX))
    }
}

impl TemplateFile {
    pub fn parse(&self) -> chartwright_template::Result<&Template> {
        self.parsed.get().as_ref().map_err(|error| error.clone().in_source(self.source))
    }
}
