//! Where the charts and values files of releases come from.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use chartwright::Chart;

use crate::ChartSource;
use crate::sources::{GitRevision, GitSource, OciSource};

/// Why a release failed: a [`chartwright::Error`], or whatever [`Inputs`] returned.
pub type Failure = Arc<dyn std::error::Error + Send + Sync>;

/// Where charts and values files come from. By default, the file system.
pub trait Inputs: Sync {
    /// Loads a chart. It is called once for each, however many releases it has.
    fn chart(&self, source: &ChartSource) -> Result<Chart, Failure> {
        Chart::load(&source.path).map_err(|error| Arc::new(error) as Failure)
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
