//! Methods of public types that are not for users. A trait keeps them out of sight until it is imported.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use chartwright_yaml::KeyPath;
use chartwright_yaml::secrets::SecretValues;

use super::{Definition, SchemaViolation, TreeMap, WatchedRender};
use crate::chart::Overlay;
use crate::trace::{Coverage, Site, Stretch, Trace};
use crate::{
    Chart, Error, KubeVersion, Loader, Metadata, Origin, Package, ReleaseBuilder, RenderedFile,
    Result, Source, Tree, Values,
};

/// The methods of [`ReleaseBuilder`] that only the other crates call.
pub trait ReleaseBuilderInternals {
    /// Puts what a cluster serves in the place of Helm's offline `.Capabilities.APIVersions`.
    ///
    /// [`api_versions`](ReleaseBuilder::api_versions) still adds to it. It has no effect once the list has
    /// been replaced, by this method or by [`only_api_versions`](ReleaseBuilder::only_api_versions).
    fn served_api_versions(self, served: Arc<[String]>) -> Self;

    /// Lets `fail` and `required` give an empty string, and makes `.Release.IsInstall` false, as
    /// `helm lint` does.
    fn ignore_failures(self, ignore: bool) -> Self;

    /// The version of Kubernetes that it will be rendered for.
    fn effective_kube_version(&self) -> KubeVersion;

    /// Uses predictable keys, made once per process, and weak password hashes. Only for a render
    /// whose output is examined, and never shown or installed.
    fn quick_secrets(self) -> Self;

    /// Does what [`repeatable`](ReleaseBuilder::repeatable) does, but keeps the seed whatever is set
    /// later, so that renders with other values can be compared.
    fn pinned(self) -> Result<Self>
    where
        Self: Sized;

    /// Whether the caller has set a seed or a secret key.
    fn has_given_randomness(&self) -> bool;

    /// Lends `watch` a render that has yet to run.
    fn watched<R>(&self, watch: impl for<'a> FnOnce(WatchedRender<'a>) -> R) -> R;

    /// Holds the user's values over the chart's own against the chart's own schema, with no regard
    /// for subcharts, as `helm lint` does before it renders.
    fn check_own_schema(&self) -> Result<()>;

    /// Does what [`render_files`](ReleaseBuilder::render_files) does and adds what ran to `total`, which
    /// starts as [`empty_coverage`](Self::empty_coverage). That costs less than a trace.
    fn render_files_counted(&self, total: &Mutex<Coverage>) -> Result<Vec<RenderedFile>>;

    /// Every line and branch of the enabled charts, with a count of zero.
    fn empty_coverage(&self) -> Coverage;

    /// The secrets among the values. A word that the templates hold themselves is none.
    fn secret_values(&self) -> SecretValues;
}

impl ReleaseBuilderInternals for ReleaseBuilder {
    fn served_api_versions(self, served: Arc<[String]>) -> Self {
        ReleaseBuilder::served_api_versions(self, served)
    }

    fn ignore_failures(self, ignore: bool) -> Self {
        ReleaseBuilder::ignore_failures(self, ignore)
    }

    fn effective_kube_version(&self) -> KubeVersion {
        ReleaseBuilder::effective_kube_version(self)
    }

    fn quick_secrets(self) -> Self {
        ReleaseBuilder::quick_secrets(self)
    }

    fn pinned(self) -> Result<Self> {
        ReleaseBuilder::pinned(self)
    }

    fn has_given_randomness(&self) -> bool {
        ReleaseBuilder::has_given_randomness(self)
    }

    fn watched<R>(&self, watch: impl for<'a> FnOnce(WatchedRender<'a>) -> R) -> R {
        ReleaseBuilder::watched(self, watch)
    }

    fn check_own_schema(&self) -> Result<()> {
        ReleaseBuilder::check_own_schema(self)
    }

    fn render_files_counted(&self, total: &Mutex<Coverage>) -> Result<Vec<RenderedFile>> {
        ReleaseBuilder::render_files_counted(self, total)
    }

    fn empty_coverage(&self) -> Coverage {
        ReleaseBuilder::empty_coverage(self)
    }

    fn secret_values(&self) -> SecretValues {
        ReleaseBuilder::secret_values(self)
    }
}

/// The methods of [`Error`] that only the other crates call.
pub trait ErrorInternals {
    /// A template or schema error in Helm's words, for test suites that expect them. It may hold
    /// secrets: print it only through [`mask`](Self::mask).
    fn helm_message(&self) -> &str;

    /// A text without the secrets of the render that failed.
    fn mask(&self, text: &str) -> String;

    /// The field that a template asked of a nil, or of a value that has no such field.
    fn missing_field(&self) -> Option<&str>;

    /// The function, template or field that an unknown name probably stands for.
    fn meant(&self) -> Option<&str>;

    /// The function that would give an argument the type that it lacks.
    fn conversion(&self) -> Option<&'static str>;

    /// Each rule of a schema that the values break, a rule before the rules inside it.
    fn violations(&self) -> &[SchemaViolation];
}

impl ErrorInternals for Error {
    fn helm_message(&self) -> &str {
        Error::helm_message(self)
    }

    fn mask(&self, text: &str) -> String {
        Error::mask(self, text)
    }

    fn missing_field(&self) -> Option<&str> {
        Error::missing_field(self)
    }

    fn meant(&self) -> Option<&str> {
        self.cause()?.meant()
    }

    fn conversion(&self) -> Option<&'static str> {
        self.cause()?.conversion()
    }

    fn violations(&self) -> &[SchemaViolation] {
        Error::violations(self)
    }
}

/// The methods of [`Values`] that only the other crates call.
pub trait ValuesInternals {
    /// Adds a map as it is, whose origins are offsets into `text`, the content of the file `name`.
    fn tree(self, name: impl Into<String>, text: impl Into<Arc<[u8]>>, tree: Tree) -> Result<Self>
    where
        Self: Sized;

    /// Adds a map whose origins are offsets into `files`, each a name and a text, counted from 0.
    fn tree_of_files(self, files: Vec<(String, Arc<[u8]>)>, tree: Tree) -> Result<Self>
    where
        Self: Sized;

    /// Makes these values take the place of the root chart's `values.yaml`.
    fn into_defaults(self) -> Self;

    /// All the values.
    fn as_map(&self) -> &TreeMap;

    /// Each value at any depth that a file gives, with that file.
    fn in_files(&self) -> Vec<(&Tree, &Source)>;
}

impl ValuesInternals for Values {
    fn tree(self, name: impl Into<String>, text: impl Into<Arc<[u8]>>, tree: Tree) -> Result<Self> {
        Values::tree(self, name, text, tree)
    }

    fn tree_of_files(self, files: Vec<(String, Arc<[u8]>)>, tree: Tree) -> Result<Self> {
        Values::tree_of_files(self, files, tree)
    }

    fn into_defaults(self) -> Self {
        Values::into_defaults(self)
    }

    fn as_map(&self) -> &TreeMap {
        Values::as_map(self)
    }

    fn in_files(&self) -> Vec<(&Tree, &Source)> {
        Values::in_files(self)
    }
}

/// The methods of [`Chart`] that only the other crates call.
pub trait ChartInternals {
    /// What the chart's own templates define, of those that parse.
    fn definitions(&self) -> impl Iterator<Item = Definition<'_>>;

    /// The same chart with another text for the template that has this source number, if one has.
    /// Nothing else is read or parsed again.
    fn with_template_text(&self, source: u32, text: &[u8]) -> Option<Chart>;
}

impl ChartInternals for Chart {
    fn definitions(&self) -> impl Iterator<Item = Definition<'_>> {
        Chart::definitions(self)
    }

    fn with_template_text(&self, source: u32, text: &[u8]) -> Option<Chart> {
        Chart::with_template_text(self, source, text)
    }
}

/// The methods of [`Loader`] that only the other crates call. They apply to [`Loader::load`].
pub trait LoaderInternals {
    /// Reads these texts in the place of a folder's files.
    fn overlay(self, overlay: Overlay) -> Loader;

    /// Adds the folder or archive at `path`, as `loader` reads it, to the chart's subcharts. Its
    /// files keep their own paths in messages.
    fn dependency(self, loader: Loader, path: PathBuf) -> Loader;
}

impl LoaderInternals for Loader {
    fn overlay(mut self, overlay: Overlay) -> Loader {
        self.overlay = overlay;
        self
    }

    fn dependency(mut self, loader: Loader, path: PathBuf) -> Loader {
        self.dependencies.push((loader, path));
        self
    }
}

/// The methods of [`Metadata`] that only the other crates call.
pub trait MetadataInternals {
    /// Whether there is a list of dependencies. To Helm, an empty one is not the same as none.
    fn lists_dependencies(&self) -> bool;
}

impl MetadataInternals for Metadata {
    fn lists_dependencies(&self) -> bool {
        Metadata::lists_dependencies(self)
    }
}

/// The methods of [`Package`] that only the other crates call.
pub trait PackageInternals {
    /// Packs the chart even if its `charts/` folder lacks a dependency.
    fn allow_missing_dependencies(self) -> Self;
}

impl PackageInternals for Package {
    fn allow_missing_dependencies(self) -> Self {
        Package::allow_missing_dependencies(self)
    }
}

/// The methods of [`KubeVersion`] that only the other crates call.
pub trait KubeVersionInternals {
    /// The version `vMAJOR.MINOR.0`, whose parts templates see as they are given, such as `29+`.
    fn as_written(major: &str, minor: &str) -> Result<Self>
    where
        Self: Sized;
}

impl KubeVersionInternals for KubeVersion {
    fn as_written(major: &str, minor: &str) -> Result<Self> {
        KubeVersion::as_written(major, minor)
    }
}

/// The methods of [`Trace`] that only the other crates call.
pub trait TraceInternals {
    /// Where the user left out a value that the action at `site` asked for: a null that deletes it,
    /// or an item of a list that lacks a key which other items have.
    fn omission(&self, site: Site) -> Option<Origin>;

    /// The values that the blocks around a stretch asked about, set or not, the innermost block's
    /// first.
    fn conditions(&self, stretch: &Stretch<'_>) -> Vec<KeyPath>;

    /// Every value that was asked for, set or not, with the place that asked.
    fn values_read(&self) -> Vec<(Site, KeyPath)>;
}

impl TraceInternals for Trace {
    fn omission(&self, site: Site) -> Option<Origin> {
        Trace::omission(self, site)
    }

    fn conditions(&self, stretch: &Stretch<'_>) -> Vec<KeyPath> {
        Trace::conditions(self, stretch)
    }

    fn values_read(&self) -> Vec<(Site, KeyPath)> {
        Trace::values_read(self)
    }
}
