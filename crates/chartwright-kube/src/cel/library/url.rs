//! Kubernetes' library of URLs: absolute ones, and absolute paths.

use std::collections::BTreeMap;
use std::net::Ipv6Addr;
use std::rc::Rc;

use super::{Answer, parsed};
use crate::cel::CelValue::{self, Bool, Text};

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Url {
    scheme: String,
    user: String,
    /// With its port.
    host: String,
    /// As it is written.
    path: String,
    query: String,
    fragment: String,
}

impl Url {
    /// Reads the target of a request, in which `#` is a character like any other.
    fn parse_target(text: &str) -> Option<Url> {
        Url::parse_parts(text, true)
    }

    /// In a target, `//` starts a host only after a scheme.
    fn parse_parts(text: &str, is_target: bool) -> Option<Url> {
        if text.bytes().any(|it| it.is_ascii_control()) {
            return None;
        }
        let is_scheme = |name: &str| {
            name.starts_with(|it: char| it.is_ascii_alphabetic())
                && name.bytes().all(|it| it.is_ascii_alphanumeric() || b"+-.".contains(&it))
        };
        let (scheme, rest) =
            text.split_once(':').filter(|it| is_scheme(it.0)).unwrap_or(("", text));
        let (mut path, query) = rest.split_once('?').unwrap_or((rest, ""));
        let mut url = Url { scheme: scheme.to_lowercase(), query: query.into(), ..Url::default() };
        if !path.starts_with('/') && text != "*" {
            return (!scheme.is_empty()).then_some(url);
        }
        let has_host = !scheme.is_empty() || !is_target && !path.starts_with("///");
        if let Some(rest) = path.strip_prefix("//").filter(|_| has_host) {
            let authority;
            (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
            let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
            (url.user, url.host) = (user.into(), host.into());
            let is_valid = is_made_of(user, b"%@")
                && unescaped(user).is_some()
                && host.split(|it: char| !it.is_ascii()).all(|it| is_made_of(it, b"[]<>\""))
                && url.host_and_port().1.bytes().all(|it| it.is_ascii_digit())
                && (!host.starts_with('[') || url.host_and_port().0.parse::<Ipv6Addr>().is_ok());
            is_valid.then_some(())?;
        }
        unescaped(path).map(|_| Url { path: path.into(), ..url })
    }

    fn parse(text: &str) -> Option<Url> {
        Url::parse_target(text)?;
        let (target, fragment) = text.split_once('#').unwrap_or((text, ""));
        Some(Url { fragment: fragment.into(), ..Url::parse_parts(target, false)? })
    }

    fn host_and_port(&self) -> (&str, &str) {
        let split = self.host.rsplit_once(':').filter(|(_, port)| !port.contains(']'));
        let (name, port) = split.unwrap_or((&self.host, ""));
        (name.strip_prefix('[').and_then(|it| it.strip_suffix(']')).unwrap_or(name), port)
    }

    fn escaped_path(&self) -> String {
        if is_made_of(&self.path, b"%/@[]") {
            return self.path.clone();
        }
        let escape =
            |byte: u8| match byte.is_ascii_alphanumeric() || b"-_.~$&+,/:;=@".contains(&byte) {
                true => char::from(byte).to_string(),
                false => format!("%{byte:02X}"),
            };
        unescaped(&self.path).unwrap_or_default().into_iter().map(escape).collect()
    }

    fn query(&self) -> CelValue {
        let decoded = |text: &str| {
            unescaped(&text.replace('+', " ")).map(|it| String::from_utf8_lossy(&it).into_owned())
        };
        let mut values = BTreeMap::<_, Vec<_>>::new();
        for pair in self.query.split('&').filter(|it| !it.is_empty() && !it.contains(';')) {
            let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
            if let Some((key, value)) = decoded(key).zip(decoded(value)) {
                values.entry(key).or_default().push(CelValue::text(&value));
            }
        }
        CelValue::map(values.iter().map(|(key, all)| (&**key, CelValue::list(all.clone()))))
    }

    pub(in crate::cel) fn size(&self) -> usize {
        [&self.scheme, &self.user, &self.host, &self.path, &self.query, &self.fragment]
            .map(String::len)
            .iter()
            .sum()
    }
}

/// Whether it has only what any part of a URL may have, and `others`.
fn is_made_of(text: &str, others: &[u8]) -> bool {
    let is_common = |it: u8| it.is_ascii_alphanumeric() || b"-._~!$&'()*+,;=:".contains(&it);
    text.bytes().all(|it| is_common(it) || others.contains(&it))
}

fn unescaped(text: &str) -> Option<Vec<u8>> {
    let mut parts = text.split('%');
    let mut bytes = Vec::from(parts.next()?);
    for part in parts {
        let (digits, rest) = part.split_at_checked(2).filter(|_| !part.starts_with('+'))?;
        bytes.push(u8::from_str_radix(digits, 16).ok()?);
        bytes.extend(rest.bytes());
    }
    Some(bytes)
}

pub(super) fn call(function: &str, arguments: &[CelValue]) -> Answer {
    Some(Ok(match (function, arguments) {
        ("url", [Text(text)]) => {
            return parsed(Url::parse(text).map(|it| CelValue::Url(Rc::new(it))), "a URL");
        }
        ("isURL", [Text(text)]) => Bool(Url::parse_target(text).is_some()),
        ("getScheme", [CelValue::Url(url)]) => CelValue::text(&url.scheme),
        ("getHost", [CelValue::Url(url)]) => CelValue::text(&url.host),
        ("getHostname", [CelValue::Url(url)]) => CelValue::text(url.host_and_port().0),
        ("getPort", [CelValue::Url(url)]) => CelValue::text(url.host_and_port().1),
        ("getEscapedPath", [CelValue::Url(url)]) => CelValue::text(&url.escaped_path()),
        ("getQuery", [CelValue::Url(url)]) => url.query(),
        _ => return None,
    }))
}
