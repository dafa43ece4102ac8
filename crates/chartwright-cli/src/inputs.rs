//! Where the charts and values of many releases come from: for `check`, `diff`, `batch` and `lsp`.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use chartwright::internal::{LoaderInternals, Overlay};
use chartwright::{Chart, Dependency, Loader};
use chartwright_project::sources::{GitRevision, GitSource, OciSource};
use chartwright_project::{
    Bounds, CachedDependency, ChartSource, Failure, Inputs, Settings, load_with_dependencies,
};
use chartwright_repo::{Access, Client};

use crate::chart_source::{RemoteFlags, load_builtin};
use crate::flags::{GlobalFlags, LimitFlags};
use crate::network::{self, Fetcher, chart_query};

#[derive(Clone)]
pub struct CommandInputs<'a> {
    remote: &'a RemoteFlags,
    global: &'a GlobalFlags,
    loader: Loader,
    /// Whether the dependencies that a chart's folder lacks are loaded from where they are.
    resolves_dependencies: bool,
    prints_releases: bool,
    bounds: Option<Bounds>,
    fetcher: Arc<OnceLock<Fetcher>>,
    overlay: Overlay,
    /// Stands for every chart.
    chart: Option<Chart>,
}

impl<'a> CommandInputs<'a> {
    /// Loads charts as `template` does.
    pub fn new(remote: &'a RemoteFlags, limits: &LimitFlags, global: &'a GlobalFlags) -> Self {
        Self {
            remote,
            global,
            loader: limits.loader(),
            resolves_dependencies: false,
            prints_releases: false,
            bounds: None,
            fetcher: Arc::default(),
            overlay: Overlay::default(),
            chart: None,
        }
    }

    /// Reads these texts in the place of their files.
    pub fn with_overlay(self, overlay: &Overlay) -> Self {
        Self { loader: self.loader.overlay(overlay.clone()), overlay: overlay.clone(), ..self }
    }

    /// For one release, whose chart need not be loaded again.
    pub fn with_chart(self, chart: Chart) -> Self {
        Self { chart: Some(chart), ..self }
    }

    /// For a command that prints the releases that it finds.
    pub fn for_printing(self) -> Self {
        Self { prints_releases: true, ..self }
    }

    /// Also resolves missing dependencies, and never writes in a chart's folder.
    pub fn of_repository(self, settings: &Settings) -> Self {
        // Without settings, the policy on links alone bounds a `file://` dependency.
        let bounds = settings.file.as_ref().map(|_| settings.bounds.clone());
        Self { resolves_dependencies: true, bounds, ..self }
    }

    fn fetcher(&self) -> &Fetcher {
        self.fetcher.get_or_init(|| self.remote.access.fetcher(self.global))
    }
}

impl Inputs for CommandInputs<'_> {
    fn chart(&self, source: &ChartSource) -> Result<Chart, Failure> {
        if let Some(chart) = &self.chart {
            return Ok(chart.clone());
        }
        self.remote.access.access().map_err(to_failure)?;
        if let Some(archive) = self.fetcher().chart(source) {
            return self.loader.load_archive(archive.map_err(shared)?.bytes()).map_err(shared);
        }
        let query = chart_query(source);
        if self.resolves_dependencies && query.is_local(&source.path) && source.path.is_dir() {
            // A checkout in the cache is bounded by the policy on links.
            let bounds = self.bounds.as_ref().filter(|it| it.check(&source.path).is_ok());
            return load_with_dependencies(&source.path, &self.loader, bounds, self);
        }
        self.remote.load(&query, &source.path, &self.loader, self.global).map_err(to_failure)
    }

    fn overlay(&self) -> Overlay {
        self.overlay.clone()
    }

    fn cache_folder(&self) -> Option<PathBuf> {
        Some(network::settings(self.global, None).content_cache)
    }

    fn prints_releases(&self) -> bool {
        self.prints_releases
    }

    fn dependency(&self, chart: &Path, wanted: &Dependency) -> Result<CachedDependency, Failure> {
        self.fetcher().dependency(chart, wanted).map_err(shared)
    }

    fn download(&self, url: &str) -> Result<Vec<u8>, Failure> {
        self.remote.read(url, self.global).map_err(to_failure)
    }

    fn prefetch(&self, charts: &[&ChartSource]) {
        let (fetcher, remote) =
            (self.fetcher(), Vec::from_iter(charts.iter().copied().filter(|it| it.is_remote())));
        // The client keeps each result for when the chart is loaded.
        fetcher.client.side_by_side(&remote, |source| drop(fetcher.chart(source)));
    }

    fn git(&self, source: &GitSource) -> Result<PathBuf, Failure> {
        self.fetcher().git(&source.url, &source.revision).map_err(shared)
    }

    fn own_revision(&self, root: &Path, revision: &GitRevision) -> Option<PathBuf> {
        self.fetcher().own_revision(root, revision).ok()
    }

    fn artifact(&self, source: &OciSource) -> Result<PathBuf, Failure> {
        self.fetcher().artifact(source).map_err(shared)
    }
}

/// What earlier commands have fetched, for the language server. It makes no request.
pub struct CacheInputs {
    settings: chartwright_repo::Settings,
    loader: Loader,
}

impl CacheInputs {
    pub fn new(global: &GlobalFlags, loader: Loader) -> Self {
        let mut settings = network::settings(global, None);
        settings.offline = true;
        Self { settings, loader }
    }

    /// A new one each time, since a client remembers what the cache lacked.
    fn fetcher(&self) -> Fetcher {
        Fetcher { client: Client::new(self.settings.clone()), access: Access::default() }
    }
}

impl Inputs for CacheInputs {
    fn chart(&self, source: &ChartSource) -> Result<Chart, Failure> {
        if let Some(chart) = load_builtin(&source.reference, &self.loader) {
            return chart.map_err(to_failure);
        }
        let (fetcher, query) = (self.fetcher(), chart_query(source));
        let archive = fetcher.chart(source).or_else(|| {
            fetcher.client.fetch_unless_local(&query, &source.path, &fetcher.access).transpose()
        });
        match archive {
            Some(archive) => self.loader.load_archive(archive.map_err(shared)?.bytes()),
            None => self.loader.load(&source.path),
        }
        .map_err(shared)
    }

    fn dependency(&self, chart: &Path, wanted: &Dependency) -> Result<CachedDependency, Failure> {
        self.fetcher().dependency(chart, wanted).map_err(shared)
    }

    fn git(&self, source: &GitSource) -> Result<PathBuf, Failure> {
        self.fetcher().git(&source.url, &source.revision).map_err(shared)
    }

    fn artifact(&self, source: &OciSource) -> Result<PathBuf, Failure> {
        self.fetcher().artifact(source).map_err(shared)
    }
}

fn shared(error: impl std::error::Error + Send + Sync + 'static) -> Failure {
    Arc::new(error)
}

fn to_failure(error: anyhow::Error) -> Failure {
    match error.downcast::<chartwright::Error>() {
        Ok(error) => Arc::new(error),
        Err(error) => Arc::new(io::Error::other(crate::failure::message(&error))),
    }
}
