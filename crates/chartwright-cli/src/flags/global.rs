//! Flags that every command takes, before or after its name.

use std::path::PathBuf;
use std::str::FromStr;
use std::sync::OnceLock;

use chartwright::HelmVersion;

// No doc comment: clap would show it as the description of each command.
#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Global options")]
pub struct GlobalFlags {
    /// The Helm to match: 4 (4.2.0), 3 (3.19.0), or a release from 3.19.0 to 3.21.4 or from 4.2.0
    /// to 4.2.4 [default: 4, but helm-unittest's for `test`]
    #[arg(long, global = true, env = "RENDER_HELM_VERSION", value_name = "VERSION")]
    helm_version: Option<HelmChoice>,

    /// The namespace of the release
    #[arg(short, long, global = true, env = "HELM_NAMESPACE")]
    namespace: Option<String>,

    /// Print the output even when it is not valid YAML
    #[arg(long, global = true)]
    pub debug: bool,

    #[command(flatten)]
    pub folders: FolderFlags,

    /// When messages have colour
    #[arg(long, alias = "colour", global = true, value_name = "WHEN", default_value = "auto")]
    color: Color,

    #[command(flatten)]
    _kube: KubeFlags,

    #[arg(skip)]
    helm_of_settings: OnceLock<HelmVersion>,
}

// Where Helm keeps its files. `Settings::from_env` reads the variables.
#[derive(clap::Args)]
#[group(skip)]
pub struct FolderFlags {
    /// The file of named chart repositories [default: HELM_REPOSITORY_CONFIG, or Helm's]
    #[arg(long, global = true, value_name = "FILE", hide_short_help = true)]
    pub repository_config: Option<PathBuf>,

    /// The folder of cached repository indexes [default: HELM_REPOSITORY_CACHE, or Helm's]
    #[arg(long, global = true, value_name = "DIR", hide_short_help = true)]
    pub repository_cache: Option<PathBuf>,

    /// The folder of cached charts [default: HELM_CONTENT_CACHE, or Helm's]
    #[arg(long, global = true, value_name = "DIR", hide_short_help = true)]
    pub content_cache: Option<PathBuf>,

    /// The file of registry credentials [default: HELM_REGISTRY_CONFIG, or Helm's]
    #[arg(long, global = true, value_name = "FILE", hide_short_help = true)]
    pub registry_config: Option<PathBuf>,
}

// Helm's clients pass these to every command. No cluster is contacted, so they change nothing.
#[derive(clap::Args)]
#[group(skip)]
struct KubeFlags {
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
        self.chosen_helm().unwrap_or_default()
    }

    pub fn chosen_helm(&self) -> Option<HelmVersion> {
        self.helm_version.and_then(|it| it.0).or(self.helm_of_settings.get().copied())
    }

    /// Lets the `helmVersion` of the settings stand in for the flag.
    pub fn fall_back_to(&self, helm: HelmVersion) {
        self.helm_of_settings.get_or_init(|| helm);
    }

    pub fn namespace(&self) -> Option<&str> {
        self.namespace.as_deref().filter(|name| !name.is_empty())
    }

    pub fn apply_color(&self) {
        match self.color {
            Color::Auto => {}
            Color::Always => anstream::ColorChoice::Always.write_global(),
            Color::Never => anstream::ColorChoice::Never.write_global(),
        }
    }
}

/// An empty one, as from a variable that a CI job leaves blank, stands for the default.
#[derive(Clone, Copy, Debug)]
struct HelmChoice(Option<HelmVersion>);

impl FromStr for HelmChoice {
    type Err = <HelmVersion as FromStr>::Err;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(Self(Some(text).filter(|text| !text.is_empty()).map(str::parse).transpose()?))
    }
}
