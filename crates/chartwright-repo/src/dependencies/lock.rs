//! Chart.lock, with the digest that ties it to Chart.yaml.

use std::path::Path;

use chartwright::Dependency;
use chartwright::internal::TreeInternals;
use chartwright_yaml::{Dialect, Document, Node, Tree};
use jiff::Timestamp;
use serde::Serialize;

use crate::digest::Digest;
use crate::{Error, Result};

#[derive(Debug, Serialize)]
pub(super) struct Lock {
    pub dependencies: Vec<Pin>,
    pub digest: String,
    generated: String,
}

/// The fields are in the order in which Helm hashes them.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub(super) struct Pin {
    pub name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub version: String,
    pub repository: String,
}

impl Pin {
    /// A pin whose version is still the dependency's constraint.
    pub(super) fn of(dependency: &Dependency) -> Self {
        Self {
            name: dependency.name.clone(),
            version: dependency.version.clone(),
            repository: dependency.repository.clone(),
        }
    }
}

impl Lock {
    pub(super) fn new(declared: &[Dependency], pins: Vec<Pin>) -> Self {
        Self {
            digest: digest(&(declared, &pins)),
            dependencies: pins,
            generated: Timestamp::now().to_string(),
        }
    }

    pub(super) fn parse(bytes: &[u8], path: &Path) -> Result<Self> {
        let document =
            Document::parse(bytes).map_err(|error| Error::yaml(path.display(), &error))?;
        let root = document.root();
        let text = |map: Node<'_>, key| {
            map.get(key).and_then(Node::to_text).unwrap_or_default().into_owned()
        };
        let pin = |entry| Pin {
            name: text(entry, "name"),
            version: text(entry, "version"),
            repository: text(entry, "repository"),
        };
        Ok(Self {
            dependencies: root
                .get("dependencies")
                .into_iter()
                .flat_map(Node::items)
                .map(pin)
                .collect(),
            digest: text(root, "digest"),
            generated: text(root, "generated"),
        })
    }

    pub(super) fn is_lock_of(&self, declared: &[Dependency]) -> bool {
        self.digest == digest(&(declared, &self.dependencies))
    }

    /// Helm 2 hashed the requirements alone.
    pub(super) fn is_helm_2_lock_of(&self, dependencies: &[Dependency]) -> bool {
        #[derive(Serialize)]
        struct Requirements<'a> {
            dependencies: &'a [Dependency],
        }
        self.digest == digest(&Requirements { dependencies })
    }

    pub(super) fn to_yaml(&self) -> Result<String> {
        let tree = Tree::from_serialize(self).map_err(|error| Error::invalid(error.to_string()))?;
        Ok(tree.to_yaml(Dialect::V2))
    }
}

/// The digest of the JSON that Go writes, which escapes what is special in HTML and JavaScript.
fn digest(value: &impl Serialize) -> String {
    let mut json = serde_json::to_string(value).unwrap_or_default();
    for special in ['<', '>', '&', '\u{2028}', '\u{2029}'] {
        json = json.replace(special, &format!("\\u{:04x}", u32::from(special)));
    }
    Digest::of(json.as_bytes()).to_string()
}
