//! Where Helm keeps its settings and caches, and how the network is reached.

use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use chartwright::HelmVersion;

use crate::Proxies;

/// The files that are shared with Helm, and the settings of the network.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// The file of named repositories.
    pub repository_config: PathBuf,
    /// The folder of downloaded indexes.
    pub repository_cache: PathBuf,
    /// The folder of downloaded charts, by digest.
    pub content_cache: PathBuf,
    /// The file of registry credentials.
    pub registry_config: PathBuf,
    /// Docker's file of credentials, which is read for registries that Helm's does not know.
    pub docker_config: Option<PathBuf>,
    /// Whether a first login goes to the platform's keychain, if its credential helper is installed.
    pub use_platform_credential_helper: bool,
    /// The proxies to go through.
    pub proxies: Proxies,
    /// How long one request may take.
    pub timeout: Duration,
    /// The wait before the first retry. It doubles for each further one.
    pub retry_delay: Duration,
    /// Whether to make no request, and take from the caches what was fetched last.
    pub offline: bool,
    /// The Helm to match.
    pub helm_version: HelmVersion,
}

impl Settings {
    /// Settings that live in these two folders, whatever the environment says.
    pub fn in_folders(config: impl AsRef<Path>, cache: impl AsRef<Path>) -> Self {
        let (config, cache) = (config.as_ref(), cache.as_ref());
        Self {
            repository_config: config.join("repositories.yaml"),
            repository_cache: cache.join("repository"),
            content_cache: cache.join("content"),
            registry_config: config.join("registry").join("config.json"),
            docker_config: None,
            use_platform_credential_helper: false,
            proxies: Proxies::default(),
            timeout: Duration::from_secs(120),
            retry_delay: Duration::from_millis(250),
            offline: false,
            helm_version: HelmVersion::default(),
        }
    }

    /// The settings that Helm would use in this environment.
    pub fn from_env() -> Self {
        let config = helm_folder("CONFIG", ".config", "Library/Preferences", "APPDATA");
        let cache = helm_folder("CACHE", ".cache", "Library/Caches", "TEMP");
        let docker = path_in("DOCKER_CONFIG").unwrap_or_else(|| home().join(".docker"));
        let usual = Self::in_folders(config, cache);
        Self {
            repository_config: path_in("HELM_REPOSITORY_CONFIG").unwrap_or(usual.repository_config),
            repository_cache: path_in("HELM_REPOSITORY_CACHE").unwrap_or(usual.repository_cache),
            content_cache: path_in("HELM_CONTENT_CACHE").unwrap_or(usual.content_cache),
            registry_config: path_in("HELM_REGISTRY_CONFIG").unwrap_or(usual.registry_config),
            docker_config: Some(docker.join("config.json")),
            use_platform_credential_helper: true,
            proxies: Proxies::from_env(),
            ..usual
        }
    }
}

/// The folder in which Helm keeps its plugins and starters.
pub fn data_folder() -> PathBuf {
    helm_folder("DATA", ".local/share", "Library", "APPDATA")
}

fn helm_folder(role: &str, unix: &str, macos: &str, windows_variable: &str) -> PathBuf {
    let platform = || match env::consts::OS {
        "windows" => path_in(windows_variable).unwrap_or_else(home),
        "macos" => home().join(macos),
        _ => home().join(unix),
    };
    path_in(&format!("HELM_{role}_HOME")).unwrap_or_else(|| {
        let base = path_in(&format!("XDG_{role}_HOME")).unwrap_or_else(platform);
        base.join("helm")
    })
}

fn home() -> PathBuf {
    env::home_dir().unwrap_or_default()
}

fn path_in(variable: &str) -> Option<PathBuf> {
    let value = env::var_os(variable)?;
    (!value.is_empty()).then(|| value.into())
}
