//! Which proxy a request goes through.

use std::net::IpAddr;
use std::{env, fmt};

use url::Url;

use super::address;
use crate::Result;

/// The proxies for each scheme, and the hosts that need none. Loopback never needs one.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Proxies {
    /// The proxy for `http://` addresses.
    pub http: Option<String>,
    /// The proxy for `https://` addresses.
    pub https: Option<String>,
    /// Domains, addresses and CIDR ranges between commas, or `*`.
    pub exceptions: String,
}

impl Proxies {
    /// Reads `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY`, in upper or lower case.
    pub fn from_env() -> Self {
        let variable = |name: &str| {
            let spellings = [name.to_owned(), name.to_lowercase()];
            let mut values = spellings.into_iter().filter_map(|name| env::var(name).ok());
            values.find(|value| !value.is_empty())
        };
        Self {
            http: variable("HTTP_PROXY"),
            https: variable("HTTPS_PROXY"),
            exceptions: variable("NO_PROXY").unwrap_or_default(),
        }
    }

    pub(crate) fn proxy_for(&self, url: &Url) -> Result<Option<Url>> {
        let proxy = match url.scheme() {
            "https" => &self.https,
            _ => &self.http,
        };
        let mut exceptions = self.exceptions.split(',');
        let is_direct = address::is_loopback(url) || exceptions.any(|rule| covers(rule, url));
        let Some(proxy) = proxy.as_ref().filter(|_| !is_direct) else {
            return Ok(None);
        };
        let proxy = address::parse(&with_scheme(proxy));
        proxy.map(Some).map_err(|error| error.within("the proxy"))
    }
}

// A proxy's address may hold a password.
impl fmt::Debug for Proxies {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |proxy: &str| address::redact(&with_scheme(proxy));
        formatter
            .debug_struct("Proxies")
            .field("http", &self.http.as_deref().map(shown))
            .field("https", &self.https.as_deref().map(shown))
            .field("exceptions", &self.exceptions)
            .finish()
    }
}

fn with_scheme(proxy: &str) -> String {
    let scheme = if proxy.contains("://") { "" } else { "http://" };
    format!("{scheme}{proxy}")
}

fn covers(rule: &str, url: &Url) -> bool {
    let rule = rule.trim().to_ascii_lowercase();
    let host = url.host_str().unwrap_or_default();
    if let Ok(address) = host.trim_matches(['[', ']']).parse()
        && let Some(is_inside) = is_in_range(address, &rule)
    {
        return is_inside;
    }
    let port = format!(":{}", url.port_or_known_default().unwrap_or_default());
    let name = rule.strip_suffix(&port).unwrap_or(&rule);
    let domain = name.trim_start_matches(['*', '.']);
    let is_below = !domain.is_empty() && host.ends_with(&format!(".{domain}"));
    name == "*" || name == host || is_below
}

/// Nothing if the rule is neither an address nor a range.
fn is_in_range(address: IpAddr, rule: &str) -> Option<bool> {
    let (base, prefix) = rule.split_once('/').unwrap_or((rule, "128"));
    let shared_bits = match (address, base.parse().ok()?) {
        (IpAddr::V4(a), IpAddr::V4(b)) if a != b => (a.to_bits() ^ b.to_bits()).leading_zeros(),
        (IpAddr::V6(a), IpAddr::V6(b)) if a != b => (a.to_bits() ^ b.to_bits()).leading_zeros(),
        (a, b) => return Some(a == b),
    };
    Some(shared_bits >= prefix.parse().ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exceptions_cover_domains_ports_and_ranges() {
        for (rule, url, expected) in [
            ("*", "https://example.test", true),
            ("", "https://example.test", false),
            (" Example.test", "https://charts.example.test", true),
            ("example.test", "https://anexample.test", false),
            (".example.test", "https://example.test", false),
            ("*.example.test", "https://charts.example.test", true),
            ("example.test:443", "https://example.test", true),
            ("example.test:443", "https://example.test:8443", false),
            ("192.0.2.0/25", "http://192.0.2.127", true),
            ("192.0.2.0/25", "http://192.0.2.128", false),
            ("192.0.2.1", "http://192.0.2.1:8080", true),
            ("192.0.2.1", "http://192.0.2.2", false),
            ("2001:db8::/32", "http://[2001:db8::1]", true),
        ] {
            let covered = covers(rule, &Url::parse(url).unwrap());
            assert_eq!(covered, expected, "{rule} and {url}");
        }
    }
}
