//! Takes a URL apart.

use std::net::Ipv6Addr;

use bstr::ByteSlice;

use super::escape::{Part, escape, unescape};
use super::looks_like_scheme;
use crate::HelmVersion;
use crate::internal::RenderingDifferences;

type Parse<T> = Result<T, &'static str>;

const BAD_PORT: &str = "invalid port after host";
const BAD_ADDRESS: &str = "brackets must enclose an IPv6 address";

/// The host, path and fragment are decoded. The user information is encoded afresh.
#[derive(Default)]
pub(super) struct Url<'t> {
    pub scheme: Vec<u8>,
    pub opaque: &'t [u8],
    pub userinfo: Option<Vec<u8>>,
    pub host: Vec<u8>,
    pub path: Vec<u8>,
    pub query: &'t [u8],
    pub fragment: Vec<u8>,
}

impl Url<'_> {
    /// The host without its port and brackets.
    pub fn hostname(&self) -> &[u8] {
        let name = match self.host.rfind_byte(b':') {
            Some(colon) if is_port(&self.host[colon..]) => &self.host[..colon],
            _ => &self.host,
        };
        match name {
            [b'[', address @ .., b']'] => address,
            _ => name,
        }
    }
}

pub(super) fn parse(text: &[u8], helm: HelmVersion) -> Parse<Url<'_>> {
    let (text, fragment) = text.split_once_str("#").unwrap_or((text, b""));
    if text.iter().any(u8::is_ascii_control) {
        return Err("invalid control character in URL");
    }
    let (scheme, text) = split_scheme(text);
    let (mut rest, query) = text.split_once_str("?").unwrap_or((text, b""));
    let mut url = Url {
        scheme: scheme.to_ascii_lowercase(),
        query,
        fragment: unescape(fragment, Part::Fragment)?,
        ..Url::default()
    };
    if !scheme.is_empty() && !rest.starts_with(b"/") {
        url.opaque = rest;
        return Ok(url);
    }
    if looks_like_scheme(rest) {
        return Err("first path segment in URL cannot contain colon");
    }
    if let Some(after) = rest.strip_prefix(b"//")
        && !(scheme.is_empty() && after.starts_with(b"/"))
    {
        let mut host;
        (host, rest) = after.split_at(after.find_byte(b'/').unwrap_or(after.len()));
        if let Some((userinfo, after)) = host.rsplit_once_str("@") {
            url.userinfo = Some(recode_userinfo(userinfo)?);
            host = after;
        }
        url.host = read_host(host)?;
        if helm.checks_url_hosts() {
            check_host(host, &url)?;
        }
    }
    url.path = unescape(rest, Part::Path)?;
    Ok(url)
}

fn split_scheme(text: &[u8]) -> (&[u8], &[u8]) {
    let is_scheme = |scheme: &[u8]| {
        scheme.first().is_some_and(u8::is_ascii_alphabetic)
            && (scheme.iter()).all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte))
    };
    (text.split_once_str(":")).filter(|(scheme, _)| is_scheme(scheme)).unwrap_or((b"", text))
}

fn recode_userinfo(text: &[u8]) -> Parse<Vec<u8>> {
    let name_and_password: Parse<Vec<_>> = (text.splitn_str(2, ":"))
        .map(|text| Ok(escape(&unescape(text, Part::User)?, Part::User)))
        .collect();
    Ok(name_and_password?.join(&b':'))
}

/// Nothing, or a colon and any digits.
fn is_port(text: &[u8]) -> bool {
    match text {
        [b':', digits @ ..] => digits.iter().all(u8::is_ascii_digit),
        _ => text.is_empty(),
    }
}

fn read_host(host: &[u8]) -> Parse<Vec<u8>> {
    let is_bracketed = host.starts_with(b"[");
    let port_start = if is_bracketed {
        host.rfind_byte(b']').ok_or("missing ']' in host")? + 1
    } else {
        host.rfind_byte(b':').unwrap_or(host.len())
    };
    if !is_port(&host[port_start..]) {
        return Err(BAD_PORT);
    }
    let zone_start = host.find("%25").filter(|_| is_bracketed);
    let (address, zone) = host.split_at(zone_start.unwrap_or(host.len()));
    Ok([unescape(address, Part::Host)?, unescape(zone, Part::HostZone)?].concat())
}

/// The further checks of newer releases of Go.
fn check_host(written: &[u8], url: &Url<'_>) -> Parse<()> {
    match written.rfind_byte(b'[') {
        Some(0) if is_ipv6(url.hostname()) => Ok(()),
        Some(_) => Err(BAD_ADDRESS),
        None => match &url.scheme[..] {
            b"http" | b"https" if written.find_iter(":").count() > 1 => Err(BAD_PORT),
            _ => Ok(()),
        },
    }
}

fn is_ipv6(name: &[u8]) -> bool {
    let address = match name.split_once_str("%") {
        Some((_, b"")) => return false,
        Some((address, _zone)) => address,
        None => name,
    };
    address.to_str_lossy().parse::<Ipv6Addr>().is_ok()
}
