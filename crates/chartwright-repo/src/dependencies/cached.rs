//! Fetches one dependency into the cache, and leaves the chart's folder as it is.

use std::path::Path;

use chartwright::Dependency;

use super::parent::ParentChart;
use super::source;
use crate::http::address::redact;
use crate::{Access, Archive, ChartQuery, Client, Result, versions};

impl Client {
    /// The archive that [`build_dependencies`](Self::build_dependencies) would put into `charts/`
    /// for a dependency from a repository or a registry, as
    /// [`fetch_chart_cached`](Self::fetch_chart_cached) gets it.
    pub fn fetch_dependency(
        &self,
        chart: impl AsRef<Path>,
        wanted: &Dependency,
        access: &Access,
    ) -> Result<Archive> {
        let parent = ParentChart::open(chart.as_ref(), &self.loader)?;
        let known = self.repositories()?;
        let url = source::url_of(wanted, &known)?;
        let mut version = wanted.version.clone();
        if let Some(lock) = parent.read_lock()? {
            parent.require_current(&lock, &known)?;
            let pins = lock.dependencies.into_iter().filter(|pin| pin.name == wanted.name);
            let mut pins = pins.filter(|pin| {
                redact(&pin.repository) == redact(&url) || pin.repository == wanted.repository
            });
            let is_allowed =
                |pinned: &String| matches!(versions::allows(&version, pinned), Ok(true));
            version = pins.find_map(|pin| Some(pin.version).filter(is_allowed)).unwrap_or(version);
        }
        source::require_remote(&url, &version)?;
        let query = ChartQuery::new(&wanted.name).in_repository(url).version(version);
        let mut archive = self.fetch_chart_cached(&query, access)?;
        // Helm loads no other names from `charts/`, and two dependencies must not get one.
        archive.rename(&format!("{}-{}.tgz", archive.chart.name, archive.chart.version));
        Ok(archive)
    }
}
