//! Where the charts and values files of releases come from.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use chartwright::internal::{LoaderInternals, Overlay};
use chartwright::{Chart, Dependency, Loader};

use crate::sources::{GitRevision, GitSource, OciSource};
use crate::{Bounds, ChartSource, load_with_dependencies};

/// Why a release failed: a [`chartwright::Error`], or whatever [`Inputs`] returned.
pub type Failure = Arc<dyn std::error::Error + Send + Sync>;

/// Where charts and values files come from. By default, the file system.
pub trait Inputs: Sync {
    /// Loads a chart. It is called once for each, however many releases it has.
    fn chart(&self, source: &ChartSource) -> Result<Chart, Failure> {
        Chart::load(&source.path).map_err(|error| Arc::new(error) as Failure)
    }

    /// Fetches a remote dependency that the `charts/` of the folder `chart` lacks.
    #[doc(hidden)]
    fn dependency(&self, _chart: &Path, _wanted: &Dependency) -> Result<CachedDependency, Failure> {
        Err(Arc::new(io::Error::other("it is not in charts/: run `render dependency build`")))
    }

    /// The texts that stand in for settings, manifests and values files on disk.
    #[doc(hidden)]
    fn overlay(&self) -> Overlay {
        Overlay::default()
    }

    /// Whether a program such as kustomize may be run to find releases.
    fn may_run_programs(&self) -> bool {
        true
    }

    /// A folder in which kustomize's answers may be kept from one run to the next.
    fn cache_folder(&self) -> Option<PathBuf> {
        None
    }

    /// Whether the releases are to be printed rather than checked. Then a variable that nothing
    /// defines is empty, as Flux leaves it, and gets no placeholder.
    #[doc(hidden)]
    fn prints_releases(&self) -> bool {
        false
    }

    /// Reads a values file that is given as a URL.
    fn download(&self, _url: &str) -> Result<Vec<u8>, Failure> {
        Err(Arc::new(io::Error::other("values can only come from files here, not from a URL")))
    }

    /// Announces charts that are about to be loaded, so that they can be fetched side by side.
    fn prefetch(&self, _charts: &[&ChartSource]) {}

    /// A folder with the files of another git repository.
    fn git(&self, _source: &GitSource) -> Result<PathBuf, Failure> {
        Err(Arc::new(io::Error::other("no git repository can be fetched here")))
    }

    /// A folder with the files of a tag or a commit of the clone at `root`, if it has that.
    fn own_revision(&self, _root: &Path, _revision: &GitRevision) -> Option<PathBuf> {
        None
    }

    /// A folder with the files of an artifact in a registry.
    fn artifact(&self, _source: &OciSource) -> Result<PathBuf, Failure> {
        Err(Arc::new(io::Error::other("no artifact can be fetched here")))
    }
}

/// Charts and values from the file system alone.
#[derive(Clone, Copy, Debug)]
pub struct LocalFiles;

impl Inputs for LocalFiles {}

/// A dependency's archive, from outside the user's tree.
#[derive(Clone)]
pub struct CachedDependency {
    /// The content of the `.tgz` file.
    pub bytes: Arc<[u8]>,
    /// The name that it would have in `charts/`.
    pub file_name: String,
}

/// The files as an editor has them, with `file://` dependencies. It fetches and runs nothing.
#[derive(Clone, Debug, Default)]
pub struct Workspace {
    /// The unsaved texts.
    pub overlay: Overlay,
    /// The limits and the policy on links.
    pub loader: Loader,
    /// Where `file://` dependencies must be, beside that policy.
    pub bounds: Option<Bounds>,
}

impl Inputs for Workspace {
    fn chart(&self, source: &ChartSource) -> Result<Chart, Failure> {
        if source.is_remote() {
            return Err(Arc::new(io::Error::other("a remote chart cannot be fetched here")));
        }
        let loader = self.loader.clone().overlay(self.overlay());
        load_with_dependencies(&source.path, &loader, self.bounds.as_ref(), self)
    }

    fn overlay(&self) -> Overlay {
        self.overlay.clone()
    }

    fn may_run_programs(&self) -> bool {
        false
    }
}
