//! `environments`, and the keys that describe a cluster there and at the top of the file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use chartwright::KubeVersion;
use chartwright_yaml::Kind;
use chartwright_yaml::fields::{Field, Fields, Result};

use super::Patterns;
use super::read::known_fields;
use crate::yaml_file::{YamlFile, parsed, text};
use crate::{Place, ValuesLayer, declaration};

/// The keys of a [`Target`].
pub(super) const TARGET_KEYS: &[&str] =
    &["kubeVersion", "apiVersions", "cluster", "podSecurity", "crds", "schemaLocations"];
pub(super) const ENVIRONMENT_KEYS: &[&str] = &["charts", "namespace", "values"];

/// In the path of an environment's values, the chart's folder and the release's name.
pub(crate) const CHART: &str = "$chart";
pub(crate) const NAME: &str = "$name";

/// What is known of the cluster that releases go to.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Target {
    /// `kubeVersion`: each release is checked on every one of these.
    pub kube_versions: Vec<KubeVersion>,
    /// `apiVersions`, as `--api-versions`.
    pub api_versions: Vec<String>,
    /// `cluster`, as `--cluster`.
    pub cluster: Option<NamedFile>,
    /// `podSecurity`, as `--pod-security`, and where it is written.
    pub pod_security: Option<(String, Place)>,
    /// `crds`: files, folders and charts, as `--crds`.
    pub crds: Vec<NamedFile>,
    /// `schemaLocations`, as `--schema-location`. The path of a URL means nothing.
    pub schema_locations: Vec<NamedFile>,
}

/// A file that the settings name. It is inside the repository.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NamedFile {
    /// The text, which may also be the name of something built in.
    pub written: String,
    /// The path from the working folder.
    pub path: PathBuf,
    /// Where it is named.
    pub place: Place,
}

/// A cluster, and the values that every release gets there.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Environment {
    /// Its key in `environments`.
    pub name: Arc<str>,
    /// Its cluster. What it leaves out is as at the top of the settings.
    pub target: Target,
    /// The namespace of the releases that name none.
    pub namespace: Option<String>,
    pub(crate) charts: Option<(Patterns, Place)>,
    pub(crate) values: Vec<EnvironmentValues>,
}

#[derive(Clone, Debug)]
pub(crate) enum EnvironmentValues {
    Shared(Arc<ValuesLayer>),
    /// A path with [`CHART`] or [`NAME`] in it, which not every release has a file for.
    PerRelease(String, Place),
}

impl NamedFile {
    pub(super) fn read(file: &YamlFile<'_>, field: Field<'_>) -> Result<Self> {
        Ok(Self { written: text(field)?, path: file.input(field)?, place: file.place(field) })
    }
}

impl Target {
    /// What `fields` leave out is as in `self`.
    pub(super) fn with(&self, file: &YamlFile<'_>, fields: &Fields<'_>) -> Result<Self> {
        let mut target = self.clone();
        if let Some(versions) = fields.get("kubeVersion") {
            target.kube_versions = versions.one_or_list(parsed)?;
            target.kube_versions.dedup();
        }
        if let Some(apis) = fields.get("apiVersions") {
            target.api_versions = apis.one_or_list(text)?;
        }
        if let Some(cluster) = fields.get("cluster") {
            target.cluster = Some(NamedFile::read(file, cluster)?);
        }
        if let Some(level) = fields.get("podSecurity") {
            target.pod_security = Some((text(level)?, file.place(level)));
        }
        for (key, files) in
            [("crds", &mut target.crds), ("schemaLocations", &mut target.schema_locations)]
        {
            if let Some(field) = fields.get(key) {
                *files = field.one_or_list(|it| NamedFile::read(file, it))?;
            }
        }
        Ok(target)
    }
}

impl Environment {
    pub(super) fn read(
        file: &YamlFile<'_>,
        root: &Path,
        general: &Target,
        field: Field<'_>,
    ) -> Result<Self> {
        let fields = known_fields(field, &[ENVIRONMENT_KEYS, TARGET_KEYS].concat())?;
        let values = fields.optional("values", |all| all.one_or_list(|it| values(file, it)))?;
        Ok(Self {
            name: field.name.into(),
            target: general.with(file, &fields)?,
            namespace: fields.optional("namespace", text)?,
            charts: fields
                .optional("charts", |it| Ok((Patterns::read(root, it)?, file.place(it))))?,
            values: values.unwrap_or_default(),
        })
    }
}

fn values(file: &YamlFile<'_>, field: Field<'_>) -> Result<EnvironmentValues> {
    let path = if field.node.kind() == Kind::Map { "" } else { field.text()? };
    if !path.contains('$') {
        return declaration::values(file, field).map(EnvironmentValues::Shared);
    }
    let rest = path.strip_prefix(CHART).filter(|it| it.starts_with('/')).unwrap_or(path);
    if rest.replace(NAME, "").contains('$') {
        let message =
            format!("a path may start with `{CHART}/` and hold `{NAME}`, and no other `$`");
        return Err(field.error(message));
    }
    Ok(EnvironmentValues::PerRelease(path.to_owned(), file.place(field)))
}
