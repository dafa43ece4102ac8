//! Parses URLs, and decides whether two of them name the same server.

use chartwright_yaml::secrets::mask_url;
use percent_encoding::percent_decode_str;
use url::{Host, Url};

use crate::{Credentials, Error, Result};

pub(crate) fn is_web(text: &str) -> bool {
    text.starts_with("http://") || text.starts_with("https://")
}

pub(crate) fn parse(text: &str) -> Result<Url> {
    let refused = |reason: &dyn std::fmt::Display| {
        Error::invalid(format!("cannot use the URL {:?}: {reason}", redact(text)))
    };
    if !text.contains("://") {
        // Without a scheme, `redact` takes it for a path and would leave a password in.
        let shown = text.rsplit('@').next().and_then(|rest| rest.split('?').next());
        let shown = shown.unwrap_or_default();
        return Err(Error::invalid(format!(
            "the URL {shown:?} must start with https:// or http://"
        )));
    }
    let url = Url::parse(text).map_err(|error| refused(&error))?;
    match url.scheme() {
        "http" | "https" => Ok(url),
        _ => Err(refused(&"only http:// and https:// are supported")),
    }
}

/// An address without its user, password and query, any of which may be a secret.
///
/// ```
/// let shown = chartwright_repo::redact("https://ci:secret@example.com/charts?token=secret");
/// assert_eq!(shown, "https://example.com/charts");
/// ```
pub fn redact(address: &str) -> String {
    mask_url(address)
}

/// The host and port of an address that may have a scheme, a user and a path.
pub(crate) fn host_of(address: &str) -> String {
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    let plain = redact(&format!("https://{rest}"));
    plain
        .trim_start_matches("https://")
        .split(['/', '?', '#'])
        .next()
        .unwrap_or_default()
        .to_owned()
}

pub(crate) fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// The credentials of `https://user:password@host/`.
pub(crate) fn embedded_credentials(url: &Url) -> Option<Credentials> {
    let password = url.password().unwrap_or_default();
    Credentials::unless_empty(&decode(url.username()), &decode(password))
}

/// Whether credentials meant for `owner` may go to `target`: it is the same scheme, host and
/// port, or the same site behind HTTPS.
pub(crate) fn is_same_server(owner: &Url, target: &Url) -> bool {
    let usual_ports = owner.port().is_none() && target.port().is_none();
    let is_upgrade = target.scheme() == "https" && usual_ports && owner.host() == target.host();
    is_upgrade || owner.origin() == target.origin()
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_server_is_its_scheme_host_and_port() {
        let same = |a, b| is_same_server(&parse(a).unwrap(), &parse(b).unwrap());
        assert!(same("https://example.test/a", "https://EXAMPLE.test:443/b"));
        assert!(same("http://example.test", "https://example.test"));
        assert!(!same("https://example.test", "http://example.test"));
        assert!(!same("https://example.test", "https://cdn.example.test"));
        assert!(!same("https://example.test", "https://example.test:8443"));
    }

    #[test]
    fn the_error_for_a_malformed_address_has_no_password() {
        for address in ["https://ci:se/cret@example.test/", "ci:secret@example.test?secret"] {
            let error = parse(address).unwrap_err();
            assert!(!error.to_string().contains("cret"), "{error}");
        }
    }
}
