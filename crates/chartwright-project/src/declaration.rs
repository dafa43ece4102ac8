//! The keys that declare a release, in a batch file and in the settings.

use std::sync::Arc;

use chartwright::Values;
use chartwright::internal::ValuesInternals;
use chartwright_yaml::fields::{Field, Result};
use chartwright_yaml::{Kind, TreeOptions};

use crate::yaml_file::{YamlFile, parsed, text};
use crate::{ReleaseSpec, ValuesLayer};

/// Those that every file with releases has.
pub(crate) const KEYS: [&str; 12] = [
    "name",
    "chart",
    "version",
    "repo",
    "namespace",
    "values",
    "set",
    "kubeVersion",
    "apiVersions",
    "includeCrds",
    "noHooks",
    "skipTests",
];

/// A release that is being read, or the defaults that releases start from.
#[derive(Clone, Default)]
pub(crate) struct Declaration {
    pub spec: ReleaseSpec,
    /// Kept apart until the end, because every `set` comes after all `values`.
    set: Vec<Arc<ValuesLayer>>,
}

impl Declaration {
    /// Reads a release over these defaults. The caller reads `own_key`.
    pub fn release(
        mut self,
        file: &YamlFile<'_>,
        release: Field<'_>,
        own_key: &str,
    ) -> Result<ReleaseSpec> {
        let fields = release.fields()?;
        for &field in fields.entries.iter().filter(|it| it.name != "name" && it.name != own_key) {
            self.set(file, field, own_key)?;
        }
        let Self { mut spec, set } = self;
        spec.values.extend(set);
        let Some(name) = fields.get("name").filter(|_| !spec.chart.reference.is_empty()) else {
            return Err(release.error("a release needs a `name` and a `chart`"));
        };
        spec.name = text(name)?;
        spec.declared_at = Some(file.place(release));
        Ok(spec)
    }

    pub fn set(&mut self, file: &YamlFile<'_>, field: Field<'_>, own_key: &str) -> Result<()> {
        let Self { spec, set } = self;
        match field.name {
            "chart" => {
                let chart = Arc::make_mut(&mut spec.chart);
                chart.reference = text(field)?;
                chart.path = file.input(field)?;
            }
            "version" => Arc::make_mut(&mut spec.chart).version = Some(text(field)?),
            "repo" => Arc::make_mut(&mut spec.chart).repository = Some(text(field)?),
            "namespace" => spec.namespace = Some(text(field)?),
            "values" => spec.values.extend(field.one_or_list(|it| values(file, it))?),
            "set" => set.extend(field.one_or_list(|it| Ok(ValuesLayer::Set(text(it)?).into()))?),
            "kubeVersion" => spec.kube_version = Some(parsed(field)?),
            "apiVersions" => spec.api_versions = field.one_or_list(text)?.into(),
            "includeCrds" => spec.include_crds = field.flag()?,
            "noHooks" => spec.no_hooks = field.flag()?,
            "skipTests" => spec.skip_tests = field.flag()?,
            name if name == "name" || name == own_key => {
                let message = format!("`{name}` belongs in a release, not in `defaults`");
                return Err(field.error(message));
            }
            _ => return Err(field.unknown_key(&[&KEYS[..], &[own_key]].concat())),
        }
        Ok(())
    }
}

/// A file, a URL or a map.
pub(crate) fn values(file: &YamlFile<'_>, field: Field<'_>) -> Result<Arc<ValuesLayer>> {
    let layer = match field.node.kind() {
        Kind::Map => {
            let tree = field.node.to_tree(TreeOptions::new().source(0));
            let tree = tree.map_err(|error| field.error(error.message()))?;
            let name = file.path.display().to_string();
            let values = Values::new().tree(name, file.text.clone(), tree);
            ValuesLayer::Inline(values.map_err(|error| field.error(error))?)
        }
        _ if !field.text()?.contains("://") => ValuesLayer::File(file.input(field)?),
        // Findings would quote whatever the address answers.
        _ if file.bounds.is_some() => {
            return Err(field.error("values must be in the repository, not at a URL"));
        }
        _ => ValuesLayer::Url(text(field)?),
    };
    Ok(layer.into())
}
