//! Tells whether two URLs name one repository.

use std::fs;
use std::path::{Path, PathBuf};

/// The host and the path, in lower case: what the https, ssh and scp forms of a URL share.
pub(super) fn identity(url: &str) -> String {
    let url = url.trim().to_lowercase();
    let (scheme, rest) = url.split_once("://").unwrap_or(("", &url));
    let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
    let authority = authority.rsplit('@').next().unwrap_or_default();
    let (host, port) = match authority.rsplit_once(':').filter(|_| !authority.ends_with(']')) {
        Some((host, port)) => (host, port),
        None => (authority, ""),
    };
    // In the scp form, the path starts after the colon.
    let is_scp = scheme.is_empty() && (rest.contains('@') || port.parse::<u16>().is_err());
    let path = if is_scp { format!("{port}/{path}") } else { path.to_owned() };
    let path = path.split(['?', '#']).next().unwrap_or_default().trim_end_matches('/');
    let parts = path.trim_end_matches(".git").split('/').filter(|part| !part.is_empty());
    // Large hosts take ssh under another name. Azure DevOps and Bitbucket also change the path.
    let host = host.strip_prefix("ssh.").or(host.strip_prefix("altssh.")).unwrap_or(host);
    let parts = parts.enumerate().filter(|(at, part)| {
        !(*part == "_git"
            || *at == 0 && (*part == "scm" || *part == "v3" && host.contains("azure")))
    });
    // Servers on one machine differ by their port alone.
    let is_local = matches!(host, "localhost" | "127.0.0.1" | "[::1]") && !is_scp;
    let server = if is_local { format!("{host}:{port}") } else { host.to_owned() };
    parts.fold(server, |identity, (_, part)| format!("{identity}/{part}"))
}

/// The last part of an identity, which a fork or a mirror keeps.
pub(super) fn name_in(identity: &str) -> &str {
    identity.rsplit('/').next().unwrap_or_default()
}

/// The URLs of the remotes of the work tree at `root`. No program is run, for editors' sake.
pub(super) fn remotes(root: &Path) -> Vec<String> {
    let config = fs::read_to_string(git_folder(root).join("config")).unwrap_or_default();
    let mut is_remote = false;
    let mut urls = Vec::new();
    for line in config.lines().map(str::trim) {
        if line.starts_with('[') {
            is_remote = line.starts_with("[remote ");
        } else if let Some((key, value)) = line.split_once('=').filter(|_| is_remote)
            && matches!(key.trim().to_lowercase().as_str(), "url" | "pushurl")
        {
            urls.push(value.trim().trim_matches('"').to_owned());
        }
    }
    urls
}

/// In a submodule or a second work tree, `.git` is a file that says where the folder is.
fn git_folder(root: &Path) -> PathBuf {
    let pointer = fs::read_to_string(root.join(".git")).unwrap_or_default();
    let folder = root.join(pointer.strip_prefix("gitdir:").map_or(".git", str::trim));
    match fs::read_to_string(folder.join("commondir")) {
        Ok(common) => folder.join(common.trim()),
        Err(_) => folder,
    }
}

#[cfg(test)]
mod tests {
    use super::identity;

    #[test]
    fn the_forms_of_one_url_have_one_identity() {
        for url in [
            "https://git.example.com/acme/gitops.git",
            "https://ci:secret@GIT.example.com:443/Acme/gitops/",
            "ssh://git@git.example.com:2222/acme/gitops",
            "ssh://git@ssh.git.example.com:443/acme/gitops.git",
            "git@git.example.com:acme/gitops.git",
            "git@git.example.com:/acme/gitops.git",
            "git.example.com:acme/gitops",
            "git.example.com/acme/gitops",
            "https://git.example.com/scm/acme/gitops.git",
            "https://git.example.com/acme/_git/gitops",
        ] {
            assert_eq!(identity(url), "git.example.com/acme/gitops", "{url}");
        }
    }

    #[test]
    fn servers_on_loopback_differ_by_port() {
        assert_ne!(identity("http://127.0.0.1:1/a"), identity("http://127.0.0.1:2/a"));
        assert_eq!(identity("oci://127.0.0.1:1/a"), identity("127.0.0.1:1/a"));
    }
}
