//! `oci://host/path:tag@digest`.

use url::Url;

use super::session::api_url;
use crate::digest::Digest;
use crate::http::address::redact;
use crate::{Access, Error, Result};

#[derive(Debug, PartialEq)]
pub(crate) struct Reference {
    pub host: String,
    pub path: String,
    pub tag: Option<String>,
    pub digest: Option<Digest>,
}

impl Reference {
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let malformed = || {
            let form = "oci://HOST/PATH[:TAG][@sha256:HEX]";
            Error::invalid(format!("{:?} is not of the form {form}", redact(text)))
        };
        let rest = text.strip_prefix("oci://").ok_or_else(malformed)?;
        let (host, rest) = rest.split_once('/').ok_or_else(malformed)?;
        let (rest, digest) = split_off(rest, '@');
        let (path, tag) = split_off(rest, ':');
        if host.contains(['@', '?', '#'])
            || !path.split('/').all(is_name)
            || !tag.is_none_or(is_name)
        {
            return Err(malformed());
        }
        Ok(Self {
            host: host.to_owned(),
            path: path.to_owned(),
            tag: tag.map(str::to_owned),
            digest: digest.map(Digest::parse).transpose().map_err(|_| malformed())?,
        })
    }

    /// The registry's API, which starts at `/v2/`.
    pub(crate) fn server(&self, access: &Access) -> Result<Url> {
        api_url(&self.host, access)
    }

    pub(super) fn chart_name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }
}

fn split_off(text: &str, separator: char) -> (&str, Option<&str>) {
    let parts = text.split_once(separator);
    parts.map_or((text, None), |(head, tail)| (head, Some(tail)))
}

fn is_name(text: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "._-+".contains(c);
    text.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
        && text.chars().all(is_allowed)
}

/// Tags cannot hold a `+`, so Helm writes `_`.
pub(super) fn tag_of(version: &str) -> String {
    version.replace('+', "_")
}

pub(super) fn version_of(tag: &str) -> String {
    tag.replace('_', "+")
}
