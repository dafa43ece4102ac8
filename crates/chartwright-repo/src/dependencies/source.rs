//! What the `repository` of a dependency refers to, and whose the given credentials are.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use chartwright::Dependency;

use super::lock::Pin;
use crate::http::address::{is_web, redact};
use crate::oci::host_of;
use crate::{Access, Error, Repository, Result, versions};

pub(super) struct Want {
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

/// The dependencies with each `@NAME` replaced by that repository's URL, as the lock has it.
pub(super) fn with_urls(declared: &[Dependency], known: &[Repository]) -> Result<Vec<Dependency>> {
    let mut dependencies = declared.to_vec();
    for dependency in &mut dependencies {
        if let Some(name) = alias_in(&dependency.repository) {
            dependency.repository = Repository::named(name, known)?.url;
        }
    }
    Ok(dependencies)
}

fn alias_in(repository: &str) -> Option<&str> {
    repository.strip_prefix('@').or(repository.strip_prefix("alias:"))
}

pub(super) fn wants(
    pins: &[Pin],
    chart: &Path,
    known: &[Repository],
    given: &Access,
) -> Result<Vec<Want>> {
    let owner = match given.credentials {
        Some(_) => owner_of_credentials(pins)?,
        None => None,
    };
    let want = |pin: &Pin| {
        let access = match owner {
            Some(host) if host == host_of(&pin.repository) => given.clone(),
            _ => given.without_credentials(),
        };
        let source = source_of(pin, chart, known, access);
        let source =
            source.map_err(|error| error.within(format_args!("dependency {:?}", pin.name)))?;
        Ok(Want { pin: pin.clone(), source })
    };
    pins.iter().map(want).collect()
}

fn source_of(pin: &Pin, chart: &Path, known: &[Repository], access: Access) -> Result<Source> {
    if pin.version.is_empty() {
        return Err(Error::invalid("it needs a `version`; \"*\" allows any release"));
    }
    versions::constraint(&pin.version)?;
    let url = pin.repository.as_str();
    if url.is_empty() {
        Ok(Source::Vendored(chart.join("charts").join(&pin.name)))
    } else if let Some(path) = url.strip_prefix("file://") {
        Ok(Source::Folder(chart.join(path)))
    } else if url.starts_with("oci://") {
        Ok(Source::Registry(url.to_owned(), access))
    } else if is_web(url) {
        Ok(Source::Repository(Repository::at(url, known).opened_with(&access)))
    } else {
        let forms = "https://, http://, oci://, file:// or @NAME";
        Err(Error::invalid(format!("its repository {:?} must start with {forms}", redact(url))))
    }
}

/// Credentials given for a whole chart name no host. They are taken to be for its only registry
/// or, if it uses none, for its only repository's host.
fn owner_of_credentials(pins: &[Pin]) -> Result<Option<&str>> {
    let hosts = |is_kind: fn(&str) -> bool| -> BTreeSet<&str> {
        let urls = pins.iter().map(|pin| pin.repository.as_str());
        urls.filter(|url| is_kind(url)).map(host_of).collect()
    };
    let registries = hosts(|url| url.starts_with("oci://"));
    let candidates = if registries.is_empty() { hosts(is_web) } else { registries };
    if candidates.len() <= 1 {
        return Ok(candidates.first().copied());
    }
    Err(Error::invalid(format!(
        "the credentials could be for any of {}; store them for their host with `render registry login` or `render repo add`",
        Vec::from_iter(candidates).join(", ")
    )))
}
