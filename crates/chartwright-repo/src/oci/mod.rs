//! Charts in OCI registries.

mod challenge;
mod helper;
mod logins;
mod reference;
mod session;

use chartwright::semver::Version;
use serde::Deserialize;
use serde::de::DeserializeOwned;

pub(crate) use self::logins::host_of;
use self::reference::{Reference, tag_of, version_of};
use self::session::Session;
use crate::digest::Digest;
use crate::fetch::MAX_ARCHIVE;
use crate::http::{self, MIB, Response, address};
use crate::{Access, Archive, ChartQuery, Client, Error, ErrorKind, Event, Result, versions};

const MANIFEST: &str = "application/vnd.oci.image.manifest.v1+json";
const CHART_LAYERS: [&str; 2] =
    ["application/vnd.cncf.helm.chart.content.v1.tar+gzip", "application/tar+gzip"];
const PROVENANCE_LAYER: &str = "application/vnd.cncf.helm.chart.provenance.v1.prov";
const MAX_DOCUMENT: u64 = 4 * MIB;
const MAX_TAG_PAGES: usize = 1000;

pub(crate) struct Pulled {
    pub archive: Archive,
    /// The version that the tag stands for; empty if there is only a digest.
    pub version: String,
}

#[derive(Deserialize)]
struct Manifest {
    #[serde(default)]
    layers: Vec<Layer>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Layer {
    media_type: String,
    digest: String,
}

#[derive(Deserialize)]
struct TagPage {
    tags: Option<Vec<String>>,
}

impl Client {
    /// Tries the credentials in `access` on a registry and, if it takes them, stores them.
    pub fn login(&self, registry: &str, access: &Access) -> Result<()> {
        let host = host_of(registry);
        let Some(credentials) = &access.credentials else {
            return Err(Error::invalid("a login needs a password or a token"));
        };
        let accepted = Session::new(self, host, access)?.get("", "*/*", MIB);
        accepted.map_err(|error| error.within(format_args!("cannot log in to {host}")))?;
        logins::store(&self.settings, host, credentials)
    }

    /// Forgets the credentials of a registry.
    pub fn logout(&self, registry: &str) -> Result<()> {
        logins::erase(&self.settings, host_of(registry))
    }

    pub(crate) fn pull(
        &self,
        reference: &str,
        query: &ChartQuery,
        access: &Access,
    ) -> Result<Pulled> {
        let reference = &Reference::parse(reference)?;
        let session = Session::new(self, &reference.host, access)?.for_pulling(&reference.path);
        let pull = Pull { client: self, reference, session };
        pull.run(query).map_err(|error| {
            let help = format!("log in with `render registry login {}`", reference.host);
            error.help_if(ErrorKind::Unauthorized, help)
        })
    }
}

struct Pull<'a> {
    client: &'a Client,
    reference: &'a Reference,
    session: Session<'a>,
}

impl Pull<'_> {
    fn run(mut self, query: &ChartQuery) -> Result<Pulled> {
        let Reference { host, path, digest, .. } = self.reference;
        let version = self.version(query.version.as_deref())?;
        let name = self.reference.chart_name();
        let (selector, shown, file_name) = match digest {
            Some(digest) => {
                let file_name = format!("{name}@{}.tgz", digest.to_string().replace(':', "-"));
                (digest.to_string(), format!("{host}/{path}@{digest}"), file_name)
            }
            None => {
                let tag = tag_of(&version);
                let shown = format!("{host}/{path}:{tag}");
                (tag, shown, format!("{name}-{version}.tgz"))
            }
        };
        let (manifest, manifest_digest) = self.manifest(&selector, digest.as_ref(), &shown)?;
        if digest.is_some() && !version.is_empty() {
            self.refuse_moved_tag(&version, &shown)?;
        }
        let chart = self.layer(&manifest, &CHART_LAYERS, &shown)?;
        let chart = chart.ok_or_else(|| Error::invalid(format!("{shown} is not a Helm chart")))?;
        let mut archive = Archive::downloaded(&file_name, chart, &shown)?;
        if query.provenance {
            archive.provenance = self.layer(&manifest, &[PROVENANCE_LAYER], &shown)?;
        }
        let digest = &manifest_digest.to_string();
        self.client.notify(Event::Pulled { reference: &shown, digest });
        Ok(Pulled { archive, version })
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
                let all = self.tagged_versions()?;
                let chosen = versions::choose(&all, String::as_str, wanted)?.cloned();
                let chart = format!("{}/{}", self.reference.host, self.reference.path);
                let available = all.iter().map(String::as_str);
                chosen.ok_or_else(|| versions::none_matches(&chart, wanted, available))
            }
        }
    }

    fn tagged_versions(&mut self) -> Result<Vec<String>> {
        let mut link = format!("{}/tags/list", self.reference.path);
        let mut all = Vec::new();
        for _ in 0..MAX_TAG_PAGES {
            let response = self.session.get(&link, "application/json", MAX_DOCUMENT)?;
            let page: TagPage = read_json(&response)?;
            let versions = page.tags.iter().flatten().map(|tag| version_of(tag));
            all.extend(versions.filter(|version| Version::parse_strict(version).is_ok()));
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
        let response = self.session.get(&link, MANIFEST, MAX_DOCUMENT)?;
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

    fn layer(
        &mut self,
        manifest: &Manifest,
        types: &[&str],
        shown: &str,
    ) -> Result<Option<Vec<u8>>> {
        let mut layers = manifest.layers.iter();
        let Some(layer) = layers.find(|layer| types.contains(&layer.media_type.as_str())) else {
            return Ok(None);
        };
        let digest = Digest::parse(&layer.digest)?;
        let link = format!("{}/blobs/{digest}", self.reference.path);
        let download = || Ok(self.session.get(&link, "*/*", MAX_ARCHIVE)?.body);
        let cache = &self.client.settings.content_cache;
        digest.cached_or(cache, shown, download).map(Some)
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
