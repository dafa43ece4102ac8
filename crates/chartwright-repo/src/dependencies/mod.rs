//! Filling a chart's `charts/` folder from what its Chart.yaml or its lock asks for.

mod cached;
mod install;
mod list;
mod lock;
mod parent;
mod source;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use chartwright::Chart;

pub use self::list::{DependencyList, DependencyState};
use self::lock::{Lock, Pin};
use self::parent::ParentChart;
use self::source::{Request, Source};
use crate::client::in_parallel;
use crate::http::address::redact;
use crate::repository::Index;
use crate::{Access, Archive, ChartQuery, Client, Error, Refresh, Repository, Result, versions};

/// A dependency that is now in `charts/`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Installed {
    /// The chart's name.
    pub name: String,
    /// The version that was chosen.
    pub version: String,
    /// Where it came from, without credentials; empty if it is kept in `charts/` by hand.
    pub repository: String,
}

struct Fetched {
    version: String,
    archive: Option<Archive>,
}

type FetchedByPin<'r> = BTreeMap<&'r Pin, Fetched>;

impl Client {
    /// Fetches the newest versions that Chart.yaml allows into `charts/`, and writes the lock.
    ///
    /// Each archive that is removed is reported as [`Event::Removed`](crate::Event::Removed).
    /// If the old lock did not list it, a copy is kept in `removed/` in the content cache.
    ///
    /// If anything fails, the folder and the lock stay as they were.
    pub fn update_dependencies(
        &self,
        chart: impl AsRef<Path>,
        access: &Access,
        refresh: Refresh,
    ) -> Result<Vec<Installed>> {
        let parent = ParentChart::open(chart.as_ref(), &self.loader)?;
        let Some(declared) = &parent.dependencies else {
            return Ok(Vec::new());
        };
        let known = self.repositories()?;
        let declared = source::with_urls(declared, &known, redact)?;
        let allowed = Vec::from_iter(declared.iter().map(Pin::of));
        let requests = source::requests(&allowed, &parent, &known, access)?;
        let fetched = self.fetch_all(&parent, &requests, refresh)?;
        let pinned = |pin: &Pin| Pin { version: fetched[pin].version.clone(), ..pin.clone() };
        let lock = Lock::new(&declared, allowed.iter().map(pinned).collect());
        // An unreadable lock is replaced.
        let old = parent.read_lock().ok().flatten();
        let is_changed = old
            .as_ref()
            .is_none_or(|old| old.digest != lock.digest || old.dependencies != lock.dependencies);
        self.install(&parent, &archives(fetched), old.as_ref(), is_changed.then_some(&lock))?;
        Ok(summary(&lock))
    }

    /// Fetches the versions in the lock into `charts/`. Without a lock, this is an update.
    ///
    /// If anything fails, the folder stays as it was.
    pub fn build_dependencies(
        &self,
        chart: impl AsRef<Path>,
        access: &Access,
        refresh: Refresh,
    ) -> Result<Vec<Installed>> {
        let parent = ParentChart::open(chart.as_ref(), &self.loader)?;
        let Some(lock) = parent.read_lock()? else {
            return self.update_dependencies(&chart, access, refresh);
        };
        let known = self.repositories()?;
        parent.require_current(&lock, &known)?;
        let requests = source::requests(&lock.dependencies, &parent, &known, access)?;
        let fetched = self.fetch_all(&parent, &requests, refresh)?;
        self.install(&parent, &archives(fetched), Some(&lock), None)?;
        Ok(summary(&lock))
    }

    /// A chart that is listed under several aliases is fetched once.
    fn fetch_all<'r>(
        &self,
        parent: &ParentChart<'_>,
        requests: &'r [Request],
        refresh: Refresh,
    ) -> Result<FetchedByPin<'r>> {
        let indexes = self.indexes_of(requests, refresh)?;
        let mut seen = HashSet::new();
        let distinct = Vec::from_iter(requests.iter().filter(|request| seen.insert(&request.pin)));
        let fetch = |request: &&'r Request| match self.fetch_one(parent, request, &indexes) {
            Ok(fetched) => Ok((&request.pin, fetched)),
            Err(error) => Err(error.within(format_args!("dependency {:?}", request.pin.name))),
        };
        in_parallel(&distinct, fetch, Result::is_err).collect()
    }

    fn indexes_of<'r>(
        &self,
        requests: &'r [Request],
        refresh: Refresh,
    ) -> Result<HashMap<&'r str, Index>> {
        let mut repositories =
            Vec::from_iter(requests.iter().filter_map(|request| match &request.source {
                Source::Repository(repository) => Some(repository),
                _ => None,
            }));
        repositories.sort_by_key(|repository| &repository.name);
        repositories.dedup();
        let index = |repository: &&'r Repository| {
            Ok((repository.name.as_str(), self.index(repository, refresh)?))
        };
        in_parallel(&repositories, index, Result::is_err).collect()
    }

    fn fetch_one(
        &self,
        parent: &ParentChart<'_>,
        request: &Request,
        indexes: &HashMap<&str, Index>,
    ) -> Result<Fetched> {
        let Pin { name, version: wanted, .. } = &request.pin;
        let (version, mut archive) = match &request.source {
            Source::Vendored(path) => {
                require_version(&parent.load_subchart(path)?, path, wanted)?;
                return Ok(Fetched { version: wanted.clone(), archive: None });
            }
            Source::Folder(path) => {
                let chart = parent.load_local_dependency(path)?;
                require_version(&chart, path, wanted)?;
                (chart.metadata().version.clone(), Archive::packed(&chart)?)
            }
            Source::Repository(repository) => {
                let listing = indexes[repository.name.as_str()].find(name, Some(wanted))?;
                (listing.version.clone(), self.download_listed(repository, name, listing, false)?)
            }
            Source::Registry(url, access) => {
                let reference = format!("{}/{name}", url.trim_end_matches('/'));
                let pulled =
                    self.pull(&reference, &ChartQuery::new(name).version(wanted), access)?;
                (pulled.version, pulled.archive)
            }
        };
        let chart = self.loader.clone().label(&archive.file_name).load_archive(archive.bytes())?;
        // Helm loads no other names from `charts/`.
        if !archive.file_name.ends_with(".tgz") || archive.file_name.starts_with('_') {
            archive.rename(&chart.package().file_name());
        }
        Ok(Fetched { version, archive: Some(archive) })
    }
}

fn require_version(chart: &Chart, path: &Path, wanted: &str) -> Result<()> {
    let version = &chart.metadata().version;
    if !versions::allows(wanted, version)? {
        let path = path.display();
        return Err(Error::not_found(format!(
            "{path} is at version {version}, which does not match {wanted:?}"
        )));
    }
    Ok(())
}

fn archives(fetched: FetchedByPin<'_>) -> Vec<Archive> {
    fetched.into_values().filter_map(|one| one.archive).collect()
}

fn summary(lock: &Lock) -> Vec<Installed> {
    let installed = |pin: &Pin| Installed {
        name: pin.name.clone(),
        version: pin.version.clone(),
        repository: redact(&pin.repository),
    };
    lock.dependencies.iter().map(installed).collect()
}
