//! The flags that `helm template` shares with `helm install`.

use anyhow::ensure;

// Those that cannot change the output are accepted, and those that need a cluster are refused.
#[derive(clap::Args)]
#[group(skip)]
pub struct InstallOnlyFlags {
    #[arg(long, hide = true, aliases = ["rollback-on-failure", "wait-for-jobs", "create-namespace", "replace",
          "force", "force-replace", "force-conflicts", "take-ownership", "disable-openapi-validation",
          "render-subchart-notes", "hide-notes", "skip-crds"])]
    atomic: bool,
    #[arg(short, long, hide = true, aliases = ["timeout", "description"])]
    labels: Vec<String>,
    #[arg(long, hide = true, alias = "server-side", num_args = 0..=1, require_equals = true)]
    wait: Vec<String>,

    #[arg(long, hide = true, num_args = 0..=1, require_equals = true,
          value_parser = ["client", "server", "none", "true", "false"])]
    dry_run: Option<String>,
    #[arg(long, hide = true)]
    validate: bool,
    #[arg(long, hide = true)]
    enable_dns: bool,
}

impl InstallOnlyFlags {
    pub fn refuse_those_that_need_a_network(&self) -> anyhow::Result<()> {
        ensure!(
            !self.validate && self.dry_run.as_deref() != Some("server"),
            "--validate and --dry-run=server need a cluster, and render contacts none: use `render check`, \
             and describe the cluster with --kube-version, --api-versions and --lookup"
        );
        ensure!(
            !self.enable_dns,
            "--enable-dns is not supported, because a render uses no network: pass the address with --set"
        );
        Ok(())
    }
}
