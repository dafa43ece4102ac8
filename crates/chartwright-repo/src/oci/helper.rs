//! Docker's credential helpers: programs named `docker-credential-NAME`.

use std::process::Command;

use chartwright::{Cancellation, pipe_through};
use serde::{Deserialize, Serialize};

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

impl Helper {
    pub(super) fn named(name: &str) -> Self {
        let program = format!("docker-credential-{name}");
        Self { program }
    }

    pub(super) fn get(&self, server: &str) -> Result<Option<Credentials>> {
        let Some(answer) = self.run("get", server)? else {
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
        self.run("store", &serde_json::json!(record).to_string())?;
        Ok(())
    }

    pub(super) fn erase(&self, server: &str) -> Result<()> {
        self.run("erase", server).map(drop)
    }

    /// The helper's answer, or nothing if it does not know the server.
    fn run(&self, action: &str, input: &str) -> Result<Option<Vec<u8>>> {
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
            complaint if complaint.contains("credentials not found") => Ok(None),
            "" => Err(self.failure(&output.status.to_string())),
            complaint => Err(self.failure(complaint)),
        }
    }

    fn failure(&self, reason: &str) -> Error {
        let message = format!("the credential helper {} failed: {reason}", self.program);
        Error::new(ErrorKind::Io, message)
    }
}
