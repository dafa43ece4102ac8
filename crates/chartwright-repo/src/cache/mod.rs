//! Remembers what a version led to, so that a pinned one needs no request the next time.

mod folders;
mod memo;

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub(crate) use self::folders::Folders;
use self::memo::Memo;
use crate::contents::ChartId;
use crate::digest::Digest;
use crate::repository::Index;
use crate::{Access, Archive, ChartQuery, Client, Refresh, Repository, Result, files, versions};

/// What one client has fetched so far.
#[derive(Default)]
pub(crate) struct Fetched {
    archives: Memo<Result<Archive>>,
    indexes: Memo<Result<Arc<Index>>>,
}

/// A chart in the content cache. It was verified when it arrived.
#[derive(Deserialize, Serialize)]
struct KnownArchive {
    digest: String,
    file_name: String,
    name: String,
    version: String,
}

impl Client {
    /// As [`fetch_chart`](Self::fetch_chart), for a run over many releases.
    ///
    /// An exact version or a digest that was ever fetched comes from the cache, with no request.
    /// Any other chart, and any index, is fetched once for as long as this client lives.
    pub fn fetch_chart_cached(&self, query: &ChartQuery, access: &Access) -> Result<Archive> {
        let key = self.key_of(query)?;
        self.fetched.archives.get_or(&key, || {
            self.remembering_archive(&key, query.is_pinned(), || {
                match query.repository.as_deref().filter(|url| !url.starts_with("oci://")) {
                    Some(url) => self.fetch_by_shared_index(url, query, access),
                    None => self.fetch_afresh(query, access),
                }
            })
        })
    }

    fn fetch_by_shared_index(
        &self,
        url: &str,
        query: &ChartQuery,
        access: &Access,
    ) -> Result<Archive> {
        let repository = Repository::at(url, &self.repositories()?).with_access(access);
        let download = || self.index(&repository, Refresh::Always).map(Arc::new);
        let index = self.fetched.indexes.get_or(url.trim_end_matches('/'), download)?;
        let listing = index.find(query.reference(), query.version.as_deref())?;
        self.download_listed(&repository, query.reference(), listing, false)
    }

    /// Names a query by its URL, since the name of a repository can be given to another.
    pub(crate) fn key_of(&self, query: &ChartQuery) -> Result<String> {
        let (reference, version) = (query.reference(), query.version.as_deref().unwrap_or(""));
        let address = match (&query.repository, reference.split_once('/')) {
            (Some(url), _) => format!("{}/{reference}", url.trim_end_matches('/')),
            (None, Some((name, chart))) if !reference.contains("://") => {
                let url = Repository::named(name, &self.repositories()?)?.url;
                format!("{}/{chart}", url.trim_end_matches('/'))
            }
            (None, _) => reference.to_owned(),
        };
        Ok(format!("chart {address} {version}"))
    }

    /// The chart that `key` led to before, if that cannot have changed or there is no network.
    /// Otherwise `fetch` gets it.
    pub(crate) fn remembering_archive(
        &self,
        key: &str,
        is_pinned: bool,
        fetch: impl FnOnce() -> Result<Archive>,
    ) -> Result<Archive> {
        if let Some(archive) = self.recall(key, is_pinned).and_then(|it| self.known_archive(&it)) {
            return Ok(archive);
        }
        let archive = fetch()?;
        let digest = Digest::of(archive.bytes());
        digest.cached_or(&self.settings.content_cache, "", || Ok(archive.bytes.clone()))?;
        let ChartId { name, version } = archive.chart.clone();
        let (digest, file_name) = (digest.to_string(), archive.file_name.clone());
        let known = KnownArchive { digest, file_name, name, version };
        self.remember(key, &serde_json::json!(known).to_string());
        Ok(archive)
    }

    pub(crate) fn once(
        &self,
        key: &str,
        fetch: impl FnOnce() -> Result<Archive>,
    ) -> Result<Archive> {
        self.fetched.archives.get_or(key, fetch)
    }

    fn known_archive(&self, note: &str) -> Option<Archive> {
        let KnownArchive { digest, file_name, name, version } = serde_json::from_str(note).ok()?;
        let bytes = Digest::parse(&digest).ok()?.cached(&self.settings.content_cache)?;
        let chart = ChartId { name, version };
        let mut archive = Archive { file_name: "chart.tgz".into(), chart, bytes, provenance: None };
        archive.rename(&file_name);
        Some(archive)
    }

    /// What was remembered for `key`, if it still holds or nothing better can be had.
    pub(crate) fn recall(&self, key: &str, is_pinned: bool) -> Option<String> {
        let is_usable = is_pinned || self.settings.offline;
        is_usable.then(|| fs::read_to_string(self.note_path(key)).ok()).flatten()
    }

    pub(crate) fn remember(&self, key: &str, note: &str) {
        // A read-only cache only costs the next download.
        files::write(&self.note_path(key), note.as_bytes()).ok();
    }

    /// A key may hold credentials, so only its digest is written.
    fn note_path(&self, key: &str) -> PathBuf {
        self.settings.content_cache.join("versions").join(Digest::of(key.as_bytes()).hex())
    }
}

impl ChartQuery {
    /// Whether it names one chart for good.
    fn is_pinned(&self) -> bool {
        let last = self.reference().rsplit('/').next().unwrap_or_default();
        let is_registry = self.reference().starts_with("oci://");
        let tag =
            last.split_once(':').filter(|_| is_registry).map(|(_, tag)| tag.replace('_', "+"));
        is_registry && last.contains('@')
            || tag.as_deref().or(self.version.as_deref()).is_some_and(versions::is_exact)
    }
}
