//! Artifacts in registries, taken as Flux and Argo CD take them: whatever the tag holds.

use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};

use chartwright::internal::semver::Version;
use chartwright_template::regex::Regex;
use flate2::bufread::MultiGzDecoder;

use super::pull::Pull;
use super::reference::{Reference, tag_of, version_of};
use crate::cache::Folders;
use crate::contents::MAX_UNPACKED;
use crate::digest::Digest;
use crate::http::address;
use crate::{Access, Archive, Client, Error, Result, files, redact, versions};

/// Which artifact to fetch. The digest counts first, then the constraint, then the tag.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct ArtifactQuery {
    /// `oci://HOST/PATH`.
    pub url: String,
    /// Its tag, which is `latest` if nothing else is given.
    pub tag: Option<String>,
    /// A constraint on its tag.
    pub constraint: Option<String>,
    /// A regular expression that a tag must match as well as the constraint.
    pub tag_filter: Option<String>,
    /// The digest of its manifest.
    pub digest: Option<String>,
    /// Whether the registry speaks HTTP. That alone sends no stored login over the network
    /// unencrypted: [`Access::plain_http`] allows it.
    pub insecure: bool,
}

impl ArtifactQuery {
    /// The artifact at `url` that is tagged `latest`.
    pub fn new(url: impl Into<String>) -> Self {
        Self { url: url.into(), ..Self::default() }
    }

    fn is_pinned(&self) -> bool {
        let version = self.constraint.as_deref().or(self.tag.as_deref()).unwrap_or_default();
        self.digest.is_some() || version.contains('@') || versions::is_exact(&version_of(version))
    }

    fn key(&self, purpose: &str) -> String {
        let Self { url, tag, constraint, tag_filter, digest, insecure: _ } = self;
        serde_json::json!([purpose, url, tag, constraint, tag_filter, digest]).to_string()
    }

    fn reference(&self) -> Result<Reference> {
        let url = self.url.trim_end_matches('/');
        Reference::parse(&match (&self.digest, &self.constraint, &self.tag) {
            (Some(digest), ..) => format!("{url}@{digest}"),
            (None, None, Some(tag)) => format!("{url}:{}", tag_of(tag)),
            _ => url.to_owned(),
        })
    }

    /// The newest of `tags` that the constraint and the filter allow.
    fn choose(&self, constraint: &str, mut tags: Vec<String>) -> Result<String> {
        if let Some(pattern) = &self.tag_filter {
            let malformed = |_| Error::invalid(format!("{pattern:?} is no regular expression"));
            let filter = Regex::new(pattern).map_err(malformed)?;
            tags.retain(|tag| filter.is_match(tag));
        }
        let mut all = Vec::from_iter(tags.iter().map(|tag| version_of(tag)));
        all.retain(|version| Version::parse_strict(version.trim_start_matches('v')).is_ok());
        let chosen = versions::choose(&all, String::as_str, Some(constraint))?;
        chosen.map(|version| tag_of(version)).ok_or_else(|| {
            let available = all.iter().map(String::as_str);
            versions::none_matches(&redact(&self.url), Some(constraint), available)
        })
    }
}

impl fmt::Debug for ArtifactQuery {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "ArtifactQuery({:?})", redact(&self.url))
    }
}

impl Client {
    /// The chart that an artifact holds, whatever its name and version. It is cached as by
    /// [`fetch_chart_cached`](Self::fetch_chart_cached).
    pub fn fetch_artifact_chart(&self, query: &ArtifactQuery, access: &Access) -> Result<Archive> {
        let key = query.key("chart");
        let fetch = || Archive::downloaded("", self.layer(query, access)?, &redact(&query.url));
        self.once(&key, || self.remembering_archive(&key, query.is_pinned(), fetch))
    }

    /// A folder in the cache with the files of an artifact.
    pub fn fetch_artifact(&self, query: &ArtifactQuery, access: &Access) -> Result<PathBuf> {
        let (key, folders) = (query.key("files"), Folders::of(&query.url, &self.settings));
        if let Some(folder) = self.recall(&key, query.is_pinned()).and_then(|it| folders.get(&it)) {
            return Ok(folder);
        }
        let bytes = self.layer(query, access)?;
        let digest = Digest::of(&bytes);
        self.remember(&key, digest.hex());
        if let Some(folder) = folders.get(digest.hex()) {
            return Ok(folder);
        }
        let scratch = folders.scratch()?;
        let staged = scratch.path().join("files");
        unpack(&bytes, &staged).map_err(|error| error.within(redact(&query.url)))?;
        folders.keep(digest.hex(), &staged)
    }

    fn layer(&self, query: &ArtifactQuery, access: &Access) -> Result<Vec<u8>> {
        let reference = query.reference()?;
        let is_loopback = address::is_loopback(&reference.server(access)?);
        let mut access = access.clone();
        access.withhold_logins = query.insecure && !access.plain_http && !is_loopback;
        access.plain_http |= query.insecure;
        let mut pull = Pull::new(self, &reference, &access, false)?.over_http_on_loopback();
        let tag = match (&reference.digest, &query.constraint) {
            (None, Some(constraint)) => pull.tags().and_then(|tags| query.choose(constraint, tags)),
            _ => Ok(reference.tag.clone().unwrap_or_else(|| "latest".to_owned())),
        };
        tag.and_then(|tag| pull.content(&tag)).map_err(|error| pull.with_help(error))
    }
}

/// Takes plain files alone, as Flux does.
fn unpack(bytes: &[u8], folder: &Path) -> Result<()> {
    files::create_folder(folder)?;
    let damaged =
        |cause| Error::invalid(format!("it is damaged, too large or no archive: {cause}"));
    let mut archive = tar::Archive::new(MultiGzDecoder::new(bytes).take(MAX_UNPACKED));
    for entry in archive.entries().map_err(damaged)? {
        let mut entry = entry.map_err(damaged)?;
        let is_of_git = entry.path().is_ok_and(|path| path.iter().any(|name| name == ".git"));
        if entry.header().entry_type().is_file() && !is_of_git {
            entry.unpack_in(folder).map_err(damaged)?;
        }
    }
    Ok(())
}
