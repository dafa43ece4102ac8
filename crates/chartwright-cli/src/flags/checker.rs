//! The flags that describe a cluster, and say which findings count.

use std::path::Path;

use anyhow::{Context, anyhow};
use chartwright_check::{Checker, Cluster, Code, PodSecurity};

use super::GlobalFlags;
use super::custom_resources::CustomResourceFlags;
use crate::chart_source::{RemoteFlags, read_file};

// A struct that flattens another gets no group from clap.
#[derive(clap::Args)]
#[group(args = ["crds", "schema_location", "cluster", "pod_security", "allow", "deny_warnings"], multiple = true)]
pub struct CheckerFlags {
    #[command(flatten)]
    custom_resources: CustomResourceFlags,

    /// The cluster to admit and place the objects: `minikube`, `kind`, `cloud`, or a file from
    /// `kubectl get -o yaml` with its nodes, storage, namespaces, quotas or policies
    #[arg(long, value_name = "FILE|PRESET")]
    cluster: Option<String>,

    /// The Pod Security level of namespaces with no label for it: `privileged`, `baseline` or
    /// `restricted`, which may have a version, as in `restricted:v1.30`
    #[arg(long, value_name = "LEVEL")]
    pod_security: Option<PodSecurity>,

    /// Leave out the findings with this code
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    allow: Vec<Code>,

    /// Treat warnings as errors
    #[arg(long)]
    deny_warnings: bool,
}

impl CheckerFlags {
    /// The files and folders that these flags name.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.custom_resources.paths().chain(self.cluster.iter().map(Path::new))
    }

    pub fn checker(&self, remote: &RemoteFlags, global: &GlobalFlags) -> anyhow::Result<Checker> {
        let mut checker = Checker::new().deny_warnings(self.deny_warnings);
        for &code in &self.allow {
            checker = checker.allow(code);
        }
        checker = self.custom_resources.apply(checker, remote, global)?;
        if let Some(name) = &self.cluster {
            checker = checker.cluster(cluster(name)?);
        }
        if let Some(level) = self.pod_security {
            checker = checker.pod_security(level);
        }
        Ok(checker)
    }
}

fn cluster(name: &str) -> anyhow::Result<Cluster> {
    if let Some(preset) = Cluster::preset(name) {
        return Ok(preset);
    }
    let presets = Cluster::PRESETS.join(", ");
    let bytes = read_file(name)
        .with_context(|| format!("--cluster takes {presets} or a file, and cannot read {name}"))?;
    let cluster = Cluster::from_yaml(bytes).map(|it| it.named(name));
    cluster.map_err(|error| anyhow!("{name}:{}: {}", error.line, error.message))
}
