//! The arguments that name a chart and describe a release of it.

use std::collections::HashMap;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use anyhow::{bail, ensure};
use chartwright::internal::{Overlay, name_from_template};
use chartwright::{Chart, KubeVersion, ReleaseBuilder, Values};
use chartwright_check::Adjustment;

use super::comma_list::CommaList;
use super::world::WorldFlags;
use super::{GlobalFlags, LimitFlags, ValuesFlags};
use crate::chart_source::SourceFlags;

/// What Helm calls a release that is only rendered, with `--generate-name` too.
pub const DEFAULT_NAME: &str = "release-name";

// `[NAME] CHART`.
#[derive(clap::Args)]
#[group(skip)]
pub struct ChartArguments {
    /// The release's name [default: release-name], then the chart: a folder, a .tgz, builtin:consul,
    /// builtin:catalog, REPO/NAME or a URL
    #[arg(value_name = "[NAME] CHART", help_heading = None)]
    pub words: Vec<String>,
}

// Everything that decides what a chart renders to.
#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Release")]
pub struct ReleaseFlags {
    /// The version of Kubernetes to render for [default: that of the matched Helm]
    #[arg(long, value_name = "VERSION")]
    kube_version: Option<String>,

    /// An API that the cluster has besides the built-in ones: group/version or group/version/Kind
    #[arg(short, long, value_name = "API")]
    api_versions: Vec<CommaList>,

    /// Render for an upgrade rather than an install
    #[arg(long)]
    is_upgrade: bool,

    /// Do not hold the values against values.schema.json
    #[arg(long)]
    skip_schema_validation: bool,

    /// A template that gives the release's name
    #[arg(long, value_name = "TEMPLATE")]
    name_template: Option<String>,

    /// Leave NAME out; as in Helm, the release is still called release-name
    #[arg(short, long)]
    generate_name: bool,

    #[command(flatten)]
    world: WorldFlags,
    #[command(flatten)]
    values: ValuesFlags,
    #[command(flatten)]
    pub source: SourceFlags,
    #[command(flatten)]
    pub limits: LimitFlags,

    /// The files of values by their arguments, since a pipe cannot be read again.
    #[arg(skip)]
    read: Mutex<HashMap<String, Vec<u8>>>,
}

impl ReleaseFlags {
    /// Loads the chart and the values, and applies every flag.
    pub fn prepare(
        &self,
        arguments: &ChartArguments,
        global: &GlobalFlags,
    ) -> anyhow::Result<ReleaseBuilder> {
        let (name, reference) = self.name_and_chart(arguments)?;
        let chart = self.source.load(reference, &self.limits.loader(), global)?;
        self.describe(&chart, &name, self.values(global)?, global)
    }

    /// The values of `-f` and the `--set` family.
    pub fn values(&self, global: &GlobalFlags) -> anyhow::Result<Values> {
        self.read_values(&self.values, global)
    }

    /// The values of other such flags.
    pub fn read_values(&self, flags: &ValuesFlags, global: &GlobalFlags) -> anyhow::Result<Values> {
        flags.read(global.helm_version(), self.limits.limits(), |it| self.read_and_keep(it, global))
    }

    /// The [`values`](Self::values), with other texts for some files. Nothing is read twice, since
    /// it may be a pipe.
    pub fn values_with(&self, overlay: &Overlay, global: &GlobalFlags) -> anyhow::Result<Values> {
        self.values.read(global.helm_version(), self.limits.limits(), |reference| {
            let kept = || self.read.lock().ok()?.get(reference).cloned();
            let text = overlay.get(Path::new(reference)).map(<[u8]>::to_vec).or_else(kept);
            text.map_or_else(|| self.read_and_keep(reference, global), Ok)
        })
    }

    fn read_and_keep(&self, reference: &str, global: &GlobalFlags) -> anyhow::Result<Vec<u8>> {
        let text = self.source.remote.read(reference, global)?;
        let mut read = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        read.insert(reference.to_owned(), text.clone());
        Ok(text)
    }

    /// The files that `-f` names.
    pub fn values_files(&self) -> impl Iterator<Item = &Path> {
        self.values.files().map(Path::new).filter(|it| it.is_file() && !it.starts_with("/dev"))
    }

    /// Applies every flag but those that give the chart and the values.
    pub fn describe(
        &self,
        chart: &Chart,
        name: &str,
        values: Values,
        global: &GlobalFlags,
    ) -> anyhow::Result<ReleaseBuilder> {
        let mut release = chart.release(name).helm_version(global.helm_version()).values(values);
        if let Some(version) = self.kube_version()? {
            release = release.kube_version(version);
        }
        Ok(self.adjustment(global)?.apply(release))
    }

    /// Applies every flag but those that give the chart, the values and the versions.
    pub fn adjustment(&self, global: &GlobalFlags) -> anyhow::Result<Adjustment> {
        let remote = &self.source.remote;
        let world = self.world.adjustment(|it| remote.read(it, global))?;
        let limits = remote.adjustment(&self.limits, global);
        let apis = Vec::from_iter(self.api_versions().map(str::to_owned));
        let (is_upgrade, skips_schema) = (self.is_upgrade, self.skip_schema_validation);
        Ok(Adjustment::new(move |release| {
            let release = release.api_versions(&apis).upgrade(is_upgrade);
            limits.apply(world.apply(release.skip_schema_validation(skips_schema)))
        }))
    }

    pub fn kube_version(&self) -> chartwright::Result<Option<KubeVersion>> {
        kube_version(self.kube_version.as_deref())
    }

    pub fn api_versions(&self) -> impl Iterator<Item = &str> {
        CommaList::items(&self.api_versions)
    }

    pub fn name_and_chart<'w>(
        &self,
        arguments: &'w ChartArguments,
    ) -> anyhow::Result<(String, &'w str)> {
        let template = self.name_template.as_deref().filter(|it| !it.is_empty());
        match (&arguments.words[..], template) {
            ([], _) => bail!("name a chart: a folder, a .tgz, builtin:consul, REPO/NAME or a URL"),
            ([chart], Some(template)) => Ok((name_from_template(template)?, chart)),
            ([chart], None) => Ok((DEFAULT_NAME.into(), chart)),
            ([name, chart], _) => {
                ensure!(template.is_none(), "give either NAME or --name-template");
                ensure!(!self.generate_name, "give either NAME or --generate-name");
                Ok((name.clone(), chart))
            }
            ([_, _, extra, ..], _) => bail!("unexpected argument `{extra}` after NAME and CHART"),
        }
    }
}

/// The value of `--kube-version`, which Helm's clients leave empty for the default.
pub fn kube_version(flag: Option<&str>) -> chartwright::Result<Option<KubeVersion>> {
    flag.filter(|it| !it.is_empty()).map(str::parse).transpose()
}
