//! Where the charts and values files of releases come from.

use std::io;
use std::sync::Arc;

use chartwright::Chart;

use crate::ChartSource;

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
}

/// Charts and values from the file system alone.
#[derive(Clone, Copy, Debug)]
pub struct LocalFiles;

impl Inputs for LocalFiles {}
