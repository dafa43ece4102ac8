//! Stored registry credentials, in the format of Docker's `config.json`.

use std::path::Path;

use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};
use serde_json::{Map, Value, json};

use super::helper::Helper;
use crate::files::{self, LockedSettings};
use crate::{Credentials, Error, Result, Settings};

/// Helm's credentials for a registry, or else Docker's.
pub(super) fn find(settings: &Settings, host: &str) -> Result<Option<Credentials>> {
    for path in
        [Some(&settings.registry_config), settings.docker_config.as_ref()].into_iter().flatten()
    {
        let config = Config::read(path)?;
        let found = match config.helper(host) {
            Some(helper) => helper.get(server_key(host))?,
            None => config.credentials(host),
        };
        if found.is_some() {
            return Ok(found);
        }
    }
    Ok(None)
}

pub(super) fn store(settings: &Settings, host: &str, credentials: &Credentials) -> Result<()> {
    let file = LockedSettings::acquire(&settings.registry_config)?;
    let mut config = Config::read(&settings.registry_config)?;
    if let Some(helper) = config.helper(host) {
        return helper.store(server_key(host), credentials);
    }
    let mut entry = config.take(host);
    entry.retain(|key, _| !SECRET_KEYS.contains(&key.as_str()));
    match credentials.username.as_str() {
        "" => entry.insert("identitytoken".into(), json!(credentials.password)),
        _ => entry.insert("auth".into(), json!(credentials.encoded())),
    };
    config.auths.insert(server_key(host).into(), entry.into());
    file.write(&config.to_json()?)
}

pub(super) fn erase(settings: &Settings, host: &str) -> Result<()> {
    let file = LockedSettings::acquire(&settings.registry_config)?;
    let mut config = Config::read(&settings.registry_config)?;
    if let Some(helper) = config.helper(host) {
        return helper.erase(server_key(host));
    }
    config.take(host);
    file.write(&config.to_json()?)
}

const SECRET_KEYS: [&str; 5] = ["auth", "username", "password", "identitytoken", "registrytoken"];

#[derive(Default, Serialize)]
struct Config {
    auths: Map<String, Value>,
    #[serde(flatten)]
    rest: Map<String, Value>,
}

impl Config {
    fn read(path: &Path) -> Result<Self> {
        let bytes = files::read_optional(path)?.unwrap_or_default();
        if bytes.trim_ascii().is_empty() {
            return Ok(Self::default());
        }
        let malformed = |reason: &str| Error::invalid(format!("{}: {reason}", path.display()));
        let parsed =
            serde_json::from_slice(&bytes).map_err(|error| malformed(&error.to_string()))?;
        let Value::Object(mut rest) = parsed else {
            return Err(malformed("it must be a JSON object"));
        };
        let auths = match rest.remove("auths") {
            None | Some(Value::Null) => Map::new(),
            Some(Value::Object(auths)) => auths,
            Some(_) => return Err(malformed("`auths` must be an object")),
        };
        Ok(Self { auths, rest })
    }

    fn helper(&self, host: &str) -> Option<Helper> {
        let own = self.rest.get("credHelpers").and_then(|all| all.get(server_key(host)));
        let name = own.or(self.rest.get("credsStore"))?.as_str()?;
        (!name.is_empty()).then(|| Helper::named(name))
    }

    fn credentials(&self, host: &str) -> Option<Credentials> {
        let spelled_otherwise = || self.auths.iter().find(|(key, _)| names_host(key, host));
        let exact = self.auths.get(server_key(host));
        let entry = exact.or_else(|| Some(spelled_otherwise()?.1))?;
        let text = |key| entry.get(key).and_then(Value::as_str).unwrap_or_default();
        Credentials::unless_empty("", text("identitytoken"))
            .or_else(|| Credentials::decode(text("auth")))
            .or_else(|| Credentials::unless_empty(text("username"), text("password")))
    }

    /// Removes the host under every spelling, and returns its entry.
    fn take(&mut self, host: &str) -> Map<String, Value> {
        let entry = self.auths.remove(server_key(host));
        self.auths.retain(|key, _| !names_host(key, host));
        match entry {
            Some(Value::Object(entry)) => entry,
            _ => Map::new(),
        }
    }

    fn to_json(&self) -> Result<Vec<u8>> {
        let mut json = Serializer::with_formatter(Vec::new(), PrettyFormatter::with_indent(b"\t"));
        self.serialize(&mut json).map_err(|error| Error::invalid(error.to_string()))?;
        Ok(json.into_inner())
    }
}

/// Docker Hub has several host names, and is filed under none of them.
fn server_key(host: &str) -> &str {
    match host {
        "docker.io" | "index.docker.io" | "registry-1.docker.io" => "https://index.docker.io/v1/",
        other => other,
    }
}

fn names_host(key: &str, host: &str) -> bool {
    server_key(host_of(key)) == server_key(host)
}

/// The host and port of an address that may have a scheme and a path.
pub(crate) fn host_of(address: &str) -> &str {
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    let authority = rest.split('/').next().unwrap_or_default();
    authority.rsplit('@').next().unwrap_or_default()
}
