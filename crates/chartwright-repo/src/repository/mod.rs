//! Chart repositories: a web server with an `index.yaml`.

mod config;
mod download;
mod index;
mod index_builder;

use std::{fmt, fs};

use url::Url;

use self::config::Config;
pub use self::download::Refresh;
pub(crate) use self::index::Index;
pub use self::index_builder::IndexBuilder;
use crate::client::in_parallel;
use crate::digest::Digest;
use crate::files::LockedSettings;
use crate::http::address;
use crate::{Access, Client, Error, Result};

/// A named repository.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Repository {
    /// The name, as in `NAME/CHART` and `@NAME`.
    pub name: String,
    /// The folder that holds `index.yaml`.
    pub url: String,
    /// Its credentials and TLS settings.
    pub access: Access,
}

/// What [`Client::add_repository`] did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Added {
    /// The repository was stored.
    Stored,
    /// It was there already, with the same settings.
    Unchanged,
}

impl Repository {
    /// Names the repository at `url`.
    pub fn new(name: impl Into<String>, url: impl Into<String>, access: Access) -> Self {
        Self { name: name.into(), url: url.into(), access }
    }

    pub(crate) fn named(name: &str, known: &[Self]) -> Result<Self> {
        let found = known.iter().find(|repository| repository.name == name);
        found.cloned().ok_or_else(|| {
            let name = address::redact(name);
            Error::not_found(format!(
                "no repository is named {name:?}; add it with `render repo add`"
            ))
        })
    }

    /// The known repository at `url`, or one with the name that Helm caches its index under.
    pub(crate) fn at(url: &str, known: &[Self]) -> Self {
        let is_there = |known: &&Self| known.url.trim_end_matches('/') == url.trim_end_matches('/');
        known.iter().find(is_there).cloned().unwrap_or_else(|| {
            let name = format!("helm-manager-{}", Digest::of(url.as_bytes()).hex());
            Self::new(name, url, Access::default())
        })
    }

    pub(crate) fn with_access(mut self, given: &Access) -> Self {
        self.access = given.or(&self.access);
        self
    }

    pub(crate) fn holds(&self, url: &Url) -> bool {
        self.folder().is_ok_and(|folder| {
            address::is_same_server(&folder, url) && url.path().starts_with(folder.path())
        })
    }

    /// The settings for a link of the index. Another server gets the credentials only on request.
    fn access_to(&self, url: &Url) -> Result<Access> {
        let folder = self.folder()?;
        let mut access = self.access.clone();
        let is_trusted = access.pass_credentials || address::is_same_server(&folder, url);
        let credentials = access.credentials.or(address::embedded_credentials(&folder));
        access.credentials = credentials.filter(|_| is_trusted);
        Ok(access)
    }

    /// The URL, ending in a slash so that links are resolved below it.
    fn folder(&self) -> Result<Url> {
        let mut url = address::parse(&self.url)?;
        url.set_path(&format!("{}/", url.path().trim_end_matches('/')));
        Ok(url)
    }

    /// Resolves a link of the index. A relative one keeps the repository's query, which may be a token.
    fn resolve(&self, link: &str) -> Result<Url> {
        let folder = self.folder()?;
        let mut url = crate::http::join(&folder, link)?;
        let is_relative = !link.contains("://") && address::is_same_server(&folder, &url);
        if is_relative && url.query().is_none() {
            url.set_query(folder.query());
        }
        Ok(url)
    }
}

impl fmt::Debug for Repository {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Repository")
            .field("name", &self.name)
            .field("url", &address::redact(&self.url))
            .field("access", &self.access)
            .finish()
    }
}

impl Client {
    /// The named repositories, in the order in which they were added.
    pub fn repositories(&self) -> Result<Vec<Repository>> {
        Ok(Config::read(&self.settings.repository_config)?.repositories())
    }

    /// Stores a repository once its index has been downloaded. A repository of the same name
    /// with other settings is overwritten only with `replace`.
    pub fn add_repository(&self, repository: &Repository, replace: bool) -> Result<Added> {
        let name = &repository.name;
        if name.is_empty() || name.contains(['/', '\\']) {
            let name = address::redact(name);
            return Err(Error::invalid(format!(
                "the repository name {name:?} is empty or has a slash"
            )));
        }
        if repository.url.starts_with("oci://") {
            let help =
                "refer to its charts as oci://HOST/PATH, after `render registry login` if need be";
            return Err(Error::invalid(format!(
                "an OCI registry is not added as a repository: {help}"
            )));
        }
        let file = LockedSettings::acquire(&self.settings.repository_config)?;
        let mut config = Config::read(&self.settings.repository_config)?;
        match Repository::named(name, &config.repositories()) {
            Ok(known) if !replace && known == *repository => return Ok(Added::Unchanged),
            Ok(_) if !replace => {
                let message = format!(
                    "repository name ({name}) already exists; choose another, or use --force-update"
                );
                return Err(Error::invalid(message));
            }
            _ => {}
        }
        self.refresh_index(repository)?;
        config.put(repository);
        file.write(config.to_yaml().as_bytes())?;
        Ok(Added::Stored)
    }

    /// Forgets a repository and its cached index.
    pub fn remove_repository(&self, name: &str) -> Result<()> {
        let file = LockedSettings::acquire(&self.settings.repository_config)?;
        let mut config = Config::read(&self.settings.repository_config)?;
        if !config.remove(name) {
            let name = address::redact(name);
            return Err(Error::not_found(format!("no repo named {name:?} found")));
        }
        file.write(config.to_yaml().as_bytes())?;
        for cached in self.cache_files(name) {
            fs::remove_file(cached).ok();
        }
        Ok(())
    }

    /// Downloads the indexes of the named repositories, or of all, and returns the result for each.
    pub fn update_repositories(&self, names: &[String]) -> Result<Vec<(Repository, Result<()>)>> {
        let known = self.repositories()?;
        if known.is_empty() {
            return Err(Error::not_found("no repositories found; add one with `render repo add`"));
        }
        let chosen = match names {
            [] => known,
            _ => names.iter().map(|name| Repository::named(name, &known)).collect::<Result<_>>()?,
        };
        let update = |repository: &Repository| (repository.clone(), self.refresh_index(repository));
        Ok(in_parallel(&chosen, update, |_| false).collect())
    }
}
