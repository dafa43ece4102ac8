//! The settings of a release.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use chartwright_template::{CallerError, Host};

use crate::chart::{Parse, TemplateFile};
use crate::objects::{ChartOverrides, Cluster};
use crate::schema::SchemaLoader;
use crate::source::FIRST_EXTRA_SOURCE;
use crate::{
    Cancellation, Chart, HelmVersion, KubeVersion, Limits, LookupQuery, Source, SourceKind,
    Sources, Tree, Values,
};

type TemplateFilter = Arc<dyn Fn(&str) -> bool + Send + Sync>;

/// A release that has yet to be rendered. Get one from [`Chart::release`].
///
/// It can be cloned, shared between threads and rendered more than once.
///
/// ```
/// use chartwright::{Chart, Values};
///
/// let chart = Chart::from_files([
///     ("Chart.yaml", "apiVersion: v2\nname: app\nversion: 1.0.0"),
///     ("templates/a.yaml", "kind: Pod\nmetadata: {name: {{ .Values.name }}}"),
/// ])?;
/// let base = chart.release("shop").namespace("dev").kube_version("1.33".parse()?);
/// for name in ["web", "worker"] {
///     let values = Values::new().set(&format!("name={name}"))?;
///     assert_eq!(base.clone().values(values).render()?.manifests()[0].name(), name);
/// }
/// # Ok::<(), chartwright::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct ReleaseBuilder {
    pub(crate) chart: Chart,
    pub(crate) name: String,
    pub(crate) namespace: String,
    pub(crate) values: Values,
    pub(crate) host: Host,
    /// Whether the seed is one that `repeatable` drew, and so belongs to these settings alone.
    pub(super) has_drawn_seed: bool,
    pub(crate) cluster: Cluster,
    pub(super) revision: i64,
    pub(crate) is_upgrade: bool,
    pub(super) validates_schemas: bool,
    pub(super) schema_loader: Option<SchemaLoader>,
    pub(super) overrides: ChartOverrides,
    pub(super) filter: Option<TemplateFilter>,
    /// The names of templates that have failed, and are to print nothing.
    pub(crate) left_out: Vec<String>,
    pub(super) extra_templates: Vec<(Arc<Source>, TemplateFile)>,
}

/// What Helm's flags set.
impl ReleaseBuilder {
    pub(crate) fn new(chart: Chart, name: String) -> Self {
        Self {
            host: Host { limits: chart.store().limits, ..Host::default() },
            has_drawn_seed: false,
            chart,
            name,
            namespace: "default".into(),
            values: Values::new(),
            cluster: Cluster::default(),
            revision: 1,
            is_upgrade: false,
            validates_schemas: true,
            schema_loader: None,
            overrides: ChartOverrides::default(),
            filter: None,
            left_out: Vec::new(),
            extra_templates: Vec::new(),
        }
    }

    /// Sets `.Release.Namespace`, which is otherwise `default`.
    pub fn namespace(mut self, namespace: impl Into<String>) -> Self {
        self.namespace = namespace.into();
        self.for_another_tenant()
    }

    /// Sets the user's values, in place of any set before.
    pub fn values(mut self, values: Values) -> Self {
        self.values = values;
        self.for_another_tenant()
    }

    /// Picks the Helm to match, which is otherwise Helm 4.2.0.
    ///
    /// Give the same one to [`Values::helm_version`]. A values file that was read as another Helm
    /// reads it is an error if this one would read it differently.
    pub fn helm_version(mut self, helm: HelmVersion) -> Self {
        self.host.helm = helm;
        self
    }

    /// Sets `.Capabilities.KubeVersion`, which is otherwise [that Helm's](KubeVersion::default_for).
    pub fn kube_version(mut self, version: KubeVersion) -> Self {
        self.cluster.kube_version = Some(version);
        self
    }

    /// Adds to `.Capabilities.APIVersions`: `group/version` or `group/version/Kind`.
    pub fn api_versions(mut self, versions: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.cluster.api_versions.extend(versions.into_iter().map(Into::into));
        self
    }

    /// Makes these all of `.Capabilities.APIVersions`, as when a real cluster was asked.
    pub fn only_api_versions(
        mut self,
        versions: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        self.cluster.served_apis = Some(Arc::default());
        self.cluster.api_versions.clear();
        self.api_versions(versions)
    }

    pub(crate) fn served_api_versions(mut self, served: Arc<[String]>) -> Self {
        self.cluster.served_apis.get_or_insert(served);
        self
    }

    /// Sets `.Release.IsUpgrade`, and `.Release.IsInstall` to its opposite.
    pub fn upgrade(mut self, is_upgrade: bool) -> Self {
        self.is_upgrade = is_upgrade;
        self
    }

    /// Sets `.Release.Revision`, which is otherwise 1.
    pub fn revision(mut self, revision: u32) -> Self {
        self.revision = revision.into();
        self
    }

    /// Leaves every `values.schema.json` unread.
    pub fn skip_schema_validation(mut self, skip: bool) -> Self {
        self.validates_schemas = !skip;
        self
    }
}

/// What the render may see of the world, and what it may cost.
impl ReleaseBuilder {
    /// Answers `lookup`, which otherwise finds nothing: with the object, or `None` if there is none.
    ///
    /// A render asks each question once, and at most [`Limits::lookups`] of them. An error ends it
    /// with [`ErrorKind::Caller`](crate::ErrorKind::Caller), as do those of the other closures.
    ///
    /// [`KnownObjects`](crate::KnownObjects) answers from YAML, and [`Tree::from_serialize`]
    /// converts what a client fetched.
    pub fn lookup(
        mut self,
        lookup: impl Fn(LookupQuery<'_>) -> Result<Option<Tree>, CallerError> + Send + Sync + 'static,
    ) -> Self {
        self.host.lookup = Some(Arc::new(lookup));
        self.for_another_tenant()
    }

    /// Adds a template function. It cannot replace one of Helm's.
    ///
    /// ```
    /// let chart = chartwright::Chart::from_files([
    ///     ("Chart.yaml", "apiVersion: v2\nname: app\nversion: 1.0.0"),
    ///     ("templates/a.yaml", r#"port: {{ "8080" | nextPort }}"#),
    /// ])?;
    /// let release = chart.release("shop").function("nextPort", |arguments| {
    ///     let text = arguments.first().and_then(|it| it.as_str()).ok_or("give a string")?;
    ///     Ok((text.parse::<i64>()? + 1).into())
    /// });
    /// assert_eq!(release.render()?.manifests()[0].text(), "port: 8081");
    /// # Ok::<(), chartwright::Error>(())
    /// ```
    pub fn function(
        mut self,
        name: impl Into<String>,
        function: impl Fn(&[Tree]) -> Result<Tree, CallerError> + Send + Sync + 'static,
    ) -> Self {
        self.host.functions.insert(name.into(), Arc::new(function));
        self.for_another_tenant()
    }

    /// Sets the time that `now` gives, which is otherwise the system's.
    pub fn now(mut self, time: SystemTime) -> Self {
        self.host.now = Some(time);
        self
    }

    /// Formats dates in the system's time zone, as Helm does, rather than in UTC.
    pub fn system_time_zone(mut self, use_it: bool) -> Self {
        self.host.system_time_zone = use_it;
        self
    }

    /// Fetches the URL in a schema's `$ref`. Without this, a reference that leaves the file fails.
    pub fn schema_loader(
        mut self,
        load: impl Fn(&str) -> Result<Vec<u8>, CallerError> + Send + Sync + 'static,
    ) -> Self {
        self.schema_loader = Some(Arc::new(load));
        self
    }

    /// Bounds what the render may cost, in place of the limits that the chart was loaded under.
    ///
    /// A timeout that is set already stays, unless `limits` has one.
    pub fn limits(mut self, mut limits: Limits) -> Self {
        limits.timeout = limits.timeout.or(self.host.limits.timeout);
        self.host.limits = limits;
        self
    }

    /// Ends each render after this long, with [`ErrorKind::Limit`](crate::ErrorKind::Limit).
    ///
    /// Time in the caller's closures counts, but they are not interrupted.
    pub fn timeout(mut self, timeout: Duration) -> Self {
        self.host.limits.timeout = Some(timeout);
        self
    }

    /// Lets another thread stop the render.
    pub fn cancellation(mut self, cancellation: Cancellation) -> Self {
        self.host.cancellation = Some(cancellation);
        self
    }
}

/// For testing and linting a chart.
impl ReleaseBuilder {
    /// Replaces `.Chart.Version`, in the chart and its direct subcharts.
    pub fn chart_version(mut self, version: impl Into<String>) -> Self {
        self.overrides.version = Some(version.into());
        self
    }

    /// Replaces `.Chart.AppVersion`, in the chart and its direct subcharts.
    pub fn app_version(mut self, version: impl Into<String>) -> Self {
        self.overrides.app_version = Some(version.into());
        self
    }

    /// Runs only the templates whose name, as in `app/templates/pod.yaml`, passes `filter`.
    /// The others can still be included.
    pub fn only_templates(mut self, filter: impl Fn(&str) -> bool + Send + Sync + 'static) -> Self {
        self.filter = Some(Arc::new(filter));
        self
    }

    /// Adds a file, named like `templates/probe.txt` or `charts/db/templates/probe.txt`. It runs
    /// whatever the filter says, in a library chart too, so `{{ include "name" . }}` renders one helper.
    pub fn extra_template(mut self, name: impl Into<String>, text: impl AsRef<[u8]>) -> Self {
        let source = Source::new(SourceKind::Chart, name.into(), text.as_ref().into());
        let file = TemplateFile {
            source: FIRST_EXTRA_SOURCE + self.extra_templates.len() as u32,
            parsed: Parse::new(source.shared_text().clone()),
        };
        self.extra_templates.push((Arc::new(source), file));
        self
    }

    pub(crate) fn ignore_failures(mut self, ignore: bool) -> Self {
        self.host.ignores_failures = ignore;
        self
    }
}

/// What has been set.
impl ReleaseBuilder {
    /// The chart.
    pub fn chart(&self) -> &Chart {
        &self.chart
    }

    /// The user's values.
    pub fn user_values(&self) -> &Values {
        &self.values
    }

    pub(crate) fn effective_kube_version(&self) -> KubeVersion {
        self.cluster.kube_version(self.host.helm)
    }

    /// The values that the chart would have without the user's.
    pub(crate) fn default_values(&self) -> Option<Tree> {
        Some(self.clone().values(Values::new()).merged_values().ok()?.values)
    }

    /// The chart's files, and the values files and flags given so far.
    pub fn sources(&self) -> Sources {
        Sources {
            chart: Some(self.chart.clone()),
            values: self.values.sources().to_vec(),
            extra: self.extra_templates.iter().map(|(source, _)| source.clone()).collect(),
        }
    }
}

impl fmt::Debug for ReleaseBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ReleaseBuilder")
            .field("chart", &self.chart)
            .field("name", &self.name)
            .field("namespace", &self.namespace)
            .finish_non_exhaustive()
    }
}
