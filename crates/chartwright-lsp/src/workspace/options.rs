//! The editor's settings for the server.

use std::path::PathBuf;

use chartwright::KubeVersion;
use serde::Deserialize;
use serde_json::Value;

#[derive(Clone, Default)]
pub(crate) struct Options {
    /// As `-f`. A relative path starts at a folder of the workspace.
    pub values: Vec<PathBuf>,
    pub kube_version: Option<KubeVersion>,
    /// The one environment whose releases count, for a chart that has any in it.
    pub environment: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Written {
    values: Option<Vec<PathBuf>>,
    kube_version: Option<String>,
    environment: Option<String>,
}

impl Options {
    pub fn read(settings: Value) -> Result<Options, Box<dyn std::error::Error>> {
        // Lua cannot tell an empty map from an empty list.
        let is_empty = settings.is_null() || settings.as_array().is_some_and(Vec::is_empty);
        let written = if is_empty { Written::default() } else { Written::deserialize(settings)? };
        let kube_version = written.kube_version.filter(|it| !it.is_empty());
        Ok(Options {
            values: written.values.unwrap_or_default(),
            kube_version: kube_version.map(|it| it.parse()).transpose()?,
            environment: written.environment,
        })
    }
}
