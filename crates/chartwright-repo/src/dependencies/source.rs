//! What the `repository` of a dependency refers to, and which host gets the given credentials.

use std::collections::BTreeSet;
use std::path::PathBuf;

use chartwright::Dependency;

use super::lock::Pin;
use super::parent::ParentChart;
use crate::http::address::{host_of, is_web, redact};
use crate::{Access, Error, Repository, Result, versions};

/// A dependency to fetch, and where from.
pub(super) struct Request {
    pub pin: Pin,
    pub source: Source,
}

pub(super) enum Source {
    /// A folder that is kept in `charts/` by hand.
    Vendored(PathBuf),
    Folder(PathBuf),
    Repository(Repository),
    Registry(String, Access),
}

/// The dependencies with each `@NAME` replaced by that repository's URL, as `spell` writes it.
/// A lock is committed and packed, so it must not get the credentials in such a URL.
pub(super) fn with_urls(
    declared: &[Dependency],
    known: &[Repository],
    spell: fn(&str) -> String,
) -> Result<Vec<Dependency>> {
    let mut dependencies = declared.to_vec();
    for dependency in &mut dependencies {
        if let Some(name) = alias_in(&dependency.repository) {
            dependency.repository = spell(&Repository::named(name, known)?.url);
        }
    }
    Ok(dependencies)
}

/// The URL of a dependency's repository, with the credentials that a named one has in it.
pub(super) fn url_of(dependency: &Dependency, known: &[Repository]) -> Result<String> {
    match alias_in(&dependency.repository) {
        Some(name) => Ok(Repository::named(name, known)?.url),
        None => Ok(dependency.repository.clone()),
    }
}

/// Fails unless a version can be asked for at `url`.
pub(super) fn require_remote(url: &str, version: &str) -> Result<()> {
    require_constraint(version)?;
    if url.starts_with("oci://") || is_web(url) { Ok(()) } else { Err(unknown_scheme(url)) }
}

fn require_constraint(version: &str) -> Result<()> {
    if version.is_empty() {
        return Err(Error::invalid("it needs a `version`; \"*\" allows any release"));
    }
    versions::constraint(version).map(drop)
}

fn unknown_scheme(url: &str) -> Error {
    let forms = "https://, http://, oci://, file:// or @NAME";
    Error::invalid(format!("its repository {:?} must start with {forms}", redact(url)))
}

fn alias_in(repository: &str) -> Option<&str> {
    repository.strip_prefix('@').or(repository.strip_prefix("alias:"))
}

pub(super) fn requests(
    pins: &[Pin],
    parent: &ParentChart<'_>,
    known: &[Repository],
    given: &Access,
) -> Result<Vec<Request>> {
    let owner = match given.credentials {
        Some(_) => owner_of_credentials(pins)?,
        None => None,
    };
    let request = |pin: &Pin| {
        let access = match &owner {
            Some(host) if *host == host_of(&pin.repository) => given.clone(),
            _ => given.without_credentials(),
        };
        let source = source_of(pin, parent, known, access);
        let source =
            source.map_err(|error| error.within(format_args!("dependency {:?}", pin.name)))?;
        Ok(Request { pin: pin.clone(), source })
    };
    pins.iter().map(request).collect()
}

fn source_of(
    pin: &Pin,
    parent: &ParentChart<'_>,
    known: &[Repository],
    access: Access,
) -> Result<Source> {
    require_constraint(&pin.version)?;
    let url = pin.repository.as_str();
    if url.is_empty() {
        Ok(Source::Vendored(parent.charts().join(&pin.name)))
    } else if let Some(path) = url.strip_prefix("file://") {
        Ok(Source::Folder(parent.path.join(path)))
    } else if url.starts_with("oci://") {
        Ok(Source::Registry(url.to_owned(), access))
    } else if is_web(url) {
        let repository =
            named_for(pin, parent, known).unwrap_or_else(|| Repository::at(url, known));
        Ok(Source::Repository(repository.with_access(&access)))
    } else {
        Err(unknown_scheme(url))
    }
}

/// The repository behind a pin that was declared with `@NAME`.
fn named_for(pin: &Pin, parent: &ParentChart<'_>, known: &[Repository]) -> Option<Repository> {
    let declared = parent.dependencies.iter().flatten().filter(|it| it.name == pin.name);
    let names = declared.filter_map(|dependency| alias_in(&dependency.repository));
    let mut named = names.filter_map(|name| Repository::named(name, known).ok());
    named.find(|repository| redact(&repository.url) == pin.repository)
}

/// Credentials given for a whole chart name no host. They are taken to be for its only registry
/// or, if it uses none, for its only repository's host.
fn owner_of_credentials(pins: &[Pin]) -> Result<Option<String>> {
    let hosts = |is_kind: fn(&str) -> bool| -> BTreeSet<String> {
        let urls = pins.iter().map(|pin| pin.repository.as_str());
        urls.filter(|url| is_kind(url)).map(host_of).collect()
    };
    let registries = hosts(|url| url.starts_with("oci://"));
    let candidates = if registries.is_empty() { hosts(is_web) } else { registries };
    if candidates.len() <= 1 {
        return Ok(candidates.first().cloned());
    }
    Err(Error::invalid(format!(
        "the credentials could be for any of {}; store them for their host with `render registry login` or `render repo add`",
        Vec::from_iter(candidates).join(", ")
    )))
}
