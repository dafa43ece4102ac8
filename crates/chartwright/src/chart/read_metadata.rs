//! Reads `Chart.yaml`, `requirements.yaml` and their lock files.

use chartwright_yaml::{Document, Node, Origin, TreeOptions};

use super::allowance::without_bom;
use crate::fields::{self, Fault};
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
        each_key(path, text, CHART_KEYS, |key, node| {
            self.written.retain(|(other, _)| *other != key);
            if !node.is_null() {
                self.written.push((key, Origin::new(source, node.offset() as u32)));
            }
            self.read_key(key, node, source)
        })
    }

    fn read_key(&mut self, key: &str, node: Node<'_>, source: u32) -> Result<(), Fault> {
        match key {
            "sources" => self.sources = fields::texts(node, key)?,
            "keywords" => self.keywords = fields::texts(node, key)?,
            "maintainers" => self.maintainers = fields::list(node, key, maintainer)?,
            "dependencies" => {
                // A list in requirements.yaml is read over the one in Chart.yaml, entry by entry.
                let mut earlier = std::mem::take(&mut self.dependencies).into_iter();
                self.dependencies = fields::list(node, key, |item| {
                    dependency(earlier.next().unwrap_or_default(), present(item)?, source)
                })?;
            }
            "deprecated" => self.deprecated = fields::flag(node, key)?,
            "annotations" => {
                let entries = fields::text_entries(node, key)?.into_iter();
                self.annotations.extend(entries.map(|(key, text)| (key.into(), text.into())));
            }
            _ => fields::set_text(self.text_field(key), node, key)?,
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
    each_key(path, text, &["generated", "digest", "dependencies"], |key, node| match key {
        "dependencies" => {
            fields::list(node, key, |item| dependency(Dependency::default(), item, 0)).map(drop)
        }
        "generated" if !node.is_null() && !node.as_str().is_some_and(is_timestamp) => {
            Err(Fault::new(node, "`generated` must be a time such as 2024-03-09T04:05:06Z"))
        }
        _ => fields::text(node, key).map(drop),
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
    mut read: impl FnMut(&'static str, Node<'_>) -> Result<(), Fault>,
) -> Result<()> {
    let mut read_all = || {
        let document = Document::parse(text)?;
        document.check_json()?;
        fields::named(document.root(), "", keys)?.try_for_each(|(key, node)| read(key, node))
    };
    read_all().map_err(|fault: Fault| fault.into_error(ErrorKind::Chart, path, text, 0))
}

fn present(item: Node<'_>) -> Result<Node<'_>, Fault> {
    if item.is_null() {
        return Err(Fault::new(item, "this list must not have an empty item"));
    }
    Ok(item)
}

fn maintainer(item: Node<'_>) -> Result<Maintainer, Fault> {
    let mut maintainer = Maintainer::default();
    for (key, node) in fields::named(present(item)?, "maintainers[]", &["name", "email", "url"])? {
        let field = match key {
            "name" => &mut maintainer.name,
            "email" => &mut maintainer.email,
            _ => &mut maintainer.url,
        };
        fields::set_text(field, node, key)?;
    }
    Ok(maintainer)
}

fn dependency(
    mut dependency: Dependency,
    item: Node<'_>,
    source: u32,
) -> Result<Dependency, Fault> {
    dependency.origin = Some(Origin::new(source, item.offset() as u32));
    for (key, node) in fields::named(item, "dependencies[]", DEPENDENCY_KEYS)? {
        match key {
            "name" => fields::set_text(&mut dependency.name, node, key)?,
            "version" => fields::set_text(&mut dependency.version, node, key)?,
            "repository" => fields::set_text(&mut dependency.repository, node, key)?,
            "condition" => fields::set_text(&mut dependency.condition, node, key)?,
            "alias" => fields::set_text(&mut dependency.alias, node, key)?,
            "tags" => dependency.tags = fields::texts(node, key)?,
            "enabled" => dependency.enabled = fields::flag(node, key)?,
            _ => dependency.import_values = fields::list(node, key, |item| import(item, source))?,
        }
    }
    Ok(dependency)
}

/// Keys are sorted because a lock file's digest is taken over their JSON.
fn import(item: Node<'_>, source: u32) -> Result<chartwright_yaml::Tree, Fault> {
    let mut tree = item.to_tree(TreeOptions::new().source(source))?;
    if let Some(map) = tree.as_map_mut() {
        map.sort_keys();
    }
    Ok(tree)
}
