//! Filling a chart's `charts/` folder from what its Chart.yaml or its lock asks for.

mod folder;
mod list;
mod lock;
mod source;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use chartwright::{Chart, Dependency};

use self::folder::ChartFolder;
pub use self::list::{DependencyList, DependencyState};
use self::lock::{Lock, Pin};
use self::source::{Source, Want};
use crate::client::in_parallel;
use crate::http::address::redact;
use crate::repository::Index;
use crate::{
    Access, Archive, ChartQuery, Client, Error, ErrorKind, Refresh, Repository, Result, versions,
};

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

type FetchedByPin<'w> = BTreeMap<&'w Pin, Fetched>;

impl Client {
    /// Fetches the newest versions that Chart.yaml allows into `charts/`, and writes the lock.
    ///
    /// If anything fails, the folder and the lock stay as they were.
    pub fn update_dependencies(
        &self,
        chart: impl AsRef<Path>,
        access: &Access,
        refresh: Refresh,
    ) -> Result<Vec<Installed>> {
        let chart = chart.as_ref();
        let folder = ChartFolder::open(chart)?;
        let Some(declared) = &folder.dependencies else {
            return Ok(Vec::new());
        };
        let known = self.repositories()?;
        let declared = source::with_urls(declared, &known)?;
        let allowed = Vec::from_iter(declared.iter().map(Pin::of));
        let wants = source::wants(&allowed, chart, &known, access)?;
        let fetched = self.fetch_all(&wants, refresh)?;
        let pinned = |pin: &Pin| Pin { version: fetched[pin].version.clone(), ..pin.clone() };
        let lock = Lock::new(&declared, allowed.iter().map(pinned).collect());
        // An unreadable lock is one more reason to write a new one.
        let old = folder.read_lock().ok().flatten();
        let is_news = old
            .is_none_or(|old| old.digest != lock.digest || old.dependencies != lock.dependencies);
        folder.install(&archives(fetched), is_news.then_some(&lock))?;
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
        let chart = chart.as_ref();
        let folder = ChartFolder::open(chart)?;
        let Some(lock) = folder.read_lock()? else {
            return self.update_dependencies(chart, access, refresh);
        };
        let known = self.repositories()?;
        let declared: &[Dependency] = folder.dependencies.as_deref().unwrap_or_default();
        let is_from_helm_2 = folder.is_v1 && lock.is_helm_2_lock_of(declared);
        if !is_from_helm_2 && !lock.is_lock_of(&source::with_urls(declared, &known)?) {
            let (lock, list) = folder.file_names();
            let message = format!(
                "the lock file ({lock}) is out of sync with the dependencies file ({list}); run `render dependency update`"
            );
            return Err(Error::new(ErrorKind::StaleLock, message));
        }
        let wants = source::wants(&lock.dependencies, chart, &known, access)?;
        folder.install(&archives(self.fetch_all(&wants, refresh)?), None)?;
        Ok(summary(&lock))
    }

    /// A chart that is listed under several aliases is fetched once.
    fn fetch_all<'w>(&self, wants: &'w [Want], refresh: Refresh) -> Result<FetchedByPin<'w>> {
        let indexes = self.indexes_of(wants, refresh)?;
        let mut seen = HashSet::new();
        let distinct = Vec::from_iter(wants.iter().filter(|want| seen.insert(&want.pin)));
        let fetch = |want: &&'w Want| match self.fetch_one(want, &indexes) {
            Ok(fetched) => Ok((&want.pin, fetched)),
            Err(error) => Err(error.within(format_args!("dependency {:?}", want.pin.name))),
        };
        in_parallel(&distinct, fetch, Result::is_err).collect()
    }

    fn indexes_of<'w>(
        &self,
        wants: &'w [Want],
        refresh: Refresh,
    ) -> Result<HashMap<&'w str, Index>> {
        let mut repositories = Vec::from_iter(wants.iter().filter_map(|want| match &want.source {
            Source::Repository(repository) => Some(repository),
            _ => None,
        }));
        repositories.sort_by_key(|repository| &repository.name);
        repositories.dedup();
        let index = |repository: &&'w Repository| {
            Ok((repository.name.as_str(), self.index(repository, refresh)?))
        };
        in_parallel(&repositories, index, Result::is_err).collect()
    }

    fn fetch_one(&self, want: &Want, indexes: &HashMap<&str, Index>) -> Result<Fetched> {
        let Pin { name, version: wanted, .. } = &want.pin;
        let (version, mut archive) = match &want.source {
            Source::Vendored(path) => {
                load_matching(path, wanted)?;
                return Ok(Fetched { version: wanted.clone(), archive: None });
            }
            Source::Folder(path) => pack(&load_matching(path, wanted)?)?,
            Source::Repository(repository) => {
                let listing = indexes[repository.name.as_str()].find(name, Some(wanted))?;
                (listing.version.clone(), self.download_listed(repository, listing, false)?)
            }
            Source::Registry(url, access) => {
                let reference = format!("{}/{name}", url.trim_end_matches('/'));
                let pulled =
                    self.pull(&reference, &ChartQuery::new(name).version(wanted), access)?;
                (pulled.version, pulled.archive)
            }
        };
        let chart = archive.load()?;
        if !archive.file_name.ends_with(".tgz") || archive.file_name.starts_with(['.', '_']) {
            archive.file_name = chart.package().file_name();
        }
        Ok(Fetched { version, archive: Some(archive) })
    }
}

fn load_matching(path: &Path, wanted: &str) -> Result<Chart> {
    let chart = Chart::load(path)?;
    let version = &chart.metadata().version;
    if !versions::allows(wanted, version)? {
        let path = path.display();
        return Err(Error::not_found(format!(
            "{path} is at version {version}, which does not match {wanted:?}"
        )));
    }
    Ok(chart)
}

fn pack(chart: &Chart) -> Result<(String, Archive)> {
    let archive = Archive::new(
        &chart.package().file_name(),
        chart.package().allow_missing_dependencies().to_bytes()?,
    );
    Ok((chart.metadata().version.clone(), archive))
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
