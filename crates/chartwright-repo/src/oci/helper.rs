//! Docker's credential helpers: programs named `docker-credential-NAME`.

use std::env;
use std::process::Command;

use chartwright::Cancellation;
use chartwright::internal::pipe_through;
use chartwright_yaml::secrets::mask_text;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{Credentials, Error, ErrorKind, Result};

/// The user name that marks an identity token.
const TOKEN_USER: &str = "<token>";

pub(super) struct Helper {
    program: String,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default, rename_all = "PascalCase")]
struct Record {
    #[serde(rename = "ServerURL")]
    server: String,
    username: String,
    secret: String,
}

/// The name of the helper for this platform's keychain, if it is installed. Helm chooses the same.
pub(super) fn of_platform() -> Option<&'static str> {
    let name = match env::consts::OS {
        "macos" => "osxkeychain",
        "windows" => "wincred",
        "linux" if which::which("pass").is_ok() => "pass",
        "linux" => "secretservice",
        _ => return None,
    };
    which::which(Helper::named(name).program).is_ok().then_some(name)
}

impl Helper {
    pub(super) fn named(name: &str) -> Self {
        let program = format!("docker-credential-{name}");
        Self { program }
    }

    pub(super) fn get(&self, server: &str) -> Result<Option<Credentials>> {
        let Some(answer) = self.run("get", server, "")? else {
            return Ok(None);
        };
        let record: Record = serde_json::from_slice(&answer)
            .map_err(|_| self.failure("its answer is not the expected JSON"))?;
        let username = match record.username.as_str() {
            TOKEN_USER => "",
            name => name,
        };
        Ok(Credentials::unless_empty(username, &record.secret))
    }

    pub(super) fn store(&self, server: &str, credentials: &Credentials) -> Result<()> {
        let username = match credentials.username.as_str() {
            "" => TOKEN_USER,
            name => name,
        };
        let record = Record {
            server: server.to_owned(),
            username: username.to_owned(),
            secret: credentials.password.clone(),
        };
        let stored = self.run("store", &json!(record).to_string(), &credentials.password)?;
        stored.map(drop).ok_or_else(|| self.failure("it did not store the credentials"))
    }

    pub(super) fn erase(&self, server: &str) -> Result<()> {
        self.run("erase", server, "").map(drop)
    }

    /// The helper's answer, or nothing if it does not know the server.
    fn run(&self, action: &str, input: &str, secret: &str) -> Result<Option<Vec<u8>>> {
        // A name with a slash would run a program from the working folder.
        if self.program.contains(['/', '\\']) {
            return Err(self.failure("its name has a slash"));
        }
        let output = pipe_through(
            Command::new(&self.program).arg(action),
            input.as_bytes(),
            &Cancellation::new(),
        );
        let output = output.map_err(|error| self.failure(&error.to_string()))?;
        if output.status.success() {
            return Ok(Some(output.stdout));
        }
        match String::from_utf8_lossy(&output.stdout).trim() {
            message if message.contains("credentials not found") => Ok(None),
            // A helper may echo its input, or fail after it has printed a record.
            message if message.is_empty() || !secret.is_empty() && message.contains(secret) => {
                Err(self.failure(&output.status.to_string()))
            }
            message => Err(self.failure(&mask_text(message))),
        }
    }

    fn failure(&self, reason: &str) -> Error {
        let message = format!("the credential helper {} failed: {reason}", self.program);
        Error::new(ErrorKind::Io, message)
    }
}
