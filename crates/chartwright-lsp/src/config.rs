//! What the program that starts the server decides.

use chartwright::{HelmVersion, Limits, Loader};

/// The settings of a server that no file of the workspace can change.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Config {
    /// Its link policy and size limits apply to every chart.
    pub loader: Loader,
    /// The bounds of each render.
    pub limits: Limits,
    /// The Helm to match, whatever a project's settings say.
    pub helm_version: Option<HelmVersion>,
}
