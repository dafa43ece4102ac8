//! The client for repositories and registries, and the flags that every remote command shares.

use std::collections::HashMap;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, bail};
use chartwright_repo::{Access, ChartQuery, Client, Credentials, Event, Settings, Tls};
use indicatif::{MultiProgress, ProgressBar, ProgressStyle};

use crate::flags::GlobalFlags;

pub const HEADING: &str = "Repositories and registries";
const ANY_VERSION: &str = ">0.0.0-0";

// Which version of a remote chart, from where.
#[derive(Debug, clap::Args)]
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

// How to get into a server.
#[derive(Debug, clap::Args)]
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
#[derive(Debug, clap::Args)]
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
    #[arg(long, env = "RENDER_HTTP_TIMEOUT", value_name = "DURATION", value_parser = duration)]
    pub http_timeout: Option<Duration>,
}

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
        client(global, self.connection.http_timeout)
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

/// A client with Helm's settings that reports on standard error.
pub fn client(global: &GlobalFlags, timeout: Option<Duration>) -> Client {
    let mut settings = Settings::from_env();
    for (setting, flag) in [
        (&mut settings.repository_config, &global.repository_config),
        (&mut settings.repository_cache, &global.repository_cache),
        (&mut settings.content_cache, &global.content_cache),
        (&mut settings.registry_config, &global.registry_config),
    ] {
        if let Some(path) = flag {
            setting.clone_from(path);
        }
    }
    settings.helm_version = global.helm_version();
    settings.timeout = timeout.unwrap_or(settings.timeout);
    let progress = Progress::default();
    Client::new(settings).observed_by(move |event| progress.show(event))
}

/// Reads `90s` or `2m30s`.
pub fn duration(text: &str) -> anyhow::Result<Duration> {
    let signed: jiff::SignedDuration =
        text.parse().ok().context("expected a duration such as 90s")?;
    let duration = Duration::try_from(signed).ok().filter(|duration| !duration.is_zero());
    duration.context("it must be more than zero")
}

/// The password from standard input, from the flag, or else from the person at the terminal.
pub fn password(flag: Option<String>, from_stdin: bool) -> anyhow::Result<String> {
    if from_stdin {
        let text = io::read_to_string(io::stdin()).context("cannot read the password")?;
        return Ok(text.trim_end_matches(['\r', '\n']).to_owned());
    }
    if let Some(password) = flag {
        return Ok(password);
    }
    let mut terminal = console::Term::stderr();
    if !io::stdin().is_terminal() || !terminal.is_term() {
        bail!("a password is needed: give it with --password-stdin");
    }
    write!(terminal, "Password: ")?;
    terminal.read_secure_line().context("cannot read the password")
}

/// A bar for each download, which is drawn only on a terminal.
#[derive(Default)]
struct Progress {
    screen: MultiProgress,
    bars: Mutex<HashMap<String, ProgressBar>>,
}

impl Progress {
    fn show(&self, event: Event<'_>) {
        let mut bars = self.bars.lock().unwrap_or_else(PoisonError::into_inner);
        match event {
            Event::Receiving { url, received, total } => {
                let bar = bars.entry(url.to_owned()).or_insert_with(|| self.bar(url, total));
                bar.set_position(received);
            }
            Event::Received { url } => {
                bars.remove(url).iter().for_each(ProgressBar::finish_and_clear)
            }
            Event::Retrying { reason } => self.say(format_args!("warning: {reason}; trying again")),
            Event::Pulled { reference, digest } => {
                self.say(format_args!("Pulled: {reference}\nDigest: {digest}"))
            }
            _ => {}
        }
    }

    fn bar(&self, url: &str, total: Option<u64>) -> ProgressBar {
        let template = match total {
            Some(_) => "{bar:24} {bytes:>10} of {total_bytes}  {wide_msg}",
            None => "{spinner} {bytes:>10}  {wide_msg}",
        };
        let style =
            ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = self.screen.add(ProgressBar::new(total.unwrap_or(0)));
        bar.with_style(style).with_message(url.to_owned())
    }

    fn say(&self, line: std::fmt::Arguments<'_>) {
        self.screen.suspend(|| writeln!(io::stderr(), "{line}")).ok();
    }
}
