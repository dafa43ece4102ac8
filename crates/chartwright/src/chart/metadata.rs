//! What `Chart.yaml` says.

use std::collections::BTreeMap;

use chartwright_yaml::secrets::mask_url;
use chartwright_yaml::{Origin, Tree};
use serde::Serialize;

/// The content of `Chart.yaml`. What is not given is empty.
///
/// It serialises as Helm's does: the same keys in the same order, and no empty ones.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Metadata {
    /// The chart's name.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// The address of the project's home page.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub home: String,
    /// Addresses of the source code.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<String>,
    /// The chart's version.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub version: String,
    /// One sentence about the chart.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub description: String,
    /// Words to find it by.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub keywords: Vec<String>,
    /// Who looks after it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub maintainers: Vec<Maintainer>,
    /// The address of an icon.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub icon: String,
    /// The format of the chart: `v1` or `v2`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub api_version: String,
    /// A relic with no effect: see [`Dependency::condition`].
    #[serde(skip_serializing_if = "String::is_empty")]
    pub condition: String,
    /// A relic with no effect: see [`Dependency::tags`].
    #[serde(skip_serializing_if = "String::is_empty")]
    pub tags: String,
    /// The version of the application that the chart installs.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub app_version: String,
    /// Whether the chart is no longer maintained.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub deprecated: bool,
    /// Free-form data for other tools.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub annotations: BTreeMap<String, String>,
    /// The constraint that the version of Kubernetes must meet.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub kube_version: String,
    /// The subcharts that it lists, here or in `requirements.yaml`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dependencies: Vec<Dependency>,
    /// `application` or `library`.
    #[serde(rename = "type", skip_serializing_if = "String::is_empty")]
    pub chart_type: String,
    /// Where each key that is not null was written. To Helm, an empty list is not an absent one.
    #[serde(skip)]
    pub(crate) written: Vec<(&'static str, Origin)>,
}

/// An entry of `maintainers`.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Maintainer {
    /// A person or an organisation.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// An email address.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub email: String,
    /// A web address.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub url: String,
}

/// An entry of `dependencies`.
#[derive(Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Dependency {
    /// The name in the subchart's own `Chart.yaml`.
    pub name: String,
    /// The constraint that its version must meet.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub version: String,
    /// Where it is fetched from.
    pub repository: String,
    /// Paths of values, separated by commas. The first that holds a boolean switches it on or off.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub condition: String,
    /// Keys under the value `tags` that switch it on or off.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    /// As written. It has no effect on rendering.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub enabled: bool,
    /// Its values to copy into the parent: names under `exports`, or maps of `child` and `parent`.
    #[serde(rename = "import-values", skip_serializing_if = "Vec::is_empty")]
    pub import_values: Vec<Tree>,
    /// The name that it goes by in this chart.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub alias: String,
    #[serde(skip)]
    pub(crate) origin: Option<Origin>,
}

impl Metadata {
    /// Whether the chart only defines helpers for other charts.
    pub fn is_library(&self) -> bool {
        self.chart_type == "library"
    }

    pub(crate) fn lists_dependencies(&self) -> bool {
        self.origin_of("dependencies").is_some()
    }

    pub(crate) fn origin_of(&self, key: &str) -> Option<Origin> {
        let written = self.written.iter().rfind(|(name, _)| *name == key);
        written.map(|(_, origin)| *origin)
    }
}

impl Dependency {
    /// The alias, or else the name: the key of its section in the parent's values.
    pub fn effective_name(&self) -> &str {
        if self.alias.is_empty() { &self.name } else { &self.alias }
    }
}

/// The repository's address may hold credentials.
impl std::fmt::Debug for Dependency {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Dependency")
            .field("name", &self.name)
            .field("version", &self.version)
            .field("repository", &mask_url(&self.repository))
            .field("alias", &self.alias)
            .finish_non_exhaustive()
    }
}
