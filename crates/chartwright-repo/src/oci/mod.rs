//! Charts in OCI registries.

mod artifact;
mod challenge;
mod helper;
mod logins;
mod manifest;
mod pull;
mod reference;
mod session;

pub use self::artifact::ArtifactQuery;
pub(crate) use self::reference::Reference;
use self::session::Session;
use crate::http::MIB;
use crate::http::address::host_of;
use crate::{Access, Client, Error, Result};

impl Client {
    /// Tries the credentials in `access` on a registry and, if it takes them, stores them: with
    /// the credential helper that the settings name, or else in the file of registry credentials.
    pub fn login(&self, registry: &str, access: &Access) -> Result<()> {
        let host = &host_of(registry);
        let Some(credentials) = &access.credentials else {
            return Err(Error::invalid("a login needs a password or a token"));
        };
        let accepted = Session::new(self, host, access)?.get("", "*/*", MIB);
        accepted.map_err(|error| error.within(format_args!("cannot log in to {host}")))?;
        logins::store(&self.settings, host, credentials)
    }

    /// Forgets the credentials of a registry.
    pub fn logout(&self, registry: &str) -> Result<()> {
        logins::erase(&self.settings, &host_of(registry))
    }
}
