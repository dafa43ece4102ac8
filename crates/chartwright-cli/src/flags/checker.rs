//! The flags that describe a cluster, and say which findings count.

use anyhow::{Context, anyhow, ensure};
use chartwright_check::{Checker, Cluster, Code};

use crate::chart_source::{read_file, read_local};

#[derive(clap::Args)]
pub struct CheckerFlags {
    /// A file of CRDs that the cluster has already
    #[arg(long, value_name = "FILE")]
    crds: Vec<String>,

    /// Place pods and bind claims on `minikube`, `kind`, `cloud`, or the cluster in a file
    /// from `kubectl get nodes,storageclasses,pv -o yaml`
    #[arg(long, value_name = "FILE|PRESET")]
    cluster: Option<String>,

    /// Leave out the findings with this code
    #[arg(long, value_name = "CODE", value_delimiter = ',')]
    allow: Vec<Code>,

    /// Treat warnings as errors
    #[arg(long)]
    deny_warnings: bool,
}

impl CheckerFlags {
    pub fn checker(&self) -> anyhow::Result<Checker> {
        let mut checker = Checker::new().deny_warnings(self.deny_warnings);
        for &code in &self.allow {
            checker = checker.allow(code);
        }
        for path in &self.crds {
            checker = checker.crds(path, read_manifests(path)?);
        }
        if let Some(name) = &self.cluster {
            checker = checker.cluster(cluster(name)?);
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
    Cluster::from_yaml(bytes).map_err(|error| anyhow!("{name}:{}: {}", error.line, error.message))
}

/// The content of a file, or of standard input for `-`.
pub fn read_manifests(path: &str) -> anyhow::Result<Vec<u8>> {
    let bytes = read_local(path)?;
    ensure!(
        path != "-" || !bytes.is_empty(),
        "standard input is empty: did the command before the pipe fail?"
    );
    Ok(bytes)
}
