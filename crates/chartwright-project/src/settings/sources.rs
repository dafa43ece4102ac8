//! `sources` and `clusters`: what Flux and Argo CD know, and a repository's manifests do not say.

use std::path::PathBuf;

use chartwright_yaml::fields::{Field, Fields, Result};

use super::read::known_fields;
use crate::yaml_file::{YamlFile, text};

pub(super) const CLUSTER_KEYS: &[&str] = &["name", "server", "labels", "annotations"];

/// A cluster that is registered with Argo CD.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cluster {
    /// Its name there.
    pub name: String,
    /// The URL of its API server. It is never contacted.
    pub server: String,
    /// The labels of its Secret.
    pub labels: Vec<Label>,
    /// The annotations of its Secret.
    pub annotations: Vec<Label>,
    /// Where it stands in the settings.
    pub offset: usize,
}

/// A label or an annotation.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Label {
    /// Its key.
    pub key: String,
    /// Its value.
    pub value: String,
    /// Where it stands in the settings.
    pub offset: usize,
}

impl Cluster {
    /// The name that Argo CD has for the cluster that it runs in.
    pub const OWN_NAME: &str = "in-cluster";

    pub(super) fn read(field: Field<'_>) -> Result<Self> {
        let fields = known_fields(field, CLUSTER_KEYS)?;
        let name = text(fields.required("name")?)?;
        let server = fields.optional("server", text)?.unwrap_or_else(|| match name.as_str() {
            Self::OWN_NAME => "https://kubernetes.default.svc".to_owned(),
            name => format!("https://{name}"),
        });
        let (labels, annotations) = (labels(&fields, "labels")?, labels(&fields, "annotations")?);
        Ok(Self { name, server, labels, annotations, offset: field.offset() })
    }
}

fn labels(cluster: &Fields<'_>, key: &str) -> Result<Vec<Label>> {
    let entries = cluster.optional(key, Field::fields)?.into_iter().flat_map(|it| it.entries);
    let label = |field: Field<'_>| {
        Ok(Label { key: field.name.into(), value: field.text()?.into(), offset: field.offset() })
    };
    entries.map(label).collect()
}

/// Each URL with the folder that stands for it.
pub(super) fn folders(file: &YamlFile<'_>, map: Field<'_>) -> Result<Vec<(String, PathBuf)>> {
    // A URL may hold a password, and messages name the field.
    let folder = |it: Field<'_>| Ok((it.name.to_owned(), file.input(it.named("sources"))?));
    map.fields()?.entries.into_iter().map(folder).collect()
}
