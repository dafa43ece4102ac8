//! What the program that starts the server decides.

use std::fmt;
use std::sync::Arc;

use chartwright::{HelmVersion, Limits, Loader};
use chartwright_project::Inputs;

/// The settings of a server that no file of the workspace can change.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Config {
    /// Its link policy and size limits apply to every chart and its renders.
    pub loader: Loader,
    /// Bounds the values files.
    pub limits: Limits,
    /// The Helm to match, whatever a project's settings say.
    pub helm_version: Option<HelmVersion>,
    /// Has the remote charts and sources that were fetched before. It must fetch nothing.
    pub cache: Option<Arc<dyn Inputs + Send>>,
}

impl fmt::Debug for Config {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Config").field("loader", &self.loader).finish_non_exhaustive()
    }
}
