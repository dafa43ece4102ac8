//! The flags that every command with a network shares.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use anyhow::bail;
use chartwright_repo::{Access, ChartQuery, Client, Credentials, Settings, Tls};

use super::{Fetcher, reporting, settings};
use crate::flags::GlobalFlags;

pub const HEADING: &str = "Repositories and registries";
pub const TIMEOUT_VARIABLE: &str = "RENDER_HTTP_TIMEOUT";
/// The constraint that pre-releases meet too.
const ANY_VERSION: &str = ">0.0.0-0";

// Which version of a remote chart, from where.
#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = HEADING)]
pub struct QueryFlags {
    /// The URL of the repository that has the chart
    #[arg(long, value_name = "URL")]
    repo: Option<String>,
    /// The chart's version, or a constraint such as ^1.2 [default: the newest release]
    #[arg(long, value_name = "CONSTRAINT")]
    version: Option<String>,
    /// Take pre-releases too, unless --version is given
    #[arg(long)]
    devel: bool,
}

// Credentials and connection settings.
#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = HEADING)]
pub struct AccessFlags {
    /// The user name for the repository or registry
    #[arg(long)]
    username: Option<String>,
    /// The password that goes with it
    #[arg(long, allow_hyphen_values = true)]
    password: Option<String>,
    /// Also send them to another host that the repository's index names
    #[arg(long)]
    pass_credentials: bool,
    /// Talk to OCI registries over HTTP
    #[arg(long)]
    plain_http: bool,
    /// Make no request: take what was fetched last from the cache
    #[arg(long)]
    offline: bool,
    #[command(flatten)]
    connection: ConnectionFlags,
    /// Refused: signatures are not verified
    #[arg(long, hide = true)]
    verify: bool,
    /// Has no effect without --verify
    #[arg(long, hide = true)]
    keyring: Option<PathBuf>,
}

// TLS and time-outs.
#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = HEADING)]
pub struct ConnectionFlags {
    /// Trust these certificates besides the system's
    #[arg(long, value_name = "FILE")]
    ca_file: Option<PathBuf>,
    /// Present this client certificate
    #[arg(long, value_name = "FILE")]
    cert_file: Option<PathBuf>,
    /// The key of the client certificate
    #[arg(long, value_name = "FILE")]
    key_file: Option<PathBuf>,
    /// Accept any server certificate
    #[arg(long, alias = "insecure")]
    insecure_skip_tls_verify: bool,
    /// How long one download may take [default: 2m]
    #[arg(long, env = TIMEOUT_VARIABLE, value_name = "DURATION")]
    pub http_timeout: Option<Timeout>,
}

/// An empty one, as from a variable that a CI job leaves blank, stands for the default.
#[derive(Clone, Copy, Debug)]
pub struct Timeout(pub(super) Option<Duration>);

impl QueryFlags {
    pub fn query(&self, reference: &str) -> ChartQuery {
        let version = self.version.as_deref().filter(|version| !version.is_empty());
        let version = version.or(self.devel.then_some(ANY_VERSION));
        ChartQuery::new(reference)
            .version(version.unwrap_or_default())
            .in_repository(self.repo.as_deref().unwrap_or_default())
    }
}

impl AccessFlags {
    pub fn access(&self) -> anyhow::Result<Access> {
        if self.verify {
            bail!(
                "--verify needs a keyring, which render does not read: fetch the chart with `render pull --prov` and run `helm verify` on it, or pin an OCI chart by its digest"
            );
        }
        let mut access = self.anonymous();
        access.credentials = self.credentials();
        access.pass_credentials = self.pass_credentials;
        Ok(access)
    }

    pub fn credentials(&self) -> Option<Credentials> {
        let [username, password] =
            [&self.username, &self.password].map(|text| text.as_deref().unwrap_or_default());
        (!username.is_empty() || !password.is_empty()).then(|| Credentials::new(username, password))
    }

    /// For values files and schemas, which the chart's credentials are not meant for.
    pub fn anonymous(&self) -> Access {
        let mut access = Access::default();
        access.plain_http = self.plain_http;
        access.tls = self.connection.tls();
        access
    }

    pub fn client(&self, global: &GlobalFlags) -> Client {
        reporting(self.settings(global), true)
    }

    /// For the sources of many releases, which get only the credentials stored for their hosts.
    pub fn fetcher(&self, global: &GlobalFlags) -> Fetcher {
        Fetcher { client: reporting(self.settings(global), false), access: self.anonymous() }
    }

    fn settings(&self, global: &GlobalFlags) -> Settings {
        let mut settings = settings(global, self.connection.http_timeout);
        settings.offline = self.offline;
        settings
    }
}

impl ConnectionFlags {
    pub fn tls(&self) -> Tls {
        let mut tls = Tls::default();
        tls.ca_file = self.ca_file.clone();
        tls.cert_file = self.cert_file.clone();
        tls.key_file = self.key_file.clone();
        tls.insecure = self.insecure_skip_tls_verify;
        tls
    }
}

impl FromStr for Timeout {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.is_empty() {
            return Ok(Self(None));
        }
        let signed = text.parse::<jiff::SignedDuration>().ok().filter(|it| it.is_positive());
        let signed = signed.ok_or("give a duration above zero, such as 90s or 2m30s")?;
        Ok(Self(Some(signed.unsigned_abs())))
    }
}
