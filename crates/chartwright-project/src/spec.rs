//! A release as it is declared, before anything is loaded.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use chartwright::{KubeVersion, Output, Release, ReleaseBuilder, Values};
use chartwright_yaml::secrets::mask_url;

use crate::gitops::{self, PostRendering};
use crate::sources::OciSource;
use crate::{Assignment, Failure, Gap, Inputs, Place, Problem, SuppliedValue};

/// A chart, a name, a namespace and layers of values. It displays as `NAMESPACE/NAME`, or as its
/// name alone.
///
/// Releases that inherit a chart or a layer share it, so a clone is cheap.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReleaseSpec {
    /// The release's name.
    pub name: String,
    /// Its namespace, if one was given.
    pub namespace: Option<String>,
    /// Its chart.
    pub chart: Arc<ChartSource>,
    /// Its values, each layer laid over those before it.
    pub values: Vec<Arc<ValuesLayer>>,
    /// Those of its values that are not written beside their keys.
    pub supplied: Vec<SuppliedValue>,
    /// As `--kube-version`.
    pub kube_version: Option<KubeVersion>,
    /// As `--api-versions`.
    pub api_versions: Arc<[String]>,
    /// As `--include-crds`.
    pub include_crds: bool,
    /// As `--no-hooks`.
    pub no_hooks: bool,
    /// As `--skip-tests`.
    pub skip_tests: bool,
    /// As `--skip-schema-validation`.
    pub skip_schema_validation: bool,
    /// What its controller does to the chart's output.
    #[doc(hidden)]
    pub post_rendering: Option<Arc<PostRendering>>,
    /// Whether its controller appends `+` and a digest or the like to the chart's version.
    #[doc(hidden)]
    pub has_version_metadata: bool,
    /// The cluster that it shares with other releases. Without one, it stands alone, as a chart's
    /// test values do.
    pub cluster: Option<Arc<str>>,
    /// The environment of the settings that it is in.
    pub environment: Option<Arc<str>>,
    /// What installs it.
    pub installer: Installer,
    /// The name of its Application, whose objects stay the same ones if the release is renamed.
    pub application: Option<String>,
    /// How that program upgrades it.
    pub apply: ApplyOptions,
    /// Where it is declared, unless it is implied by a chart's folder.
    pub declared_at: Option<Place>,
    /// The other files that a change to it can come from, beside its chart and its values files.
    pub declared_in: Vec<PathBuf>,
    /// What cannot be known of it without a cluster.
    pub gaps: Vec<Gap>,
}

/// The program that applies a release.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Installer {
    /// `helm install` and `helm upgrade`.
    #[default]
    Helm,
    /// Flux's helm-controller.
    Flux,
    /// Argo CD, which applies the output of `helm template`.
    ArgoCd,
}

/// What a controller's object says about upgrades. [`Installer::Helm`] takes flags instead.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ApplyOptions {
    /// Where Argo CD puts the objects that name no namespace, whatever the release's is.
    pub namespace: Option<String>,
    /// Whether objects are applied on the server's side, if that is stated.
    pub server_side: Option<bool>,
    /// Objects are replaced, not patched: Flux's `upgrade.force`, Argo CD's `Replace=true`.
    pub replace: bool,
    /// What cannot be updated is deleted and created again: Argo CD's `Force=true`.
    pub recreate: bool,
    /// Argo CD deletes the objects that leave the chart, without being asked to.
    pub prune: bool,
    /// Argo CD deletes the objects when their Application is deleted.
    pub cascade: bool,
    /// What a sync leaves as it is in the cluster.
    pub ignored: Vec<IgnoredFields>,
    /// What an upgrade does with `crds/`.
    pub crds: CrdUpgrade,
    /// Flux's `upgrade.disableHooks`.
    pub no_hooks: bool,
    /// Flux's `upgrade.preserveValues`.
    pub reuse_values: bool,
}

/// An entry of an Application's `ignoreDifferences`, under `RespectIgnoreDifferences=true`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct IgnoredFields {
    /// The kind of the objects, or `*`.
    pub kind: String,
    /// The name of the one object, if it is not for all.
    pub name: Option<String>,
    /// The keys that the fields start with, with dots between them. It is empty for any field.
    pub path: String,
}

impl ApplyOptions {
    /// Whether a sync leaves a field of the object `Kind/name` alone.
    pub fn ignores(&self, object: &str, field: &str) -> bool {
        let (kind, name) = object.split_once('/').unwrap_or((object, ""));
        // The cluster has a Secret's `stringData` as `data`.
        let field =
            field.strip_prefix("stringData").map_or(field.into(), |rest| format!("data{rest}"));
        self.ignored.iter().any(|it| {
            (it.kind == kind || it.kind == "*")
                && it.name.as_deref().is_none_or(|it| it == name)
                && (field.starts_with(&it.path) || it.path.starts_with(&field))
        })
    }
}

/// What an upgrade does with the objects of `crds/`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CrdUpgrade {
    /// Nothing, as Helm.
    #[default]
    Skip,
    /// It creates those that are new.
    Create,
    /// It also updates the others.
    CreateReplace,
}

/// Which chart a release is of.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ChartSource {
    /// `chart`, as written.
    pub reference: String,
    /// Where that is, if it names a folder or an archive.
    pub path: PathBuf,
    /// `version`, for a remote chart.
    pub version: Option<String>,
    /// `repo`: the URL of the repository that has the chart.
    pub repository: Option<String>,
    /// Whether that repository is a registry that speaks HTTP.
    pub insecure: bool,
    /// The artifact that holds the chart, whatever the chart's name and version are.
    pub artifact: Option<OciSource>,
}

impl ChartSource {
    /// The chart in a folder or an archive.
    pub fn folder(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        Self { reference: path.display().to_string(), path, ..Self::default() }
    }

    /// The chart `name` in the chart repository or the registry at `url`, as a controller takes it.
    pub fn in_repository(url: &str, name: &str, version: Option<&str>) -> Self {
        if url.starts_with("oci://") {
            let url = format!("{}/{name}", url.trim_end_matches('/'));
            return Self::artifact(OciSource::versioned(url, version.unwrap_or("*")));
        }
        let (repository, version) = (Some(url.to_owned()), version.map(str::to_owned));
        Self { reference: name.to_owned(), repository, version, ..Self::default() }
    }

    /// Whether it is fetched from a server.
    pub fn is_remote(&self) -> bool {
        self.repository.is_some() || self.reference.contains("://")
    }

    /// The chart that an artifact holds.
    pub fn artifact(source: OciSource) -> Self {
        let (reference, version) = (source.url.clone(), Some(source.version().to_owned()));
        Self { reference, version, artifact: Some(source), ..Self::default() }
    }
}

/// Some of a release's values, by where they come from.
#[derive(Clone)]
#[non_exhaustive]
pub enum ValuesLayer {
    /// A YAML file.
    File(PathBuf),
    /// A YAML file that [`Inputs::download`] fetches.
    Url(String),
    /// A map in the file that declares the release. Its origins point into that file.
    Inline(Values),
    /// Assignments in the syntax of `--set`.
    Set(String),
    /// A parameter of an Argo CD Application. Its origins point into the file that has it.
    Assignment(Assignment),
}

impl ReleaseSpec {
    /// A release with no values of its own.
    pub fn new(name: impl Into<String>, chart: ChartSource) -> Self {
        Self { name: name.into(), chart: chart.into(), ..Self::default() }
    }

    /// Reads the layers over `base`, whose Helm version and limits apply to them.
    pub fn read_values(&self, base: Values, inputs: &dyn Inputs) -> Result<Values, Failure> {
        let overlay = inputs.overlay();
        self.values.iter().try_fold(base, |values, layer| {
            let extended = match &**layer {
                ValuesLayer::File(path) => match overlay.get(path) {
                    Some(text) => values.yaml(path.display().to_string(), text),
                    None => values.file(path),
                },
                ValuesLayer::Url(url) => values.yaml(file_name(url), inputs.download(url)?),
                ValuesLayer::Inline(inline) => Ok(values.merge(inline.clone())),
                ValuesLayer::Set(assignments) => values.set(assignments),
                ValuesLayer::Assignment(assignment) => assignment.apply(values),
            };
            extended.map_err(|error| Arc::new(error) as Failure)
        })
    }

    /// The layers that are files.
    pub fn values_files(&self) -> impl Iterator<Item = &Path> {
        self.values.iter().filter_map(|layer| match &**layer {
            ValuesLayer::File(path) => Some(path.as_path()),
            _ => None,
        })
    }

    /// Whether it is only a chart's folder with its defaults, which nobody has declared.
    pub fn is_defaults(&self) -> bool {
        !self.is_installed() && self.values.is_empty()
    }

    /// Whether it stands for one that runs somewhere, unlike a chart's defaults or test values.
    pub fn is_installed(&self) -> bool {
        self.declared_at.is_some() || self.environment.is_some()
    }

    /// Gives `release` the namespace and the capabilities that are declared.
    pub fn configure(&self, mut release: ReleaseBuilder) -> ReleaseBuilder {
        if let Some(namespace) = &self.namespace {
            release = release.namespace(namespace);
        }
        if let Some(version) = &self.kube_version {
            release = release.kube_version(version.clone());
        }
        if self.skip_schema_validation {
            release = release.skip_schema_validation(true);
        }
        release.api_versions(self.api_versions.iter())
    }

    /// The documents of the rendered release that are asked for.
    pub fn output<'r>(&self, release: &'r Release) -> Output<'r> {
        let output = release.output().include_crds(self.include_crds);
        output.no_hooks(self.no_hooks).skip_tests(self.skip_tests)
    }

    /// The same as its controller installs them. For post-renderers, kustomize is run.
    #[doc(hidden)]
    pub fn installed_output<'r>(&self, release: &'r mut Release) -> Result<Output<'r>, Problem> {
        if self.installer == Installer::Flux && self.include_crds {
            chartwright::internal::retain_in_crds(release, gitops::is_definition);
        }
        match &self.post_rendering {
            Some(steps) => self.output(release).post_render(|text| steps.apply_to_text(text)),
            None => Ok(self.output(release)),
        }
    }
}

impl fmt::Display for ReleaseSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.namespace {
            Some(namespace) => write!(f, "{namespace}/{}", self.name),
            None => f.write_str(&self.name),
        }
    }
}

/// Masks the credentials that a URL may hold. The path would repeat them.
impl fmt::Debug for ChartSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ChartSource")
            .field("reference", &mask_url(&self.reference))
            .field("version", &self.version)
            .field("repository", &self.repository.as_deref().map(mask_url))
            .finish_non_exhaustive()
    }
}

/// Leaves the values out, since they may be secrets.
impl fmt::Debug for ValuesLayer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(path) => write!(f, "File({path:?})"),
            Self::Url(url) => write!(f, "Url({:?})", mask_url(url)),
            Self::Inline(_) => f.write_str("Inline(..)"),
            Self::Set(_) => f.write_str("Set(..)"),
            Self::Assignment(_) => f.write_str("Assignment(..)"),
        }
    }
}

/// The rest of a URL may hold credentials.
fn file_name(url: &str) -> &str {
    let path = url.split(['?', '#']).next().unwrap_or_default().trim_end_matches('/');
    path.rsplit(['/', '@']).next().unwrap_or_default()
}
