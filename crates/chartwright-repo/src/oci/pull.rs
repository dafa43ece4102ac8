//! Downloads one chart from a registry: its tag, its manifest and its layers.

use std::collections::VecDeque;

use chartwright::internal::CommandDifferences;
use chartwright::internal::semver::Version;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::manifest::{self, Manifest};
use super::reference::{Reference, tag_of, version_of};
use super::session::Session;
use crate::contents::ChartId;
use crate::digest::Digest;
use crate::fetch::MAX_ARCHIVE;
use crate::http::{self, MIB, Response, address};
use crate::{Access, Archive, ChartQuery, Client, Error, ErrorKind, Event, Result, versions};

const MAX_DOCUMENT: u64 = 4 * MIB;
const MAX_TAG_PAGES: usize = 1000;
/// How many manifests below an image index are searched for the chart.
const MAX_MANIFESTS: usize = 64;

pub(crate) struct Pulled {
    pub archive: Archive,
    /// The version that the tag stands for; empty if there is only a digest.
    pub version: String,
    /// The digest of the manifest or image index that the reference names.
    pub digest: Digest,
}

#[derive(Deserialize)]
struct TagPage {
    tags: Option<Vec<String>>,
}

impl Client {
    /// Pulls the chart that the reference's path and tag name, and refuses any other.
    pub(crate) fn pull(
        &self,
        reference: &str,
        query: &ChartQuery,
        access: &Access,
    ) -> Result<Pulled> {
        let reference = &Reference::parse(reference)?;
        let mut pull = Pull::new(self, reference, access, query.provenance)?;
        let wanted = query.version.as_deref();
        let pulled = pull.version(wanted).and_then(|version| {
            pull.run(&version, |chart, shown| {
                if reference.digest.is_some() {
                    return chart.require_allowed(wanted, shown);
                }
                chart.require_name(reference.chart_name(), shown)?;
                // A tag such as `latest` or `1.2` moves from version to version.
                match Version::parse_strict(version.trim_start_matches('v')) {
                    Ok(_) => chart.require_version(&version, shown),
                    Err(_) => chart.require_allowed(wanted, shown),
                }
            })
        });
        pulled.map_err(|error| pull.with_help(error))
    }

    /// Pulls the chart that a repository's index lists under `reference`, and refuses any other.
    pub(crate) fn pull_listed(
        &self,
        reference: &Reference,
        listed: &ChartId,
        access: &Access,
        with_provenance: bool,
    ) -> Result<Pulled> {
        let mut pull = Pull::new(self, reference, access, with_provenance)?;
        let tag = reference.tag.as_deref().map(version_of);
        let default = if reference.digest.is_some() { "" } else { &listed.version };
        let pulled = pull.run(tag.as_deref().unwrap_or(default), |chart, shown| {
            chart.require_name(&listed.name, shown)?;
            chart.require_version(&listed.version, shown)
        });
        pulled.map_err(|error| pull.with_help(error))
    }
}

pub(super) struct Pull<'a> {
    client: &'a Client,
    reference: &'a Reference,
    session: Session<'a>,
    with_provenance: bool,
}

impl<'a> Pull<'a> {
    pub(super) fn new(
        client: &'a Client,
        reference: &'a Reference,
        access: &'a Access,
        with_provenance: bool,
    ) -> Result<Self> {
        let session = Session::new(client, &reference.host, access)?.for_pulling(&reference.path);
        Ok(Self { client, reference, session, with_provenance })
    }

    pub(super) fn over_http_on_loopback(mut self) -> Self {
        self.session.tries_http = true;
        self
    }

    pub(super) fn with_help(&self, error: Error) -> Error {
        let help = format!("log in with `render registry login {}`", self.reference.host);
        error.help_if(ErrorKind::Unauthorized, help)
    }

    /// Takes the first chart that passes `check`. An image index may hold several.
    fn run(
        &mut self,
        version: &str,
        check: impl Fn(&ChartId, &str) -> Result<()>,
    ) -> Result<Pulled> {
        let Reference { host, path, digest: pinned, .. } = self.reference;
        let name = self.reference.chart_name();
        let (selector, shown, file_name) = match pinned {
            Some(digest) => {
                let file_name = format!("{name}@{}.tgz", digest.to_string().replace(':', "-"));
                (digest.to_string(), format!("{host}/{path}@{digest}"), file_name)
            }
            None => {
                let tag = tag_of(version);
                let shown = format!("{host}/{path}:{tag}");
                (tag, shown, format!("{name}-{version}.tgz"))
            }
        };
        let (mut manifest, digest) = self.manifest(&selector, pinned.as_ref(), &shown)?;
        if pinned.is_some() && !version.is_empty() {
            self.refuse_moved_tag(version, &shown)?;
        }
        let mut failure = Error::invalid(format!("{shown} is not a Helm chart"));
        let mut pending = VecDeque::new();
        for _ in 0..=MAX_MANIFESTS {
            if let Some(layer) = manifest.chart_digest() {
                let mut archive =
                    Archive::downloaded(&file_name, self.blob(layer, &shown)?, &shown)?;
                match check(&archive.chart, &shown) {
                    Ok(()) => {
                        let layer = manifest.provenance_digest().filter(|_| self.with_provenance);
                        archive.provenance = layer.map(|it| self.blob(it, &shown)).transpose()?;
                        let text = &digest.to_string();
                        self.client.notify(Event::Pulled { reference: &shown, digest: text });
                        return Ok(Pulled { archive, version: version.to_owned(), digest });
                    }
                    Err(error) if pinned.is_some() => failure = error,
                    Err(error) => {
                        let help = format!("to take it anyway, pull oci://{host}/{path}@{digest}");
                        failure = error.help_if(ErrorKind::WrongChart, help);
                    }
                }
            }
            pending.extend(manifest.children().into_iter().take(MAX_MANIFESTS).map(Digest::parse));
            let Some(child) = pending.pop_front().transpose()? else {
                break;
            };
            let helm = self.client.settings.helm_version;
            if !helm.pulls_from_image_indexes() {
                let helm = helm.full_version();
                let message = format!("{shown} is an image index, which Helm {helm} cannot pull");
                let help = "match Helm 3.20.1 or later with --helm-version";
                return Err(Error::invalid(message).help_if(ErrorKind::Invalid, help));
            }
            manifest = self.manifest(&child.to_string(), Some(&child), &shown)?.0;
        }
        Err(failure)
    }

    /// The main layer of the reference's digest, or else of `tag`.
    pub(super) fn content(&mut self, tag: &str) -> Result<Vec<u8>> {
        let Reference { host, path, digest, .. } = self.reference;
        let selector = digest.as_ref().map_or(tag.to_owned(), Digest::to_string);
        let shown = format!("{host}/{path}{}{selector}", if digest.is_some() { '@' } else { ':' });
        let (mut manifest, _) = self.manifest(&selector, digest.as_ref(), &shown)?;
        if let Some(child) = manifest.children().first().copied().map(Digest::parse).transpose()? {
            manifest = self.manifest(&child.to_string(), Some(&child), &shown)?.0;
        }
        let empty = || Error::invalid(format!("{shown} has no content"));
        self.blob(manifest.content_digest().ok_or_else(empty)?, &shown)
    }

    fn version(&mut self, wanted: Option<&str>) -> Result<String> {
        match (self.reference.tag.as_deref().map(version_of), wanted) {
            (Some(tagged), Some(wanted)) if tagged != version_of(wanted) => Err(Error::invalid(
                format!("the reference is tagged {tagged}, but the version {wanted} is asked for"),
            )),
            (Some(tagged), _) => Ok(tagged),
            (None, Some(exact)) if Version::parse(exact).is_ok() => Ok(exact.to_owned()),
            (None, _) if self.reference.digest.is_some() => Ok(String::new()),
            (None, _) => {
                let mut all = Vec::from_iter(self.tags()?.iter().map(|tag| version_of(tag)));
                all.retain(|version| Version::parse_strict(version).is_ok());
                let chosen = versions::choose(&all, String::as_str, wanted)?.cloned();
                let chart = format!("{}/{}", self.reference.host, self.reference.path);
                let available = all.iter().map(String::as_str);
                chosen.ok_or_else(|| versions::none_matches(&chart, wanted, available))
            }
        }
    }

    pub(super) fn tags(&mut self) -> Result<Vec<String>> {
        let mut link = format!("{}/tags/list", self.reference.path);
        let mut all = Vec::new();
        for _ in 0..MAX_TAG_PAGES {
            let response = self.session.get(&link, "application/json", MAX_DOCUMENT)?;
            let page: TagPage = read_json(&response)?;
            all.extend(page.tags.into_iter().flatten());
            match response.header("Link").and_then(link_target) {
                Some(next) => link = http::join(&response.url, next)?.into(),
                None => return Ok(all),
            }
        }
        Err(Error::invalid(format!("the list of tags has more than {MAX_TAG_PAGES} pages")))
    }

    fn manifest(
        &mut self,
        selector: &str,
        pinned: Option<&Digest>,
        shown: &str,
    ) -> Result<(Manifest, Digest)> {
        let link = format!("{}/manifests/{selector}", self.reference.path);
        let response = self.session.get(&link, manifest::ACCEPT, MAX_DOCUMENT)?;
        let stated = response.header("Docker-Content-Digest").map(Digest::parse).transpose()?;
        if let Some(digest) = pinned.or(stated.as_ref()) {
            digest.verify(&response.body, &format!("the manifest of {shown}"))?;
        }
        Ok((read_json(&response)?, Digest::of(&response.body)))
    }

    /// A tag beside a digest need not exist, but it must not name another chart.
    fn refuse_moved_tag(&mut self, version: &str, shown: &str) -> Result<()> {
        let tag = tag_of(version);
        match self.manifest(&tag, self.reference.digest.as_ref(), shown) {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                Err(error.within(format_args!("tag {tag}")))
            }
            _ => Ok(()),
        }
    }

    fn blob(&mut self, digest: &str, shown: &str) -> Result<Vec<u8>> {
        let digest = Digest::parse(digest)?;
        let link = format!("{}/blobs/{digest}", self.reference.path);
        let download = || Ok(self.session.get(&link, "*/*", MAX_ARCHIVE)?.body);
        digest.cached_or(&self.client.settings.content_cache, shown, download)
    }
}

/// The address in `</v2/a/tags/list?last=b>; rel="next"`.
fn link_target(header: &str) -> Option<&str> {
    let next = header.split(',').find(|link| link.contains("next"))?;
    Some(next.split_once('<')?.1.split_once('>')?.0)
}

fn read_json<T: DeserializeOwned>(response: &Response) -> Result<T> {
    serde_json::from_slice(&response.body).map_err(|error| {
        let url = address::redact(response.url.as_str());
        Error::invalid(format!("{url} is not a registry's answer: {error}"))
    })
}
