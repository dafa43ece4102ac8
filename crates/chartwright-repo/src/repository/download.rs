//! Fetching a repository's index and its charts.

use std::path::PathBuf;

use url::Url;

use super::index::{Index, Listing};
use crate::digest::Digest;
use crate::fetch::{MAX_ARCHIVE, MAX_FILE};
use crate::http::{MIB, address};
use crate::{Access, Archive, Client, ErrorKind, Repository, Result, files};

const MAX_INDEX: u64 = 512 * MIB;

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
        if refresh == Refresh::IfMissing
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
        let bytes = self.download(&url, &repository.access, MAX_INDEX)?;
        Ok((Index::parse(&bytes, address::redact(url.as_str()))?, bytes))
    }

    fn cache_index(&self, repository: &Repository, index: &Index, bytes: &[u8]) -> Result<()> {
        let [index_file, names_file] = self.cache_files(&repository.name);
        let names: String = index.chart_names().flat_map(|name| [name, "\n"]).collect();
        files::write(&index_file, bytes)?;
        files::write(&names_file, names.as_bytes())
    }

    pub(crate) fn download_listed(
        &self,
        repository: &Repository,
        listing: &Listing,
        with_provenance: bool,
    ) -> Result<Archive> {
        let folder = repository.folder()?;
        let url = repository.resolve(listing.urls.first().map_or("", String::as_str))?;
        let mut access = repository.access.clone();
        access.credentials = access.credentials.or(address::embedded_credentials(&folder));
        if !access.pass_credentials && !address::is_same_server(&folder, &url) {
            access = access.without_credentials();
        }
        let stated = listing.digest.as_deref().filter(|digest| !digest.is_empty());
        let digest = stated.map(Digest::parse).transpose();
        let digest = digest.map_err(|error| error.within(address::redact(url.as_str())))?;
        self.download_archive(&url, &access, digest.as_ref(), with_provenance)
    }

    pub(crate) fn download_archive(
        &self,
        url: &Url,
        access: &Access,
        digest: Option<&Digest>,
        with_provenance: bool,
    ) -> Result<Archive> {
        let download = || self.download(url, access, MAX_ARCHIVE);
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
        match self.download(&url, access, MAX_FILE) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            downloaded => downloaded.map(Some),
        }
    }
}
