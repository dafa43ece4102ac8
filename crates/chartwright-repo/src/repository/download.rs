//! Fetching a repository's index and its charts.

use std::path::PathBuf;

use url::Url;

use super::index::{Index, Listing};
use crate::contents::ChartId;
use crate::digest::Digest;
use crate::fetch::{MAX_ARCHIVE, MAX_FILE};
use crate::http::{MIB, address};
use crate::oci::Reference;
use crate::{Access, Archive, Client, ErrorKind, Repository, Result, files};

const MAX_INDEX: u64 = 512 * MIB;
/// As Helm sends it. GitHub's API answers other requests for a release's file with JSON.
const ACCEPT_ARCHIVE: &str = "application/gzip,application/octet-stream";

/// When to download the indexes of the repositories that a chart depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refresh {
    /// Every time.
    Always,
    /// Only those that are not in the cache.
    IfMissing,
}

impl Client {
    pub(crate) fn index(&self, repository: &Repository, refresh: Refresh) -> Result<Index> {
        let [cached, _] = self.cache_files(&repository.name);
        if (refresh == Refresh::IfMissing || self.settings.offline)
            && let Ok(Some(bytes)) = files::read_optional(&cached)
        {
            let url = address::redact(&repository.url);
            let source =
                format!("the cached index of {url} (which `render repo update` refreshes)");
            if let Ok(index) = Index::parse(&bytes, source) {
                return Ok(index);
            }
        }
        let (index, bytes) = self.download_index(repository)?;
        // Only a command that is about the cache fails when that cannot be written.
        self.cache_index(repository, &index, &bytes).ok();
        Ok(index)
    }

    pub(super) fn refresh_index(&self, repository: &Repository) -> Result<()> {
        let (index, bytes) = self.download_index(repository)?;
        self.cache_index(repository, &index, &bytes)
    }

    /// The index, and the list of names that Helm's shell completion reads.
    pub(super) fn cache_files(&self, name: &str) -> [PathBuf; 2] {
        let name = name.replace(['/', '\\'], "_");
        ["index.yaml", "charts.txt"]
            .map(|file| self.settings.repository_cache.join(format!("{name}-{file}")))
    }

    fn download_index(&self, repository: &Repository) -> Result<(Index, Vec<u8>)> {
        let url = repository.resolve("index.yaml")?;
        let bytes = self.download(&url, &repository.access, "*/*", MAX_INDEX)?;
        Ok((Index::parse(&bytes, address::redact(url.as_str()))?, bytes))
    }

    fn cache_index(&self, repository: &Repository, index: &Index, bytes: &[u8]) -> Result<()> {
        let [index_file, names_file] = self.cache_files(&repository.name);
        let names: String = index.chart_names().flat_map(|name| [name, "\n"]).collect();
        files::write(&index_file, bytes)?;
        files::write(&names_file, names.as_bytes())
    }

    /// Downloads what the index lists, from a web server or a registry, and refuses any other chart.
    pub(crate) fn download_listed(
        &self,
        repository: &Repository,
        name: &str,
        listing: &Listing,
        with_provenance: bool,
    ) -> Result<Archive> {
        let listed = ChartId { name: name.to_owned(), version: listing.version.clone() };
        let link = listing.urls.first().map_or("", String::as_str);
        let stated = listing.digest.as_deref().filter(|digest| !digest.is_empty());
        let digest = stated.map(Digest::parse).transpose();
        let digest = digest.map_err(|error| error.within(address::redact(link)))?;
        let (archive, shown) = if link.starts_with("oci://") {
            let digest = digest.as_ref();
            let archive = self.pull_link(repository, link, &listed, digest, with_provenance)?;
            (archive, address::redact(link))
        } else {
            let url = repository.resolve(link)?;
            let access = repository.access_to(&url)?;
            let archive = self.download_archive(&url, &access, digest.as_ref(), with_provenance)?;
            (archive, address::redact(url.as_str()))
        };
        archive.chart.require_name(name, &shown)?;
        archive.chart.require_version(&listing.version, &shown)?;
        Ok(archive)
    }

    /// The index's `digest` may be that of the archive or that of its manifest.
    fn pull_link(
        &self,
        repository: &Repository,
        link: &str,
        listed: &ChartId,
        digest: Option<&Digest>,
        with_provenance: bool,
    ) -> Result<Archive> {
        let (reference, shown) = (Reference::parse(link)?, address::redact(link));
        let file_name = format!("{}-{}.tgz", listed.name, listed.version);
        // Registries such as Docker Hub limit how often a manifest may be fetched.
        if !with_provenance
            && let Some(bytes) = digest.and_then(|it| it.cached(&self.settings.content_cache))
        {
            return Archive::downloaded(&file_name, bytes, &shown);
        }
        let access = repository.access_to(&reference.server(&repository.access)?)?;
        let mut pulled = self.pull_listed(&reference, listed, &access, with_provenance)?;
        if let Some(digest) = digest.filter(|stated| **stated != pulled.digest) {
            digest.verify(pulled.archive.bytes(), &shown)?;
        }
        pulled.archive.rename(&file_name);
        Ok(pulled.archive)
    }

    pub(crate) fn download_archive(
        &self,
        url: &Url,
        access: &Access,
        digest: Option<&Digest>,
        with_provenance: bool,
    ) -> Result<Archive> {
        let download = || self.download(url, access, ACCEPT_ARCHIVE, MAX_ARCHIVE);
        let shown = address::redact(url.as_str());
        let bytes = match digest {
            Some(digest) => digest.cached_or(&self.settings.content_cache, &shown, download)?,
            None => download()?,
        };
        let mut archive = Archive::downloaded(&address::decode(url.path()), bytes, &shown)?;
        if with_provenance {
            archive.provenance = self.download_provenance(url, access)?;
        }
        Ok(archive)
    }

    /// An unsigned chart has none.
    fn download_provenance(&self, archive: &Url, access: &Access) -> Result<Option<Vec<u8>>> {
        let mut url = archive.clone();
        url.set_path(&format!("{}.prov", archive.path()));
        match self.download(&url, access, ACCEPT_ARCHIVE, MAX_FILE) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            downloaded => downloaded.map(Some),
        }
    }
}
