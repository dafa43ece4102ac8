//! Where the charts and values of many releases come from: for `check`, `diff` and `batch`.

use std::io;
use std::sync::Arc;

use chartwright::{Chart, Loader};
use chartwright_project::{Bounds, ChartSource, Failure, Inputs, Settings, load_with_dependencies};
use chartwright_repo::ChartQuery;

use crate::chart_source::RemoteFlags;
use crate::flags::{GlobalFlags, LimitFlags};

pub struct CommandInputs<'a> {
    remote: &'a RemoteFlags,
    global: &'a GlobalFlags,
    loader: Loader,
    /// Whether the dependencies that a chart's folder lacks are loaded from where they are.
    resolves_dependencies: bool,
    bounds: Option<Bounds>,
}

impl<'a> CommandInputs<'a> {
    /// Loads charts as `template` does.
    pub fn new(remote: &'a RemoteFlags, limits: &LimitFlags, global: &'a GlobalFlags) -> Self {
        Self { remote, global, loader: limits.loader(), resolves_dependencies: false, bounds: None }
    }

    /// Also resolves missing dependencies, and never writes in a chart's folder.
    pub fn of_repository(self, settings: &Settings) -> Self {
        // Without settings, the policy on links alone bounds a `file://` dependency.
        let bounds = settings.file.as_ref().map(|_| settings.bounds.clone());
        Self { resolves_dependencies: true, bounds, ..self }
    }
}

impl Inputs for CommandInputs<'_> {
    fn chart(&self, source: &ChartSource) -> Result<Chart, Failure> {
        let query = ChartQuery::new(&source.reference)
            .version(source.version.as_deref().unwrap_or_default())
            .in_repository(source.repository.as_deref().unwrap_or_default());
        if self.resolves_dependencies && query.is_local(&source.path) && source.path.is_dir() {
            return load_with_dependencies(&source.path, &self.loader, self.bounds.as_ref(), self);
        }
        self.remote.load(&query, &source.path, &self.loader, self.global).map_err(to_failure)
    }

    fn download(&self, url: &str) -> Result<Vec<u8>, Failure> {
        self.remote.read(url, self.global).map_err(to_failure)
    }
}

fn to_failure(error: anyhow::Error) -> Failure {
    match error.downcast::<chartwright::Error>() {
        Ok(error) => Arc::new(error),
        Err(error) => Arc::new(io::Error::other(format!("{error:#}"))),
    }
}
