//! The email and web addresses that `helm lint` accepts.

const WEB_SCHEMES: [&str; 7] = ["http", "https", "ftp", "ws", "wss", "tcp", "udp"];

pub(super) fn is_email(text: &str) -> bool {
    let Some((local, domain)) = text.rsplit_once('@') else {
        return false;
    };
    let is_atom = |atom: &str| {
        !atom.is_empty()
            && atom.chars().all(|c| is_letter_or_digit(c) || "!#$%&'*+-/=?^_`{|}~".contains(c))
    };
    let is_quoted =
        local.len() > 1 && local.starts_with('"') && local.ends_with('"') && !local.contains(' ');
    let domain = domain.strip_suffix('.').unwrap_or(domain);
    let is_top_level =
        |label: &str| !label.starts_with(char::is_numeric) && !label.ends_with(char::is_numeric);
    (is_quoted || local.split('.').all(is_atom))
        && is_host_name(domain)
        && domain.rsplit_once('.').is_some_and(|(_, last)| is_top_level(last))
}

/// For `icon` and `sources`: any scheme will do, but there must be one.
pub(super) fn is_absolute_url(text: &str) -> bool {
    let Some((scheme, rest)) = text.split_once(':') else {
        return false;
    };
    let is_scheme = scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c));
    let is_well_formed = |rest| {
        let (host, path) = host_and_path(rest)?;
        Some(!host.contains([' ', '\\', '^', '`', '{', '|', '}']) && has_whole_escapes(path))
    };
    is_scheme
        && !text.contains(|c: char| c.is_ascii_control())
        && rest.strip_prefix("//").is_none_or(|rest| is_well_formed(rest) == Some(true))
}

/// For a maintainer's `url`: the scheme may be left out, but there must be a host.
pub(super) fn is_web_address(text: &str) -> bool {
    let rest = match text.split_once("://") {
        Some((scheme, rest)) if WEB_SCHEMES.contains(&scheme) => rest,
        None if text.contains(['.', ':']) && !text.starts_with('@') => text,
        _ => return false,
    };
    let is_host =
        |host: &str| is_host_name(host.strip_suffix('.').unwrap_or(host)) || host.starts_with('[');
    text.len() > 3
        && !text.contains(char::is_whitespace)
        && host_and_path(rest).is_some_and(|(host, path)| is_host(host) && has_whole_escapes(path))
}

/// Splits what follows `//`, unless its port is no number.
fn host_and_path(rest: &str) -> Option<(&str, &str)> {
    let (authority, path) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
    let server = authority.rsplit('@').next()?;
    let (host, port) = match server.rsplit_once(':') {
        Some(parts) if !server.ends_with(']') => parts,
        _ => (server, ""),
    };
    port.bytes().all(|byte| byte.is_ascii_digit()).then_some((host, path))
}

fn has_whole_escapes(path: &str) -> bool {
    let before_query = path.split('?').next().unwrap_or_default();
    let mut escapes = before_query.split('%').skip(1);
    escapes.all(|rest| {
        rest.get(..2).is_some_and(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()))
    })
}

fn is_host_name(host: &str) -> bool {
    host.split('.').all(|label| {
        label.starts_with(is_letter_or_digit)
            && label.ends_with(is_letter_or_digit)
            && label.chars().all(|c| is_letter_or_digit(c) || "-_~".contains(c))
    })
}

fn is_letter_or_digit(character: char) -> bool {
    character.is_ascii_alphanumeric() || !character.is_ascii()
}
