//! Stored registry credentials, in the format of Docker's `config.json`.

use std::path::Path;

use serde::Serialize;
use serde_json::ser::{PrettyFormatter, Serializer};
use serde_json::{Map, Value, json};

use super::helper::{self, Helper};
use crate::files::{self, LockedSettings};
use crate::http::address::host_of;
use crate::{Credentials, Error, ErrorKind, Result, Settings};

/// What is known for one registry. A token that is not there is empty.
#[derive(Default)]
pub(super) struct Login {
    pub password: Option<Credentials>,
    /// Traded for an access token at the registry's token service.
    pub identity_token: String,
    /// An access token, sent to the registry as it is.
    pub registry_token: String,
}

impl Login {
    pub(super) fn is_empty(&self) -> bool {
        self.password.is_none() && self.identity_token.is_empty() && self.registry_token.is_empty()
    }
}

impl From<Credentials> for Login {
    fn from(credentials: Credentials) -> Self {
        match credentials.username.is_empty() {
            true => Self { identity_token: credentials.password, ..Self::default() },
            false => Self { password: Some(credentials), ..Self::default() },
        }
    }
}

/// Helm's credentials for a registry, or else Docker's.
pub(super) fn find(settings: &Settings, host: &str) -> Result<Login> {
    for path in
        [Some(&settings.registry_config), settings.docker_config.as_ref()].into_iter().flatten()
    {
        let config = Config::read(path)?;
        let found = match config.helper(host) {
            Some(helper) => helper.get(server_key(host))?.map(Login::from).unwrap_or_default(),
            None => config.login(host).map_err(|error| error.within(path.display()))?,
        };
        if !found.is_empty() {
            return Ok(found);
        }
    }
    Ok(Login::default())
}

pub(super) fn store(settings: &Settings, host: &str, credentials: &Credentials) -> Result<()> {
    let path = &settings.registry_config;
    let file = LockedSettings::acquire(path)?;
    let mut config = Config::read(path)?;
    if let Some(helper) = config.helper(host) {
        helper.store(server_key(host), credentials)?;
        return config.forget(host, file);
    }
    if settings.use_platform_credential_helper
        && config.is_unused()
        && let Some(name) = helper::of_platform()
    {
        Helper::named(name).store(server_key(host), credentials).map_err(|error| {
            let (path, setting) = (path.display(), json!({"credHelpers": {server_key(host): ""}}));
            let help = format!("to keep the password unencrypted in {path}, put {setting} there");
            error.help_if(ErrorKind::Io, help)
        })?;
        config.rest.insert("credsStore".into(), name.into());
        return file.write(&config.to_json()?);
    }
    let mut entry = config.take(host);
    entry.retain(|key, _| !SECRET_KEYS.contains(&key.to_ascii_lowercase().as_str()));
    match credentials.username.as_str() {
        "" => entry.insert("identitytoken".into(), json!(credentials.password)),
        _ => entry.insert("auth".into(), json!(credentials.encoded())),
    };
    config.auths.insert(server_key(host).into(), entry.into());
    file.write(&config.to_json()?)
}

pub(super) fn erase(settings: &Settings, host: &str) -> Result<()> {
    let file = LockedSettings::acquire(&settings.registry_config)?;
    let config = Config::read(&settings.registry_config)?;
    if let Some(helper) = config.helper(host) {
        helper.erase(server_key(host))?;
    }
    config.forget(host, file)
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

    /// Whether the file has no login and names no helper.
    fn is_unused(&self) -> bool {
        let helpers = self.rest.get("credHelpers").and_then(Value::as_object);
        self.auths.is_empty() && helpers.is_none_or(Map::is_empty)
    }

    fn login(&self, host: &str) -> Result<Login> {
        let spelled_otherwise = || self.auths.iter().find(|(key, _)| names_host(key, host));
        let entry = self.auths.get(server_key(host)).or_else(|| Some(spelled_otherwise()?.1));
        // Go, and so Docker and Helm, match JSON keys in any letter case.
        let text = |name: &str| {
            let mut fields = entry.and_then(Value::as_object).into_iter().flatten();
            let field = fields.find(|(key, _)| key.eq_ignore_ascii_case(name));
            field.and_then(|(_, value)| value.as_str()).unwrap_or_default()
        };
        let password = match text("auth") {
            "" => Credentials::unless_empty(text("username"), text("password")),
            encoded => {
                let decoded = Credentials::decode(encoded).ok_or_else(|| {
                    Error::invalid(format!("the `auth` of {host} is not USER:PASSWORD in Base64"))
                })?;
                Credentials::unless_empty(&decoded.username, &decoded.password)
            }
        };
        Ok(Login {
            password,
            identity_token: text("identitytoken").to_owned(),
            registry_token: text("registrytoken").to_owned(),
        })
    }

    /// Removes from the file any secret that it has for the host.
    fn forget(mut self, host: &str, file: LockedSettings) -> Result<()> {
        let before = self.auths.len();
        self.take(host);
        if self.auths.len() == before { Ok(()) } else { file.write(&self.to_json()?) }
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

/// Docker stores the login for all of Docker Hub's host names under one URL.
fn server_key(host: &str) -> &str {
    match host {
        "docker.io" | "index.docker.io" | "registry-1.docker.io" => "https://index.docker.io/v1/",
        other => other,
    }
}

fn names_host(key: &str, host: &str) -> bool {
    server_key(&host_of(key)) == server_key(host)
}
