//! Flags that every command takes, before or after its name.

use std::path::PathBuf;

use chartwright::HelmVersion;

/// Flags that every command takes.
#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Global options")]
pub struct GlobalFlags {
    /// The major version of Helm to match [default: 4]
    #[arg(long = "helm-version", global = true, env = "RENDER_HELM_VERSION", value_name = "3|4",
          value_parser = parse_helm_version)]
    pub chosen_helm: Option<HelmVersion>,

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
        value_name = "FILE",
        hide_short_help = true
    )]
    pub repository_config: Option<PathBuf>,

    /// The folder of cached repository indexes [default: Helm's]
    #[arg(
        long,
        global = true,
        env = "HELM_REPOSITORY_CACHE",
        value_name = "DIR",
        hide_short_help = true
    )]
    pub repository_cache: Option<PathBuf>,

    /// The folder of cached charts [default: Helm's]
    #[arg(
        long,
        global = true,
        env = "HELM_CONTENT_CACHE",
        value_name = "DIR",
        hide_short_help = true
    )]
    pub content_cache: Option<PathBuf>,

    /// The file of registry credentials [default: Helm's]
    #[arg(
        long,
        global = true,
        env = "HELM_REGISTRY_CONFIG",
        value_name = "FILE",
        hide_short_help = true
    )]
    pub registry_config: Option<PathBuf>,

    /// When messages have colour
    #[arg(long, alias = "colour", global = true, value_name = "WHEN", default_value = "auto")]
    color: Color,

    // Helm's clients pass these to every command. No cluster is contacted, so they change nothing.
    #[arg(long, global = true, hide = true, aliases = ["kubeconfig", "kube-apiserver", "kube-as-group",
          "kube-as-user", "kube-ca-file", "kube-tls-server-name", "kube-token", "burst-limit", "qps"])]
    kube_context: Vec<String>,
    #[arg(long, global = true, hide = true)]
    kube_insecure_skip_tls_verify: bool,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Color {
    Auto,
    #[value(alias = "true")]
    Always,
    #[value(alias = "false")]
    Never,
}

impl GlobalFlags {
    pub fn helm_version(&self) -> HelmVersion {
        self.chosen_helm.unwrap_or_default()
    }

    pub fn apply_color(&self) {
        match self.color {
            Color::Auto => {}
            Color::Always => anstream::ColorChoice::Always.write_global(),
            Color::Never => anstream::ColorChoice::Never.write_global(),
        }
    }
}

fn parse_helm_version(text: &str) -> Result<HelmVersion, &'static str> {
    match text {
        "3" => Ok(HelmVersion::V3),
        "4" => Ok(HelmVersion::V4),
        _ => Err("give 3 or 4"),
    }
}
