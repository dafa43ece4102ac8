//! Flags that every command takes, before or after its name.

use std::path::PathBuf;

/// Flags that every command takes.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Global options")]
pub struct GlobalFlags {
    /// The major version of Helm to match
    #[arg(long, global = true, env = "RENDER_HELM_VERSION", value_name = "3|4", default_value = "4",
          value_parser = clap::value_parser!(u8).range(3..=4))]
    pub helm_version: u8,

    /// The namespace of the release
    #[arg(short, long, global = true, env = "HELM_NAMESPACE")]
    pub namespace: Option<String>,

    /// Print the output even when it is not valid YAML
    #[arg(long, global = true)]
    pub debug: bool,

    /// The file of named chart repositories [default: Helm's]
    #[arg(
        long,
        global = true,
        env = "HELM_REPOSITORY_CONFIG",
        value_name = "FILE"
    )]
    pub repository_config: Option<PathBuf>,

    /// The folder of cached repository indexes [default: Helm's]
    #[arg(long, global = true, env = "HELM_REPOSITORY_CACHE", value_name = "DIR")]
    pub repository_cache: Option<PathBuf>,

    /// The file of registry credentials [default: Helm's]
    #[arg(long, global = true, env = "HELM_REGISTRY_CONFIG", value_name = "FILE")]
    pub registry_config: Option<PathBuf>,

    // Helm's clients pass these to every command. No cluster is contacted, so they change nothing.
    #[arg(long, global = true, hide = true)]
    kube_context: Option<String>,
    #[arg(long, global = true, hide = true)]
    kubeconfig: Option<PathBuf>,
}
