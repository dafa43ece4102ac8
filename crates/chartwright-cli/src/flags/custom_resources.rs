//! The flags that say where the schemas of custom resources are.

use std::io;
use std::path::Path;

use anyhow::Context;
use chartwright::Loader;
use chartwright_check::{Checker, SchemaLocations};
use chartwright_repo::{ChartQuery, ErrorKind, redact};

use super::{DEFAULT_NAME, GlobalFlags, read_manifest_files};
use crate::chart_source::RemoteFlags;

#[derive(clap::Args)]
pub struct CustomResourceFlags {
    /// CRDs that the cluster has already: a file, a folder or a chart
    #[arg(long, value_name = "PATH")]
    crds: Vec<String>,

    /// A folder or URL of JSON Schemas for custom resources, such as
    /// `schemas/{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json`
    #[arg(long, value_name = "TEMPLATE")]
    schema_location: Vec<String>,
}

impl CustomResourceFlags {
    /// Of a location, it is the folder before the first placeholder.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let folders = self.schema_location.iter().filter_map(|it| match it.split_once("{{") {
            Some((start, _)) => Some(start.rsplit_once('/')?.0),
            None => Some(it.as_str()),
        });
        self.crds.iter().map(String::as_str).chain(folders).map(Path::new)
    }

    pub fn apply(
        &self,
        mut checker: Checker,
        remote: &RemoteFlags,
        global: &GlobalFlags,
    ) -> anyhow::Result<Checker> {
        for reference in &self.crds {
            checker = with_crds(checker, reference, remote, global)?;
        }
        // The settings may add locations, which are fetched in the same way.
        let (client, access) = remote.anonymous_client(global);
        let download = move |url: &str| {
            client.fetch_cached_file(url, &access).map_err(|error| match error.kind() {
                ErrorKind::NotFound => io::ErrorKind::NotFound.into(),
                _ => io::Error::other(error),
            })
        };
        Ok(checker
            .schema_locations(SchemaLocations::new(&self.schema_location)?.download(download)))
    }
}

fn with_crds(
    checker: Checker,
    reference: &str,
    remote: &RemoteFlags,
    global: &GlobalFlags,
) -> anyhow::Result<Checker> {
    let path = Path::new(reference);
    let is_chart = path.join("Chart.yaml").is_file()
        || reference.ends_with(".tgz")
        || reference.starts_with("oci://");
    if !is_chart {
        let files = read_manifest_files(reference)?;
        return Ok(files
            .into_iter()
            .fold(checker, |checker, (name, text)| checker.crds(name, text)));
    }
    let crds = || {
        let chart = remote.load(&ChartQuery::new(reference), path, &Loader::new(), global)?;
        anyhow::Ok(
            checker.crds_of(&chart.release(DEFAULT_NAME).helm_version(global.helm_version()))?,
        )
    };
    crds().with_context(|| format!("cannot take the CRDs of {}", redact(reference)))
}
