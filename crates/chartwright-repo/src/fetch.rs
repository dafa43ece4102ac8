//! Finds and downloads the chart or file that a reference names.

use std::fmt;
use std::path::Path;

use url::Url;

use crate::http::{MIB, Request, address};
use crate::{Access, Archive, Client, Error, ErrorKind, Refresh, Repository, Result};

/// The same as the default limit on a chart's unpacked size.
pub(crate) const MAX_ARCHIVE: u64 = 100 * MIB;
/// For values files, schemas and provenance files.
pub(crate) const MAX_FILE: u64 = 32 * MIB;

/// Which chart to fetch.
#[derive(Clone)]
pub struct ChartQuery {
    reference: String,
    pub(crate) version: Option<String>,
    pub(crate) repository: Option<String>,
    pub(crate) provenance: bool,
}

impl ChartQuery {
    /// The chart `REPOSITORY/NAME`, `oci://HOST/PATH[:TAG][@DIGEST]`, or an archive's URL.
    pub fn new(reference: impl Into<String>) -> Self {
        Self { reference: reference.into(), version: None, repository: None, provenance: false }
    }

    /// A version or a constraint. Without one, the newest release is taken.
    #[must_use]
    pub fn version(mut self, version: impl Into<String>) -> Self {
        self.version = Some(version.into()).filter(|version| !version.is_empty());
        self
    }

    /// Reads the reference as a chart's name in the repository at `url`.
    #[must_use]
    pub fn in_repository(mut self, url: impl Into<String>) -> Self {
        self.repository = Some(url.into()).filter(|url| !url.is_empty());
        self
    }

    /// Also fetches the provenance file, without verifying it.
    #[must_use]
    pub fn with_provenance(mut self, wanted: bool) -> Self {
        self.provenance = wanted;
        self
    }

    /// The reference, as given.
    pub fn reference(&self) -> &str {
        &self.reference
    }

    /// Whether this is plainly the chart at the path `local`, so that no [`Client`] is needed.
    pub fn is_local(&self, local: &Path) -> bool {
        !self.names_a_server() && (!self.reference.contains('/') || local.exists())
    }

    fn names_a_server(&self) -> bool {
        self.repository.is_some() || self.reference.contains("://")
    }
}

impl fmt::Debug for ChartQuery {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("ChartQuery")
            .field("reference", &address::redact(&self.reference))
            .field("version", &self.version)
            .field("repository", &self.repository.as_deref().map(address::redact))
            .field("provenance", &self.provenance)
            .finish()
    }
}

impl Client {
    /// Fetches the chart, unless the query is a path on this machine, which is `local`.
    ///
    /// As in Helm, `NAME/CHART` is a path if there is one, and else a chart of that repository.
    pub fn fetch_unless_local(
        &self,
        query: &ChartQuery,
        local: &Path,
        access: &Access,
    ) -> Result<Option<Archive>> {
        if query.names_a_server() {
            return self.fetch_chart(query, access).map(Some);
        }
        let Some((name, chart)) = query.reference.split_once('/').filter(|_| !local.exists())
        else {
            return Ok(None);
        };
        if self.repositories()?.iter().any(|known| known.name == name) {
            return self.fetch_chart(query, access).map(Some);
        }
        if chart.contains('/') || local.parent().is_none_or(Path::exists) {
            return Ok(None);
        }
        let shown = address::redact(&query.reference);
        let name = shown.split('/').next().unwrap_or_default();
        Err(Error::not_found(format!(
            "cannot read the chart {shown}: {name:?} is neither a folder nor a repository from `render repo add`"
        )))
    }

    /// Downloads a chart, or takes it from the cache if its digest is known and there.
    pub fn fetch_chart(&self, query: &ChartQuery, access: &Access) -> Result<Archive> {
        if query.provenance || address::is_web(&query.reference) {
            return self.fetch_afresh(query, access);
        }
        self.remembering_archive(&self.key_of(query)?, false, || self.fetch_afresh(query, access))
    }

    pub(crate) fn fetch_afresh(&self, query: &ChartQuery, access: &Access) -> Result<Archive> {
        let reference = query.reference.as_str();
        match query.repository.as_deref() {
            Some(url) if url.starts_with("oci://") => {
                let reference = format!("{}/{reference}", url.trim_end_matches('/'));
                Ok(self.pull(&reference, query, access)?.archive)
            }
            Some(url) => {
                let repository = Repository::at(url, &self.repositories()?).with_access(access);
                self.fetch_listed(&repository, reference, query, Refresh::Always)
            }
            None if reference.starts_with("oci://") => {
                Ok(self.pull(reference, query, access)?.archive)
            }
            None if reference.contains("://") => {
                let url = address::parse(reference)?;
                let access = self.access_for(&url, access)?;
                let archive = self.download_archive(&url, &access, None, query.provenance)?;
                let shown = address::redact(reference);
                archive.chart.require_allowed(query.version.as_deref(), &shown)?;
                Ok(archive)
            }
            None => self.fetch_named(query, access),
        }
    }

    /// Downloads a values file or a schema. A named repository's credentials go with a URL below it.
    pub fn fetch_file(&self, url: &str, access: &Access) -> Result<Vec<u8>> {
        let url = address::parse(url)?;
        let access = self.access_for(&url, access)?;
        self.download(&url, &access, "*/*", MAX_FILE)
    }

    pub(crate) fn download(
        &self,
        url: &Url,
        access: &Access,
        accept: &str,
        limit: u64,
    ) -> Result<Vec<u8>> {
        let request = Request { accept, ..Request::get(url.clone(), &access.tls, limit) };
        let request = request.with_login(access.credentials.as_ref());
        let help = match request.authorization {
            Some(_) => "check the user name and the password",
            None => {
                "no credentials were sent to this server (see --username, --password and --pass-credentials, which `render repo add` also takes)"
            }
        };
        let body = self.get(&request);
        body.map_err(|error| error.help_if(ErrorKind::Unauthorized, help))
    }

    fn fetch_named(&self, query: &ChartQuery, access: &Access) -> Result<Archive> {
        let reference = &query.reference;
        let Some((name, chart)) = reference.split_once('/') else {
            let reference = address::redact(reference);
            let forms = "REPOSITORY/NAME, a URL, oci://HOST/PATH, or a name with --repo";
            return Err(Error::not_found(format!(
                "{reference:?} is not a remote chart: write {forms}"
            )));
        };
        let repository = Repository::named(name, &self.repositories()?)?.with_access(access);
        self.fetch_listed(&repository, chart, query, Refresh::IfMissing)
    }

    fn fetch_listed(
        &self,
        repository: &Repository,
        chart: &str,
        query: &ChartQuery,
        refresh: Refresh,
    ) -> Result<Archive> {
        let index = self.index(repository, refresh)?;
        let listing = index.find(chart, query.version.as_deref())?;
        self.download_listed(repository, chart, listing, query.provenance)
    }

    /// `given`, completed by the named repository that `url` lies in.
    fn access_for(&self, url: &Url, given: &Access) -> Result<Access> {
        let repositories = self.repositories()?;
        let owners = repositories.iter().filter(|repository| repository.holds(url));
        let closest = owners.max_by_key(|repository| repository.url.len());
        Ok(closest.map_or_else(|| given.clone(), |owner| given.or(&owner.access)))
    }
}
