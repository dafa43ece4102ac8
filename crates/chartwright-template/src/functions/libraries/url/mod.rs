//! `urlParse` and `urlJoin`.
//!
//! Go takes a URL apart without normalising it, so the `url` crate would give other answers.

mod escape;
mod parse;

use bstr::{ByteSlice, ByteVec};
use escape::{Part, escape};

use crate::{Context, Dict, Error, Function, HelmVersion, Map, Result, Str, Value, function};

pub(super) static FUNCTIONS: &[Function] =
    &[function!("urlParse", url_parse), function!("urlJoin", url_join)];

/// Whether `text` has a scheme, or `None` if Go would not take it for a URL at all.
pub fn is_absolute_url(text: &str, helm: HelmVersion) -> Option<bool> {
    Some(!parse::parse(text.as_bytes(), helm).ok()?.scheme.is_empty())
}

/// The message leaves the URL out, since it may hold a password.
fn url_parse<'a>(cx: Context<'a>, text: Str<'_>) -> Result<Map<'a>> {
    cx.spend(text.len())?;
    let url = parse::parse(text, cx.helm())
        .map_err(|reason| Error::new(format!("unable to parse url: {reason}")))?;
    let parts = Map::new(cx);
    for (key, text) in [
        ("scheme", &url.scheme[..]),
        ("host", &url.host),
        ("hostname", url.hostname()),
        ("path", &url.path),
        ("query", url.query),
        ("opaque", url.opaque),
        ("fragment", &url.fragment),
        ("userinfo", url.userinfo.as_deref().unwrap_or_default()),
    ] {
        parts.insert(key, cx.copy(text).into());
    }
    Ok(parts)
}

fn url_join(cx: Context<'_>, parts: Dict<'_>) -> Result<Vec<u8>> {
    let part = |key: &str| {
        let text = parts.get(key).unwrap_or(Value::from("")).as_str();
        let text = text.ok_or_else(|| Error::new(format!("`{key}` must be a string")))?;
        cx.spend(text.len()).map(|()| text)
    };
    let userinfo = read_userinfo(cx, part("userinfo")?)?;
    let (scheme, host, path) = (part("scheme")?, part("host")?, part("path")?);
    let (query, fragment) = (part("query")?, part("fragment")?);

    let mut url = scheme.to_vec();
    if !scheme.is_empty() {
        url.push(b':');
    }
    match part("opaque")? {
        b"" => push_hierarchy(&mut url, userinfo, host, path),
        opaque => url.push_str(opaque),
    }
    for (sign, text) in [(b'?', query), (b'#', &escape(fragment, Part::Fragment))] {
        if !text.is_empty() {
            url.push(sign);
            url.push_str(text);
        }
    }
    Ok(url)
}

/// Helm reads it as part of a URL, so an unescaped `/`, `?` or `#` cuts it short.
fn read_userinfo(cx: Context<'_>, text: Str<'_>) -> Result<Option<Vec<u8>>> {
    if text.is_empty() {
        return Ok(None);
    }
    let url = [b"scheme://", text, b"@host"].concat();
    let url = parse::parse(&url, cx.helm())
        .map_err(|reason| Error::new(format!("unable to parse `userinfo`: {reason}")))?;
    Ok(url.userinfo)
}

/// Adds `//user@host/path` to a URL that so far has at most a scheme.
fn push_hierarchy(url: &mut Vec<u8>, userinfo: Option<Vec<u8>>, host: Str<'_>, path: Str<'_>) {
    if userinfo.is_some() || !host.is_empty() || !(url.is_empty() || path.is_empty()) {
        url.push_str("//");
    }
    if let Some(userinfo) = userinfo {
        url.push_str(userinfo);
        url.push(b'@');
    }
    url.push_str(escape(host, Part::Host));
    if !host.is_empty() && !path.is_empty() && !path.starts_with(b"/") {
        url.push(b'/');
    }
    if url.is_empty() && looks_like_scheme(path) {
        url.push_str("./");
    }
    match path {
        b"*" => url.push(b'*'),
        _ => url.push_str(escape(path, Part::Path)),
    }
}

/// Whether a colon comes before any slash.
fn looks_like_scheme(path: &[u8]) -> bool {
    path.find_byteset(":/").is_some_and(|at| path[at] == b':')
}
