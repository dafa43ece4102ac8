//! Credentials and TLS settings for a server.

use std::fmt;
use std::path::PathBuf;

use data_encoding::BASE64;

/// Credentials and TLS settings for a repository or a registry. What is left unset comes from Helm's settings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Access {
    /// The user name and the password.
    pub credentials: Option<Credentials>,
    /// Also send the credentials to another host that the repository's index names.
    pub pass_credentials: bool,
    /// Certificates, and whether to verify the server's.
    pub tls: Tls,
    /// Talk to OCI registries over HTTP.
    pub plain_http: bool,
    /// Leaves the stored logins of registries unused.
    pub(crate) withhold_logins: bool,
}

impl Access {
    /// These settings, with the gaps filled from `stored`.
    pub(crate) fn or(&self, stored: &Self) -> Self {
        let file = |given: &Option<PathBuf>, stored: &Option<PathBuf>| {
            given.as_ref().or(stored.as_ref()).cloned()
        };
        let credentials = self.credentials.as_ref().or(stored.credentials.as_ref());
        Self {
            credentials: credentials.cloned(),
            pass_credentials: self.pass_credentials || stored.pass_credentials,
            tls: Tls {
                ca_file: file(&self.tls.ca_file, &stored.tls.ca_file),
                cert_file: file(&self.tls.cert_file, &stored.tls.cert_file),
                key_file: file(&self.tls.key_file, &stored.tls.key_file),
                insecure: self.tls.insecure || stored.tls.insecure,
            },
            plain_http: self.plain_http,
            withhold_logins: self.withhold_logins,
        }
    }

    pub(crate) fn without_credentials(&self) -> Self {
        Self { credentials: None, ..self.clone() }
    }
}

/// TLS settings. All files are PEM.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Tls {
    /// Certificates to trust besides the system's.
    pub ca_file: Option<PathBuf>,
    /// The client's certificate.
    pub cert_file: Option<PathBuf>,
    /// The key of the client's certificate.
    pub key_file: Option<PathBuf>,
    /// Accept any certificate.
    pub insecure: bool,
}

/// A user name and a password. For a registry, a password without a name is an identity token.
#[derive(Clone, PartialEq, Eq)]
pub struct Credentials {
    pub(crate) username: String,
    pub(crate) password: String,
}

impl Credentials {
    /// Pairs a user name with a password.
    pub fn new(username: impl Into<String>, password: impl Into<String>) -> Self {
        Self { username: username.into(), password: password.into() }
    }

    pub(crate) fn unless_empty(username: &str, password: &str) -> Option<Self> {
        (!username.is_empty() || !password.is_empty()).then(|| Self::new(username, password))
    }

    pub(crate) fn encoded(&self) -> String {
        BASE64.encode(format!("{}:{}", self.username, self.password).as_bytes())
    }

    pub(crate) fn decode(encoded: &str) -> Option<Self> {
        // The `base64` command breaks long lines.
        let encoded = encoded.replace(['\r', '\n'], "");
        let pair = String::from_utf8(BASE64.decode(encoded.as_bytes()).ok()?).ok()?;
        let (username, password) = pair.split_once(':')?;
        Some(Self::new(username, password))
    }

    pub(crate) fn basic_header(&self) -> String {
        format!("Basic {}", self.encoded())
    }
}

/// Hides the user name too, which some servers take a token in.
impl fmt::Debug for Credentials {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Credentials").finish_non_exhaustive()
    }
}
