//! The keys that say how to render, which a suite and its jobs both have.

use std::path::Path;
use std::sync::Arc;

use chartwright::internal::KubeVersionInternals;
use chartwright::{KubeVersion, Values};
use chartwright_yaml::fields::{Field, Fields, Result};
use chartwright_yaml::{Origin, TreeOptions};

use super::inputs::values_in;
use super::post_renderer::PostRenderer;
use super::provider::FakeCluster;
use super::{Reader, set};
use crate::yaml;

/// The placeholder for the name of a release that a suite does not name.
pub(crate) const RELEASE_NAME: &str = "RELEASE-NAME";
/// The same for its namespace.
pub(crate) const NAMESPACE: &str = "NAMESPACE";

#[derive(Clone, Default)]
pub(crate) struct Setup {
    /// The values of files, weakest first. All are weaker than `sets`.
    pub(super) files: Vec<Values>,
    sets: Vec<Values>,
    pub release_name: Option<String>,
    pub namespace: Option<String>,
    pub revision: usize,
    pub upgrade: bool,
    major_version: Option<String>,
    minor_version: Option<String>,
    pub api_versions: Vec<String>,
    pub chart_version: Option<String>,
    pub app_version: Option<String>,
    pub cluster: Arc<FakeCluster>,
    pub post_renderer: Option<PostRenderer>,
}

impl Setup {
    pub fn values(&self) -> Values {
        let layers = self.files.iter().chain(&self.sets).cloned();
        layers.reduce(Values::merge).unwrap_or_default()
    }

    pub fn namespace(&self) -> &str {
        self.namespace.as_deref().unwrap_or(NAMESPACE)
    }

    /// The placeholders that the job does not replace.
    pub fn placeholders(&self) -> Vec<&'static str> {
        let unset = [(&self.release_name, RELEASE_NAME), (&self.namespace, NAMESPACE)];
        unset.into_iter().filter_map(|(given, word)| given.is_none().then_some(word)).collect()
    }

    pub fn kube_version(&self) -> chartwright::Result<KubeVersion> {
        let major = self.major_version.as_deref().unwrap_or("1");
        let minor = self.minor_version.as_deref().unwrap_or("20");
        KubeVersion::as_written(major, minor)
    }
}

impl Reader<'_> {
    /// Applies a suite's or a job's keys to `setup`.
    pub fn setup(&self, fields: &Fields<'_>, mut setup: Setup) -> Result<Setup> {
        setup.files.extend(fields.list("values", |name| self.values_named(name))?);
        if let Some(set) = fields.optional("set", Field::fields)? {
            for entry in set.entries {
                setup.sets.push(self.assignment(entry)?);
            }
        }
        self.release(fields, &mut setup)?;
        self.capabilities(fields, &mut setup)?;
        if let Some(chart) = self.section(fields, "chart", &["version", "appVersion"])? {
            setup.chart_version = chart.text("version")?.or(setup.chart_version);
            setup.app_version = chart.text("appVersion")?.or(setup.app_version);
        }
        if let Some(provider) =
            self.section(fields, "kubernetesProvider", &["scheme", "objects"])?
        {
            Arc::make_mut(&mut setup.cluster).add(&provider, self)?;
        }
        if let Some(command) = self.section(fields, "postRenderer", &["cmd", "args"])? {
            setup.post_renderer = PostRenderer::read(&command)?.or(setup.post_renderer);
        }
        Ok(setup)
    }

    fn release(&self, fields: &Fields<'_>, setup: &mut Setup) -> Result<()> {
        let keys = ["name", "namespace", "revision", "upgrade"];
        let Some(release) = self.section(fields, "release", &keys)? else {
            return Ok(());
        };
        setup.release_name = release.text("name")?.or(setup.release_name.take());
        setup.namespace = release.text("namespace")?.or(setup.namespace.take());
        // As in helm-unittest, 0 and false do not override the suite's setting.
        let revision = release.optional("revision", Field::count)?;
        setup.revision = revision.filter(|&it| it > 0).unwrap_or(setup.revision);
        setup.upgrade |= release.flag("upgrade")?;
        Ok(())
    }

    fn capabilities(&self, fields: &Fields<'_>, setup: &mut Setup) -> Result<()> {
        let keys = ["majorVersion", "minorVersion", "apiVersions"];
        let Some(given) = self.section(fields, "capabilities", &keys)? else {
            return Ok(());
        };
        setup.major_version = given.text("majorVersion")?.or(setup.major_version.take());
        setup.minor_version = given.text("minorVersion")?.or(setup.minor_version.take());
        if given.written("apiVersions").is_some_and(|it| it.node.is_null()) {
            setup.api_versions.clear();
        }
        setup.api_versions.extend(given.texts("apiVersions")?);
        Ok(())
    }

    fn values_named(&self, name: Field<'_>) -> Result<Values> {
        let inputs = self.chart.inputs;
        let file = inputs.files.values_named(&self.source.file, Path::new(name.text()?));
        file.and_then(|file| inputs.values(&file, self.scope())).map_err(|why| name.error(why))
    }

    fn assignment(&self, entry: Field<'_>) -> Result<Values> {
        let value = yaml::tree(entry.node, TreeOptions::new().source(0));
        let origin = Origin::new(0, entry.offset() as u32);
        let nested = set::nest(entry.name, value, origin).map_err(|why| entry.error(why))?;
        values_in(self.source, self.scope().nest(nested)).map_err(|why| entry.error(why))
    }
}
