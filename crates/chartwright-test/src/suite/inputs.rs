//! The files that suites name, each read and parsed once for all jobs.

use std::collections::HashMap;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use chartwright::internal::{ValuesInternals, real_path};
use chartwright::{Chart, Values};
use chartwright_check::{Checker, Cluster};
use chartwright_yaml::fields::Field;
use chartwright_yaml::{Tree, TreeOptions};

use super::{Scope, Source};
use crate::error::{Error, Result};
use crate::files::Files;
use crate::yaml;

/// Where the `cluster` of an assertion comes from.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum ClusterSource {
    Preset(String),
    File(PathBuf),
}

pub(crate) struct Inputs<'r> {
    pub files: &'r Files,
    chart: &'r Chart,
    /// By the file and the prefix of the chart that takes them.
    values: Cache<(PathBuf, String), Values>,
    clusters: Cache<ClusterSource, Cluster>,
    /// By the CRD files.
    checkers: Cache<Vec<PathBuf>, Arc<Checker>>,
    /// By the CRD files and the cluster.
    placing_checkers: Cache<(Vec<PathBuf>, ClusterSource), Arc<Checker>>,
}

struct Cache<K, V>(Mutex<HashMap<K, Result<V>>>);

impl<K: Hash + Eq, V: Clone> Cache<K, V> {
    fn new() -> Self {
        Self(Mutex::default())
    }

    fn get(&self, key: K, make: impl FnOnce() -> Result<V>) -> Result<V> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry(key).or_insert_with(make).clone()
    }
}

impl<'r> Inputs<'r> {
    pub fn new(files: &'r Files, chart: &'r Chart) -> Self {
        Self {
            files,
            chart,
            values: Cache::new(),
            clusters: Cache::new(),
            checkers: Cache::new(),
            placing_checkers: Cache::new(),
        }
    }

    /// Reads a values file as helm-unittest does, where `yes` is a string.
    pub fn values(&self, file: &Path, scope: &Scope) -> Result<Values> {
        self.values.get((file.to_owned(), scope.prefix().to_owned()), || {
            let text = self.files.read(file)?;
            let documents = yaml::documents_of_file(file, &text)?;
            let Some(document) = documents.first() else {
                return Ok(Values::default());
            };
            let source = Source::new(file, document.source());
            Field::root("values", document.root()).fields().map_err(|it| source.locate(it))?;
            let tree = yaml::tree(document.root(), TreeOptions::new().source(0));
            values_in(&source, scope.nest(tree))
        })
    }

    /// A checker that knows the chart's CRDs and those in `crds`, and places pods on `cluster`.
    pub fn checker(
        &self,
        crds: &[PathBuf],
        cluster: Option<ClusterSource>,
    ) -> Result<Arc<Checker>> {
        let key: Vec<_> = crds.iter().map(|file| real_path(file)).collect();
        let checker = self.checkers.get(key.clone(), || {
            let mut checker = Checker::new();
            for file in crds {
                checker = checker.crds(file.to_string_lossy(), self.files.read(file)?);
            }
            Ok(Arc::new(with_crds_of(self.chart, checker)))
        })?;
        let Some(source) = cluster else {
            return Ok(checker);
        };
        self.placing_checkers.get((key, source.clone()), || {
            let cluster =
                self.clusters.get(source.clone(), || source.load(|it| self.files.read(it)));
            Ok(Arc::new(Checker::clone(&checker).cluster(cluster?)))
        })
    }
}

impl ClusterSource {
    /// The preset of this name, or else the file that `locate` makes of it.
    pub fn named(name: &Path, locate: impl FnOnce(&Path) -> Result<PathBuf>) -> Result<Self> {
        match name.to_str().filter(|name| Cluster::PRESETS.contains(name)) {
            Some(preset) => Ok(Self::Preset(preset.to_owned())),
            None => locate(name).map(Self::File),
        }
    }

    pub fn load(&self, read: impl FnOnce(&Path) -> Result<Vec<u8>>) -> Result<Cluster> {
        let unknown = |why: String| {
            let presets = Cluster::PRESETS.join(", ");
            Error::new(format!("{why}; a cluster is a file, or one of {presets}"))
        };
        match self {
            Self::Preset(name) => Cluster::preset(name).ok_or_else(|| unknown(name.clone())),
            Self::File(file) => {
                let text = read(file).map_err(|error| unknown(error.to_string()))?;
                let cluster = Cluster::from_yaml(text).map(|it| it.named(&file.to_string_lossy()));
                cluster.map_err(|it| Error::at_line(file, it.line, it.message))
            }
        }
    }
}

/// Values whose origins point into `source`.
pub(super) fn values_in(source: &Source, tree: Tree) -> Result<Values> {
    let text = Arc::<[u8]>::from(source.text.clone());
    Ok(Values::new().tree(source.file.to_string_lossy(), text, tree)?)
}

fn with_crds_of(chart: &Chart, checker: Checker) -> Checker {
    let checker =
        chart.crds().fold(checker, |checker, file| checker.crds(file.path(), file.bytes()));
    chart.subcharts().fold(checker, |checker, subchart| with_crds_of(&subchart, checker))
}
