//! Reads `Chart.yaml`, `requirements.yaml` and their lock files.

use chartwright_yaml::fields::{Field, FieldError};
use chartwright_yaml::internal::TreeInternals;
use chartwright_yaml::{Document, Origin, TreeOptions};

use super::allowance::without_bom;
use crate::yaml_fault::Fault;
use crate::{Dependency, ErrorKind, Maintainer, Metadata, Result};

const CHART_KEYS: &[&str] = &[
    "name",
    "home",
    "sources",
    "version",
    "description",
    "keywords",
    "maintainers",
    "icon",
    "apiVersion",
    "condition",
    "tags",
    "appVersion",
    "deprecated",
    "annotations",
    "kubeVersion",
    "dependencies",
    "type",
];
const DEPENDENCY_KEYS: &[&str] =
    &["name", "version", "repository", "condition", "tags", "enabled", "import-values", "alias"];

impl Metadata {
    /// Reads the text of a `Chart.yaml`, without asking whether it describes a valid chart.
    pub fn from_yaml(text: impl AsRef<[u8]>) -> Result<Self> {
        let mut metadata = Self::default();
        metadata.read("Chart.yaml", without_bom(text.as_ref()), Origin::NONE.source)?;
        Ok(metadata)
    }

    /// Takes over the keys that `text` has.
    pub(super) fn read(&mut self, path: &str, text: &[u8], source: u32) -> Result<()> {
        each_key(path, text, CHART_KEYS, |key, field| {
            self.written.retain(|(other, _)| *other != key);
            if !field.node.is_null() {
                self.written.push((key, Origin::new(source, field.node.offset() as u32)));
            }
            self.read_key(key, field, source)
        })
    }

    fn read_key(&mut self, key: &str, field: Field<'_>, source: u32) -> Result<(), FieldError> {
        match key {
            "sources" => self.sources = field.helm_texts()?,
            "keywords" => self.keywords = field.helm_texts()?,
            "maintainers" => self.maintainers = field.list(maintainer)?,
            "dependencies" => {
                // A list in requirements.yaml is read over the one in Chart.yaml, entry by entry.
                let mut earlier = std::mem::take(&mut self.dependencies).into_iter();
                self.dependencies = field.list(|item| {
                    dependency(earlier.next().unwrap_or_default(), present(item)?, source)
                })?;
            }
            "deprecated" => self.deprecated = field.flag()?,
            "annotations" => {
                let entries = field.helm_text_entries()?.into_iter();
                self.annotations.extend(entries.map(|(key, text)| (key.into(), text.into())));
            }
            _ => field.store_helm_text(self.text_field(key))?,
        }
        Ok(())
    }

    fn text_field(&mut self, key: &str) -> &mut String {
        match key {
            "name" => &mut self.name,
            "home" => &mut self.home,
            "version" => &mut self.version,
            "description" => &mut self.description,
            "icon" => &mut self.icon,
            "apiVersion" => &mut self.api_version,
            "condition" => &mut self.condition,
            "tags" => &mut self.tags,
            "appVersion" => &mut self.app_version,
            "kubeVersion" => &mut self.kube_version,
            _ => &mut self.chart_type,
        }
    }
}

/// Nothing in a lock file bears on rendering, but Helm refuses a chart whose lock is malformed.
pub(super) fn check_lock(path: &str, text: &[u8]) -> Result<()> {
    each_key(path, text, &["generated", "digest", "dependencies"], |key, field| match key {
        "dependencies" => field.list(|item| dependency(Dependency::default(), item, 0)).map(drop),
        "generated" if !field.node.is_null() && !field.node.as_str().is_some_and(is_timestamp) => {
            Err(FieldError::new(
                field.node,
                "`generated` must be a time such as 2024-03-09T04:05:06Z",
            ))
        }
        _ => field.helm_text().map(drop),
    })
}

fn is_timestamp(text: &str) -> bool {
    let has_rfc3339_marks =
        matches!(text.as_bytes().get(10..17), Some([b'T', _, _, b':', _, _, b':']));
    has_rfc3339_marks && text.parse::<jiff::Timestamp>().is_ok()
}

fn each_key(
    path: &str,
    text: &[u8],
    keys: &[&'static str],
    mut read: impl FnMut(&'static str, Field<'_>) -> Result<(), FieldError>,
) -> Result<()> {
    let mut read_all = || {
        let document = Document::parse(text)?;
        document.check_json()?;
        let mut fields = Field::root("", document.root()).helm_fields(keys)?;
        Ok(fields.try_for_each(|(key, field)| read(key, field))?)
    };
    read_all().map_err(|fault: Fault| fault.into_error(ErrorKind::Chart, path, text, 0))
}

fn present(item: Field<'_>) -> Result<Field<'_>, FieldError> {
    if item.node.is_null() {
        return Err(item.error("this list must not have an empty item"));
    }
    Ok(item)
}

fn maintainer(item: Field<'_>) -> Result<Maintainer, FieldError> {
    let mut maintainer = Maintainer::default();
    for (key, field) in present(item)?.helm_fields(&["name", "email", "url"])? {
        let target = match key {
            "name" => &mut maintainer.name,
            "email" => &mut maintainer.email,
            _ => &mut maintainer.url,
        };
        field.store_helm_text(target)?;
    }
    Ok(maintainer)
}

fn dependency(
    mut dependency: Dependency,
    item: Field<'_>,
    source: u32,
) -> Result<Dependency, FieldError> {
    dependency.origin = Some(Origin::new(source, item.offset() as u32));
    for (key, field) in item.helm_fields(DEPENDENCY_KEYS)? {
        match key {
            "name" => field.store_helm_text(&mut dependency.name)?,
            "version" => field.store_helm_text(&mut dependency.version)?,
            "repository" => field.store_helm_text(&mut dependency.repository)?,
            "condition" => field.store_helm_text(&mut dependency.condition)?,
            "alias" => field.store_helm_text(&mut dependency.alias)?,
            "tags" => dependency.tags = field.helm_texts()?,
            "enabled" => dependency.enabled = field.flag()?,
            _ => dependency.import_values = field.list(|item| import(item, source))?,
        }
    }
    Ok(dependency)
}

/// Keys are sorted because a lock file's digest is taken over their JSON.
fn import(item: Field<'_>, source: u32) -> Result<chartwright_yaml::Tree, FieldError> {
    let tree = item.node.to_tree(TreeOptions::new().source(source));
    let mut tree = tree.map_err(|error| item.error(error.message()))?;
    if let Some(map) = tree.as_map_mut() {
        map.sort_keys();
    }
    Ok(tree)
}
