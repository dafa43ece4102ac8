//! The addresses in a schema.

use chartwright_template::functions::libraries::is_absolute_url;

use crate::HelmVersion;

pub(super) fn is_reference(text: &str) -> bool {
    !text.contains('\\') && is_absolute_url(text, HelmVersion::V3).is_some()
}

/// The address of the document that `reference` leads to from `base`, and the decoded fragment.
pub(super) fn resolve(base: &str, reference: &str) -> (String, String) {
    let (address, fragment) = reference.split_once('#').unwrap_or((reference, ""));
    (join(base, address), percent_decode(fragment))
}

fn join(base: &str, address: &str) -> String {
    if address.is_empty() {
        return base.to_owned();
    }
    if address.split('/').next().is_some_and(|first| first.contains(':')) {
        return address.to_owned();
    }
    let Some((scheme, rest)) = base.split_once("://") else {
        return base.to_owned();
    };
    if address.starts_with("//") {
        return format!("{scheme}:{address}");
    }
    let (host, path) = rest.split_once('/').unwrap_or((rest, ""));
    let mut parts: Vec<_> = path.split('/').filter(|_| !address.starts_with('/')).collect();
    parts.pop();
    for part in address.trim_start_matches('/').split('/') {
        match part {
            "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    format!("{scheme}://{host}/{}", parts.join("/"))
}

fn percent_decode(text: &str) -> String {
    let mut pieces = text.split('%');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        match piece.get(..2).and_then(|hex| u8::from_str_radix(hex, 16).ok()) {
            Some(byte) => bytes.extend([byte].iter().chain(&piece.as_bytes()[2..])),
            None => bytes.extend(b"%".iter().chain(piece.as_bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
