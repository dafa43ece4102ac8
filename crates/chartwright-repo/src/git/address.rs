//! Which URLs and names of references may be handed to `git`. They come from a repository that
//! may be a stranger's.

use crate::{Error, Result, redact};

/// The transports that reach a server and nothing else.
pub(super) const NETWORK_PROTOCOLS: &str = "https:http:ssh:git";

/// Refuses local paths, remote helpers, and whatever git or ssh could read as an option.
pub(super) fn check_url(url: &str) -> Result<()> {
    let is_sound = |authority: &str| {
        let (user, host) = authority.rsplit_once('@').unwrap_or(("", authority));
        let is_host = |c: char| c.is_ascii_alphanumeric() || ".-_:[]".contains(c);
        // One letter before a colon is a drive.
        host.len() > 1
            && host.chars().all(is_host)
            && !host.starts_with(['-', ':', '.'])
            && !user.starts_with(['-', '%', '['])
            && !user.contains('/')
            && !user.contains("::")
    };
    let is_allowed = match url.split_once("://") {
        Some((scheme, rest)) => {
            NETWORK_PROTOCOLS.split(':').any(|known| known == scheme)
                && is_sound(rest.split('/').next().unwrap_or_default())
        }
        None => url
            .split_once(':')
            .is_some_and(|(authority, path)| is_sound(authority) && !path.starts_with([':', '-'])),
    };
    if is_allowed && !url.contains(char::is_control) {
        return Ok(());
    }
    let forms = "https://, http://, ssh://, git:// or USER@HOST:PATH";
    Err(Error::invalid(format!("the git URL {:?} must have the form {forms}", redact(url))))
}

/// Whether it is `HEAD` or one full reference, and so neither an option nor a refspec.
pub(super) fn is_reference(name: &str) -> bool {
    let is_special = |c: char| c.is_control() || " :*?[\\^~".contains(c);
    name == "HEAD" || name.starts_with("refs/") && !name.contains(is_special)
}

/// Whether it can be a commit's hash, or the start of one.
pub(super) fn is_hash(name: &str) -> bool {
    (7..=64).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_hexdigit())
}

#[cfg(test)]
mod tests {
    use super::check_url;

    #[test]
    fn only_urls_of_servers_pass() {
        for url in ["https://ci:x@example.test/a.git", "git@example.test:a/b", "ssh://git@[::1]/a"]
        {
            assert!(check_url(url).is_ok(), "{url}");
        }
        for url in [
            "--upload-pack=true:x",
            "ext::true",
            "ext::git://example.test/a",
            "fd::0",
            "file:///a",
            "/a",
            "../a:b",
            "a/b@example.test:c",
            "C:/a",
            "ssh://-oProxyCommand=true/a",
            "ssh://%2DoProxyCommand=true@example.test/a",
            "git@example.test:-a",
            "https://example.test/a\nb",
            "",
        ] {
            assert!(check_url(url).is_err(), "{url}");
        }
    }
}
