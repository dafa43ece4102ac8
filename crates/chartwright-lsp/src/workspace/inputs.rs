//! Where charts come from in an editor: the unsaved texts, the disk and the cache. Nothing is
//! fetched, and no program is run.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use chartwright::internal::{LoaderInternals, Overlay};
use chartwright::{Cancellation, Chart, Dependency};
use chartwright_project::sources::{GitSource, OciSource};
use chartwright_project::{
    CachedDependency, ChartSource, Failure, Inputs, LocalFiles, Settings, load_with_dependencies,
};

use super::charts::Charts;
use crate::Config;

/// Why something remote is not there. A finding that says this is no fault of the user's.
pub(crate) const NOT_FETCHED: &str =
    "it has not been fetched, which the editor never does: run `render check` once";

pub(crate) struct EditorInputs<'w> {
    pub(super) config: &'w Config,
    pub(super) settings: &'w Settings,
    pub(super) overlay: Overlay,
    /// They must have been loaded with the same texts.
    pub(super) loaded: Option<&'w Charts>,
    pub(super) cancellation: Cancellation,
}

impl EditorInputs<'_> {
    /// For work that may load many charts.
    pub(super) fn cancelled_by(self, cancellation: &Cancellation) -> Self {
        Self { cancellation: cancellation.clone(), ..self }
    }

    fn load(&self, source: &ChartSource) -> Result<Chart, Failure> {
        let is_remote = source.is_remote();
        if is_remote {
            return self.cached(|cache| cache.chart(source));
        }
        if !source.path.is_dir() {
            return self.config.cache.as_deref().unwrap_or(&LocalFiles).chart(source);
        }
        let loader = self.config.loader.clone().overlay(self.overlay());
        // Without settings, the policy on links alone bounds a `file://` dependency.
        let bounds = self.settings.file.as_ref().map(|_| &self.settings.bounds);
        // The same goes for a checkout in the cache.
        let bounds = bounds.filter(|it| it.check(&source.path).is_ok());
        load_with_dependencies(&source.path, &loader, bounds, self)
    }

    /// A chart in a folder comes without the dependencies that cannot be had.
    pub(super) fn chart_even_if_incomplete(&self, source: &ChartSource) -> Result<Chart, Failure> {
        self.chart(source).or_else(|failure| {
            let is_folder = source.repository.is_none() && source.path.is_absolute();
            let load = || self.config.loader.clone().overlay(self.overlay()).load(&source.path);
            is_folder.then(load).and_then(Result::ok).ok_or(failure)
        })
    }

    fn cached<T>(&self, get: impl FnOnce(&dyn Inputs) -> Result<T, Failure>) -> Result<T, Failure> {
        let found = self.config.cache.as_deref().and_then(|cache| get(cache).ok());
        found.ok_or_else(|| Arc::new(io::Error::other(NOT_FETCHED)) as Failure)
    }
}

impl Inputs for EditorInputs<'_> {
    fn chart(&self, source: &ChartSource) -> Result<Chart, Failure> {
        match self.loaded {
            _ if self.cancellation.is_cancelled() => Err(Arc::new(io::Error::other("cancelled"))),
            Some(charts) => charts.get(source, || self.load(source)),
            None => self.load(source),
        }
    }

    fn dependency(&self, chart: &Path, wanted: &Dependency) -> Result<CachedDependency, Failure> {
        self.cached(|cache| cache.dependency(chart, wanted))
    }

    fn overlay(&self) -> Overlay {
        self.overlay.clone()
    }

    fn may_run_programs(&self) -> bool {
        false
    }

    fn download(&self, url: &str) -> Result<Vec<u8>, Failure> {
        self.cached(|cache| cache.download(url))
    }

    fn git(&self, source: &GitSource) -> Result<PathBuf, Failure> {
        self.cached(|cache| cache.git(source))
    }

    fn artifact(&self, source: &OciSource) -> Result<PathBuf, Failure> {
        self.cached(|cache| cache.artifact(source))
    }
}
