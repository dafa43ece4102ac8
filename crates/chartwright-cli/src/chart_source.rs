//! Loads the chart, or reads the file, that an argument names.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, ensure};
use chartwright::{Chart, Loader};
use chartwright_check::Adjustment;
use chartwright_repo::{Access, ChartQuery, Client, Refresh, redact};

use crate::flags::{GlobalFlags, LimitFlags};
use crate::network::{AccessFlags, HEADING, QueryFlags};

/// The files that arguments have named so far, which no output may replace.
static FILES_READ: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

// The flags that say where charts and files come from.
#[derive(clap::Args)]
#[group(skip)]
pub struct SourceFlags {
    #[command(flatten)]
    query: QueryFlags,
    #[command(flatten)]
    pub remote: RemoteFlags,
}

// The same without the choice of a version, for commands that take many charts.
#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = HEADING)]
pub struct RemoteFlags {
    /// Run `dependency update` first if a dependency is missing
    #[arg(long)]
    dependency_update: bool,
    /// Follow a values schema's `$ref` to a URL or to a file outside the chart
    #[arg(long)]
    allow_remote_schemas: bool,
    #[command(flatten)]
    pub access: AccessFlags,
}

impl SourceFlags {
    /// Whether a CHART argument is a folder, and not the name of a remote chart.
    pub fn is_folder(&self, reference: &str) -> bool {
        let path = Path::new(reference);
        self.query.query(reference).is_local(path) && path.is_dir()
    }

    /// Whether it is a folder that is no chart, and so one to search for charts.
    pub fn is_folder_of_charts(&self, reference: &str) -> bool {
        self.is_folder(reference)
            && Path::new(reference).join("Chart.yaml").symlink_metadata().is_err()
    }

    /// The chart that a CHART argument names.
    pub fn load(
        &self,
        reference: &str,
        loader: &Loader,
        global: &GlobalFlags,
    ) -> anyhow::Result<Chart> {
        self.load_from(reference, None, None, loader, global)
    }

    /// The same, with another repository or version than the flags give.
    pub fn load_from(
        &self,
        reference: &str,
        repository: Option<&str>,
        version: Option<&str>,
        loader: &Loader,
        global: &GlobalFlags,
    ) -> anyhow::Result<Chart> {
        let query = self.query.query(reference);
        let query = repository.into_iter().fold(query, ChartQuery::in_repository);
        let query = version.into_iter().fold(query, ChartQuery::version);
        self.remote.load(&query, Path::new(reference), loader, global)
    }
}

impl RemoteFlags {
    /// The chart at `path` if there is one, or else the one that `query` asks for.
    pub fn load(
        &self,
        query: &ChartQuery,
        path: &Path,
        loader: &Loader,
        global: &GlobalFlags,
    ) -> anyhow::Result<Chart> {
        let access = self.access.access()?;
        if let Some(chart) = load_builtin(query.reference(), loader) {
            return chart;
        }
        if !query.is_local(path)
            && let Some(archive) =
                self.access.client(global).fetch_unless_local(query, path, &access)?
        {
            return Ok(loader.load_archive(archive.bytes())?);
        }
        self.fetch_missing_dependencies(path, loader, global)?;
        Ok(loader.load(path)?)
    }

    /// For a command whose charts may come from any host.
    pub fn refuse_credentials(&self) -> anyhow::Result<()> {
        ensure!(
            self.access.credentials().is_none(),
            "--username and --password name no host: store them with `render repo add` or `render registry login`"
        );
        Ok(())
    }

    /// Does what `--dependency-update` asks for.
    pub fn fetch_missing_dependencies(
        &self,
        chart: &Path,
        loader: &Loader,
        global: &GlobalFlags,
    ) -> anyhow::Result<()> {
        if self.dependency_update
            && chart.is_dir()
            && loader.load(chart)?.check_dependencies().is_err()
        {
            let (client, access) = (self.access.client(global), self.access.access()?);
            client.with_loader(loader.clone()).update_dependencies(
                chart,
                &access,
                Refresh::Always,
            )?;
        }
        Ok(())
    }

    /// For values files and schemas, which the chart's credentials are not meant for.
    pub fn anonymous_client(&self, global: &GlobalFlags) -> (Client, Access) {
        (self.access.client(global), self.access.anonymous())
    }

    /// The content of a file, a URL, or `-` for standard input.
    pub fn read(&self, reference: &str, global: &GlobalFlags) -> anyhow::Result<Vec<u8>> {
        if reference.starts_with("http://") || reference.starts_with("https://") {
            let (client, access) = self.anonymous_client(global);
            return Ok(client.fetch_file(reference, &access)?);
        }
        read_local(reference)
    }

    /// Applies to a release these flags, the limits and the namespace.
    pub fn adjustment(&self, limits: &LimitFlags, global: &GlobalFlags) -> Adjustment {
        let (deadline, limits) = (limits.deadline(), limits.limits());
        let namespace = global.namespace().unwrap_or("default").to_owned();
        let network = self.allow_remote_schemas.then(|| Arc::new(self.anonymous_client(global)));
        Adjustment::new(move |release| {
            let release = release
                .namespace(&namespace)
                .system_time_zone(true)
                .limits(limits)
                .cancellation(deadline.clone());
            match network.clone() {
                Some(network) => release.schema_loader(move |url| {
                    let (client, access) = &*network;
                    Ok(match url.strip_prefix("file://") {
                        Some(path) => read_file(path)?,
                        None => client.fetch_file(url, access)?,
                    })
                }),
                None => release,
            }
        })
    }
}

/// The chart, if the reference starts with `builtin:`.
pub fn load_builtin(reference: &str, loader: &Loader) -> Option<anyhow::Result<Chart>> {
    let name = reference.strip_prefix("builtin:")?;
    let archive = chartwright_charts::archive(name).with_context(|| {
        let names = chartwright_charts::NAMES.join(" and ");
        format!("no chart {name:?} is built in, only {names}")
    });
    Some(archive.and_then(|it| Ok(loader.clone().label(reference).load_archive(it)?)))
}

/// Reads a file, and adds it to [`files_read`].
pub fn read_file(path: &str) -> io::Result<Vec<u8>> {
    FILES_READ.lock().unwrap_or_else(PoisonError::into_inner).push(path.into());
    fs::read(path)
}

pub fn files_read() -> Vec<PathBuf> {
    FILES_READ.lock().unwrap_or_else(PoisonError::into_inner).clone()
}

/// The content of a file, or of standard input for `-`.
pub fn read_local(path: &str) -> anyhow::Result<Vec<u8>> {
    if path.trim() != "-" {
        return read_file(path).with_context(|| format!("cannot read {}", redact(path)));
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).context("cannot read standard input")?;
    Ok(bytes)
}
